//! Triangles, after Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection".

use super::{Aabb, Fields, Leaf, Obstacle, Patch, Ray, Shape, Surface, piece_around, ranked_distance, true_distance};
use crate::math::{Float, Mask, ROUNDING, Uint, Vector, Width};
use glam::{DVec3, Vec3};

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

/// Whether the ray's line passes between three corners as it sees them.
#[inline(always)]
fn surround_ray<W: Width>(a: Vector<W>, b: Vector<W>, c: Vector<W>) -> Mask<W> {
    let sides = Vector::new(side(b, c), side(c, a), side(a, b));
    // Both hold only if they span no area.
    sides.min_component().ge(0.0) ^ sides.max_component().le(0.0)
}

/// The change in the weights of two `edges` that takes a point `margin` away from the rim, towards the incentre.
///
/// Without it, the next ray could start behind the triangle that meets this one there.
#[inline(always)]
fn step_from_rim<W: Width>(
    edges: [Vector<W>; 2],
    [u, v]: [Float<W>; 2],
    per_area: Float<W>,
    margin: Float<W>,
) -> [Float<W>; 2] {
    let opposite = Vector::new((edges[1] - edges[0]).length(), edges[1].length(), edges[0].length());
    let perimeter = opposite.x + opposite.y + opposite.z;
    let per_inradius = perimeter * per_area;
    // The distance from the nearest edge, and the margin, in inradii.
    let depth = ((1.0 - u - v) / opposite.x).min(u / opposite.y).min(v / opposite.z) * perimeter;
    // The incentre of a sliver may be far along it, so the step has a limit.
    let share = (margin.mul_add(per_inradius, -depth) / (1.0 - depth).max(1e-6)).min(margin * 128.0).clamp(0.0, 1.0);
    [(opposite.y / perimeter - u) * share, (opposite.z / perimeter - v) * share]
}

impl Shape for Triangle {
    type Leaf = Leaf<9>;
    const SURFACE_FIELDS: usize = 9;
    const SHEARED: bool = true;
    const IS_SIFTED: bool = true;
    const IS_FLAT: bool = true;
    const CAN_BE_THIN: bool = true;

    #[inline]
    fn bounds(&self) -> Aabb {
        let [a, b, c] = self.0;
        let has_area = (b - a).cross(c - a).abs().element_sum() > 0.0;
        if has_area { Aabb::point(a).union(Aabb::point(b)).union(Aabb::point(c)) } else { Aabb::EMPTY }
    }

    #[inline]
    fn own_area(&self) -> f32 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a).length()
    }

    fn piece(&self, shares: [f32; 2]) -> Aabb {
        let [a, b, c] = self.0;
        let longer = |one: [Vec3; 3], other: [Vec3; 3]| {
            if one[0].distance_squared(one[1]) > other[0].distance_squared(other[1]) { one } else { other }
        };
        let [from, to, apex] = longer(longer([a, b, c], [b, c, a]), [c, a, b]);
        let peak = ((apex - from).dot(to - from) / from.distance_squared(to)).clamp(1e-6, 1.0 - 1e-6);
        let on_roof = |share: f32| {
            if share < peak { from.lerp(apex, share / peak) } else { to.lerp(apex, (1.0 - share) / (1.0 - peak)) }
        };
        let roof = [shares[0], peak.clamp(shares[0], shares[1]), shares[1]].map(on_roof);
        piece_around(shares.map(|share| from.lerp(to, share)).into_iter().chain(roof), 0.0, from.distance(to))
    }

    fn obstacle(&self) -> Obstacle {
        let [a, b, c] = self.0.map(DVec3::from);
        Obstacle::Sheet(self.bounds().into(), a, (b - a).cross(c - a).normalize_or_zero())
    }

    #[inline]
    fn fields(&self) -> impl AsRef<[f32]> {
        bytemuck::cast::<_, [f32; 9]>(self.0)
    }

    #[inline(always)]
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>) {
        let a = shape.vector(0);
        let b = shape.vector(3);
        let c = shape.vector(6);
        let min = a.min(b).min(c);
        let max = a.max(b).max(c);
        ((max + min) * 0.5, (max - min) * 0.5)
    }

    #[inline(always)]
    fn may_hit<W: Width>(shape: impl Fields<W>, ray: Ray<W>) -> Mask<W> {
        surround_ray(project(shape.turned(0), &ray), project(shape.turned(3), &ray), project(shape.turned(6), &ray))
    }

    #[inline(always)]
    fn distance<W: Width>(shape: impl Fields<W>, ray: Ray<W>, _: [Float<W>; 2]) -> Float<W> {
        let corners = [shape.turned(0), shape.turned(3), shape.turned(6)];
        let a = project(corners[0], &ray);
        let b = project(corners[1], &ray);
        let c = project(corners[2], &ray);
        // The plane gives a precise distance even to a huge triangle. Seen edge-on it gives any, hence the limits.
        let across = (corners[1] - corners[0]).precise_cross(corners[2] - corners[0]);
        let depths = Vector::new(a.z, b.z, c.z);
        let approach = (-across.x).mul_add(ray.direction.x, (-across.y).mul_add(ray.direction.y, across.z));
        let depth =
            (across.dot(corners[0] - ray.origin) / approach).max(depths.min_component()).min(depths.max_component());
        let distance = ranked_distance(depth * ray.direction.z, (approach * ray.direction.z).gt(0.0));
        (surround_ray(a, b, c) & distance.gt(ray.start)).select(distance, distance.w().splat(f32::INFINITY))
    }

    #[inline(always)]
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W> {
        let corner = shape.vector(0);
        let first = shape.vector(3) - corner;
        let second = shape.vector(6) - corner;
        // In units of about its own size, so that neither a tiny nor a huge triangle leaves the range of f32.
        let reach = first.abs().max(second.abs());
        let size = (reach.max_component().bits() & f32::INFINITY.to_bits()).as_float();
        let first = first * (1.0 / size);
        let second = second * (1.0 / size);
        // The same plane as in `distance`, or a ray that leaves a sliver could hit it again.
        let across = first.precise_cross(second);
        let near = ray.origin.along(ray.direction, true_distance(distance, across.dot(ray.direction).gt(0.0)));
        let offset = near - corner;
        let unit_offset = offset * (1.0 / size);
        let per_area = 1.0 / across.length().max(1e-18);
        let normal = across.length_squared().gt(1e-30).select(across * per_area, -ray.direction);

        let error = normal.abs().dot(near.abs() + reach);
        let error_bound = distance.mul_add(4.0 * ROUNDING, error + 1e-12) * (8.0 * ROUNDING);

        let turned = normal.cross(unit_offset) * per_area;
        let u = turned.dot(second);
        let v = -turned.dot(first);
        let margin = (near.abs().max_component() + distance).mul_add(16.0 * ROUNDING, error_bound * 4.0) / size;
        let [du, dv] = step_from_rim([first, second], [u, v], per_area, margin);
        let point = near.along(normal, -normal.dot(offset)).along(first, du * size).along(second, dv * size);
        Surface { point, normal, error_bound, place: [(u + du).clamp(0.0, 1.0), (v + dv).clamp(0.0, 1.0)] }
    }

    #[inline(always)]
    fn patch<W: Width>(shape: impl Fields<W>, surface: &Surface<W>) -> Patch<W> {
        Patch { uv: surface.place, tangents: [shape.vector(3) - shape.vector(0), shape.vector(6) - shape.vector(0)] }
    }
}
