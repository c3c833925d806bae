//! The polyhedron of each cation's neighbours.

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
