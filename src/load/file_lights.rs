//! The lights of a glTF file, where a scene puts them.

use crate::{
    Notice,
    formats::mesh::Model,
    math::to_digits,
    stage::{Bounds, Light, Material, Part},
};
use glam::{DAffine3, DVec3};

/// Blender multiplies its lamps by this when it exports them, and leaves emission as it is.
const BLENDER_LUMENS_PER_WATT: f32 = 683.0;

/// Says which factor suits `lights` whose lux, taken as they are, leave the model of `parts` white or black.
pub(super) fn brightness_note(lights: &[Light], parts: &[Part]) -> Option<Notice> {
    let bounds = parts.iter().map(Part::bounds).fold(Bounds::EMPTY, Bounds::union);
    let lux = |light: &Light| match *light {
        Light::Sun { irradiance, .. } => f64::from(irradiance.max_element()),
        Light::Point { position, intensity, .. } | Light::Spot { position, intensity, .. } => {
            let distance = bounds.center().distance(position).max(bounds.size().length() / 4.0);
            f64::from(intensity.max_element()) / (distance * distance)
        }
    };
    let brightest = lights.iter().map(lux).reduce(f64::max)?;
    let [told, scale] = [brightest, 3.0 / brightest].map(|value| to_digits(value, 2));
    let chosen = format!("its lights are taken as they are, about {told} lux, where 3 shows white as white");
    let key = format!("mesh.light_scale = {scale:?}");
    (!(0.1..30.0).contains(&brightest)).then(|| Notice::guess(chosen, key))
}

pub(super) fn placed_light(light: &Light, transform: &DAffine3, scale: f64) -> Light {
    let mut light = *light;
    // A model lights itself alike at any size.
    let area = transform.transform_vector3(DVec3::ONE).length_squared() / 3.0;
    match &mut light {
        Light::Point { position, intensity, range } | Light::Spot { position, intensity, range, .. } => {
            *position = transform.transform_point3(*position);
            *intensity *= (area * scale) as f32;
            *range = range.map(|range| range * area.sqrt());
        }
        Light::Sun { irradiance, .. } => *irradiance *= scale as f32,
    }
    if let Light::Sun { direction, .. } | Light::Spot { direction, .. } = &mut light {
        *direction = transform.transform_vector3(*direction);
    }
    light
}

/// The materials of `model`, with their emission dimmed as its lights are by `scale`, but not below white.
///
/// Some files give emission in nits, like their lights. Most mean 1 to look white, whatever the lights are.
pub(super) fn with_dimmed_emission(model: &Model, scale: f64) -> Vec<Material> {
    let scale = scale as f32 * if model.is_from_blender { BLENDER_LUMENS_PER_WATT } else { 1.0 };
    let mut materials = model.materials.clone();
    for material in &mut materials {
        if let Material::Principled(surface) = material {
            let to_white = 1.0 / surface.emission.value.max_element();
            surface.emission.value *= scale.max(to_white).min(1.0);
        }
    }
    materials
}
