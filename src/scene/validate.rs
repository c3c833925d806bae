//! What a scene must satisfy beyond the types and ranges of single keys.

use super::{
    Background, Camera, Color, Expression, KeyError, Light, Material, MaterialRef, Paint, Projection, Scene, Style,
    Texture, Transform, Vector, Volume, suggest,
    text::{Keys, check_as},
};
use crate::{Result, limits::MAX_SUNS, parallel};
use glam::DVec3;
use std::path::Path;

type Checked = Result<(), KeyError>;

impl Scene {
    /// Refuses what a scene file would be refused for. It opens no file.
    pub fn validate(&self) -> Result<()> {
        self.check_keys().and_then(|()| self.check_sense()).map_err(|error| self.source.blame(error))
    }

    /// Holds one table at a time against the schema, so that a million spheres need no second copy.
    fn check_keys(&self) -> Checked {
        fn table(key: &str, value: &dyn Keys) -> Checked {
            check_as(key, value).map_err(|error| error.under(key))
        }
        fn entries<'a>(key: &str, count: usize, entry: &(dyn Sync + Fn(usize) -> &'a dyn Keys)) -> Checked {
            let check = |at: usize| check_as(key, entry(at)).map_err(|error| error.under(at).under(key));
            parallel::map(count, |mut run| run.try_for_each(check)).into_iter().collect()
        }
        fn list(key: &str, list: &[impl Keys]) -> Checked {
            entries(key, list.len(), &|at| &list[at])
        }
        table("image", &self.image)?;
        table("render", &self.render)?;
        table("camera", &self.camera)?;
        table("background", &self.background)?;
        table("animation", &self.animation)?;
        table("views", &self.views)?;
        table("materials", &self.materials)?;
        self.floor.iter().try_for_each(|floor| table("floor", floor))?;
        list("keyframe", &self.keyframes)?;
        list("light", &self.lights)?;
        list("particles", &self.particles)?;
        list("mesh", &self.meshes)?;
        list("volume", &self.volumes)?;
        self.shape_tables().iter().try_for_each(|(key, table)| entries(key, table.len(), &|at| table[at]))
    }

    /// Refuses an entry that has both a file and data.
    pub(super) fn check_sources(&self) -> Checked {
        let check = |file: &Path, has_data: bool| match has_data && !file.as_os_str().is_empty() {
            true => Err(KeyError::at(&["data"], "the entry has a `file` too", "give one of the two")),
            false => Ok(()),
        };
        KeyError::each("particles", &self.particles, |given| check(&given.file, given.data.is_some()))?;
        KeyError::each("mesh", &self.meshes, |mesh| check(&mesh.file, mesh.data.is_some()))
    }

    /// Checks keys against each other.
    pub(super) fn check_sense(&self) -> Checked {
        self.check_sources()?;
        self.check_crop()?;
        check_camera(&self.camera).map_err(|error| error.under("camera"))?;
        self.views.check().map_err(|error| error.under("views"))?;
        if let Some(at) = self.keyframes.windows(2).position(|pair| pair[0].frame >= pair[1].frame) {
            let error = KeyError::at(&["frame"], "it is not after the keyframe before", "list them in rising order");
            return Err(error.under(at + 1).under("keyframe"));
        }
        self.check_lights()?;
        for (name, material) in &self.materials {
            check_material(material).map_err(|error| error.under(name).under("materials"))?;
        }
        let material = |material: &Option<MaterialRef>| self.check_reference(material);
        self.floor.iter().try_for_each(|floor| material(&floor.material).map_err(|error| error.under("floor")))?;
        for (key, table) in self.shape_tables() {
            KeyError::each(key, &table, |entry| {
                material(entry.material()).and(entry.transform().map_or(Ok(()), Transform::check))
            })?;
        }
        KeyError::each("volume", &self.volumes, check_volume)?;
        KeyError::each("mesh", &self.meshes, |mesh| {
            material(&mesh.material).and(mesh.transform.check())?;
            for (name, given) in &mesh.materials {
                self.check_named_or_inline(given).map_err(|error| error.under(name).under("materials"))?;
            }
            for (name, keys) in &mesh.adjust {
                let checked = keys.material().map_err(KeyError::from).and_then(|all| check_material(&all));
                checked.map_err(|error| error.under(name).under("adjust"))?;
            }
            KeyError::each("instances", &mesh.instances, |copy| material(&copy.material).and(copy.transform.check()))
        })?;
        KeyError::each("particles", &self.particles, |particles| {
            self.check_style(&particles.style)?;
            KeyError::each("show", &particles.show, |show| {
                show.check().and(self.check_style(&show.style)).and(material(&show.material))
            })?;
            let steady = &particles.steady;
            let label = &particles.labelling.label;
            [("focus", &particles.focus), ("center", &steady.center), ("fit", &steady.fit), ("label", label)]
                .into_iter()
                .try_for_each(|(key, expression)| check_expression(key, expression.as_ref()))?;
            material(&particles.material).and(particles.transform.check())
        })
    }

    fn check_style(&self, style: &Style) -> Checked {
        let share = |key, color: Option<Color>| color.map_or(Ok(()), |color| check_share(key, color));
        share("color", style.color).and(share("cell_color", style.cell_color))?;
        let groups = [&style.types, &style.elements, &style.chains, &style.residues];
        for (key, group) in ["types", "elements", "chains", "residues"].into_iter().zip(groups) {
            for (name, special) in group {
                let checked = share("color", special.color).and(self.check_reference(&special.material));
                checked.map_err(|error| error.under(name).under(key))?;
            }
        }
        [("select", &style.select), ("hide", &style.hide)].into_iter().try_for_each(|(key, selection)| {
            check_expression(key, selection.as_ref().and_then(|selection| selection.expression.as_ref()))
        })
    }

    fn check_crop(&self) -> Checked {
        let (Some([x, y, across, down]), width, height) = (self.image.crop, self.image.width, self.image.height) else {
            return Ok(());
        };
        if across == 0 || down == 0 || x.saturating_add(across) > width || y.saturating_add(down) > height {
            let help = format!("give x, y, width and height within {width}x{height}");
            return Err(KeyError::at(&["image", "crop"], "the window is empty or outside the picture", help));
        }
        Ok(())
    }

    fn check_lights(&self) -> Checked {
        if let Background::Studio { key_from, .. } = self.background {
            check_direction("key_from", key_from).map_err(|error| error.under("background"))?;
        }
        let mut suns = 0;
        KeyError::each("light", &self.lights, |light| match *light {
            Light::Sun { .. } if suns == MAX_SUNS => Err(KeyError::at(
                &[],
                format!("there are more than {MAX_SUNS} suns"),
                "use a background image for them",
            )),
            Light::Sun { direction, .. } => {
                suns += 1;
                check_direction("direction", direction)
            }
            Light::Spot { inner_angle, outer_angle, .. } if inner_angle > outer_angle => Err(KeyError::at(
                &["inner_angle"],
                "it is wider than `outer_angle`",
                format!("keep it within {outer_angle}"),
            )),
            Light::Spot { direction, .. } => check_direction("direction", direction),
            Light::Point { .. } => Ok(()),
        })
    }

    fn check_reference(&self, material: &Option<MaterialRef>) -> Checked {
        material.iter().try_for_each(|given| self.check_named_or_inline(given).map_err(|error| error.under("material")))
    }

    fn check_named_or_inline(&self, material: &MaterialRef) -> Checked {
        match material {
            MaterialRef::Inline(material) => check_material(material),
            MaterialRef::Name(name) if !self.materials.contains_key(name) => {
                let help = if self.materials.is_empty() {
                    format!("define [materials.{name}], or write a table such as {{ type = \"glass\" }}")
                } else {
                    suggest(name, self.materials.keys().map(String::as_str))
                };
                Err(KeyError::at(&[], format!("no material is called `{name}`"), help))
            }
            _ => Ok(()),
        }
    }
}

