//! What the materials and lights of a stage that was built in code must satisfy, as those of a scene file do.

use super::{
    Background, ImageTexture, Light, Mapping, Material, PerPicture, Picture, Principled, Rgb, Stage, Texels, Texture,
};
use crate::{Error, ErrorKind, Result, parallel};
use glam::DVec3;
use std::{fmt::Display, ops::RangeBounds, sync::Arc};

impl Stage {
    /// Refuses values that no scene could give, and names the field. Shapes are not looked at.
    pub(crate) fn check_values(&self, pictures: &mut CheckedPictures) -> Result<()> {
        for (at, material) in self.materials.iter().enumerate() {
            under(format_args!("materials[{at}]"), check_material(material, pictures))?;
        }
        for (at, light) in self.lights.iter().enumerate() {
            under(format_args!("lights[{at}]"), check_light(light))?;
        }
        for (at, volume) in self.volumes.iter().enumerate() {
            let checked = not_negative("density", volume.density).and(color("color", volume.color));
            under(format_args!("volumes[{at}]"), checked)?;
        }
        for (at, part) in self.parts.iter().enumerate() {
            under(format_args!("parts[{at}]"), within("opacity", part.opacity, 0.0..=1.0, "from 0 to 1"))?;
        }
        under("background", check_background(&self.background, pictures))?;
        self.backdrop.map_or(Ok(()), |backdrop| color("backdrop", backdrop))
    }
}

/// The pictures that have been checked, since many materials may share one.
#[derive(Clone, Default)]
pub(crate) struct CheckedPictures(PerPicture<Result<()>>);

impl CheckedPictures {
    fn check(&mut self, picture: &Arc<Picture>) -> Result<()> {
        self.0.get(picture, check_picture).map_err(|error| error.reworded(|message| format!("picture: {message}")))
    }
}

fn check_picture(Picture { width, height, texels }: &Picture) -> Result<()> {
    let refuse = |message: String| Err(Error::new(message).with_kind(ErrorKind::Data));
    Picture::check_sides((*width).into(), (*height).into())?;
    let (count, floats) = match texels {
        Texels::Srgb8(texels) | Texels::Linear8(texels) => (texels.len(), &[][..]),
        Texels::Float(texels) => (texels.len(), &texels[..]),
    };
    if count as u64 != u64::from(*width) * u64::from(*height) {
        return refuse(format!("a picture of {width}x{height} has {count} texels"));
    }
    let is_wrong = |&at: &usize| !floats[at].iter().all(|value| (0.0..f32::INFINITY).contains(value));
    match parallel::map(floats.len(), |mut run| run.find(is_wrong)).into_iter().flatten().next() {
        Some(at) => refuse(format!("texel {at} is {:?}, and must be finite and not negative", floats[at])),
        None => Ok(()),
    }
}

fn check_material(material: &Material, pictures: &mut CheckedPictures) -> Result<()> {
    let (name, paint) = match material {
        Material::Diffuse { color } => ("color", color),
        Material::Metal { color, fuzz } => not_negative("fuzz", *fuzz).map(|()| ("color", color))?,
        Material::Light { emission } => ("emission", emission),
        Material::Glass { ior, absorption } => return positive("ior", *ior).and(check_absorption(*absorption)),
        Material::Principled(principled) => return check_principled(principled, pictures),
    };
    color(name, paint.value).and_then(|()| check_texture(name, &paint.texture, pictures))
}

fn check_principled(material: &Principled, pictures: &mut CheckedPictures) -> Result<()> {
    for parameter in material.parameters() {
        let (most, range) = if parameter.name == super::UNBOUNDED_PARAMETER {
            (f64::MAX, "zero or more")
        } else {
            (1.0, "from 0 to 1")
        };
        parameter.channels.iter().try_for_each(|&value| within(parameter.name, value, 0.0..=most, range))?;
        check_texture(parameter.name, parameter.texture, pictures)?;
    }
    color("color", material.color.value)?;
    color("emission", material.emission.value)?;
    positive("ior", material.ior)?;
    check_absorption(material.absorption)?;
    within("opacity", material.opacity.value, 0.0..=1.0, "from 0 to 1")?;
    material.opacity_cutoff.map_or(Ok(()), |cutoff| finite("opacity_cutoff", cutoff))?;
    finite("normal", material.normal.value)?;
    check_texture("color", &material.color.texture, pictures)?;
    check_texture("emission", &material.emission.texture, pictures)?;
    check_texture("opacity", &material.opacity.texture, pictures)?;
    check_texture("normal", &material.normal.texture, pictures)
}

