//! Walks a tree with lists of rays, one ray to a lane.
//!
//! The rays of a wave start close together, so however they scatter, most of the nodes and leaves that one visits are
//! visited by dozens of others. A node deals its list out to its children, which are then taken from near to far. The rays
//! of a list too short to fill lanes go on alone, in a [`RayQueue`].

use super::{
    Node, RayQueue, RayRows, Rays, Root,
    node::{DONE, LEAF, Slabs},
};
use crate::math::{At, Column, Float, Isa, MAX_LANES, Mask, Uint, Vector, WAVE, Width, kernel};
use bytemuck::{Zeroable, zeroed_box};
use std::{hint::select_unpredictable, ops::Range};

/// A *key* holds a ray's number in these bits, and in the rest the distance at which it enters a box, rounded down.
pub(super) const RAY_BITS: u32 = WAVE as u32 - 1;

/// A shorter list costs more than its rays do alone.
const SHORTEST_LIST: usize = 16;

/// The rays that go on alone wait until they are this many, while what they will visit is loaded.
const MOST_STRAYS: usize = 128;

/// Leaves of more bytes than this are seldom in a core's own cache.
const CACHE: usize = 1 << 20;

/// What a walk does at the leaves of a tree. Either call shortens the rays that hit, in `rows` too.
pub(crate) trait Leaves {
    /// Takes the rays of the first `count` of `keys` through one leaf. A group of lanes follows them.
    fn visit_together(&mut self, leaf: usize, keys: (&[u32], usize), rays: &mut Rays, rows: &mut RayRows);

    /// Takes each ray through a leaf of its own.
    fn visit_apart(&mut self, visits: super::Visits, rays: &mut Rays, rows: &mut RayRows);
}

/// The nodes of some trees, and the cache lines of their leaves.
#[derive(Clone, Copy)]
pub(crate) struct Trees<'a> {
    pub nodes: &'a [Node],
    pub leaf_bytes: usize,
    pub first_leaf: *const u8,
    pub is_cold: bool,
}

