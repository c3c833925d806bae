//! What the noise filter goes by: the first rough surface of each path, and the light that it scatters.
//!
//! A path is followed through clear glass and mirrors, so what they show has guides of its own. Light that the camera
//! sees before that surface, such as the backdrop, a lamp or a glint, is never filtered; nor is the light that the surface
//! gets from a source with hard shadows.

use super::{Integrator, renderer::Pass, wave::Wave};
use crate::{
    math::{At, Float, Mask, Vector, WAVE, Width, kernel},
    shading::{Kind, MaterialTag, Points, bsdf::Interaction},
};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// Up to this fuzz or roughness, a metal shows what it reflects.
const MIRROR_FUZZ: f32 = 0.1;
const MIRROR_ROUGHNESS: f32 = 0.2;
/// The roughness or fuzz up to which a metal or glass has all of its gloss, and that from which it has none.
const GLOSSY_METAL: [f32; 2] = [0.3, 0.55];
/// The same for a coat, whose reflection is faint.
const GLOSSY_COAT: [f32; 2] = [0.1, 0.28];
/// Added to every albedo, so that light can be divided by it.
const LEAST_ALBEDO: f32 = 0.01;
/// Light counts as no brighter than this, so that sums of its square stay finite.
const MOST_LIGHT: f32 = 1e10;
/// A glint counts as no brighter than this, or it would drown the other guides.
const MOST_SUNLIGHT: f32 = 16.0;

/// A pixel's sums over those of its paths that reached a rough surface. Stored files depend on their order.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Guides {
    /// The radiance that came by way of the surface.
    pub scattered: [f32; 3],
    /// Its colour, times that of the glass and mirrors before it.
    pub albedo: [f32; 3],
    pub normal: [f32; 3],
    /// How far the first surface of any kind lies, in the widths of a pixel there.
    pub depth: f32,
    /// The light that the first soft sun would give if nothing were in its way.
    pub sunlight: f32,
    /// How many paths these are.
    pub hits: f32,
    /// A path's scattered radiance over its albedo, and the square of that.
    pub light: f32,
    pub light_squared: f32,
    /// What `light` was at the last power of two below `hits`.
    pub early_light: f32,
    /// No sum, but what the first of them hit: its [`Self::object`], plus half of its [`Self::gloss`].
    first_hit: f32,
}

/// A path's first rough surface, if it has reached one.
#[derive(Clone, Copy, Default)]
struct FirstRough {
    is_reached: bool,
    /// The radiance that is left unfiltered.
    seen: Vec3,
    /// As in [`Guides`].
    albedo: Vec3,
    normal: Vec3,
    depth: f32,
    sunlight: f32,
    /// One over the sum of the albedo's channels.
    per_albedo: f32,
    gloss: f32,
    /// The shape and the instance of the first surface of any kind.
    hit: (u32, u32),
}

/// The guides of a wave's paths, by their numbers.
#[derive(Default)]
pub(super) struct PathGuides {
    surfaces: Vec<FirstRough>,
    /// Whether any path may yet reach its first rough surface.
    is_open: bool,
}

impl Guides {
    /// The low bits of the object's number.
    #[inline]
    pub fn object(&self) -> f32 {
        self.first_hit as u32 as f32
    }

    /// As [`gloss`].
    #[inline]
    pub fn gloss(&self) -> f32 {
        2.0 * (self.first_hit - self.object())
    }

    /// The variance of one path's `light`. Of a single one, all may be noise.
    #[inline]
    pub fn variance(&self) -> f32 {
        if self.hits > 1.0 {
            (self.light_squared - self.light * (self.light / self.hits)).max(0.0) / (self.hits - 1.0)
        } else {
            self.light_squared
        }
    }

    /// A guess of the same from how the early and late paths differ. It is rough, but falls with their stratification.
    #[inline]
    pub fn effective_variance(&self) -> f32 {
        if self.hits <= 1.0 {
            return self.light_squared;
        }
        let early = (1u32 << (self.hits as u32 - 1).ilog2()) as f32;
        let late = self.hits - early;
        let difference = self.early_light / early - (self.light - self.early_light) / late;
        difference * difference * (early * late / self.hits)
    }
}

/// Where a surface is so smooth that it shows other things in place of a colour of its own.
#[inline(always)]
fn is_specular<W: Width>(points: &Points, at: At<W>) -> Mask<W> {
    let material = points.material.uint(at);
    let is_polished = points.roughness(at).le(MIRROR_ROUGHNESS) & points.metallic_look(at).gt(0.5);
    points.is_clear(at)
        | MaterialTag::is(material, Kind::Metal) & points.fuzz_or_ior.get(at).lt(MIRROR_FUZZ)
        | MaterialTag::is(material, Kind::Principled) & is_polished
}

/// From 0 to 1: how much a surface that is no mirror still shows of what it reflects. No guide tells of that.
#[inline(always)]
fn gloss<W: Width>(points: &Points, at: At<W>) -> Float<W> {
    let material = points.material.uint(at);
    let roughness = points.roughness(at);
    let is_bright = points.metallic_look(at).gt(0.5) | points.transmits(at);
    let principled =
        fading(roughness, GLOSSY_METAL).only(is_bright).max(fading(points.least_roughness(at), GLOSSY_COAT));
    let fuzzy = fading(points.fuzz_or_ior.get(at), GLOSSY_METAL).only(MaterialTag::is(material, Kind::Metal));
    fuzzy.replace(MaterialTag::is(material, Kind::Principled), principled)
}

