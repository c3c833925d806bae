//! Builds a scene in code, renders it for at most ten seconds, and reads the pixels.

use spherule::load::Loader;
use spherule::render::{Film, Planes, Renderer, Tile};
use spherule::scene::{Floor, Material, Scene, Sphere};
use spherule::{Result, World};
use std::{ops::ControlFlow, time::Instant};

fn main() -> Result<()> {
    let spheres = vec![
        Sphere::new([-2.1, 1.0, 0.0], 1.0, Material::diffuse([0.8, 0.2, 0.1])),
        Sphere::new([0.0, 1.0, 0.0], 1.0, Material::glass(1.5)),
        Sphere::new([2.1, 1.0, 0.0], 1.0, Material::metal([0.8, 0.6, 0.2], 0.1)),
    ];
    let mut loader = Loader::new(Scene { spheres, floor: Some(Floor::default()), ..Scene::default() })?;
    let shot = loader.still()?;
    let world = World::compile(shot.stage)?;

    let samples = 64;
    let start = Instant::now();
    let mut film = Film::new([400, 225], None, Tile::for_samples(samples), Planes::default())?;
    let watch = |progress: spherule::render::Progress| {
        eprint!("\r{} rays", progress.rays);
        if start.elapsed().as_secs() < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    Renderer::new(&world, &shot.camera, &loader.settings())?.render_with(&mut film, |_, _| samples, watch);
    println!("\nThe middle pixel is {}.", film.colors()[112 * 400 + 200]);
    Ok(())
}
