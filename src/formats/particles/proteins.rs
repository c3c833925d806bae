//! What a file says of its proteins beside their atoms.

/// The facts of a frame's proteins.
#[derive(Debug, Clone, Default)]
pub struct Proteins {
    /// Whether the structure is predicted, and has its confidence (pLDDT) in place of B-factors.
    pub has_plddt: bool,
}
