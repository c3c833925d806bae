//! Hashes of what a picture shows, whatever files, paths or flags it came from.
//!
//! Checkpoints store them. So a field that is added later must add nothing to a hash while it has its default.

use crate::{
    parallel,
    render::{Integrator, Settings},
    shapes::{Content, ShapeList, match_list},
    stage::*,
};
use bytemuck::Pod;
use glam::{Affine2, DAffine3, DQuat, DVec3, Vec3};
use std::sync::{Arc, Weak};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

const REGULARIZED: &str = "r";

pub(super) fn of_bytes(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

pub(super) fn of_stage(stage: &Stage) -> String {
    Stages::default().of(stage)
}

/// Takes the fingerprints of a movie's stages, and hashes only once what they have in common.
#[derive(Default)]
pub(super) struct Stages {
    pictures: PerPicture<u128>,
    shared: Option<(Weak<SharedStage>, String)>,
}

impl Stages {
    pub(super) fn of(&mut self, stage: &Stage) -> String {
        let shared = stage.shared.as_ref().filter(|_| shares_shapes(stage)).map(|shared| self.of_shared(shared));
        Digest::of(|digest| {
            std::mem::swap(&mut digest.pictures, &mut self.pictures);
            stage.add_to(digest);
            shared.inspect(|shared| shared.add_to(digest));
            std::mem::swap(&mut digest.pictures, &mut self.pictures);
        })
    }

    fn of_shared(&mut self, shared: &Arc<SharedStage>) -> String {
        let known = self.shared.take().filter(|(known, _)| known.as_ptr() == Arc::as_ptr(shared));
        let known = known.unwrap_or_else(|| (Arc::downgrade(shared), self.of(shared.stage())));
        self.shared.insert(known).1.clone()
    }
}

/// Whether some of its shapes are on a shared stage, so that its fingerprint is not that of the whole.
pub(super) fn shares_shapes(stage: &Stage) -> bool {
    stage.shared.as_ref().is_some_and(|shared| !shared.stage().materials.is_empty())
}

/// Whether it has anything that release 0.1.0 lit wrongly. Its frames from then must not stand beside new ones.
pub(super) fn is_lit_anew(stage: &Stage) -> bool {
    let is_changed = |material: &Material| matches!(material, Material::Glass { .. } | Material::Principled(_));
    let is_smooth = |part: &Part| matches!(&part.shapes, Shapes::Mesh(mesh) if !mesh.normals.is_empty());
    stage.materials.iter().any(is_changed) || stage.parts.iter().any(is_smooth)
}

/// Of everything but the picture's size that decides a sample, given the fingerprint of the stage.
pub(super) fn of_view(stage: &str, camera: &Camera, settings: &Settings) -> String {
    let hash = Digest::of(|digest| {
        stage.add_to(digest);
        camera.add_to(digest);
        settings.add_to(digest);
    });
    if settings.regularize { hash + REGULARIZED } else { hash }
}

/// What a file of version 1 holds for the same command. It had no `regularize`, which data files now get unasked.
pub(super) fn in_version_1(view: &str) -> &str {
    view.trim_end_matches(REGULARIZED)
}

#[derive(Default)]
struct Digest {
    hash: Xxh3Default,
    pictures: PerPicture<u128>,
}

trait Digestible {
    fn add_to(&self, digest: &mut Digest);
}

impl Digest {
    fn of(add: impl FnOnce(&mut Self)) -> String {
        let mut digest = Self::default();
        add(&mut digest);
        format!("{:032x}", digest.hash.digest128())
    }
}

/// The hash of bulk data, taken on all cores.
fn bulk<T: Pod>(values: &[T]) -> u128 {
    let pieces = parallel::each(bytemuck::cast_slice::<T, u8>(values).chunks(1 << 20), xxh3_128);
    xxh3_128(bytemuck::cast_slice(&pieces))
}

/// For each type, a pattern for each of its forms and the values to add. Patterns name every field, so that
/// a new one does not compile until it is listed.
macro_rules! digestible {
    ($($type:ty { $($form:pat => [$($value:expr),*]),+ $(,)? })+) => {$(
        impl Digestible for $type {
            fn add_to(&self, digest: &mut Digest) {
                match self {
                    $($form => { $($value.add_to(digest);)* })+
                }
            }
        }
    )+};
}

digestible! {
    Stage {
        Stage { materials, material_names: _, spheres, quads, floor: _, parts, volumes, lights, background, backdrop, shared: _, _non_exhaustive: () } =>
            [materials, spheres, quads, parts, volumes, lights, background, backdrop],
    }
    Sphere { Sphere { center, radius, motion, material, _non_exhaustive: () } => [center, radius, motion, material] }
    Quad { Quad { corner, u, v, material } => [corner, u, v, material] }
    Part {
        Part { shapes, origin, materials, colors, placements, opacity, names: _, _non_exhaustive: () } => [
            shapes, origin, bulk(materials.as_slice()), bulk(colors), placements,
            Later("opacity", Some(*opacity).filter(|it| *it < 1.0))
        ],
    }
    Content<'_> {
        Content::Name(name) => [name],
        Content::Number(number) => [number],
        Content::Column(bytes) => [bulk(bytes)],
    }
    Placement { Placement { transform, material, _non_exhaustive: () } => [transform, material] }
    Volume { Volume { shape, transform, density, color } => [*shape as u32, transform, density, color] }
    Light {
        Light::Sun { direction, irradiance, angle, follows_camera } =>
            ["sun", direction, irradiance, angle, follows_camera],
        Light::Point { position, intensity, range } => ["point", position, intensity, Later("range", *range)],
        Light::Spot { position, direction, intensity, range, inner_angle, outer_angle } =>
            ["spot", position, direction, intensity, inner_angle, outer_angle, Later("range", *range)],
    }
    Background {
        Background::Color(color) => ["color", color],
        Background::Gradient { bottom, top, up } => ["gradient", bottom, top, up],
        Background::Image { picture, mapping, strength } => ["image", picture, mapping, strength],
    }
    Mapping { Mapping::Equirectangular { rotation } => ["equirectangular", rotation], Mapping::Planar => ["planar"] }
    Material {
        Material::Diffuse { color } => ["diffuse", color],
        Material::Metal { color, fuzz } => ["metal", color, fuzz],
        Material::Glass { ior, absorption } => ["glass", ior, absorption],
        Material::Light { emission } => ["light", emission],
        Material::Principled(principled) => ["principled", principled],
    }
    Textured<f32> { Textured { value, texture } => [value, texture] }
    Textured<Rgb> { Textured { value, texture } => [value, texture] }
    Texture {
        Texture::Image(ImageTexture {
            picture, transform, wrap: [along_u, along_v], nearest, channel, uses_second_uvs, _non_exhaustive: (),
        }) =>
            [
                "image", picture, transform, *along_u as u32, *along_v as u32, nearest, *channel as u32,
                Later("second UVs", uses_second_uvs.then_some(true))
            ],
        Texture::Checker { size, colors } => ["checker", size, colors],
        Texture::Noise { size, colors } => ["noise", size, colors],
        Texture::Marble { size, grain, colors } => ["marble", size, grain, colors],
    }
    Camera {
        Camera { from, to, up, projection, aperture, focus_distance, near, far, shift, pixel_aspect, _non_exhaustive: () } => [
            from, to, up, projection, aperture, focus_distance, Later("near", Some(*near).filter(|it| *it > 0.0)), Later("far", *far),
            Later("shift", (*shift != [0.0; 2]).then(|| DVec3::new(shift[0], shift[1], 0.0))), Later("pixel aspect", Some(*pixel_aspect).filter(|it| *it != 1.0))
        ],
    }
    Projection {
        Projection::Perspective(field) => ["perspective", field],
        Projection::Orthographic { height } => ["orthographic", height],
        Projection::Angular(field) => ["angular", field],
    }
    FieldOfView { FieldOfView::Vertical(angle) => ["vfov", angle], FieldOfView::Horizontal(angle) => ["hfov", angle] }
    Settings {
        // `of_view` adds `regularize`.
        Settings { max_depth, seed, integrator, antialias, clamp, regularize: _, _non_exhaustive: () } =>
            [max_depth, seed, integrator, antialias, clamp],
    }
    Integrator {
        Integrator::Path => ["path"],
        Integrator::Normals => ["normals"],
        Integrator::AmbientOcclusion { distance } => ["ao", distance],
    }
    bool { flag => [u32::from(*flag)] }
    Vec3 { vector => [vector.to_array()] }
    DVec3 { vector => [vector.to_array()] }
    DQuat { rotation => [rotation.to_array()] }
    Affine2 { transform => [transform.to_cols_array()] }
    DAffine3 { transform => [transform.to_cols_array()] }
}

