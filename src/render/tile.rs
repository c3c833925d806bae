//! Cuts the samples that a tile lacks into waves.

use super::{
    Window,
    film::COUNT,
    renderer::Job,
    wave::{Run, Wave},
};
use crate::{
    limits::MAX_SAMPLES,
    math::{Task, WAVE, Width},
    shading::pixel_key,
};

/// Rays between reports, so that the workers seldom touch what they share.
const RAYS_PER_REPORT: u64 = 1 << 15;

pub(super) struct TileTask<'a> {
    pub job: &'a Job<'a>,
    pub wave: &'a mut Wave,
    pub window: Window,
    pub sums: &'a mut [f64],
    pub goal: &'a (dyn Fn(u32, u32) -> u32 + Sync),
}

impl Task for TileTask<'_> {
    type Output = ();

    fn run<W: Width>(self, w: W) {
        let Self { job, wave, window, sums, goal } = self;
        let (channels, seed) = (job.planes.channels(), job.renderer.settings.seed);
        let (mut paths, mut samples, mut rays) = (0, 0, 0);
        for (column, row) in z_order(window.width, window.height) {
            let (x, y, offset) = (window.x + column, window.y + row, (row * window.width + column) as usize * channels);
            let (mut first, goal) = (sums[offset + COUNT] as u32, goal(x, y).min(MAX_SAMPLES));
            let key = pixel_key(&mut wave.generator, seed, x, y);
            while first < goal {
                let count = (goal - first).min((WAVE - paths) as u32);
                wave.runs.push(Run { x, y, key, first, count, offset });
                (first, paths) = (first + count, paths + count as usize);
                if paths == WAVE {
                    (samples, rays, paths) = (samples + WAVE as u64, rays + wave.run(w, job, sums), 0);
                    if rays >= RAYS_PER_REPORT {
                        job.report(std::mem::take(&mut samples), std::mem::take(&mut rays));
                    }
                    if job.is_cancelled() {
                        return job.report(samples, rays);
                    }
                }
            }
        }
        if paths > 0 {
            rays += wave.run(w, job, sums);
        }
        if rays > 0 {
            job.report(samples + paths as u64, rays);
        }
    }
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
