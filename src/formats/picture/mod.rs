//! Picture files: PNG, JPEG, PPM, PFM, BMP, TGA, WebP, Radiance HDR and OpenEXR.

mod codecs;
mod openexr;
mod pfm;
mod raster;
mod repair;

use super::source::read_file;
use crate::{
    Error, ErrorKind, Result, limits,
    stage::{Picture, Texels},
};
use std::path::Path;

/// What the integers in a picture file mean. Floating-point files are always linear.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Encoding {
    /// Colours on the sRGB curve.
    Srgb,
    /// Plain fractions, as in a map of normals or roughness.
    Linear,
}

/// What a picture is read for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// To be seen as a viewer shows it.
    Showing,
    /// To lie under texture coordinates that count the rows as they are stored.
    Mapping,
    /// To be compared with another: only the pixels that it holds, and with every flaw.
    Comparing,
}

/// Reads a picture file, whatever its extension, as [`decode`] does its bytes.
pub fn read(path: &Path, encoding: Encoding) -> Result<Picture> {
    decode(&read_file(path)?, encoding).map_err(|error| error.in_file(path))
}

/// Decodes the bytes of a picture file. Eight-bit files stay as bytes; all others become linear floats, each finite
/// and not negative. A photograph is turned as its EXIF says, and an EXR picture is its display window.
pub fn decode(bytes: &[u8], encoding: Encoding) -> Result<Picture> {
    decode_for(Purpose::Showing, bytes, encoding)
}

/// Like [`read`], but a photograph is not turned.
pub fn read_as_stored(path: &Path, encoding: Encoding) -> Result<Picture> {
    decode_as_stored(&read_file(path)?, encoding).map_err(|error| error.in_file(path))
}

/// Like [`decode`], but a photograph is not turned.
pub fn decode_as_stored(bytes: &[u8], encoding: Encoding) -> Result<Picture> {
    decode_for(Purpose::Mapping, bytes, encoding)
}

/// The values in a picture file, with no curve undone and none repaired. An EXR picture is its data window.
pub fn decode_values(bytes: &[u8]) -> Result<Picture> {
    decode_for(Purpose::Comparing, bytes, Encoding::Linear)
}

fn decode_for(purpose: Purpose, bytes: &[u8], encoding: Encoding) -> Result<Picture> {
    let mut picture = match bytes {
        [0x76, 0x2f, 0x31, 0x01, ..] => openexr::decode(bytes, purpose),
        [b'P', b'F' | b'f', space, ..] if space.is_ascii_whitespace() => pfm::decode(bytes),
        _ => codecs::decode(bytes).map(|raster| raster.into_picture(encoding, purpose)),
    }?;
    if let Texels::Float(texels) = &mut picture.texels
        && purpose != Purpose::Comparing
    {
        repair::repair(texels, picture.width as usize);
    }
    Ok(picture)
}

/// Whether the bytes are those of a format that stores linear floats, where [`Encoding`] has no say.
pub fn holds_floats(bytes: &[u8]) -> bool {
    matches!(bytes, [0x76, 0x2f, 0x31, 0x01, ..] | [b'P', b'F' | b'f', ..] | [b'#', b'?', ..])
}

/// Refuses a size that is empty, that `file_bytes` could not encode, or that memory cannot hold.
fn check_size(width: u64, height: u64, bytes_each: u64, file_bytes: usize) -> Result<()> {
    /// No encoder in use packs more texels than this into a byte, but for WebP of one colour.
    const DENSEST: u64 = 1 << 16;
    /// Any file may hold a texture of 8192x8192.
    const ALWAYS_ALLOWED: u64 = 1 << 26;
    check_sides(width, height)?;
    if width * height > (DENSEST * file_bytes as u64).max(ALWAYS_ALLOWED) {
        return Err(damaged(format!("{file_bytes} bytes cannot hold a picture of {width}x{height}")));
    }
    check_room(width, height, bytes_each)
}

/// Refuses a size that is empty, or that memory cannot hold.
fn check_room(width: u64, height: u64, bytes_each: u64) -> Result<()> {
    check_sides(width, height)?;
    limits::check_memory(width * height * bytes_each, &format!("a picture of {width}x{height}"))
}

fn check_sides(width: u64, height: u64) -> Result<()> {
    if [width, height].iter().all(|side| (1..=u64::from(limits::MAX_SIDE)).contains(side)) {
        return Ok(());
    }
    Err(Error::new(format!("a picture of {width}x{height} is empty or too large"))
        .with_kind(ErrorKind::Limit)
        .help(format!("each side must have from 1 to {} pixels", limits::MAX_SIDE)))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the picture cannot be read: {cause}"))
        .with_kind(ErrorKind::Data)
        .help("copy it again, or save it as PNG or EXR")
}
