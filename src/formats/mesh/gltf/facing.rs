//! Finds the single-sided surfaces that face inward around something: an outline, a room, a sky dome, a ceiling.
//!
//! A rasteriser lights what they hold as if they were not there. They must let light in to look the same.

use crate::{parallel, stage::Mesh};
use glam::{DAffine3, DMat3, DVec3};

/// Sums over triangles, from which follows which way they face together.
#[derive(Clone, Copy, Default)]
pub(super) struct Facing {
    area: f64,
    /// Of area times normal; zero for a closed surface.
    normal: DVec3,
    /// Of area times centroid.
    center: DVec3,
    /// Of area times `normal · centroid`: three times the volume of a closed surface.
    flux: f64,
}

impl Facing {
    pub fn of(mesh: &Mesh, transform: &DAffine3) -> Self {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
        let determinant = transform.matrix3.determinant();
        let to_normal = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * (determinant.signum() / 2.0);
        // All but the area is linear in the transform, which is therefore applied to the sums.
        let own = Self::sum(parallel::map(mesh.triangles.len(), |run| {
            let mut sums = Self::default();
            let position = |at: u32| mesh.positions[at as usize].as_dvec3();
            for &[a, b, c] in &mesh.triangles[run] {
                let (a, b, c) = (position(a), position(b), position(c));
                let normal = (b - a).cross(c - a);
                let area = (to_normal * normal).length();
                if area.is_finite() {
                    sums = sums.plus(Self { area, normal, center: (a + b + c) * area, flux: normal.dot(a) });
                }
            }
            sums
        }));
        let normal = to_normal * own.normal;
        Self {
            area: own.area,
            normal,
            center: transform.matrix3 * own.center / 3.0 + transform.translation * own.area,
            flux: own.flux * determinant.abs() / 2.0 + normal.dot(transform.translation),
        }
    }

    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::default(), Self::plus)
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self {
            area: self.area + other.area,
            normal: self.normal + other.normal,
            center: self.center + other.center,
            flux: self.flux + other.flux,
        }
    }

    /// Whether it encloses a space and faces into it. A wall may be missing.
    pub fn is_inward_shell(&self) -> bool {
        // A sheet with two sides encloses no space, and a ball encloses 0.28 of this.
        self.normal.length() < 0.3 * self.area && self.flux_from(self) < -0.01 * self.area * self.area.sqrt()
    }

    /// Whether it is a large and fairly flat piece of the inward shell `whole`, and so none of the furniture.
    pub fn is_wall_of(&self, whole: &Self) -> bool {
        whole.is_inward_shell() && self.is_sheet() && self.flux_from(whole) < 0.03 * whole.flux_from(whole)
    }

    /// Whether it is a large, flat piece of `whole` that faces the rest, as a floor or a lone ceiling does.
    pub fn is_backdrop_of(&self, whole: &Self) -> bool {
        let area = whole.area;
        let towards_rest = -self.flux_from(whole);
        self.normal.length() > 0.9 * self.area
            && self.area > 0.03 * area
            && towards_rest > 1e-4 * self.area * area.sqrt()
    }

    /// Whether it mostly faces one way, so that little is left of it from the other.
    pub fn is_sheet(&self) -> bool {
        self.normal.length() > 0.5 * self.area
    }

    /// The flux with the middle of `whole` as the origin; negative if the triangles face that point.
    fn flux_from(&self, whole: &Self) -> f64 {
        self.flux - self.normal.dot(whole.center / whole.area)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{DQuat, Vec3};

    #[test]
    fn the_sums_are_those_of_the_placed_triangle() {
        let positions = vec![Vec3::new(1.0, 2.0, 3.0), Vec3::new(2.0, 0.5, 3.0), Vec3::new(0.0, 1.0, -1.0)];
        let mesh = Mesh { positions, triangles: vec![[0, 1, 2]], ..Mesh::default() };
        for mirror in [1.0, -1.0] {
            let (scale, shift) = (DVec3::new(2.0, 0.5 * mirror, 3.0), DVec3::new(5.0, -7.0, 1.0));
            let transform = DAffine3::from_scale_rotation_translation(scale, DQuat::from_rotation_y(0.7), shift);
            let [a, b, c] = [0, 1, 2].map(|at| transform.transform_point3(mesh.positions[at].into()));
            let normal = (b - a).cross(c - a) * mirror / 2.0;
            let facing = Facing::of(&mesh, &transform);
            assert!((facing.area - normal.length()).abs() < 1e-9 && (facing.flux - normal.dot(a)).abs() < 1e-9);
            assert!(facing.normal.abs_diff_eq(normal, 1e-9));
            assert!((facing.center / facing.area).abs_diff_eq((a + b + c) / 3.0, 1e-9));
        }
    }
}
