//! The space between a camera and its focus.

use super::data::center;
use crate::stage::{Bounds, Part};
use glam::{DMat3, DVec2, DVec3, IVec2};

/// The most cells along a side of the focus, in a map of heights.
const MOST_CELLS: f64 = 192.0;

/// The focused particles as a camera sees them, in the scene's coordinates.
#[derive(Debug, Clone, PartialEq)]
pub struct SeenFocus {
    /// Gives how far a point is across, up and towards the camera.
    to_view: DMat3,
    centers: Vec<DVec3>,
    /// That of a typical one.
    radius: f64,
}

/// What lies over the focus, widening towards the camera.
pub(super) struct Funnel {
    to_view: DMat3,
    corner: DVec2,
    cell: f64,
    size: IVec2,
    /// How far towards the camera its floor or wall is in each cell, row by row.
    heights: Vec<f64>,
    /// The sine and cosine of the angle between its wall and the line of sight.
    wall: (f64, f64),
}

impl SeenFocus {
    /// That of the spheres of `focus` for a camera at `eye`. None if there are no spheres.
    pub fn new(focus: &[Part], eye: DVec3) -> Option<Self> {
        let spheres = || focus.iter().flat_map(placed_spheres);
        let bounds = Some(Bounds::around(spheres().map(|(place, _)| place))).filter(Bounds::is_finite)?;
        let toward = (eye - bounds.center()).normalize_or(DVec3::Z);
        let (across, up) = toward.any_orthonormal_pair();
        let to_view = DMat3::from_cols(across, up, toward).transpose();
        let centers: Vec<_> = spheres().map(|(place, _)| to_view * place).collect();
        let radius = spheres().map(|(_, radius)| radius).sum::<f64>() / centers.len() as f64 / super::focus::FRAMED;
        Some(Self { to_view, centers, radius })
    }
}

impl Funnel {
    /// For other particles of this `radius`, with walls that lean outward by `degrees`.
    pub fn new(focus: &SeenFocus, radius: f64, degrees: f64) -> Self {
        // One that only laps over the rim of a focused particle is the wall of its pocket, and stays.
        let reach = (0.6 * focus.radius + radius).max(f64::MIN_POSITIVE);
        let bounds = Bounds::around(focus.centers.iter().copied()).widened(reach);
        let cell = (bounds.size().truncate().max_element() / MOST_CELLS).max(reach / 4.0);
        let size = (bounds.size().truncate() / cell).round().as_ivec2() + 1;
        let mut funnel = Self {
            to_view: focus.to_view,
            corner: bounds.min.truncate(),
            cell,
            size,
            heights: vec![f64::NAN; size.element_product() as usize],
            wall: libm::sincos(degrees.to_radians()),
        };
        for center in &focus.centers {
            let at = funnel.index(funnel.nearest_cell(center.truncate()));
            funnel.heights[at] = funnel.heights[at].max(center.z + focus.radius / 2.0);
        }
        funnel.widen_floor(reach / cell);
        funnel.raise_walls();
        funnel
    }

    /// About how far `point` is inside it.
    #[inline]
    pub fn depth(&self, point: DVec3) -> f64 {
        let (sine, cosine) = self.wall;
        let seen = self.to_view * point;
        let cell = self.nearest_cell(seen.truncate());
        let aside = seen.truncate().distance(self.corner + cell.as_dvec2() * self.cell);
        (seen.z - self.heights[self.index(cell)]) * sine - (aside - self.cell).max(0.0) * cosine
    }

    /// By how much [`Self::depth`] can change from one cell to the next.
    pub fn slack(&self) -> f64 {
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

    fn cells(&self) -> impl DoubleEndedIterator<Item = IVec2> + use<> {
        let width = self.size.x;
        (0..self.heights.len() as i32).map(move |at| IVec2::new(at % width, at / width))
    }

    /// The height at the nearest cell of the map.
    fn height(&self, cell: IVec2) -> f64 {
        self.heights[self.index(cell.clamp(IVec2::ZERO, self.size - 1))]
    }

    /// Gives each cell the lowest floor that is up to `reach` cells away. `min` passes over NaN.
    fn widen_floor(&mut self, reach: f64) {
        let side = -(reach as i32)..=reach as i32;
        let steps = side.clone().flat_map(|x| side.clone().map(move |y| IVec2::new(x, y)));
        let steps: Vec<_> = steps.filter(|step| step.as_dvec2().length() <= reach).collect();
        let lowest = |cell: IVec2| steps.iter().map(|&step| self.height(cell + step)).fold(f64::NAN, f64::min);
        self.heights = self.cells().map(lowest).collect();
    }

    /// Gives each cell the height of the lowest wall over it, in one sweep each way.
    fn raise_walls(&mut self) {
        let rise = self.cell * self.wall.1 / self.wall.0;
        for (way, cell) in self.cells().map(|cell| (1, cell)).chain(self.cells().rev().map(|cell| (-1, cell))) {
            let beside = |step: IVec2| self.height(cell - step * way) + rise * step.as_dvec2().length();
            let walls = [[1, 0], [-1, 1], [0, 1], [1, 1]].map(IVec2::from).map(beside);
            let at = self.index(cell);
            self.heights[at] = walls.into_iter().fold(self.heights[at], f64::min);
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
