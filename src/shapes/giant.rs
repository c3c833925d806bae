//! Spheres far larger than the rest of the scene, such as the ground.
//!
//! A centre and a radius in f32 place such a surface only to within a share of the radius. Here it is
//! `|p|² / r - 2 p · c / r + (|c|² - r²) / r = 0`, whose terms are all small near the world's origin.

use super::{Aabb, Fields, Leaf, Obstacle, Patch, Ray, Shape, Sphere, Surface};
use crate::math::{Float, ROUNDING, Vector, Width};
use glam::DVec3;

#[derive(Clone, Copy)]
pub(crate) struct Giant {
    pub center: DVec3,
    pub radius: f64,
}

const CURVATURE: usize = 3;
const CONSTANT: usize = 4;
const RADIUS: usize = 5;

/// The left side of the equation, about twice the height of `point`; and the outward normal there.
#[inline(always)]
fn level<W: Width>(shape: impl Fields<W>, point: Vector<W>) -> (Float<W>, Vector<W>) {
    let outward = (-shape.vector(0)).along(point, shape.get(CURVATURE));
    (point.dot_add(outward - shape.vector(0), shape.get(CONSTANT)), outward)
}

impl Shape for Giant {
    type Leaf = Leaf<6>;
    const SURFACE_FIELDS: usize = 6;

    fn bounds(&self) -> Aabb {
        Sphere(self.center.extend(self.radius).as_vec4().to_array()).bounds()
    }

    fn obstacle(&self) -> Obstacle {
        Obstacle::Shell(self.center, self.radius)
    }

    fn fields(&self) -> impl AsRef<[f32]> {
        let size = self.radius.abs();
        let distance = self.center.length();
        let DVec3 { x, y, z } = self.center / size;
        [x, y, z, 1.0 / size, (distance - size) * (distance + size) / size, self.radius].map(|field| field as f32)
    }

    #[inline(always)]
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>) {
        let size = shape.get(RADIUS).abs();
        (shape.vector(0) * size, Vector::all(size * 1.001))
    }

    #[inline(always)]
    fn distance<W: Width>(shape: impl Fields<W>, ray: Ray<W>, _: [Float<W>; 2]) -> Float<W> {
        // From many radii away the terms are large again, so such a ray first moves closer.
        let size = shape.get(RADIUS).abs();
        let skipped = ray.origin.dot(ray.direction).mul_add(-1.0, size * -4.0).max(0.0);
        let (level, outward) = level(shape, ray.origin.along(ray.direction, skipped));
        let descent = -outward.dot(ray.direction);
        // Each root is taken in the form that does not cancel.
        let sum = descent + descent.mul_add(descent, -level * shape.get(CURVATURE)).sqrt().copysign(descent);
        ray.first_of(skipped + level / sum, sum.mul_add(size, skipped))
    }

    #[inline(always)]
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W> {
        let near = ray.origin.along(ray.direction, distance);
        let (level, outward) = level(shape, near);
        let radius = shape.get(RADIUS);
        let length = outward.length();
        let reach = near.abs().max_component() + shape.get(CONSTANT).abs();
        let normal = outward * (1.0 / length);
        let height = level / (1.0 + length);
        let error_bound = (reach + height.abs()).max(1e-12) * (16.0 * ROUNDING);
        Surface {
            point: near.along(normal, -height),
            normal: normal.flipped(radius.lt(0.0)),
            error_bound,
            place: [radius; 2],
        }
    }

    #[inline(always)]
    fn patch<W: Width>(shape: impl Fields<W>, surface: &Surface<W>) -> Patch<W> {
        Sphere::patch(shape, surface)
    }
}
