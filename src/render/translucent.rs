//! Decides once for each path which translucent parts it meets. To it, and to its shadow rays, the others do not exist.
//!
//! Where the camera sees such a part, exactly half of a pixel's paths stop at it and half pass, with weights that make up
//! for its opacity. So the blend adds no noise.

use super::{Integrator, renderer::Pass, wave::Wave};
use crate::{
    math::{Vector, Width, kernel},
    shading::Dimension,
};
use bytemuck::zeroed_box;

/// Where each of two surfaces gets half of the paths, the brighter decides the pixel, which is then noisier than its paths
/// suggest. The noise filter takes their light to vary by this factor more.
const NOISE_OF_SPLIT: f32 = 1.6;

impl Wave {
    /// For camera rays that were traced against all parts. If any passes what it hit, all are set to be traced again.
    pub(super) fn choose_translucent_parts<W: Width>(&mut self, w: W, pass: &Pass) -> bool {
        let paths = &mut *self.paths;
        let noise_factors = &mut **self.noise_factors.get_or_insert_with(zeroed_box);
        let world = pass.renderer.world;
        let has_weights = pass.renderer.settings.integrator == Integrator::Path;
        kernel!(w, {
            let mut any_passes = false;
            for at in w.groups(paths.rays.count) {
                let sampler = paths.sampler(at, 1);
                let opacity = world.opacity_of(paths.rays.shape.uint(at));
                let is_split = opacity.lt(1.0) & w.mask(has_weights);
                let passes = is_split & sampler.coin(Dimension::Translucency);
                let share = passes.select(1.0 - opacity, opacity).replace(!is_split, 1.0);
                let threshold = sampler.single(Dimension::Translucency) * share + opacity.only(passes);
                paths.rays.opacity_threshold.set(at, threshold);
                paths.throughput.set_where(at, is_split, Vector::all(share * 2.0));
                noise_factors.set(at, w.splat(1.0).replace(is_split, NOISE_OF_SPLIT));
                any_passes |= (at.within(paths.rays.count) & threshold.ge(opacity)).any();
            }
            if any_passes {
                for at in w.groups(paths.rays.count) {
                    paths.rays.distance.set(at, pass.lens.reach(paths.rays.direction.get(at)));
                }
            }
            any_passes
        })
    }
}
