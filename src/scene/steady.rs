//! The keys of `[[particles]]` that hold molecules together and keep a movie still.

use super::Expression;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
        self.center.iter().chain(&self.fit).flat_map(Expression::columns).collect()
    }
}
