//! What a model's own camera sees, and how bright its own lights make it, by a few thousand paths.

use crate::{
    Result, World,
    math::to_digits,
    render::{Film, Planes, Renderer, Settings, Tile},
    stage::{Background, Camera, Light, Material, Part, Principled, Rgb, Stage},
};
use glam::DVec3;

/// The colour of every opaque surface, so that dark paint does not count as dim light.
const GREY: f32 = 0.5;
/// This share of what is lit is exposed to show white at no more than `WHITE`.
const SHARE: f32 = 0.95;
const WHITE: f32 = 0.9;
/// Lights that reach less of what is seen leave a black picture.
const LEAST_LIT: f32 = 0.01;
const BLACK: f32 = 0.002;
const PIXELS_ACROSS: u32 = 64;
const SAMPLES: u32 = 4;

/// A model in grey, with no light but its own.
pub(super) struct Meter {
    world: World,
}

impl Meter {
    pub fn new(parts: Vec<Part>, materials: &[Material], lights: Vec<Light>) -> Result<Self> {
        let materials = materials.iter().map(greyed).collect();
        let stage = Stage { parts, materials, lights, background: Background::Color(Rgb::ZERO), ..Stage::default() };
        Ok(Self { world: World::compile(stage)? })
    }

    /// The radiance at each pixel that sees the model, in a picture of this `aspect`.
    pub fn readings(&self, camera: &Camera, aspect: f64) -> Result<Vec<f32>> {
        let side = |share: f64| (f64::from(PIXELS_ACROSS) * share.min(1.0)).ceil() as u32;
        let size = [side(aspect), side(1.0 / aspect)];
        let mut film = Film::new(size, None, Tile::for_samples(SAMPLES), Planes { alpha: true, ..Planes::default() })?;
        let settings = Settings { max_depth: 6, regularize: true, ..Settings::default() };
        Renderer::new(&self.world, camera, &settings)?.render(&mut film, SAMPLES);
        let seen = (0..size[1]).flat_map(|y| film.row(y)).filter(|pixel| pixel.alpha() > 0.0);
        Ok(seen.map(|pixel| pixel.color().max_element() / pixel.alpha()).collect())
    }

    /// The same for all of the model, seen from the side of `direction`.
    pub fn readings_from(&self, direction: DVec3) -> Result<Vec<f32>> {
        let bounds = self.world.bounds();
        let from = bounds.center() + direction.normalize() * 2.0 * bounds.size().length();
        self.readings(&Camera::looking(from, bounds.center(), 30.0), 1.0)
    }

    /// The same from all round.
    pub fn readings_around(&self) -> Result<Vec<f32>> {
        let corners = [[1.0, 1.0, 1.0], [-1.0, 1.0, -1.0], [1.0, -1.0, -1.0], [-1.0, -1.0, 1.0]];
        let each = corners.into_iter().map(|corner| self.readings_from(corner.into()));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// Whether these `readings` leave all but a speck black, with the lights times `scale`.
pub(super) fn are_black(readings: &[f32], scale: f64) -> bool {
    let lit = readings.iter().filter(|&&reading| reading * scale as f32 > BLACK).count();
    (lit as f32) < readings.len() as f32 * LEAST_LIT
}

/// The factor on the lights, to two digits, that exposes these `readings` well; none if they are dark.
pub(super) fn fitting_scale(mut readings: Vec<f32>) -> Option<f64> {
    let seen = readings.len() as f32;
    readings.retain(|reading| reading.is_normal());
    readings.sort_unstable_by(f32::total_cmp);
    let lit = readings.len() as f32;
    let bright = readings.get((lit * SHARE) as usize).filter(|_| lit >= seen * LEAST_LIT)?;
    Some(to_digits(f64::from(GREY * WHITE / bright), 2)).filter(|scale| (1e-20..1e20).contains(scale))
}

/// It keeps only what decides where light goes.
fn greyed(material: &Material) -> Material {
    let Material::Principled(own) = material else { return Material::default() };
    let is_glass = own.transmission.value > 0.0;
    let grey = Principled {
        color: Rgb::splat(if is_glass { 1.0 } else { GREY }).into(),
        roughness: if is_glass { own.roughness.value } else { 1.0 }.into(),
        transmission: own.transmission.value.into(),
        thin: own.thin,
        opacity: own.opacity.clone(),
        vertex_opacity: own.vertex_opacity,
        opacity_cutoff: own.opacity_cutoff,
        culling: own.culling,
        ..Principled::default()
    };
    grey.into()
}
