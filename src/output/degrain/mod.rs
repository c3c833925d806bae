//! The built-in noise filter.
//!
//! It works on the light that rough surfaces scatter, divided by their albedo, so textures and all that is seen directly
//! stay as they were rendered. Three passes of [`regression`] smooth that light. A pixel then takes as much of the change as
//! its measured noise accounts for, so the filter fades as samples rise.
//!
//! A pixel's result depends only on those within [`REACH`], by exact operations in a fixed order.

mod patch;
mod regression;

use crate::{
    math::{Task, Width},
    parallel,
    render::{Film, Window},
};
use glam::Vec4;
use patch::Patch;
use std::sync::{Mutex, PoisonError};

/// How many pixels to each side of one are read for it.
pub(super) const REACH: u32 = patch::MARGIN as u32;

/// The filtered pixels of a window of a film.
pub(super) struct Degrained {
    /// Patch by patch, and in each row by row, or one for all that are alike; linear, premultiplied RGBA.
    patches: Vec<Vec<Vec4>>,
    width: usize,
}

struct PatchTask<'a> {
    patch: &'a mut Patch,
    film: &'a Film,
    window: Window,
}

impl Task for PatchTask<'_> {
    type Output = Vec<Vec4>;

    fn run<W: Width>(self, w: W) -> Vec<Vec4> {
        self.patch.filter(w, self.film, self.window)
    }
}

impl Degrained {
    /// Filters `window` of a film with guides, on the current rayon pool.
    pub fn new(film: &Film, window: Window) -> Self {
        let pieces = |start: u32, length: u32, step: usize| {
            (0..length).step_by(step).map(move |done| (start + done, (length - done).min(step as u32)))
        };
        let windows = pieces(window.y, window.height, patch::HEIGHT).flat_map(|(y, height)| {
            pieces(window.x, window.width, patch::WIDTH).map(move |(x, width)| Window { x, y, width, height })
        });
        let spare = Mutex::new(Vec::<Box<Patch>>::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let patches = parallel::each(windows, |window| {
            let taken = spare().pop();
            let mut patch = taken.unwrap_or_else(bytemuck::zeroed_box);
            let pixels = film.simd().run(PatchTask { patch: &mut patch, film, window });
            spare().push(patch);
            pixels
        });
        Self { patches, width: window.width as usize }
    }

    /// Row `y` of the window.
    pub fn row(&self, y: usize) -> Vec<Vec4> {
        let across = self.width.div_ceil(patch::WIDTH);
        let mut row = Vec::with_capacity(self.width);
        for pixels in &self.patches[y / patch::HEIGHT * across..][..across] {
            let width = patch::WIDTH.min(self.width - row.len());
            match pixels[..] {
                [only] => row.resize(row.len() + width, only),
                _ => row.extend_from_slice(&pixels[y % patch::HEIGHT * width..][..width]),
            }
        }
        row
    }
}