fn check_camera(camera: &Camera) -> Checked {
    check_direction("up", DVec3::from(camera.up).into())?;
    let projection = camera.projection.unwrap_or_default();
    if camera.from.is_some() && camera.from == camera.to {
        return Err(KeyError::at(&["from"], "the camera stands at the point that it looks to", "move `from` or `to`"));
    }
    if camera.near.zip(camera.far).is_some_and(|(near, far)| near >= far) {
        return Err(KeyError::at(&["far"], "nothing lies between `near` and `far`", "make `far` the greater"));
    }
    if camera.vfov.is_some() && camera.hfov.is_some() {
        return Err(KeyError::at(
            &["hfov"],
            "`vfov` is given too",
            "give one; the other follows from the picture's shape",
        ));
    }
    for (key, degrees) in [("vfov", camera.vfov), ("hfov", camera.hfov)] {
        if projection != Projection::Angular && degrees.is_some_and(|degrees| degrees >= 180.0) {
            let help = "narrow it, or set projection = \"angular\"";
            return Err(KeyError::at(&[key], "a flat picture cannot span 180 degrees or more", help));
        }
    }
    if camera.height.is_some() && projection != Projection::Orthographic && camera.file_camera.is_none() {
        let help = "set projection = \"orthographic\"; the picture's height in pixels belongs in [image]";
        return Err(KeyError::at(&["height"], "only an orthographic camera has a height", help));
    }
    Ok(())
}

