//! The formats that the `image` crate decodes.

use super::{Encoding, Purpose, check_size, damaged};
use crate::{
    Error, Result,
    formats::foreign,
    parallel,
    stage::{Picture, Texels, color},
};
use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, codecs::hdr::HdrDecoder, metadata::Orientation,
};
use std::io::Cursor;

/// The most that a decoder may take beside the pixels, as for a colour profile that is compressed.
const MAX_METADATA_BYTES: u64 = 1 << 26;

pub(super) fn decode(bytes: &[u8], encoding: Encoding, purpose: Purpose) -> Result<Picture> {
    // Radiance files name any program after `#?`.
    if bytes.starts_with(b"#?") {
        return convert(HdrDecoder::new_nonstrict(bytes).map_err(damaged)?, bytes.len(), encoding, purpose);
    }
    // TGA has no signature, only a short list of colour map and picture types.
    let is_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    let format = if is_tga { Some(ImageFormat::Tga) } else { image::guess_format(bytes).ok() };
    let Some(format) = format.filter(ImageFormat::reading_enabled) else {
        foreign::refuse_by_content(bytes, None)?;
        return Err(Error::new("this is not a picture of a known format")
            .help("save it as PNG, JPEG, WebP, PPM, PFM, BMP, TGA, HDR or EXR"));
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_METADATA_BYTES);
    reader.limits(limits);
    convert(reader.into_decoder().map_err(damaged)?, bytes.len(), encoding, purpose)
}

/// How EXIF says to turn the picture. Damaged EXIF says nothing.
fn orientation(decoder: &mut impl ImageDecoder) -> Option<Orientation> {
    let exif = decoder.exif_metadata().ok()??;
    // Some writers of PNG and WebP keep the label that it has in JPEG.
    Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif))
}

fn convert(mut decoder: impl ImageDecoder, file_bytes: usize, encoding: Encoding, purpose: Purpose) -> Result<Picture> {
    let (width, height) = decoder.dimensions();
    let kind = decoder.color_type();
    let is_bytes = kind.bytes_per_pixel() == kind.channel_count();
    // The texels, and what they are made from. The decoder's own buffers and a turned copy are freed before.
    let bytes_each = u64::from(kind.bytes_per_pixel()) + if is_bytes { 8 } else { 16 };
    check_size(width.into(), height.into(), bytes_each, file_bytes)?;
    let orientation = orientation(&mut decoder).filter(|_| purpose != Purpose::Mapping);
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    let width = image.width();
    let height = image.height();
    let texels = match image {
        DynamicImage::ImageRgb32F(image) => {
            Texels::Float(parallel::mapped(image.as_chunks().0, |&[r, g, b]| [r, g, b, 1.0]))
        }
        image if is_bytes => {
            let texels = image.into_rgba8().as_chunks().0.to_vec();
            if encoding == Encoding::Srgb { Texels::Srgb8(texels) } else { Texels::Linear8(texels) }
        }
        image => {
            let unit = |code: u16| f32::from(code) / 65535.0;
            let curve = if encoding == Encoding::Srgb { color::srgb_to_linear } else { std::convert::identity };
            let linear: Vec<f32> = (0..=u16::MAX).map(|code| curve(unit(code))).collect();
            let texel = |&[r, g, b, a]: &[u16; 4]| {
                let [r, g, b] = [r, g, b].map(|code| linear[usize::from(code)]);
                [r, g, b, unit(a)]
            };
            Texels::Float(parallel::mapped(image.into_rgba16().as_chunks().0, texel))
        }
    };
    Ok(Picture { width, height, texels })
}
