//! The parameters of the principled material that a texture can vary, each stated once.
//!
//! A line here is a key of scene files, a field of both `Principled` structs, a part of a checkpoint's fingerprint,
//! and a method of the points that a BSDF reads. It costs a scene nothing unless its materials differ in it.

use super::{Rgb, Texture, Textured};

/// Calls the macro `$then` with every parameter: an `Amount` from 0 to 1 or a `Paint`, and its default as one number.
///
/// Add new ones at the end.
macro_rules! with_parameters {
    ($then:ident) => {
        $then! {
            /// From 0 for a dielectric to 1 for a metal.
            metallic: Amount = 0.0,
            /// From 0 for a mirror to 1. GGX's alpha is its square.
            roughness: Amount = 0.5,
            /// The share of a dielectric's unreflected light that passes through it.
            transmission: Amount = 0.0,
            /// The strength of a dielectric's reflection.
            specular: Amount = 1.0,
            /// A factor on what a dielectric reflects face on. It may exceed 1.
            specular_color: Paint = 1.0,
            /// The strength of a film of varnish over all else.
            clearcoat: Amount = 0.0,
            /// The roughness of that film.
            clearcoat_roughness: Amount = 0.0,
            /// The colour of the fibres of cloth, which shine at its outline.
            sheen: Paint = 0.0,
            /// From 0 for a thin rim of sheen to 1 for a haze over the whole surface.
            sheen_roughness: Amount = 0.0,
            /// For maps of gloss: `roughness` is multiplied by 1 minus this.
            glossiness: Amount = 0.0,
        }
    };
}
pub(crate) use with_parameters;

/// The one parameter that may exceed 1, since it is a factor on a small reflectance.
pub(crate) const UNBOUNDED_PARAMETER: &str = "specular_color";

pub type Amount = Textured<f32>;
pub type Paint = Textured<Rgb>;

/// One material's value of a parameter of either type.
pub(crate) struct Parameter<'a> {
    pub name: &'static str,
    /// Its number, or its red, green and blue.
    pub channels: &'a [f32],
    pub texture: &'a Option<Texture>,
    pub default: f32,
}

/// The value of an `Amount` or a `Paint`.
pub(super) trait Channels: bytemuck::Pod {
    fn all(value: f32) -> Self;
}

impl Channels for f32 {
    fn all(value: f32) -> Self {
        value
    }
}

impl Channels for Rgb {
    fn all(value: f32) -> Self {
        Self::splat(value)
    }
}

impl<'a> Parameter<'a> {
    pub(super) fn new(name: &'static str, given: &'a Textured<impl Channels>, default: f32) -> Self {
        Self {
            name,
            channels: bytemuck::cast_slice(std::slice::from_ref(&given.value)),
            texture: &given.texture,
            default,
        }
    }

    pub fn is_default(&self) -> bool {
        self.texture.is_none() && self.channels.iter().all(|&channel| channel == self.default)
    }
}
