//! The formats that the `image` crate decodes.

use super::{Encoding, check_size, damaged};
use crate::{
    Error, Result, parallel,
    stage::{Picture, Texels, color},
};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, codecs::hdr::HdrDecoder};
use std::io::Cursor;

pub(super) fn decode(bytes: &[u8], encoding: Encoding) -> Result<Picture> {
    // Radiance files name any program after `#?`.
    if bytes.starts_with(b"#?") {
        return convert(HdrDecoder::new_nonstrict(bytes).map_err(damaged)?, bytes.len(), encoding);
    }
    // TGA has no signature, only a short list of colour map and picture types.
    let is_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    let format = if is_tga { Some(ImageFormat::Tga) } else { image::guess_format(bytes).ok() };
    let format = format.filter(ImageFormat::reading_enabled).ok_or_else(|| {
        Error::new("this is not a picture of a known format")
            .help("save it as PNG, JPEG, WebP, PPM, PFM, BMP, TGA, HDR or EXR")
    })?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    convert(reader.into_decoder().map_err(damaged)?, bytes.len(), encoding)
}

fn convert(decoder: impl ImageDecoder, file_bytes: usize, encoding: Encoding) -> Result<Picture> {
    let (width, height) = decoder.dimensions();
    let kind = decoder.color_type();
    let is_bytes = kind.bytes_per_pixel() == kind.channel_count();
    let bytes_each = u64::from(kind.bytes_per_pixel()) + if is_bytes { 4 } else { 16 };
    check_size(width.into(), height.into(), bytes_each, file_bytes)?;
    let texels = match DynamicImage::from_decoder(decoder).map_err(damaged)? {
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
