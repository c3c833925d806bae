//! glTF 2.0 and GLB.
//!
//! Each mesh becomes one part, with a placement for every node and instance that shows it.

mod accessor;
mod document;
mod dropped;
mod facing;
mod material;
mod nodes;
mod primitive;
mod schema;
mod texture;

use super::{Model, companions::Companions, materials_of, plain_surface};
use crate::{
    Result,
    formats::{Content, Format, Sign, text},
    limits, parallel,
    scene::Axis,
    stage::{Bounds, Culling, MaterialId, Mesh, Part, Placement, Principled, Shapes},
};
use accessor::Accessor;
use document::Document;
use facing::Facing;
use glam::{DAffine3, DMat4, DVec3, Vec3};
use nodes::{Copies, Placed};
use primitive::Pose;
use schema::{Primitive, invalid, item};
use std::{collections::BTreeMap, path::Path};
use texture::Textures;

pub(super) const FORMAT: Format = Format {
    name: "glTF",
    extensions: &["gltf", "glb", "vrm"],
    up: Axis::Y,
    sign: Sign::Start(|head, _| is_gltf(head)),
    content: Content::Mesh(read),
};

/// A mesh in one pose, and where it stands.
struct Shown<'a> {
    /// Those that have triangles.
    primitives: Vec<&'a Primitive>,
    pose: Pose<'a>,
    placements: Vec<Placement>,
}

/// Which material a primitive needs: one of the file's, or a plain one that is white if it has vertex colours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Stated(usize),
    Plain { is_colored: bool },
}

/// A material as some primitives need it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    need: Need,
    culling: Culling,
    vertex_opacity: bool,
}

/// The triangles of one primitive.
struct Run {
    variant: Variant,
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

fn read(path: &Path) -> Result<Model> {
    let content = document::content(path)?;
    let mut companions = Companions::beside(path);
    let document = Document::parse(&content, &mut companions)?;
    let placed = nodes::flatten(&document.root)?;
    let shown = shown(&document, &placed, &mut companions)?;

    let mut needs: Vec<Need> = shown.iter().flat_map(|it| &it.primitives).map(|it| Need::of(it)).collect();
    needs.sort_unstable();
    needs.dedup();
    let stated = needs.iter().filter_map(|need| match *need {
        Need::Stated(index) => Some(item(&document.root.materials, index, "material")),
        Need::Plain { .. } => None,
    });
    let stated = stated.collect::<Result<Vec<_>>>()?;
    dropped::warning(&document.root, &stated).into_iter().for_each(|warning| companions.warn(warning));
    let (parts, textures) = parallel::both(
        || parallel::try_each(shown, |shown| part(&document, shown)),
        || Textures::load(&document, &stated, &mut companions),
    );
    let (mut parts, mut runs): (Vec<Part>, Vec<Vec<Run>>) = parts?.into_iter().unzip();
    let_light_into_shells(&document.root, &mut runs);
    let is_one_sided = runs.iter().flatten().all(|run| run.variant.culling != Culling::None)
        && Facing::sum(runs.iter().flatten().map(|run| run.facing)).is_sheet();
    let mut variants: Vec<Variant> = runs.iter().flatten().map(|run| run.variant).collect();
    variants.sort_unstable();
    variants.dedup();
    for (part, runs) in parts.iter_mut().zip(&runs) {
        let number = |run: &Run| variants.partition_point(|&variant| variant < run.variant) as MaterialId;
        part.materials = materials_of(&Vec::from_iter(runs.iter().map(|run| (number(run), run.length))));
    }
    let materials = variants.iter().map(|&Variant { need, culling, vertex_opacity }| {
        let surface = match need {
            Need::Stated(index) => document.root.materials[index].convert(&textures),
            Need::Plain { is_colored } => plain_surface(is_colored),
        };
        Principled { culling, vertex_opacity, ..surface }.into()
    });
    let mut model = Model { parts, materials: materials.collect(), is_one_sided, ..Model::default() };
    add_cameras_and_lights(&document.root, &placed, &mut model)?;
    companions.report(&mut model);
    Ok(model)
}

/// Groups the nodes by what they show, and refuses more than memory holds before any of it is decoded.
fn shown<'a>(document: &'a Document, placed: &[Placed], companions: &mut Companions) -> Result<Vec<Shown<'a>>> {
    let root = &document.root;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut copies = 0;
    for &(index, world) in placed {
        let node = &root.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let instances = Copies::of(document, node)?;
        copies += instances.count as u64;
        let weights = node.weights.as_ref().map(|weights| bytemuck::cast_slice::<f32, u32>(weights));
        groups.entry((mesh, node.skin, weights)).or_default().push((instances, world));
    }
    limits::check_shapes(copies, 4 * size_of::<Placement>() as u64, "instances")?;
    let worlds: BTreeMap<_, _> = placed.iter().copied().filter(|_| !root.skins.is_empty()).collect();
    let mut shown = Vec::new();
    let mut triangles = 0;
    for ((mesh, skin, weights), nodes) in groups {
        let mesh = item(&root.meshes, mesh, "mesh")?;
        let mut primitives = Vec::new();
        for primitive in &mesh.primitives {
            let count = primitive::triangle_count(document, primitive)?;
            triangles += count as u64;
            primitives.extend((count > 0).then_some(primitive));
            if primitive.mode.is_some_and(|mode| mode < 4) {
                companions.warn("points and lines are left out".into());
            }
        }
        let is_skinned = primitives.iter().any(|it| it.attributes.contains_key("JOINTS_0"));
        let skin = skin.filter(|_| is_skinned).map(|skin| joints(document, skin, &worlds)).transpose()?.flatten();
        // A skin's joints place the mesh, and its node does not.
        let anchor = skin.as_ref().map(|(anchor, _)| DAffine3::from_translation(*anchor));
        let transforms = nodes.iter().flat_map(|(copies, world)| copies.transforms(anchor.unwrap_or(*world)));
        let placements: Vec<_> =
            transforms.map(|transform| Placement { transform, material: None, _non_exhaustive: () }).collect();
        let weights = weights.map_or(&mesh.weights[..], bytemuck::cast_slice);
        let pose = Pose { weights, joints: skin.map(|(_, joints)| joints).unwrap_or_default() };
        if !primitives.is_empty() && !placements.is_empty() {
            shown.push(Shown { primitives, pose, placements });
        }
    }
    limits::check_shapes(triangles, limits::BYTES_PER_TRIANGLE, "triangles")?;
    Ok(shown)
}

