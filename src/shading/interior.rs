//! The transmitting solids that a path has entered and not left.

use super::Points;
use crate::math::{At, Column, Mask, Uint, Width};
use bytemuck::Zeroable;

/// How many nested or overlapping solids are told apart. Any more count as the outermost of these.
const REMEMBERED: usize = 3;

/// For each path, how many solids it is inside, and their materials' tags from the one that it entered last.
#[derive(Zeroable)]
pub(crate) struct Interior {
    count: Column,
    tags: [Column; REMEMBERED],
}

impl Interior {
    /// Puts a group of paths inside the materials of `around`, of which the first is the innermost.
    #[inline(always)]
    pub fn reset<W: Width>(&mut self, at: At<W>, around: &[u32]) {
        self.count.set_uint(at, at.w.uint(around.len() as u32));
        for (level, tags) in self.tags.iter_mut().enumerate() {
            tags.set_uint(at, at.w.uint(around.get(level).copied().unwrap_or(0)));
        }
    }

    #[inline(always)]
    pub fn copy<W: Width>(&mut self, at: At<W>, other: &Self) {
        self.count.set_uint(at, other.count.uint(at));
        for level in 0..REMEMBERED {
            self.tags[level].set_uint(at, other.tags[level].uint(at));
        }
    }

    /// The tag of the material that each path is in, or 0.
    #[inline(always)]
    pub fn innermost<W: Width>(&self, at: At<W>) -> Uint<W> {
        self.tags[0].uint(at)
    }

    /// Takes the paths of `crosses` through the surface at `points`. Leaving what was never entered changes nothing.
    #[inline(always)]
    pub fn cross<W: Width>(&mut self, at: At<W>, points: &Points, crosses: Mask<W>) {
        let material = points.material.uint(at);
        let count = self.count.uint(at);
        let crosses = crosses & points.is_solid(at);
        let enters = crosses & points.front(at);
        let leaves = crosses & !enters & count.gt(0);
        let old = [self.tags[0].uint(at), self.tags[1].uint(at), self.tags[2].uint(at)];
        let pushed = [material, old[0], old[1]];
        let popped = [old[1], old[2], old[2].only(count.gt(REMEMBERED as u32))];
        // Overlapping solids are left in any order. A solid whose faces differ is left by a material never entered.
        let mut closes_up = !(old[1].eq(material) | old[2].eq(material));
        for level in 0..REMEMBERED {
            closes_up = closes_up | old[level].eq(material);
            let tag = old[level].replace(leaves & closes_up, popped[level]).replace(enters, pushed[level]);
            self.tags[level].set_uint(at, tag);
        }
        self.count.set_uint(at, count.replace(leaves, count - 1).replace(enters, count + 1));
    }

    /// As [`Column::compact`].
    #[inline(always)]
    pub fn compact<W: Width>(&mut self, from: At<W>, to: At<W>, keep: Mask<W>) {
        self.count.compact(from, to, keep);
        for tags in &mut self.tags {
            tags.compact(from, to, keep);
        }
    }
}
