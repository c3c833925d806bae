//! What stands still in a movie is read and compiled once, and looks as it does in a still.

use crate::{Folder, open, ply};
use spherule::{
    World,
    glam::{DVec3, Vec3},
    load::{Loader, Shot},
    render::{Film, Planes, Renderer, Settings, Tile},
    stage::{Camera, Material, Part, Rgb, Shapes, SharedStage, Stage},
};
use std::{fs, sync::Arc};

/// Both what moves and what does not have shapes that stand in the world, and instances.
const SCENE: &str = r#"
image = { width = 48, height = 32 }
camera = { from = [3, 9, 22], to = [3, 2, 2] }
background = { type = "image", file = "sky.pfm" }
floor = { height = -1 }
light = [{ type = "point", position = [0, 9, 9], intensity = 40 }]
sphere = [{ center = [-3, 1, 0], radius = 1, material = { type = "metal", color = [0.9, 0.6, 0.2] } }]
mesh = [{ file = "hills.ply", smooth = true, material = { type = "diffuse", color = [0.1, 0.7, 0.2] } }]

[[particles]]
file = "run.xyz"
radius = 0.3
repeat = [2, 2, 1]
scale = [1, 1.2, 1]
material = { type = "diffuse", color = [0.8, 0.1, 0.1] }

[[particles]]
file = "run.xyz"
frame = 1
radius = 0.3
scale = [1, 1, 1.2]
translate = [7, 0, 0]
material = { type = "diffuse", color = [0.1, 0.1, 0.8] }

[[particles]]
file = "short.xyz"
radius = 0.5
translate = [-6, 3, 0]
"#;

fn trajectory(frames: usize) -> String {
    let row =
        |frame: usize, at: usize| format!("Ar {} {} {}\n", at % 3, at / 3 % 3, (at / 9) as f32 + frame as f32 / 2.0);
    let head = "27\nLattice=\"3 0 0 0 3 0 0 0 3\"\n";
    (0..frames).map(|frame| format!("{head}{}", String::from_iter((0..27).map(|at| row(frame, at))))).collect()
}

fn movie(changes: &[&str]) -> (Folder, Loader) {
    let folder = Folder::new();
    let place = |at: u32| [at % 40, at / 40].map(|step| f64::from(step) / 3.0 - 3.0);
    let points: Vec<_> = (0..1600).map(place).map(|[x, z]| [x, (x.sin() * z.cos() - 1.0) / 3.0, z]).collect();
    let corners = (0..1560).filter(|at| at % 40 < 39);
    let faces: Vec<_> = corners.flat_map(|at| [[at, at + 40, at + 1], [at + 1, at + 40, at + 41]]).collect();
    folder.write("hills.ply", ply(&points, 0.0, &faces));
    folder.write("run.xyz", trajectory(5));
    folder.write("short.xyz", trajectory(2));
    let texels = (0..8 * 4 * 3).flat_map(|at| (0.3 + (at % 7) as f32 / 9.0).to_le_bytes());
    folder.write("sky.pfm", Vec::from_iter(b"PF\n8 4\n-1.0\n".iter().copied().chain(texels)));
    let loader = Loader::new(open(folder.write("scene.toml", SCENE), changes).unwrap()).unwrap();
    (folder, loader)
}

fn picture(stage: Stage, camera: &Camera, samples: u32) -> Vec<Vec3> {
    let world = World::compile(stage).unwrap();
    let mut film = Film::new([48, 32], None, Tile::for_samples(samples), Planes::default()).unwrap();
    Renderer::new(&world, camera, &Settings::default()).unwrap().render(&mut film, samples);
    film.colors()
}

fn of_shot(shot: Shot, samples: u32) -> Vec<Vec3> {
    picture(shot.stage, &shot.camera, samples)
}

