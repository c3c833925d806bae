//! Light that comes from no surface.

use super::{Picture, Rgb};
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// A light with no shape.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Light {
    /// A disc at infinity.
    Sun {
        /// The way the light travels.
        direction: DVec3,
        /// The irradiance on a surface that faces it.
        irradiance: Rgb,
        /// Its angular diameter in degrees, below 180; 0 casts sharp shadows.
        angle: f64,
        /// Whether `direction` is in the camera's axes: right, up and backward.
        follows_camera: bool,
    },
    /// A point that shines alike in all directions.
    Point {
        /// Where it is.
        position: DVec3,
        /// The irradiance at a distance of one unit.
        intensity: Rgb,
        /// The distance at which it has faded to nothing, by `1 - (distance / range)⁴`.
        range: Option<f64>,
    },
    /// A point that shines into a cone.
    Spot {
        /// Where it is.
        position: DVec3,
        /// The axis of the cone.
        direction: DVec3,
        /// The irradiance on the axis at a distance of one unit.
        intensity: Rgb,
        /// As for a point.
        range: Option<f64>,
        /// Degrees from the axis within which it is at full strength.
        inner_angle: f64,
        /// Degrees from the axis past which it is dark.
        outer_angle: f64,
    },
}

/// The radiance of rays that hit nothing.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Background {
    /// The same in all directions.
    Color(Rgb),
    /// `bottom + (top - bottom) * (direction · up + 1) / 2`.
    Gradient {
        /// The radiance from below.
        bottom: Rgb,
        /// The radiance from above.
        top: Rgb,
        /// The unit vector towards `top`.
        up: DVec3,
    },
    /// A picture at infinity.
    Image {
        /// The picture.
        picture: Arc<Picture>,
        /// How directions map to it.
        mapping: Mapping,
        /// A factor on its radiance.
        strength: f32,
    },
}

/// How directions map to a background picture.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Mapping {
    /// Longitude and latitude. Unrotated, the top row is at +y, the middle at -z, and +x is right of it.
    Equirectangular {
        /// Turns the map.
        rotation: DQuat,
    },
    /// A photograph in front of the camera, 90 degrees across each way, mirrored behind it.
    Planar,
}

impl Default for Background {
    fn default() -> Self {
        Self::Gradient { bottom: Rgb::ONE, top: Rgb::new(0.5, 0.7, 1.0), up: DVec3::Y }
    }
}