impl<'a> Trees<'a> {
    pub fn new<L>(nodes: &'a [Node], leaves: &'a [L]) -> Self {
        Self {
            nodes,
            leaf_bytes: size_of::<L>(),
            first_leaf: leaves.as_ptr().cast(),
            is_cold: size_of_val(leaves) > CACHE,
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_node(&self, isa: impl Isa, node: usize) {
        prefetch(isa, self.nodes.as_ptr().wrapping_add(node).cast(), size_of::<Node>());
    }

    #[inline(always)]
    pub(super) fn prefetch_leaf(&self, isa: impl Isa, leaf: usize) {
        prefetch(isa, self.first_leaf.wrapping_add(leaf * self.leaf_bytes), self.leaf_bytes);
    }
}

#[inline(always)]
fn prefetch(isa: impl Isa, start: *const u8, bytes: usize) {
    for line in 0..5 {
        if 64 * line < bytes {
            isa.prefetch(start.wrapping_add(64 * line));
        }
    }
}

/// The rays that have yet to visit a node or a leaf.
#[derive(Clone, Copy, Default)]
struct List {
    target: u32,
    /// Where their keys lie.
    start: u32,
    count: u32,
    /// Keys from here on are no longer needed once this list is taken.
    free: u32,
}

/// Rays that go on alone, and where.
#[derive(Zeroable)]
#[repr(C)]
struct Strays {
    keys: Column,
    targets: Column,
    leaf_keys: Column,
    leaves: Column,
    count: usize,
}

/// A worker's buffers for walking trees.
pub(crate) struct Walker {
    pub(super) queue: Box<RayQueue>,
    lists: Vec<List>,
    top: usize,
    keys: Vec<u32>,
    strays: Box<Strays>,
    pub(super) spare_columns: Option<Box<[Column; 2]>>,
}

/// The lanes of a list's group whose rays still reach their box.
#[inline(always)]
pub(super) fn going<W: Width>(at: At<W>, count: usize, keys: Uint<W>, reach: Float<W>) -> Mask<W> {
    at.within(count) & (keys & !RAY_BITS).as_float().le(reach)
}

impl Walker {
    /// For trees that need at most `depth` stack entries.
    pub fn new(depth: usize) -> Self {
        let mut queue = zeroed_box::<RayQueue>();
        queue.prepare(depth);
        Self {
            queue,
            lists: vec![List::default(); depth + 8 + WAVE / SHORTEST_LIST],
            top: 0,
            keys: vec![0; WAVE + MAX_LANES],
            strays: zeroed_box(),
            spare_columns: None,
        }
    }

    /// Lists those of the rays in `range` that reach the box of `root`. `prepare` is called for their groups.
    #[inline(always)]
    pub(super) fn enter<W: Width>(
        &mut self,
        w: W,
        (rays, range): (&Rays, Range<usize>),
        root: &Root,
        prepare: impl Fn(At<W>, &mut RayRows),
    ) {
        let center = Vector::splat(w, root.center);
        let half = Vector::splat(w, root.half);
        let mut count = if self.top == 0 { 0 } else { self.lists[0].count as usize };
        for at in range.step_by(W::LANES).map(|index| w.at(index)) {
            let slabs = Slabs::new(rays.origin.get(at), rays.direction.get(at));
            let reach = rays.distance.get(at);
            let hit = slabs.enter(center, half, reach).1 & at.within(rays.count);
            if hit.any() {
                self.queue.rows.set_slabs(at, slabs, reach);
                prepare(at, &mut self.queue.rows);
                at.indices().compress(hit).store(&mut self.keys[count..]);
                count += hit.count();
            }
        }
        self.lists[0] = List { target: root.node, start: 0, count: count as u32, free: count as u32 };
        self.top = usize::from(count > 0);
    }

    /// Lists each of the rays, which have their rows, for the tree under its entry of `roots`, unless that is [`DONE`].
    pub(super) fn enter_each(&mut self, roots: &[u32]) {
        let mut start = 0;
        for run in roots.chunk_by(PartialEq::eq) {
            let rays = start..start + run.len() as u32;
            start = rays.end;
            if run[0] == DONE {
                continue;
            }
            if run.len() >= SHORTEST_LIST {
                self.lists[self.top] =
                    List { target: run[0], start: rays.start, count: run.len() as u32, free: WAVE as u32 };
                self.top += 1;
                rays.for_each(|ray| self.keys[ray as usize] = ray);
            } else {
                rays.for_each(|ray| self.queue.wait_one(ray, run[0]));
            }
        }
    }

    /// Walks the rays that have entered to their ends.
    #[inline(never)]
    pub(super) fn walk<W: Width>(&mut self, w: W, trees: Trees, rays: &mut Rays, leaves: &mut dyn Leaves) {
        self.queue.walk(w, trees, false, |visits, rows| leaves.visit_apart(visits, rays, rows));
        while self.top > 0 {
            self.top -= 1;
            let list = self.lists[self.top];
            if list.target >= LEAF {
                let keys = (&self.keys[list.start as usize..], list.count as usize);
                leaves.visit_together((list.target - LEAF) as usize, keys, rays, &mut self.queue.rows);
            } else {
                if trees.nodes[list.target as usize].has_balls() {
                    self.visit_node::<W, true>(w, trees, list, rays);
                } else {
                    self.visit_node::<W, false>(w, trees, list, rays);
                }
                if self.strays.count >= MOST_STRAYS {
                    self.send_strays(w, trees, rays, leaves);
                }
            }
        }
        self.send_strays(w, trees, rays, leaves);
        self.queue.walk(w, trees, true, |visits, rows| leaves.visit_apart(visits, rays, rows));
    }

    /// Deals the rays of `list` out to the children of its node.
    #[inline(never)]
    fn visit_node<W: Width, const HAS_BALLS: bool>(&mut self, w: W, trees: Trees, list: List, rays: &Rays) {
        let node = &trees.nodes[list.target as usize];
        let count = list.count as usize;
        let stride = count + MAX_LANES;
        let first = list.free as usize + MAX_LANES;
        let free = first + 8 * stride;
        if self.keys.len() < free {
            self.keys.resize(free, 0);
        }
        kernel!(w, {
            let (keys, dealt) = self.keys.split_at_mut(first);
            let keys = &keys[list.start as usize..];
            let order = node.order_from(w.eight(), rays.origin.one(keys[count / 2] as usize % WAVE));
            let radii = node.radii(w.eight()).filter(|_| HAS_BALLS);
            let mut ends: [usize; 8] = std::array::from_fn(|slot| slot * stride);
            for at in w.groups(count) {
                let (slabs, reach) = self.queue.rows.slabs(w, &keys[at.index()..]);
                let keys = Uint::load(w, &keys[at.index()..]);
                let reach = at.within(count).select(reach, w.splat(-1.0));
                for (slot, end) in ends.iter_mut().enumerate() {
                    let (center, half) = node.one_box(w, slot);
                    let (mut near, mut hit) = slabs.enter(center, half, reach);
                    if let Some(radii) = &radii {
                        (near, hit) = slabs.enter_ball((near, hit), center, w.splat(radii.lane(slot)), reach);
                    }
                    (near.bits() & !RAY_BITS | keys & RAY_BITS).compress(hit).store(&mut dealt[*end..]);
                    *end += hit.count();
                }
            }
            let mut top = self.top;
            let mut strays = self.strays.count;
            for rank in (0..8).rev() {
                let slot = order.lane(rank) as usize % 8;
                let start = slot * stride;
                let count = (ends[slot] - start) as u32;
                let target = node.children[slot];
                let is_long = count as usize >= SHORTEST_LIST;
                if trees.is_cold {
                    let if_long = |is_it: bool| select_unpredictable(is_long & is_it, (target & !LEAF) as usize, 0);
                    trees.prefetch_node(w.isa(), if_long(target < LEAF));
                    trees.prefetch_leaf(w.isa(), if_long(target >= LEAF));
                }
                self.lists[top] = List { target, start: (first + start) as u32, count, free: free as u32 };
                top += usize::from(is_long);
                for group in (0..SHORTEST_LIST).step_by(W::LANES) {
                    self.strays.keys.set_uint(w.at(strays + group), Uint::load(w, &dealt[start + group..]));
                    self.strays.targets.set_uint(w.at(strays + group), w.uint(target));
                }
                strays += select_unpredictable(is_long, 0, count as usize);
            }
            self.top = top;
            self.strays.count = strays;
        });
    }

    /// Takes the strays through their leaves, and hands those that wait at a node to the queue.
    #[inline(never)]
    fn send_strays<W: Width>(&mut self, w: W, trees: Trees, rays: &mut Rays, leaves: &mut dyn Leaves) {
        let strays = &mut *self.strays;
        let queue = &mut *self.queue;
        let distances = &rays.distance;
        let count = kernel!(w, {
            let mut at_leaf = 0;
            let count = std::mem::take(&mut strays.count);
            for at in w.groups(count) {
                let keys = strays.keys.uint(at);
                let targets = strays.targets.uint(at);
                let going = going(at, count, keys, (keys & RAY_BITS).gather(&distances.0).as_float());
                let is_leaf = going & !targets.top_bit_clear();
                queue.wait(keys & RAY_BITS, targets, going & !is_leaf);
                strays.leaf_keys.pack(w.at(at_leaf), keys, is_leaf);
                strays.leaves.pack(w.at(at_leaf), targets, is_leaf);
                at_leaf += is_leaf.count();
            }
            at_leaf
        });
        let visits = super::Visits { keys: &self.strays.leaf_keys.0, targets: &self.strays.leaves.0, count };
        leaves.visit_apart(visits, rays, &mut self.queue.rows);
        self.queue.walk(w, trees, false, |visits, rows| leaves.visit_apart(visits, rays, rows));
    }
}
