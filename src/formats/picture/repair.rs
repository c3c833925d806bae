//! Float texels that are no amount of light: NaN, infinite or negative.

use crate::parallel;

/// Far above the sun in any unit, and low enough that the product of two is finite. A larger value stands for infinity.
const BRIGHTEST: f32 = 1e18;

/// Makes every colour finite and not negative, and every alpha a fraction.
///
/// NaN becomes the mean of its neighbours. Infinity becomes the brightest value that borders on any infinite texel:
/// a sun that overflowed stays as bright as its rim, and one stray texel lights nothing.
pub(super) fn repair(texels: &mut [[f32; 4]], width: usize) {
    let is_sound = |&[r, g, b, a]: &[f32; 4]| {
        [r, g, b].iter().fold((0.0..=1.0).contains(&a), |all, value| all & (0.0..=BRIGHTEST).contains(value))
    };
    // A fold has no early exit, so it runs in lanes.
    let all_sound = |texels: &[[f32; 4]]| texels.iter().fold(true, |all, texel| all & is_sound(texel));
    if !parallel::each(texels.chunks(1 << 16), all_sound).contains(&false) {
        return;
    }
    let mut rim = [0f32; 4];
    for (at, texel) in texels.iter().enumerate() {
        for channel in (0..4).filter(|&channel| texel[channel] > BRIGHTEST) {
            rim[channel] = neighbours(texels, width, at, channel).fold(rim[channel], f32::max);
        }
    }
    for at in 0..texels.len() {
        for (channel, most) in [BRIGHTEST, BRIGHTEST, BRIGHTEST, 1.0].into_iter().enumerate() {
            let value = match texels[at][channel] {
                value if value.is_nan() => mean(neighbours(texels, width, at, channel)),
                value if value > BRIGHTEST => rim[channel].max(1.0),
                value => value,
            };
            texels[at][channel] = value.clamp(0.0, most);
        }
    }
}

/// The finite values of a channel around the texel `at`.
fn neighbours(texels: &[[f32; 4]], width: usize, at: usize, channel: usize) -> impl Iterator<Item = f32> {
    let around = |middle: usize, length: usize| middle.saturating_sub(1)..(middle + 2).min(length);
    let rows = around(at / width, texels.len() / width);
    let block = rows.flat_map(move |y| &texels[y * width..][around(at % width, width)]);
    block.map(move |texel| texel[channel]).filter(|value| value.abs() <= BRIGHTEST)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}
