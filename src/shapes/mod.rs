//! One file for each shape: its leaf, its intersection and its surface.
//!
//! Each formula is written once, over [`Fields`]. It serves one ray against the eight shapes of a
//! leaf and a group of rays against one shape, and gives the same bits either way.

mod aabb;
mod capsule;
mod fields;
mod giant;
mod list;
mod mesh;
mod obstacle;
mod quad;
mod quadric;
mod sphere;
mod sweep;
mod triangle;

pub(crate) use aabb::Aabb;
pub use capsule::Sticks;
pub(crate) use fields::{Fields, Gathered, Leaf, OneShape, OwnShapes, Rows, WholeLeaf};
pub(crate) use giant::Giant;
pub use list::Shapes;
pub(crate) use list::{
    Content, Family, Kind, Listed, Outline, PerList, ShapeList, for_each_list, match_list, per_list, types,
};
pub use mesh::Mesh;
pub(crate) use obstacle::{Obstacle, free_distance};
pub(crate) use quad::Quad;
pub use quadric::{Form, Quadrics};
pub use sphere::Cloud;
pub(crate) use sphere::{MovingSphere, Sphere, sphere_patch, sphere_roots};
pub(crate) use sweep::Sweep;
pub(crate) use triangle::{Triangle, shear};

use crate::math::{Float, Mask, Vector, Width};
use glam::Vec3;

/// Calls the macro `$then` with what it is `$given`, and with every [`ShapeList`].
///
/// Add new ones at the end: of two hits at one distance, the earlier kind wins.
macro_rules! with_shape_lists {
    ($($then:tt)::+ [$($given:tt)*]) => {
        $($then)::+! {
            [$($given)*]
            /// Spheres.
            Cloud,
            /// Capsules.
            Sticks,
            /// Triangles.
            Mesh,
            /// Ellipsoids, cylinders or cones.
            Quadrics
        }
    };
}
pub(crate) use with_shape_lists;

/// Rays of unit direction.
#[derive(Clone, Copy)]
pub(crate) struct Ray<W: Width> {
    pub origin: Vector<W>,
    pub direction: Vector<W>,
    /// Hits at this distance or nearer do not count.
    pub start: Float<W>,
    /// From 0 to 1 while the shutter is open.
    pub time: Float<W>,
}

/// Where a ray met a shape.
#[derive(Clone, Copy)]
pub(crate) struct Surface<W: Width> {
    pub point: Vector<W>,
    /// Of unit length, on the front.
    pub normal: Vector<W>,
    /// A ray that starts this far off the surface is on that side of it, whatever was rounded.
    pub error_bound: Float<W>,
    /// Where on the shape, in terms that only [`Shape::patch`] reads.
    pub place: [Float<W>; 2],
}

/// Texture coordinates, and the directions in which they grow.
#[derive(Clone, Copy)]
pub(crate) struct Patch<W: Width> {
    pub uv: [Float<W>; 2],
    pub tangents: [Vector<W>; 2],
}

