//! JPEG, with colour at full resolution.

use super::Look;
use crate::{Error, Result};
use jpeg_encoder::{Encoder, ImageBuffer, JpegColorType, PixelDensity, SamplingFactor, rgb_to_ycbcr};
use std::io::Write;

/// `Encoder::encode` would take the codes as they are, but links a whole encoder for each of nine layouts.
struct Rgb<'a> {
    codes: &'a [u8],
    size: [u16; 2],
}

impl ImageBuffer for Rgb<'_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.size[0]
    }

    fn height(&self) -> u16 {
        self.size[1]
    }

    fn fill_buffers(&self, row: u16, [luma, blue, red, _]: &mut [Vec<u8>; 4]) {
        let width = usize::from(self.width());
        let pixels = self.codes.as_chunks().0[usize::from(row) * width..][..width].iter();
        let converted = pixels.map(|&[r, g, b]| rgb_to_ycbcr(r, g, b));
        luma.extend(converted.clone().map(|pixel| pixel.0));
        blue.extend(converted.clone().map(|pixel| pixel.1));
        red.extend(converted.map(|pixel| pixel.2));
    }
}

/// Writes 8-bit RGB `codes`.
pub(super) fn encode(codes: &[u8], [width, height]: [u32; 2], look: &Look, out: &mut dyn Write) -> Result<()> {
    let side = |pixels: u32| u16::try_from(pixels).map_err(Error::new);
    // The encoder writes a few bytes at a time, which is slow through `dyn`.
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, look.quality);
    if let Some(dpi) = look.dpi {
        encoder.set_density(PixelDensity::dpi(dpi.round() as u16));
    }
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    encoder.encode_image(Rgb { codes, size: [side(width)?, side(height)?] }).map_err(Error::new)?;
    Ok(out.write_all(&file)?)
}
