//! Perlin's gradient noise, with a hash in place of his tables.

use super::sampler::mix;
use crate::math::{Float, Uint, Vector, Width};

/// A point as the lattice cell that holds it and its place in that cell.
#[derive(Clone, Copy)]
pub(super) struct Lattice<W: Width> {
    pub cell: [Uint<W>; 3],
    within: Vector<W>,
}

impl<W: Width> Lattice<W> {
    /// The point at `offset` from the corner of `cell`.
    #[inline(always)]
    pub fn new([i, j, k]: [Uint<W>; 3], offset: Vector<W>) -> Self {
        let whole = Vector::new(offset.x.floor(), offset.y.floor(), offset.z.floor());
        let limit = Vector::all(offset.x.w().splat(1e9));
        let Vector { x, y, z } = whole.max(-limit).min(limit);
        Self { cell: [i + x.to_whole(), j + y.to_whole(), k + z.to_whole()], within: offset - whole }
    }

    /// Smooth noise from about -1 to 1.
    #[inline(always)]
    pub fn noise(&self) -> Float<W> {
        let w = self.within.x.w();
        let [i, j, k] = self.cell;
        let one = Vector::all(w.splat(1.0));
        let eased = self.within * self.within * (one * 3.0 - self.within * 2.0);
        let mut sum = w.splat(0.0);
        for corner in 0..8 {
            let [a, b, c] = [corner & 1, corner >> 1 & 1, corner >> 2];
            let hash = mix((i + a) * 0x8da6_b343 + (j + b) * 0xd816_3841 + (k + c) * 0xcb1a_b31f);
            let gradient = Vector::new((hash << 22).to_float(), (hash << 11).to_float(), hash.to_float());
            let corner = Vector::splat(w, glam::UVec3::new(a, b, c).as_vec3());
            let weight = (one - corner - eased).abs();
            sum = gradient.dot(self.within - corner).mul_add(weight.x * weight.y * weight.z, sum);
        }
        sum * (1.0 / 2_147_483_648.0)
    }

    /// The sum of `octaves` of noise, each half as strong and twice as fine as the last.
    #[inline(always)]
    pub fn octaves(mut self, octaves: u32) -> Float<W> {
        let mut sum = self.within.x.w().splat(0.0);
        for octave in 0..octaves {
            sum = self.noise().mul_add(1.0 / (1 << octave) as f32, sum);
            self = Self::new([self.cell[0] << 1, self.cell[1] << 1, self.cell[2] << 1], self.within * 2.0);
        }
        sum
    }
}
