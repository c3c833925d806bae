//! glTF 2.0 and GLB.
//!
//! Each mesh becomes one part, with a placement for every node and instance that shows it.

mod accessor;
mod document;
mod material;
mod nodes;
mod primitive;
mod schema;
mod texture;

use super::{Model, companions::Companions, materials_of, plain_material};
use crate::{
    Result, limits, parallel,
    stage::{Bounds, MaterialId, Mesh, Part, Placement, Rgb, Shapes},
};
use accessor::Accessor;
use document::Document;
use glam::{DAffine3, DMat4, DVec3, Vec3};
use nodes::{Copies, Placed};
use primitive::Pose;
use schema::{Primitive, invalid, item};
use std::{collections::BTreeMap, path::Path};
use texture::Textures;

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

impl Need {
    fn of(primitive: &Primitive) -> Self {
        primitive
            .material
            .map_or(Self::Plain { is_colored: primitive.attributes.contains_key("COLOR_0") }, Self::Stated)
    }
}

pub(super) fn read(path: &Path) -> Result<Model> {
    let (content, mut companions) = (document::content(path)?, Companions::beside(path));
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
    let (parts, textures) = rayon::join(
        || parallel::try_each(shown, |shown| part(&document, shown, &needs)),
        || Textures::load(&document, &stated, &mut companions),
    );
    let materials = needs.iter().map(|need| match *need {
        Need::Stated(index) => document.root.materials[index].convert(&textures),
        Need::Plain { is_colored } => plain_material(is_colored),
    });
    let mut model = Model { parts: parts?, materials: materials.collect(), ..Model::default() };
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
    let (mut shown, mut triangles) = (Vec::new(), 0);
    for ((mesh, skin, weights), nodes) in groups {
        let (mesh, mut primitives) = (item(&root.meshes, mesh, "mesh")?, Vec::new());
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
        let placements: Vec<_> = transforms.map(|transform| Placement { transform, material: None }).collect();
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

fn part(document: &Document, shown: Shown, needs: &[Need]) -> Result<Part> {
    let meshes = parallel::try_each(&shown.primitives, |primitive| {
        let uv_set = primitive.material.map_or(0, |index| document.root.materials[index].uv_set());
        primitive::read(document, primitive, uv_set, &shown.pose)
    })?;
    let number = |primitive| needs.partition_point(|&need| need < Need::of(primitive)) as MaterialId;
    let runs: Vec<_> =
        shown.primitives.iter().zip(&meshes).map(|(it, mesh)| (number(it), mesh.triangles.len())).collect();
    limits::check_shapes(
        meshes.iter().map(|it| it.positions.len() as u64).sum(),
        size_of::<Vec3>() as u64,
        "vertices",
    )?;
    let mesh = meshes.into_iter().reduce(append).unwrap_or_default();
    Ok(Part { materials: materials_of(&runs), placements: shown.placements, ..Part::new(Shapes::Mesh(mesh), 0) })
}

/// Both meshes as one. A column that only one has is filled, for the other, with what changes nothing.
fn append(mut mesh: Mesh, other: Mesh) -> Mesh {
    fn extend<T: Copy>(column: &mut Vec<T>, more: &[T], [before, after]: [usize; 2], neutral: T) {
        if !column.is_empty() || !more.is_empty() {
            column.resize(before, neutral);
            column.extend(more);
            column.resize(after, neutral);
        }
    }
    let counts = [mesh.positions.len(), mesh.positions.len() + other.positions.len()];
    mesh.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|at| at + counts[0] as u32)));
    mesh.positions.extend(other.positions);
    extend(&mut mesh.normals, &other.normals, counts, Vec3::ZERO);
    extend(&mut mesh.uvs, &other.uvs, counts, [0.0; 2]);
    extend(&mut mesh.colors, &other.colors, counts, Rgb::ONE);
    mesh
}

fn add_cameras_and_lights(root: &schema::Root, placed: &[Placed], model: &mut Model) -> Result<()> {
    let (mut cameras, mut lights) = (Vec::new(), Vec::new());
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
        model.lights = nodes::lights(&lights, &bounds);
    }
    Ok(())
}
