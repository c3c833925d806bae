//! Telling mesh formats apart.

use crate::formats::text;
use std::path::Path;

/// A format of mesh files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Wavefront OBJ, with MTL materials.
    Obj,
    /// Stanford PLY, which may also hold a point cloud: see [`has_faces`](crate::formats::ply::has_faces).
    Ply,
    /// STL, as text or binary.
    Stl,
    /// glTF 2.0, as JSON or GLB.
    Gltf,
}

impl Format {
    /// Its name, for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Obj => "OBJ",
            Self::Ply => "PLY",
            Self::Stl => "STL",
            Self::Gltf => "glTF",
        }
    }

    /// The format of a file of `len` bytes that starts with `head`, if these leave no doubt.
    pub fn from_content(head: &[u8], len: u64) -> Option<Self> {
        let holds = |word: &[u8]| memchr::memmem::find(&head.to_ascii_lowercase(), word).is_some();
        let first_word = text::words(head).next()?;
        let starts = |word: &str| first_word.eq_ignore_ascii_case(word.as_bytes());
        if starts("ply") {
            Some(Self::Ply)
        } else if head.starts_with(b"glTF") || first_word[0] == b'{' && (holds(b"\"asset\"") || holds(b"\"accessors\""))
        {
            Some(Self::Gltf)
        } else if is_binary_stl(head, len) || starts("solid") && holds(b"facet") && holds(b"vertex") {
            Some(Self::Stl)
        } else {
            is_obj(head).then_some(Self::Obj)
        }
    }

    /// The format that a file's extension names, in any letter case and before any `.gz`.
    pub fn from_extension(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
            "obj" => Some(Self::Obj),
            "ply" => Some(Self::Ply),
            "stl" => Some(Self::Stl),
            "gltf" | "glb" | "vrm" => Some(Self::Gltf),
            _ => None,
        }
    }
}

/// Whether the count in the header of a binary STL file accounts for its length exactly.
pub(super) fn is_binary_stl(head: &[u8], len: u64) -> bool {
    let count = head.get(80..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_le_bytes(bytes));
    count.is_some_and(|count| count > 0 && len == 84 + 50 * u64::from(count))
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
