//! Ellipsoids, cylinders and cones: three unit solids, each under a linear map.

use super::{Aabb, Cloud, Content, Fields, Leaf, Patch, Ray, Shape, ShapeList, Surface, Sweep, sphere_patch};
use crate::{
    math::{Float, ROUNDING, Vector, Width},
    parallel,
};
use bytemuck::Zeroable;
use glam::{DAffine3, Mat3, Vec3};

/// Solids of one form.
#[derive(Debug, Clone, Default)]
pub struct Quadrics {
    /// What each is before it is stretched and turned.
    pub form: Form,
    /// The middle of each, and a factor on its axes. Framing takes it for the radius when it looks for outliers.
    pub spheres: Cloud,
    /// For each, where the form's x, y and z axes point, at right angles, and how long they become.
    pub axes: Vec<[Vec3; 3]>,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// A closed solid that reaches from -1 to 1 along each axis.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A ball.
    #[default]
    Ellipsoid,
    /// A cylinder around z.
    Cylinder,
    /// A cone with its tip at z = 1.
    Cone,
}

#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Quadric {
    center: Vec3,
    axes: Mat3,
    /// [`Form::curvature`].
    curvature: f32,
}

/// The rows of the map to the unit form.
const ROWS: [usize; 3] = [3, 6, 9];
const HALF_EXTENT: usize = 12;
const CURVATURE: usize = 15;

impl Form {
    /// The side is x² + y² + curvature · z² = 1. A cone's is 0, with z counted from its tip.
    fn curvature(self) -> f32 {
        match self {
            Self::Ellipsoid => 1.0,
            Self::Cylinder => 0.0,
            Self::Cone => -0.25,
        }
    }

    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Ellipsoid => "ellipsoids",
            Self::Cylinder => "cylinders",
            Self::Cone => "cones",
        }
    }
}

impl Quadric {
    #[inline]
    fn half_extent(&self) -> Vec3 {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        let across = x * x + y * y;
        if self.curvature > 0.0 { (across + z * z).map(f32::sqrt) } else { across.map(f32::sqrt) + z.abs() }
    }
}

#[inline(always)]
fn to_local<W: Width>(shape: impl Fields<W>, vector: Vector<W>) -> Vector<W> {
    let [x, y, z] = ROWS;
    Vector::new(shape.vector(x).dot(vector), shape.vector(y).dot(vector), shape.vector(z).dot(vector))
}

impl Shape for Quadric {
    type Leaf = Leaf<16>;
    const SURFACE_FIELDS: usize = 16;

    #[inline]
    fn bounds(&self) -> Aabb {
        let has_volume = self.axes.determinant().is_normal();
        if has_volume { Aabb::around(self.center, self.half_extent()) } else { Aabb::EMPTY }
    }

    #[inline]
    fn fields(&self) -> impl AsRef<[f32]> {
        let mut fields = [self.curvature; 16];
        self.center.write_to_slice(&mut fields);
        self.axes.as_dmat3().inverse().transpose().as_mat3().write_cols_to_slice(&mut fields[ROWS[0]..]);
        self.half_extent().write_to_slice(&mut fields[HALF_EXTENT..]);
        fields
    }

    fn sweep(field: &dyn Fn(usize) -> f32) -> Option<Sweep> {
        let vector = |first: usize| Vec3::from([first, first + 1, first + 2].map(field));
        let width = 2.0 / Vec3::from(ROWS.map(|row| vector(row).length())).max_element();
        Some(Sweep::of_box(&Aabb::around(vector(0), vector(HALF_EXTENT)), width))
    }

