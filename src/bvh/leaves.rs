//! Rays against the shapes in leaves.

use super::{
    Bvh, Leaves, Query, RayRows, Rays, Visits,
    rows::Line,
    stream::{RAY_BITS, going},
};
use crate::{
    math::{At, Column, Float, Uint, WAVE, Width, kernel},
    shapes::{OneShape, OwnShapes, Rows, Shape, WholeLeaf},
};

/// The leaves of `bvh`, for one question.
pub(super) struct ShapeLeaves<'a, K: Shape, W> {
    pub w: W,
    pub bvh: &'a Bvh<K>,
    pub query: Query,
    /// Room for the rays and leaves of the visits that may find a hit.
    pub sifted: &'a mut [Column; 2],
}

/// As [`Rays::passed`] and [`Rays::starts`], for the rays in some lanes.
#[derive(Clone, Copy)]
struct Resumed<W: Width> {
    passed: Uint<W>,
    starts: [Float<W>; 2],
}

impl<W: Width> Resumed<W> {
    /// As [`Ray::start`](crate::shapes::Ray::start), for the shapes with these numbers.
    #[inline(always)]
    fn start(&self, shapes: Uint<W>) -> Float<W> {
        self.passed.lt(shapes).select(self.starts[1], self.starts[0])
    }
}

impl Rays {
    /// With what `lanes` takes from each column.
    #[inline(always)]
    fn resumed<W: Width>(&self, lanes: impl Fn(&Column) -> Uint<W>) -> Option<Resumed<W>> {
        if !self.resumed {
            return None;
        }
        Some(Resumed {
            passed: lanes(&self.passed),
            starts: [lanes(&self.starts[0]).as_float(), lanes(&self.starts[1]).as_float()],
        })
    }
}

impl<K: Shape> Bvh<K> {
    /// The numbers of the shapes in `slots`.
    #[inline(always)]
    fn numbers<W: Width>(&self, slots: Uint<W>) -> Uint<W> {
        (if self.homes.is_empty() { slots } else { slots.gather(&self.homes) }) + self.first_number
    }

    /// Tests a group of rays against the shapes in some rising `lanes` of a leaf.
    #[inline(always)]
    pub(super) fn test_group<W: Width>(
        &self,
        rays: &mut Rays,
        at: At<W>,
        shapes: (usize, impl Iterator<Item = usize> + Clone),
        query: Query,
    ) {
        let resumed = rays.resumed(
            #[inline(always)]
            |column| column.uint(at),
        );
        let known = rays.distance.get(at);
        let (nearest, shape) = self.nearest_among(shapes, rays.lines::<K, W>(at), resumed);
        let better = nearest.lt(known) | nearest.eq(known) & shape.lt(rays.shape.uint(at));
        rays.distance.set_uint_where(at, better, nearest.bits() | query.sign());
        rays.shape.set_uint_where(at, better, shape);
    }

    /// The distance and the number of each ray's nearest shape among some rising `lanes` of a leaf.
    #[inline(always)]
    fn nearest_among<W: Width>(
        &self,
        (leaf, lanes): (usize, impl Iterator<Item = usize> + Clone),
        Line { mut ray, axis }: Line<W>,
        resumed: Option<Resumed<W>>,
    ) -> (Float<W>, Uint<W>) {
        let w = axis.w();
        let rows = self.leaves[leaf].rows();
        let first = w.uint(leaf as u32 * 8);
        let mut nearest = w.splat(f32::INFINITY).bits();
        let mut nearest_lane = w.uint(0);
        if K::IS_SIFTED {
            // A bit for each shape that a ray may hit. Few have more than one.
            let mut left = w.uint(0);
            for lane in lanes {
                left = left.replace(K::may_hit(OneShape { rows, lane, axis }, ray), left | 1 << lane);
            }
            while (!left.eq(0)).any() {
                let rest = left & (left - 1);
                // The exponent of the lowest bit is its number.
                let lanes = (((left ^ rest).to_float().bits() >> 23) - 127) & 7;
                if let Some(resumed) = &resumed {
                    ray.start = resumed.start(self.numbers(first + lanes));
                }
                let shapes = OwnShapes { rows, lanes, axis };
                let distance = K::distance(shapes, ray, K::approach(shapes, ray)).bits();
                let is_nearer = distance.lt(nearest) & !left.eq(0);
                nearest_lane = nearest_lane.replace(is_nearer, lanes);
                nearest = nearest.replace(is_nearer, distance);
                left = rest;
            }
        } else {
            // One start for all, or one for each. A branch between the tests would slow them by a third.
            let shared = [ray.start];
            let mut own;
            let mut starts = &shared[..];
            if let Some(resumed) = &resumed {
                own = [ray.start; 8];
                for (start, lane) in own.iter_mut().zip(0..) {
                    *start = resumed.start(self.numbers(first + lane));
                }
                starts = &own;
            }
            let mut approaches = [[w.splat(0.0); 2]; 8];
            for lane in lanes.clone() {
                approaches[lane % 8] = K::approach(OneShape { rows, lane, axis }, ray);
            }
            for lane in lanes {
                ray.start = starts[lane.min(starts.len() - 1)];
                let distance = K::distance(OneShape { rows, lane, axis }, ray, approaches[lane % 8]).bits();
                nearest_lane = nearest_lane.replace(distance.lt(nearest), lane as u32);
                nearest = distance.min(nearest);
            }
        }
        (nearest.as_float(), self.numbers(first + nearest_lane))
    }

