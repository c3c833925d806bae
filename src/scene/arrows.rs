//! The keys of `[[particles]]` that draw a vector at each particle.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How vectors are drawn.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Arrows {
    /// `velocity`, `force`, or the stem of three columns.
    pub arrows: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The numeric columns that arrows and ellipsoids may read.
pub(super) fn columns(_style: &super::Style) -> Vec<String> {
    Vec::new()
}
