//! Fog and smoke of constant density.
//!
//! A ray works out its own stretch in each volume. So volumes may overlap or hold the camera, and
//! a path has nothing to remember.

use super::Space;
use crate::{
    math::{Float, Mask, Uint, Vector, Width},
    shapes::{Aabb, sphere_roots},
    stage::{Volume, VolumeShape},
};

/// A volume in the world's coordinates, as rows that lanes can gather.
#[derive(Clone, Copy)]
pub(crate) struct Medium {
    /// The columns of the matrix that takes it to its unit shape, each with a component of its centre.
    to_unit: [[f32; 4]; 3],
    density: f32,
    /// 1 for a box, and 0 for a sphere.
    is_box: f32,
    /// The [`MaterialTag`](super::MaterialTag) of its material.
    pub material: u32,
    pub bounds: Aabb,
}

/// A [`Medium`] in each lane.
pub(crate) struct MediumLanes<W: Width> {
    to_unit: [Vector<W>; 3],
    center: Vector<W>,
    is_box: Mask<W>,
    pub density: Float<W>,
}

impl Medium {
    /// None if it is flat or empty.
    pub fn new(volume: &Volume, material: u32, space: &Space) -> Option<Self> {
        let transform = space.transform() * volume.transform;
        let center = transform.translation.as_vec3();
        let to_unit = transform.matrix3.inverse().as_mat3();
        let density = (volume.density / space.scale) as f32;
        let is_box = volume.shape == VolumeShape::Box;
        let reach = |row: glam::DVec3| if is_box { row.abs().element_sum() } else { row.length() };
        // A little more than any rounding of a ray's stretch, and finite even for a fog that fills all space.
        let half = [0, 1, 2].map(|axis| (reach(transform.matrix3.row(axis)) * 1.001).min(1e15) as f32);
        (to_unit.is_finite() && density > 0.0).then_some(Self {
            to_unit: [0, 1, 2].map(|axis| to_unit.col(axis).extend(center[axis]).to_array()),
            density,
            is_box: is_box.into(),
            material,
            bounds: Aabb::around(center, half.into()),
        })
    }
}

impl<W: Width> MediumLanes<W> {
    #[inline(always)]
    pub fn new(media: &[Medium], index: Uint<W>) -> Self {
        let (first, x) = Vector::from_row(index.gather_row(media, |medium| medium.to_unit[0]));
        let (second, y) = Vector::from_row(index.gather_row(media, |medium| medium.to_unit[1]));
        let (third, z) = Vector::from_row(index.gather_row(media, |medium| medium.to_unit[2]));
        let [density, is_box, ..] = index.gather_row(media, |medium| [medium.density, medium.is_box, 0.0, 0.0]);
        Self { to_unit: [first, second, third], center: Vector::new(x, y, z), is_box: is_box.gt(0.0), density }
    }

    /// Where a ray of length `reach` enters it, and how far the ray then runs inside.
    #[inline(always)]
    pub fn stretch(&self, origin: Vector<W>, direction: Vector<W>, reach: Float<W>) -> (Float<W>, Float<W>) {
        let to_center = self.in_unit_space(self.center - origin);
        let direction = self.in_unit_space(direction);
        let mut entry = reach;
        let mut exit = reach;
        if (!self.is_box).any() {
            let per_length = 1.0 / direction.length();
            let roots = sphere_roots(to_center, reach.w().splat(1.0), direction * per_length);
            entry = roots[0] * per_length;
            exit = roots[1] * per_length;
        }
        if self.is_box.any() {
            let middle = to_center * direction.inverse();
            let half = direction.inverse().abs();
            entry = entry.replace(self.is_box, (middle - half).max_component());
            exit = exit.replace(self.is_box, (middle + half).min_component());
        }
        // A miss leaves `exit` NaN, which the last step turns to 0.
        let entry = entry.max(0.0);
        (entry, (reach.min(exit) - entry).max(0.0))
    }

    #[inline(always)]
    fn in_unit_space(&self, vector: Vector<W>) -> Vector<W> {
        (self.to_unit[0] * vector.x).along(self.to_unit[1], vector.y).along(self.to_unit[2], vector.z)
    }
}
