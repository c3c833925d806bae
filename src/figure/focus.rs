//! The particles that a picture is of, and the opening through which the camera sees them.

use super::{
    Context, copies::Copies, data::center, error::AtKey, model::Kept, overrides::Overrides, selection, sizes::Sizes,
};
use crate::{
    Error, parallel,
    scene::{Expression, KeyError, Style},
    stage::{Bounds, Part, Placement, Shapes},
};
use glam::{DAffine3, DVec2, DVec3, IVec2, Vec3};
use std::collections::HashSet;

/// The sine and cosine of the angle between the line of sight and the opening's wall. It is wide enough to let in the
/// studio's key light.
const WALL: [f64; 2] = [0.8, 0.6];
/// The most cells along a side of the map of the opening's floor.
const MOST_CELLS: f64 = 192.0;

/// The focused particles, in the first copy that has any.
pub(super) struct Focus {
    pub members: Vec<bool>,
    /// At their full size.
    spheres: Vec<[f32; 4]>,
    /// The radius of a typical particle.
    radius: f64,
    origin: DVec3,
    copy: DAffine3,
}

/// A funnel from each focused particle towards the camera.
pub(super) struct Opening {
    /// Across, up and towards the camera.
    axes: [DVec3; 3],
    corner: DVec2,
    cell: f64,
    size: IVec2,
    /// How far towards the camera the funnels' wall is in each cell, row by row.
    heights: Vec<f64>,
    /// Nothing behind all of the focus can hide it.
    rear: f64,
    /// How near to the wall a particle's centre may be.
    margin: f64,
    copy: DAffine3,
    /// The bits of the focused centres, by which they are known in a model that has lost their numbers.
    centers: HashSet<[u32; 3]>,
}

impl Focus {
    /// None if a frame of a movie has no such particles among those that are `drawn`.
    pub fn new(
        context: &Context,
        expression: &Expression,
        drawn: &Kept,
        copies: &Copies,
    ) -> Result<Option<Self>, KeyError> {
        let frame = context.frame;
        let count = frame.spheres.len();
        let mut members = selection::matching(context, expression).at(&["focus"])?;
        parallel::update(&mut members, |at, is_member| *is_member &= drawn.has(at));
        let groups = copies.groups(&Kept::Only(members), count);
        let Some((Kept::Only(members), copies)) = groups.into_iter().find(|(members, _)| !members.is_empty()) else {
            let error = Error::new("none of these particles is drawn").help("select or show them too");
            return if context.strict { Err(error).at(&["focus"]) } else { Ok(None) };
        };
        let style = Style { style: None, ..context.style.clone() };
        let context = Context { style: &style, strict: false, ..*context };
        let sizes = Sizes::new(&context, &Overrides::new(&context, &mut Vec::new())?);
        let sphere =
            |at: usize| center(&frame.spheres[at]).extend(sizes.of(frame, at, frame.spheres[at][3])).to_array();
        let spheres = parallel::gather(count, |at| members[at].then(|| sphere(at)));
        let copy = copies.first().copied().unwrap_or_default();
        Ok(Some(Self { members, spheres, radius: sizes.typical(frame).into(), origin: frame.origin, copy }))
    }

    /// What to frame: the particles, with a little of their surroundings.
    pub fn into_part(mut self) -> Part {
        self.spheres.iter_mut().for_each(|sphere| sphere[3] = sphere[3].abs() + 0.5 * self.radius as f32);
        let placements = vec![Placement { transform: self.copy, ..Placement::default() }];
        Part { origin: self.origin, placements, ..Part::new(Shapes::Cloud(self.spheres), 0) }
    }

    /// The opening for a camera at `eye`.
    pub fn opening(&self, eye: DVec3) -> Opening {
        let place = |sphere: &[f32; 4]| self.copy.transform_point3(self.origin + center(sphere).as_dvec3());
        let toward = (eye - Bounds::around(self.spheres.iter().map(place)).center()).normalize_or(DVec3::Z);
        let (across, up) = toward.any_orthonormal_pair();
        let axes = [across, up, toward];
        let seen = || self.spheres.iter().map(|sphere| DVec3::from(axes.map(|axis| axis.dot(place(sphere)))));
        let bounds = Bounds::around(seen());
        let cell = (bounds.size().truncate().max_element() / MOST_CELLS).max(self.radius).max(f64::MIN_POSITIVE);
        let size = (bounds.size().truncate() / cell).round().as_ivec2() + 1;
        let mut opening = Opening {
            axes,
            corner: bounds.min.truncate(),
            cell,
            size,
            heights: vec![f64::NAN; size.element_product() as usize],
            rear: bounds.min.z,
            margin: 2.0 * self.radius,
            copy: self.copy,
            centers: HashSet::new(),
        };
        for place in seen() {
            let at = opening.index(opening.nearest_cell(place.truncate()));
            opening.heights[at] = opening.heights[at].max(place.z);
        }
        opening.raise_walls();
        opening
    }

    /// The same, for a figure with several copies.
    pub fn opening_among_copies(&self, eye: DVec3) -> Opening {
        let centers = self.spheres.iter().map(|sphere| center(sphere).to_array().map(f32::to_bits)).collect();
        Opening { centers, ..self.opening(eye) }
    }

    /// Those of `kept` that `opening` leaves of the only copy. If `by_residue`, a residue that has none of the focus goes
    /// whole, so that no stumps of it hang in the air.
    pub fn cleared(&self, context: &Context, opening: &Opening, kept: &Kept, by_residue: bool) -> Kept {
        let spheres = &context.frame.spheres;
        let place = |at: usize| self.copy.transform_point3(self.origin + center(&spheres[at]).as_dvec3());
        let mut goes =
            parallel::tabulate(spheres.len(), |at| kept.has(at) && !self.members[at] && opening.depth(place(at)) > 0.0);
        for atoms in context.residues().filter(|_| by_residue).iter().flat_map(|residues| residues.iter()) {
            if goes[atoms.clone()].contains(&true) && !self.members[atoms.clone()].contains(&true) {
                goes[atoms].fill(true);
            }
        }
        Kept::Only(parallel::tabulate(spheres.len(), |at| kept.has(at) && !goes[at]))
    }
}

impl Opening {
    /// About how far `point` is inside it.
    #[inline]
    pub fn depth(&self, point: DVec3) -> f64 {
        let [sine, cosine] = WALL;
        let seen = DVec3::from(self.axes.map(|axis| axis.dot(point)));
        let cell = self.nearest_cell(seen.truncate());
        let aside = seen.truncate().distance(self.corner + cell.as_dvec2() * self.cell);
        let past_wall = (seen.z - self.heights[self.index(cell)]) * sine - aside * cosine;
        (past_wall + self.margin).min(seen.z - self.rear - self.margin / 4.0)
    }

    /// By how much [`Self::depth`] can change from one cell to the next.
    pub fn slack(&self) -> f64 {
        2.0 * self.cell
    }

    pub fn is_of(&self, copy: &DAffine3) -> bool {
        self.copy == *copy
    }

    pub fn is_focused(&self, center: Vec3) -> bool {
        self.centers.contains(&center.to_array().map(f32::to_bits))
    }

    #[inline]
    fn nearest_cell(&self, place: DVec2) -> IVec2 {
        ((place - self.corner) / self.cell + 0.5).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    #[inline]
    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// Gives each cell the height of the lowest funnel over it, in one sweep each way.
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
