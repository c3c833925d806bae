//! Fog and smoke of constant density.
//!
//! A ray works out its own stretch in each volume. So volumes may overlap or hold the camera, and
//! a path has nothing to remember.

use super::Space;
use crate::{
    math::{Float, Vector, Width},
    shapes::sphere_roots,
    stage::{Volume, VolumeShape},
};
use glam::{Mat3, Vec3};

/// A volume in the world's coordinates.
pub(crate) struct Medium {
    shape: VolumeShape,
    center: Vec3,
    to_unit: Mat3,
    pub density: f32,
    /// The [`MaterialTag`](super::MaterialTag) of its material.
    pub material: u32,
}

impl Medium {
    /// None if it is flat or empty.
    pub fn new(volume: &Volume, material: u32, space: &Space) -> Option<Self> {
        let transform = space.transform() * volume.transform;
        let center = transform.translation.as_vec3();
        let to_unit = transform.matrix3.inverse().as_mat3();
        let density = (volume.density / space.scale) as f32;
        (to_unit.is_finite() && density > 0.0).then_some(Self {
            shape: volume.shape,
            center,
            to_unit,
            density,
            material,
        })
    }

    /// Where a ray of length `reach` enters it, and how far the ray then runs inside.
    #[inline(always)]
    pub fn stretch<W: Width>(&self, origin: Vector<W>, direction: Vector<W>, reach: Float<W>) -> (Float<W>, Float<W>) {
        let w = reach.w();
        let to_center = (Vector::splat(w, self.center) - origin).transformed(&self.to_unit);
        let direction = direction.transformed(&self.to_unit);
        let (entry, exit) = match self.shape {
            VolumeShape::Sphere => {
                let per_length = 1.0 / direction.length();
                let [entry, exit] = sphere_roots(to_center, w.splat(1.0), direction * per_length);
                (entry * per_length, exit * per_length)
            }
            VolumeShape::Box => {
                let middle = to_center * direction.inverse();
                let half = direction.inverse().abs();
                ((middle - half).max_component(), (middle + half).min_component())
            }
        };
        // A miss leaves `exit` NaN, which the last step turns to 0.
        let entry = entry.max(0.0);
        (entry, (reach.min(exit) - entry).max(0.0))
    }
}
