//! A level of the file's grid.

use super::{Context, styles::Told};
use crate::{
    scene::{KeyError, Particles},
    stage::Stage,
};

/// Appends one copy of the surface to `stage`, if the frame has a grid.
pub(super) fn draw(
    _context: &Context,
    _given: &Particles,
    _resolve: &mut dyn FnMut(&crate::scene::MaterialRef) -> crate::Result<crate::stage::Material>,
    _told: &mut Told,
    _stage: &mut Stage,
) -> Result<(), KeyError> {
    Ok(())
}