/// A kind of shape, in the world's f32 coordinates.
pub(crate) trait Shape: Send + Sync + 'static {
    /// Eight of them, field by field.
    type Leaf: Rows;
    /// How many of the first fields [`Self::surface`] and [`Self::patch`] read.
    const SURFACE_FIELDS: usize;
    /// Whether [`Self::distance`] takes rays after [`shear`].
    const SHEARED: bool = false;
    /// Whether [`Self::may_hit`] costs so much less than [`Self::distance`] that shapes are sifted with it first.
    const IS_SIFTED: bool = false;
    /// Whether it lies in a plane, and so focuses no light.
    const IS_FLAT: bool = false;
    /// Whether it is the largest ball in its box.
    const IS_BALL: bool = false;
    /// Whether it can be so long and thin that one box around it is nearly empty.
    const CAN_BE_THIN: bool = false;

    /// A box around it; one that is not finite if it can never be hit.
    fn bounds(&self) -> Aabb;

    /// If it can be thin: the [`Aabb::area`] of a box around it that is turned to fit.
    fn own_area(&self) -> f32 {
        self.bounds().area()
    }

    /// If it can be thin: a box around what lies between two shares of its length.
    fn piece(&self, _shares: [f32; 2]) -> Aabb {
        self.bounds()
    }

    /// What the camera keeps clear of.
    fn obstacle(&self) -> Obstacle {
        Obstacle::Box(self.bounds().into())
    }

    /// The numbers that stand for it in a leaf.
    fn fields(&self) -> impl AsRef<[f32]>;

    /// The centre and half the extent of a box around it.
    fn extent<W: Width>(shape: impl Fields<W>) -> (Vector<W>, Vector<W>);

    /// If it is round: where the shape is that has each `field`. A narrow flat one is mostly a piece of a wide surface.
    fn sweep(_field: &dyn Fn(usize) -> f32) -> Option<Sweep> {
        None
    }

    /// Holds wherever [`Self::distance`] is finite.
    #[inline(always)]
    fn may_hit<W: Width>(_shape: impl Fields<W>, ray: Ray<W>) -> Mask<W> {
        ray.start.w().mask(true)
    }

    /// The first half of [`Self::distance`], if that is a long chain of operations.
    ///
    /// A processor overlaps the tests of a leaf's shapes better if it gets all their first halves together.
    #[inline(always)]
    fn approach<W: Width>(_shape: impl Fields<W>, ray: Ray<W>) -> [Float<W>; 2] {
        [ray.start; 2]
    }

    /// The distance to the first hit; infinite for a miss, and when the fields are NaN.
    fn distance<W: Width>(shape: impl Fields<W>, ray: Ray<W>, approach: [Float<W>; 2]) -> Float<W>;

    /// The surface that `ray` hit after `distance`.
    fn surface<W: Width>(shape: impl Fields<W>, ray: Ray<W>, distance: Float<W>) -> Surface<W>;

    fn patch<W: Width>(shape: impl Fields<W>, surface: &Surface<W>) -> Patch<W>;
}

/// The box of a piece of a shape of this `length`, around `points` and within `radius` of them.
///
/// A hit's distance is rounded in proportion to the whole shape, and more at a grazing angle, so the box has a margin.
fn piece_around(points: impl IntoIterator<Item = Vec3>, radius: f32, length: f32) -> Aabb {
    let bounds = points.into_iter().fold(Aabb::EMPTY, |all, point| all.union(Aabb::point(point)));
    let margin = radius + length / 4096.0;
    Aabb::new(bounds.min() - margin, bounds.max() + margin)
}

/// A hit on the back of a flat shape is reported this many times as far as it is. So of two faces that lie back to
/// back, a ray finds the one that it sees from the front, however each one's distance was rounded.
const BACK_FACE_FACTOR: f32 = 1.0 + 64.0 * f32::EPSILON;

/// The distance that is reported for a hit on a flat shape.
#[inline(always)]
fn ranked_distance<W: Width>(distance: Float<W>, back: Mask<W>) -> Float<W> {
    distance.replace(back, distance * BACK_FACE_FACTOR)
}

/// Undoes [`ranked_distance`].
#[inline(always)]
fn true_distance<W: Width>(ranked: Float<W>, back: Mask<W>) -> Float<W> {
    ranked.replace(back, ranked * (1.0 / BACK_FACE_FACTOR))
}

impl<W: Width> Ray<W> {
    /// The nearer of two distances that is past the start, or infinity.
    #[inline(always)]
    fn first_of(&self, near: Float<W>, far: Float<W>) -> Float<W> {
        self.past_start(far.replace(near.gt(self.start), near))
    }

    #[inline(always)]
    fn past_start(&self, distance: Float<W>) -> Float<W> {
        distance.gt(self.start).select(distance, distance.w().splat(f32::INFINITY))
    }
}
