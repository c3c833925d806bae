//! Gives each path its next ray, or ends it.

use super::{panes::is_counted_earlier, renderer::Pass, wave::Wave};
use crate::{
    math::{Width, kernel},
    shading::{Dimension, Kind, bsdf::Interaction, lights::FAR},
};

/// From this segment on, dim paths play Russian roulette.
const FIRST_ROULETTE: u32 = 5;
/// A path is dim if its throughput is below this.
const DIM: f32 = 0.5;
/// From this segment on even bright paths may end, so that one caught between mirrors does.
const LONG_PATH: u32 = 24;
const MOST_LATE_SURVIVAL: f32 = 0.95;

/// A bounce of a greater density than this is as good as a mirror's.
const SHARP_PDF: f32 = 10.0;

impl Wave {
    pub(super) fn scatter<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32) {
        let paths = &mut *self.paths;
        let points = &*self.points;
        let traced = &mut self.traced;
        let features = pass.renderer.world.features;
        let gathers = pass.gathers();
        let tracks_interior = pass.tracks_interior();
        let has_lines_of_sight = pass.has_lines_of_sight();
        let materials = &pass.renderer.world.materials;
        let follows_mirrors = materials.has(Kind::Unlit) || materials.has_shells;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let sampler = paths.sampler(at, bounce);
                let present = at.within(paths.rays.count);
                let interaction = Interaction::new(points, at, present, paths.rays.direction.get(at), features.smooth);
                let next = interaction.sample(sampler);
                let mut throughput = paths.throughput.get(at) * next.weight;
                let mut alive = present & (throughput.x + throughput.y + throughput.z).gt(0.0);
                if bounce >= FIRST_ROULETTE {
                    // What refraction took on the way into glass comes back on the way out.
                    let survival = throughput.max_component() * next.entered.squared() * (1.0 / DIM);
                    let survival = survival.min(if bounce < LONG_PATH { 1.0 } else { MOST_LATE_SURVIVAL });
                    alive = alive & sampler.single(Dimension::Roulette).lt(survival);
                    throughput = throughput * (1.0 / survival);
                }
                let direction = next.direction.renormalized();
                let (origin, crosses) = interaction.spawn(direction);
                paths.rays.origin.set(at, origin);
                paths.rays.direction.set(at, direction);
                paths.rays.distance.set(at, alive.select(w.splat(FAR), w.splat(-1.0)));
                paths.throughput.set(at, throughput);
                if gathers {
                    paths.pdf.set(at, next.pdf);
                }
                if tracks_interior {
                    paths.interior.cross(at, points, crosses);
                    let before = paths.sun_pdf.get(at);
                    let is_counted = is_counted_earlier(points, at, crosses, before);
                    paths.sun_pdf.set(at, is_counted.select(crosses.select(before, -before), next.pdf));
                    paths.interior.deviate(
                        at,
                        points,
                        points.normal_to_shade(at, features.smooth),
                        is_counted,
                        crosses,
                    );
                    paths.interior.forget_deviation(at, !is_counted);
                }
                if has_lines_of_sight {
                    let refracts = crosses & points.is_solid(at);
                    let ior = points.index_of_refraction(at);
                    let change = points.front(at).select(ior, 1.0 / ior).squared();
                    let sight = paths.sight.get(at);
                    let goes_on = crosses & points.transmits(at) | points.is_inner_face(at);
                    let is_mirrored = w.mask(follows_mirrors) & (next.pdf.gt(SHARP_PDF) | next.pdf.eq(0.0));
                    let sight = goes_on.select(sight.replace(refracts, sight * change), -sight.abs());
                    paths.sight.set(at, sight.only((goes_on | is_mirrored) & alive));
                }
                *traced += alive.count() as u64;
            }
        });
    }
}
