//! The transmitting solids that a path has entered and not left.

use super::Points;
use crate::math::{At, Column, Column3, Mask, Uint, Vector, Width};
use bytemuck::Zeroable;

/// How many nested or overlapping solids are told apart. Any more count as the outermost of these.
const REMEMBERED: usize = 3;

/// For each path, how many solids it is inside, and their materials' tags from the one that it entered last.
#[derive(Zeroable)]
pub(crate) struct Interior {
    count: Column,
    tags: [Column; REMEMBERED],
    /// The normal of the face by which the path entered a slab; zero outside one, or [`DEVIATED`].
    entry: Column3,
}

/// Too short to be parallel to any normal. It marks a path that glass has turned from its direction.
const DEVIATED: glam::Vec3 = glam::Vec3::new(0.5, 0.0, 0.0);

/// Whether two unit normals are within a quarter of a degree, either way round.
#[inline(always)]
pub(crate) fn are_parallel<W: Width>(a: Vector<W>, b: Vector<W>) -> Mask<W> {
    a.dot(b).abs().gt(0.999_99)
}

impl Interior {
    /// Puts a group of paths inside the materials of `around`, of which the first is the innermost.
    #[inline(always)]
    pub fn reset<W: Width>(&mut self, at: At<W>, around: &[u32]) {
        self.count.set_uint(at, at.w.uint(around.len() as u32));
        self.forget_deviation(at, at.w.mask(true));
        for (level, tags) in self.tags.iter_mut().enumerate() {
            tags.set_uint(at, at.w.uint(around.get(level).copied().unwrap_or(0)));
        }
    }

    /// Starts a group of shadow rays inside what the `other` paths are in.
    #[inline(always)]
    pub fn copy<W: Width>(&mut self, at: At<W>, other: &Self) {
        self.count.set_uint(at, other.count.uint(at));
        self.forget_deviation(at, at.w.mask(true));
        for level in 0..REMEMBERED {
            self.tags[level].set_uint(at, other.tags[level].uint(at));
        }
    }

    /// The tag of the material that each path is in, or 0.
    #[inline(always)]
    pub fn innermost<W: Width>(&self, at: At<W>) -> Uint<W> {
        self.tags[0].uint(at)
    }

    /// As [`Self::innermost`], for the paths with these numbers.
    #[inline(always)]
    pub fn innermost_of<W: Width>(&self, numbers: Uint<W>) -> Uint<W> {
        numbers.gather(&self.tags[0].0)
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

    /// Notes how the paths of `meets` are turned by the solid at `points`, which those of `crosses` go through.
    #[inline(always)]
    pub fn deviate<W: Width>(
        &mut self,
        at: At<W>,
        points: &Points,
        normal: Vector<W>,
        meets: Mask<W>,
        crosses: Mask<W>,
    ) {
        let entry = self.entry.get(at);
        let deviated = Vector::splat(at.w, DEVIATED);
        let entered = self.is_undeviated(at).select(normal, deviated);
        let from_within = are_parallel(entry, normal).select(entry.only(!crosses), deviated);
        let front = points.front(at);
        self.entry.set_where(at, meets & points.is_solid(at) & (crosses | !front), front.select(entered, from_within));
    }

    #[inline(always)]
    pub fn forget_deviation<W: Width>(&mut self, at: At<W>, mask: Mask<W>) {
        self.entry.set(at, self.entry.get(at).only(!mask));
    }

    /// Whether each path has left all the glass that it has met since then by a face parallel to that of its entry.
    #[inline(always)]
    pub fn is_undeviated<W: Width>(&self, at: At<W>) -> Mask<W> {
        self.entry.get(at).length_squared().eq(0.0)
    }

    /// Whether it may yet do so.
    #[inline(always)]
    pub fn may_straighten<W: Width>(&self, at: At<W>) -> Mask<W> {
        !self.entry.get(at).length_squared().eq(DEVIATED.length_squared())
    }

    /// As [`Column::compact`].
    #[inline(always)]
    pub fn compact<W: Width>(&mut self, from: At<W>, to: At<W>, keep: Mask<W>) {
        self.count.compact(from, to, keep);
        self.entry.compact(from, to, keep);
        for tags in &mut self.tags {
            tags.compact(from, to, keep);
        }
    }
}
