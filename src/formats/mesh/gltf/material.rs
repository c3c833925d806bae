//! glTF materials as principled ones.

use super::{
    schema::{self, SpecularGlossiness, TextureUse},
    texture::Textures,
};
use crate::{
    formats::picture::Encoding,
    stage::{Principled, Rgb, Textured},
};
use glam::Vec4;

/// Where glTF keeps each number in its textures.
const TRANSMISSION: usize = 0;
const ROUGHNESS: usize = 1;
const METALLIC: usize = 2;
const ALPHA: usize = 3;

impl schema::Material {
    /// The base colour's factor and texture.
    fn base(&self) -> (Vec4, &Option<TextureUse>) {
        let pbr = &self.pbr_metallic_roughness;
        let (factor, texture) = match &self.extensions.glossy {
            Some(glossy) => (glossy.diffuse_factor, &glossy.diffuse_texture),
            None => (pbr.base_color_factor, &pbr.base_color_texture),
        };
        (factor.map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE), texture)
    }

    /// The textures that are drawn, the most visible first.
    pub fn textures(&self) -> impl Iterator<Item = (&TextureUse, Encoding)> {
        let is_lit = self.extensions.unlit.is_none();
        let colors = [self.base().1, if is_lit { &self.emissive_texture } else { &None }];
        let data = [
            &self.normal_texture,
            &self.pbr_metallic_roughness.metallic_roughness_texture,
            &self.extensions.transmission.transmission_texture,
        ];
        let colors = colors.into_iter().flatten().map(|texture| (texture, Encoding::Srgb));
        colors.chain(data.into_iter().flatten().filter(move |_| is_lit).map(|texture| (texture, Encoding::Linear)))
    }

    /// Whether alpha means anything.
    pub fn has_opacity(&self) -> bool {
        matches!(self.alpha_mode.as_str(), "MASK" | "BLEND")
    }

    /// The boundary of a volume is met from within too, whatever `doubleSided` says.
    pub fn is_single_sided(&self) -> bool {
        let is_volume =
            self.extensions.volume.thickness_factor > 0.0 && self.extensions.transmission.transmission_factor > 0.0;
        !self.double_sided && !is_volume
    }

    pub fn convert(&self, textures: &Textures) -> Principled {
        let pbr = &self.pbr_metallic_roughness;
        let extensions = &self.extensions;
        let texture = |it: &Option<TextureUse>, encoding, channel| textures.get(self, it.as_ref()?, encoding, channel);
        let data = |value: f32, it, channel| Textured {
            value: value.clamp(0.0, 1.0),
            texture: texture(it, Encoding::Linear, channel),
        };
        let (base, base_texture) = self.base();
        let strength = extensions.emission.emissive_strength.unwrap_or(1.0);
        let mut surface = Principled {
            color: Textured { value: base.truncate(), texture: texture(base_texture, Encoding::Srgb, 0) },
            metallic: data(pbr.metallic_factor.unwrap_or(1.0), &pbr.metallic_roughness_texture, METALLIC),
            roughness: data(pbr.roughness_factor.unwrap_or(1.0), &pbr.metallic_roughness_texture, ROUGHNESS),
            transmission: data(
                extensions.transmission.transmission_factor,
                &extensions.transmission.transmission_texture,
                TRANSMISSION,
            ),
            ior: extensions.ior.ior.filter(|&ior| ior >= 1.0).map_or(1.5, |ior| ior.min(1000.0)),
            thin: extensions.volume.thickness_factor <= 0.0,
            absorption: absorption(&extensions.volume),
            emission: Textured {
                value: (Rgb::from(self.emissive_factor) * strength).max(Rgb::ZERO).min(Rgb::splat(1e30)),
                texture: texture(&self.emissive_texture, Encoding::Srgb, 0),
            },
            emits_both_sides: self.double_sided,
            opacity: 1.0.into(),
            opacity_cutoff: (self.alpha_mode == "MASK").then(|| self.alpha_cutoff.unwrap_or(0.5)),
            normal: Textured {
                value: self.normal_texture.as_ref().and_then(|it| it.scale).unwrap_or(1.0).clamp(-1e3, 1e3),
                texture: texture(&self.normal_texture, Encoding::Linear, 0),
            },
            unlit: extensions.unlit.is_some(),
            ..Principled::default()
        };
        if self.has_opacity() {
            surface.opacity = Textured { value: base.w, texture: texture(base_texture, Encoding::Srgb, ALPHA) };
        }
        // The factors beside a lost texture are usually 1, which would give a lamp or a dull metal.
        if self.emissive_texture.is_some() && surface.emission.texture.is_none() {
            surface.emission = Rgb::ZERO.into();
        }
        if pbr.metallic_roughness_texture.is_some() && surface.metallic.texture.is_none() {
            surface.metallic = 0.0.into();
            surface.roughness = (0.5 * surface.roughness.value).into();
        }
        if let Some(glossy) = &extensions.glossy {
            approximate(glossy, &mut surface);
        }
        surface
    }
}

fn absorption(volume: &schema::Volume) -> Rgb {
    let Some(distance) = volume.attenuation_distance.filter(|&it| it > 0.0 && volume.thickness_factor > 0.0) else {
        return Rgb::ZERO;
    };
    let left = Rgb::from(volume.attenuation_color.unwrap_or([1.0; 3])).clamp(Rgb::splat(1e-6), Rgb::ONE);
    (-left.map(libm::logf) / distance).min(Rgb::splat(1e30))
}

/// Takes a specular colour that outshines the diffuse one for a metal's. A map of gloss counts as half.
fn approximate(glossy: &SpecularGlossiness, surface: &mut Principled) {
    const DIELECTRIC: f32 = 0.04;
    let is_mapped = glossy.specular_glossiness_texture.is_some();
    let gloss = glossy.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0) * if is_mapped { 0.5 } else { 1.0 };
    surface.metallic = 0.0.into();
    surface.roughness = (1.0 - gloss).into();
    let specular = Rgb::from(glossy.specular_factor.unwrap_or([1.0; 3])).clamp(Rgb::ZERO, Rgb::ONE);
    let excess = specular.max_element() - DIELECTRIC;
    if !is_mapped && surface.color.texture.is_none() && excess > surface.color.value.max_element() {
        let metallic = excess / (excess + surface.color.value.max_element());
        surface.metallic = metallic.into();
        surface.color.value = surface.color.value.lerp(specular, metallic);
    }
}