fn check_direction(key: &str, direction: Vector) -> Checked {
    match DVec3::from(direction).try_normalize() {
        Some(_) => Ok(()),
        None => {
            Err(KeyError::at(&[key], "it has no length, so it points nowhere", "write a direction such as [0, 1, 0]"))
        }
    }
}

fn check_volume(volume: &Volume) -> Checked {
    check_share("color", volume.color).and(volume.transform.check())?;
    match (volume.center, volume.radius, volume.min, volume.max) {
        (Some(_), Some(_), None, None) | (None, None, Some(_), Some(_)) => Ok(()),
        _ => {
            Err(KeyError::at(&[], "it is neither a sphere nor a box", "give `center` and `radius`, or `min` and `max`"))
        }
    }
}

fn check_material(material: &Material) -> Checked {
    let paint = |key: &str, paint: &Paint| match paint {
        Paint::Color(color) => check_share(key, *color),
        Paint::Texture(texture) => match &**texture {
            Texture::Checker { colors, .. } | Texture::Noise { colors, .. } | Texture::Marble { colors, .. } => {
                colors.iter().try_for_each(|&color| check_share("colors", color)).map_err(|error| error.under(key))
            }
            Texture::Image { .. } => Ok(()),
        },
    };
    match material {
        Material::Diffuse { color } | Material::Metal { color, .. } => paint("color", color),
        Material::Glass { color, .. } => color.map_or(Ok(()), |color| check_share("color", color)),
        Material::Light { .. } => Ok(()),
        Material::Principled(principled) => {
            if principled.normal.as_ref().is_some_and(|normal| !matches!(normal, Texture::Image { .. })) {
                return Err(KeyError::at(&["normal"], "a normal map is an image", "write { file = \"normals.png\" }"));
            }
            principled.paints().try_for_each(|(key, value)| paint(key, value))?;
            principled.tint.map_or(Ok(()), |tint| check_share("tint", tint))
        }
    }
}

/// A surface cannot return more light than it gets.
fn check_share(key: &str, color: Color) -> Checked {
    if color.0.iter().any(|&channel| channel > 1.0) {
        let help = "channels run from 0 to 1; write codes from 0 to 255 as \"#rrggbb\"";
        return Err(KeyError::at(&[key], "this colour would return more light than it gets", help));
    }
    Ok(())
}

fn check_expression(key: &str, expression: Option<&Expression>) -> Checked {
    expression.map_or(Ok(()), |expression| expression.parse().map(drop).map_err(|error| KeyError::new(&[key], error)))
}
