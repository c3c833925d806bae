//! How finely a cartoon is cut into triangles.

/// The most residues that get each level. Beyond the last, a residue is a pixel or two wide.
const LEVELS: [(usize, Detail); 4] = [
    (1_000, Detail { steps: 12, quarter: 5 }),
    (4_000, Detail { steps: 8, quarter: 4 }),
    (16_000, Detail { steps: 6, quarter: 3 }),
    (60_000, Detail { steps: 4, quarter: 2 }),
];
const COARSEST: Detail = Detail { steps: 3, quarter: 1 };

#[derive(Clone, Copy)]
pub(super) struct Detail {
    /// The steps along one residue.
    pub steps: usize,
    /// The vertices in a quarter of a cross-section.
    pub quarter: usize,
}

impl Detail {
    pub fn of(residues: usize) -> Self {
        LEVELS.into_iter().find(|&(most, _)| residues <= most).map_or(COARSEST, |(_, detail)| detail)
    }
}
