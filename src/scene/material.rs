//! Materials and textures.

use super::{Color, is_default, one};
use crate::stage::{UNBOUNDED_PARAMETER, with_parameters};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// How a surface scatters and emits light.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Material {
    /// Lambertian, on both sides.
    Diffuse {
        /// The share of light that it reflects.
        #[serde(default = "grey")]
        color: Paint,
    },
    /// The mirror direction plus `fuzz` times a random unit vector.
    Metal {
        /// The share of light that it reflects.
        #[serde(default = "silver")]
        color: Paint,
        /// 0 is a mirror.
        #[serde(default)]
        #[schemars(range(min = 0))]
        fuzz: f64,
    },
    /// A smooth dielectric.
    Glass {
        /// The index of refraction behind the surface over that in front.
        #[serde(default = "glass_ior")]
        #[schemars(range(min = 0.01, max = 100))]
        ior: f64,
        /// What is left of white light after `depth` inside; by default all.
        #[serde(skip_serializing_if = "Option::is_none")]
        color: Option<Color>,
        /// The length at which the tint is `color`; 1 by default.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("exclusiveMinimum" = 0))]
        depth: Option<f64>,
    },
    /// Emits from its front, is black behind, and reflects nothing.
    Light {
        /// Its radiance.
        #[serde(default = "white")]
        emission: Paint,
    },
    /// The metallic-roughness model of glTF.
    Principled(Box<Principled>),
}

macro_rules! define_principled {
    ($($(#[$doc:meta])* $name:ident: $Type:ident = $default:literal,)*) => {
        /// The metallic-roughness model of glTF, with GGX microfacets.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[schemars(inline)]
        pub struct Principled {
            /// The diffuse colour, a metal's reflectance, and the tint of transmitted light.
            pub color: Paint,
            $($(#[$doc])* pub $name: $Type,)*
            /// The index of refraction.
            #[schemars(range(min = 0.01, max = 100))]
            pub ior: f64,
            /// Whether it is a thin sheet, through which light passes unbent.
            #[serde(skip_serializing_if = "is_default")]
            pub thin: bool,
            /// What is left of white light after `depth` inside; by default all.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub tint: Option<Color>,
            /// The length at which the light inside has `tint`; 1 by default.
            #[serde(skip_serializing_if = "Option::is_none")]
            #[schemars(extend("exclusiveMinimum" = 0))]
            pub depth: Option<f64>,
            /// The radiance that its front emits.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub emission: Option<Paint>,
            /// Whether its back emits too.
            #[serde(skip_serializing_if = "is_default")]
            pub emits_both_sides: bool,
            /// The chance that a ray meets the surface at all.
            pub opacity: Amount,
            /// Makes opacity below this 0, and all else 1.
            #[serde(skip_serializing_if = "Option::is_none")]
            #[schemars(range(min = 0, max = 1))]
            pub opacity_cutoff: Option<f64>,
            /// An image of tangent-space normals, with green towards its top. Its `strength` scales their tilt.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub normal: Option<Texture>,
            #[doc(hidden)]
            #[serde(skip)]
            pub _non_exhaustive: (),
        }

        impl Default for Principled {
            fn default() -> Self {
                Self {
                    color: grey(),
                    $($name: $Type::uniform($default),)*
                    ior: glass_ior(),
                    thin: false,
                    tint: None,
                    depth: None,
                    emission: None,
                    emits_both_sides: false,
                    opacity: Amount::Number(1.0),
                    opacity_cutoff: None,
                    normal: None,
                    _non_exhaustive: (),
                }
            }
        }

        impl Principled {
            /// The keys that are colours of the surface, and so at most 1.
            pub(super) fn paints(&self) -> impl Iterator<Item = (&'static str, &Paint)> {
                let all = [("color", self.color.as_paint()), $((stringify!($name), self.$name.as_paint())),*];
                all.into_iter().filter(|(key, _)| *key != UNBOUNDED_PARAMETER).filter_map(|(key, paint)| Some((key, paint?)))
            }
        }
    };
}
with_parameters!(define_principled);

/// A material, or the name of one in `[materials]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum MaterialRef {
    /// The material itself.
    Inline(Material),
    /// Its name.
    Name(String),
}

/// A colour or a texture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Paint {
    /// The same everywhere.
    Color(Color),
    /// One that varies.
    Texture(Box<Texture>),
}

/// A number from 0 to 1, or a texture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Amount {
    /// The same everywhere.
    Number(#[schemars(range(min = 0, max = 1))] f64),
    /// One that varies. A pattern gives its red.
    Texture(Box<Texture>),
}

/// A colour that varies over a surface.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Texture {
    /// A picture, laid out by the surface's UVs.
    Image {
        /// The picture. Integer formats are sRGB where a colour is wanted, and linear elsewhere.
        file: PathBuf,
        /// A factor on its values.
        #[serde(default = "one")]
        #[schemars(range(min = 0))]
        strength: f64,
        /// How many times it fits along u and v.
        #[serde(default = "once")]
        repeat: [f64; 2],
        /// Added to u and v after `repeat` multiplies them.
        #[serde(default, skip_serializing_if = "is_default")]
        offset: [f64; 2],
        /// What lies past its edges.
        #[serde(default, skip_serializing_if = "is_default")]
        wrap: Wrap,
        /// Takes the nearest texel, where the default blends four.
        #[serde(default, skip_serializing_if = "is_default")]
        nearest: bool,
        /// What is read where a number is wanted.
        #[serde(default, skip_serializing_if = "is_default")]
        channel: Channel,
    },
    /// Cubes of two colours that fill space.
    Checker {
        /// The edge of a cube.
        #[serde(default = "one")]
        #[schemars(extend("exclusiveMinimum" = 0))]
        size: f64,
        /// The cube whose lowest corner is the origin has the first.
        #[serde(default = "black_and_white")]
        colors: [Color; 2],
    },
    /// Perlin noise in space, between two colours.
    Noise {
        /// The distance between its lattice points.
        #[serde(default = "one")]
        #[schemars(extend("exclusiveMinimum" = 0))]
        size: f64,
        /// The colours at -1 and 1.
        #[serde(default = "black_and_white")]
        colors: [Color; 2],
    },
    /// `sin(z / size + 10 * turbulence(p / grain))`, between two colours.
    Marble {
        /// The distance between veins over 2π.
        #[serde(default = "one")]
        #[schemars(extend("exclusiveMinimum" = 0))]
        size: f64,
        /// The size of the largest swirls; by default four times `size`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("exclusiveMinimum" = 0))]
        grain: Option<f64>,
        /// The colours at -1 and 1.
        #[serde(default = "black_and_white")]
        colors: [Color; 2],
    },
}

/// What lies past the edge of a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge.
    Clamp,
}

