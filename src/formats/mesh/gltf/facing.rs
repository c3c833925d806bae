//! Finds the single-sided surfaces that face inward around something: an outline, a room, a sky dome, a ceiling.
//!
//! A rasteriser lights what they hold as if they were not there. They must let light in to look the same.

use crate::{parallel, stage::Mesh};
use glam::{DAffine3, DVec3};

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
        let sign = transform.matrix3.determinant().signum();
        let of_triangle = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|at| transform.transform_point3(mesh.positions[at as usize].into()));
            let normal = (b - a).cross(c - a) * (sign / 2.0);
            let area = normal.length();
            let centroid = (a + b + c) / 3.0;
            area.is_finite().then(|| Self { area, normal, center: centroid * area, flux: normal.dot(centroid) })
        };
        let runs =
            parallel::map(mesh.triangles.len(), |run| Self::sum(mesh.triangles[run].iter().filter_map(of_triangle)));
        Self::sum(runs)
    }

    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::default(), |all, part| Self {
            area: all.area + part.area,
            normal: all.normal + part.normal,
            center: all.center + part.center,
            flux: all.flux + part.flux,
        })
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
