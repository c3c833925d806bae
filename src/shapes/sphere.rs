//! Spheres, at rest and in motion.

use super::{Aabb, Content, Fields, Leaf, Outline, Patch, Ray, Shape, ShapeList, Surface, Sweep};
use crate::{
    limits,
    math::{Float, ROUNDING, Vector, Width},
    parallel,
};
use glam::{DAffine3, Vec3};

/// Rows of x, y, z and radius.
pub type Cloud = Vec<[f32; 4]>;

/// x, y, z and a radius, which is negative if the normals point inward.
#[derive(Clone, Copy)]
pub(crate) struct Sphere(pub [f32; 4]);

/// A sphere and how far it moves while the shutter is open.
#[derive(Clone, Copy)]
pub(crate) struct MovingSphere(pub Sphere, pub Vec3);

/// Where a line enters and leaves a sphere whose centre is at `to_center` from it; NaN if it misses.
#[inline(always)]
pub(crate) fn sphere_roots<W: Width>(to_center: Vector<W>, radius: Float<W>, direction: Vector<W>) -> [Float<W>; 2] {
    // The line's distance from the centre, unlike the school discriminant, stays exact from afar.
    let along = to_center.dot(direction);
    let aside = to_center.along(direction, -along);
    let half_chord = (-aside).dot_add(aside, radius.squared()).sqrt();
    [along - half_chord, along + half_chord]
}

/// The surface of a sphere where a ray ends near it.
#[inline(always)]
pub(super) fn sphere_surface<W: Width>(center: Vector<W>, radius: Float<W>, from_center: Vector<W>) -> Surface<W> {
    // Going back through the centre leaves none of the error that grew along the ray.
    let normal = from_center * (1.0 / from_center.length().max(f32::MIN_POSITIVE)).copysign(radius);
    let error_bound = center.abs().max_component().mul_add(4.0 * ROUNDING, radius.abs() * (16.0 * ROUNDING));
    Surface { point: center.along(normal, radius), normal, error_bound, place: [radius; 2] }
}

/// Longitude and latitude, as the *Ray Tracing* books lay them out: u from -x through +z, and v upward.
#[inline(always)]
pub(crate) fn sphere_patch<W: Width>(outward: Vector<W>) -> Patch<W> {
    let east = Vector::new(outward.z, outward.x.w().splat(0.0), -outward.x);
    Patch {
        uv: [(-outward.z).atan2_turns(outward.x) + 0.5, 1.0 - outward.colatitude()],
        tangents: [east, outward.cross(east)],
    }
}

impl Shape for Sphere {
    type Leaf = Leaf<4>;
    const SURFACE_FIELDS: usize = 4;
    const IS_BALL: bool = true;

    #[inline]
    fn bounds(&self) -> Aabb {
        Aabb::around(Vec3::from_slice(&self.0), Vec3::splat(self.0[3].abs()))
    }

    #[inline]
    fn fields(&self) -> impl AsRef<[f32]> {
        self.0
    }

    fn sweep(field: &dyn Fn(usize) -> f32) -> Option<Sweep> {
        Some(Sweep::of_ball([[0, 1, 2].map(field).into(); 2], field(3)))
    }

    #[inline(always)]
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>) {
        (shape.vector(0), Vector::all(shape.get(3).abs()))
    }

    #[inline(always)]
    fn approach<W: Width>(shape: impl Fields<W>, ray: Ray<W>) -> [Float<W>; 2] {
        sphere_roots(shape.vector(0) - ray.origin, shape.get(3), ray.direction)
    }

    #[inline(always)]
    fn distance<W: Width>(_: impl Fields<W>, ray: Ray<W>, [entry, exit]: [Float<W>; 2]) -> Float<W> {
        ray.first_of(entry, exit)
    }

    #[inline(always)]
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W> {
        sphere_surface(shape.vector(0), shape.get(3), (ray.origin - shape.vector(0)).along(ray.direction, distance))
    }

    #[inline(always)]
    fn patch<W: Width>(_: impl Fields<W>, surface: &Surface<W>) -> Patch<W> {
        sphere_patch(surface.normal.flipped(surface.place[0].lt(0.0)))
    }
}

