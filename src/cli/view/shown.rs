//! What a picture shows.

use crate::{
    Result, SimdLevel, World,
    output::{Annotations, Legend},
    render::Renderer,
    render::Settings,
    scene::Scene,
    stage::Camera,
};
use glam::DVec3;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

/// One frame of a scene, built. It serves any camera and size.
#[derive(Clone)]
pub struct Loaded {
    pub scene: Arc<Scene>,
    pub frame: usize,
    /// Whether its models are animated, and if so whether frame 0 is posed rather than at rest.
    pub is_posed: Option<bool>,
    pub world: Arc<World>,
    /// The scene's own camera.
    pub camera: Camera,
    /// The place from which the way to its focus is open.
    pub eye: DVec3,
    pub settings: Settings,
    pub legends: Vec<Legend>,
    pub annotations: Annotations,
}

impl Loaded {
    /// Whether the user has edited the camera since `old`. Framing that follows the subject is no edit.
    pub fn has_other_camera_than(&self, old: &Self) -> bool {
        let is_from_file = self.scene.camera.file_camera.is_some() && !self.scene.moves_camera();
        self.scene.camera != old.scene.camera
            || self.scene.keyframes != old.scene.keyframes
            || self.scene.animation.turntable != old.scene.animation.turntable
            || is_from_file && self.frame == old.frame && self.camera != old.camera
    }
}

/// All that decides a picture.
#[derive(Clone)]
pub struct Shown {
    pub loaded: Arc<Loaded>,
    pub camera: Camera,
    pub size: [u32; 2],
    /// The scene's crop, at the scene's size.
    pub crop: Option<[u32; 4]>,
    /// Set once its window shows something else or is closed. Workers read it without a lock.
    pub outdated: Arc<AtomicBool>,
}

impl Shown {
    pub fn is_current(&self) -> bool {
        !self.outdated.load(Relaxed)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.loaded, &other.loaded)
            && self.camera == other.camera
            && self.size == other.size
            && self.crop == other.crop
    }

    /// The width and height of the picture after its crop.
    pub fn cropped_size(&self) -> [u32; 2] {
        self.crop.map_or(self.size, |[_, _, width, height]| [width, height])
    }

    pub fn renderer(&self, simd: SimdLevel) -> Result<Renderer<'_>> {
        Ok(Renderer::new(&self.loaded.world, &self.camera, &self.loaded.settings)?.with_simd(simd))
    }
}
