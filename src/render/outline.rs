//! The outline: lines where the depth jumps.
//!
//! It is traced apart from the paths, on a regular grid finer than the pixels. So it has no noise, and is the same with
//! any number of samples.

use super::{
    Film, Renderer, Window,
    pinhole::{BEAM, Pinhole},
};
use crate::{
    World,
    bvh::{NO_HIT, Rays},
    math::{Task, WAVE, Width},
    overlay::{self, Pen},
    parallel,
    shading::Lens,
    stage::Projection,
    world::{Filter, Floor},
};
use bytemuck::zeroed_box;
use glam::{IVec2, UVec2};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The side of the squares that are traced at a time, in pixels.
const TILE: u32 = 96;
/// Rays are traced in squares of this side, each as one beam.
const BEAM_SIDE: i32 = BEAM.isqrt() as i32;
/// A jump in depth is outlined if it is this many times as long as the line is wide.
const LEAST_JUMP: f32 = 5.0;
/// The strength of the lines that are seen through something translucent.
const VEILED: f32 = 0.6;
/// The share of a depth that may be rounding.
const ROUNDING: f32 = 4e-6;

/// The points of the fine grid from `corner` on.
#[derive(Clone, Copy)]
struct Patch {
    corner: IVec2,
    size: IVec2,
}

/// Finds the depth at each point of a patch.
struct DepthTask<'a> {
    world: &'a World,
    lens: &'a Lens,
    hidden: Option<&'a Floor>,
    /// The middle of the picture on the fine grid.
    middle: glam::Vec2,
    patch: Patch,
    passes_translucent: bool,
}

impl Renderer<'_> {
    /// Gives `film` the outline of the [`Look`](crate::output::Look) that made it, if that has one.
    pub fn outline(&self, film: &mut Film) {
        self.outline_unless(film, &|| false);
    }

    /// The same, unless it `is_cancelled` first. It says whether it was.
    pub(crate) fn outline_unless(&self, film: &mut Film, is_cancelled: &(dyn Fn() -> bool + Sync)) -> bool {
        let Some(width) = film.outline_width else { return false };
        let fineness = if width < 3.0 { 3 } else { 2 };
        let pen = Pen::new(width * fineness as f32);
        let veiled_pen = self.world.features.translucent.then(|| pen.faded(VEILED));
        let size = film.size().map(|side| side * fineness as u32);
        let camera = self.camera;
        let lens = self.pinhole(size);
        let hidden = self.shadow_catcher(film.planes());
        let jump = LEAST_JUMP * width * overlay::pixel_size(camera.projection, film.size()) as f32;
        let is_parallel = matches!(camera.projection, Projection::Orthographic { .. });
        let scale = self.world.space.scale as f32;
        let least_jump = |depth: f32| ROUNDING * depth + jump * if is_parallel { scale } else { depth };

        let window = film.window();
        // The picture's own grid, so that a crop has the very rays of the whole.
        let starts = |first: u32, length: u32| (first / TILE * TILE..first + length).step_by(TILE as usize);
        let row = |y| starts(window.x, window.width).map(move |x| Window { x, y, width: TILE, height: TILE });
        let tiles = starts(window.y, window.height).flat_map(row).map(|tile| tile.within(window));
        let has_stopped = AtomicBool::new(false);
        let traced = parallel::each(tiles, |tile| {
            if has_stopped.load(Relaxed) || is_cancelled() {
                has_stopped.store(true, Relaxed);
                return None;
            }
            let inked = Patch {
                corner: UVec2::new(tile.x, tile.y).as_ivec2() * fineness,
                size: UVec2::new(tile.width, tile.height).as_ivec2() * fineness,
            };
            // A point is judged by two neighbours on each side.
            let margin = pen.reach() + 2;
            let patch = Patch { corner: inked.corner - margin, size: inked.size + 2 * margin };
            let middle = UVec2::from(size).as_vec2() / 2.0;
            let mut ink = vec![0; inked.size.element_product() as usize];
            for (pen, passes_translucent) in [&pen].into_iter().chain(&veiled_pen).zip([false, true]) {
                let depths = self.simd.run(DepthTask {
                    world: self.world,
                    lens: &lens,
                    hidden,
                    middle,
                    patch,
                    passes_translucent,
                });
                for edge in edges(&depths, patch.size, &least_jump) {
                    pen.stamp(&mut ink, inked.size, edge - margin);
                }
            }
            Some((tile, averaged(&ink, inked.size, fineness)))
        });
        for (tile, shares) in traced.into_iter().flatten() {
            let pixels = (tile.y..).flat_map(|y| (tile.x..tile.x + tile.width).map(move |x| (x, y)));
            shares.into_iter().zip(pixels).for_each(|(share, (x, y))| film.set_outline(x, y, share));
        }
        has_stopped.into_inner()
    }
}

