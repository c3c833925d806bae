//! What each residue is drawn as.

use crate::{
    figure::polymers::{Assignment, Monomer, NamedAtoms, Polymer},
    formats::particles::Structure,
};

/// The shape of one residue.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Loop,
    /// The first residue of a helix, which widens from a loop.
    HelixStart,
    Helix,
    HelixEnd,
    Strand,
    /// The last residue of a strand.
    Arrowhead,
    /// A tube through alpha carbons or beads alone.
    Trace,
    Nucleic,
}

impl Form {
    pub fn structure(self) -> Structure {
        match self {
            Self::HelixStart | Self::Helix | Self::HelixEnd => Structure::Helix,
            Self::Strand | Self::Arrowhead => Structure::Strand,
            Self::Loop | Self::Trace | Self::Nucleic => Structure::Coil,
        }
    }
}

/// Those of an unbroken stretch of `monomers`.
pub(super) fn assign(atoms: &NamedAtoms, monomers: &[Monomer], secondary: &[Assignment]) -> Vec<Form> {
    if monomers[0].kind == Polymer::Nucleic {
        return vec![Form::Nucleic; monomers.len()];
    }
    if monomers.iter().all(|monomer| atoms.find(&monomer.atoms, "C").is_none()) {
        return vec![Form::Trace; monomers.len()];
    }
    let mut forms = Vec::with_capacity(monomers.len());
    for segment in secondary.chunk_by(|last, next| last.structure == next.structure && !next.is_first) {
        let [first, middle, last] = match segment[0].structure {
            Structure::Helix if segment.len() > 1 => [Form::HelixStart, Form::Helix, Form::HelixEnd],
            Structure::Strand if segment.len() > 1 => [Form::Strand, Form::Strand, Form::Arrowhead],
            _ => [Form::Loop; 3],
        };
        forms.extend((1..segment.len()).map(|at| if at == 1 { first } else { middle }).chain([last]));
    }
    forms
}
