//! JPEG, with colour at full resolution.

use super::Look;
use crate::{Error, Result};
use jpeg_encoder::{ColorType, Encoder, PixelDensity, SamplingFactor};
use std::io::Write;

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
    encoder.encode(codes, side(width)?, side(height)?, ColorType::Rgb).map_err(Error::new)?;
    Ok(out.write_all(&file)?)
}
