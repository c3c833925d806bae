//! The records that list helices and strands, and those that say how a structure was found.

use super::{atoms::residue_number, columns};
use crate::formats::{
    particles::{Proteins, ResidueId, Segment, Structure},
    text,
};

/// Programs that write their confidence in place of B-factors.
const PREDICTORS: [&str; 8] =
    ["alphafold", "colabfold", "esmfold", "openfold", "omegafold", "rosettafold", "plddt", "boltz-"];
/// The class of a polyproline helix, which is as extended as a strand.
const POLYPROLINE: &[u8] = b"10";

/// What the records so far have said.
#[derive(Default)]
pub(super) struct Records {
    segments: Vec<Segment>,
    names_predictor: bool,
    is_experimental: bool,
}

impl Records {
    /// Takes in a HELIX record.
    pub fn add_helix(&mut self, line: &[u8]) {
        if columns(line, 39, 40) != POLYPROLINE {
            self.add(Structure::Helix, columns(line, 19, 20), [22, 34].map(|first| residue(line, first)));
        }
    }

    /// Takes in a SHEET record.
    pub fn add_strand(&mut self, line: &[u8]) {
        self.add(Structure::Strand, columns(line, 21, 22), [23, 34].map(|first| residue(line, first)));
    }

    fn add(&mut self, structure: Structure, chain: &[u8], ends: [Option<ResidueId>; 2]) {
        if let [Some(first), Some(last)] = ends {
            self.segments.push(Segment { structure, chain: text::printable(chain), first, last });
        }
    }

    /// Takes in a title, a remark or another record of the head.
    pub fn add_text(&mut self, line: &[u8]) {
        if let Some(method) = text::after(line, "EXPDTA") {
            self.is_experimental |= !text::holds(method, "model") && !text::holds(method, "predict");
        }
        // An experiment may have started from a prediction, and say so. OpenFold and ESMFold name their templates.
        self.names_predictor |= !self.is_experimental
            && (text::starts_with_word(line, "PARENT") || PREDICTORS.iter().any(|name| text::holds(line, name)));
    }

    pub fn has_plddt(&self) -> bool {
        self.names_predictor && !self.is_experimental
    }

    pub fn finish(self) -> Proteins {
        Proteins { has_plddt: self.has_plddt(), segments: self.segments.into() }
    }
}

/// The residue whose number starts in the column `first`.
fn residue(line: &[u8], first: usize) -> Option<ResidueId> {
    Some(ResidueId::new(residue_number(columns(line, first, first + 3))?, columns(line, first + 4, first + 4)))
}
