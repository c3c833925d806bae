//! The parts of glTF's JSON that a picture needs. All else is passed over.

use crate::{Error, Result};
use std::collections::BTreeMap;

/// Declares structs whose keys are in camel case and may all be absent.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $type),* }
    )*};
}

mod animation;
mod material;
mod storage;
mod texture;

pub use animation::*;
pub use material::*;
pub use storage::*;
pub use texture::*;

/// Accessors by the name of what they hold.
pub type Attributes = BTreeMap<String, usize>;

objects! {
    Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        cameras: Vec<Camera>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        extensions: RootExtensions,
    }
    Asset { generator: serde_json::Value }
    RootExtensions {
        #[serde(rename = "KHR_lights_punctual")] lights: Lights,
        #[serde(rename = "KHR_materials_variants")] variants: Variants,
    }
    Variants { variants: Vec<Variant>, mappings: Vec<Mapping> }
    Variant { name: Option<String> }
    Mapping { material: usize, variants: Vec<usize> }
    Lights { lights: Vec<Light> }
    Light {
        #[serde(rename = "type")] kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f64>,
        spot: Spot,
    }
    Spot { inner_cone_angle: f64, outer_cone_angle: Option<f64> }
    Camera { perspective: Option<Perspective>, orthographic: Option<Orthographic> }
    Perspective { yfov: f64, aspect_ratio: Option<f64>, znear: f64, zfar: Option<f64> }
    Orthographic { xmag: f64, ymag: f64, znear: f64, zfar: Option<f64> }

    Scene { nodes: Vec<usize> }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: [f64; 4],
        scale: Option<[f64; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
        camera: Option<usize>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] light: NodeLight,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Instancing,
        #[serde(rename = "KHR_node_visibility")] visibility: Visibility,
    }
    NodeLight { light: Option<usize> }
    Instancing { attributes: Attributes }
    Visibility { visible: Option<bool> }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco>,
        #[serde(rename = "KHR_materials_variants")] variants: Variants,
    }
}

/// The item at `index` in the file's list of `what`.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| invalid(format!("{what} {index} is used, and the file has {}", items.len())))
}

/// The error for a file that breaks the specification.
pub(super) fn invalid(message: impl std::fmt::Display) -> Error {
    Error::new(message).help("the file is damaged or cut off: copy or export it again")
}
