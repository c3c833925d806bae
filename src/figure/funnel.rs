//! The space between a camera and its focus.

use super::data::center;
use crate::stage::{Bounds, Part};
use glam::{DMat3, DVec2, DVec3, IVec2};

/// The sine and cosine of the angle between the line of sight and the wall. It is wide enough to let in the studio's
/// key light.
const WALL: [f64; 2] = [0.8, 0.6];
/// The most cells along a side of the map of heights.
const MOST_CELLS: f64 = 192.0;

/// A cone from each focused particle towards the camera, in the scene's coordinates.
#[derive(Debug, Clone, PartialEq)]
pub struct Funnel {
    /// Gives how far a point is across, up and towards the camera.
    to_view: DMat3,
    corner: DVec2,
    cell: f64,
    size: IVec2,
    /// How far towards the camera the wall is in each cell, row by row.
    heights: Vec<f64>,
    /// Nothing behind all of the focus can hide it.
    rear: f64,
    /// That of a typical focused particle.
    radius: f64,
}

impl Funnel {
    /// From the spheres of `focus` to a camera at `eye`. None if there are no spheres.
    pub fn new(focus: &[Part], eye: DVec3) -> Option<Self> {
        let spheres = || focus.iter().flat_map(placed_spheres);
        let toward = (eye - Bounds::around(spheres().map(|(place, _)| place)).center()).normalize_or(DVec3::Z);
        let (across, up) = toward.any_orthonormal_pair();
        let to_view = DMat3::from_cols(across, up, toward).transpose();
        let bounds = Some(Bounds::around(spheres().map(|(place, _)| to_view * place))).filter(Bounds::is_finite)?;
        let radius = spheres().map(|(_, radius)| radius).sum::<f64>() / spheres().count() as f64 / super::focus::FRAMED;
        let cell = (bounds.size().truncate().max_element() / MOST_CELLS).max(radius).max(f64::MIN_POSITIVE);
        let size = (bounds.size().truncate() / cell).round().as_ivec2() + 1;
        let heights = vec![f64::NAN; size.element_product() as usize];
        let mut funnel =
            Self { to_view, corner: bounds.min.truncate(), cell, size, heights, rear: bounds.min.z, radius };
        for place in spheres().map(|(place, _)| to_view * place) {
            let at = funnel.index(funnel.nearest_cell(place.truncate()));
            funnel.heights[at] = funnel.heights[at].max(place.z);
        }
        funnel.raise_walls();
        Some(funnel)
    }

    /// About how far a sphere reaches into it.
    #[inline]
    pub(super) fn depth(&self, center: DVec3, radius: f64) -> f64 {
        let [sine, cosine] = WALL;
        let seen = self.to_view * center;
        let cell = self.nearest_cell(seen.truncate());
        let aside = seen.truncate().distance(self.corner + cell.as_dvec2() * self.cell);
        let past_wall = (seen.z - self.heights[self.index(cell)]) * sine - aside * cosine;
        (past_wall + self.radius + radius).min(seen.z - self.rear - self.radius / 2.0)
    }

    /// By how much [`Self::depth`] can change from one cell to the next.
    pub(super) fn slack(&self) -> f64 {
        2.0 * self.cell
    }

    #[inline]
    fn nearest_cell(&self, place: DVec2) -> IVec2 {
        ((place - self.corner) / self.cell + 0.5).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    #[inline]
    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// Gives each cell the height of the lowest cone over it, in one sweep each way. `min` passes over NaN.
    fn raise_walls(&mut self) {
        let rise = self.cell * WALL[1] / WALL[0];
        let count = self.heights.len() as i32;
        for (way, cells) in [(1, Vec::from_iter(0..count)), (-1, (0..count).rev().collect())] {
            for at in cells {
                let cell = IVec2::new(at % self.size.x, at / self.size.x);
                for step in [[1, 0], [-1, 1], [0, 1], [1, 1]].map(IVec2::from) {
                    let from = (cell - step * way).clamp(IVec2::ZERO, self.size - 1);
                    let height = self.heights[self.index(from)] + rise * (cell - from).as_dvec2().length();
                    self.heights[at as usize] = self.heights[at as usize].min(height);
                }
            }
        }
    }
}

/// The centre and radius of each sphere in each copy.
fn placed_spheres(part: &Part) -> impl Iterator<Item = (DVec3, f64)> {
    part.placements.iter().flat_map(move |copy| {
        let scale = super::focus::greatest_scale(&copy.transform);
        let placed = move |sphere: &[f32; 4]| {
            (copy.transform.transform_point3(part.origin + center(sphere).as_dvec3()), scale * f64::from(sphere[3]))
        };
        part.shapes.spheres().into_iter().flatten().map(placed)
    })
}
