//! Mesh files on a stage. However often a scene names a file, its triangles are stored once for each look.

use super::materials::MaterialTable;
use crate::{
    Error, ErrorKind, Notice, Result,
    formats::{
        self,
        mesh::{self, Model, normals},
    },
    scene::{KeyError, Mesh, Scene},
    stage::{
        Bounds, Camera, Culling, Light, Material, MaterialId, Materials, Part, Placement, Projection, Shapes, Stage,
    },
};
use glam::{DAffine3, DVec3};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// The scene's mesh files, and what was learnt from reading them.
#[derive(Default)]
pub(super) struct Models {
    /// Whether models are kept for the next frame.
    pub keeps: bool,
    /// By the first entry that names each.
    kept: BTreeMap<usize, Model>,
    pub companions: Vec<PathBuf>,
    pub notices: Vec<Notice>,
    /// The files' cameras, as the last stage placed them.
    pub cameras: Vec<Camera>,
}

/// What copies must have in common to share their triangles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    smooth: Option<bool>,
    is_repainted: bool,
    double_sided: bool,
}

/// Every use of one file.
#[derive(Default)]
struct Uses {
    copies: BTreeMap<Look, Vec<Placement>>,
    /// The copies that bring their lights, each with the factor on those.
    lit: Vec<(DAffine3, Option<f64>)>,
    first: DAffine3,
}

impl Models {
    /// Adds the scene's meshes to `stage`.
    pub fn add(&mut self, scene: &Scene, table: &mut MaterialTable, stage: &mut Stage) -> Result<(), KeyError> {
        self.cameras.clear();
        for (entry, uses) in uses_of_files(scene, table, stage)? {
            let file = &scene.meshes[entry].file;
            let Model { parts, materials, cameras, lights, is_one_sided, .. } =
                self.read(entry, &scene.meshes[entry])?;
            self.cameras.extend(cameras.iter().map(|camera| placed_camera(camera, &uses.first)));
            for (transform, scale) in &uses.lit {
                stage.lights.extend(lights.iter().map(|light| placed_light(light, transform, scale.unwrap_or(1.0))));
            }
            if uses.lit.is_empty() && !lights.is_empty() {
                self.notices.push(Notice::guess("its lights are off", "mesh.lights").in_file(file));
            } else if uses.lit.iter().any(|(_, scale)| scale.is_none()) {
                self.notices.extend(brightness_note(&lights, &parts).map(|note| note.in_file(file)));
            }
            if is_one_sided && uses.copies.keys().any(|look| !look.is_repainted && !look.double_sided) {
                let chosen = "its faces are single-sided, so it is not seen from behind";
                self.notices.push(Notice::guess(chosen, "mesh.double_sided").in_file(file));
            }
            let mut first_materials = [0; 2];
            for double_sided in [false, true] {
                first_materials[usize::from(double_sided)] = stage.materials.len() as MaterialId;
                if uses.copies.keys().any(|look| !look.is_repainted && look.double_sided == double_sided) {
                    stage.materials.extend(materials.iter().map(|material| sided(material.clone(), double_sided)));
                }
            }
            for (parts, (look, copies)) in std::iter::repeat_n(parts, uses.copies.len()).zip(uses.copies) {
                let first_material = first_materials[usize::from(look.double_sided)];
                stage.parts.extend(parts.into_iter().map(|part| with_look(part, look, &copies, first_material)));
            }
        }
        Ok(())
    }

    /// Lets go of the models that it has kept.
    pub fn forget(&mut self) {
        self.kept.clear();
    }

    fn read(&mut self, entry: usize, given: &Mesh) -> Result<Model, KeyError> {
        if let Some(model) = self.kept.get(&entry) {
            return Ok(model.clone());
        }
        let locate = |error| KeyError::new(&["data"], error).under(entry).under("mesh");
        let mut model = match &given.data {
            Some(triangles) => mesh::from_memory(triangles).map_err(locate)?,
            None => read_file(&given.file)?,
        };
        self.companions.append(&mut model.companions);
        let name = if given.data.is_some() { format!("mesh.{entry}.data").into() } else { given.file.clone() };
        self.notices.extend(model.warnings.iter().map(|warning| Notice::Warning(warning.clone()).in_file(&name)));
        if self.keeps {
            self.kept.insert(entry, model.clone());
        }
        Ok(model)
    }
}

fn read_file(file: &Path) -> Result<Model> {
    mesh::read(file).map_err(|error| match formats::detect(file) {
        Ok(format) if !format.is_mesh() => Error::new(format!("this is a particle file ({}), not a mesh", format.name))
            .with_kind(ErrorKind::Scene)
            .in_file(file)
            .help("list it under [[particles]]"),
        _ => error,
    })
}

