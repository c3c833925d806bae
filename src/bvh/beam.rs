//! Walks a tree once for a run of rays that lie close together.
//!
//! The run is bounded by a double cone around one ray. That ray walks the tree through boxes widened
//! by the cone, and each shape that it reaches is tested against all the rays, in lanes.

use super::{
    Beams, Bvh, Query, RayQueue, Rays, Root, Walker,
    node::{DONE, LEAF, SLACK, Slabs},
};
use crate::{
    math::{Float, Mask, Vector, Width, kernel},
    shapes::{Rows, Shape, WholeLeaf},
};
use std::ops::Range;

// Rough cycles for a group of rays in lists, for a beam's visit to a node or leaf, and for a group of rays against each
// field of a shape. A beam that has spent what lists would gives up.
const GROUP_COST: usize = 3000;
const VISIT_COST: usize = 70;
const FIELD_COST: usize = 5;

/// Every ray of the run stays within `width + spread * |t - waist|` of the axis's point at the same `t`.
struct Cone<W: Width> {
    origin: Vector<W>,
    direction: Vector<W>,
    slabs: Slabs<W>,
    waist: f32,
    width: f32,
    spread: f32,
}

impl<W: Width> Cone<W> {
    /// The cone around the rays in `run`, in the lanes of `eight`; none if they spread too far.
    #[inline(always)]
    fn around<V: Width>(eight: W, w: V, rays: &Rays, run: &Range<usize>, waist: f32) -> Option<Self> {
        // Of rays in Z order, those on either side of the middle straddle the centre.
        let before = run.start + (run.len() - 1) / 2;
        let after = run.start + run.len() / 2;
        let origin = (rays.origin.one(before) + rays.origin.one(after)) * 0.5;
        let direction = (rays.direction.one(before) + rays.direction.one(after)).normalize();
        let mut width = w.splat(0.0);
        let mut spread = w.splat(0.0);
        for at in run.clone().step_by(V::LANES).map(|index| w.at(index)) {
            let traced = at.within(run.end);
            let turn = rays.direction.get(at) - Vector::splat(w, direction);
            let apart = (rays.origin.get(at) - Vector::splat(w, origin)).along(turn, w.splat(waist));
            width = apart.length_squared().only(traced).max(width);
            spread = turn.length_squared().only(traced).max(spread);
        }
        let spread = spread.largest().sqrt() + SLACK;
        let width = width.largest().sqrt() + SLACK * (origin.abs().max_element() + waist);
        // A box is measured along the axis, where a ray's own distance may differ by the cone's radius.
        let grown = 1.001 / (1.0 - spread);
        let origin = Vector::splat(eight, origin);
        let direction = Vector::splat(eight, direction);
        let slabs = Slabs::new(origin, direction);
        (spread < 0.25).then_some(Self {
            origin,
            direction,
            slabs,
            waist,
            width: width * grown,
            spread: spread * grown,
        })
    }

    /// As [`Slabs::enter`], for any ray of the run and the part of each box within its ball. A box that is NaN is missed.
    #[inline(always)]
    fn enter(
        &self,
        (center, half): (Vector<W>, Vector<W>),
        balls: Option<Float<W>>,
        reach: f32,
    ) -> (Float<W>, Mask<W>) {
        let from_waist = ((center - self.origin).dot(self.direction) - self.waist).abs();
        let radius = half.dot_add(self.direction.abs(), from_waist).mul_add(self.spread, self.width);
        let reach = center.x.w().splat(reach);
        let (mut near, mut hit) = self.slabs.enter(center, half + Vector::all(radius), reach);
        if let Some(balls) = balls {
            (near, hit) = self.slabs.enter_ball((near, hit), center, balls + radius, reach);
        }
        (near, hit & half.x.ge(0.0))
    }
}

impl<K: Shape> Bvh<K> {
    /// Traces run after run until beams stop paying, and returns the first ray that it left alone.
    ///
    /// The rays of a run that was given up before that have entered `walker`.
    pub(super) fn trace_beams<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        walker: &mut Walker,
        root: &Root,
        query: Query,
        beams: Beams,
    ) -> usize {
        let mut failures = 0;
        for (tried, start) in (0..rays.count).step_by(beams.rays).enumerate() {
            let run = start..rays.count.min(start + beams.rays);
            if self.trace_beam(w, rays, &mut walker.queue, (root, query), run.clone(), beams.waist).is_none() {
                failures += 1;
                if failures > 1 + tried / 4 {
                    return start;
                }
                Self::enter(w, walker, (rays, run), root);
            }
        }
        rays.count
    }

    /// Gives none if the run is not finished.
    fn trace_beam<W: Width>(
        &self,
        w: W,
        rays: &mut Rays,
        queue: &mut RayQueue,
        (root, query): (&Root, Query),
        run: Range<usize>,
        waist: f32,
    ) -> Option<()> {
        kernel!(w, {
            let eight = w.eight();
            let cone = Cone::around(eight, w, rays, &run, waist)?;
            let order_shift = cone.slabs.order_shift();
            let mut reach = farthest(w, rays, &run);
            let mut top = queue.beam_top;
            let mut target = root.node;
            let groups = run.len().div_ceil(W::LANES);
            let mut budget = GROUP_COST * groups;
            while target != DONE {
                budget = budget.checked_sub(VISIT_COST)?;
                if target < LEAF {
                    let node = &self.nodes[target as usize];
                    top += queue.stacks.push(
                        top,
                        node,
                        order_shift,
                        cone.enter(node.boxes(eight), node.radii(eight), reach),
                    ) as u16;
                } else {
                    let leaf = (target - LEAF) as usize;
                    let (_, hit) = cone.enter(
                        K::extent(WholeLeaf { eight, rows: self.leaves[leaf].rows(), axis: 0 }),
                        None,
                        reach,
                    );
                    if hit.any() {
                        budget = budget.checked_sub(hit.count() * groups * K::SURFACE_FIELDS * FIELD_COST)?;
                        for at in run.clone().step_by(W::LANES).map(|index| w.at(index)) {
                            self.test_group(rays, at, (leaf, hit.lanes()), query);
                        }
                        reach = farthest(w, rays, &run);
                    }
                }
                (top, target) = queue.stacks.pop(eight, top, reach);
            }
            Some(())
        })
    }
}

/// The distance past which no ray of `run` can find a better hit.
#[inline(always)]
fn farthest<W: Width>(w: W, rays: &Rays, run: &Range<usize>) -> f32 {
    let mut farthest = w.splat(-1.0);
    for at in run.clone().step_by(W::LANES).map(|index| w.at(index)) {
        farthest = at.within(run.end).select(rays.distance.get(at).max(farthest), farthest);
    }
    farthest.largest()
}
