//! Walks a tree with lists of rays, one ray to a lane.
//!
//! The rays of a wave start close together, so however they scatter, most of the nodes and leaves that one visits are
//! visited by dozens of others. A node deals its list out to its children, which are then taken from near to far. The rays
//! of a list too short to fill lanes go on alone, in a [`RayQueue`].

use super::{
    RayQueue, RayRows, Rays, Root, Targets, Visits,
    node::{DONE, LEAF, Slabs},
    strays::{SHORTEST_LIST, Strays},
};
use crate::math::{At, Column, Float, MAX_LANES, Mask, Uint, Vector, WAVE, Width, kernel};
use bytemuck::zeroed_box;
use std::{hint::select_unpredictable, ops::Range};

/// A *key* holds a ray's number in these bits, and in the rest the distance at which it enters a box, rounded down.
pub(super) const RAY_BITS: u32 = WAVE as u32 - 1;

/// What a walk does at the leaves of a tree. Either call shortens the rays that hit, in `rows` too.
pub(super) trait Leaves {
    /// Takes the rays of the first `count` of `keys` through one leaf. A group of lanes follows them.
    fn visit_together(&mut self, leaf: usize, keys: (&[u32], usize), rays: &mut Rays, rows: &mut RayRows);

    /// Takes each ray through a leaf of its own.
    fn visit_apart(&mut self, visits: Visits, rays: &mut Rays, rows: &mut RayRows);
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

/// A worker's buffers for walking trees.
pub(crate) struct Walker {
    pub(super) queue: Box<RayQueue>,
    /// A stack, whose first `top` entries are in use.
    lists: Vec<List>,
    top: usize,
    keys: Vec<u32>,
    strays: Box<Strays>,
    /// For [`Self::visit_all`].
    pub(super) spare_columns: Option<Box<[Column; 2]>>,
    /// For the leaves of shapes, which take it while they are walked.
    pub(super) sifted: Option<Box<[Column; 2]>>,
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
            sifted: None,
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
    pub(super) fn walk<W: Width>(&mut self, w: W, tree: Targets, rays: &mut Rays, leaves: &mut dyn Leaves) {
        self.queue.walk(w, tree, false, (rays, leaves));
        while self.top > 0 {
            self.top -= 1;
            let list = self.lists[self.top];
            if list.target >= LEAF {
                let keys = (&self.keys[list.start as usize..], list.count as usize);
                leaves.visit_together((list.target - LEAF) as usize, keys, rays, &mut self.queue.rows);
            } else {
                if tree.nodes[list.target as usize].has_balls() {
                    self.visit_node::<W, true>(w, tree, list, rays);
                } else {
                    self.visit_node::<W, false>(w, tree, list, rays);
                }
                if self.strays.are_many() {
                    self.strays.send(w, tree, (rays, &mut self.queue), leaves);
                }
            }
        }
        self.strays.send(w, tree, (rays, &mut self.queue), leaves);
        self.queue.walk(w, tree, true, (rays, leaves));
    }

    /// Deals the rays of `list` out to the children of its node.
    #[inline(never)]
    fn visit_node<W: Width, const HAS_BALLS: bool>(&mut self, w: W, tree: Targets, list: List, rays: &Rays) {
        let node = &tree.nodes[list.target as usize];
        let count = list.count as usize;
        // Each child gets room for all the rays.
        let stride = count + MAX_LANES;
        let first = list.free as usize + MAX_LANES;
        let free = first + 8 * stride;
        if self.keys.len() < free {
            self.keys.resize(free, 0);
        }
        kernel!(w, {
            let (keys, dealt) = self.keys.split_at_mut(first);
            let keys = &keys[list.start as usize..];
            // One ray stands for all: from where it starts, this order is right in any direction.
            let order = node.order_from(w.eight(), rays.origin.one(keys[count / 2] as usize % WAVE));
            let radii = node.radii(w.eight()).filter(|_| HAS_BALLS);
            let mut ends: [u32; 8] = std::array::from_fn(|slot| (slot * stride) as u32);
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
                    let room = &mut dealt[*end as usize..*end as usize + W::LANES];
                    (near.bits() & !RAY_BITS | keys & RAY_BITS).compress(hit).store(room);
                    *end += hit.count() as u32;
                }
            }
            // Each child is written as a list and as strays, and one of the two is kept: no branch could be predicted.
            let mut top = self.top;
            for rank in (0..8).rev() {
                let slot = order.lane(rank) as usize % 8;
                let start = slot * stride;
                let count = ends[slot] - start as u32;
                let target = node.children[slot];
                let is_long = count as usize >= SHORTEST_LIST;
                if tree.is_cold {
                    let if_long = |is_it: bool| select_unpredictable(is_long & is_it, (target & !LEAF) as usize, 0);
                    tree.prefetch_node(w.isa(), if_long(target < LEAF));
                    tree.prefetch_leaf(w.isa(), if_long(target >= LEAF));
                }
                self.lists[top] = List { target, start: (first + start) as u32, count, free: free as u32 };
                top += usize::from(is_long);
                self.strays.add(w, &dealt[start..], select_unpredictable(is_long, 0, count as usize), target);
            }
            self.top = top;
        });
    }
}
