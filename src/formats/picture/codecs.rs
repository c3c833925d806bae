//! The formats that other crates decode to rows of samples.
//!
//! The decoders are generic over their reader, so they are compiled here, each for one reader. JPEG and WebP do not go
//! through `image`, which would compile them twice more for itself.

use super::{check_size, damaged, raster::Raster};
use crate::{Error, ErrorKind, Result, formats::foreign};
use image::{
    ColorType, ImageDecoder, ImageFormat, ImageResult, Limits,
    codecs::{bmp::BmpDecoder, hdr::HdrDecoder, png::PngDecoder, pnm::PnmDecoder, tga::TgaDecoder},
};
use image_webp::WebPDecoder;
use std::io::Cursor;
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

/// The most that a decoder may take beside the pixels, as for a colour profile that is compressed.
const MAX_METADATA_BYTES: u64 = 1 << 26;

pub(super) fn decode(bytes: &[u8]) -> Result<Raster> {
    let format = match bytes {
        // Radiance files name any program after `#?`.
        [b'#', b'?', ..] => Some(ImageFormat::Hdr),
        // TGA has no signature, only a short list of colour map and picture types.
        [_, 0 | 1, 1..=3 | 9..=11, ..] => Some(ImageFormat::Tga),
        _ => image::guess_format(bytes).ok(),
    };
    let reader = Cursor::new(bytes);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_METADATA_BYTES);
    match format {
        Some(ImageFormat::Bmp) => read(BmpDecoder::new(reader), bytes.len()),
        Some(ImageFormat::Hdr) => read(HdrDecoder::new_nonstrict(reader), bytes.len()),
        Some(ImageFormat::Png) => read(PngDecoder::with_limits(reader, limits), bytes.len()),
        Some(ImageFormat::Pnm) => read(PnmDecoder::new(reader), bytes.len()),
        Some(ImageFormat::Tga) => read(TgaDecoder::new(reader), bytes.len()),
        Some(ImageFormat::Jpeg) => jpeg(bytes),
        Some(ImageFormat::WebP) => webp(bytes),
        _ => {
            foreign::refuse_by_content(bytes, None)?;
            Err(Error::new("this is not a picture of a known format")
                .with_kind(ErrorKind::Unsupported)
                .help("save it as PNG, JPEG, WebP, PPM, PFM, BMP, TGA, HDR or EXR"))
        }
    }
}

fn read(decoder: ImageResult<impl ImageDecoder>, file_bytes: usize) -> Result<Raster> {
    let mut decoder = decoder.map_err(damaged)?;
    let mut raster = allocate(decoder.dimensions(), decoder.color_type(), file_bytes)?;
    raster.exif = decoder.exif_metadata().unwrap_or_default();
    decoder.read_image(&mut raster.samples).map_err(damaged)?;
    Ok(raster)
}

fn jpeg(bytes: &[u8]) -> Result<Raster> {
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut headers = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    headers.decode_headers().map_err(damaged)?;
    let (width, height) = headers.dimensions().unwrap_or_default();
    let (space, kind) = match headers.input_colorspace() {
        Some(ColorSpace::Luma) => (ColorSpace::Luma, ColorType::L8),
        _ => (ColorSpace::RGB, ColorType::Rgb8),
    };
    let mut raster = allocate((width as u32, height as u32), kind, bytes.len())?;
    raster.exif = headers.exif().cloned();
    // A decoder chooses its conversion of colours while it reads the headers.
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options.jpeg_set_out_colorspace(space));
    decoder.decode_into(&mut raster.samples).map_err(damaged)?;
    Ok(raster)
}

fn webp(bytes: &[u8]) -> Result<Raster> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    decoder.set_memory_limit(MAX_METADATA_BYTES as usize);
    let kind = if decoder.has_alpha() { ColorType::Rgba8 } else { ColorType::Rgb8 };
    let mut raster = allocate(decoder.dimensions(), kind, bytes.len())?;
    raster.exif = decoder.exif_metadata().unwrap_or_default();
    decoder.read_image(&mut raster.samples).map_err(damaged)?;
    Ok(raster)
}

/// Room for the samples, if the file can hold them and memory can hold their texels too.
fn allocate((width, height): (u32, u32), kind: ColorType, file_bytes: usize) -> Result<Raster> {
    let pixel_bytes = kind.bytes_per_pixel();
    // A decoder's own buffers, of up to 8 bytes a pixel, are freed before the texels are made.
    let more_bytes = if pixel_bytes == kind.channel_count() { 8 } else { 16 };
    check_size(width.into(), height.into(), u64::from(pixel_bytes) + more_bytes, file_bytes)?;
    let samples = crate::memory::zeroed(width as usize * height as usize * usize::from(pixel_bytes));
    Ok(Raster { width, height, kind, samples, exif: None })
}
