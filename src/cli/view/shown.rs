//! What a picture shows.

use spherule::{
    Result, SimdLevel, World, figure::Legend, render::Renderer, render::Settings, scene::Scene, stage::Camera,
};
use std::sync::Arc;

/// One frame of a scene, built. It serves any camera and size.
#[derive(Clone)]
pub struct Loaded {
    pub scene: Arc<Scene>,
    pub frame: usize,
    pub world: Arc<World>,
    /// The scene's own camera.
    pub camera: Camera,
    pub settings: Settings,
    pub legends: Vec<Legend>,
    pub warnings: Vec<String>,
}

impl Loaded {
    /// Whether the scene moves its camera from frame to frame.
    pub fn is_animated(&self) -> bool {
        self.scene.animation.turntable != 0.0 || !self.scene.keyframes.is_empty()
    }
}

/// All that decides a picture.
#[derive(Clone)]
pub struct Shown {
    pub loaded: Arc<Loaded>,
    pub camera: Camera,
    pub size: [u32; 2],
    /// Rises whenever another field changes.
    pub version: u64,
}

impl Shown {
    pub fn renderer(&self, simd: SimdLevel) -> Result<Renderer<'_>> {
        Ok(Renderer::new(&self.loaded.world, &self.camera, &self.loaded.settings)?.with_simd(simd))
    }
}
