//! The keys of `[[particles]]` that draw a level of its grid.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a grid of numbers is drawn.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Isosurface {
    /// The level, which is drawn with both signs if the grid has both.
    pub iso: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}
