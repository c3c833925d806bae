//! Samples a light from each point, and adds what a shadow ray lets through.

use super::{
    Integrator,
    renderer::Pass,
    wave::{Paths, Shadows, Wave},
};
use crate::{
    World,
    bvh::{Beams, NO_HIT, Query},
    math::{At, Float, Vector, Width, kernel},
    shading::{
        Dimension, MaterialTag, Materials, Points,
        bsdf::{Interaction, cosine_direction},
        lights::{Band, Environment, FAR, Lamps, LightSample, Sky, Sun, mis_weight},
    },
};

/// More suns than this share so many shadow rays: from a path's first point, where noise shows most, and from later ones.
const MOST_SUN_RAYS: [usize; 2] = [16, 4];

/// A lamp below this share of the world's width casts hard shadows.
const SMALL_LAMP: f64 = 0.02;

/// From one ray's number to that of the next ray to the same source. It is more than there are sources.
const PART_STRIDE: u32 = 256;

/// What gets a shadow ray from each point.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Lamps(&'a Lamps),
    Environment(&'a Environment, &'a Band),
    Suns(&'a [Sun]),
}

impl Pass<'_> {
    /// Each source at this bounce, with its number.
    pub(super) fn sources(&self, bounce: u32) -> impl Iterator<Item = (Source<'_>, u32)> {
        let world = self.renderer.world;
        let map = if let Sky::Environment(map) = &world.sky { Some(map) } else { None };
        let bands = map.into_iter().flat_map(|map| map.bands.iter().map(move |band| Source::Environment(map, band)));
        let suns = &self.renderer.suns;
        let rays = suns.len().min(MOST_SUN_RAYS[usize::from(bounce > 1)]);
        let suns =
            (0..rays).map(move |ray| Source::Suns(&suns[ray * suns.len() / rays..(ray + 1) * suns.len() / rays]));
        world.lamps.at(bounce).map(Source::Lamps).chain(bands).chain(suns).zip(0..)
    }
}

impl Source<'_> {
    /// Whether it has a sun or a point, which shine through glass.
    pub fn has_small_lights(self) -> bool {
        match self {
            Self::Lamps(lamps) => lamps.has_points,
            Self::Environment(..) => false,
            Self::Suns(_) => true,
        }
    }

    /// Whether it casts hard shadows, in `world`.
    pub fn is_sharp(self, world: &World) -> bool {
        match self {
            Self::Lamps(lamps) => {
                f64::from(lamps.width) < SMALL_LAMP * world.bounds().size().max_element() * world.space.scale
            }
            Self::Environment(_, band) => band.is_narrow,
            Self::Suns(suns) => matches!(suns, [sun] if sun.is_sharp()),
        }
    }

    /// Whether all rays to it are nearly parallel.
    fn is_narrow(self) -> bool {
        match self {
            Self::Lamps(_) => false,
            Self::Environment(_, band) => band.is_narrow,
            Self::Suns(suns) => matches!(suns, [sun] if sun.is_narrow()),
        }
    }
}

impl Shadows {
    /// The numbers that pick a point of the light. They wait in the place of that light.
    #[inline(always)]
    fn random<W: Width>(&self, at: At<W>) -> [Float<W>; 2] {
        [self.light.0[0].get(at), self.light.0[1].get(at)]
    }

    #[inline(always)]
    fn aim_at_lamp<W: Width, const PLAIN: bool>(
        &mut self,
        at: At<W>,
        (lamps, materials): (&Lamps, &Materials),
        (paths, points): (&Paths, &Points),
        bounce: u32,
    ) {
        let place = (points.spawn_origin(at, points.normal.get(at)), paths.rays.time.get(at));
        let random = (self.random(at), paths.sampler(at, bounce));
        self.set(at, lamps.sample::<W, PLAIN>(materials, place, random, at.within(paths.rays.count)));
    }

    #[inline(always)]
    fn set<W: Width>(&mut self, at: At<W>, sample: LightSample<W>) {
        self.rays.direction.set(at, sample.direction);
        self.rays.distance.set(at, sample.distance);
        self.light.set(at, sample.weight);
        self.pdf.set(at, sample.pdf);
    }
}

