//! A stage compiled for tracing.

use crate::{
    Result,
    stage::{Bounds, Stage},
};

/// A stage compiled for tracing: f32 lanes in trees. It depends on neither camera nor settings.
pub struct World {
    bounds: Bounds,
}

impl World {
    /// Builds the trees on the current rayon pool, consuming the stage's bulk data as it goes.
    pub fn compile(stage: Stage) -> Result<Self> {
        Ok(Self { bounds: stage.bounds() })
    }

    /// A box around every shape, in the scene's coordinates.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }
}
