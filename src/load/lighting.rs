//! The background, the lights and the studio.

use super::{camera_path::Compass, materials::Pictures};
use crate::{
    formats::picture::Encoding,
    scene::{self, KeyError, Scene},
    stage::{Background, Light, Mapping, Rgb, Stage},
};
use glam::{DMat3, DQuat, DVec3};

/// The studio's radiance from below and above, and its key light's irradiance. Together they show a
/// surface that faces the key a little under its own colour, so that highlights have room.
const STUDIO_BOTTOM: f32 = 0.25;
const STUDIO_TOP: f32 = 0.75;
const STUDIO_KEY: f32 = 1.6;

/// Adds the scene's suns, points and spots.
pub(super) fn add_lights(scene: &Scene, stage: &mut Stage) {
    stage.lights.extend(scene.lights.iter().map(light));
}

/// Adds the background and backdrop, and the studio's key light.
pub(super) fn add_background(scene: &Scene, pictures: &mut Pictures, stage: &mut Stage) -> Result<(), KeyError> {
    let compass = Compass::new(scene.camera.up.into());
    stage.backdrop = scene.image.backdrop.map(Rgb::from);
    stage.background = match scene.background {
        scene::Background::Gradient { bottom, top } => {
            Background::Gradient { bottom: bottom.into(), top: top.into(), up: DVec3::Y }
        }
        scene::Background::Color { color } => Background::Color(color.into()),
        scene::Background::Image { ref file, mapping, strength, rotation } => {
            let picture = pictures.get(file, Encoding::Srgb).map_err(|error| error.under("background"))?;
            // A camera that is merely rolled or tilted leaves the horizon level.
            let upright = DQuat::from_mat3(&DMat3::from_cols_array_2d(&compass.nearest_axes().map(Into::into)));
            let rotation = upright * DQuat::from_rotation_y(rotation.to_radians());
            let mapping = match mapping {
                scene::Mapping::Equirectangular => Mapping::Equirectangular { rotation },
                scene::Mapping::Planar => Mapping::Planar,
            };
            Background::Image { picture, mapping, strength: strength as f32 }
        }
        scene::Background::Studio { sky, key, key_angle, key_from } => {
            if key > 0.0 {
                let direction = -DVec3::from(key_from);
                let irradiance = Rgb::splat(STUDIO_KEY * key as f32);
                stage.lights.push(Light::Sun { direction, irradiance, angle: key_angle, follows_camera: true });
            }
            stage.backdrop.get_or_insert(Rgb::ONE);
            let [bottom, top] = [STUDIO_BOTTOM, STUDIO_TOP].map(|level| Rgb::splat(level * sky as f32));
            Background::Gradient { bottom, top, up: compass.up }
        }
    };
    Ok(())
}

fn light(given: &scene::Light) -> Light {
    match *given {
        scene::Light::Sun { direction, irradiance, angle } => {
            Light::Sun { direction: direction.into(), irradiance: irradiance.into(), angle, follows_camera: false }
        }
        scene::Light::Point { position, intensity } => {
            Light::Point { position: position.into(), intensity: intensity.into(), range: None }
        }
        scene::Light::Spot { position, direction, intensity, inner_angle, outer_angle } => {
            let position = position.into();
            let direction = direction.into();
            let intensity = intensity.into();
            Light::Spot { position, direction, intensity, range: None, inner_angle, outer_angle }
        }
    }
}
