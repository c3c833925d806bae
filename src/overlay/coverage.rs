//! A coarse map of where the subject is. It comes from the shapes and not from the film, so every crop and shard agrees.

use super::view::View;
use crate::{
    shapes::{ShapeList, match_list},
    stage::Part,
};
use glam::{DVec3, UVec2, Vec2};

/// About this many shapes stand for all.
const MOST_SHAPES: usize = 50_000;
/// The most cells along a side of the picture.
const MOST_CELLS: f32 = 400.0;
/// How much a cell counts that only a long line passes through, such as an edge of the box.
const THIN: f32 = 0.2;

/// A ball that is swept from one end to the other.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stroke {
    ends: [DVec3; 2],
    radius: f64,
}

pub(super) struct Coverage {
    cell: f32,
    /// The corners of cells across and down.
    corners: UVec2,
    /// For each corner, the covered cells above and left of it.
    sums: Vec<f32>,
}

impl Stroke {
    /// The edges of an even sample of the shapes in `parts`.
    pub fn sample(parts: &[&Part]) -> Vec<Self> {
        let size = |part: &Part| part.shapes.count().saturating_mul(part.placements.len());
        let all = parts.iter().map(|part| size(part)).fold(0, usize::saturating_add);
        let mut strokes = Vec::new();
        for part in parts {
            let count = part.shapes.count();
            // A few shapes beside very many are all kept.
            let wanted =
                (MOST_SHAPES as f64 * size(part) as f64 / all as f64) as usize + MOST_SHAPES / 10 / parts.len();
            let stride = size(part).div_ceil(wanted.max(1)).max(1);
            for start in (0..size(part)).step_by(stride) {
                // A fixed stride would fall into step with a lattice.
                let at = start + xxhash_rust::xxh3::xxh3_64(&(start as u64).to_le_bytes()) as usize % stride;
                let Some(copy) = part.placements.get(at / count) else { continue };
                let hull: Vec<_> =
                    match_list!(&part.shapes, list: L => L::hull(list, at % count).into_iter().collect());
                let place = |ball: usize| copy.transform.transform_point3(part.origin + hull[ball].0.as_dvec3());
                let scale = copy.transform.matrix3.x_axis.length();
                let edges = if hull.len() == 2 { 1 } else { hull.len() };
                strokes.extend((0..edges).map(|ball| Self {
                    ends: [place(ball), place((ball + 1) % hull.len())],
                    radius: f64::from(hull[ball].1.abs()) * scale,
                }));
            }
        }
        strokes
    }
}

impl Coverage {
    pub fn new(strokes: &[Stroke], view: &View, em: f32) -> Self {
        let cell = (em / 4.0).max(view.size.max_element() / MOST_CELLS);
        let cells = (view.size / cell).ceil().as_uvec2();
        let corners = cells + 1;
        let index = |x: u32, y: u32| (y * corners.x + x) as usize;
        let mut sums = vec![0.0f32; corners.element_product() as usize];
        for stroke in strokes {
            let [Some((from, scale)), Some((to, _))] = stroke.ends.map(|end| view.project(end)) else { continue };
            let [from, to] = [from, to].map(|end| end / cell);
            let radius = (stroke.radius * scale) as f32 / cell;
            let weight = if radius < 0.5 && from.distance(to) > 20.0 { THIN } else { 1.0 };
            let reach = (radius + 0.3).max(0.7);
            let low = (from.min(to) - reach).as_uvec2();
            let high = (from.max(to) + reach).ceil().as_uvec2().min(cells);
            for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                let sum = &mut sums[index(x + 1, y + 1)];
                if *sum < weight && distance_to_segment(UVec2::new(x, y).as_vec2() + 0.5, [from, to]) < reach {
                    *sum = weight;
                }
            }
        }
        for y in 1..corners.y {
            let mut in_row = 0.0;
            for x in 1..corners.x {
                in_row += sums[index(x, y)];
                sums[index(x, y)] = in_row + sums[index(x, y - 1)];
            }
        }
        Self { cell, corners, sums }
    }

    /// The share of the box from `min` to `max` that the subject covers.
    pub fn share(&self, min: Vec2, max: Vec2) -> f32 {
        let [low, high] = [min, max].map(|corner| (corner / self.cell).round().as_uvec2().min(self.corners - 1));
        let sum = |x: u32, y: u32| self.sums[(y * self.corners.x + x) as usize];
        let covered = sum(high.x, high.y) - sum(low.x, high.y) - sum(high.x, low.y) + sum(low.x, low.y);
        // Less than one thin cell is rounding.
        if covered < THIN / 2.0 { 0.0 } else { covered / (high - low).element_product() as f32 }
    }
}

#[inline]
pub(super) fn distance_to_segment(point: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}
