//! Cuts the samples that a tile lacks into waves.

use super::{
    Window,
    centers::Place,
    film::COUNT,
    renderer::Pass,
    wave::{Run, Wave},
};
use crate::{
    limits::MAX_SAMPLES,
    math::{Task, WAVE, Width},
    shading::pixel_key,
    stage::Rgb,
};
use glam::UVec2;

/// Rays between reports, so that the workers seldom touch what they share.
const RAYS_PER_REPORT: u64 = 1 << 15;

pub(super) struct TileTask<'a> {
    pub pass: &'a Pass<'a>,
    pub wave: &'a mut Wave,
    pub window: Window,
    pub sums: &'a mut [f64],
    pub goal: &'a (dyn Fn(u32, u32) -> u32 + Sync),
}

impl Task for TileTask<'_> {
    type Output = ();

    fn run<W: Width>(self, w: W) {
        let Self { pass, wave, window, sums, goal } = self;
        let channels = pass.planes.channels();
        let seed = pass.renderer.settings.seed;
        let mut paths = 0;
        let mut samples = 0;
        let mut rays = 0;
        if let Some(lens) = &pass.pinhole {
            for pixels in unsampled(window, sums, channels, goal).chunks(WAVE) {
                wave.record_centers(w, (pass, lens), pixels, sums);
                rays += pixels.len() as u64;
            }
        }
        for (column, row) in z_order(window.width, window.height) {
            let x = window.x + column;
            let y = window.y + row;
            let offset = (row * window.width + column) as usize * channels;
            let goal = goal(x, y).min(MAX_SAMPLES);
            if goal == 0 {
                continue;
            }
            if let Some((_, color)) = pass.backdrop.as_ref().filter(|(empty, _)| empty.contains(x, y)) {
                samples += add_backdrop(&mut sums[offset..], *color, goal);
                continue;
            }
            let mut first = sums[offset + COUNT] as u32;
            let key = pixel_key(&mut wave.generator, seed, x, y);
            while first < goal {
                let count = (goal - first).min((WAVE - paths) as u32);
                wave.runs.push(Run { x, y, key, first, count, offset });
                first += count;
                paths += count as usize;
                if paths == WAVE {
                    samples += WAVE as u64;
                    rays += wave.run(w, pass, sums);
                    paths = 0;
                    if rays >= RAYS_PER_REPORT {
                        pass.report(std::mem::take(&mut samples), std::mem::take(&mut rays));
                    }
                    if pass.is_cancelled() {
                        return pass.report(samples, rays);
                    }
                }
            }
        }
        if paths > 0 {
            rays += wave.run(w, pass, sums);
        }
        if rays > 0 || samples > 0 {
            pass.report(samples + paths as u64, rays);
        }
    }
}

/// The pixels of a tile that are about to get their first samples.
fn unsampled(window: Window, sums: &[f64], channels: usize, goal: &dyn Fn(u32, u32) -> u32) -> Vec<Place> {
    let places = z_order(window.width, window.height).map(|(column, row)| {
        (UVec2::new(window.x + column, window.y + row), (row * window.width + column) as usize * channels)
    });
    places.filter(|(pixel, offset)| sums[offset + COUNT] == 0.0 && goal(pixel.x, pixel.y) > 0).collect()
}

/// Brings a pixel that sees only `color` up to `goal` samples, and returns how many that took.
#[inline]
pub(super) fn add_backdrop(sums: &mut [f64], color: Rgb, goal: u32) -> u64 {
    let count = goal.min(MAX_SAMPLES).saturating_sub(sums[COUNT] as u32);
    // Multiples of an f32 are exact in f64, so these are the sums that the samples would give.
    let added = color.as_dvec3().extend(1.0) * f64::from(count);
    sums.iter_mut().zip(added.to_array()).for_each(|(sum, added)| *sum += added);
    count.into()
}

/// Every column and row of a tile, in an order in which any short run is compact, as beams like it.
fn z_order(width: u32, height: u32) -> impl Iterator<Item = (u32, u32)> {
    let side = width.min(height).next_power_of_two().min(8);
    let every_other = |bits: u32| bits & 1 | bits >> 1 & 2 | bits >> 2 & 4;
    let blocks =
        (0..height).step_by(side as usize).flat_map(move |y| (0..width).step_by(side as usize).map(move |x| (x, y)));
    let pixels =
        blocks.flat_map(move |(x, y)| (0..side * side).map(move |at| (x + every_other(at), y + every_other(at >> 1))));
    pixels.filter(move |&(x, y)| x < width && y < height)
}
