//! Walks a tree with many incoherent rays at once.
//!
//! One ray's walk is a chain of cache misses and unpredictable branches. Here each active ray takes
//! one step per round, and a round is a few short loops without branches, so the processor overlaps
//! the steps of different rays. A ray that finishes hands its stack to one that waits.

use super::{
    Node, Rays, Root,
    node::{DONE, LEAF, Slabs, Stacks},
};
use crate::math::{At, Column, Column3, Isa, MAX_LANES, Mask, Uint, Vector, WAVE, Width, kernel};
use bytemuck::Zeroable;
use std::ops::Range;

/// The most active rays: enough to hide latency, and few enough that their stacks stay in cache.
const MOST_ACTIVE: usize = 96;

/// Leaves of more bytes than this are seldom in a core's own cache.
const CACHE: usize = 1 << 20;

/// Rays and what each visits next.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Visits {
    /// The ray in the low half, and the top of its stack in the high.
    states: [u32; 256 + MAX_LANES],
    targets: [u32; 256 + MAX_LANES],
    count: usize,
}

impl Visits {
    /// Each ray and the number of the node or leaf that it visits.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.count.min(MOST_ACTIVE))
            .map(|index| (ray_of(self.states[index]), (self.targets[index] & !LEAF) as usize))
    }

    #[inline(always)]
    fn append<W: Width>(&mut self, states: Uint<W>, targets: Uint<W>, keep: Mask<W>) {
        let end = usize::from(self.count as u8);
        states.compress(keep).store(&mut self.states[end..]);
        targets.compress(keep).store(&mut self.targets[end..]);
        self.count += keep.count();
    }
}

#[inline(always)]
fn ray_of(state: u32) -> usize {
    state as usize % WAVE
}

/// A worker's buffers for walking trees.
#[derive(Zeroable)]
#[repr(C)]
pub(crate) struct RayQueue {
    inverse: Column3,
    offset: Column3,
    order_shift: Column,
    waiting_rays: Column,
    waiting_roots: Column,
    waiting: usize,
    at_node: Visits,
    at_leaf: Visits,
    popped: Visits,
    /// The states of the stacks that no ray is using.
    idle: Visits,
    /// The top of the stack that beams use.
    pub(super) beam_top: u16,
    pub(super) stacks: Stacks,
}

impl RayQueue {
    /// Lays out stacks for trees that need at most `depth` entries.
    pub fn prepare(&mut self, depth: usize) {
        // An odd number of cache lines spreads the stacks over all the sets of the cache.
        let stride = ((depth + 16).div_ceil(16) | 1) * 16;
        self.beam_top = self.stacks.start(0);
        self.idle.count = (Stacks::ENTRIES / stride - 1).min(MOST_ACTIVE);
        for stack in 0..self.idle.count {
            self.idle.states[stack] = u32::from(self.stacks.start((stack + 1) * stride)) << 16;
        }
    }

    /// Lets the rays of `keep` wait to walk the trees under `roots`.
    #[inline(always)]
    pub fn push<W: Width>(&mut self, rays: &Rays, at: At<W>, roots: Uint<W>, keep: Mask<W>) {
        self.push_slabs(Slabs::new(rays.origin.get(at), rays.direction.get(at)), at, roots, keep);
    }

    #[inline(always)]
    fn push_slabs<W: Width>(&mut self, slabs: Slabs<W>, at: At<W>, roots: Uint<W>, keep: Mask<W>) {
        self.inverse.set(at, slabs.inverse);
        self.offset.set(at, slabs.offset);
        self.order_shift.set_uint(at, slabs.order_shift());
        let end = at.w.at(self.waiting);
        self.waiting_rays.pack(end, at.indices(), keep);
        self.waiting_roots.pack(end, roots, keep);
        self.waiting += keep.count();
    }

    /// Lets those of the rays in `range` that reach the box of `root` wait to walk its tree.
    pub fn push_all<W: Width>(&mut self, w: W, rays: &Rays, range: Range<usize>, root: &Root) {
        kernel!(w, {
            let center = Vector::splat(w, root.center);
            let half = Vector::splat(w, root.half);
            for at in range.step_by(W::LANES).map(|index| w.at(index)) {
                let slabs = Slabs::new(rays.origin.get(at), rays.direction.get(at));
                let (_, hit) = slabs.enter(center, half, rays.distance.get(at));
                self.push_slabs(slabs, at, w.uint(root.node), hit & at.within(rays.count));
            }
        });
    }

