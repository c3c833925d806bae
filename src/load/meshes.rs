//! Mesh files on a stage. However often a scene names a file, its triangles are stored once for each look.

use super::{
    animation::Moment,
    file_lights::{brightness_note, placed_light, with_dimmed_emission},
    materials::MaterialTable,
    mesh_files::{self, MeshFiles},
    repaint::Repainted,
};
use crate::{
    Notice, Result,
    formats::mesh::{Model, Subset, normals},
    scene::{KeyError, Scene},
    stage::{Camera, Culling, Material, MaterialId, Materials, Names, Part, Placement, Projection, Shapes, Stage},
};
use glam::DAffine3;
use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
};

/// The scene's mesh files, and what was learnt from reading them.
#[derive(Default)]
pub(super) struct Models {
    pub files: MeshFiles,
    /// The files' cameras at rest, as the last stage placed them.
    pub cameras: Vec<Camera>,
    /// For each of those, its model, its number there, and where that model stands.
    camera_sources: Vec<(usize, usize, DAffine3)>,
}

/// What copies must have in common to share their triangles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    smooth: Option<bool>,
    has_own_material: bool,
    double_sided: bool,
    /// The first entry that replaces or adjusts the file's materials in this way, if they are changed.
    changed_by: Option<usize>,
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
    /// Adds a `subset` of the scene's meshes to `stage`, as they are at `moment`.
    pub fn add(
        &mut self,
        scene: &Scene,
        moment: Moment,
        subset: Subset,
        table: &mut MaterialTable,
        stage: &mut Stage,
    ) -> Result<(), KeyError> {
        if subset != Subset::Moving {
            self.cameras.clear();
            self.camera_sources.clear();
        } else if !self.files.has_motion() {
            return Ok(());
        }
        for (entry, uses) in uses_of_files(scene, table, stage)? {
            if subset == Subset::Moving && !self.files.moves(entry) {
                continue;
            }
            let file = &scene.meshes[entry].file;
            let time = moment.time_of(&scene.meshes[entry]);
            let model = self.files.take(scene, entry, time.is_some())?;
            if subset != Subset::Moving {
                self.cameras.extend(model.cameras.iter().map(|camera| placed_camera(camera, &uses.first)));
                self.camera_sources.extend((0..model.cameras.len()).map(|number| (entry, number, uses.first)));
                let of_motion = time.and(model.motion.as_ref()).into_iter().flat_map(|it| it.notices()).cloned();
                self.files.notices.extend(notes(&model, &uses).into_iter().chain(of_motion).map(|it| it.in_file(file)));
            }
            let palettes = add_materials(scene, &model, &uses, table, stage)?;
            let (parts, lights) = match model.motion.as_ref().zip(time) {
                Some((motion, time)) => motion.pose(&model, time, subset).map_err(|error| error.in_file(file))?,
                None => {
                    let Model { parts, lights, .. } = Arc::unwrap_or_clone(model);
                    (parts, lights)
                }
            };
            for (transform, scale) in &uses.lit {
                stage.lights.extend(lights.iter().map(|light| placed_light(light, transform, scale.unwrap_or(1.0))));
            }
            for (parts, (look, copies)) in std::iter::repeat_n(parts, uses.copies.len()).zip(uses.copies) {
                let palette = palettes.get(&(look.changed_by, look.double_sided)).filter(|_| !look.has_own_material);
                for mut part in parts {
                    palette.inspect(|(_, repainted)| repainted.clear_tints(&mut part));
                    stage.parts.push(with_look(part, look, &copies, palette.map_or(0, |(first, _)| *first)));
                }
            }
        }
        Ok(())
    }

    /// The files' cameras with that of this `number` where it is at `moment`, or none if it is where it rests.
    pub fn cameras_with_moved(&self, scene: &Scene, number: usize, moment: Moment) -> Result<Option<Vec<Camera>>> {
        let Some(&(entry, own_number, transform)) = self.camera_sources.get(number) else { return Ok(None) };
        let motion = self.files.kept(entry).and_then(|model| model.motion.as_ref());
        let Some((motion, time)) = motion.zip(moment.time_of(&scene.meshes[entry])) else { return Ok(None) };
        let moved = motion.camera(own_number, time)?.map(|camera| placed_camera(&camera, &transform));
        Ok(moved.filter(|moved| *moved != self.cameras[number]).map(|moved| {
            let mut cameras = self.cameras.clone();
            cameras[number] = moved;
            cameras
        }))
    }
}

