//! Picture files: PNG, JPEG, PPM, PFM, BMP, TGA, WebP, Radiance HDR and OpenEXR.

mod openexr;
mod pfm;
mod raster;

use crate::{Error, Result, limits, stage::Picture};
use std::path::Path;

/// What the integers in a picture file mean. Floating-point files are always linear.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Encoding {
    /// Colours on the sRGB curve.
    Srgb,
    /// Plain fractions, as in a map of normals or roughness.
    Linear,
}

/// Reads a picture file, whatever its extension.
pub fn read(path: &Path, encoding: Encoding) -> Result<Picture> {
    decode(&super::source::read_file(path)?, encoding).map_err(|error| error.in_file(path))
}

/// Decodes the bytes of a picture file. Eight-bit files stay as bytes; all others become linear floats.
pub fn decode(bytes: &[u8], encoding: Encoding) -> Result<Picture> {
    match bytes {
        [0x76, 0x2f, 0x31, 0x01, ..] => openexr::decode(bytes),
        [b'P', b'F' | b'f', space, ..] if space.is_ascii_whitespace() => pfm::decode(bytes),
        _ => raster::decode(bytes, encoding),
    }
}

/// Whether the bytes are those of a format that stores linear floats, where [`Encoding`] has no say.
pub fn holds_floats(bytes: &[u8]) -> bool {
    matches!(bytes, [0x76, 0x2f, 0x31, 0x01, ..] | [b'P', b'F' | b'f', ..] | [b'#', b'?', ..])
}

/// Refuses a size that is empty, that `file_bytes` could not encode, or that memory cannot hold.
fn check_size(width: u64, height: u64, bytes_each: u64, file_bytes: usize) -> Result<()> {
    /// No encoder in use packs more texels than this into a byte, even for a picture of one colour.
    const DENSEST: u64 = 1 << 16;
    let what = format!("a picture of {width}x{height}");
    let side = 1..=u64::from(limits::MAX_SIDE);
    if !side.contains(&width) || !side.contains(&height) {
        return Err(Error::new(format!("{what} is empty or too large"))
            .help(format!("each side must have from 1 to {} pixels", limits::MAX_SIDE)));
    }
    if width * height > (DENSEST * file_bytes as u64).max(1 << 24) {
        return Err(damaged(format!("{file_bytes} bytes cannot hold {what}")));
    }
    limits::check_memory(width * height * bytes_each, &what)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the picture cannot be read: {cause}")).help("copy it again, or save it as PNG or EXR")
}