/// The first entry that names each file or data, and all its uses. No change of folder alters their order.
fn uses_of_files(scene: &Scene, table: &mut MaterialTable, stage: &mut Stage) -> Result<Vec<(usize, Uses)>, KeyError> {
    let mut files = Vec::new();
    let mut places = BTreeMap::new();
    let mut entry = 0;
    KeyError::each("mesh", &scene.meshes, |mesh| {
        let mut id = |material: &Option<_>| material.as_ref().map(|given| table.id(Some(given), stage)).transpose();
        let own = Placement { transform: mesh.transform.affine(), material: id(&mesh.material)?, _non_exhaustive: () };
        let mut copies = if mesh.instances.is_empty() { vec![own] } else { Vec::new() };
        KeyError::each("instances", &mesh.instances, |instance| {
            let material = id(&instance.material)?.or(own.material);
            copies.push(Placement {
                transform: instance.transform.affine() * own.transform,
                material,
                _non_exhaustive: (),
            });
            Ok(())
        })?;
        let place = *places.entry((&mesh.file, mesh.data.as_ref().map(Arc::as_ptr))).or_insert_with(|| {
            files.push((entry, Uses { first: copies[0].transform, ..Uses::default() }));
            files.len() - 1
        });
        entry += 1;
        let uses = &mut files[place].1;
        for copy in copies {
            let look =
                Look { smooth: mesh.smooth, is_repainted: copy.material.is_some(), double_sided: mesh.double_sided };
            uses.copies.entry(look).or_default().push(copy);
            uses.lit.extend(mesh.lights.then_some((copy.transform, mesh.light_scale)));
        }
        Ok(())
    })?;
    Ok(files)
}

/// A part of a model in its `look`, once for each of `copies`.
fn with_look(mut part: Part, look: Look, copies: &[Placement], first_material: MaterialId) -> Part {
    if let Shapes::Mesh(mesh) = &mut part.shapes {
        match look.smooth {
            Some(true) if mesh.normals.is_empty() => {
                mesh.normals = normals::smooth(mesh, &|at| (mesh.positions[at] + 0.0).to_array().map(f32::to_bits));
            }
            Some(false) => mesh.normals = Vec::new(),
            _ => {}
        }
        if look.is_repainted {
            mesh.colors = Vec::new();
            mesh.opacities = Vec::new();
            part.colors = Vec::new();
        }
    }
    let new_material = copies[0].material;
    match (&mut part.materials, new_material) {
        (materials, Some(material)) => *materials = Materials::Same(material),
        (Materials::Same(material), None) => *material += first_material,
        (Materials::Each(materials), None) => materials.iter_mut().for_each(|material| *material += first_material),
    }
    let placed = |outer: &Placement, inner: &Placement| Placement {
        transform: outer.transform * inner.transform,
        material: match outer.material {
            None => inner.material.map(|material| material + first_material),
            given => given.filter(|_| given != new_material),
        },
        _non_exhaustive: (),
    };
    part.placements =
        copies.iter().flat_map(|outer| part.placements.iter().map(|inner| placed(outer, inner))).collect();
    part
}

fn sided(mut material: Material, double_sided: bool) -> Material {
    if double_sided && let Material::Principled(surface) = &mut material {
        surface.culling = Culling::None;
        surface.emits_both_sides = true;
    }
    material
}

/// Says which factor suits `lights` whose lux, taken as they are, leave the model of `parts` white or black.
fn brightness_note(lights: &[Light], parts: &[Part]) -> Option<Notice> {
    let bounds = parts.iter().map(Part::bounds).fold(Bounds::EMPTY, Bounds::union);
    let lux = |light: &Light| match *light {
        Light::Sun { irradiance, .. } => f64::from(irradiance.max_element()),
        Light::Point { position, intensity, .. } | Light::Spot { position, intensity, .. } => {
            let distance = bounds.center().distance(position).max(bounds.size().length() / 4.0);
            f64::from(intensity.max_element()) / (distance * distance)
        }
    };
    let brightest = lights.iter().map(lux).reduce(f64::max)?;
    let chosen = format!("its lights are taken as they are, about {brightest:.1e} lux, where 3 shows white as white");
    let key = format!("mesh.light_scale = {:.1e}", 3.0 / brightest);
    (!(0.1..30.0).contains(&brightest)).then(|| Notice::guess(chosen, key))
}

fn placed_camera(camera: &Camera, transform: &DAffine3) -> Camera {
    let [from, to] = [camera.from, camera.to].map(|point| transform.transform_point3(point));
    let up = transform.transform_vector3(camera.up);
    let projection = match camera.projection {
        Projection::Orthographic { height } => {
            Projection::Orthographic { height: height * up.length() / camera.up.length() }
        }
        other => other,
    };
    let scale = from.distance(to) / camera.from.distance(camera.to);
    Camera { from, to, up, projection, near: camera.near * scale, far: camera.far.map(|far| far * scale), ..*camera }
}

fn placed_light(light: &Light, transform: &DAffine3, scale: f64) -> Light {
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
