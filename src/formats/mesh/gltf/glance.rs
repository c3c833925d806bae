//! What a glTF file may have, told without parsing it or reading its buffers.

use crate::{
    Result,
    formats::{input::Input, source},
};
use memchr::memmem;
use std::path::Path;

/// The header of a GLB file and of its first chunk, which is the JSON.
const HEADERS: usize = 20;

/// Whether its JSON mentions cameras, and whether it mentions lights.
pub(crate) fn cameras_and_lights(path: &Path) -> Result<[bool; 2]> {
    let mentions = |json: &[u8]| [&b"\"cameras\""[..], b"\"lights\""].map(|key| memmem::find(json, key).is_some());
    let mut input = Input::binary(path)?;
    match *input.peek(HEADERS)? {
        [b'g', b'l', b'T', b'F', _, _, _, _, _, _, _, _, a, b, c, d, ..] => {
            Ok(mentions(input.peek(HEADERS + u32::from_le_bytes([a, b, c, d]) as usize)?))
        }
        _ => Ok(mentions(&source::read_all(Input::text(path)?)?)),
    }
}
