//! Walks a tree with many rays at once that each go their own way.
//!
//! One ray's walk is a chain of cache misses and unpredictable branches. Here each active ray takes
//! one step per round, and a round is a few short loops without branches, so the processor overlaps
//! the steps of different rays. A ray that finishes hands its stack to one that waits.

use super::{
    Leaves, RayRows, Rays, Targets,
    node::{DONE, LEAF, Stacks},
    stream::RAY_BITS,
};
use crate::math::{At, Column, MAX_LANES, Mask, Uint, WAVE, Width, kernel};
use bytemuck::Zeroable;

/// The most active rays: enough to hide latency, and few enough that their stacks stay in cache.
const MOST_ACTIVE: usize = 96;

/// Rays and what each visits. A group of lanes follows the last.
#[derive(Clone, Copy)]
pub(crate) struct Visits<'a> {
    /// Modulo [`WAVE`], the rays.
    pub keys: &'a [u32],
    pub(super) targets: &'a [u32],
    pub count: usize,
}

impl Visits<'_> {
    /// A group of the rays, and the numbers of the nodes or leaves that they visit.
    #[inline(always)]
    pub fn get<W: Width>(self, at: At<W>) -> (Uint<W>, Uint<W>) {
        let keys = Uint::load(at.w, &self.keys[at.index()..]);
        (keys & RAY_BITS, Uint::load(at.w, &self.targets[at.index()..]) & !LEAF)
    }

    /// Each ray and the number of the node or leaf that it visits.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (usize, usize)> {
        let visits = self.keys[..self.count].iter().zip(&self.targets[..self.count]);
        visits.map(|(&key, &target)| (ray_of(key), (target & !LEAF) as usize))
    }
}

/// Active rays and what each visits next.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Active {
    /// The ray in the low half, and the top of its stack in the high.
    states: [u32; 256 + MAX_LANES],
    targets: [u32; 256 + MAX_LANES],
    count: usize,
}

impl Active {
    #[inline(always)]
    fn visits(&self) -> Visits<'_> {
        Visits { keys: &self.states, targets: &self.targets, count: self.count }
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

/// The rays that walk alone or wait to, and their stacks.
#[derive(Zeroable)]
#[repr(C)]
pub(super) struct RayQueue {
    pub(super) rows: RayRows,
    waiting_rays: Column,
    waiting_roots: Column,
    waiting: usize,
    at_node: Active,
    at_leaf: Active,
    popped: Active,
    /// The states of the stacks that no ray is using.
    idle: Active,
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

    /// Lets the rays of `keep`, which have their rows, wait to walk the trees under `roots`.
    #[inline(always)]
    pub(super) fn wait<W: Width>(&mut self, rays: Uint<W>, roots: Uint<W>, keep: Mask<W>) {
        let end = rays.w().at(self.waiting);
        self.waiting_rays.pack(end, rays, keep);
        self.waiting_roots.pack(end, roots, keep);
        self.waiting += keep.count();
    }

    #[inline]
    pub(super) fn wait_one(&mut self, ray: u32, root: u32) {
        self.waiting_rays.0[self.waiting] = ray;
        self.waiting_roots.0[self.waiting] = root;
        self.waiting += 1;
    }

    /// Walks the waiting rays: `to_end`, or else until the last has started.
    #[inline(never)]
    pub(super) fn walk<W: Width>(
        &mut self,
        w: W,
        tree: Targets,
        to_end: bool,
        (rays, leaves): (&mut Rays, &mut dyn Leaves),
    ) {
        let mut started = 0;
        while started < self.waiting || to_end && self.at_node.count + self.at_leaf.count > 0 {
            started = self.start_waiting(w, started);
            self.visit_nodes(w, tree);
            leaves.visit_apart(self.at_leaf.visits(), rays, &mut self.rows);
            self.advance(w, tree);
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
    fn advance<W: Width>(&mut self, w: W, tree: Targets) {
        kernel!(w, {
            self.pop(w);
            self.sort_visits(w);
            if tree.is_cold {
                for (_, node) in self.at_node.visits().iter() {
                    tree.prefetch_node(w.isa(), node);
                }
                for (_, leaf) in self.at_leaf.visits().iter().skip(self.at_node.count) {
                    tree.prefetch_leaf(w.isa(), leaf);
                }
            }
        });
    }

    #[inline(never)]
    fn visit_nodes<W: Width>(&mut self, w: W, tree: Targets) {
        let cold_leaves = if tree.is_cold { self.at_leaf.count } else { 0 };
        let eight = w.eight();
        kernel!(w, {
            for index in 0..self.at_node.count.min(MOST_ACTIVE) {
                // Spread over this loop, the leaves' cache misses overlap with its work.
                if index < cold_leaves {
                    tree.prefetch_leaf(w.isa(), (self.at_leaf.targets[index] & !LEAF) as usize);
                }
                let state = self.at_node.states[index];
                let node = &tree.nodes[self.at_node.targets[index] as usize];
                let (slabs, reach, order_shift) = self.rows.one_slabs(eight, ray_of(state));
                let (center, half) = node.boxes(eight);
                let mut hits = slabs.enter(center, half, reach);
                if let Some(radii) = node.radii(eight) {
                    hits = slabs.enter_ball(hits, center, radii, reach);
                }
                let pushed = self.stacks.push((state >> 16) as u16, node, order_shift, hits);
                self.at_node.states[index] = state.wrapping_add(pushed << 16);
            }
        });
    }

    /// Takes each ray's next target off its stack.
    #[inline(always)]
    fn pop<W: Width>(&mut self, w: W) {
        let mut count = 0;
        for visits in [&self.at_leaf, &self.at_node] {
            let length = visits.count.min(MOST_ACTIVE);
            for index in 0..length {
                let state = visits.states[index];
                let (top, target) = self.stacks.pop(w.eight(), (state >> 16) as u16, self.rows.reach(ray_of(state)));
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
