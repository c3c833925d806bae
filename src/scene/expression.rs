//! Selections as text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A selection as text, such as `protein and chain A`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Expression(pub String);

impl Expression {
    /// The numeric columns that it may read.
    pub(crate) fn columns(&self) -> Vec<String> {
        vec![super::RESIDUE_COLUMN.to_owned()]
    }
}
