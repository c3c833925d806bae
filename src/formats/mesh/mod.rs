//! Mesh files: OBJ, PLY, STL and glTF.

use crate::stage::{Camera, Light, Material, Part};
use std::path::PathBuf;

/// What a mesh file holds, in the file's own axes and unit.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// Its meshes and where their copies stand. Their material numbers index `materials`.
    pub parts: Vec<Part>,
    /// Its materials, with a sensible one for faces that name none.
    pub materials: Vec<Material>,
    /// Its cameras.
    pub cameras: Vec<Camera>,
    /// Its lights.
    pub lights: Vec<Light>,
    /// The other files that were read for it.
    pub companions: Vec<PathBuf>,
    /// What the user should know, such as the name of a missing texture.
    pub warnings: Vec<String>,
}
