//! The `[background]` and `[[light]]` tables.

use super::{Color, Vector, is_default, one};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{f64::consts::PI, path::PathBuf};

/// The light from far away.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Background {
    /// `bottom + (top - bottom) * (direction.y + 1) / 2`.
    Gradient {
        /// The radiance from below.
        #[serde(default = "Color::white")]
        bottom: Color,
        /// The radiance from above.
        #[serde(default = "sky_blue")]
        top: Color,
    },
    /// The same in all directions.
    Color {
        /// Its radiance.
        #[serde(default = "Color::white")]
        color: Color,
    },
    /// A picture at infinity.
    Image {
        /// An HDR, EXR, PNG or JPEG file.
        file: PathBuf,
        /// How directions map to it.
        #[serde(default)]
        mapping: Mapping,
        /// A factor on its radiance.
        #[serde(default = "one")]
        #[schemars(range(min = 0))]
        strength: f64,
        /// Turns an equirectangular map by this many degrees, anticlockwise as seen from above.
        #[serde(default)]
        rotation: f64,
    },
    /// A soft sky and one wide key light that follows the camera, in front of a white backdrop.
    Studio {
        /// A factor on the light from the sky.
        #[serde(default = "one")]
        #[schemars(range(min = 0))]
        sky: f64,
        /// A factor on the key light.
        #[serde(default = "one")]
        #[schemars(range(min = 0))]
        key: f64,
        /// The key light's diameter in degrees; less makes shadows sharper.
        #[serde(default = "key_angle")]
        #[schemars(range(min = 0), extend("exclusiveMaximum" = 180))]
        key_angle: f64,
        /// Where the key light stands: to the right of the view, above it, and towards the camera.
        #[serde(default = "key_from")]
        key_from: Vector,
    },
}

/// How directions map to a background picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mapping {
    /// Longitude and latitude.
    #[default]
    Equirectangular,
    /// A photograph in front of the camera, 90 degrees across each way.
    Planar,
}

/// A light with no surface.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Light {
    /// A disc at infinity.
    Sun {
        /// The way the light travels.
        #[serde(default = "downward")]
        direction: Vector,
        /// The irradiance on a surface that faces it; π shows such a surface in its own colour.
        #[serde(default = "full_light")]
        irradiance: Color,
        /// Its diameter in degrees; 0 casts sharp shadows.
        #[serde(default, skip_serializing_if = "is_default")]
        #[schemars(range(min = 0), extend("exclusiveMaximum" = 180))]
        angle: f64,
    },
    /// A point that shines alike in all directions.
    Point {
        /// Where it is.
        #[serde(default)]
        position: Vector,
        /// The irradiance at a distance of one unit.
        #[serde(default = "full_light")]
        intensity: Color,
    },
    /// A point that shines into a cone.
    Spot {
        /// Where it is.
        #[serde(default)]
        position: Vector,
        /// The axis of the cone.
        #[serde(default = "downward")]
        direction: Vector,
        /// The irradiance on the axis at a distance of one unit.
        #[serde(default = "full_light")]
        intensity: Color,
        /// Degrees from the axis within which it is at full strength.
        #[serde(default)]
        #[schemars(range(min = 0, max = 180))]
        inner_angle: f64,
        /// Degrees from the axis past which it is dark.
        #[serde(default = "outer_angle")]
        #[schemars(range(max = 180), extend("exclusiveMinimum" = 0))]
        outer_angle: f64,
    },
}

impl Background {
    /// The light that a data file gets.
    pub fn studio() -> Self {
        Self::Studio { sky: 1.0, key: 1.0, key_angle: key_angle(), key_from: key_from() }
    }
}

impl Default for Background {
    fn default() -> Self {
        Self::Gradient { bottom: Color::white(), top: sky_blue() }
    }
}

fn sky_blue() -> Color {
    Color([0.5, 0.7, 1.0])
}

fn key_angle() -> f64 {
    30.0
}

fn key_from() -> Vector {
    [-0.5, 0.65, 0.75]
}

fn downward() -> Vector {
    [0.0, -1.0, 0.0]
}

fn full_light() -> Color {
    Color::grey(PI)
}

fn outer_angle() -> f64 {
    45.0
}