/// The mean difference of the pixels over their mean.
fn difference(a: &[Vec3], b: &[Vec3]) -> f32 {
    let apart: f32 = a.iter().zip(b).map(|(a, b)| (a - b).abs().element_sum()).sum();
    apart / a.iter().sum::<Vec3>().element_sum()
}

#[test]
fn a_frame_has_the_same_bytes_whatever_came_before_it() {
    let glow = "particles.0.material={type='light',emission=2}";
    for changes in [&[][..], &[glow]] {
        let (_folder, mut all) = movie(changes);
        for frame in [0, 1, 2, 3, 4, 1] {
            let (_folder, mut alone) = movie(changes);
            assert!(of_shot(all.frame(frame).unwrap(), 2) == of_shot(alone.frame(frame).unwrap(), 2), "frame {frame}");
        }
    }
}

#[test]
fn a_frame_looks_like_the_still_of_it() {
    let lamps = ["particles.0.material={type='light',emission=2}", "sphere.0.material={type='light',emission=5}"];
    for (changes, limit) in [(&[][..], 1e-3), (&lamps[1..], 0.03), (&lamps[..], 0.03)] {
        let (_folder, mut loader) = movie(changes);
        for frame in [0, 3] {
            let shot = loader.frame(frame).unwrap();
            assert!(shot.stage.parts.iter().all(|part| !matches!(part.shapes, Shapes::Mesh(_))));
            let still = loader.still_at(frame).unwrap();
            let apart = difference(&of_shot(still, 256), &of_shot(shot, 256));
            assert!(apart < limit, "frame {frame} with {changes:?}: {apart}");
        }
    }
}

#[test]
fn what_rests_is_read_once_and_shared() {
    let (folder, mut loader) = movie(&[]);
    let shared = loader.frame(2).unwrap().stage.shared.unwrap();
    for name in ["hills.ply", "short.xyz", "sky.pfm"] {
        fs::write(folder.0.path().join(name), "").unwrap();
    }
    for frame in [3, 4] {
        let stage = loader.frame(frame).unwrap().stage;
        assert!(Arc::ptr_eq(stage.shared.as_ref().unwrap(), &shared));
        let clouds = stage.parts.iter().filter(|part| matches!(part.shapes, Shapes::Cloud(_)));
        assert_eq!((clouds.count(), stage.spheres.len(), stage.quads.len()), (1, 0, 0));
    }
}

#[test]
fn small_shapes_far_from_a_large_shared_one_keep_their_precision() {
    let ball = |origin: DVec3, radius: f32| {
        let mut stage = Stage::default();
        let grey = stage.add_material(Material::diffuse(Rgb::splat(0.5)));
        stage.parts.push(Part { origin, ..Part::new(Shapes::Cloud(vec![[0.0, 0.0, 0.0, radius]]), grey) });
        stage
    };
    let far = DVec3::new(1e8, 3e7, 0.0) + 0.3;
    let camera = Camera::looking(far + DVec3::Z * 5.0, far, 30.0);
    let shared = Arc::new(SharedStage::new(ball(DVec3::ZERO, 100.0)));
    let alone = picture(ball(far, 1.0), &camera, 16);
    for origin in [far, DVec3::X * 200.0, far] {
        let beside = picture(Stage { shared: Some(shared.clone()), ..ball(origin, 1.0) }, &camera, 16);
        assert_eq!(difference(&alone, &beside) < 5e-3, origin == far);
    }
}

#[test]
fn a_faulty_shared_stage_is_refused() {
    let sharing = |stage: Stage| Stage { shared: Some(Arc::new(SharedStage::new(stage))), ..Stage::default() };
    let refusal = |stage: Stage| World::compile(sharing(stage)).err().unwrap().to_string();
    let unpainted = Stage { parts: vec![Part::new(Shapes::Cloud(vec![[1.0; 4]]), 3)], ..Stage::default() };
    assert!(refusal(unpainted).contains("in the shared stage, a shape has material 3"));
    assert!(refusal(sharing(Stage::default())).contains("of its own"));
}
