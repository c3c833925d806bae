//! Parallelograms, as a plane and two coordinates that run from -1 to 1 across them.

use super::{Aabb, Fields, Leaf, Obstacle, Patch, Ray, Shape, Surface, piece_around, ranked_distance, true_distance};
use crate::math::{Float, ROUNDING, Vector, Width};
use glam::DVec3;

#[derive(Clone, Copy)]
pub(crate) struct Quad {
    pub corner: DVec3,
    pub u: DVec3,
    pub v: DVec3,
}

// Each of these is a gradient and a constant.
const HEIGHT: usize = 0;
const ACROSS: usize = 4;
const UPWARD: usize = 8;
const CENTER: usize = 12;
const HALF_EXTENT: usize = 15;

#[inline(always)]
fn coordinate<W: Width>(shape: impl Fields<W>, which: usize, point: Vector<W>) -> Float<W> {
    shape.vector(which).dot_add(point, shape.get(which + 3))
}

impl Quad {
    fn center(&self) -> DVec3 {
        self.corner + (self.u + self.v) / 2.0
    }

    /// The gradients of the two coordinates. The quad grows by their rounding error, so neighbours leave no crack.
    fn gradients(&self) -> [DVec3; 2] {
        let normal = self.u.cross(self.v);
        let reach = self.center().abs() + (self.u.abs() + self.v.abs()) / 2.0;
        [self.v.cross(normal), normal.cross(self.u)].map(|across| {
            let gradient = across * (2.0 / normal.length_squared());
            gradient / (1.0 + 3.0 * f64::from(ROUNDING) * gradient.abs().dot(reach))
        })
    }

    fn half_extent(&self) -> DVec3 {
        let [across, upward] = self.gradients();
        let half = self.u.abs() / across.dot(self.u) + self.v.abs() / upward.dot(self.v);
        half + 8.0 * f64::from(ROUNDING) * (self.center().abs() + half).max_element()
    }
}

impl Shape for Quad {
    type Leaf = Leaf<18>;
    const SURFACE_FIELDS: usize = CENTER;
    const IS_FLAT: bool = true;
    const CAN_BE_THIN: bool = true;

    fn bounds(&self) -> Aabb {
        Aabb::around(self.center().as_vec3(), self.half_extent().as_vec3())
    }

    fn own_area(&self) -> f32 {
        self.u.cross(self.v).length() as f32
    }

    fn piece(&self, shares: [f32; 2]) -> Aabb {
        let Self { corner, u, v } = *self;
        let [long, short] = if u.length_squared() > v.length_squared() { [u, v] } else { [v, u] };
        let ends = shares.map(|share| corner + long * f64::from(share));
        let grown = (self.half_extent() - (u.abs() + v.abs()) / 2.0).max_element();
        let points = ends.into_iter().flat_map(|end| [end.as_vec3(), (end + short).as_vec3()]);
        piece_around(points, grown as f32, long.length() as f32)
    }

    fn obstacle(&self) -> Obstacle {
        Obstacle::Sheet(self.bounds().into(), self.corner, self.u.cross(self.v).normalize())
    }

    fn fields(&self) -> impl AsRef<[f32]> {
        let [across, upward] = self.gradients();
        let center = self.center();
        let planes = [self.u.cross(self.v).normalize(), across, upward].map(|g| g.extend(-g.dot(center)).to_array());
        let fields = planes.into_iter().flatten().chain(center.to_array()).chain(self.half_extent().to_array());
        fields.map(|field| field as f32).collect::<Vec<_>>()
    }

    #[inline(always)]
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>) {
        (shape.vector(CENTER), shape.vector(HALF_EXTENT))
    }

    #[inline(always)]
    fn approach<W: Width>(shape: impl Fields<W>, ray: Ray<W>) -> [Float<W>; 2] {
        let climb = shape.vector(HEIGHT).dot(ray.direction);
        let distance = coordinate(shape, HEIGHT, ray.origin) / -climb;
        [distance, ranked_distance(distance, climb.gt(0.0))]
    }

    #[inline(always)]
    fn distance<W: Width>(shape: impl Fields<W>, ray: Ray<W>, [distance, ranked]: [Float<W>; 2]) -> Float<W> {
        let point = ray.origin.along(ray.direction, distance);
        // As whole numbers, which leaves the units that multiply free.
        let aside = coordinate(shape, ACROSS, point).abs().bits().max(coordinate(shape, UPWARD, point).abs().bits());
        let inside = aside.signed_le(aside.w().uint(1f32.to_bits()));
        (inside & ranked.gt(ray.start)).select(ranked, distance.w().splat(f32::INFINITY))
    }

    #[inline(always)]
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W> {
        let normal = shape.vector(HEIGHT);
        let near = ray.origin.along(ray.direction, true_distance(distance, normal.dot(ray.direction).gt(0.0)));
        let mut point = near.along(normal, -coordinate(shape, HEIGHT, near));
        let place = [coordinate(shape, ACROSS, point), coordinate(shape, UPWARD, point)];
        if place[0].abs().max(place[1].abs()).gt(0.999).any() {
            // Step back from the rim, or the next ray could start behind the wall that meets this one there.
            for (which, other, place) in [(ACROSS, UPWARD, place[0]), (UPWARD, ACROSS, place[1])] {
                let gradient = shape.vector(which);
                let edge = shape.vector(other).cross(normal);
                let error = (gradient.abs().dot_add(near.abs(), shape.get(which + 3).abs()) + 1.0) * (24.0 * ROUNDING);
                let excess = place.abs() - (1.0 - error).max(0.999);
                point = excess.gt(0.0).select(point.along(edge, -excess.copysign(place) / gradient.dot(edge)), point);
            }
        }
        // Projecting leaves a rounding of the distance that it moved, which in turn is a rounding of the ray's length.
        let error_bound = normal.abs().dot_add(point.abs(), distance.mul_add(4.0 * ROUNDING, 1e-12)) * (8.0 * ROUNDING);
        Surface { point, normal, error_bound, place }
    }

    #[inline(always)]
    fn patch<W: Width>(shape: impl Fields<W>, surface: &Surface<W>) -> Patch<W> {
        let tangents = [shape.vector(UPWARD).cross(surface.normal), surface.normal.cross(shape.vector(ACROSS))];
        Patch { uv: [surface.place[0].mul_add(0.5, 0.5), surface.place[1].mul_add(0.5, 0.5)], tangents }
    }
}
