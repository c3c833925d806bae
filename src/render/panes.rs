//! Takes the light of suns and points through clear glass.
//!
//! No bounce finds so small a light, so its shadow ray goes straight on, dimmed as by a flat pane. That is right for
//! windows and level water, and leaves the light behind curved glass unfocused. [`Paths::sun_pdf`] keeps bounces
//! from counting the same light again.
//!
//! [`Paths::sun_pdf`]: super::wave::Paths::sun_pdf

use super::{
    direct::Source,
    renderer::Pass,
    wave::{Shadows, Wave},
};
use crate::{
    bvh::{NO_HIT, Query},
    math::{At, Column, Mask, Vector, Width, kernel},
    shading::{Points, bsdf::Fresnel, lights::FAR},
    world::Filter,
};
use bytemuck::zeroed_box;

/// A shadow ray that meets more surfaces of glass than this counts as blocked.
const MOST_SURFACES: usize = 64;

/// Shadow rays on their way through glass.
pub(super) struct Panes {
    points: Box<Points>,
    /// The whole length of each ray; negative if glass stops it.
    pub length: Box<Column>,
    /// How much of that is still to go.
    left: Box<Column>,
    /// How much nearer the glass makes its light appear.
    shortening: Box<Column>,
}

impl Wave {
    /// Tells each shadow ray what it starts inside, and drops those through glass whose light is counted elsewhere.
    pub(super) fn start_shadows_at_glass<W: Width>(&mut self, w: W, pass: &Pass, source: Source) {
        let Self { paths, points, shadows, traced, .. } = self;
        let mut panes = self.panes.as_mut().filter(|_| source.has_small_lights());
        let tracks_interior = pass.tracks_interior();
        let is_sun = matches!(source, Source::Sun(_));
        let is_behind_backdrop = pass.hides_sky_behind_glass() && !matches!(source, Source::Lamps(_));
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let crosses = (shadows.rays.origin.get(at) - points.point.get(at)).dot(points.normal.get(at)).lt(0.0);
                let distance = shadows.rays.distance.get(at);
                let mut dropped =
                    w.mask(is_behind_backdrop) & crosses & points.transmits(at) & paths.sight.get(at).gt(0.0);
                if tracks_interior {
                    shadows.interior.copy(at, &paths.interior);
                    shadows.interior.cross(at, points, crosses);
                }
                if let Some(panes) = &mut panes {
                    // The surface that the path came from has sent its own shadow ray through this glass.
                    let is_small = w.mask(is_sun) | shadows.pdf.get(at).eq(f32::INFINITY);
                    dropped = dropped | is_small & points.is_clear(at) & (crosses | points.is_inner_face(at));
                    panes.length.set(at, (is_small & !dropped).select(distance, w.splat(-1.0)));
                }
                shadows.rays.distance.set_where(at, dropped, w.splat(-1.0));
                shadows.light.set_where(at, dropped, Vector::all(w.splat(0.0)));
                *traced -= (dropped & distance.ge(0.0)).count() as u64;
            }
        });
    }

    /// Sends the shadow rays that were blocked on again, and adds the light of those that meet only clear glass.
    pub(super) fn add_light_through_glass<W: Width>(&mut self, w: W, pass: &Pass) {
        let Self { paths, shadows, panes: Some(panes), tracer, alpha_random, .. } = self else { return };
        let paths = &mut **paths;
        let shadows = &mut **shadows;
        let panes = &mut *panes;
        let world = pass.renderer.world;
        let count = paths.rays.count;
        let mut going = {
            let shadows = &mut *shadows;
            let panes = &mut *panes;
            kernel!(w, {
                let mut going = 0;
                for at in w.groups(count) {
                    let length = panes.length.get(at);
                    let blocked = at.within(count) & !shadows.rays.shape.uint(at).eq(NO_HIT) & length.ge(0.0);
                    shadows.rays.distance.set(at, blocked.select(length, w.splat(-1.0)));
                    panes.left.set(at, length);
                    panes.shortening.set(at, w.splat(0.0));
                    going += blocked.count();
                }
                going
            })
        };
        for crossed in 0..=MOST_SURFACES {
            if going == 0 {
                break;
            }
            self.traced += going as u64;
            world.trace(w, &mut shadows.rays, tracer, Query::Nearest, None, Filter::new(alpha_random, &pass.lens));
            world.shade_points(w, &shadows.rays, &mut panes.points, tracer);
            let paths = &mut *paths;
            let shadows = &mut *shadows;
            let panes = &mut *panes;
            going = kernel!(w, {
                let mut going = 0;
                for at in w.groups(count) {
                    let distance = shadows.rays.distance.get(at);
                    let traced = at.within(count) & distance.ge(0.0);
                    if !traced.any() {
                        continue;
                    }
                    let direction = shadows.rays.direction.get(at);
                    let arrives = traced & shadows.rays.shape.uint(at).eq(NO_HIT);
                    let light = shadows.light.get(at) * panes.segment(pass, at, shadows, arrives, crossed > 0);
                    // A point seems nearer through glass, as the floor of a pool does.
                    let nearness = 1.0 / (1.0 - panes.shortening.get(at) / panes.length.get(at));
                    let arrived = (light * nearness.squared()).only(arrives);
                    paths.radiance.set(at, paths.radiance.get(at) + arrived);

                    let passes = traced & !arrives & panes.points.is_clear(at) & light.max_component().gt(0.0);
                    let left = (panes.left.get(at) - distance).max(0.0);
                    panes.left.set(at, left);
                    shadows.interior.cross(at, &panes.points, passes);
                    shadows.light.set(at, light);
                    shadows.rays.origin.set(at, panes.points.spawn_origin(at, direction));
                    shadows.rays.distance.set(at, passes.select(left, w.splat(-1.0)));
                    going += passes.count();
                }
                going
            });
        }
    }
}

