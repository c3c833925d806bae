//! Gives each path its next ray, or ends it.

use super::{renderer::Job, wave::Wave};
use crate::{
    math::{Width, kernel},
    shading::{Code, Dimension, bsdf::Arrival, lights::FAR},
};

/// From this segment on, dim paths play Russian roulette.
const FIRST_GAMBLE: u32 = 5;
/// A path is dim if its throughput is below this.
const DIM: f32 = 0.5;
/// From this segment on even bright paths may end, so that one caught between mirrors does.
const LONG_PATH: u32 = 24;
const BEST_LATE_ODDS: f32 = 0.95;

impl Wave {
    pub(super) fn scatter<W: Width>(&mut self, w: W, job: &Job, bounce: u32) {
        let (paths, points, traced) = (&mut *self.paths, &*self.points, &mut self.traced);
        let (features, gathers) = (job.renderer.world.features, job.gathers());
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let (sampler, present) = (paths.sampler(at, bounce), at.within(paths.rays.count));
                let next =
                    Arrival::new(points, at, present, paths.rays.direction.get(at), features.smooth).sample(sampler);
                let mut throughput = paths.throughput.get(at) * next.weight;
                let mut alive = present & (throughput.x + throughput.y + throughput.z).gt(0.0);
                if bounce >= FIRST_GAMBLE {
                    // What refraction took on the way into glass comes back on the way out.
                    let odds = throughput.max_component() * next.entered.squared() * (1.0 / DIM);
                    let odds = odds.min(if bounce < LONG_PATH { 1.0 } else { BEST_LATE_ODDS });
                    alive = alive & sampler.single(Dimension::Roulette).lt(odds);
                    throughput = throughput * (1.0 / odds);
                }
                let direction = next.direction.renormalized();
                paths.rays.origin.set(at, points.origin_towards(at, direction));
                paths.rays.direction.set(at, direction);
                paths.rays.distance.set(at, alive.select(w.splat(FAR), w.splat(-1.0)));
                paths.throughput.set(at, throughput);
                if gathers {
                    paths.pdf.set(at, next.pdf);
                }
                if features.uses(Code::ABSORBS) {
                    let [inner, outer] = points.inside_towards(at, direction, &paths.inside);
                    paths.inside[0].set_uint(at, inner);
                    paths.inside[1].set_uint(at, outer);
                }
                *traced += alive.count() as u64;
            }
        });
    }
}
