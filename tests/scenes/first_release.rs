//! What the manual of 0.1.0 shows still compiles, and does what it said.

use crate::{Folder, octahedron};
use spherule::{
    Result, World, formats,
    glam::DVec3,
    load::{self, Loader, Shot},
    output,
    render::{Film, Planes, Progress, Renderer, Tile},
    scene::{Floor, Material, Scene, Sphere},
    stage::{self, Part, Rgb, Shapes, Stage},
};
use std::{ops::ControlFlow, path::PathBuf};

fn film() -> Result<Film> {
    Film::new([40, 22], None, Tile::for_samples(4), Planes::default())
}

#[test]
fn the_steps_from_a_scene_to_pixels() -> Result<()> {
    let spheres = vec![
        Sphere::new([-2.1, 1.0, 0.0], 1.0, Material::diffuse([0.8, 0.2, 0.1])),
        Sphere::new([0.0, 1.0, 0.0], 1.0, Material::glass(1.5)),
        Sphere::new([2.1, 1.0, 0.0], 1.0, Material::metal([0.8, 0.6, 0.2], 0.1)),
    ];
    let scene = Scene { spheres, floor: Some(Floor::default()), ..Scene::default() };
    assert_eq!(scene.to_toml()?.parse::<Scene>()?, scene);
    let mut loader = Loader::new(scene.with_overrides(&["camera.vfov=30"])?)?;
    let shot: Shot = loader.still()?;
    let world = World::compile(shot.stage)?;
    let renderer = Renderer::new(&world, &shot.camera, &loader.settings())?;

    let mut whole = film()?;
    renderer.render(&mut whole, 4);
    let mut stopped = film()?;
    let watch = |progress: Progress| if progress.rays > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    renderer.render_with(&mut stopped, |_, _| 4, watch);
    renderer.render(&mut stopped, 4);
    assert_eq!(stopped.colors()[11 * 40 + 20].to_string(), whole.colors()[11 * 40 + 20].to_string());

    let folder = Folder::new();
    let path = folder.0.path().join("a.png");
    output::save(&whole, &output::Look::default(), &path)?;
    assert!(std::fs::read(path)?.starts_with(b"\x89PNG"));
    Ok(())
}

#[test]
fn the_frames_of_a_movie() -> Result<()> {
    let folder = Folder::new();
    let path = folder.write("run.xyz", "1\n\nC 0 0 0\n1\n\nC 1 0 0\n");
    let mut loader = Loader::new(load::open(path.as_ref(), &[])?)?;
    for frame in 0..loader.frame_count()? {
        let shot = loader.frame(frame)?;
        assert_eq!(shot.camera, loader.camera(frame)?);
    }
    let warnings: Vec<String> = loader.take_warnings();
    let inputs: Vec<PathBuf> = loader.inputs();
    assert!(loader.stage_changes()? && inputs == [path], "{warnings:?}");
    Ok(())
}

#[test]
fn a_stage_of_ones_own() -> Result<()> {
    let rows_of_x_y_z_radius = vec![[0.0, 0.0, 0.0, 20.0]];
    let mut stage = Stage::default();
    let gold = stage.add_material(stage::Material::diffuse(Rgb::new(0.8, 0.6, 0.3)));
    stage.parts.push(Part::new(Shapes::Cloud(rows_of_x_y_z_radius), gold));
    let camera = stage::Camera::looking(DVec3::new(0.0, 0.0, 100.0), DVec3::ZERO, 30.0);
    let mut film = film()?;
    Renderer::new(&World::compile(stage)?, &camera, &Loader::new(Scene::default())?.settings())?.render(&mut film, 16);
    let middle = film.colors()[11 * 40 + 20];
    assert!(middle.x > middle.z, "{middle}");
    Ok(())
}

#[test]
fn what_a_mesh_file_holds() -> Result<()> {
    let model = formats::mesh::read(&Folder::new().write("a.ply", octahedron()))?;
    let counts =
        [model.parts.len(), model.materials.len(), model.cameras.len(), model.lights.len(), model.warnings.len()];
    assert_eq!(counts, [1, 1, 0, 0, 0]);
    Ok(())
}