impl Digestible for Shapes {
    fn add_to(&self, digest: &mut Digest) {
        match_list!(self, list: L => L::contents(list)).iter().for_each(|content| content.add_to(digest));
    }
}

macro_rules! digestible_principled {
    ($($(#[$doc:meta])* $name:ident: $Type:ident = $default:literal,)*) => {
        digestible! {
            Principled {
                all @ Principled {
                    color, $($name: _,)* ior, thin, absorption, emission, emits_both_sides, opacity, opacity_cutoff,
                    normal, unlit, _non_exhaustive: (),
                    // These follow from `emits_both_sides` and from the meshes.
                    culling: _, vertex_opacity: _,
                } => [
                    color, Parameters(all), ior, thin, absorption, emission, emits_both_sides, opacity, opacity_cutoff,
                    normal, Later("unlit", unlit.then_some(true))
                ],
            }
        }
    };
}
with_parameters!(digestible_principled);

struct Parameters<'a>(&'a Principled);

impl Digestible for Parameters<'_> {
    fn add_to(&self, digest: &mut Digest) {
        const IN_VERSION_1: usize = 3;
        for (index, parameter) in self.0.parameters().enumerate() {
            if index >= IN_VERSION_1 {
                if parameter.is_default() {
                    continue;
                }
                parameter.name.add_to(digest);
            }
            parameter.channels.iter().for_each(|channel| channel.add_to(digest));
            parameter.texture.add_to(digest);
        }
    }
}

