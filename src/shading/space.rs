//! The coordinates in which f32 does the tracing.

use glam::{DAffine3, DVec3};

/// The scene's coordinates after a shift and a scale by a power of two.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Space {
    pub origin: DVec3,
    pub scale: f64,
}

impl Space {
    pub fn point(&self, point: DVec3) -> DVec3 {
        (point - self.origin) * self.scale
    }

    pub fn transform(&self) -> DAffine3 {
        DAffine3::from_scale(DVec3::splat(self.scale)) * DAffine3::from_translation(-self.origin)
    }
}