impl Task for DepthTask<'_> {
    /// Row by row; infinite where nothing is hit.
    type Output = Vec<f32>;

    fn run<W: Width>(self, w: W) -> Vec<f32> {
        let Self { world, lens, hidden, middle, patch, passes_translucent } = self;
        let mut rays: Box<Rays> = zeroed_box();
        let mut pinhole = Pinhole::new(world, lens, hidden);
        let mut tracer = world.tracer();
        let mut depths = vec![f32::INFINITY; patch.size.element_product() as usize];
        for points in in_beams(patch.size).chunks(WAVE) {
            for (ray, point) in points.iter().enumerate() {
                Pinhole::aim(&mut rays, ray, (patch.corner + point).as_vec2() + 0.5 - middle);
            }
            rays.count = points.len();
            rays.opacity_threshold.0.fill(f32::from(passes_translucent).to_bits());
            // Whether a ray passes a cut-out is chance, so each counts as opaque.
            let filter = Filter { alpha_random: None, lens, has_cut_outs: false, interior: None, lines_of_sight: None };
            pinhole.trace(w, &mut rays, &mut tracer, filter);
            pinhole.measure_from_camera(w, &mut rays);
            for (ray, point) in points.iter().enumerate().filter(|&(ray, _)| rays.shape.0[ray] != NO_HIT) {
                depths[(point.y * patch.size.x + point.x) as usize] = rays.distance.one(ray);
            }
        }
        depths
    }
}

/// The points of a patch of `size`, square by square.
fn in_beams(size: IVec2) -> Vec<IVec2> {
    let mut points = Vec::with_capacity(size.element_product() as usize);
    for top in (0..size.y).step_by(BEAM_SIDE as usize) {
        for left in (0..size.x).step_by(BEAM_SIDE as usize) {
            for y in top..size.y.min(top + BEAM_SIDE) {
                points.extend((left..size.x.min(left + BEAM_SIDE)).map(|x| IVec2::new(x, y)));
            }
        }
    }
    points
}

/// The points on the near side of a jump. On a surface, however steep, each step in depth lies between those around it.
fn edges(depths: &[f32], size: IVec2, least_jump: &dyn Fn(f32) -> f32) -> Vec<IVec2> {
    let mut edges = Vec::new();
    for y in 2..size.y - 2 {
        for x in 2..size.x - 2 {
            let depth = |offset: i32| depths[(y * size.x + x + offset) as usize];
            let own = depth(0);
            if own.is_infinite() {
                continue;
            }
            let least = least_jump(own);
            let jumps = |step: i32| {
                let rise = depth(step) - own;
                let after = Some(depth(2 * step) - depth(step)).filter(|after| after.is_finite());
                rise > least && rise - (own - depth(-step)).max(after.unwrap_or(0.0)) > least
            };
            if [1, -1, size.x, -size.x].into_iter().any(jumps) {
                edges.push(IVec2::new(x, y));
            }
        }
    }
    edges
}

/// The mean of each square of `side` points in `ink`.
fn averaged(ink: &[u8], size: IVec2, side: i32) -> Vec<u8> {
    let side = side as usize;
    let width = size.x as usize;
    let mean = |band: &[u8], left: usize| {
        let sum: usize = band.chunks(width).flat_map(|row| &row[left..left + side]).map(|&it| usize::from(it)).sum();
        (sum / (side * side)) as u8
    };
    ink.chunks(side * width).flat_map(|band| (0..width).step_by(side).map(move |left| mean(band, left))).collect()
}
