//! From radiance to the codes of integer formats.

use super::{Look, tone_maps};
use crate::{
    scene::{ToneMap, Transfer},
    stage::color::linear_to_srgb,
};
use glam::{Vec3, Vec4};
use std::sync::LazyLock;

/// Exposure, tone map, transfer curve and rounding.
pub(super) struct Tone {
    gain: f32,
    tone_map: ToneMap,
    transfer: Transfer,
    channels: usize,
    deep: bool,
}

/// Where the sRGB curve stops being a straight line.
const KNEE: f32 = 0.003_130_8;
/// The bits of a float that lie between two entries of [`SRGB`]: there are 256 entries to an octave.
const STEP_BITS: u32 = 15;
/// The first entry of [`SRGB`]: just above the knee, and in step with the octaves.
const FIRST: u32 = (KNEE.to_bits() >> STEP_BITS) + 1;
/// The sRGB curve from its knee to 1. Interpolating it is within a tenth of a 16-bit code, at a fraction of the cost.
static SRGB: LazyLock<Vec<f32>> = LazyLock::new(|| {
    (FIRST..(1f32.to_bits() >> STEP_BITS) + 2).map(|step| linear_to_srgb(f32::from_bits(step << STEP_BITS))).collect()
});

impl Tone {
    pub(super) fn new(look: &Look) -> Self {
        let gain = libm::exp2f(look.exposure);
        let channels = 3 + usize::from(look.transparent);
        Self { gain, tone_map: look.tone_map, transfer: look.transfer, channels, deep: look.bit_depth == 16 }
    }

    pub(super) fn pixel_bytes(&self) -> usize {
        self.channels << u8::from(self.deep)
    }

    /// Applies exposure and the tone map to premultiplied pixels.
    pub(super) fn expose(&self, row: &mut [Vec4]) {
        let curve = match self.tone_map {
            ToneMap::None => return row.iter_mut().for_each(|pixel| *pixel *= Vec3::splat(self.gain).extend(1.0)),
            ToneMap::Filmic => tone_maps::filmic,
            ToneMap::Agx => tone_maps::agx,
            ToneMap::Neutral => tone_maps::neutral,
        };
        // Much of a picture is one backdrop.
        for run in row.chunk_by_mut(|left, right| left == right) {
            let pixel = run[0];
            run.fill((curve(straight(pixel) * self.gain) * pixel.w).extend(pixel.w));
        }
    }

    /// Writes the codes of premultiplied pixels, with straight alpha.
    pub(super) fn quantize(&self, row: &[Vec4], codes: &mut [u8]) {
        match self.transfer {
            Transfer::Srgb => {
                let table = SRGB.as_slice();
                self.quantize_by(row, codes, |linear| srgb(table, linear));
            }
            Transfer::Gamma2 => self.quantize_by(row, codes, f32::sqrt),
            Transfer::Linear => self.quantize_by(row, codes, |linear| linear),
        }
    }

    fn quantize_by(&self, row: &[Vec4], codes: &mut [u8], curve: impl Fn(f32) -> f32) {
        for (&pixel, codes) in row.iter().zip(codes.chunks_exact_mut(self.pixel_bytes())) {
            let color = if self.channels == 4 { straight(pixel) } else { pixel.truncate() };
            // The comparison also turns NaN into black.
            let [r, g, b] = color.to_array().map(|value| curve(if value > 0.0 { value.min(1.0) } else { 0.0 }));
            let values = [r, g, b, pixel.w];
            if self.deep {
                let codes = codes.as_chunks_mut().0.iter_mut().zip(values);
                codes.for_each(|(code, value)| *code = ((value * 65535.0 + 0.5) as u16).to_be_bytes());
            } else {
                codes.iter_mut().zip(values).for_each(|(code, value)| *code = (value * 255.0 + 0.5) as u8);
            }
        }
    }
}

fn straight(pixel: Vec4) -> Vec3 {
    if pixel.w > 0.0 { pixel.truncate() / pixel.w } else { Vec3::ZERO }
}

#[inline]
fn srgb(table: &[f32], linear: f32) -> f32 {
    let Some(offset) = linear.to_bits().checked_sub(FIRST << STEP_BITS) else { return linear_to_srgb(linear) };
    let at = (offset >> STEP_BITS) as usize;
    let between = (offset % (1 << STEP_BITS)) as f32 / (1 << STEP_BITS) as f32;
    table[at] + (table[at + 1] - table[at]) * between
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_follows_the_srgb_formula() {
        for step in 0..=1_000_000 {
            let linear = step as f32 / 1e6;
            let error = (srgb(&SRGB, linear) - linear_to_srgb(linear)).abs();
            assert!(error < 0.1 / 65535.0, "{linear} is off by {error}");
        }
    }
}
