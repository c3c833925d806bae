//! The renderer against independent truth: closed forms, another renderer, and pinned bytes.

mod cases;
mod closed_forms;
mod glass;
mod hard_cases;
mod lobes;
mod mapping;
mod mitsuba;
mod passing;
mod same_bytes;
mod shadow_catcher;
mod skies;
mod surfaces;
mod translucent;

use spherule::{
    World,
    load::{Loader, Shot},
    render::{Film, Planes, Renderer, Settings, Tile},
    scene::Scene,
};
use std::path::{Path, PathBuf};

/// A scene with its files read.
struct Loaded {
    shot: Shot,
    settings: Settings,
    size: [u32; 2],
    samples: u32,
}

impl Loaded {
    fn new(scene: Scene) -> Self {
        let size = [scene.image.width, scene.image.height];
        let samples = scene.render.samples;
        let mut loader = Loader::new(scene).unwrap();
        Self { shot: loader.still().unwrap(), settings: loader.settings(), size, samples }
    }

    fn open(path: &Path) -> Self {
        Self::new(spherule::load::open(path, &[]).unwrap())
    }

    fn render(self, planes: Planes) -> Film {
        let world = World::compile(self.shot.stage).unwrap();
        let mut film = Film::new(self.size, None, Tile::for_samples(self.samples), planes).unwrap();
        Renderer::new(&world, &self.shot.camera, &self.settings).unwrap().render(&mut film, self.samples);
        film
    }
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/render").join(name)
}

fn scenes_in(name: &str) -> Vec<PathBuf> {
    let files = folder(name).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut scenes: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
    scenes.sort();
    assert!(!scenes.is_empty());
    scenes
}

/// The mean of all channels of all pixels.
fn mean(film: &Film) -> f64 {
    let colors = film.colors();
    colors.iter().map(|color| color.as_dvec3().element_sum()).sum::<f64>() / (3 * colors.len()) as f64
}