/// A point near a skin, and its joints' matrices relative to that point; none if a joint is not in the scene.
fn joints(
    document: &Document,
    skin: usize,
    worlds: &BTreeMap<usize, DAffine3>,
) -> Result<Option<(DVec3, Vec<glam::Mat4>)>> {
    let skin = item(&document.root.skins, skin, "skin")?;
    let unbind = skin.inverse_bind_matrices.map(|index| Accessor::open(document, index, 16)).transpose()?;
    if unbind.as_ref().is_some_and(|it| it.count < skin.joints.len()) {
        return Err(invalid("a skin has fewer matrices than joints"));
    }
    let Some(joints) = skin.joints.iter().map(|joint| worlds.get(joint)).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let Some(anchor) = joints.first().map(|world| world.translation) else { return Ok(None) };
    let matrices = joints.iter().enumerate().map(|(at, &&world)| {
        let unbind = unbind.as_ref().map_or(DMat4::IDENTITY, |it| DMat4::from_cols_array(&it.get(at)));
        (DAffine3::from_translation(-anchor) * world * unbind).as_mat4()
    });
    Ok(Some((anchor, matrices.collect())))
}

/// A part that has no materials yet, and the runs of triangles that need them.
fn part(document: &Document, shown: Shown) -> Result<(Part, Vec<Run>)> {
    let read = parallel::try_each(&shown.primitives, |primitive| {
        let mesh = primitive::read(document, primitive, &shown.pose)?;
        let is_single_sided = primitive.material.is_none_or(|index| document.root.materials[index].is_single_sided());
        let culling = if is_single_sided { Culling::Camera } else { Culling::None };
        let variant = Variant { need: Need::of(primitive), culling, vertex_opacity: !mesh.opacities.is_empty() };
        let facing = Facing::of(&mesh, &shown.placements[0].transform);
        Ok((Run { variant, length: mesh.triangles.len(), facing }, mesh))
    })?;
    let (runs, meshes): (Vec<Run>, Vec<Mesh>) = read.into_iter().unzip();
    let vertices = meshes.iter().map(|it| it.positions.len() as u64).sum();
    limits::check_shapes(vertices, size_of::<Vec3>() as u64, "vertices")?;
    let mut all = Mesh::default();
    meshes.into_iter().for_each(|mesh| all.append(mesh));
    Ok((Part { placements: shown.placements, ..Part::new(Shapes::Mesh(all), 0) }, runs))
}

/// Marks the single-sided primitives that face inward, alone or as walls of their mesh or of the whole model.
fn let_light_into_shells(root: &schema::Root, parts: &mut [Vec<Run>]) {
    let is_single_sided = |run: &&Run| run.variant.culling != Culling::None;
    let of_all = Facing::sum(parts.iter().flatten().map(|run| run.facing));
    let of_model = Facing::sum(parts.iter().flatten().filter(is_single_sided).map(|run| run.facing));
    for runs in parts {
        let of_mesh = Facing::sum(runs.iter().filter(is_single_sided).map(|run| run.facing));
        for Run { variant, facing, .. } in runs.iter_mut().filter(|run| run.variant.culling != Culling::None) {
            // A lamp must stay where light samples can find it.
            let glows =
                matches!(variant.need, Need::Stated(index) if root.materials[index].emissive_factor != [0.0; 3]);
            let is_wall = facing.is_wall_of(&of_mesh) || facing.is_wall_of(&of_model) || facing.is_backdrop_of(&of_all);
            if facing.is_inward_shell() || is_wall && !glows {
                variant.culling = Culling::Light;
            }
        }
    }
}

fn add_cameras_and_lights(root: &schema::Root, placed: &[Placed], model: &mut Model) -> Result<()> {
    let mut cameras = Vec::new();
    let mut lights = Vec::new();
    for &(index, world) in placed {
        let node = &root.nodes[index];
        if let Some(camera) = node.camera {
            cameras.push((item(&root.cameras, camera, "camera")?, world));
        }
        if let Some(light) = node.extensions.light.light {
            lights.push((item(&root.extensions.lights.lights, light, "light")?, world));
        }
    }
    if !cameras.is_empty() || !lights.is_empty() {
        let bounds = model.parts.iter().map(Part::bounds).fold(Bounds::EMPTY, Bounds::union);
        model.cameras = cameras.iter().filter_map(|(camera, world)| nodes::camera(camera, world, &bounds)).collect();
        model.lights = lights.iter().filter_map(|(light, world)| nodes::light(light, world)).collect();
    }
    Ok(())
}

fn is_gltf(head: &[u8]) -> bool {
    let is_json = text::words(head).next().is_some_and(|word| word[0] == b'{');
    head.starts_with(b"glTF") || is_json && (text::holds(head, "\"asset\"") || text::holds(head, "\"accessors\""))
}
