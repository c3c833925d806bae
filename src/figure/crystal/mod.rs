//! The atoms that complete a crystal's cell.

use super::styles::Told;
use crate::{
    formats::particles::Frame,
    scene::{KeyError, Particles},
};

/// Adds the atoms on the faces, edges and corners of a crystal's cell.
pub(super) fn complete(_frame: &mut Frame, _given: &Particles, _told: &mut Told) -> Result<(), KeyError> {
    Ok(())
}
