//! Capsules: all the points within a radius of a segment.

use super::{
    Aabb, Content, Fields, Leaf, Outline, Patch, Ray, Shape, ShapeList, Sphere, Surface, Sweep, piece_around,
    sphere::sphere_surface, sphere_roots,
};
use crate::{
    limits,
    math::{Float, ROUNDING, Vector, Width},
    parallel,
};
use bytemuck::Zeroable;
use glam::{DAffine3, Vec3};

/// Capsules of one radius.
#[derive(Debug, Clone, Default)]
pub struct Sticks {
    /// The centres of each capsule's two caps.
    pub ends: Vec<[Vec3; 2]>,
    /// Their radius.
    pub radius: f32,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

const RADIUS: usize = 3;
const AXIS: usize = 4;
const HALF_LENGTH: usize = 7;

/// The point of the segment at `height` above its middle, or the nearer end.
#[inline(always)]
fn on_segment<W: Width>(shape: impl Fields<W>, height: Float<W>) -> Vector<W> {
    shape.vector(AXIS) * height.max(-shape.get(HALF_LENGTH)).min(shape.get(HALF_LENGTH))
}

impl Shape for Capsule {
    type Leaf = Leaf<8>;
    const SURFACE_FIELDS: usize = 8;
    const CAN_BE_THIN: bool = true;

    #[inline]
    fn bounds(&self) -> Aabb {
        let [from, to] = self.ends;
        if self.radius > 0.0 {
            Aabb::around((from + to) * 0.5, (to - from).abs() * 0.5 + self.radius)
        } else {
            Aabb::EMPTY
        }
    }

    #[inline]
    fn own_area(&self) -> f32 {
        4.0 * self.radius * (self.ends[0].distance(self.ends[1]) + 3.0 * self.radius)
    }

    fn piece(&self, shares: [f32; 2]) -> Aabb {
        let [from, to] = self.ends;
        piece_around(shares.map(|share| from.lerp(to, share)), self.radius, from.distance(to))
    }

    #[inline]
    fn fields(&self) -> impl AsRef<[f32]> {
        let [from, to] = self.ends;
        let middle = (from + to) * 0.5;
        let axis = (to - from).normalize_or(Vec3::Y);
        [middle.x, middle.y, middle.z, self.radius, axis.x, axis.y, axis.z, from.distance(to) * 0.5]
    }

    fn sweep(field: &dyn Fn(usize) -> f32) -> Option<Sweep> {
        let [middle, axis] = [0, AXIS].map(|first| Vec3::from([first, first + 1, first + 2].map(field)));
        Some(Sweep::of_ball([-1.0, 1.0].map(|side| middle + axis * (side * field(HALF_LENGTH))), field(RADIUS)))
    }

    #[inline(always)]
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>) {
        (shape.vector(0), Vector::all(shape.get(RADIUS)).along(shape.vector(AXIS).abs(), shape.get(HALF_LENGTH)))
    }

    #[inline(always)]
    fn distance<W: Width>(shape: impl Fields<W>, ray: Ray<W>, _: [Float<W>; 2]) -> Float<W> {
        let axis = shape.vector(AXIS);
        let radius = shape.get(RADIUS);
        let direction = ray.direction;
        // Measure from the ray's nearest point to the middle, which keeps a far ray precise.
        let to_middle = shape.vector(0) - ray.origin;
        let nearest = to_middle.dot(direction);
        let origin = (-to_middle).along(direction, nearest);

        let height = origin.dot(axis);
        let climb = direction.dot(axis);
        let offset = origin.along(axis, -height);
        let drift = direction.along(axis, -climb);
        let per_drift = 1.0 / drift.length_squared().max(1e-24);
        let closest = -offset.dot(drift) * per_drift;
        let aside = offset.along(drift, closest);
        let half_chord = ((-aside).dot_add(aside, radius.squared()) * per_drift).sqrt();

        let mut roots = [closest - half_chord, closest + half_chord];
        for (side, root) in roots.iter_mut().enumerate() {
            // Past either end of the cylinder, the cap on that end decides.
            let height = climb.mul_add(*root, height);
            let cap = sphere_roots(on_segment(shape, height) - origin, radius, direction)[side];
            *root = nearest + cap.replace(height.abs().le(shape.get(HALF_LENGTH)), *root);
        }
        ray.first_of(roots[0], roots[1])
    }

    #[inline(always)]
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W> {
        let from_middle = (ray.origin - shape.vector(0)).along(ray.direction, distance);
        let core = on_segment(shape, from_middle.dot(shape.vector(AXIS)));
        let surface = sphere_surface(shape.vector(0) + core, shape.get(RADIUS), from_middle - core);
        Surface { error_bound: shape.get(HALF_LENGTH).mul_add(16.0 * ROUNDING, surface.error_bound * 2.0), ..surface }
    }

    #[inline(always)]
    fn patch<W: Width>(shape: impl Fields<W>, surface: &Surface<W>) -> Patch<W> {
        Sphere::patch(shape, surface)
    }
}

impl ShapeList for Sticks {
    type Shape = Capsule;
    type Pool = Vec<Capsule>;
    const PLURAL: &'static str = "sticks";
    const BYTES_EACH: u64 = limits::BYTES_PER_TRIANGLE;

    fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    fn hull(&self, index: usize) -> impl IntoIterator<Item = (Vec3, f32)> {
        self.ends[index].map(|end| (end, self.radius))
    }

    fn contents(&self) -> Vec<Content<'_>> {
        let Self { ends, radius, _non_exhaustive: () } = self;
        vec![Content::Name("sticks"), Content::Column(bytemuck::cast_slice(ends)), Content::Number(*radius)]
    }

    fn append_to(self, pool: &mut Vec<Capsule>, transform: &DAffine3) {
        let radius = (f64::from(self.radius) * transform.matrix3.x_axis.length()) as f32;
        let place = |end: Vec3| transform.transform_point3(end.into()).as_vec3();
        let mut capsules = parallel::mapped(&self.ends, |ends| Capsule { ends: ends.map(place), radius });
        if pool.is_empty() { *pool = capsules } else { pool.append(&mut capsules) }
    }

    #[inline]
    fn shape(pool: &Vec<Capsule>, index: usize) -> Capsule {
        pool[index]
    }

    fn outline(pool: &Vec<Capsule>, index: usize) -> Option<Outline> {
        Some(Outline::Capsule(pool[index].ends, pool[index].radius))
    }
}
