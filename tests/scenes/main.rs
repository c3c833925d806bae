//! Scene files, overrides, framing and the built-in scenes.

mod animations;
#[path = "../../examples/make_scenes/books.rs"]
mod books;
mod built_ins;
mod errors;
mod export;
mod first_release;
mod focus;
mod framing;
mod glass;
mod glyphs;
mod in_memory;
mod kinds;
mod models;
mod movies;
mod outliers;
mod overrides;
mod resting;
mod staging;
mod steady;
mod trajectories;
mod whole;

use spherule::{
    Result, World,
    glam::Vec3,
    load::{self, Loader, Shot},
    render::{Film, Planes, Renderer, Tile},
    scene::Scene,
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// A folder of files that a test wrote.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }
}

fn open(input: impl AsRef<Path>, overrides: &[&str]) -> Result<Scene> {
    load::open(input.as_ref(), &overrides.iter().map(|&text| text.to_owned()).collect::<Vec<_>>())
}

fn still(scene: Scene) -> Shot {
    Loader::new(scene).unwrap().still().unwrap()
}

/// The linear pixels of a still, top row first.
fn render(scene: Scene) -> Vec<Vec3> {
    let mut loader = Loader::new(scene).unwrap();
    let shot = loader.still().unwrap();
    render_shot(&loader, shot)
}

fn render_shot(loader: &Loader, shot: Shot) -> Vec<Vec3> {
    let scene = loader.scene();
    let size = [scene.image.width, scene.image.height];
    let samples = scene.render.samples;
    let world = World::compile(shot.stage).unwrap();
    let mut film = Film::new(size, None, Tile::for_samples(samples), Planes::default()).unwrap();
    Renderer::new(&world, &shot.camera, &loader.settings()).unwrap().render(&mut film, samples);
    film.colors()
}

/// An ASCII PLY file: of particles with radius `radius` if there are no `faces`.
fn ply(points: &[[f64; 3]], radius: f64, faces: &[[u32; 3]]) -> String {
    let mut text = format!("ply\nformat ascii 1.0\nelement vertex {}\n", points.len());
    text.extend(["x", "y", "z", "radius"].map(|name| format!("property double {name}\n")));
    if !faces.is_empty() {
        text += &format!("element face {}\nproperty list uchar int vertex_indices\n", faces.len());
    }
    text += "end_header\n";
    text.extend(points.iter().map(|[x, y, z]| format!("{x:e} {y:e} {z:e} {radius:e}\n")));
    text.extend(faces.iter().map(|[a, b, c]| format!("3 {a} {b} {c}\n")));
    text
}

const OCTAHEDRON: [[f64; 3]; 6] =
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, -1.0]];
const OCTAHEDRON_FACES: [[u32; 3]; 8] =
    [[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]];

fn octahedron() -> String {
    ply(&OCTAHEDRON, 0.0, &OCTAHEDRON_FACES)
}