#[inline(always)]
fn fading<W: Width>(roughness: Float<W>, [all, none]: [f32; 2]) -> Float<W> {
    ((none - roughness) * (1.0 / (none - all))).clamp(0.0, 1.0)
}

impl Wave {
    /// Records the guides of the paths that have just reached their first rough surface.
    pub(super) fn record_guides<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32) {
        let paths = &*self.paths;
        let points = &*self.points;
        let record = &mut self.guides;
        let noise_factors = self.noise_factors.as_deref();
        let world = pass.renderer.world;
        let is_lit = pass.renderer.settings.integrator == Integrator::Path;
        let has_gathered = is_lit && pass.gathers();
        let sun = pass.renderer.suns.iter().find(|sun| !sun.is_sharp()).filter(|_| is_lit);
        if bounce > 1 && !record.is_open {
            return;
        }
        record.is_open = false;
        record.surfaces.resize(WAVE, FirstRough::default());
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let present = at.within(paths.rays.count);
                let direction = paths.rays.direction.get(at);
                let material = points.material.uint(at);
                let throughput = paths.throughput.get(at);
                let passes = present & is_specular(points, at) & w.mask(is_lit);
                let is_dark = MaterialTag::is(material, Kind::Black) | throughput.max_component().le(0.0);
                let stops = present & !passes & !is_dark;

                let white = Vector::all(w.splat(1.0));
                let is_principled = MaterialTag::is(material, Kind::Principled);
                let color = is_principled.select(points.matt_color(at), points.color.get(at));
                let albedo = if is_lit { color * throughput } else { white } + Vector::all(w.splat(LEAST_ALBEDO));
                let per_albedo = 1.0 / (albedo.x + albedo.y + albedo.z);
                let mut sunlight = w.splat(0.0);
                if let Some(sun) = sun {
                    let middle = sun.sample([w.splat(0.0); 2]);
                    let interaction = Interaction::new(points, at, stops, direction, world.features.smooth);
                    let light = interaction.evaluate(middle.direction).0 * middle.weight * throughput;
                    sunlight = ((light.x + light.y + light.z) * per_albedo).clamp(0.0, MOST_SUNLIGHT);
                }
                let seen = paths.radiance.get(at).only(w.mask(has_gathered));
                let normal = points.normal_to_shade(at, world.features.smooth);
                let depth = pass.lens.depth_in_pixels(direction, paths.rays.distance.get(at));
                let gloss = gloss(points, at).only(w.mask(is_lit));

                for lane in present.lanes() {
                    let path = at.index() + lane;
                    let number = paths.number.0[path] as usize;
                    let surface = &mut record.surfaces[number];
                    if bounce == 1 {
                        surface.depth = depth.lane(lane);
                        surface.hit = (paths.rays.shape.0[path], paths.rays.instance.0[path]);
                    } else if surface.is_reached {
                        continue;
                    }
                    if stops.bits() >> lane & 1 == 0 {
                        record.is_open |= passes.bits() >> lane & 1 == 1;
                        continue;
                    }
                    surface.is_reached = true;
                    surface.seen = Vec3::new(seen.x.lane(lane), seen.y.lane(lane), seen.z.lane(lane));
                    surface.albedo = Vec3::new(albedo.x.lane(lane), albedo.y.lane(lane), albedo.z.lane(lane));
                    surface.normal = Vec3::new(normal.x.lane(lane), normal.y.lane(lane), normal.z.lane(lane));
                    surface.sunlight = sunlight.lane(lane);
                    surface.per_albedo = per_albedo.lane(lane) * noise_factors.map_or(1.0, |all| all.one(number));
                    surface.gloss = gloss.lane(lane);
                }
            }
        });
    }
}

impl PathGuides {
    /// Takes the path with this `number` to have reached no rough surface.
    pub fn forget(&mut self, number: usize) {
        self.surfaces.get_mut(number).into_iter().for_each(|surface| surface.is_reached = false);
    }

    /// Adds the `paths` with these numbers, whose radiance is in `totals`, to a pixel's `sums`, and forgets them.
    #[inline]
    pub fn add_to(&mut self, sums: &mut Guides, paths: std::ops::Range<usize>, totals: &[[f32; 4]], pass: &Pass) {
        let Some(surfaces) = self.surfaces.get_mut(paths.clone()) else { return };
        for (number, own) in paths.zip(surfaces).filter(|(_, own)| own.is_reached) {
            if sums.hits == 0.0 {
                let (shape, instance) = own.hit;
                sums.first_hit = (pass.renderer.world.object(shape, instance) & 0xffff) as f32 + own.gloss / 2.0;
            }
            if (sums.hits as u32).is_power_of_two() {
                sums.early_light = sums.light;
            }
            let scattered = Vec3::from_slice(&totals[number]) - own.seen;
            let scattered = scattered.max(Vec3::ZERO).min(Vec3::splat(MOST_LIGHT));
            let light = (scattered.x + scattered.y + scattered.z) * own.per_albedo;
            let terms = Guides {
                scattered: scattered.into(),
                albedo: own.albedo.into(),
                normal: own.normal.into(),
                depth: own.depth,
                sunlight: own.sunlight,
                hits: 1.0,
                light,
                light_squared: light * light,
                ..Guides::default()
            };
            let terms: [f32; 16] = bytemuck::cast(terms);
            bytemuck::cast_mut::<_, [f32; 16]>(sums).iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            own.is_reached = false;
        }
    }
}
