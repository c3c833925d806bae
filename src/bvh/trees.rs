//! The trees and leaves of one kind of shape, and rays against them.

use super::{Beams, Layout, Node, Query, RayQueue, Rays, Root, VACANT, Visits};
use crate::{
    math::{At, Width, kernel},
    memory,
    shapes::{OneShape, Rows, Shape, WholeLeaf},
};
use rayon::prelude::*;
use std::hint::select_unpredictable;

/// Shapes of the kind `K`. A shape's slot is eight times its leaf's number, plus its lane.
pub(crate) struct Bvh<K: Shape> {
    pub(super) nodes: Vec<Node>,
    pub leaves: Vec<K::Leaf>,
    /// The first slots hold shapes that are in no tree, because they are few or large.
    loose: usize,
    /// The tree of the other shapes that stand in the world itself.
    root: Option<Root>,
    /// Added to a slot, this gives the shape's number in the world.
    pub first_number: u32,
}

impl<K: Shape> Bvh<K> {
    /// Fills the leaves of `layout`, whose first tree stands in the world itself, with `shape(index)`.
    pub fn new(layout: &mut Layout, first_number: u32, shape: impl Fn(usize) -> K + Sync) -> Self {
        let mut leaves = memory::with_capacity(layout.slots.len() / 8);
        leaves.par_extend(layout.slots.par_chunks(8).with_min_len(512).map(|indices| {
            let mut leaf = K::Leaf::EMPTY;
            for (lane, &index) in indices.iter().enumerate().filter(|(_, index)| **index != VACANT) {
                leaf.set(lane, shape(index as usize).fields().as_ref());
            }
            leaf
        }));
        let nodes = std::mem::take(&mut layout.nodes);
        Self { nodes, leaves, loose: layout.loose, root: layout.roots[0], first_number }
    }

    /// Traces `rays` against the shapes that stand in the world itself.
    pub fn trace<W: Width>(&self, w: W, rays: &mut Rays, queue: &mut RayQueue, query: Query, beams: Option<Beams>) {
        if self.loose == 0 && self.root.is_none() {
            return;
        }
        Self::prepare(w, rays);
        if self.loose > 0 {
            self.test_loose(w, rays, query);
        }
        let Some(root) = &self.root else { return };
        let done = beams.map_or(0, |beams| self.trace_beams(w, rays, queue, root, query, beams));
        queue.push_all(w, rays, done..rays.count, root);
        self.traverse(w, rays, queue, query);
    }

    /// Gives `rays` the form in which this kind of shape takes them.
    pub fn prepare<W: Width>(w: W, rays: &mut Rays) {
        if K::SHEARED {
            kernel!(w, rays.shear(w));
        }
    }

    /// Traces the prepared rays that wait in `queue`.
    #[inline(never)]
    pub fn traverse<W: Width>(&self, w: W, rays: &mut Rays, queue: &mut RayQueue, query: Query) {
        queue.traverse(w, (&self.nodes, &self.leaves), rays, |visits, rays| {
            kernel!(w, self.visit_leaves(w, visits, rays, query))
        });
    }

    fn test_loose<W: Width>(&self, w: W, rays: &mut Rays, query: Query) {
        kernel!(w, {
            for at in w.groups(rays.count) {
                self.test_group(rays, at, 0..self.loose, query);
            }
        });
    }

    /// Tests a group of rays against the shapes in `slots`, one after another.
    #[inline(always)]
    pub(super) fn test_group<W: Width>(
        &self,
        rays: &mut Rays,
        at: At<W>,
        slots: impl Iterator<Item = usize>,
        query: Query,
    ) {
        let mut ray = rays.group_for::<K, W>(at);
        let axis = rays.axis.uint(at);
        let mut nearest = at.w.splat(f32::INFINITY);
        let mut shape = at.w.uint(0);
        for slot in slots {
            if rays.resumed {
                ray.start = rays
                    .passed
                    .uint(at)
                    .lt(self.first_number + slot as u32)
                    .select(rays.starts[1].get(at), rays.starts[0].get(at));
            }
            let distance = K::distance(OneShape { rows: self.leaves[slot / 8].rows(), lane: slot, axis }, ray);
            shape = shape.replace(distance.lt(nearest), self.first_number + slot as u32);
            nearest = distance.min(nearest);
        }
        let known = rays.distance.get(at);
        let better = nearest.lt(known) | nearest.eq(known) & shape.lt(rays.shape.uint(at));
        rays.distance.set_uint_where(at, better, nearest.bits() | query.sign());
        rays.shape.set_uint_where(at, better, shape);
    }

    #[inline(always)]
    fn visit_leaves<W: Width>(&self, w: W, visits: &Visits, rays: &mut Rays, query: Query) {
        let eight = w.eight();
        let leaves = &self.leaves[..];
        let first_number = self.first_number;
        let sign = query.sign();
        let resumed = rays.resumed;
        for (ray, leaf) in visits.iter() {
            let mut line = rays.one_for::<K, _>(eight, ray);
            let first = first_number.wrapping_add(leaf as u32 * 8);
            if resumed {
                let is_later = (eight.lane_numbers() + first).gt(rays.passed.0[ray]);
                line.start = eight.splat(rays.starts[0].one(ray)).replace(is_later, rays.starts[1].one(ray));
            }
            let shapes = WholeLeaf { eight, rows: leaves[leaf].rows(), axis: rays.axis.0[ray] };
            // Positive numbers sort as their bits do, and negative ones come before them when read with a sign.
            let distances = K::distance(shapes, line).bits();
            let nearest = distances.smallest();
            let lane = distances.eq(nearest).bits().trailing_zeros();
            let shape = first.wrapping_add(lane);
            let rank = |distance: u32, shape: u32| (u64::from(distance) << 32 | u64::from(shape)) as i64;
            let known = rays.distance.0[ray];
            let known_shape = rays.shape.0[ray];
            let better = rank(nearest, shape) < rank(known, known_shape);
            rays.distance.0[ray] = select_unpredictable(better, nearest | sign, known);
            rays.shape.0[ray] = select_unpredictable(better, shape, known_shape);
        }
    }
}