/// A channel of a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Channel {
    #[default]
    Red,
    Green,
    Blue,
    Alpha,
}

impl Material {
    /// A matte surface.
    pub fn diffuse(color: impl Into<Paint>) -> Self {
        Self::Diffuse { color: color.into() }
    }

    /// A mirror, blurred by `fuzz`.
    pub fn metal(color: impl Into<Paint>, fuzz: f64) -> Self {
        Self::Metal { color: color.into(), fuzz }
    }

    /// Clear glass.
    pub fn glass(ior: f64) -> Self {
        Self::Glass { ior, color: None, depth: None }
    }

    /// A surface that shines.
    pub fn light(emission: impl Into<Paint>) -> Self {
        Self::Light { emission: emission.into() }
    }
}

impl Texture {
    /// The picture in `file`, once over the surface.
    pub fn image(file: impl Into<PathBuf>) -> Self {
        let (offset, wrap, nearest, channel) = Default::default();
        Self::Image { file: file.into(), strength: 1.0, repeat: once(), offset, wrap, nearest, channel }
    }
}

impl Amount {
    fn uniform(number: f64) -> Self {
        Self::Number(number)
    }

    fn as_paint(&self) -> Option<&Paint> {
        None
    }
}

impl Paint {
    fn uniform(grey: f64) -> Self {
        Color::grey(grey).into()
    }

    fn as_paint(&self) -> Option<&Self> {
        Some(self)
    }
}

impl From<Material> for MaterialRef {
    fn from(material: Material) -> Self {
        Self::Inline(material)
    }
}

impl From<&str> for MaterialRef {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl<T: Into<Color>> From<T> for Paint {
    fn from(color: T) -> Self {
        Self::Color(color.into())
    }
}

impl From<Texture> for Paint {
    fn from(texture: Texture) -> Self {
        Self::Texture(Box::new(texture))
    }
}

fn grey() -> Paint {
    Paint::uniform(0.5)
}

fn silver() -> Paint {
    Paint::uniform(0.8)
}

fn white() -> Paint {
    Color::white().into()
}

fn black_and_white() -> [Color; 2] {
    [Color::grey(0.0), Color::white()]
}

fn glass_ior() -> f64 {
    1.5
}

fn once() -> [f64; 2] {
    [1.0; 2]
}
