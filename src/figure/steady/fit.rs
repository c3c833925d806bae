//! Superposes a frame on the first one.

use super::{
    gather::Gathered,
    ids::{ABSENT, Ids},
    lattice::{Lattice, place},
    rotation,
};
use crate::{
    Result,
    figure::{data::center, styles},
    formats::particles::Frame,
    parallel,
    scene::Particles,
};
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// The selection in the first frame.
pub(super) struct Reference {
    ids: Ids,
    rows: Vec<u32>,
    places: Vec<DVec3>,
}

/// Each row of a frame that is to be fitted, and where it should be.
pub(super) type Targets = Vec<(usize, DVec3)>;

impl Reference {
    pub fn new(frame: &Frame, ids: Ids, chosen: &[bool]) -> Self {
        let rows = parallel::gather(chosen.len(), |at| chosen[at].then_some(at as u32));
        let places = parallel::mapped(&rows, |&row| frame.origin + place(frame, row as usize));
        Self { ids, rows, places }
    }

    /// Those of its particles that the frame with these `ids` has.
    pub fn targets(&self, ids: &Ids) -> Result<Targets> {
        let rows = self.ids.rows_in(ids)?;
        let pairs = self.rows.iter().map(|&row| rows[row as usize]).zip(&self.places);
        Ok(pairs.filter(|&(row, _)| row != ABSENT).map(|(row, &target)| (row as usize, target)).collect())
    }
}

/// Turns and moves all of `frame` so that the squared distances to the `targets` are least.
pub(super) fn superpose(
    frame: &mut Frame,
    given: &Particles,
    lattice: Option<&Lattice>,
    gathered: &Gathered,
    targets: &Targets,
) {
    // What fills the cell cannot be brought together, so each particle counts in its image nearest its target.
    let spread = lattice.map(|lattice| Lattice { periodic: gathered.is_spread, ..*lattice });
    let source = |&(row, target): &(usize, DVec3)| {
        let own = place(frame, row);
        own + spread.map_or(DVec3::ZERO, |spread| spread.way(spread.step_back(frame.origin + own - target)))
    };
    let count = targets.len() as f64;
    let from = targets.iter().map(source).sum::<DVec3>() / count;
    let to = targets.iter().map(|(_, target)| target).sum::<DVec3>() / count;
    let product = |pair: &(usize, DVec3)| {
        let [x, y, z] = (source(pair) - from).to_array().map(|along| (pair.1 - to) * along);
        DMat3::from_cols(x, y, z)
    };
    let turn = rotation::best(targets.iter().map(product).sum());
    let matrix = DMat3::from_quat(turn);
    parallel::update(&mut frame.spheres, |_, sphere| {
        (matrix * (center(sphere).as_dvec3() - from)).as_vec3().write_to_slice(sphere);
    });
    let motion = DAffine3::from_mat3_translation(matrix, to - matrix * (frame.origin + from));
    frame.origin = to;
    if let Some(cell) = &mut frame.cell {
        cell.corner = motion.transform_point3(cell.corner);
        cell.edges = cell.edges.map(|edge| matrix * edge);
    }
    move_assemblies(frame, motion);
    if turn != DQuat::IDENTITY {
        styles::turn_glyphs(frame, given, turn);
    }
}

/// Lets the operators of assemblies act on particles that have made this `motion`.
pub(super) fn move_assemblies(frame: &mut Frame, motion: DAffine3) {
    let units = frame.assemblies.iter_mut().flat_map(|assembly| &mut assembly.units);
    units.flat_map(|unit| &mut unit.operators).for_each(|operator| *operator = motion * *operator * motion.inverse());
}