    /// Those `visits` whose ray may hit a shape of their leaf.
    #[inline(always)]
    fn sift<'a, W: Width>(&self, w: W, visits: Visits, rows: &RayRows, room: &'a mut [Column; 2]) -> Visits<'a> {
        let eight = w.eight();
        let [keys, targets] = room;
        // The masks wait in the place of the keys, which are packed behind them.
        for (index, (ray, leaf)) in visits.iter().enumerate() {
            let (line, axis) = rows.one_line(eight, ray);
            keys.0[index % WAVE] = K::may_hit(WholeLeaf { eight, rows: self.leaves[leaf].rows(), axis }, line).bits();
        }
        let mut count = 0;
        for at in w.groups(visits.count) {
            let kept = at.within(visits.count) & !keys.uint(at).eq(0);
            let (ray, leaf) = visits.get(at);
            keys.pack(w.at(count), ray, kept);
            targets.pack(w.at(count), leaf, kept);
            count += kept.count();
        }
        Visits { keys: &keys.0, targets: &targets.0, count }
    }
}

impl<K: Shape, W: Width> Leaves for ShapeLeaves<'_, K, W> {
    fn visit_together(&mut self, leaf: usize, (keys, count): (&[u32], usize), rays: &mut Rays, rows: &mut RayRows) {
        let Self { w, bvh, query, .. } = *self;
        kernel!(w, {
            let mut hits = 0;
            for at in w.groups(count) {
                let (lines, reach) = rows.lines(w, &keys[at.index()..]);
                let keys = Uint::load(w, &keys[at.index()..]);
                let going = going(at, count, keys, reach);
                if !going.any() {
                    continue;
                }
                let resumed = rays.resumed(
                    #[inline(always)]
                    |column| (keys & RAY_BITS).gather(&column.0),
                );
                let (nearest, shape) = bvh.nearest_among((leaf, 0..8), lines, resumed);
                hits = rows.note_hits(hits, [keys, nearest.bits(), shape], going & nearest.le(reach));
            }
            rows.record_hits(hits, rays, query);
        });
    }

    /// In short loops, since one long chain of operations would keep the processor from overlapping visits.
    fn visit_apart(&mut self, visits: Visits, rays: &mut Rays, rows: &mut RayRows) {
        let Self { w, bvh, query, .. } = *self;
        let sifted = &mut *self.sifted;
        let eight = w.eight();
        kernel!(w, {
            let leaves = &bvh.leaves[..];
            let visits = if K::IS_SIFTED { bvh.sift(w, visits, rows, sifted) } else { visits };
            let mut hits = 0;
            for (index, (ray, leaf)) in visits.iter().enumerate() {
                let (mut line, axis) = rows.one_line(eight, ray);
                if let Some(resumed) = rays.resumed(
                    #[inline(always)]
                    |column| eight.uint(column.0[ray]),
                ) {
                    line.start = resumed.start(bvh.numbers(eight.lane_numbers() + leaf as u32 * 8));
                }
                let shapes = WholeLeaf { eight, rows: leaves[leaf].rows(), axis };
                K::distance(shapes, line, K::approach(shapes, line)).store(&mut rows.distances.0[index % WAVE]);
            }
            for at in w.groups(visits.count) {
                let distances = &rows.distances.0[at.index()..][..W::LANES];
                let distances = w.transpose_eights(
                    #[inline(always)]
                    |lane| &distances[lane],
                );
                let mut nearest = distances[0].bits();
                let mut lane = w.uint(0);
                for (distance, other) in distances[1..].iter().zip(1..) {
                    lane = lane.replace(distance.bits().lt(nearest), other);
                    nearest = nearest.min(distance.bits());
                }
                let (keys, leaves) = visits.get(at);
                let shape = bvh.numbers((leaves << 3) + lane);
                let hit = at.within(visits.count) & nearest.lt(f32::INFINITY.to_bits());
                hits = rows.note_hits(hits, [keys, nearest, shape], hit);
            }
            rows.record_hits(hits, rays, query);
        });
    }
}