impl Panes {
    pub fn new(pass: &Pass) -> Self {
        let points = pass.renderer.world.materials.new_points();
        Self { points, length: zeroed_box(), left: zeroed_box(), shortening: zeroed_box() }
    }

    /// The share of light that is left at the end of each ray, and behind the surface there unless it `arrives`.
    #[inline(always)]
    fn segment<W: Width>(
        &mut self,
        pass: &Pass,
        at: At<W>,
        shadows: &Shadows,
        arrives: Mask<W>,
        has_crossed: bool,
    ) -> Vector<W> {
        let world = pass.renderer.world;
        let points = &self.points;
        let direction = shadows.rays.direction.get(at);
        let distance = shadows.rays.distance.get(at);
        let one = at.w.splat(1.0);
        let ior = points.index_of_refraction(at);
        // The straight ray has the direction that light has outside the glass, at the far face as at the near one.
        let cosine = direction.dot(points.normal_to_shade(at, world.features.smooth)).abs();
        let fresnel = Fresnel::new(cosine, ior);
        let inside = shadows.interior.innermost(at);
        let leaves = !arrives & points.is_solid(at) & !points.front(at);

        let bent = distance.replace(leaves, distance * cosine / fresnel.refracted_cosine(ior).max(1e-6));
        let kept = world.materials.transmittance(inside, bent.only(distance.lt(0.5 * FAR)));
        let shortening = distance * (1.0 - 1.0 / ior) * cosine.squared();
        self.shortening.set(at, self.shortening.get(at) + shortening.only(leaves & !inside.eq(0)));

        // Light also comes out of a slab after going back and forth between its faces.
        let echo = (kept * fresnel.reflectance).only(leaves & points.is_all_glass(at) & at.w.mask(has_crossed));
        let echoes = Vector::all(one) - echo * echo;
        let echoes = Vector::new(1.0 / echoes.x, 1.0 / echoes.y, 1.0 / echoes.z);
        let passage = points.transmitted_color(at) * echoes * (1.0 - fresnel.reflectance);
        kept * arrives.select(Vector::all(one), passage.only(fresnel.reflectance.lt(1.0)))
    }
}
