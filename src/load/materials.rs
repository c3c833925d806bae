//! Materials with their names resolved and their pictures read.

use super::check_file;
use crate::{
    Error, Result,
    formats::picture::{self, Encoding},
    scene::{self, Amount, Color, KeyError, MaterialRef, Paint, built_in_picture},
    stage::{
        ImageTexture, Material, MaterialId, Picture, Principled, Rgb, Stage, Texture, Textured, Wrap, with_parameters,
    },
};
use glam::{Affine2, DVec2};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Every picture that was read, each decoded once.
#[derive(Default)]
pub(super) struct Pictures {
    /// By path, and whether integers are sRGB.
    decoded: BTreeMap<(PathBuf, bool), Arc<Picture>>,
}

/// Gives the materials of one stage their numbers.
pub(super) struct MaterialTable<'a> {
    pictures: &'a mut Pictures,
    named: BTreeMap<&'a str, (Material, Option<MaterialId>)>,
    grey: Option<MaterialId>,
}

impl Pictures {
    /// The picture that the key `file` names.
    pub fn get(&mut self, file: &Path, encoding: Encoding) -> Result<Arc<Picture>, KeyError> {
        let key = (file.to_owned(), matches!(encoding, Encoding::Srgb));
        if let Some(picture) = self.decoded.get(&key) {
            return Ok(picture.clone());
        }
        let picture = match built_in_picture(file) {
            Some(bytes) => picture::decode(bytes, encoding),
            None => check_file(file).and_then(|()| picture::read(file, encoding)),
        };
        let picture = Arc::new(picture.map_err(|error| KeyError::new(&["file"], error))?);
        self.decoded.insert(key, picture.clone());
        Ok(picture)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.decoded.keys().map(|(path, _)| path)
    }

    fn material(&mut self, material: &scene::Material) -> Result<Material, KeyError> {
        Ok(match material {
            scene::Material::Diffuse { color } => Material::Diffuse { color: color.resolve("color", self)? },
            scene::Material::Metal { color, fuzz } => {
                Material::Metal { color: color.resolve("color", self)?, fuzz: *fuzz as f32 }
            }
            &scene::Material::Glass { ior, color, depth } => {
                Material::Glass { ior: ior as f32, absorption: absorption(color, depth) }
            }
            scene::Material::Light { emission } => Material::Light { emission: emission.resolve("emission", self)? },
            scene::Material::Principled(principled) => self.principled(principled)?.into(),
        })
    }

