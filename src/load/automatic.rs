//! The scene that data gets when no scene file describes one.

use super::{check_file, own_shot};
use crate::{
    Result,
    data::{Frames, Grid, Points, Triangles},
    formats,
    scene::{Axis, Background, Degrain, Image, Mesh, Particles, Render, Representation, Scene, Style, Up},
};

/// A framed view of `particles` and `meshes` in studio light, as the command line makes for a data file.
///
/// z is up if there are particles. Otherwise the first mesh's format decides, and y is up for one in memory.
/// A glTF file that stands alone is seen through its camera and lit by its lights, if it has them.
pub fn automatic(particles: Vec<Particles>, meshes: Vec<Mesh>) -> Result<Scene> {
    let mut scene = framed_in_studio(particles, meshes)?;
    let unchanged = scene.clone();
    own_shot::adopt(&mut scene, &unchanged);
    Ok(scene)
}

/// The [`automatic`] scene without what a glTF file brings.
pub(crate) fn framed_in_studio(particles: Vec<Particles>, meshes: Vec<Mesh>) -> Result<Scene> {
    let up = match meshes.first() {
        _ if !particles.is_empty() => Axis::Z,
        Some(Mesh { file, data: None, .. }) => check_file(file).and_then(|()| formats::detect(file))?.up,
        _ => Axis::Y,
    };
    Ok(in_studio(particles, meshes, up))
}

/// A scene [`framed_in_studio`] with `overrides`, and the camera and light that suit what they leave open.
pub(crate) fn restyled(mut scene: Scene, overrides: &[String]) -> Result<Scene> {
    let styled = scene.clone().with_overrides(overrides)?;
    if own_shot::adopt(&mut scene, &styled) {
        return scene.with_overrides(overrides);
    }
    if !is_ribbons(&styled.particles) || is_ribbons(&scene.particles) {
        return Ok(styled);
    }
    let Scene { render, background, .. } = in_studio(styled.particles, styled.meshes, Axis::Z);
    Scene { render, background, ..scene }.with_overrides(overrides)
}

/// Whether there is a cartoon, and no material that needs light to bounce.
fn is_ribbons(particles: &[Particles]) -> bool {
    let looks = particles.iter().flat_map(|given| {
        given.show.iter().map(|show| (&show.style, &show.material)).chain([(&given.style, &given.material)])
    });
    let has_material = |style: &Style| {
        let overrides = [&style.types, &style.elements, &style.chains, &style.residues].into_iter().flatten();
        overrides.map(|(_, keys)| &keys.material).any(Option::is_some)
    };
    looks.clone().any(|(style, _)| style.style == Some(Representation::Cartoon))
        && looks.clone().all(|(style, material)| material.is_none() && !has_material(style))
}

pub(super) fn in_studio(particles: Vec<Particles>, meshes: Vec<Mesh>, up: Axis) -> Scene {
    let is_ribbons = meshes.is_empty() && is_ribbons(&particles);
    let background = if is_ribbons {
        // Light from all sides and from each other would melt overlapping ribbons of one colour together.
        Background::Studio { sky: 0.55, key: 2.4, key_angle: 24.0, key_from: [-0.4, 0.5, 0.8] }
    } else if particles.is_empty() {
        // Less fill parts the flat faces of a model, and keeps white ones apart from the backdrop.
        Background::Studio { sky: 0.7, key: 1.15, key_angle: 30.0, key_from: [-0.6, 0.65, 0.6] }
    } else {
        // Packed spheres light each other flat, so they get a harder key from further aside, and few bounces.
        Background::Studio { sky: 0.85, key: 1.8, key_angle: 20.0, key_from: [-0.55, 0.7, 0.6] }
    };
    let render = Render {
        samples: 64,
        adaptive: true,
        regularize: true,
        max_depth: match meshes.is_empty() && !particles.is_empty() {
            true if is_ribbons => 2,
            true => 4,
            false => 12,
        },
        // Each glass surface on its way uses up a segment of a path, so few bounces would leave glass black.
        glass_depth: Some(Render::default().max_depth),
        ..Render::default()
    };
    let image = Image { width: 1920, height: 1080, degrain: Degrain::Auto, ..Image::default() };
    let mut scene = Scene { image, render, background, particles, meshes, ..Scene::default() };
    if up != Axis::Y {
        scene.camera.up = Up::Axis(up);
    }
    scene
}

/// The [`automatic`] scene.
impl From<Particles> for Scene {
    fn from(particles: Particles) -> Self {
        in_studio(vec![particles], Vec::new(), Axis::Z)
    }
}

/// The [`automatic`] scene.
impl From<Points> for Scene {
    fn from(points: Points) -> Self {
        Particles::from(points).into()
    }
}

/// The [`automatic`] scene.
impl From<Grid> for Scene {
    fn from(grid: Grid) -> Self {
        Particles::from(grid).into()
    }
}

/// The [`automatic`] scene.
impl From<Frames> for Scene {
    fn from(frames: Frames) -> Self {
        Particles::from(frames).into()
    }
}

/// The [`automatic`] scene.
impl From<Triangles> for Scene {
    fn from(triangles: Triangles) -> Self {
        in_studio(Vec::new(), vec![triangles.into()], Axis::Y)
    }
}
