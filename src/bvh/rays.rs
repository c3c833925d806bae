//! A wave of rays and what each has hit.

use super::rows::Line;
use crate::{
    math::{At, Column, Column3, Width},
    shapes::{Ray, Shape, shear},
};
use bytemuck::Zeroable;

/// In [`Rays::shape`] and [`Rays::instance`], none.
pub(crate) const NO_HIT: u32 = u32::MAX;

#[derive(Zeroable)]
pub(crate) struct Rays {
    pub count: usize,
    pub origin: Column3,
    /// Of unit length.
    pub direction: Column3,
    /// How far each ray goes: to its nearest hit so far. A ray whose distance is negative is not traced.
    pub distance: Column,
    /// The number of the shape that it hit. Of two hits at one distance, the lower number wins.
    pub shape: Column,
    /// The instance in which it did, in a world that has instances. At one distance, the lower instance wins first.
    pub instance: Column,
    /// The distance in that instance's own space.
    pub local_distance: Column,
    /// Whether the rays have passed through cut-outs. Only hits that rank after the last of those then count.
    pub resumed: bool,
    /// The shape that each passed last.
    pub passed: Column,
    /// The instance in which it did, and the distance in that one's space.
    pub passed_instance: Column,
    pub passed_local_distance: Column,
    /// As [`Ray::start`], for shapes up to that one, and for later ones, which may lie at the same distance.
    pub starts: [Column; 2],
    /// As [`Ray::time`], in a world where something moves.
    pub time: Column,
    /// In a world with translucent parts, each ray meets only those whose opacity is above this.
    pub opacity_threshold: Column,
    axis: Column,
    sheared_origin: Column3,
    shear: Column3,
}

/// What is asked of a ray.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Query {
    /// Its nearest hit.
    Nearest,
    /// Whether it hits anything. If it does, its distance turns negative.
    Any,
}

/// Says that runs of rays lie close together, so that each run can walk the tree as one.
#[derive(Clone, Copy)]
pub(crate) struct Beams {
    /// The rays in a run: a multiple of any width.
    pub rays: usize,
    /// The distance at which a run is narrowest.
    pub waist: f32,
}

impl Query {
    /// What a hit adds to the bits of its distance.
    #[inline(always)]
    pub(crate) fn sign(self) -> u32 {
        if self == Self::Any { 1 << 31 } else { 0 }
    }
}

impl Rays {
    #[inline(always)]
    pub fn get<W: Width>(&self, at: At<W>) -> Ray<W> {
        let origin = self.origin.get(at);
        let direction = self.direction.get(at);
        Ray { origin, direction, start: at.w.splat(0.0), time: self.time.get(at) }
    }

    /// Copies what the `other` rays are and what they hit.
    pub fn copy_from(&mut self, other: &Self) {
        self.count = other.count;
        let copy = |own: &mut Column, theirs: &Column| own.0[..other.count].copy_from_slice(&theirs.0[..other.count]);
        for axis in 0..3 {
            copy(&mut self.origin.0[axis], &other.origin.0[axis]);
            copy(&mut self.direction.0[axis], &other.direction.0[axis]);
        }
        copy(&mut self.distance, &other.distance);
        copy(&mut self.shape, &other.shape);
        copy(&mut self.instance, &other.instance);
        copy(&mut self.time, &other.time);
    }

    /// Makes the rays ready for shapes that are [`Shape::SHEARED`].
    #[inline(always)]
    pub(super) fn shear<W: Width>(&mut self, w: W) {
        for at in w.groups(self.count) {
            let (axis, origin, shear) = shear(self.origin.get(at), self.direction.get(at));
            self.axis.set_uint(at, axis);
            self.sheared_origin.set(at, origin);
            self.shear.set(at, shear);
        }
    }

    /// A group of rays, as `K` takes them.
    #[inline(always)]
    pub(super) fn lines<K: Shape, W: Width>(&self, at: At<W>) -> Line<W> {
        let mut ray = self.get(at);
        if K::SHEARED {
            ray.origin = self.sheared_origin.get(at);
            ray.direction = self.shear.get(at);
        }
        Line { ray, axis: self.axis.uint(at) }
    }
}
