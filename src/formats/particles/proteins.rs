//! What a file says of its proteins beside their atoms.

use std::sync::Arc;

/// The facts of a frame's proteins.
#[derive(Debug, Clone, Default)]
pub struct Proteins {
    /// Whether the structure is predicted, and has its confidence (pLDDT) in place of B-factors.
    pub has_plddt: bool,
    /// The helices and strands that the file lists.
    pub segments: Arc<[Segment]>,
}

/// A kind of secondary structure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Structure {
    /// Neither of the others.
    #[default]
    Coil,
    /// An α, 3₁₀ or π helix.
    Helix,
    /// A strand of a β-sheet.
    Strand,
}

/// One helix or strand.
#[derive(Debug, Clone, PartialEq)]
pub struct Segment {
    /// Which of them it is.
    pub structure: Structure,
    /// A name in [`Frame::chains`](super::Frame::chains), or empty if there are none.
    pub chain: String,
    /// Its first residue.
    pub first: ResidueId,
    /// Its last residue.
    pub last: ResidueId,
}

/// What tells apart the residues of one chain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResidueId {
    number: i64,
    insertion: Option<u8>,
}

impl ResidueId {
    /// From its number and its insertion code, which may be empty.
    pub fn new(number: f64, insertion: &[u8]) -> Self {
        Self { number: number as i64, insertion: insertion.first().copied() }
    }
}
