//! Particles with three radii.

use super::{Look, Told};
use crate::{
    Result,
    figure::{Context, model::Kept},
    stage::Stage,
};

pub(super) fn draw(_look: &Look, _kept: &Kept, _told: &mut Told, _stage: &mut Stage) -> Result<()> {
    Ok(())
}

/// Whether they take the place of spheres.
pub(super) fn apply(_context: &Context) -> bool {
    false
}
