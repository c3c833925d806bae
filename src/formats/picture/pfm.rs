//! Portable float maps.

use super::{check_size, damaged};
use crate::{
    Result,
    stage::{Picture, Texels},
};

pub(super) fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut rest = &bytes[2..];
    let mut next = || {
        rest = rest.trim_ascii_start();
        let word = rest.split_off(..rest.iter().position(u8::is_ascii_whitespace)?)?;
        str::from_utf8(word).ok()
    };
    let mut header =
        || Some((next()?.parse::<u32>().ok()?, next()?.parse::<u32>().ok()?, next()?.parse::<f32>().ok()?));
    let (width, height, scale) = header().ok_or_else(|| damaged("the PFM header needs a width, height and scale"))?;
    check_size(width.into(), height.into(), 16, bytes.len())?;
    let texel_size = if bytes[1] == b'F' { 12 } else { 4 };
    let row_size = width as usize * texel_size;
    let size = row_size * height as usize;
    let header_end = if rest.starts_with(b"\r\n") && rest.len() > size + 1 { 2 } else { 1 };
    let data = rest.get(header_end..header_end + size).ok_or_else(|| damaged("the PFM file is cut off"))?;
    // The scale's sign gives the byte order, and the bottom row comes first.
    let number = |bytes| if scale < 0.0 { f32::from_le_bytes(bytes) } else { f32::from_be_bytes(bytes) };
    let texels = data.chunks_exact(row_size).rev().flat_map(|row| row.chunks_exact(texel_size)).map(|texel| {
        let channels = texel.as_chunks().0;
        let [r, g, b] = [0, 1, 2].map(|channel| number(channels[channel % channels.len()]));
        [r, g, b, 1.0]
    });
    Ok(Picture { width, height, texels: Texels::Float(texels.collect()) })
}