macro_rules! digestible_numbers {
    ($($type:ty),+) => {$(
        impl Digestible for $type {
            fn add_to(&self, digest: &mut Digest) {
                digest.hash.update(&self.to_le_bytes());
            }
        }
    )+};
}

digestible_numbers!(u32, u64, u128, f32, f64);

/// A named field that version 1 did not have, or none while it has its default.
struct Later<T>(&'static str, Option<T>);

impl<T: Digestible> Digestible for Later<T> {
    fn add_to(&self, digest: &mut Digest) {
        if let Self(name, Some(value)) = self {
            name.add_to(digest);
            value.add_to(digest);
        }
    }
}

impl Digestible for str {
    fn add_to(&self, digest: &mut Digest) {
        digest.hash.update(self.as_bytes());
    }
}

impl<T: Digestible> Digestible for [T] {
    fn add_to(&self, digest: &mut Digest) {
        (self.len() as u64).add_to(digest);
        self.iter().for_each(|item| item.add_to(digest));
    }
}

impl<T: Digestible> Digestible for Option<T> {
    fn add_to(&self, digest: &mut Digest) {
        self.as_slice().add_to(digest);
    }
}

impl Digestible for Arc<Picture> {
    fn add_to(&self, digest: &mut Digest) {
        let texels = digest.pictures.get(self, |picture| match &picture.texels {
            Texels::Srgb8(texels) => bulk(texels),
            Texels::Linear8(texels) => !bulk(texels),
            Texels::Float(texels) => bulk(texels),
        });
        [self.width.into(), self.height.into(), texels].add_to(digest);
    }
}
