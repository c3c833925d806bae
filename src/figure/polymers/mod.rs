//! The chains of proteins and nucleic acids in a frame, and their secondary structure.

mod atoms;
mod chains;
mod dssp;
mod hydrogen_bonds;
mod ladders;
mod stated;

pub(super) use atoms::NamedAtoms;

use super::Context;
use crate::formats::particles::{Frame, Structure};
use std::{ops::Range, sync::OnceLock};

/// What a chain is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Polymer {
    Protein,
    Nucleic,
}

/// An amino acid or a nucleotide in a chain.
#[derive(Clone)]
pub(super) struct Monomer {
    pub atoms: Range<usize>,
    pub kind: Polymer,
    /// The atom that stands for it: an alpha carbon, a sugar's C4′, or a bead.
    pub guide: usize,
    /// Whether it is bonded to the one before, be it through a face of the cell.
    pub is_joined: bool,
    /// 0 at the start of its chain and 1 at the end.
    along_chain: f32,
}

/// The secondary structure at one monomer.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) struct Assignment {
    pub structure: Structure,
    /// Whether a helix or strand starts here although the monomer before may be in another.
    pub is_first: bool,
}

/// The monomers of a frame, in the file's order.
pub(super) struct Polymers {
    pub monomers: Vec<Monomer>,
    /// For each atom, one more than the index of its monomer, or 0. A cap counts as the monomer that it closes.
    owners: Vec<u32>,
    /// A word for each distinct name of an atom.
    names: Vec<u64>,
    angstrom: f32,
    secondary: OnceLock<Vec<Assignment>>,
}

impl Polymers {
    /// With `is_trace`, each particle is an alpha carbon, whatever it is called.
    pub fn of(context: &Context, is_trace: bool) -> Self {
        let frame = context.frame;
        let angstrom = context.spacing().angstrom;
        let names = atoms::codes(frame);
        let chains::Chains { monomers, caps } =
            chains::find(&NamedAtoms::new(frame, &names, angstrom), context.residues(), is_trace);
        let mut owners = vec![0; if monomers.is_empty() { 0 } else { frame.spheres.len() }];
        for (owner, atoms) in monomers.iter().map(|monomer| monomer.atoms.clone()).enumerate().chain(caps) {
            owners[atoms].fill(owner as u32 + 1);
        }
        Self { monomers, owners, names, angstrom, secondary: OnceLock::new() }
    }

    /// The atoms of the `frame` that it was made of.
    pub fn atoms<'a>(&'a self, frame: &'a Frame) -> NamedAtoms<'a> {
        NamedAtoms::new(frame, &self.names, self.angstrom)
    }

    /// None for an atom that is in no chain.
    #[inline]
    pub fn kind(&self, atom: usize) -> Option<Polymer> {
        self.owner(atom).map(|owner| self.monomers[owner].kind)
    }

    /// 0 in the first residue of the atom's chain, and 1 in the last.
    #[inline]
    pub fn along_chain(&self, atom: usize) -> Option<f32> {
        self.owner(atom).map(|owner| self.monomers[owner].along_chain)
    }

    /// None for an atom that is in no protein.
    #[inline]
    pub fn structure(&self, frame: &Frame, atom: usize) -> Option<Structure> {
        let owner = self.owner(atom).filter(|&owner| self.monomers[owner].kind == Polymer::Protein)?;
        Some(self.secondary(frame)[owner].structure)
    }

    /// That of each monomer, as the file states it or else as DSSP finds it. The first call does parallel work, so it
    /// must not be made from a parallel loop.
    pub fn secondary(&self, frame: &Frame) -> &[Assignment] {
        self.secondary.get_or_init(|| {
            stated::assign(frame, &self.monomers).unwrap_or_else(|| dssp::assign(&self.atoms(frame), &self.monomers))
        })
    }

    /// A letter for each amino acid: `H` for a helix, `E` for a strand and `C` for the rest.
    pub fn letters(&self, frame: &Frame) -> String {
        let all = self.monomers.iter().zip(self.secondary(frame));
        let letter = |(_, assignment): (_, &Assignment)| match assignment.structure {
            Structure::Helix => 'H',
            Structure::Strand => 'E',
            Structure::Coil => 'C',
        };
        all.filter(|(monomer, _)| monomer.kind == Polymer::Protein).map(letter).collect()
    }

    #[inline]
    fn owner(&self, atom: usize) -> Option<usize> {
        (*self.owners.get(atom)? as usize).checked_sub(1)
    }
}