    fn principled(&mut self, given: &scene::Principled) -> Result<Principled, KeyError> {
        let mut all = Principled {
            color: given.color.resolve("color", self)?,
            ior: given.ior as f32,
            thin: given.thin,
            absorption: absorption(given.tint, given.depth),
            emission: given.emission.as_ref().map_or(Ok(Rgb::ZERO.into()), |paint| paint.resolve("emission", self))?,
            emits_both_sides: given.emits_both_sides,
            opacity: given.opacity.resolve("opacity", self)?,
            opacity_cutoff: given.opacity_cutoff.map(|cutoff| cutoff as f32),
            normal: given
                .normal
                .as_ref()
                .map_or(Ok(1.0.into()), |map| self.texture("normal", map, Encoding::Linear))?,
            ..Principled::default()
        };
        macro_rules! resolve_each {
            ($($(#[$doc:meta])* $name:ident: $Type:ident = $default:literal,)*) => {
                $(all.$name = given.$name.resolve(stringify!($name), self)?;)*
            };
        }
        with_parameters!(resolve_each);
        Ok(all)
    }

    fn texture(&mut self, key: &str, texture: &scene::Texture, encoding: Encoding) -> Result<Textured<f32>, KeyError> {
        let (value, texture) = match *texture {
            scene::Texture::Image { ref file, strength, repeat, offset, wrap, nearest, channel } => {
                let picture = self.get(file, encoding).map_err(|error| error.under(key))?;
                let [repeat, offset] = [repeat, offset].map(|pair| DVec2::from(pair).as_vec2());
                let transform = Affine2::from_translation(offset) * Affine2::from_scale(repeat);
                let wrap = match wrap {
                    scene::Wrap::Repeat => [Wrap::Repeat; 2],
                    scene::Wrap::Mirror => [Wrap::Mirror; 2],
                    scene::Wrap::Clamp => [Wrap::Clamp; 2],
                };
                let channel = channel as usize;
                (
                    strength as f32,
                    Texture::Image(ImageTexture { transform, wrap, nearest, channel, ..ImageTexture::new(picture) }),
                )
            }
            scene::Texture::Checker { size, colors } => (1.0, Texture::Checker { size, colors: colors.map(Rgb::from) }),
            scene::Texture::Noise { size, colors } => (1.0, Texture::Noise { size, colors: colors.map(Rgb::from) }),
            scene::Texture::Marble { size, grain, colors } => {
                (1.0, Texture::Marble { size, grain: grain.unwrap_or(4.0 * size), colors: colors.map(Rgb::from) })
            }
        };
        Ok(Textured { value, texture: Some(texture) })
    }
}

impl Paint {
    fn resolve(&self, key: &str, pictures: &mut Pictures) -> Result<Textured<Rgb>, KeyError> {
        match self {
            Self::Color(color) => Ok(Rgb::from(*color).into()),
            Self::Texture(texture) => {
                let Textured { value, texture } = pictures.texture(key, texture, Encoding::Srgb)?;
                Ok(Textured { value: Rgb::splat(value), texture })
            }
        }
    }
}

impl Amount {
    fn resolve(&self, key: &str, pictures: &mut Pictures) -> Result<Textured<f32>, KeyError> {
        match self {
            Self::Number(number) => Ok((*number as f32).into()),
            Self::Texture(texture) => pictures.texture(key, texture, Encoding::Linear),
        }
    }
}

impl<'a> MaterialTable<'a> {
    pub fn new(named: &'a BTreeMap<String, scene::Material>, pictures: &'a mut Pictures) -> Result<Self, KeyError> {
        let resolved = named.iter().map(|(name, material)| {
            let material = pictures.material(material).map_err(|error| error.under(name).under("materials"))?;
            Ok((name.as_str(), (material, None)))
        });
        Ok(Self { named: resolved.collect::<Result<_, KeyError>>()?, pictures, grey: None })
    }

    /// The material that the key `material` gives.
    pub fn resolve(&mut self, material: &MaterialRef) -> Result<Material, KeyError> {
        self.named_or_inline(material).map_err(|error| error.under("material"))
    }

    pub fn named_or_inline(&mut self, material: &MaterialRef) -> Result<Material, KeyError> {
        match material {
            MaterialRef::Inline(material) => self.pictures.material(material),
            MaterialRef::Name(name) => match self.named.get(name.as_str()) {
                Some((material, _)) => Ok(material.clone()),
                None => Err(Error::new(format!("no material is called `{name}`")).into()),
            },
        }
    }

    /// Its number in `stage`. A named one is added at its first use, so that one unused costs nothing.
    pub fn id(&mut self, material: Option<&MaterialRef>, stage: &mut Stage) -> Result<MaterialId, KeyError> {
        let Some(material) = material else {
            return Ok(*self.grey.get_or_insert_with(|| stage.add_material(Material::default())));
        };
        if let MaterialRef::Name(name) = material
            && let Some((material, id)) = self.named.get_mut(name.as_str())
        {
            return Ok(*id.get_or_insert_with(|| {
                let id = stage.add_material(material.clone());
                stage.material_names.insert(id, name.clone());
                id
            }));
        }
        Ok(stage.add_material(self.resolve(material)?))
    }
}

/// The rate at which light must fade to leave `tint` after `depth`.
fn absorption(tint: Option<Color>, depth: Option<f64>) -> Rgb {
    // A channel of 0 would be an infinite rate.
    let rate = |left: f64| libm::log(1.0 / left.max(1e-6)) / depth.unwrap_or(1.0);
    tint.map_or(Rgb::ZERO, |tint| Color(tint.0.map(rate)).into())
}
