//! From a scene to its picture in one call.

use crate::{
    Error, ErrorKind, Notice, Result, World,
    load::Loader,
    output::{Format, Image, Look, PictureFile},
    render::{Film, Goals, IdNames, Layers, Pixel, Renderer, Tile},
    scene::{Render, Scene},
};
use std::{
    fmt,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

/// The finished picture of a scene.
pub struct Rendering {
    film: Film,
    look: Look,
    notices: Vec<Notice>,
    inputs: Vec<PathBuf>,
}

/// How far [`render_with`] has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the samples that is done, from 0 to 1.
    pub done: f64,
    /// Camera, bounce and shadow rays traced.
    pub rays: u64,
}

/// Renders a scene, or the [automatic](crate::load::automatic) scene of some [data](crate::data), on the current rayon
/// pool.
pub fn render(scene: impl Into<Scene>) -> Result<Rendering> {
    render_with(scene, |_| ControlFlow::Continue(()))
}

/// As [`render()`], and calls `watch` after loading, after building, and every few milliseconds of tracing.
///
/// Several workers may call it at once. When it breaks, the result is an error of kind [`ErrorKind::Cancelled`].
pub fn render_with(scene: impl Into<Scene>, watch: impl Fn(Progress) -> ControlFlow<()> + Sync) -> Result<Rendering> {
    render_scene(scene.into(), &watch)
}

fn render_scene(scene: Scene, watch: &(dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> Result<Rendering> {
    let stop_if = |is_cancelled: bool| match is_cancelled {
        true => Err(Error::new("the render was cancelled").with_kind(ErrorKind::Cancelled)),
        false => Ok(()),
    };
    let start = Progress { done: 0.0, rays: 0 };
    let mut loader = Loader::new(scene)?;
    let image = loader.scene().image.clone();
    let Render { samples, adaptive, .. } = loader.scene().render;
    let look = Look::new(&image, &[]);
    let tile = if adaptive && look.planes().guides { Goals::TILE } else { Tile::for_samples(samples) };
    let mut film = look.film_with(image.size(), tile, look.planes_for(loader.scene()))?;

    let shot = loader.still()?;
    let settings = loader.settings();
    let notices = loader.take_notices();
    let inputs = loader.inputs();
    // A reader's buffers would add to the peak of memory, which building sets.
    drop(loader);
    stop_if(watch(start).is_break())?;
    let look = Look::of(&image, &shot);
    let world = World::compile(shot.stage)?;
    stop_if(watch(start).is_break())?;

    let renderer = Renderer::new(&world, &shot.camera, &settings)?;
    stop_if(renderer.outline_unless(&mut film, &|| watch(start).is_break()))?;
    let watch = |so_far: crate::render::Progress, all: u64| {
        watch(Progress { done: so_far.samples as f64 / all as f64, rays: so_far.rays })
    };
    stop_if(renderer.render_planned(&mut film, samples, adaptive, &watch).cancelled)?;
    Ok(Rendering::new(film, look, notices, inputs))
}

impl Rendering {
    /// The picture of a film that was rendered from the files `inputs`.
    pub(crate) fn new(film: Film, look: Look, notices: Vec<Notice>, inputs: Vec<PathBuf>) -> Self {
        Self { film, look, notices, inputs }
    }

    /// Its width and height, after any crop.
    pub fn size(&self) -> [u32; 2] {
        let window = self.look.window().unwrap_or(self.film.window());
        [window.width, window.height]
    }

    /// The bytes in each of [`pixels`](Self::pixels): 3, or 4 if it is transparent.
    pub fn channels(&self) -> usize {
        3 + usize::from(self.look.transparent)
    }

    /// What a PNG file of eight bits would hold, annotations included: RGB or straight RGBA, top row first.
    pub fn pixels(&self) -> Result<Vec<u8>> {
        Ok(Image::develop(&self.film, &self.look)?.codes(&Look { bit_depth: 8, ..self.look.clone() }))
    }

    /// Linear RGB, top row first, with no exposure, tone map, noise filter, outline or annotations.
    pub fn radiance(&self) -> Vec<[f32; 3]> {
        let scale = self.look.radiance_scale.unwrap_or(1.0);
        self.film_pixels().map(|pixel| (pixel.color() * scale).to_array()).collect()
    }

    /// The layers of each pixel, top row first, if the scene asks for them.
    pub fn layers(&self) -> Option<Vec<Layers>> {
        self.look.layers.then(|| self.film_pixels().filter_map(Pixel::layers).collect())
    }

    /// What the ids of parts and materials in those stand for.
    pub fn names(&self) -> Option<&IdNames> {
        self.film.names()
    }

    fn film_pixels(&self) -> impl Iterator<Item = Pixel<'_>> {
        let window = self.look.window().unwrap_or(self.film.window());
        (window.y..window.y + window.height).flat_map(move |y| self.film.part_of_row(window.x, y, window.width))
    }

    /// The warnings about the input, and the guesses that were made.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The bytes of its PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let look = Look { layers: false, ..self.look.clone() };
        let mut bytes = Vec::new();
        Format::Png.encode(&Image::develop(&self.film, &look)?, &look, &mut bytes)?;
        Ok(bytes)
    }

    /// Writes the `.png`, `.jpg`, `.ppm`, `.pfm` or `.exr` file that the command line would, but never over an input.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let file = PictureFile::new(path, &self.look)?;
        file.destination().spare(&self.inputs)?;
        file.write(&self.film, &self.look)
    }
}

impl fmt::Debug for Rendering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rendering").field("size", &self.size()).field("notices", &self.notices).finish_non_exhaustive()
    }
}
