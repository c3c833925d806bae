//! When a block of pixels is clean enough.
//!
//! A block is judged only at fixed sample counts and only by its own sums. So the verdict does not depend on
//! tiles, shards, crops, interruptions or the most samples allowed.

use crate::{render::Pixel, stage::color::luminance};

/// The first count above `samples` at which a block is judged: a power of two, or one and a half times that.
pub(super) fn next_verdict(level: f32, samples: u32) -> u32 {
    // Samples that all missed a small bright thing agree perfectly. With this many, one that covers as much
    // of a pixel as the error allowed is likely to have been hit.
    let first = ((1.0 / level) as u32).clamp(32, 1024).next_power_of_two();
    if samples < first {
        return first;
    }
    (samples + 1).next_multiple_of(1 << (samples.ilog2() - 1))
}

/// Whether a block with `samples` in every pixel is due a verdict.
pub(super) fn is_judged_at(level: f32, samples: u32) -> bool {
    samples > 0 && next_verdict(level, samples - 1) == samples
}

/// Whether the standard error of a pixel's luminance is below `level`, much as the eye sees it.
pub(super) fn is_clean(level: f32, pixel: Pixel) -> bool {
    let mean = f64::from(luminance(pixel.color()));
    let variance = pixel.mean_square().map_or(f64::INFINITY, |square| square - mean * mean);
    // Up to white this is the error after a gamma of 2, and past white it is relative.
    let allowed = f64::from(level) * 2.0 * mean.max(0.01).sqrt().max(mean);
    variance <= allowed * allowed * f64::from(pixel.samples())
}
