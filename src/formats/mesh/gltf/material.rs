//! glTF materials as principled ones.

use super::{
    schema::{self, TextureUse},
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
const CLEARCOAT: usize = 0;
const ALPHA: usize = 3;

/// The index of refraction that stands for an infinite one, as 0 does in a file.
const INFINITE_IOR: f32 = 1000.0;
/// What common dielectrics reflect face on.
const DIELECTRIC: f32 = 0.04;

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
        let schema::MaterialExtensions { specular, clearcoat, sheen, glossy, unlit, transmission, .. } =
            &self.extensions;
        let is_lit = unlit.is_none();
        let is_metallic = is_lit && glossy.is_none();
        let has_clearcoat = is_lit && clearcoat.clearcoat_factor > 0.0;
        let has_sheen = is_lit && sheen.sheen_color_factor != [0.0; 3];
        // Alpha is linear either way, and a picture that holds a colour beside it is then decoded only once.
        let all = [
            (true, self.base().1, Encoding::Srgb),
            (is_lit, &self.emissive_texture, Encoding::Srgb),
            (is_lit, &self.normal_texture, Encoding::Linear),
            (is_metallic, &self.pbr_metallic_roughness.metallic_roughness_texture, Encoding::Linear),
            (is_lit, glossy.as_ref().map_or(&None, |it| &it.specular_glossiness_texture), Encoding::Srgb),
            (is_lit, &transmission.transmission_texture, Encoding::Linear),
            (is_metallic, &specular.specular_color_texture, Encoding::Srgb),
            (is_metallic, &specular.specular_texture, Encoding::Srgb),
            (has_sheen, &sheen.sheen_color_texture, Encoding::Srgb),
            (has_sheen, &sheen.sheen_roughness_texture, Encoding::Srgb),
            (has_clearcoat, &clearcoat.clearcoat_texture, Encoding::Linear),
            (has_clearcoat, &clearcoat.clearcoat_roughness_texture, Encoding::Linear),
        ];
        all.into_iter()
            .filter_map(|(is_drawn, texture, encoding)| Some((texture.as_ref().filter(|_| is_drawn)?, encoding)))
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
        let alpha =
            |value: f32, it| Textured { value: value.clamp(0.0, 1.0), texture: texture(it, Encoding::Srgb, ALPHA) };
        let paint = |value: [f32; 3], it, most| Textured {
            value: Rgb::from(value).clamp(Rgb::ZERO, Rgb::splat(most)),
            texture: texture(it, Encoding::Srgb, 0),
        };
        let schema::MaterialExtensions { specular, clearcoat, sheen, .. } = extensions;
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
            specular: alpha(specular.specular_factor.unwrap_or(1.0), &specular.specular_texture),
            specular_color: paint(
                specular.specular_color_factor.unwrap_or([1.0; 3]),
                &specular.specular_color_texture,
                1e30,
            ),
            clearcoat: data(clearcoat.clearcoat_factor, &clearcoat.clearcoat_texture, CLEARCOAT),
            clearcoat_roughness: data(
                clearcoat.clearcoat_roughness_factor,
                &clearcoat.clearcoat_roughness_texture,
                ROUGHNESS,
            ),
            sheen: paint(sheen.sheen_color_factor, &sheen.sheen_color_texture, 1.0),
            sheen_roughness: alpha(sheen.sheen_roughness_factor, &sheen.sheen_roughness_texture),
            ior: match extensions.ior.ior {
                Some(0.0) => INFINITE_IOR,
                Some(ior @ 1.0..) => ior.min(INFINITE_IOR),
                _ => 1.5,
            },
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
            surface.opacity = alpha(base.w, base_texture);
        }
        // The factors beside a lost texture are usually 1, which would give a lamp or a dull metal.
        if self.emissive_texture.is_some() && surface.emission.texture.is_none() {
            surface.emission = Rgb::ZERO.into();
        }
        if pbr.metallic_roughness_texture.is_some() && surface.metallic.texture.is_none() {
            surface.metallic = 0.0.into();
            surface.roughness = (0.5 * surface.roughness.value).into();
        }
        let mut specular_map = &specular.specular_color_texture;
        if let Some(glossy) = &extensions.glossy {
            // Under an infinite index, the specular colour is the reflectance itself.
            specular_map = &glossy.specular_glossiness_texture;
            surface.ior = INFINITE_IOR;
            surface.metallic = 0.0.into();
            surface.specular = 1.0.into();
            surface.specular_color = paint(glossy.specular_factor.unwrap_or([1.0; 3]), specular_map, 1.0);
            let gloss = alpha(glossy.glossiness_factor.unwrap_or(1.0), specular_map);
            (surface.roughness, surface.glossiness) = match (&gloss.texture, specular_map) {
                (Some(_), _) => (1.0.into(), gloss),
                (None, Some(_)) => ((1.0 - 0.5 * gloss.value).into(), 0.0.into()),
                (None, None) => ((1.0 - gloss.value).into(), 0.0.into()),
            };
        }
        if surface.ior == INFINITE_IOR && specular_map.is_some() && surface.specular_color.texture.is_none() {
            surface.specular_color.value = surface.specular_color.value.min(Rgb::splat(DIELECTRIC));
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
