//! Triangles, after Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection".

use super::{Aabb, Fields, Leaf, Patch, Ray, Shape, Surface};
use crate::math::{Float, ROUNDING, Uint, Vector, Width};
use glam::Vec3;

#[derive(Clone, Copy)]
pub(crate) struct Triangle(pub [Vec3; 3]);

/// `vector` with its components turned so that `axis` comes last.
#[inline(always)]
pub(super) fn turn<W: Width>(vector: Vector<W>, axis: Uint<W>) -> Vector<W> {
    let Vector { x, y, z } = vector;
    axis.eq(0).select(Vector::new(y, z, x), axis.eq(1).select(Vector::new(z, x, y), vector))
}

/// The axis along which a ray mostly runs, its turned origin, and the shear that makes it the z axis.
#[inline(always)]
pub(crate) fn shear<W: Width>(origin: Vector<W>, direction: Vector<W>) -> (Uint<W>, Vector<W>, Vector<W>) {
    let Vector { x, y, z } = direction.abs();
    let axis = x.w().uint(2).replace(y.gt(z), 1).replace(x.gt(y.max(z)), 0);
    let direction = turn(direction, axis);
    let scale = 1.0 / direction.z;
    (axis, turn(origin, axis), Vector::new(-direction.x * scale, -direction.y * scale, scale))
}

/// A corner as the ray sees it. Every triangle that shares the corner gets the same bits.
#[inline(always)]
fn project<W: Width>(corner: Vector<W>, ray: &Ray<W>) -> Vector<W> {
    let Vector { x, y, z } = corner - ray.origin;
    Vector::new(z.mul_add(ray.direction.x, x), z.mul_add(ray.direction.y, y), z)
}

/// Which side of an edge the ray passes. Fusing this would make it differ between the edge's two triangles.
#[inline(always)]
fn side<W: Width>(from: Vector<W>, to: Vector<W>) -> Float<W> {
    from.x * to.y - from.y * to.x
}

impl Shape for Triangle {
    type Leaf = Leaf<9>;
    const SURFACE_FIELDS: usize = 9;
    const SHEARED: bool = true;

    #[inline]
    fn bounds(&self) -> Aabb {
        let [a, b, c] = self.0;
        let has_area = (b - a).cross(c - a).abs().element_sum() > 0.0;
        if has_area { Aabb::point(a).union(Aabb::point(b)).union(Aabb::point(c)) } else { Aabb::EMPTY }
    }

    #[inline]
    fn fields(&self) -> impl AsRef<[f32]> {
        bytemuck::cast::<_, [f32; 9]>(self.0)
    }

    #[inline(always)]
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>) {
        let (a, b, c) = (shape.vector(0), shape.vector(3), shape.vector(6));
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        ((max + min) * 0.5, (max - min) * 0.5)
    }

    #[inline(always)]
    fn distance<W: Width>(shape: impl Fields<W>, ray: Ray<W>) -> Float<W> {
        let (a, b, c) =
            (project(shape.turned(0), &ray), project(shape.turned(3), &ray), project(shape.turned(6), &ray));
        let weights = Vector::new(side(b, c), side(c, a), side(a, b));
        let inside = weights.min_component().ge(0.0) | weights.max_component().le(0.0);
        let distance = weights.dot(Vector::new(a.z, b.z, c.z)) / (weights.x + weights.y + weights.z) * ray.direction.z;
        (inside & distance.gt(ray.start)).select(distance, distance.w().splat(f32::INFINITY))
    }

    #[inline(always)]
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W> {
        let corner = shape.vector(0);
        let (first, second) = (shape.vector(3) - corner, shape.vector(6) - corner);
        let reach = first.abs().max(second.abs());
        // In units of its own size, so that neither a tiny nor a huge triangle leaves the range of f32.
        let size = reach.max_component();
        let (per_size, offset) = (1.0 / size, (ray.origin - corner).along(ray.direction, distance));
        let (unit_first, unit_second) = (first * per_size, second * per_size);
        let across = unit_first.cross(unit_second);
        let thinness = 1.0 / across.length().max(1e-18);
        let normal = (across.length_squared().gt(1e-30)).select(across * thinness, -ray.direction);

        let stored = normal.abs().dot(corner.abs() + reach) * (4.0 * ROUNDING);
        let gap = (size * thinness.min(64.0)).mul_add(8.0 * ROUNDING, stored);
        // Keep back from the rim, or the next ray could start behind the triangle that meets this one there.
        let to_weight = per_size * thinness;
        let margin = (corner.abs().max_component().mul_add(16.0 * ROUNDING, gap * 4.0) * to_weight).min(0.25);
        let turned = normal.cross(offset) * to_weight;
        let (u, v) = (turned.dot(unit_second).max(margin), (-turned.dot(unit_first)).max(margin));
        let shrink = ((1.0 - margin) / (u + v)).min(1.0);
        let (u, v) = (u * shrink, v * shrink);
        Surface { point: corner + (first * u).along(second, v), normal, gap, place: [u, v] }
    }

    #[inline(always)]
    fn patch<W: Width>(shape: impl Fields<W>, surface: &Surface<W>) -> Patch<W> {
        Patch { uv: surface.place, tangents: [shape.vector(3) - shape.vector(0), shape.vector(6) - shape.vector(0)] }
    }
}
