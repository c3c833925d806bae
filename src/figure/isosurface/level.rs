//! The level that is drawn if none is given.

use crate::figure::spacing::sample;

/// How many values are looked at.
const SAMPLES: usize = 1 << 18;
/// A field has both signs if it reaches this share as far to one side of zero as to the other.
const LEAST_OTHER_SIGN: f32 = 0.02;
/// The share of a density, and of a squared orbital, that the surface holds.
const HELD: [f64; 2] = [0.75, 0.85];
/// The least and the most of the grid that it fills. All-electron densities have spikes, and those of metals are flat.
const FILLED: [f64; 2] = [0.002, 0.2];

/// A round level within the `range` of `values`; none if they are all alike.
pub(super) fn choose(values: &[f32], [least, most]: [f32; 2]) -> Option<f64> {
    if least == most {
        return None;
    }
    let has_both_signs = most.min(-least) > LEAST_OTHER_SIGN * most.max(-least);
    let sign = if !has_both_signs && -least > most { -1.0 } else { 1.0 };
    let height = |value: f32| f64::from(if has_both_signs { value.abs() } else { value * sign });
    let mut heights: Vec<f64> = sample(values.len(), SAMPLES).map(|at| height(values[at])).collect();
    heights.sort_unstable_by(|one, other| other.total_cmp(one));
    let top = height(least).max(height(most));
    let floor = if has_both_signs { 0.0 } else { height(least).min(height(most)).max(0.0) };

    let weight = |height: &f64| if has_both_signs { height * height } else { (height - floor).max(0.0) };
    let mut left = HELD[usize::from(has_both_signs)] * heights.iter().map(weight).sum::<f64>();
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
    let tolerance = 0.05 * (level - floor).min(top - level);
    let mut roundings = (0..9).filter_map(|digits| format!("{level:.digits$e}").parse::<f64>().ok());
    Some(f64::from(sign) * roundings.find(|rounded| (rounded - level).abs() <= tolerance).unwrap_or(level))
}
