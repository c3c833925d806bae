//! Eight values for each path of a wave, side by side.

use super::{At, Float, MAX_LANES, WAVE, Width};
use bytemuck::Zeroable;
use fearless_simd::prelude::*;

/// Unlike eight columns, it holds one path's values in one cache line.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct Table(pub [[f32; 8]; WAVE + MAX_LANES]);

impl Table {
    #[inline(always)]
    pub fn set<W: Width>(&mut self, at: At<W>, mut parts: [Float<W>; 8]) {
        let rows = self.0[at.index..][..W::LANES].as_flattened_mut();
        for _ in 0..3 {
            let before = parts;
            for pair in 0..4 {
                (parts[2 * pair].0, parts[2 * pair + 1].0) = before[pair].0.interleave(before[pair + 4].0);
            }
        }
        for (index, part) in parts.into_iter().enumerate() {
            part.store(&mut rows[index * W::LANES..]);
        }
    }

    /// The values of the paths that the first lanes of `paths` name, modulo [`WAVE`].
    #[inline(always)]
    pub fn gather<W: Width>(&self, w: W, paths: &[u32]) -> [Float<W>; 8] {
        let paths = &paths[..W::LANES];
        w.transpose_eights(
            #[inline(always)]
            |lane| &self.0[paths[lane] as usize % WAVE],
        )
    }

    /// One path's values in every lane.
    #[inline(always)]
    pub fn splat<W: Width>(&self, w: W, path: usize) -> [Float<W>; 8] {
        let mut values = [w.splat(0.0); 8];
        for (lanes, value) in values.iter_mut().zip(&self.0[path]) {
            *lanes = w.splat(*value);
        }
        values
    }
}