impl Wave {
    pub(super) fn add_direct_light<W: Width>(
        &mut self,
        w: W,
        pass: &Pass,
        bounce: u32,
        (source, number): (Source, u32),
    ) {
        let parts = match source {
            Source::Environment(_, band) if bounce == 1 => band.first_rays,
            _ => 1,
        };
        for part in 0..parts {
            self.add_light_sample(w, pass, bounce, (source, number + part * PART_STRIDE), (part, parts));
        }
    }

    /// Sends one shadow ray from each point, to this `part` of so many of the source.
    fn add_light_sample<W: Width>(
        &mut self,
        w: W,
        pass: &Pass,
        bounce: u32,
        (source, number): (Source, u32),
        part: (u32, u32),
    ) {
        self.pick_light(w, pass, bounce, (source, number), part);
        self.catcher.favor_light_samples(&mut self.shadows);
        self.weigh_light(w, pass);
        self.catcher.count_light_samples(&self.paths, &mut self.shadows);
        let world = pass.renderer.world;
        if !world.media.is_empty() {
            let Shadows { rays, light, .. } = &mut *self.shadows;
            let samplers = self.paths.samplers(bounce);
            rays.count = self.paths.rays.count;
            world.attenuate(w, (rays, light), &mut self.tracer, (samplers, number));
        }
        if pass.tracks_interior() || pass.hides_sky_behind_glass() {
            self.start_shadows_at_glass(w, pass, source);
        }
        // From the points that neighbouring camera rays hit, rays to a small sun lie as close together as they did.
        let together = bounce == 1 && source.is_narrow();
        self.add_unblocked(w, pass, (bounce, number), together.then_some(Beams { rays: 64, waist: 0.0 }));
        if source.has_small_lights() {
            self.add_light_through_glass(w, pass, source);
        }
    }

    fn pick_light<W: Width>(
        &mut self,
        w: W,
        pass: &Pass,
        bounce: u32,
        (source, number): (Source, u32),
        part: (u32, u32),
    ) {
        let paths = &*self.paths;
        let points = &*self.points;
        let shadows = &mut *self.shadows;
        let materials = &pass.renderer.world.materials;
        let count = paths.rays.count;
        // In a loop of their own: with the sample, they make a chain too long for the processor to overlap groups.
        let [first, second, _] = &mut shadows.light.0;
        kernel!(w, {
            for at in w.groups(count) {
                let random = paths.sampler(at, bounce).pair(Dimension::Light(number));
                first.set(at, random[0]);
                second.set(at, random[1]);
            }
        });
        match source {
            Source::Suns([sun]) => kernel!(w, {
                for at in w.groups(count) {
                    shadows.set(at, sun.sample(shadows.random(at)));
                }
            }),
            Source::Suns(suns) => kernel!(w, {
                for at in w.groups(count) {
                    shadows.set(at, Sun::sample_one_of(suns, shadows.random(at)));
                }
            }),
            Source::Environment(map, band) => {
                let [numbers, _, places] = &mut shadows.light.0;
                band.pick(w, (&mut numbers.0[..count], &mut places.0), part);
                kernel!(w, {
                    for at in w.groups(count) {
                        shadows.set(at, map.sample((band, part.1), shadows.light.0[2].uint(at), shadows.random(at)));
                    }
                });
            }
            Source::Lamps(lamps) if lamps.are_plain => kernel!(w, {
                for at in w.groups(count) {
                    shadows.aim_at_lamp::<W, true>(at, (lamps, materials), (paths, points), bounce);
                }
            }),
            Source::Lamps(lamps) => kernel!(w, {
                for at in w.groups(count) {
                    shadows.aim_at_lamp::<W, false>(at, (lamps, materials), (paths, points), bounce);
                }
            }),
        }
    }

