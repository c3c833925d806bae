//! Numbers throughout a volume.

use glam::DVec3;

/// A number at each point of a lattice, in the file's coordinates.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    /// The first point.
    pub corner: DVec3,
    /// From a point to the next along each axis.
    pub steps: [DVec3; 3],
    /// How many points there are along each axis.
    pub size: [usize; 3],
    /// All finite. The first axis runs fastest.
    pub values: Vec<f32>,
    /// Whether the first point of each axis follows its last.
    pub is_periodic: bool,
}
