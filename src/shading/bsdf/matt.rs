//! What a principled surface's reflections add up to, for the stages that take it as matt.

use super::{albedo::MOST_COAT_ROOT, glass::Fresnel, principled::MEAN_SCHLICK, specular::Specular};
use crate::{
    math::{At, Float, Vector, Width, baseline, kernel},
    shading::Points,
};

/// A coat keeps about `KEPT_AT_ZERO - ROUGH_LOSS * roughness` of a smooth one's reflection, by GGX's mean albedo.
const KEPT_AT_ZERO: f32 = 1.11;
const ROUGH_LOSS: f32 = 0.87;
/// The mean reflectance of a smooth clear coat.
const CLEARCOAT_ALBEDO: f32 = 0.092;
/// The mean albedo of white sheen, over its roughness. It is right to within 0.04.
const SHEEN_ALBEDO: f32 = 0.35;

/// The mean reflectance of a smooth dielectric for light from all sides, before [`Specular`] changes it.
pub(in crate::shading) fn mean_reflectance(ior: f32, contrast_root: f32) -> f32 {
    const STEPS: usize = 64;
    if contrast_root > MOST_COAT_ROOT {
        return MEAN_SCHLICK;
    }
    let w = baseline().eight();
    let mut sums = [0.0; STEPS];
    for at in w.groups(STEPS) {
        // The steps crowd towards grazing light, where the reflectance changes fastest.
        let root = (at.indices().to_float() + 0.5) / STEPS as f32;
        let weight = root.squared() * root * (4.0 / STEPS as f32);
        let reflectance = Fresnel::new(root.squared(), w.splat(ior.max(1.0 / ior))).reflectance;
        (reflectance * weight).store(&mut sums[at.index()..]);
    }
    sums.iter().sum()
}

impl Points {
    /// The colour of a matt surface that returns about as much of diffuse light as this principled one.
    #[inline(always)]
    pub fn matt_color<W: Width>(&self, at: At<W>) -> Vector<W> {
        if self.lobes().specular || self.lobes().has_layers() {
            return self.matt_color_with_lobes(at);
        }
        let coat = rough_share(self.roughness(at)) * self.mean_reflectance(at) * (1.0 - self.metallic(at));
        self.color.get(at).lerp(Vector::all(at.w.splat(1.0)), coat)
    }

    #[inline(never)]
    fn matt_color_with_lobes<W: Width>(&self, at: At<W>) -> Vector<W> {
        kernel!(at.w, {
            let reflectance = rough_share(self.roughness(at)) * self.mean_reflectance(at);
            let coat = match Specular::new(self, at) {
                Some(specular) => specular.of_coat(reflectance),
                None => Vector::all(reflectance),
            };
            let sheen = self.sheen(at) * self.sheen_roughness(at) * SHEEN_ALBEDO;
            let clearcoat = rough_share(self.clearcoat_roughness(at)) * self.clearcoat(at) * CLEARCOAT_ALBEDO;
            let mut color = self.color.get(at);
            for layer in [coat * (1.0 - self.metallic(at)), sheen, Vector::all(clearcoat)] {
                color = layer.along(color, 1.0 - layer.max_component());
            }
            color
        })
    }

    /// How far it looks like a metal, by being one or by a specular colour as bright.
    #[inline(always)]
    pub fn metallic_look<W: Width>(&self, at: At<W>) -> Float<W> {
        match Specular::new(self, at) {
            Some(specular) => self.metallic(at).max(specular.lift.max_component() * specular.weight),
            None => self.metallic(at),
        }
    }

    /// The roughness of its sharpest reflection.
    #[inline(always)]
    pub fn least_roughness<W: Width>(&self, at: At<W>) -> Float<W> {
        let roughness = self.roughness(at);
        if !self.lobes().clearcoat {
            return roughness;
        }
        roughness.replace(self.clearcoat(at).gt(0.0), roughness.min(self.clearcoat_roughness(at)))
    }
}

#[inline(always)]
fn rough_share<W: Width>(roughness: Float<W>) -> Float<W> {
    roughness.mul_add(-ROUGH_LOSS, KEPT_AT_ZERO).min(1.0)
}
