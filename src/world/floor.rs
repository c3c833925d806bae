//! The floor, for pictures that show only the shadows on it.

use crate::{
    bvh::{NO_HIT, Rays},
    shading::{Lens, Space},
    stage::Quad,
};
use glam::{Vec3, Vec4};

/// How far above the floor a lifted ray starts, over the floor's width: more than the rounding of a hit on it.
const CLEARANCE: f64 = 2.5e-7;

#[derive(Clone, Copy)]
pub(crate) struct Floor {
    /// The number of its quad.
    pub shape: u32,
    /// It lies just above the floor, and faces up.
    plane: Vec4,
    center: Vec3,
    width: f32,
}

impl Floor {
    pub(super) fn new(quad: &Quad, shape: u32, space: &Space) -> Self {
        let up = quad.u.cross(quad.v).normalize_or_zero();
        let center = space.point(quad.corner + (quad.u + quad.v) / 2.0);
        let width = quad.u.length().max(quad.v.length()) * space.scale;
        let plane = up.extend(-up.dot(center) - CLEARANCE * width).as_vec4();
        Self { shape, plane, center: center.as_vec3(), width: width as f32 }
    }

    /// Starts the rays of a camera below the floor where they come through it.
    ///
    /// `lifts` gets the length that each has skipped, or nothing if the camera is above.
    pub fn lift(&self, rays: &mut Rays, lens: &Lens, lifts: &mut Vec<f32>) {
        let up = self.plane.truncate();
        lifts.clear();
        if up.dot(lens.eye.truncate()) + self.plane.w * lens.eye.w >= 0.0 {
            return;
        }
        lifts.resize(rays.count, 0.0);
        for (ray, lift) in lifts.iter_mut().enumerate() {
            let origin = rays.origin.one(ray);
            let direction = rays.direction.one(ray);
            let rise = up.dot(direction);
            let length = -(up.dot(origin) + self.plane.w) / rise;
            let crossing = origin + direction * length;
            if rise > 0.0 && length > 0.0 && crossing.distance(self.center) < self.width {
                rays.origin.set_one(ray, crossing);
                rays.distance.0[ray] = (rays.distance.one(ray) - length).max(0.0).to_bits();
                *lift = length;
            }
        }
    }

    /// Makes misses of the `rays` that have hit it.
    pub fn hide(&self, rays: &mut Rays) {
        rays.shape.0[..rays.count].iter_mut().filter(|shape| **shape == self.shape).for_each(|shape| *shape = NO_HIT);
    }
}
