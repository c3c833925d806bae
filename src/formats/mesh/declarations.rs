//! The declarations of OBJ and glTF.

use super::{gltf, obj};
use crate::{
    formats::{Content, Format, Sign, text},
    scene::Axis,
};

pub(super) const OBJ: Format = Format {
    name: "OBJ",
    extensions: &["obj"],
    up: Axis::Y,
    sign: Sign::Start(|head, _| is_obj(head)),
    content: Content::Mesh(obj::read),
};

pub(super) const GLTF: Format = Format {
    name: "glTF",
    extensions: &["gltf", "glb", "vrm"],
    up: Axis::Y,
    sign: Sign::Start(|head, _| is_gltf(head)),
    content: Content::Mesh(gltf::read),
};

fn is_gltf(head: &[u8]) -> bool {
    let is_json = text::words(head).next().is_some_and(|word| word[0] == b'{');
    head.starts_with(b"glTF") || is_json && (text::holds(head, "\"asset\"") || text::holds(head, "\"accessors\""))
}

/// Whether a vertex comes before any line that OBJ does not have.
fn is_obj(head: &[u8]) -> bool {
    for line in head.split(|byte| matches!(byte, b'\n' | b'\r')) {
        let mut words = text::words(line);
        match words.next() {
            Some(b"v") => return words.filter_map(text::number).count() >= 3,
            None | Some([b'#', ..] | b"mtllib" | b"usemtl" | b"o" | b"g" | b"s" | b"vn" | b"vt") => {}
            Some(_) => return false,
        }
    }
    false
}
