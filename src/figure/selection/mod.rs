//! The particles that a selection in words matches.

use super::Context;
use crate::{Error, Result, scene::Expression};

/// Whether each particle matches. In a strict context, matching none is an error.
pub(super) fn matching(context: &Context, expression: &Expression) -> Result<Vec<bool>> {
    match expression.0.trim() {
        "all" => Ok(vec![true; context.frame.spheres.len()]),
        _ => Err(Error::new("only `all` is understood")),
    }
}
