//! The pictures of a glTF file, and how materials lay them out.

use super::{
    document::{self, Document, Resource},
    schema::{Material, Root, TextureUse, invalid, item},
};
use crate::{
    Result,
    formats::{
        mesh::companions::Companions,
        picture::{self, Encoding},
    },
    parallel,
    stage::{ImageTexture, Picture, Texture, Wrap},
};
use glam::{Affine2, Vec2};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// The decoded pictures that some materials use, by the numbers of their images.
pub(super) struct Textures<'a> {
    root: &'a Root,
    pictures: BTreeMap<(usize, Encoding), Arc<Picture>>,
}

impl Material {
    /// A mesh has two sets of UVs: those of the most visible textures. They are the same if it needs only one.
    pub fn uv_sets(&self) -> [usize; 2] {
        let mut sets = self.textures().map(|(texture, _)| texture.uv_set());
        let first = sets.next().unwrap_or(0);
        let second = sets.find(|&set| set != first).unwrap_or(first);
        // Tangents that are not stored follow from the first set.
        if self.normal_map().is_some_and(|map| map.uv_set() == second) { [second, first] } else { [first, second] }
    }

    /// The one that is drawn.
    pub fn normal_map(&self) -> Option<&TextureUse> {
        self.normal_texture.as_ref().filter(|_| self.extensions.unlit.is_none())
    }
}

impl TextureUse {
    pub fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }

    fn image(&self, root: &Root) -> Option<usize> {
        let texture = root.textures.get(usize::try_from(self.index).ok()?)?;
        texture.source.or(texture.extensions.webp.source)
    }
}

impl<'a> Textures<'a> {
    /// Decodes in parallel, each picture once. One that is missing or damaged is left out, with a warning.
    pub fn load(document: &'a Document, materials: &[&Material], companions: &mut Companions) -> Self {
        let root = &document.root;
        let mut wanted = BTreeSet::new();
        for material in materials {
            for (texture, encoding) in material.textures() {
                let reason = match texture.image(root) {
                    None => "it has no PNG, JPEG or WebP picture",
                    Some(_) if !material.uv_sets().contains(&texture.uv_set()) => "it needs a third set of UVs",
                    Some(image) => {
                        wanted.insert((image, encoding));
                        continue;
                    }
                };
                companions.warn(format!("texture {} is left out: {reason}", texture.index));
            }
        }
        let mut locate = |image| {
            let uri = item(&root.images, image, "image")?.uri.as_deref();
            uri.map(|uri| document::resolve(uri, companions)).transpose()
        };
        let located: Vec<Result<_>> = wanted.iter().map(|&(image, _)| locate(image)).collect();
        let decode = |(resource, &(image, encoding)): (Result<_>, &(usize, Encoding))| match resource? {
            Some(Resource::File(path)) => picture::read_as_stored(&path, encoding),
            Some(Resource::Inline(bytes)) => picture::decode_as_stored(&bytes, encoding),
            None => {
                let view = root.images[image].buffer_view.ok_or_else(|| invalid("it has no data"))?;
                picture::decode_as_stored(document.view(view)?, encoding)
            }
        };
        let wanted = Vec::from_iter(wanted);
        let decoded = parallel::each(located.into_iter().zip(&wanted), decode);
        let mut pictures = BTreeMap::new();
        for (key, picture) in wanted.into_iter().zip(decoded) {
            match picture {
                Ok(picture) => _ = pictures.insert(key, Arc::new(picture)),
                Err(error) => companions.warn(format!("image {} is left out: {error}", key.0)),
            }
        }
        Self { root, pictures }
    }

    pub fn get(&self, of: &Material, texture: &TextureUse, encoding: Encoding, channel: usize) -> Option<Texture> {
        let uses_second_uvs = of.uv_sets().iter().position(|&set| set == texture.uv_set())? == 1;
        let picture = self.pictures.get(&(texture.image(self.root)?, encoding))?.clone();
        let sampler = self.root.textures[texture.index as usize].sampler.and_then(|it| self.root.samplers.get(it));
        let wrap = sampler.map_or([0; 2], |it| [it.wrap_s, it.wrap_t]).map(|code| match code {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        // glTF's v runs downward, where its counter-clockwise rotation is a negative angle.
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        let given = &texture.extensions.transform;
        let scale = given.scale.map_or(Vec2::ONE, Vec2::from);
        let transform =
            flip * Affine2::from_scale_angle_translation(scale, -given.rotation, given.offset.into()) * flip;
        let nearest = sampler.is_some_and(|it| it.mag_filter == NEAREST);
        transform.is_finite().then_some(Texture::Image(ImageTexture {
            picture,
            transform,
            wrap,
            nearest,
            channel,
            uses_second_uvs,
            _non_exhaustive: (),
        }))
    }
}
