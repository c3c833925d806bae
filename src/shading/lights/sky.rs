//! The background.

use super::Environment;
use crate::{
    math::{Float, Vector, Width},
    parallel,
    shading::texture::look_up,
    stage::{Background, Mapping, Picture, Rgb, Texels, Wrap},
};
use glam::{Mat3, Vec3};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Sky {
    /// The colour at the horizon, and what is added towards `up`.
    Gradient {
        middle: Rgb,
        rise: Rgb,
        up: Vec3,
    },
    Photograph {
        picture: Arc<Picture>,
        strength: f32,
    },
    /// The only one that may be worth shadow rays.
    Environment(Arc<Environment>),
}

impl Sky {
    pub fn new(background: Background) -> Self {
        match background {
            Background::Color(color) => Self::Gradient { middle: color, rise: Rgb::ZERO, up: Vec3::Y },
            Background::Gradient { bottom, top, up } => {
                Self::Gradient { middle: (top + bottom) / 2.0, rise: (top - bottom) / 2.0, up: up.as_vec3() }
            }
            Background::Image { picture, mapping, strength } => match (cleaned(picture), mapping) {
                (picture, Mapping::Planar) => Self::Photograph { picture, strength },
                (picture, Mapping::Equirectangular { rotation }) => {
                    Self::Environment(Arc::new(Environment::new(picture, rotation, strength)))
                }
            },
        }
    }

    /// The radiance along `direction`, for a camera with these axes. `pdf` is as for [`Environment::radiance`].
    #[inline(always)]
    pub fn radiance<W: Width>(&self, direction: Vector<W>, pdf: Float<W>, camera: &Mat3) -> Vector<W> {
        let w = direction.x.w();
        match self {
            Self::Gradient { middle, rise, up } => {
                Vector::splat(w, *middle).along(Vector::splat(w, *rise), direction.dot(Vector::splat(w, *up)))
            }
            Self::Photograph { picture, strength } => {
                let Vector { x, y, z } = direction.transformed(&camera.transpose());
                let scale = 0.5 / z.abs().max(1e-20);
                let place = [x.mul_add(scale, 0.5), y.mul_add(-scale, 0.5)];
                Vector::from_row(look_up(picture, place, [Wrap::Clamp; 2], false)).0 * *strength
            }
            Self::Environment(environment) => environment.radiance(direction, pdf),
        }
    }
}

/// `picture` with black in place of negative and infinite texels, which lossy compression and half floats leave.
fn cleaned(mut picture: Arc<Picture>) -> Arc<Picture> {
    let sound = |value: &f32| (0.0..f32::INFINITY).contains(value);
    if matches!(&picture.texels, Texels::Float(texels) if parallel::count(texels.len(), |at| !texels[at].iter().all(sound)) > 0)
        && let Texels::Float(texels) = &mut Arc::make_mut(&mut picture).texels
    {
        parallel::update(texels, |_, texel| *texel = texel.map(|value| if sound(&value) { value } else { 0.0 }));
    }
    picture
}
