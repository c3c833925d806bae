//! Where to measure positions from, so that f32 keeps their detail.

use crate::math::median;
use glam::DVec3;

/// How many of a mesh's first vertices choose its origin.
pub(crate) const ORIGIN_SAMPLE: usize = 1024;

/// The origin for data that includes `sample`: zero, except along an axis where the data lies far from zero.
/// Medians decide, so a stray point does not.
pub(crate) fn origin_near(sample: &[DVec3]) -> DVec3 {
    /// Data this many times its spread from zero would lose six bits.
    const FAR: f64 = 64.0;
    let finite = || sample.iter().filter(|point| point.is_finite());
    let middle = DVec3::from_array([0, 1, 2].map(|axis| median(finite().map(|point| point[axis])).unwrap_or(0.0)));
    let spread =
        median(finite().map(|&point| (point - middle).abs().max_element()).filter(|&gap| gap > 0.0)).unwrap_or(0.0);
    middle.map(|value| if value.abs() > FAR * spread { value } else { 0.0 })
}
