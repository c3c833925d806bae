//! Blender's use of MTL, whose Phong keywords stand for the inputs of its principled material.

use super::library::Entry;
use crate::{formats::text, stage::Rgb};

/// Whether a library starts as `# Blender 4.2.0 MTL File`. Older exporters, which state no version, use other scales.
pub(super) fn wrote(library: &[u8]) -> bool {
    let words: Vec<&[u8]> = text::words(library).take(3).collect();
    matches!(words[..], [b"#", b"Blender", [b'0'..=b'9', ..]])
}

/// Restates `entry` in the keywords for roughness, metal and transmission.
pub(super) fn restore(entry: &mut Entry) {
    let roughness = entry.number("ns").map(|exponent| 1.0 - (exponent / 1000.0).min(1.0).sqrt());
    // These models mark a metal, opaque or not. They never mean glass.
    let is_metal = matches!(entry.number("illum"), Some(3.0 | 6.0));
    let metallic = entry.number("ka").filter(|_| is_metal);
    if is_metal {
        entry.values.remove("illum");
    }
    for (keyword, value) in [("pr", roughness), ("pm", metallic)] {
        if let Some(value) = value {
            entry.values.entry(keyword.into()).or_insert(Rgb::splat(value));
        }
    }
    for (keyword, written) in [("map_pr", "map_ns"), ("map_pm", "map_refl")] {
        if let Some(map) = entry.maps.remove(written) {
            entry.maps.entry(keyword.into()).or_insert(map);
        }
    }
    entry.transmission = entry.number("tf").unwrap_or(0.0).min(1.0);
}
