//! Which particles the file puts in different molecules.

use crate::{
    figure::{Context, data::position},
    formats::particles::{Frame, Labels, residues},
    scene::{MOLECULE_COLUMNS, RESIDUE_COLUMN},
};

/// What a frame says of its molecules.
pub(super) struct Molecules<'a> {
    frame: &'a Frame,
    numbers: Option<&'a [f64]>,
    residues: Option<(&'a Labels, &'a [f64])>,
    is_water: &'a [bool],
    is_polymer: Vec<bool>,
    are_atoms: bool,
}

impl<'a> Molecules<'a> {
    pub fn of(context: &'a Context) -> Self {
        let frame = context.frame;
        let column = |name: &str| {
            position(frame.columns.iter().map(|column| &column.name), name).map(|at| &frame.columns[at].values[..])
        };
        Self {
            frame,
            numbers: MOLECULE_COLUMNS.into_iter().find_map(column),
            residues: frame.residues.as_ref().zip(column(RESIDUE_COLUMN)),
            is_water: context.water(),
            is_polymer: residues::polymers(frame),
            are_atoms: context.spacing().atomic,
        }
    }

    /// Whether two near particles can be in one molecule.
    pub fn may_join(&self, pair: [u32; 2]) -> bool {
        let [a, b] = pair.map(|particle| particle as usize);
        if self.numbers.is_some_and(|numbers| numbers[a].to_bits() != numbers[b].to_bits()) {
            return false;
        }
        let Some((names, numbers)) = self.residues else { return true };
        let name = |at: usize| names.indices[at] as usize;
        let chain = |at: usize| self.frame.chains.as_ref().map(|chains| chains.indices[at]);
        let residue = |at: usize| (name(at), numbers[at].to_bits(), chain(at));
        if residue(a) == residue(b) {
            return true;
        }
        if self.is_water[name(a)] || self.is_water[name(b)] {
            return false;
        }
        // Beads are as near those of the next molecule as their own, so only their order in the file tells.
        let is_alone = |at: usize| {
            let mut beside = [at.wrapping_sub(1), at + 1].into_iter().filter(|&other| other < numbers.len());
            !self.is_polymer[name(at)] && beside.all(|other| residue(other) != residue(at))
        };
        self.are_atoms || a.abs_diff(b) == 1 && chain(a) == chain(b) || is_alone(a) && is_alone(b)
    }
}
