//! Eight boxes and what lies in each.

use crate::{
    math::{Eight, Float, Isa, Mask, ROUNDING, Row, Uint, Vector, Width, shared},
    shapes::{Aabb, sphere_roots},
};
use bytemuck::Zeroable;
use glam::Vec3;

/// A target from here on is a leaf's number plus this; one below is a node's number.
pub(super) const LEAF: u32 = 1 << 31;
/// The target at the bottom of every stack.
pub(super) const DONE: u32 = u32::MAX;

/// How much a box grows relative to its coordinates, and the distance to it shrinks.
///
/// This is more than any rounding in the tests of boxes and shapes. So no box is passed over while it
/// holds a hit, and a ray finds the same hit whether it goes alone, in a beam or through no tree.
pub(super) const SLACK: f32 = SLACK_STEPS as f32 * ROUNDING;
const SLACK_STEPS: u32 = 32;

/// A radius is half the box's extent along x, and this many steps for each time that much again.
const RADIUS_STEPS: f32 = 512.0;
const NO_BALL: u32 = 255;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Node {
    center: [Row; 3],
    /// Negative in an empty slot, which no ray can then hit.
    half_extent: [Row; 3],
    pub(super) children: [u32; 8],
    /// The slots from far to near: three bits for each octant of ray direction. The top byte is for [`Self::radii`].
    pub(super) order: [u32; 8],
}

/// Rays, as boxes are tested against them.
#[derive(Clone, Copy)]
pub(super) struct Slabs<W: Width> {
    pub inverse: Vector<W>,
    /// The origin times `-inverse`.
    pub offset: Vector<W>,
}

impl<W: Width> Slabs<W> {
    #[inline(always)]
    pub fn new(origin: Vector<W>, direction: Vector<W>) -> Self {
        let inverse = direction.inverse();
        Self { inverse, offset: -origin * inverse }
    }

    /// Where the ray's octant lies in [`Node::order`].
    #[inline(always)]
    pub fn order_shift(&self) -> Uint<W> {
        let Vector { x, y, z } = self.inverse;
        let w = self.inverse.x.w();
        w.uint(3).only(x.lt(0.0)) + w.uint(6).only(y.lt(0.0)) + w.uint(12).only(z.lt(0.0))
    }

    /// The distance at which a ray enters a box, and whether it does so within `reach`.
    #[inline(always)]
    pub fn enter(&self, center: Vector<W>, half: Vector<W>, reach: Float<W>) -> (Float<W>, Mask<W>) {
        let middle = multiply_add(center, self.inverse, self.offset);
        let inverse = self.inverse.abs();
        let Vector { x, y, z } = multiply_add(-half, inverse, middle);
        // Read with a sign, the bits order all but two negative numbers, which does not matter here.
        let near = x.bits().signed_max(y.bits()).signed_max(z.bits().signed_max(x.w().uint(SLACK_STEPS))) - SLACK_STEPS;
        let Vector { x, y, z } = multiply_add(half, inverse, middle);
        let far = x.bits().signed_min(y.bits()).signed_min(z.bits().signed_min(reach.bits()));
        (near.as_float(), near.signed_le(far))
    }

    /// Narrows what [`Self::enter`] found for a box to the part within a ball.
    #[inline(always)]
    pub fn enter_ball(
        &self,
        (near, hit): (Float<W>, Mask<W>),
        center: Vector<W>,
        radius: Float<W>,
        reach: Float<W>,
    ) -> (Float<W>, Mask<W>) {
        shared!(W, {
            let direction = Vector::new(1.0 / self.inverse.x, 1.0 / self.inverse.y, 1.0 / self.inverse.z);
            let from_origin = self.offset * direction;
            let radius = radius + from_origin.abs().max_component() * (2.0 * SLACK);
            let [entry, exit] = sphere_roots(center + from_origin, radius, direction);
            (entry.max(near), hit & entry.le(reach) & exit.ge(0.0))
        })
    }
}

#[inline(always)]
fn multiply_add<W: Width>(a: Vector<W>, b: Vector<W>, c: Vector<W>) -> Vector<W> {
    Vector::new(a.x.mul_add_roughly(b.x, c.x), a.y.mul_add_roughly(b.y, c.y), a.z.mul_add_roughly(b.z, c.z))
}

/// The centre and half the extent of a box a little larger than `bounds`.
pub(super) fn padded(bounds: &Aabb) -> (Vec3, Vec3) {
    let center = bounds.center();
    let half = bounds.size() * 0.5;
    (center, half + (center.abs() + half.max_element()) * (SLACK / 2.0))
}

impl Node {
    pub(super) const EMPTY: Self =
        Self { center: [Row([0.0; 8]); 3], half_extent: [Row([-1e19; 8]); 3], children: [DONE; 8], order: [0; 8] };

    pub(super) fn set(&mut self, slot: usize, bounds: &Aabb, target: u32) {
        let (center, half) = padded(bounds);
        for axis in 0..3 {
            self.center[axis].0[slot] = center[axis];
            self.half_extent[axis].0[slot] = half[axis];
        }
        self.children[slot] = target;
    }