/// The fields of a moving sphere at a time, as those of a sphere at rest.
#[derive(Clone, Copy)]
struct Still<W: Width, F>(F, Float<W>);

impl<W: Width, F: Fields<W>> Fields<W> for Still<W, F> {
    #[inline(always)]
    fn get(self, field: usize) -> Float<W> {
        let Self(shape, time) = self;
        if field < 3 { shape.get(4 + field).mul_add(time, shape.get(field)) } else { shape.get(field) }
    }
}

impl Shape for MovingSphere {
    type Leaf = Leaf<7>;
    const SURFACE_FIELDS: usize = 7;

    fn bounds(&self) -> Aabb {
        let start = self.0.bounds();
        if start.is_finite() { start.union(Aabb::new(start.min() + self.1, start.max() + self.1)) } else { start }
    }

    fn sweep(field: &dyn Fn(usize) -> f32) -> Option<Sweep> {
        let [start, motion] = [[0, 1, 2], [4, 5, 6]].map(|fields| Vec3::from(fields.map(field)));
        Some(Sweep::of_ball([start, start + motion], field(3)))
    }

    fn fields(&self) -> impl AsRef<[f32]> {
        let Self(Sphere([x, y, z, radius]), motion) = *self;
        [x, y, z, radius, motion.x, motion.y, motion.z]
    }

    #[inline(always)]
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>) {
        let (center, half) = Sphere::extent(shape);
        let half_motion = shape.vector(4) * 0.5;
        (center + half_motion, half + half_motion.abs())
    }

    #[inline(always)]
    fn approach<W: Width>(shape: impl Fields<W>, ray: Ray<W>) -> [Float<W>; 2] {
        Sphere::approach(Still(shape, ray.time), ray)
    }

    #[inline(always)]
    fn distance<W: Width>(shape: impl Fields<W>, ray: Ray<W>, approach: [Float<W>; 2]) -> Float<W> {
        Sphere::distance(shape, ray, approach)
    }

    #[inline(always)]
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W> {
        Sphere::surface(Still(shape, ray.time), ray, distance)
    }

    #[inline(always)]
    fn patch<W: Width>(shape: impl Fields<W>, surface: &Surface<W>) -> Patch<W> {
        Sphere::patch(shape, surface)
    }
}

impl ShapeList for Cloud {
    type Shape = Sphere;
    type Pool = Self;
    const PLURAL: &'static str = "spheres";
    const BYTES_EACH: u64 = limits::BYTES_PER_SPHERE;
    const ARE_OBJECTS: bool = true;

    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn hull(&self, index: usize) -> impl IntoIterator<Item = (Vec3, f32)> {
        [(Vec3::from_slice(&self[index]), self[index][3])]
    }

    fn contents(&self) -> Vec<Content<'_>> {
        vec![Content::Name("cloud"), Content::Column(bytemuck::cast_slice(self))]
    }

    fn append_to(mut self, pool: &mut Self, transform: &DAffine3) {
        if *transform != DAffine3::IDENTITY {
            let scale = transform.matrix3.x_axis.length();
            parallel::update(&mut self, |_, row| {
                let center = transform.transform_point3(Vec3::from_slice(row).into()).as_vec3();
                *row = center.extend((f64::from(row[3]) * scale) as f32).to_array();
            });
        }
        // A scene's one large part is never copied.
        if pool.is_empty() { *pool = self } else { pool.append(&mut self) }
    }

    #[inline]
    fn shape(pool: &Self, index: usize) -> Sphere {
        Sphere(pool[index])
    }

    fn outline(pool: &Self, index: usize) -> Option<Outline> {
        Some(Outline::Sphere(pool[index], Vec3::ZERO))
    }
}
