//! A vector at each particle.

use super::{Look, Told};
use crate::{Result, figure::model::Kept, stage::Stage};

pub(super) fn draw(_look: &Look, _kept: &Kept, _told: &mut Told, _stage: &mut Stage) -> Result<()> {
    Ok(())
}