/// The guesses about a model at rest.
fn notes(model: &Model, uses: &Uses) -> Vec<Notice> {
    let mut notes = Vec::new();
    if uses.lit.is_empty() && !model.lights.is_empty() {
        notes.push(Notice::guess("its lights are off", "mesh.lights"));
    } else if uses.lit.iter().any(|(_, scale)| scale.is_none()) {
        notes.extend(brightness_note(&model.lights, &model.parts));
    }
    if model.is_one_sided && uses.copies.keys().any(|look| !look.has_own_material && !look.double_sided) {
        notes.push(Notice::guess("its faces are single-sided, so it is not seen from behind", "mesh.double_sided"));
    }
    notes
}

/// A model's materials and the number of the first on the stage, by `changed_by` and `double_sided` of a look.
type Palettes = BTreeMap<(Option<usize>, bool), (MaterialId, Repainted)>;

/// Adds the materials of `model` to `stage`, once for each way in which its `uses` show them.
fn add_materials(
    scene: &Scene,
    model: &Model,
    uses: &Uses,
    table: &mut MaterialTable,
    stage: &mut Stage,
) -> Result<Palettes, KeyError> {
    let mut palettes = Palettes::new();
    let unchanged = crate::scene::Mesh::default();
    let materials = with_dimmed_emission(model, uses.lit.first().and_then(|(_, scale)| *scale).unwrap_or(1.0));
    for double_sided in [false, true] {
        for look in uses.copies.keys().filter(|look| !look.has_own_material && look.double_sided == double_sided) {
            let Entry::Vacant(place) = palettes.entry((look.changed_by, double_sided)) else { continue };
            let given = look.changed_by.map_or(&unchanged, |entry| &scene.meshes[entry]);
            let repainted = Repainted::new(given, &materials, &model.material_names, table)
                .map_err(|error| error.under(look.changed_by.unwrap_or(0)).under("mesh"))?;
            let first = stage.materials.len() as MaterialId;
            stage.materials.extend(repainted.materials.iter().map(|material| sided(material.clone(), double_sided)));
            for (id, name) in (first..).zip(&model.material_names).filter(|(_, name)| !name.is_empty()) {
                stage.material_names.insert(id, name.clone());
            }
            place.insert((first, repainted));
        }
    }
    Ok(palettes)
}

/// The first entry that names each file or data, and all its uses. No change of folder alters their order.
fn uses_of_files(scene: &Scene, table: &mut MaterialTable, stage: &mut Stage) -> Result<Vec<(usize, Uses)>, KeyError> {
    let mut files = Vec::new();
    let mut places = BTreeMap::new();
    let mut changes = BTreeMap::new();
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
        let place = *places.entry(mesh_files::source(mesh)).or_insert_with(|| {
            files.push((entry, Uses { first: copies[0].transform, ..Uses::default() }));
            files.len() - 1
        });
        let is_changed = !mesh.materials.is_empty() || !mesh.adjust.is_empty();
        let change = || format!("{:?}", (place, &mesh.materials, &mesh.adjust));
        let changed_by = is_changed.then(|| *changes.entry(change()).or_insert(entry));
        entry += 1;
        let uses = &mut files[place].1;
        for copy in copies {
            let has_own_material = copy.material.is_some();
            let look = Look { smooth: mesh.smooth, has_own_material, double_sided: mesh.double_sided, changed_by };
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
        if look.has_own_material {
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
    if let Names::Copies(names) = &mut part.names {
        *names = copies.iter().flat_map(|_| names.iter().cloned()).collect();
    }
    part
}

fn sided(mut material: Material, double_sided: bool) -> Material {
    if double_sided && let Material::Principled(surface) = &mut material {
        surface.culling = Culling::None;
        surface.emits_both_sides = true;
    }
    material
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
