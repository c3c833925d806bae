//! glTF 2.0 and GLB.
//!
//! Each mesh becomes one part, with a placement for every node and instance that shows it.

mod accessor;
mod choice;
mod clips;
mod document;
mod dropped;
mod facing;
pub(super) mod glance;
mod groups;
mod material;
mod motion;
mod nodes;
mod primitive;
mod schema;
mod texture;
mod track;

pub(super) use choice::find;
pub(crate) use motion::Motion;

use super::{Choice, Model, companions::Companions, materials_of, plain_surface};
use crate::{
    Result,
    formats::{Content, Format, Sign, text},
    parallel,
    scene::Axis,
    stage::{Bounds, Culling, MaterialId, Mesh, Part, Principled, Shapes},
};
use document::Document;
use facing::Facing;
use groups::Group;
use nodes::{Posture, Values};
use schema::{Primitive, item};
use std::{path::Path, sync::Arc};
use texture::Textures;

pub(super) const FORMAT: Format = Format {
    name: "glTF",
    extensions: &["gltf", "glb", "vrm"],
    up: Axis::Y,
    sign: Sign::Start(|head, _| is_gltf(head)),
    content: Content::Mesh(|path| read(path, Choice::default())),
};

/// Which material a primitive needs: one of the file's, or a plain one that is white if it has vertex colours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Stated(usize),
    Plain { is_colored: bool },
}

/// A material as some primitives need it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Usage {
    need: Need,
    culling: Culling,
    vertex_opacity: bool,
}

/// The triangles of one primitive.
struct Run {
    usage: Usage,
    length: usize,
    /// Where its first copy stands.
    facing: Facing,
}

impl Need {
    fn of(primitive: &Primitive) -> Self {
        primitive
            .material
            .map_or(Self::Plain { is_colored: primitive.attributes.contains_key("COLOR_0") }, Self::Stated)
    }
}

pub(super) fn read(path: &Path, choice: Choice) -> Result<Model> {
    let content = document::content(path)?;
    let mut companions = Companions::beside(path);
    let mut document = Document::parse(&content, &mut companions)?;
    let variants = choice::apply_variant(&mut document.root, choice.variant)?;
    let (animations, playlist) = clips::read(&document, choice.animation)?;
    let rest = Posture::new(&document.root, Values::new())?;
    let groups = groups::all(&document, &rest, &mut companions)?;

    let mut model = resting_model(&document, &rest, &groups, choice, &mut companions)?;
    model.variants = variants;
    model.is_from_blender = document.root.asset.generator.as_str().is_some_and(|name| name.contains("Blender"));
    model.animations = animations;
    model.lights = nodes::lights(&document.root, &rest)?;
    let mut bounds = Bounds::EMPTY;
    if !document.root.cameras.is_empty() {
        bounds = model.parts.iter().map(Part::bounds).fold(bounds, Bounds::union);
    }
    let mut camera_places = Vec::new();
    for (place, &placed) in rest.placed.iter().enumerate() {
        let Some((camera, aspect)) = nodes::camera_at(&document.root, placed, &bounds)? else { continue };
        model.cameras.push(camera);
        model.camera_aspects.push(aspect);
        camera_places.push(place);
    }
    if !playlist.tracks.is_empty() || !playlist.notices.is_empty() {
        model.motion = Some(Arc::new(Motion::new(document, playlist, &rest, groups, camera_places, bounds)));
    }
    companions.report(&mut model);
    Ok(model)
}