/// Glass that lets none of a colour through absorbs it infinitely.
fn check_absorption(absorption: Rgb) -> Result<()> {
    absorption.to_array().into_iter().try_for_each(|value| within("absorption", value, 0.0.., "zero or more"))
}

fn check_texture(name: &str, texture: &Option<Texture>, pictures: &mut CheckedPictures) -> Result<()> {
    let pattern = |size: f64, [first, second]: [Rgb; 2]| {
        positive("size", size).and(color("colors", first)).and(color("colors", second))
    };
    let checked = match *texture {
        None => Ok(()),
        Some(Texture::Checker { size, colors } | Texture::Noise { size, colors }) => pattern(size, colors),
        Some(Texture::Marble { size, grain, colors }) => pattern(size, colors).and(positive("grain", grain)),
        Some(Texture::Image(ImageTexture { ref picture, transform, channel, .. })) => {
            within("channel", channel as f64, 0.0..4.0, "from 0 to 3")
                .and(transform.to_cols_array().into_iter().try_for_each(|value| finite("transform", value)))
                .and_then(|()| pictures.check(picture))
        }
    };
    under(format_args!("{name}.texture"), checked)
}

fn check_light(light: &Light) -> Result<()> {
    let lamp = |position: DVec3, intensity: Rgb, range: Option<f64>| {
        point("position", position)?;
        color("intensity", intensity)?;
        range.map_or(Ok(()), |range| within("range", range, 0.0.., "zero or more"))
    };
    match *light {
        Light::Sun { direction, irradiance, angle, .. } => {
            not_zero("direction", direction)?;
            color("irradiance", irradiance)?;
            within("angle", angle, 0.0..180.0, "from 0 to below 180")
        }
        Light::Point { position, intensity, range } => lamp(position, intensity, range),
        Light::Spot { position, direction, intensity, range, inner_angle, outer_angle } => {
            lamp(position, intensity, range)?;
            not_zero("direction", direction)?;
            within("inner_angle", inner_angle, 0.0..=180.0, "from 0 to 180")?;
            within("outer_angle", outer_angle, 0.0..=180.0, "from 0 to 180")
        }
    }
}

fn check_background(background: &Background, pictures: &mut CheckedPictures) -> Result<()> {
    match background {
        Background::Color(radiance) => color("color", *radiance),
        Background::Gradient { bottom, top, up } => {
            color("bottom", *bottom)?;
            color("top", *top)?;
            within("up", up.length(), 0.999..1.001, "1, as the length of a unit vector")
        }
        Background::Image { picture, mapping, strength } => {
            if let Mapping::Equirectangular { rotation } = mapping {
                within("rotation", rotation.length(), 0.999..1.001, "1, as the length of a unit quaternion")?;
            }
            not_negative("strength", *strength).and_then(|()| pictures.check(picture))
        }
    }
}

fn under(parent: impl Display, checked: Result<()>) -> Result<()> {
    checked.map_err(|error| error.reworded(|message| format!("{parent}.{message}")))
}

fn within(name: &str, value: impl Into<f64> + Display + Copy, range: impl RangeBounds<f64>, rule: &str) -> Result<()> {
    if range.contains(&value.into()) {
        return Ok(());
    }
    Err(Error::new(format!("{name}: {value} is not {rule}")).with_kind(ErrorKind::Scene))
}

fn finite(name: &str, value: impl Into<f64>) -> Result<()> {
    within(name, value.into(), f64::MIN..=f64::MAX, "a finite number")
}

fn not_negative(name: &str, value: impl Into<f64> + Display + Copy) -> Result<()> {
    within(name, value, 0.0..=f64::MAX, "a finite number of zero or more")
}

fn positive(name: &str, value: impl Into<f64> + Display + Copy) -> Result<()> {
    within(name, value, f64::MIN_POSITIVE..=f64::MAX, "a finite number above zero")
}

fn color(name: &str, color: Rgb) -> Result<()> {
    color.to_array().into_iter().try_for_each(|value| not_negative(name, value))
}

fn point(name: &str, point: DVec3) -> Result<()> {
    point.to_array().into_iter().try_for_each(|value| finite(name, value))
}

fn not_zero(name: &str, direction: DVec3) -> Result<()> {
    point(name, direction)?;
    within(name, direction.abs().max_element(), f64::MIN_POSITIVE.., "the length of a direction")
}
