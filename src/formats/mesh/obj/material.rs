//! What an MTL entry means to a path tracer.

use super::library::{Entry, Map};
use crate::{
    formats::{mesh::companions::Pictures, picture::Encoding},
    stage::{ImageTexture, Material, Picture, Principled, Rgb, Texture, Textured, Wrap},
};
use glam::{Affine2, Vec3, Vec4};

/// The keywords of a normal map. All but the first may also name a map of heights.
const NORMAL_MAPS: [&str; 4] = ["norm", "map_kn", "map_bump", "bump"];
const ALPHA: usize = 3;
/// MTL has no keyword for it.
const SHEEN_ROUGHNESS: f32 = 0.5;

impl Entry {
    /// The pictures that [`Self::material`] will ask for.
    pub fn pictures(&self) -> impl Iterator<Item = (&str, Encoding)> {
        let keywords = ["map_kd", "map_ke", "map_d", "map_pr", "map_pm", "map_pc", "map_pcr", "map_ps"]
            .into_iter()
            .chain(NORMAL_MAPS);
        keywords.filter_map(|keyword| Some((self.maps.get(keyword)?.file.as_str(), self.encoding(keyword))))
    }

    fn encoding(&self, keyword: &str) -> Encoding {
        match keyword {
            "map_kd" | "map_ke" | "map_ps" => Encoding::Srgb,
            // Alpha is linear either way, so one decoding serves both.
            "map_d" if self.shares_opacity_map() => Encoding::Srgb,
            _ => Encoding::Linear,
        }
    }

    fn shares_opacity_map(&self) -> bool {
        self.maps.get("map_d").map(|map| &map.file) == self.maps.get("map_kd").map(|map| &map.file)
    }

    fn texture(&self, keyword: &str, pictures: &Pictures) -> Option<ImageTexture> {
        let Map { file, offset, scale, clamp, channel, .. } = self.maps.get(keyword)?;
        Some(ImageTexture {
            transform: Affine2::from_translation(*offset) * Affine2::from_scale(*scale),
            wrap: [if *clamp { Wrap::Clamp } else { Wrap::Repeat }; 2],
            channel: channel.unwrap_or(0),
            ..ImageTexture::new(pictures.get(file, self.encoding(keyword))?)
        })
    }

    fn color(&self, keyword: &str) -> Option<Rgb> {
        self.values.get(keyword).copied()
    }

    fn illumination(&self) -> Option<u8> {
        self.number("illum").map(|model| model as u8)
    }

    /// `d` outranks `Tr`. Exporters disagree on which way `Tr` runs, so `Tr 1` is taken as opaque.
    fn opacity(&self) -> f32 {
        let from_transparency = self.number("tr").filter(|&it| it < 1.0).map(|it| 1.0 - it);
        self.number("d").or(from_transparency).unwrap_or(1.0).min(1.0)
    }

    fn is_dark(&self) -> bool {
        !self.maps.contains_key("map_kd") && self.color("kd").is_none_or(|color| color.max_element() < 0.1)
    }

    /// Whether it refracts, and something besides its illumination model says that light gets in.
    pub fn is_glass(&self) -> bool {
        let has_filter = self.values.contains_key("tf") && !self.maps.contains_key("map_kd");
        matches!(self.illumination(), Some(6 | 7)) && (self.opacity() < 1.0 || self.is_dark() || has_filter)
    }

    pub fn material(&self, pictures: &Pictures, is_colored: bool) -> Material {
        let textured = |keyword| self.texture(keyword, pictures).map(Texture::Image);
        let factor = |keyword, map, default: f32| match textured(map) {
            None => self.number(keyword).unwrap_or(default).min(1.0).into(),
            texture => Textured { value: 1.0, texture },
        };
        let specular = self.color("ks").unwrap_or(Rgb::ZERO).min(Rgb::ONE);
        let is_matte = specular == Rgb::ZERO || matches!(self.illumination(), Some(0 | 1));
        // A Phong lobe of exponent n is as wide as microfacets whose alpha is sqrt(2 / (n + 2)).
        let phong = self.number("ns").map_or(0.5, |exponent| (2.0 / (exponent + 2.0)).sqrt().sqrt());
        let unstated = Rgb::splat(if is_colored { 1.0 } else { 0.6 });
        let sheen = match textured("map_ps") {
            None => self.color("ps").unwrap_or(Rgb::ZERO).min(Rgb::ONE).into(),
            texture => Textured { value: Rgb::ONE, texture },
        };
        let sheen_roughness = if sheen.value == Rgb::ZERO { 0.0 } else { SHEEN_ROUGHNESS };
        let mut surface = Principled {
            color: tinted(self.color("kd").map(|color| color.min(Rgb::ONE)), textured("map_kd"), unstated),
            metallic: factor("pm", "map_pm", 0.0),
            roughness: factor("pr", "map_pr", if is_matte { 1.0 } else { phong }),
            clearcoat: factor("pc", "map_pc", 0.0),
            clearcoat_roughness: factor("pcr", "map_pcr", 0.0),
            sheen,
            sheen_roughness: sheen_roughness.into(),
            ior: self.number("ni").filter(|&ior| ior > 1.01).map_or(1.5, |ior| ior.min(10.0)),
            emission: self.emission(textured("map_ke")),
            transmission: self.transmission.into(),
            emits_both_sides: true,
            opacity: Textured { value: self.opacity(), texture: self.opacity_map(pictures).map(Texture::Image) },
            normal: self.normal_map(pictures).unwrap_or(1.0.into()),
            ..Principled::default()
        };
        let polished = self.number("pr").unwrap_or(if phong < 0.3 || is_matte { 0.0 } else { phong }).min(1.0);
        if self.is_glass() {
            let filter = self.color("tf").filter(|filter| filter.max_element() >= 0.5).unwrap_or(Rgb::ONE);
            surface.transmission =
                if self.opacity() < 1.0 && !self.is_dark() { 1.0 - self.opacity() } else { 1.0 }.into();
            if surface.transmission.value == 1.0 {
                surface.color = filter.min(Rgb::ONE).into();
            }
            surface.roughness = polished.into();
            surface.opacity.value = 1.0;
        } else if matches!(self.illumination(), Some(3 | 5 | 8)) && self.is_dark() && specular.max_element() > 0.5 {
            surface.color = specular.into();
            surface.metallic = 1.0.into();
            surface.roughness = polished.into();
        } else if is_matte && is_only_color(&surface) {
            return Material::Diffuse { color: surface.color };
        }
        surface.into()
    }

