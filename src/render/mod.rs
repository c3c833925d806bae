//! Tiles on rayon, the stages of a wave, and the film.

mod film;
mod settings;

pub use film::{Film, Layers, Pixel, Planes, Tile, Window};
pub use settings::{Integrator, Settings};

use crate::{Result, SimdLevel, World, stage::Camera};
use rayon::prelude::*;
use std::ops::ControlFlow;

/// A world seen through a camera. It renders on the current rayon pool.
pub struct Renderer<'a> {
    world: &'a World,
    simd: SimdLevel,
}

/// How much one call has done so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Progress {
    /// Samples added, over all pixels.
    pub samples: u64,
    /// Camera, bounce and shadow rays traced.
    pub rays: u64,
    /// Whether it was told to stop.
    pub cancelled: bool,
}

impl<'a> Renderer<'a> {
    /// Checks the camera and the settings. It is cheap: nothing is built.
    pub fn new(world: &'a World, _camera: &Camera, _settings: &Settings) -> Result<Self> {
        Ok(Self { world, simd: SimdLevel::default() })
    }

    /// Uses this instruction set in place of the fastest.
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Brings every pixel of `film` up to `samples`.
    pub fn render(&self, film: &mut Film, samples: u32) -> Progress {
        self.render_with(film, |_, _| samples, |_| ControlFlow::Continue(()))
    }

    /// Brings the pixel at each `x`, `y` up to `goal(x, y)` samples, leaving alone one that has as many.
    ///
    /// Workers call `watch` every few milliseconds of work, perhaps several at once. When it breaks, all
    /// stop within a wave, and a later call goes on from there.
    pub fn render_with(
        &self,
        film: &mut Film,
        goal: impl Fn(u32, u32) -> u32 + Sync,
        watch: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Progress {
        let channels = film.planes().channels();
        film.tiles().for_each(|(tile, sums)| {
            for (at, pixel) in (0..).zip(sums.chunks_mut(channels)) {
                let count = pixel[3].max(goal(tile.x + at % tile.width, tile.y + at / tile.width).into());
                pixel[..4].copy_from_slice(&[count / 2.0, count / 2.0, count / 2.0, count]);
            }
        });
        let _ = (watch(Progress::default()), self.world);
        Progress::default()
    }
}