    /// Gives the slots balls of these radii as well, if most of those are far tighter than their boxes.
    ///
    /// Spheres that overlap heavily have nearly the same box, and a ray through its corner would test them all.
    pub(super) fn set_radii(&mut self, radii: impl ExactSizeIterator<Item = f32>) {
        let count = radii.len();
        let mut steps = [NO_BALL; 8];
        let mut tight = 0;
        for (slot, radius) in radii.enumerate() {
            let [center, half] = [&self.center, &self.half_extent].map(|rows| Vec3::from(rows.map(|row| row.0[slot])));
            let padded = radius + (center.abs().max_element() + radius) * SLACK;
            steps[slot] = ((padded / half.x - 1.0) * RADIUS_STEPS + 1.0).clamp(1.0, NO_BALL as f32) as u32;
            tight += usize::from(padded < 1.25 * half.min_element());
        }
        if 2 * tight > count {
            self.order.iter_mut().zip(steps).for_each(|(order, steps)| *order |= steps << 24);
        }
    }

    #[inline(always)]
    pub(super) fn has_balls(&self) -> bool {
        self.order[0] >> 24 != 0
    }

    /// The radii of balls around the contents of the slots, about the centres of their boxes, if the node has any.
    #[inline(always)]
    pub(super) fn radii<W: Width>(&self, eight: W) -> Option<Float<W>> {
        if !self.has_balls() {
            return None;
        }
        let steps = Uint::load(eight, &self.order) >> 24;
        let half = Float::load(eight, &self.half_extent[0].0);
        Some((half + half * steps.to_float() * (1.0 / RADIUS_STEPS)).replace(steps.eq(NO_BALL), Aabb::RANGE))
    }

    /// The slots in the low bits of the lanes, from the nearest to `point` to the farthest.
    #[inline(always)]
    pub(super) fn order_from<S: Isa>(&self, eight: Eight<S>, point: Vec3) -> Uint<Eight<S>> {
        let (center, half) = self.boxes(eight);
        let to_center = center - Vector::splat(eight, point);
        let to_box = (to_center.abs() - half).max(Vector::all(eight.splat(0.0)));
        // Of the boxes around the point, the one that it lies deepest in comes first.
        let away = to_center.length_squared().mul_add_roughly(eight.splat(0.01), to_box.length_squared());
        (away.bits() & !7 | eight.lane_numbers()).sorted()
    }

    /// The centre and half the extent of one box, in every lane.
    #[inline(always)]
    pub(super) fn one_box<W: Width>(&self, w: W, slot: usize) -> (Vector<W>, Vector<W>) {
        let [x, y, z] = &self.center;
        let [a, b, c] = &self.half_extent;
        (
            Vector::new(w.splat(x.0[slot]), w.splat(y.0[slot]), w.splat(z.0[slot])),
            Vector::new(w.splat(a.0[slot]), w.splat(b.0[slot]), w.splat(c.0[slot])),
        )
    }

    /// The centres and half extents of the eight boxes.
    #[inline(always)]
    pub(super) fn boxes<W: Width>(&self, eight: W) -> (Vector<W>, Vector<W>) {
        let [x, y, z] = &self.center;
        let [a, b, c] = &self.half_extent;
        (
            Vector::new(Float::load(eight, &x.0), Float::load(eight, &y.0), Float::load(eight, &z.0)),
            Vector::new(Float::load(eight, &a.0), Float::load(eight, &b.0), Float::load(eight, &c.0)),
        )
    }
}

/// The places that rays have yet to visit, each with the distance at which it begins.
///
/// Every active ray owns a stretch. It starts with eight `DONE`, so a pop can always look eight deep.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Stacks {
    targets: [u32; Stacks::ENTRIES + 16],
    distances: [f32; Stacks::ENTRIES + 16],
}

impl Stacks {
    /// A `u16` indexes them, which leaves no bounds to check.
    pub const ENTRIES: usize = 1 << 16;

    /// Starts a stack at entry `bottom`, and returns its top.
    pub fn start(&mut self, bottom: usize) -> u16 {
        self.targets[bottom..][..8].fill(DONE);
        self.distances[bottom..][..8].fill(f32::NEG_INFINITY);
        (bottom + 8) as u16
    }

    /// Pushes the children of `node` that are `hit`, the nearest last, and returns how many.
    #[inline(always)]
    pub fn push<S: Isa>(
        &mut self,
        top: u16,
        node: &Node,
        order_shift: Uint<Eight<S>>,
        (near, hit): (Float<Eight<S>>, Mask<Eight<S>>),
    ) -> u32 {
        let eight = near.w();
        let order = Uint::load(eight, &node.order) >> order_shift;
        // A miss is marked by the sign bit, so that one permutation orders distances and misses alike.
        let near = hit.select(near.bits(), eight.uint(u32::MAX)).permute(order);
        let hit = near.top_bit_clear();
        Uint::load(eight, &node.children).permute(order).compress(hit).store(&mut self.targets[usize::from(top)..]);
        near.compress(hit).as_float().store(&mut self.distances[usize::from(top)..]);
        hit.count() as u32
    }

    /// The new top and the target there, passing over up to seven that begin beyond `reach`.
    #[inline(always)]
    pub fn pop<W: Width>(&self, eight: W, top: u16, reach: f32) -> (u16, u32) {
        let window = top.wrapping_sub(8);
        let ahead = Float::load(eight, &self.distances[usize::from(window)..]).le(reach);
        let top = window.wrapping_add((ahead.bits() | 1).ilog2() as u16);
        (top, self.targets[usize::from(top)])
    }
}
