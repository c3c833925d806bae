//! What surfaces are made of.

use super::{
    Parameter, Picture, Rgb,
    parameters::{Amount, Channels, Paint},
    with_parameters,
};
use glam::Affine2;
use std::sync::Arc;

/// An index into [`Stage::materials`](super::Stage::materials).
pub type MaterialId = u32;

/// How a surface scatters and emits light. Vertex, face and particle colours multiply its `color`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Material {
    /// Lambertian, on both sides.
    Diffuse {
        /// The share of light that it reflects.
        color: Textured<Rgb>,
    },
    /// The mirror direction plus `fuzz` times a random unit vector.
    Metal {
        /// The share of light that it reflects.
        color: Textured<Rgb>,
        /// 0 is a mirror.
        fuzz: f32,
    },
    /// A smooth dielectric.
    Glass {
        /// The index of refraction behind the surface over that in front.
        ior: f32,
        /// Light that travels a length `d` inside is multiplied by `exp(-absorption * d)`.
        absorption: Rgb,
    },
    /// Emits from its front, and reflects nothing.
    Light {
        /// Its radiance.
        emission: Textured<Rgb>,
    },
    /// The metallic-roughness model of glTF.
    Principled(Box<Principled>),
}

macro_rules! define_principled {
    ($($(#[$doc:meta])* $name:ident: $Type:ident = $default:literal,)*) => {
        /// The metallic-roughness model of glTF, with GGX microfacets.
        #[derive(Debug, Clone)]
        pub struct Principled {
            /// The diffuse colour, a metal's reflectance, and the tint of transmitted light.
            pub color: Paint,
            $($(#[$doc])* pub $name: $Type,)*
            /// The index of refraction.
            pub ior: f32,
            /// Whether the surface is a thin sheet, through which light passes unbent.
            pub thin: bool,
            /// As for [`Material::Glass`].
            pub absorption: Rgb,
            /// The radiance that its front emits.
            pub emission: Textured<Rgb>,
            /// Whether its back emits too.
            pub emits_both_sides: bool,
            /// The chance that a ray meets the surface at all.
            pub opacity: Textured<f32>,
            /// If set, opacity below this is 0 and all else is 1.
            pub opacity_cutoff: Option<f32>,
            /// A tangent-space normal map with green towards the top of the picture; `value` scales its tilt.
            pub normal: Textured<f32>,
            /// Whether a mesh's [`opacities`](super::Mesh::opacities) multiply `opacity`.
            pub vertex_opacity: bool,
            /// Whether the back of a face is seen.
            pub culling: Culling,
            /// Whether it is seen in its `color` whatever the light. To other surfaces it is matte.
            pub unlit: bool,
            #[doc(hidden)]
            pub _non_exhaustive: (),
        }

        impl Default for Principled {
            fn default() -> Self {
                Self {
                    color: Rgb::splat(0.5).into(),
                    $($name: Textured { value: Channels::all($default), texture: None },)*
                    ior: 1.5,
                    thin: false,
                    absorption: Rgb::ZERO,
                    emission: Rgb::ZERO.into(),
                    emits_both_sides: false,
                    opacity: 1.0.into(),
                    opacity_cutoff: None,
                    normal: 1.0.into(),
                    vertex_opacity: false,
                    culling: Culling::None,
                    unlit: false,
                    _non_exhaustive: (),
                }
            }
        }

        impl Principled {
            pub(crate) fn parameters(&self) -> impl Iterator<Item = Parameter<'_>> {
                [$(Parameter::new(stringify!($name), &self.$name, $default)),*].into_iter()
            }
        }
    };
}
with_parameters!(define_principled);

/// What becomes of a face that turns its back to the camera.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
#[non_exhaustive]
pub enum Culling {
    /// It is seen.
    #[default]
    None,
    /// The camera sees through it, and it still casts shadows.
    Camera,
    /// Light passes it too. This is for a shell that faces inward, which would leave all that it holds in the dark.
    /// Only meshes can have it.
    Light,
}

/// A value, multiplied by a texture if it has one.
#[derive(Debug, Clone)]
pub struct Textured<T> {
    /// The value where the texture is 1.
    pub value: T,
    /// What varies it over the surface.
    pub texture: Option<Texture>,
}

/// A colour that varies over a surface. Where a number is wanted, a pattern gives its red.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Texture {
    /// A picture, laid out by the surface's UVs.
    Image(ImageTexture),
    /// Cubes of two colours that fill space.
    Checker {
        /// The edge of a cube.
        size: f64,
        /// The cube whose lowest corner is the origin has the first.
        colors: [Rgb; 2],
    },
    /// Perlin noise in space, between two colours.
    Noise {
        /// The distance between its lattice points.
        size: f64,
        /// The colours at -1 and 1.
        colors: [Rgb; 2],
    },
    /// `sin(z / size + 10 * turbulence(p / grain))`, between two colours.
    Marble {
        /// The distance between veins over 2π.
        size: f64,
        /// The size of the largest swirls.
        grain: f64,
        /// The colours at -1 and 1.
        colors: [Rgb; 2],
    },
}

/// A picture on a surface. UV (0, 0) is its bottom left corner and (1, 1) its top right.
#[derive(Debug, Clone)]
pub struct ImageTexture {
    /// The picture.
    pub picture: Arc<Picture>,
    /// Maps the surface's UVs to the picture's.
    pub transform: Affine2,
    /// What lies past the edges, along u and v.
    pub wrap: [Wrap; 2],
    /// Takes the nearest texel, where the default blends four.
    pub nearest: bool,
    /// Which of red, green, blue and alpha is read where a number is wanted.
    pub channel: usize,
    /// Reads a mesh's [`second_uvs`](super::Mesh::second_uvs), where it has them.
    pub uses_second_uvs: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// What lies past the edge of a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The picture again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge.
    Clamp,
}

impl Material {
    /// A Lambertian material of one colour.
    pub fn diffuse(color: Rgb) -> Self {
        Self::Diffuse { color: color.into() }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::diffuse(Rgb::splat(0.5))
    }
}

impl From<Principled> for Material {
    fn from(principled: Principled) -> Self {
        Self::Principled(Box::new(principled))
    }
}

impl<T> From<T> for Textured<T> {
    fn from(value: T) -> Self {
        Self { value, texture: None }
    }
}

impl ImageTexture {
    /// The picture as it is: repeated and blended.
    pub fn new(picture: Arc<Picture>) -> Self {
        Self {
            picture,
            transform: Affine2::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            nearest: false,
            channel: 0,
            uses_second_uvs: false,
            _non_exhaustive: (),
        }
    }
}
