//! The keys of `[[particles]]` that hold molecules together and keep a movie still.

use super::{Expression, MOLECULE_COLUMNS, RESIDUE_COLUMN};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The column by which a particle is known from frame to frame.
pub(crate) const ID_COLUMN: &str = "id";
/// How often a particle has been wrapped along each edge of the cell.
pub(crate) const IMAGE_COLUMNS: [&str; 3] = ["ix", "iy", "iz"];

/// What is done to each frame before it is drawn.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Steady {
    /// Joins what the periodic cell splits; it does by default.
    pub whole: Option<bool>,
    /// Moves these particles to the middle of the cell.
    pub center: Option<Expression>,
    /// Superposes these particles on their places in frame 0.
    pub fit: Option<Expression>,
    /// Averages the places of this many frames.
    #[schemars(range(min = 1))]
    pub smooth: Option<u32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Steady {
    /// The numeric columns that it may read.
    pub(crate) fn columns(&self) -> Vec<String> {
        let groups = MOLECULE_COLUMNS.into_iter().chain([RESIDUE_COLUMN]).filter(|_| self.whole != Some(false));
        let own = groups.chain(self.follows_particles().then_some(ID_COLUMN)).map(str::to_owned);
        own.chain(self.center.iter().chain(&self.fit).flat_map(Expression::columns)).collect()
    }

    /// Whether a frame depends on others.
    pub(crate) fn follows_particles(&self) -> bool {
        self.fit.is_some() || self.smooth.is_some_and(|frames| frames > 1)
    }
}
