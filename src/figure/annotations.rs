//! What a figure gives to be written on the picture.

use super::{Context, Legend, model::Kept, styles::Look};
use crate::scene::{KeyError, Particles};

/// The annotations of one `[[particles]]` table.
#[derive(Debug, Clone, Default)]
pub struct Annotations {
    /// Its colour bars.
    pub legends: Vec<Legend>,
}

impl Annotations {
    /// Adds what explains the colours of one layer.
    pub(super) fn add_layer(&mut self, look: &Look, _kept: &Kept) {
        self.legends.extend(look.scheme.legend.clone());
    }

    /// Adds what the frame itself says.
    pub(super) fn add_frame(&mut self, _context: &Context, _given: &Particles) -> Result<(), KeyError> {
        Ok(())
    }
}
