//! The rays of a wave as rows, since a walk picks them out in any order.

use super::{Query, Rays, node::Slabs};
use crate::{
    math::{At, Column, Float, Mask, Table, Uint, Vector, WAVE, Width},
    shapes::{Ray, Shape},
};
use bytemuck::Zeroable;

const EXTRA: usize = 6;
const REACH: usize = 7;

/// Each row is two vectors, one number more, and a copy of the ray's distance.
#[derive(Zeroable)]
#[repr(C)]
pub(super) struct RayRows {
    /// As boxes take the rays, with [`Slabs::order_shift`].
    slabs: Table,
    /// As one kind of shape takes them, with the axis of the shear or else the time.
    lines: Table,
    /// The rays, distances and shapes of hits that are yet to be recorded.
    hits: [Column; 3],
    /// For each of some visits, the distances to the shapes of its leaf.
    pub distances: Table,
}

/// A ray in each lane, as one kind of shape takes it.
#[derive(Clone, Copy)]
pub(super) struct Line<W: Width> {
    pub ray: Ray<W>,
    /// As [`shear`](crate::shapes::shear) gives it.
    pub axis: Uint<W>,
}

impl RayRows {
    #[inline(always)]
    pub fn set_slabs<W: Width>(&mut self, at: At<W>, slabs: Slabs<W>, reach: Float<W>) {
        let Slabs { inverse: a, offset: b } = slabs;
        self.slabs.set(at, [a.x, a.y, a.z, b.x, b.y, b.z, slabs.order_shift().as_float(), reach]);
    }

    #[inline(always)]
    pub fn set_lines<K: Shape, W: Width>(&mut self, at: At<W>, line: Line<W>, reach: Float<W>) {
        let Ray { origin: a, direction: b, time, .. } = line.ray;
        let extra = if K::SHEARED { line.axis.as_float() } else { time };
        self.lines.set(at, [a.x, a.y, a.z, b.x, b.y, b.z, extra, reach]);
    }

    /// The rays that the first lanes of `keys` name, and how far each reaches.
    #[inline(always)]
    pub fn slabs<W: Width>(&self, w: W, keys: &[u32]) -> (Slabs<W>, Float<W>) {
        let row = self.slabs.gather(w, keys);
        (slabs_of(row), row[REACH])
    }

    /// As [`Self::slabs`].
    #[inline(always)]
    pub fn lines<W: Width>(&self, w: W, keys: &[u32]) -> (Line<W>, Float<W>) {
        let row = self.lines.gather(w, keys);
        (line_of(row), row[REACH])
    }

    /// One ray in every lane, how far it reaches, and its [`Slabs::order_shift`].
    #[inline(always)]
    pub fn one_slabs<W: Width>(&self, w: W, ray: usize) -> (Slabs<W>, Float<W>, Uint<W>) {
        let row = self.slabs.splat(w, ray);
        (slabs_of(row), row[REACH], row[EXTRA].bits())
    }

    /// One ray in every lane, and the axis of its shear.
    #[inline(always)]
    pub fn one_line<W: Width>(&self, w: W, ray: usize) -> (Ray<W>, u32) {
        (line_of(self.lines.splat(w, ray)).ray, self.lines.0[ray][EXTRA].to_bits())
    }

    #[inline(always)]
    pub fn reach(&self, ray: usize) -> f32 {
        self.slabs.0[ray][REACH]
    }

    #[inline(always)]
    pub fn set_reach(&mut self, ray: usize, reach: f32) {
        self.slabs.0[ray][REACH] = reach;
        self.lines.0[ray][REACH] = reach;
    }

    /// Notes the hits of `mask` after the first `count`, and returns how many there are then.
    #[inline(always)]
    pub fn note_hits<W: Width>(&mut self, count: usize, hits: [Uint<W>; 3], mask: Mask<W>) -> usize {
        let end = hits[0].w().at(count);
        self.hits[0].pack(end, hits[0], mask);
        self.hits[1].pack(end, hits[1], mask);
        self.hits[2].pack(end, hits[2], mask);
        count + mask.count()
    }

    /// Gives the first `count` noted hits to those of their rays that have no better one.
    #[inline(always)]
    pub fn record_hits(&mut self, count: usize, rays: &mut Rays, query: Query) {
        // Positive numbers sort as their bits do, and negative ones come before them when read with a sign.
        let rank = |distance: u32, shape: u32| (u64::from(distance) << 32 | u64::from(shape)) as i64;
        let sign = query.sign();
        for index in 0..count.min(WAVE) {
            let ray = self.hits[0].0[index] as usize % WAVE;
            let distance = self.hits[1].0[index];
            let shape = self.hits[2].0[index];
            let known = (rays.distance.0[ray], rays.shape.0[ray]);
            let better = rank(distance, shape) < rank(known.0, known.1);
            let (distance, shape) = std::hint::select_unpredictable(better, (distance | sign, shape), known);
            rays.distance.0[ray] = distance;
            rays.shape.0[ray] = shape;
            self.set_reach(ray, f32::from_bits(distance));
        }
    }
}

#[inline(always)]
fn slabs_of<W: Width>([x, y, z, a, b, c, ..]: [Float<W>; 8]) -> Slabs<W> {
    Slabs { inverse: Vector::new(x, y, z), offset: Vector::new(a, b, c) }
}

#[inline(always)]
fn line_of<W: Width>([x, y, z, a, b, c, extra, _]: [Float<W>; 8]) -> Line<W> {
    let origin = Vector::new(x, y, z);
    let direction = Vector::new(a, b, c);
    Line { ray: Ray { origin, direction, start: x.w().splat(0.0), time: extra }, axis: extra.bits() }
}
