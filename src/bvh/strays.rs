//! The rays of lists too short to fill lanes, on their way to walk alone.

use super::{
    Leaves, RayQueue, Rays, Targets, Visits,
    stream::{RAY_BITS, going},
};
use crate::math::{Column, Uint, Width, kernel};
use bytemuck::Zeroable;

/// A shorter list costs more than its rays do alone.
pub(super) const SHORTEST_LIST: usize = 16;

/// Enough to fill the queue.
const MANY: usize = 128;

#[derive(Zeroable)]
#[repr(C)]
pub(super) struct Strays {
    keys: Column,
    targets: Column,
    count: usize,
}

impl Strays {
    /// Adds the first `count` of the [`SHORTEST_LIST`] or more `keys`.
    #[inline(always)]
    pub fn add<W: Width>(&mut self, w: W, keys: &[u32], count: usize, target: u32) {
        for group in (0..SHORTEST_LIST).step_by(W::LANES) {
            self.keys.set_uint(w.at(self.count + group), Uint::load(w, &keys[group..]));
            self.targets.set_uint(w.at(self.count + group), w.uint(target));
        }
        self.count += count;
    }

    #[inline]
    pub fn are_many(&self) -> bool {
        self.count >= MANY
    }

    /// Takes those at a leaf through it, which needs no stack, and starts the others in `queue`.
    #[inline(never)]
    pub fn send<W: Width>(
        &mut self,
        w: W,
        tree: Targets,
        (rays, queue): (&mut Rays, &mut RayQueue),
        leaves: &mut dyn Leaves,
    ) {
        let count = std::mem::take(&mut self.count);
        let Self { keys, targets, .. } = self;
        let waiting = &mut *queue;
        let distances = &rays.distance;
        let visits = kernel!(w, {
            let mut at_leaf = 0;
            for at in w.groups(count) {
                let ray = keys.uint(at) & RAY_BITS;
                let going = going(at, count, keys.uint(at), ray.gather(&distances.0).as_float());
                let is_leaf = going & !targets.uint(at).top_bit_clear();
                waiting.wait(ray, targets.uint(at), going & !is_leaf);
                keys.compact(at, w.at(at_leaf), is_leaf);
                targets.compact(at, w.at(at_leaf), is_leaf);
                at_leaf += is_leaf.count();
            }
            Visits { keys: &keys.0, targets: &targets.0, count: at_leaf }
        });
        leaves.visit_apart(visits, rays, &mut queue.rows);
        queue.walk(w, tree, false, (rays, leaves));
    }
}
