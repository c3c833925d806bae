//! Which atoms make up each residue.

use super::data::column;
use crate::{
    formats::particles::{Frame, Labels},
    parallel,
    scene::RESIDUE_COLUMN,
};
use std::ops::Range;

/// The residues of a frame in the file's order: runs of atoms with one chain, number, insertion code and name.
pub(super) struct Residues {
    /// The first atom of each, and then the number of atoms.
    starts: Vec<u32>,
}

/// Each atom's residue number, if the file has them and they were read.
pub(super) fn numbers(frame: &Frame) -> Option<&[f64]> {
    column(frame, RESIDUE_COLUMN)
}

impl Residues {
    /// None if the file has no residues.
    pub fn of(frame: &Frame) -> Option<Self> {
        let numbers = numbers(frame);
        if numbers.is_none() && frame.residues.is_none() {
            return None;
        }
        let labels: Vec<&Labels> =
            [&frame.residues, &frame.chains, &frame.insertions, &frame.subunits].into_iter().flatten().collect();
        let is_first = |at: usize| {
            at == 0
                || labels.iter().any(|labels| labels.indices[at] != labels.indices[at - 1])
                || numbers.is_some_and(|numbers| numbers[at].to_bits() != numbers[at - 1].to_bits())
        };
        let mut starts = parallel::gather(frame.spheres.len(), |at| is_first(at).then_some(at as u32));
        starts.push(frame.spheres.len() as u32);
        Some(Self { starts })
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn atoms(&self, residue: usize) -> Range<usize> {
        self.starts[residue] as usize..self.starts[residue + 1] as usize
    }

    pub fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.count()).map(|residue| self.atoms(residue))
    }
}
