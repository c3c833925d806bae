//! The level that is drawn if none is given.

use crate::{figure::spacing::sample, formats::particles::Grid, math::to_digits};
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// How many values are looked at, and how many slopes.
const SAMPLES: usize = 1 << 18;
const SLOPES: usize = 1 << 10;
/// In a distance field, the lower quartile of the slopes is at least this share of the upper.
const EVEN_SLOPE: f64 = 0.9;
/// Two phases explain this share of the variance. It is 0.64 for noise, and 0.75 for a ramp or a Gaussian peak.
const TWO_PHASES: f64 = 0.82;
/// The middle half of the values is a background if it spans less than this share of the way to the farthest.
const FLAT: f64 = 0.1;
/// Its noise reaches this many times that span.
const NOISE: f64 = 3.0;
/// Under this share of the peak, the background of a field with both signs is only an offset or a tail.
const NEAR_ZERO: f64 = 0.25;
/// A level between two phases may be rounded by this share of their difference.
const OFF_MIDDLE: f64 = 0.12;
/// A field has both signs if it reaches this share as far to one side of zero as to the other.
const LEAST_OTHER_SIGN: f64 = 0.02;
/// The share of a density, and of a squared orbital, that the surface holds.
const HELD: [f64; 2] = [0.75, 0.85];
/// The least and the most of the grid that it fills. All-electron densities have spikes, and those of metals are flat.
const FILLED: [f64; 2] = [0.002, 0.2];

/// Where an isosurface is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(in crate::figure) struct Level {
    pub value: f64,
    /// Whether it is drawn with the other sign too.
    pub is_mirrored: bool,
}

/// A round level within the `range` of a field; none if its values are all alike.
pub(super) fn choose(grid: &Grid, field: usize, range: [f32; 2]) -> Option<Level> {
    let range @ [least, most] = range.map(f64::from);
    if least == most {
        return None;
    }
    let values = grid.field(field);
    if least < 0.0 && 0.0 < most && is_distance(grid, values) {
        return Some(Level { value: 0.0, is_mirrored: false });
    }
    let values = sorted(sample(values.len(), SAMPLES).map(|at| f64::from(values[at])).collect());
    Some(match between_phases(&values).or_else(|| from_background(&values, range)) {
        Some(value) => Level { value, is_mirrored: false },
        None => Level { value: from_zero(&values, range), is_mirrored: true },
    })
}

/// Whether the values are equally steep nearly everywhere.
fn is_distance(grid: &Grid, values: &[f32]) -> bool {
    let [nx, ny, _] = grid.size;
    let strides = [1, nx, nx * ny];
    let to_gradient = grid.matrix().inverse().transpose();
    let is_inner = |at: &usize| (0..3).all(|axis| at / strides[axis] % grid.size[axis] + 1 < grid.size[axis]);
    let rise = |at: usize| DVec3::from(strides.map(|stride| f64::from(values[at + stride]) - f64::from(values[at])));
    let slopes = sample(values.len(), SLOPES).filter(is_inner).map(|at| (to_gradient * rise(at)).length());
    let slopes = sorted(slopes.collect());
    !slopes.is_empty() && quartiles(&slopes)[0] > EVEN_SLOPE * quartiles(&slopes)[2]
}

/// Halfway between two plateaus, if Otsu's threshold finds that the sorted `values` have them.
fn between_phases(values: &[f64]) -> Option<f64> {
    let count = values.len();
    let mean = values.iter().sum::<f64>() / count as f64;
    // A few spikes are no phase.
    let fewest = ((FILLED[0] * count as f64) as usize).max(1);
    let mut most_explained = TWO_PHASES * values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>();
    let mut split = None;
    let mut sum = 0.0;
    for below in 1..=count - fewest {
        sum += values[below - 1] - mean;
        let explained = sum * sum * count as f64 / (below as f64 * (count - below) as f64);
        if below >= fewest && explained > most_explained && values[below - 1] < values[below] {
            most_explained = explained;
            split = Some(below);
        }
    }
    let (lower, upper) = values.split_at(split?);
    // The inner quartiles are on the slope between them.
    Some(halfway(quartiles(lower)[0], quartiles(upper)[2]))
}

/// For sorted `values` that mostly stand on a background other than zero.
fn from_background(values: &[f64], [least, most]: [f64; 2]) -> Option<f64> {
    let [lower, background, upper] = quartiles(values);
    let farthest = if background - least > most - background { least } else { most };
    let noise = NOISE * (upper - lower);
    if upper - lower >= FLAT * (farthest - background).abs() || background.abs() <= noise {
        return None;
    }
    let top = most.max(-least);
    if background.abs() < NEAR_ZERO * top && has_both_signs([least, most]) {
        return None;
    }
    // A drop of the opposite phase may be too small to have a plateau.
    if halfway(background, farthest) == 0.0 {
        return Some(0.0);
    }
    let sign = (farthest - background).signum();
    let heights = values.iter().map(|value| value * sign).collect();
    Some(sign * enclosing(heights, [background * sign + noise, farthest * sign], false))
}

fn has_both_signs([least, most]: [f64; 2]) -> bool {
    most.min(-least) > LEAST_OTHER_SIGN * most.max(-least)
}

/// For an orbital or a density.
fn from_zero(values: &[f64], [least, most]: [f64; 2]) -> f64 {
    let top = most.max(-least);
    if has_both_signs([least, most]) {
        return enclosing(values.iter().map(|value| value.abs()).collect(), [0.0, top], true);
    }
    let sign = if -least > most { -1.0 } else { 1.0 };
    let floor = (least * sign).min(most * sign).max(0.0);
    sign * enclosing(values.iter().map(|value| value * sign).collect(), [floor, top], false)
}

/// The height that encloses most of what stands above `floor`, or of its square.
fn enclosing(heights: Vec<f64>, [floor, top]: [f64; 2], is_squared: bool) -> f64 {
    let mut heights = sorted(heights);
    heights.reverse();
    let weight = |height: &f64| if is_squared { height * height } else { (height - floor).max(0.0) };
    let mut left = HELD[usize::from(is_squared)] * heights.iter().map(weight).sum::<f64>();
    let is_enough = |height: &f64| {
        left -= weight(height);
        left <= 0.0
    };
    let [fewest, most_filled] = FILLED.map(|share| (share * heights.len() as f64) as usize);
    let level = heights[heights.iter().position(is_enough).unwrap_or(0).clamp(fewest, most_filled)];
    // In a mask or in labels, many points have that very value. The level then goes halfway to the next.
    let is_common = heights.iter().filter(|&&height| height == level).count() > fewest.max(48);
    let level = match () {
        _ if level <= floor => heights.iter().rfind(|&&height| height > floor).unwrap_or(&top).midpoint(floor),
        _ if is_common || level >= top => {
            heights.iter().find(|&&height| height < level).unwrap_or(&floor).midpoint(level)
        }
        _ => level,
    };
    rounded(level, 0.05 * (level - floor).min(top - level))
}

fn halfway(one: f64, other: f64) -> f64 {
    rounded(one.midpoint(other), OFF_MIDDLE * (one - other).abs())
}

/// Zero, or else the number of the fewest digits, within `tolerance` of `level`.
fn rounded(level: f64, tolerance: f64) -> f64 {
    let roundings = (1..=9).map(|digits| to_digits(level, digits));
    [0.0].into_iter().chain(roundings).find(|rounded| (rounded - level).abs() <= tolerance).unwrap_or(level)
}

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

fn quartiles(sorted: &[f64]) -> [f64; 3] {
    [1, 2, 3].map(|quarters| sorted[quarters * sorted.len() / 4])
}