    /// Works out what each light sample would add to its path, and drops the shadow rays that would add nothing.
    fn weigh_light<W: Width>(&mut self, w: W, pass: &Pass) {
        let paths = &*self.paths;
        let points = &*self.points;
        let shadows = &mut *self.shadows;
        let traced = &mut self.traced;
        let world = pass.renderer.world;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let interaction = Interaction::new(
                    points,
                    at,
                    at.within(paths.rays.count),
                    paths.rays.direction.get(at),
                    world.features.smooth,
                );
                let direction = shadows.rays.direction.get(at);
                let mut distance = shadows.rays.distance.get(at);
                let (value, pdf) = interaction.evaluate(direction);
                let light =
                    paths.throughput.get(at) * value * shadows.light.get(at) * mis_weight(shadows.pdf.get(at), pdf);
                let (origin, crosses) = interaction.spawn(direction);
                let is_aimed = distance.lt(FAR) & pdf.gt(0.0);
                if (is_aimed & (crosses | w.mask(world.features.smooth))).any() {
                    // A lamp was aimed at from just above the surface, and the ray may start elsewhere.
                    let shift = points.spawn_origin(at, points.normal.get(at)) - origin;
                    let is_shifted = shift.abs().max_component().gt(0.0) & is_aimed;
                    if is_shifted.any() {
                        let way = shift.along(direction, distance);
                        distance = distance.replace(is_shifted, way.length());
                        shadows.rays.direction.set_where(at, is_shifted, way.normalized());
                    }
                }
                let useful = at.within(paths.rays.count) & (light.x + light.y + light.z).gt(0.0);
                shadows.rays.origin.set(at, origin);
                shadows.rays.distance.set(at, useful.select(distance, w.splat(-1.0)));
                shadows.light.set(at, light.only(useful));
                *traced += useful.count() as u64;
            }
        });
    }

    fn add_unblocked<W: Width>(&mut self, w: W, pass: &Pass, (bounce, source): (u32, u32), beams: Option<Beams>) {
        self.draw_alpha_random(w, pass, bounce, Some(source));
        let paths = &mut *self.paths;
        let shadows = &mut *self.shadows;
        let world = pass.renderer.world;
        shadows.rays.count = paths.rays.count;
        if world.features.moving {
            shadows.rays.time.0[..paths.rays.count].copy_from_slice(&paths.rays.time.0[..paths.rays.count]);
        }
        if world.features.translucent {
            let count = paths.rays.count;
            shadows.rays.opacity_threshold.0[..count].copy_from_slice(&paths.rays.opacity_threshold.0[..count]);
        }
        world.trace(
            w,
            &mut shadows.rays,
            &mut self.tracer,
            Query::Any,
            beams,
            pass.filter(&self.alpha_random, &shadows.interior),
        );
        let absorbs =
            world.features.uses(MaterialTag::ABSORBS) && pass.renderer.settings.integrator == Integrator::Path;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let mut light = shadows.light.get(at);
                if absorbs {
                    // A ray that gets away to the sky was enclosed by nothing.
                    let distance = shadows.rays.distance.get(at);
                    let inside = shadows.interior.innermost(at);
                    light = light * world.materials.transmittance(inside, distance.max(0.0).only(distance.lt(FAR)));
                }
                paths.radiance.set(at, paths.radiance.get(at) + light.only(shadows.rays.shape.uint(at).eq(NO_HIT)));
            }
        });
    }

    /// Gives each path 1 if one ray from its point is free for `distance`.
    pub(super) fn show_openness<W: Width>(&mut self, w: W, pass: &Pass, distance: f64) {
        let paths = &*self.paths;
        let points = &*self.points;
        let shadows = &mut *self.shadows;
        let world = pass.renderer.world;
        let distance = ((distance * world.space.scale) as f32).min(FAR);
        self.traced += paths.rays.count as u64;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let random = paths.sampler(at, 1).pair(Dimension::Direction);
                let direction = cosine_direction(points.normal_to_shade(at, world.features.smooth), random);
                // A shading normal can aim under the real surface, which does not occlude itself.
                let normal = points.normal.get(at);
                let direction =
                    direction.dot(normal).lt(0.0).select(direction.reflected(normal), direction).renormalized();
                shadows.rays.origin.set(at, points.spawn_origin(at, direction));
                shadows.set(
                    at,
                    LightSample {
                        direction,
                        distance: w.splat(distance),
                        weight: Vector::all(w.splat(1.0)),
                        pdf: w.splat(0.0),
                    },
                );
            }
        });
        self.add_unblocked(w, pass, (1, 0), None);
    }
}
