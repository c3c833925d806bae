//! The keys of `[[particles]]` that name particles on the picture.

use super::Expression;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which particles are named.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Labelling {
    /// Names these atoms or residues.
    pub label: Option<Expression>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Labelling {
    /// The numeric columns that it may read.
    pub(crate) fn columns(&self) -> Vec<String> {
        self.label.iter().flat_map(Expression::columns).collect()
    }
}
