//! The trees and leaves of one kind of shape, and rays against them.

use super::{Beams, Layout, Node, Query, Rays, Root, Targets, VACANT, Walker, leaves::ShapeLeaves, node::Slabs};
use crate::{
    math::{Column, Width, kernel},
    memory,
    shapes::{Rows, Shape},
};
use rayon::prelude::*;
use std::ops::Range;

/// Shapes of the kind `K`. A shape's slot is eight times its leaf's number, plus its lane.
pub(crate) struct Bvh<K: Shape> {
    pub(super) nodes: Vec<Node>,
    pub leaves: Vec<K::Leaf>,
    /// The first slots hold shapes that are in no tree, because they are few or large.
    pub(super) loose: usize,
    /// The tree of the other shapes that stand in the world itself.
    pub(super) root: Option<Root>,
    /// As [`Layout::homes`]. A hit is always reported in the shape's first slot, whichever leaf it was found in.
    pub(super) homes: Vec<u32>,
    /// Added to a slot, this gives the shape's number in the world.
    pub first_number: u32,
}

impl<K: Shape> Bvh<K> {
    /// Fills the leaves of `layout`, whose first tree stands in the world itself, with `shape(index)`.
    ///
    /// That leaves each shape in one slot of `layout`.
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
        let homes = std::mem::take(&mut layout.homes);
        for ((index, &home), slot) in layout.slots.iter_mut().zip(&homes).zip(0..) {
            if home != slot {
                *index = VACANT;
            }
        }
        Self { nodes, leaves, homes, loose: layout.loose, root: layout.roots[0], first_number }
    }

    /// Traces `rays` against the shapes that stand in the world itself.
    pub fn trace<W: Width>(&self, w: W, rays: &mut Rays, walker: &mut Walker, query: Query, beams: Option<Beams>) {
        if self.loose == 0 && self.root.is_none() {
            return;
        }
        Self::prepare(w, rays);
        if self.loose > 0 {
            self.test_loose(w, rays, query);
        }
        let Some(root) = &self.root else { return };
        let done = beams.map_or(0, |beams| self.trace_beams(w, rays, walker, root, query, beams));
        Self::enter(w, walker, (rays, done..rays.count), root);
        self.walk(w, rays, walker, query);
    }

    /// Traces each ray against the tree under its entry of `roots`, unless that is [`NO_HIT`](super::NO_HIT).
    pub fn trace_each<W: Width>(&self, w: W, (rays, roots): (&mut Rays, &Column), walker: &mut Walker, query: Query) {
        Self::prepare(w, rays);
        let entering = &*rays;
        let rows = &mut walker.queue.rows;
        kernel!(w, {
            for at in w.groups(entering.count) {
                let reach = entering.distance.get(at);
                rows.set_slabs(at, Slabs::new(entering.origin.get(at), entering.direction.get(at)), reach);
                rows.set_lines::<K, W>(at, entering.lines::<K, W>(at), reach);
            }
        });
        walker.enter_each(&roots.0[..rays.count]);
        self.walk(w, rays, walker, query);
    }

    fn walk<W: Width>(&self, w: W, rays: &mut Rays, walker: &mut Walker, query: Query) {
        let mut sifted = walker.sifted.take().unwrap_or_else(bytemuck::zeroed_box);
        let leaves = &mut ShapeLeaves { w, bvh: self, query, sifted: &mut sifted };
        walker.walk(w, Targets::new(&self.nodes, &self.leaves), rays, leaves);
        walker.sifted = Some(sifted);
    }

    /// Gives `rays` the form in which this kind of shape takes them.
    fn prepare<W: Width>(w: W, rays: &mut Rays) {
        if K::SHEARED {
            kernel!(w, rays.shear(w));
        }
    }

    /// As [`Walker::enter`], for prepared rays.
    pub(super) fn enter<W: Width>(w: W, walker: &mut Walker, (rays, range): (&Rays, Range<usize>), root: &Root) {
        kernel!(w, {
            walker.enter(
                w,
                (rays, range),
                root,
                #[inline(always)]
                |at, rows| rows.set_lines::<K, W>(at, rays.lines::<K, W>(at), rays.distance.get(at)),
            );
        });
    }

    fn test_loose<W: Width>(&self, w: W, rays: &mut Rays, query: Query) {
        kernel!(w, {
            for leaf in 0..self.loose.div_ceil(8) {
                let lanes = 0..(self.loose - 8 * leaf).min(8);
                // A loop of a known length is unrolled, which saves a tenth.
                if lanes.len() == 8 && !rays.resumed {
                    for at in w.groups(rays.count) {
                        self.test_group(rays, at, (leaf, 0..8), query);
                    }
                } else {
                    for at in w.groups(rays.count) {
                        self.test_group(rays, at, (leaf, lanes.clone()), query);
                    }
                }
            }
        });
    }
}