    /// Walks every waiting ray to its end. The `leaves` are only prefetched.
    #[inline(always)]
    pub fn traverse<W: Width, L>(
        &mut self,
        w: W,
        (nodes, leaves): (&[Node], &[L]),
        rays: &mut Rays,
        mut visit_leaves: impl FnMut(&Visits, &mut Rays),
    ) {
        let mut started = 0;
        let cold = size_of_val(leaves) > CACHE;
        while started < self.waiting || self.at_node.count + self.at_leaf.count > 0 {
            started = self.start_waiting(w, started);
            if cold {
                let visits = &self.at_leaf;
                kernel!(
                    w,
                    visits.iter().filter_map(|(_, leaf)| leaves.get(leaf)).for_each(|leaf| w.isa().prefetch(leaf))
                );
            }
            self.visit_nodes(w, nodes, rays);
            visit_leaves(&self.at_leaf, rays);
            self.advance(w, rays);
            if cold {
                let visits = &self.at_node;
                kernel!(
                    w,
                    visits.iter().filter_map(|(_, node)| nodes.get(node)).for_each(|node| w.isa().prefetch(node))
                );
            }
        }
        self.waiting = 0;
    }

    /// Gives idle stacks to the waiting rays from `next` on, and returns the first that still waits.
    #[inline(always)]
    fn start_waiting<W: Width>(&mut self, w: W, mut next: usize) -> usize {
        kernel!(w, {
            while next < self.waiting && self.idle.count > 0 {
                let count = (self.waiting - next).min(self.idle.count).min(W::LANES);
                self.idle.count -= count;
                let at = w.at(next);
                let stacks = Uint::load(w, &self.idle.states[self.idle.count..]);
                let taken = w.lane_numbers().lt(count as u32);
                self.at_node.append(stacks | self.waiting_rays.uint(at), self.waiting_roots.uint(at), taken);
                next += count;
            }
            next
        })
    }

    #[inline(never)]
    fn advance<W: Width>(&mut self, w: W, rays: &Rays) {
        kernel!(w, {
            self.pop(w, rays);
            self.sort_visits(w);
        });
    }

    #[inline(never)]
    fn visit_nodes<W: Width>(&mut self, w: W, nodes: &[Node], rays: &Rays) {
        let eight = w.eight();
        kernel!(w, {
            for index in 0..self.at_node.count.min(MOST_ACTIVE) {
                let state = self.at_node.states[index];
                let node = &nodes[self.at_node.targets[index] as usize];
                let ray = ray_of(state);
                let inverse = Vector::splat(eight, self.inverse.one(ray));
                let offset = Vector::splat(eight, self.offset.one(ray));
                let (center, half) = node.boxes(eight);
                let hits = Slabs { inverse, offset }.enter(center, half, eight.splat(rays.distance.one(ray)));
                let pushed = self.stacks.push((state >> 16) as u16, node, self.order_shift.0[ray], hits);
                self.at_node.states[index] = state.wrapping_add(pushed << 16);
            }
        });
    }

    /// Takes each ray's next target off its stack.
    #[inline(always)]
    fn pop<W: Width>(&mut self, w: W, rays: &Rays) {
        let mut count = 0;
        for visits in [&self.at_leaf, &self.at_node] {
            let length = visits.count.min(MOST_ACTIVE);
            for index in 0..length {
                let state = visits.states[index];
                let (top, target) = self.stacks.pop(w.eight(), (state >> 16) as u16, rays.distance.one(ray_of(state)));
                self.popped.states[count + index] = u32::from(top) << 16 | state & 0xffff;
                self.popped.targets[count + index] = target;
            }
            count += length;
        }
        self.popped.count = count;
    }

    /// Kept apart from `pop`: stores whose addresses wait on a pop would stall every later load.
    #[inline(always)]
    fn sort_visits<W: Width>(&mut self, w: W) {
        self.at_node.count = 0;
        self.at_leaf.count = 0;
        for at in w.groups(self.popped.count.min(MOST_ACTIVE)) {
            let states = Uint::load(w, &self.popped.states[at.index()..]);
            let targets = Uint::load(w, &self.popped.targets[at.index()..]);
            let active = at.within(self.popped.count);
            let inner = targets.top_bit_clear();
            let done = targets.eq(DONE);
            self.at_node.append(states, targets, active & inner);
            self.at_leaf.append(states, targets, active & !(inner | done));
            // Popping `DONE` took it off the stack, so put it back.
            self.idle.append(((states >> 16) + 1) << 16, targets, active & done);
        }
    }
}