/// A part for each of `groups`, and their materials.
fn resting_model(
    document: &Document,
    rest: &Posture,
    groups: &[Group],
    choice: Choice,
    companions: &mut Companions,
) -> Result<Model> {
    let mut needs: Vec<Need> = groups.iter().flat_map(|it| it.primitives(&document.root)).map(Need::of).collect();
    needs.sort_unstable();
    needs.dedup();
    let stated = needs.iter().filter_map(|need| match *need {
        Need::Stated(index) => Some(item(&document.root.materials, index, "material")),
        Need::Plain { .. } => None,
    });
    let stated = stated.collect::<Result<Vec<_>>>()?;
    dropped::warning(&document.root, &stated).into_iter().for_each(|warning| companions.warn(warning));
    let pictured = Vec::from_iter(stated.into_iter().filter(|it| !choice.skips_pictures || it.has_opacity()));
    let (parts, textures) = parallel::both(
        || parallel::try_each(groups, |group| part(document, rest, group)),
        || Textures::load(document, &pictured, companions),
    );
    let (mut parts, mut runs): (Vec<Part>, Vec<Vec<Run>>) = parts?.into_iter().unzip();
    let_light_into_shells(&document.root, &mut runs);
    let is_one_sided = runs.iter().flatten().all(|run| run.usage.culling != Culling::None)
        && Facing::sum(runs.iter().flatten().map(|run| run.facing)).is_sheet();
    let mut usages: Vec<Usage> = runs.iter().flatten().map(|run| run.usage).collect();
    usages.sort_unstable();
    usages.dedup();
    for (part, runs) in parts.iter_mut().zip(&runs) {
        let number = |run: &Run| usages.partition_point(|&usage| usage < run.usage) as MaterialId;
        part.materials = materials_of(&Vec::from_iter(runs.iter().map(|run| (number(run), run.length))));
    }
    let materials = usages.iter().map(|&Usage { need, culling, vertex_opacity }| {
        let surface = match need {
            Need::Stated(index) => document.root.materials[index].convert(&textures),
            Need::Plain { is_colored } => plain_surface(is_colored),
        };
        Principled { culling, vertex_opacity, ..surface }.into()
    });
    let material_names = usages.iter().map(|usage| match usage.need {
        Need::Stated(index) if document.root.materials[index].name.is_empty() => format!("material {index}"),
        Need::Stated(index) => document.root.materials[index].name.clone(),
        Need::Plain { .. } => String::new(),
    });
    let material_names = material_names.collect();
    Ok(Model { parts, materials: materials.collect(), material_names, is_one_sided, ..Model::default() })
}

/// A part that has no materials yet, and the runs of triangles that need them.
fn part(document: &Document, rest: &Posture, group: &Group) -> Result<(Part, Vec<Run>)> {
    let meshes = group.meshes(document, rest)?;
    let mut part = group.part(document, rest, Shapes::Mesh(Mesh::default()))?;
    let runs = parallel::each(group.primitives(&document.root).zip(&meshes), |(primitive, mesh)| {
        let is_single_sided = primitive.material.is_none_or(|index| document.root.materials[index].is_single_sided());
        let culling = if is_single_sided { Culling::Camera } else { Culling::None };
        let usage = Usage { need: Need::of(primitive), culling, vertex_opacity: !mesh.opacities.is_empty() };
        Run { usage, length: mesh.triangles.len(), facing: Facing::of(mesh, &part.placements[0].transform) }
    });
    part.shapes = groups::joined(meshes)?;
    Ok((part, runs))
}

/// Marks the single-sided primitives that face inward, alone or as walls of their mesh or of the whole model.
fn let_light_into_shells(root: &schema::Root, parts: &mut [Vec<Run>]) {
    let is_single_sided = |run: &&Run| run.usage.culling != Culling::None;
    let of_all = Facing::sum(parts.iter().flatten().map(|run| run.facing));
    let of_model = Facing::sum(parts.iter().flatten().filter(is_single_sided).map(|run| run.facing));
    for runs in parts {
        let of_mesh = Facing::sum(runs.iter().filter(is_single_sided).map(|run| run.facing));
        for Run { usage, facing, .. } in runs.iter_mut().filter(|run| run.usage.culling != Culling::None) {
            // A lamp must stay where light samples can find it.
            let glows = matches!(usage.need, Need::Stated(index) if root.materials[index].emissive_factor != [0.0; 3]);
            let is_wall = facing.is_wall_of(&of_mesh) || facing.is_wall_of(&of_model) || facing.is_backdrop_of(&of_all);
            if facing.is_inward_shell() || is_wall && !glows {
                usage.culling = Culling::Light;
            }
        }
    }
}

fn is_gltf(head: &[u8]) -> bool {
    let is_json = text::words(head).next().is_some_and(|word| word[0] == b'{');
    head.starts_with(b"glTF") || is_json && (text::holds(head, "\"asset\"") || text::holds(head, "\"accessors\""))
}
