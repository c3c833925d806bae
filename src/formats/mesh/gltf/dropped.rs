//! Names what a glTF file has that would change the picture and is not drawn.

use super::schema::{Material, Root};
use serde_json::Value;
use std::collections::BTreeSet;

/// Extensions that are read, besides those of materials.
pub(super) const READ: [&str; 6] = [
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
];

/// Parts of the names of extensions that change no still picture, or whose loss is reported where it happens.
const HARMLESS: [&str; 14] = [
    "_materials_",
    "_texture_",
    "_compression",
    "_xmp",
    "_lod",
    "_animation_",
    "_audio",
    "_physics",
    "_interactivity",
    "_node_",
    "_features",
    "_metadata",
    "_RTC",
    "_manifold",
];

/// Extensions of materials that do nothing while this key is absent or zero.
const SWITCHES: [(&str, &str); 4] = [
    ("KHR_materials_anisotropy", "anisotropyStrength"),
    ("KHR_materials_diffuse_transmission", "diffuseTransmissionFactor"),
    ("KHR_materials_dispersion", "dispersion"),
    ("KHR_materials_iridescence", "iridescenceFactor"),
];

/// The warning for a file whose drawn faces have these `materials`, if it needs one.
pub(super) fn warning(root: &Root, materials: &[&Material]) -> Option<String> {
    let is_harmless = |name: &str| READ.contains(&name) || HARMLESS.iter().any(|part| name.contains(part));
    let mut names: BTreeSet<&str> =
        root.extensions_used.iter().map(String::as_str).filter(|it| !is_harmless(it)).collect();
    for material in materials.iter().filter(|material| material.extensions.unlit.is_none()) {
        let extensions = &material.extensions;
        names.extend(extensions.others.iter().filter(|(name, keys)| has_effect(name, keys)).map(|(name, _)| &name[..]));
        if extensions.clearcoat.clearcoat_factor > 0.0 && extensions.clearcoat.clearcoat_normal_texture.is_some() {
            names.insert("the normal maps of clear coats");
        }
    }
    let mut of_instances = root.nodes.iter().flat_map(|node| node.extensions.instancing.attributes.keys());
    if of_instances.any(|name| name.starts_with("_COLOR")) {
        names.insert("the colours of instances");
    }
    (!names.is_empty()).then(|| format!("it is drawn without {}", Vec::from_iter(names).join(", ")))
}

fn has_effect(name: &str, keys: &Value) -> bool {
    match SWITCHES.iter().find(|(known, _)| *known == name) {
        Some((_, switch)) => keys.get(switch).is_some_and(|value| value.as_f64() != Some(0.0)),
        None => !name.contains("_xmp"),
    }
}
