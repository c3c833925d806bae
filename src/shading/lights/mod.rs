//! Sources of light, and directions towards them.

mod bands;
mod copies;
mod environment;
mod lamp;
mod lamp_sets;
mod lamps;
mod sky;
mod sun;
mod tree;

pub(crate) use bands::Band;
pub(crate) use copies::{Emitter, PrototypeLamps};
pub(crate) use environment::Environment;
pub(crate) use lamp::{Lamp, SecondUvs};
pub(crate) use lamp_sets::LampSets;
pub(crate) use lamps::{Lamps, NO_LAMP};
pub(crate) use sky::Sky;
pub(crate) use sun::Sun;

use super::sampler::choose;
use crate::math::{Float, Vector, Width};

/// Farther than any shape, but finite.
pub(crate) const FAR: f32 = 1e30;

/// A way to a light.
#[derive(Clone, Copy)]
pub(crate) struct LightSample<W: Width> {
    pub direction: Vector<W>,
    /// How far a shadow ray must be free.
    pub distance: Float<W>,
    /// The radiance over `pdf`.
    pub weight: Vector<W>,
    /// The density of `direction`; infinite if no bounce could have found it.
    pub pdf: Float<W>,
}

/// Veach's power heuristic: the weight of a sample drawn with density `own`, which is 1 if that is zero.
#[inline(always)]
pub(crate) fn mis_weight<W: Width>(own: Float<W>, other: Float<W>) -> Float<W> {
    let ratio = (other / own).only(own.gt(0.0)).max(0.0);
    1.0 / ratio.mul_add(ratio, 1.0)
}