    #[inline(always)]
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>) {
        (shape.vector(0), shape.vector(HALF_EXTENT))
    }

    #[inline(always)]
    fn distance<W: Width>(shape: impl Fields<W>, ray: Ray<W>, _: [Float<W>; 2]) -> Float<W> {
        let curvature = shape.get(CURVATURE);
        let zero = curvature.w().splat(0.0);
        let infinity = zero + f32::INFINITY;
        let tip = zero.replace(curvature.lt(0.0), 1.0);
        let direction = to_local(shape, ray.direction);
        let per_length = 1.0 / direction.length();
        let direction = direction * per_length;
        // Measure from the ray's nearest point to the middle or the tip, which keeps a far ray precise.
        let origin = to_local(shape, ray.origin - shape.vector(0)) - Vector::new(zero, zero, tip);
        let nearest = -origin.dot(direction);
        let origin = origin.along(direction, nearest);

        let weighted = Vector::new(direction.x, direction.y, direction.z * curvature);
        let a = weighted.dot(direction);
        let a = a.abs().max(1e-20).copysign(a);
        let half_b = weighted.dot(origin);
        let c = Vector::new(origin.x, origin.y, origin.z * curvature).dot_add(origin, tip - 1.0);
        // A ray that is steeper than a cone passes through both its halves.
        let is_steep = a.lt(0.0);
        let discriminant = (-a).mul_add(c, half_b.squared());
        let q = -(half_b + discriminant.replace(is_steep, discriminant.abs()).sqrt().copysign(half_b));
        let low = (c / q).min(q / a);
        let high = (c / q).max(q / a);
        let rises = direction.z.gt(0.0);
        let side_entry = low.replace(is_steep, rises.select(-infinity, high));
        let side_exit = high.replace(is_steep, rises.select(low, infinity));

        let per_climb = 1.0 / direction.z;
        let bottom = (-tip - 1.0 - origin.z) * per_climb;
        let top = (1.0 - tip - origin.z) * per_climb;
        let entry = bottom.min(top).max(side_entry);
        let exit = bottom.max(top).min(side_exit);
        let first = ray.first_of((nearest + entry) * per_length, (nearest + exit) * per_length);
        entry.le(exit).select(first, infinity)
    }

    #[inline(always)]
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W> {
        let curvature = shape.get(CURVATURE);
        let from_center = (ray.origin - shape.vector(0)).along(ray.direction, distance);
        let local = to_local(shape, from_center);
        let [x, y, z] = [shape.vector(ROWS[0]), shape.vector(ROWS[1]), shape.vector(ROWS[2])];

        let slope = (curvature * -2.0).max(0.0);
        let outward = Vector::new(local.x, local.y, local.z * curvature.max(0.0));
        let radius = outward.length().max(1e-18);
        let gradient = (x * outward.x).along(y, outward.y).along(z, slope.mul_add(radius, outward.z));
        let per_gradient = 1.0 / gradient.length();
        let off_side = slope.mul_add(local.z + 1.0, radius - 1.0) * radius * per_gradient;
        let half_height = 1.0 / z.length();
        let off_cap = (local.z.abs() - 1.0) * half_height;
        let is_cap = curvature.le(0.0) & !off_side.gt(off_cap);
        let normal = is_cap.select(z * half_height.copysign(local.z), gradient * per_gradient);

        // A step along the normal leaves none of the error that grew along the ray.
        let point = shape.vector(0) + from_center.along(normal, -is_cap.select(off_cap, off_side));
        let size = shape.vector(HALF_EXTENT).max_component();
        let error_bound = shape.vector(0).abs().max_component().mul_add(4.0 * ROUNDING, size * (64.0 * ROUNDING));
        Surface { point, normal, error_bound, place: [size; 2] }
    }

    #[inline(always)]
    fn patch<W: Width>(_: impl Fields<W>, surface: &Surface<W>) -> Patch<W> {
        sphere_patch(surface.normal)
    }
}

impl Quadrics {
    #[inline]
    fn center_and_axes(&self, index: usize) -> (Vec3, [Vec3; 3]) {
        let sphere = &self.spheres[index];
        (Vec3::from_slice(sphere), self.axes[index].map(|axis| axis * sphere[3]))
    }
}

impl ShapeList for Quadrics {
    type Shape = Quadric;
    type Pool = Vec<Quadric>;
    const PLURAL: &'static str = "quadrics";
    const BYTES_EACH: u64 = 160;
    const ARE_OBJECTS: bool = true;
    const SCALES_UNEVENLY: bool = true;

    fn count(&self) -> usize {
        self.spheres.len()
    }

    #[inline]
    fn hull(&self, index: usize) -> impl IntoIterator<Item = (Vec3, f32)> {
        let (center, axes) = self.center_and_axes(index);
        let lengths = Vec3::from(axes.map(Vec3::length));
        if self.form != Form::Ellipsoid {
            let radius = lengths.x.max(lengths.y);
            return [
                (center - axes[2], radius),
                (center + axes[2], if self.form == Form::Cone { 0.0 } else { radius }),
            ];
        }
        let longest = lengths.max_position();
        let radius = lengths[(longest + 1) % 3].max(lengths[(longest + 2) % 3]);
        let reach = axes[longest] * (1.0 - radius / lengths[longest]);
        [(center - reach, radius), (center + reach, radius)]
    }

    fn contents(&self) -> Vec<Content<'_>> {
        let Self { form, spheres, axes, _non_exhaustive: () } = self;
        let columns = [bytemuck::cast_slice(spheres), bytemuck::cast_slice(axes)].map(Content::Column);
        [Content::Name(form.plural())].into_iter().chain(columns).collect()
    }

    fn check(&self) -> Result<(), &'static str> {
        if self.axes.len() == self.spheres.len() { Ok(()) } else { Err("not one set of axes for each quadric") }
    }

    fn append_to(self, pool: &mut Vec<Quadric>, transform: &DAffine3) {
        let mut quadrics = parallel::tabulate(self.count(), |index| {
            let (center, axes) = self.center_and_axes(index);
            let [x, y, z] = axes.map(|axis| transform.transform_vector3(axis.into()).as_vec3());
            let center = transform.transform_point3(center.into()).as_vec3();
            Quadric { center, axes: Mat3::from_cols(x, y, z), curvature: self.form.curvature() }
        });
        drop(self);
        if pool.is_empty() { *pool = quadrics } else { pool.append(&mut quadrics) }
    }

    #[inline]
    fn shape(pool: &Vec<Quadric>, index: usize) -> Quadric {
        pool[index]
    }
}