    /// What it states that would change the picture and is not drawn.
    pub fn dropped(&self, pictures: &Pictures) -> impl Iterator<Item = &'static str> {
        let anisotropy = (self.number("aniso").is_some_and(|it| it > 0.0), "anisotropy");
        let maps = [
            ("map_ks", "specular maps"),
            ("map_ns", "gloss maps"),
            ("map_tr", "transparency maps"),
            ("disp", "displacement"),
            ("map_disp", "displacement"),
            ("decal", "decals"),
        ];
        let maps = maps.map(|(keyword, name)| (self.maps.contains_key(keyword), name));
        let has_bumps = NORMAL_MAPS.iter().any(|keyword| self.texture(keyword, pictures).is_some());
        let heights = (has_bumps && self.normal_map(pictures).is_none(), "height maps");
        maps.into_iter().chain([anisotropy, heights]).filter_map(|(is_stated, name)| is_stated.then_some(name))
    }

    fn emission(&self, texture: Option<Texture>) -> Textured<Rgb> {
        let stated = self.color("ke").filter(|&color| color != Rgb::ZERO);
        Textured { value: stated.unwrap_or(if texture.is_some() { Rgb::ONE } else { Rgb::ZERO }), texture }
    }

    /// Opacity is in the map's alpha if that varies, and otherwise in its grey.
    fn opacity_map(&self, pictures: &Pictures) -> Option<ImageTexture> {
        let texture = self.texture("map_d", pictures)?;
        if self.maps["map_d"].channel.is_none() && texels(&texture.picture, 1).any(|texel| texel.w < 1.0) {
            return Some(ImageTexture { channel: ALPHA, ..texture });
        }
        (!self.shares_opacity_map()).then_some(texture)
    }

    /// Exporters name normal maps and height maps alike. Only a normal map is blue on average.
    fn normal_map(&self, pictures: &Pictures) -> Option<Textured<f32>> {
        NORMAL_MAPS.into_iter().find_map(|keyword| {
            let texture = self.texture(keyword, pictures)?;
            let sum: Vec3 = texels(&texture.picture, 61).map(Vec4::truncate).sum();
            let is_normals = keyword == NORMAL_MAPS[0] || sum.z > 1.25 * sum.x.max(sum.y);
            is_normals.then(|| Textured { value: self.maps[keyword].bump, texture: Some(Texture::Image(texture)) })
        })
    }
}

/// A grey `Kd` beside a map is an exporter's placeholder, and would only darken it; a coloured one tints it.
fn tinted(stated: Option<Rgb>, texture: Option<Texture>, unstated: Rgb) -> Textured<Rgb> {
    let is_tint = |color: &Rgb| color.max_element() - color.min_element() > 0.01;
    let value = if texture.is_some() { stated.filter(is_tint).unwrap_or(Rgb::ONE) } else { stated.unwrap_or(unstated) };
    Textured { value, texture }
}

fn is_only_color(surface: &Principled) -> bool {
    let is = |number: &Textured<f32>, value| number.value == value && number.texture.is_none();
    let is_rough_dielectric = is(&surface.metallic, 0.0) && is(&surface.roughness, 1.0);
    is_rough_dielectric
        && is(&surface.transmission, 0.0)
        && is(&surface.clearcoat, 0.0)
        && surface.sheen.value == Rgb::ZERO
        && is(&surface.opacity, 1.0)
        && is(&surface.normal, 1.0)
        && surface.emission.value == Rgb::ZERO
}

fn texels(picture: &Picture, step: usize) -> impl Iterator<Item = Vec4> {
    (0..picture.width as usize * picture.height as usize).step_by(step).map(|at| picture.texel(at))
}
