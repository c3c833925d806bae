//! Helices, strands and loops.

use super::{Companion, Look, Told};
use crate::{
    Result,
    figure::{Context, model::Kept},
    stage::Stage,
};

pub(super) fn draw(_look: &Look, _kept: &Kept, _told: &mut Told, _stage: &mut Stage) -> Result<()> {
    Ok(())
}

pub(super) fn companions(_context: &Context, _kept: &Kept) -> Result<Vec<Companion>> {
    Ok(Vec::new())
}

/// A letter for each residue of a protein, in the file's order: `H` for a helix, `E` for a strand and `C` for the rest.
pub(in crate::figure) fn secondary(_context: &Context) -> String {
    String::new()
}
