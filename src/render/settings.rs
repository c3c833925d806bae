//! How paths are traced.

/// Everything but the world, the camera and the picture's size that decides a sample's value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// Ray segments in a path: 1 sees only lights and sky, 2 adds direct light.
    pub max_depth: u32,
    /// Changes the noise.
    pub seed: u64,
    /// What a sample measures.
    pub integrator: Integrator,
    /// If false, every sample goes through its pixel's centre.
    pub antialias: bool,
    /// Scales down any sample whose largest channel is above this. It removes fireflies, and energy with them.
    pub clamp: Option<f32>,
    /// Makes glossy surfaces matt for paths that have scattered widely. It removes sparkle, and is slightly biased.
    pub regularize: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// What a sample measures. A ray that hits nothing gives the background in all of them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Integrator {
    /// Radiance.
    Path,
    /// `(normal + 1) / 2`.
    Normals,
    /// The cosine-weighted share of directions that are open.
    AmbientOcclusion {
        /// Shapes farther than this do not occlude; it may be infinite.
        distance: f64,
    },
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_depth: 50,
            seed: 0,
            integrator: Integrator::Path,
            antialias: true,
            clamp: None,
            regularize: false,
            _non_exhaustive: (),
        }
    }
}
