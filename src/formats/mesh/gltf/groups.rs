//! The nodes of a glTF file that show one mesh in one pose, and so share its triangles.

use super::{
    accessor::Accessor,
    document::Document,
    nodes::{Copies, Posture},
    primitive::{self, Pose},
    schema::{Primitive, Root, invalid, item},
};
use crate::{
    Result,
    formats::mesh::companions::Companions,
    limits, parallel,
    stage::{Mesh, Names, Part, Placement, Shapes},
};
use glam::{DAffine3, DMat4, DVec3, Mat4, Vec3};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone)]
pub(super) struct Group {
    pub mesh: usize,
    /// The skin, if it holds the mesh.
    pub skin: Option<usize>,
    /// The numbers of the mesh's primitives that have triangles.
    pub primitives: Vec<usize>,
    /// Places in [`Posture::placed`].
    pub nodes: Vec<usize>,
}

/// Groups the nodes by what they show, and refuses more than memory holds before any of it is decoded.
pub(super) fn all(document: &Document, rest: &Posture, companions: &mut Companions) -> Result<Vec<Group>> {
    let root = &document.root;
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    let mut copies = 0;
    for (place, &(index, _)) in rest.placed.iter().enumerate() {
        let node = &root.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let count = Copies::of(document, node)?.count;
        copies += count as u64;
        let weights = node.weights.as_ref().map(|weights| bytemuck::cast_slice::<f32, u32>(weights));
        alike.entry((mesh, node.skin, weights)).or_default().extend((count > 0).then_some(place));
    }
    limits::check_shapes(copies, 4 * size_of::<Placement>() as u64, "instances")?;
    let mut groups = Vec::new();
    let mut triangles = 0;
    for ((mesh, skin, _), nodes) in alike {
        let mut group = Group { mesh, skin: None, primitives: Vec::new(), nodes };
        for (number, primitive) in item(&root.meshes, mesh, "mesh")?.primitives.iter().enumerate() {
            let count = primitive::triangle_count(document, primitive)?;
            triangles += count as u64;
            group.primitives.extend((count > 0).then_some(number));
            if primitive.mode.is_some_and(|mode| mode < 4) {
                companions.warn("points and lines are left out".into());
            }
        }
        if let Some(skin) = skin.filter(|_| group.primitives(root).any(|it| it.attributes.contains_key("JOINTS_0"))) {
            let joints = &item(&root.skins, skin, "skin")?.joints;
            let is_in_scene = !joints.is_empty() && joints.iter().all(|joint| rest.worlds.contains_key(joint));
            group.skin = is_in_scene.then_some(skin);
        }
        if !group.primitives.is_empty() && !group.nodes.is_empty() {
            groups.push(group);
        }
    }
    limits::check_shapes(triangles, limits::BYTES_PER_TRIANGLE, "triangles")?;
    Ok(groups)
}

impl Group {
    pub fn primitives<'a>(&self, root: &'a Root) -> impl Iterator<Item = &'a Primitive> {
        self.primitives.iter().map(|&number| &root.meshes[self.mesh].primitives[number])
    }

    /// Each primitive, morphed and skinned.
    pub fn meshes(&self, document: &Document, posture: &Posture) -> Result<Vec<Mesh>> {
        let root = &document.root;
        let node = posture.placed[self.nodes[0]].0;
        let weights = posture.weights(node).or_else(|| root.nodes[node].weights.clone());
        let weights = weights.as_ref().unwrap_or(&root.meshes[self.mesh].weights);
        let pose = Pose { weights, joints: self.joints(document, posture)? };
        parallel::try_each(self.primitives(root), |primitive| primitive::read(document, primitive, &pose))
    }

    /// A part that has a copy of `shapes` for each node and instance, and no materials yet.
    pub fn part(&self, document: &Document, posture: &Posture, shapes: Shapes) -> Result<Part> {
        let root = &document.root;
        // A skin's joints place the mesh, and its node does not.
        let anchor = self.anchor(root, posture).map(DAffine3::from_translation);
        let mut placements = Vec::new();
        let mut names = Vec::new();
        for (index, world) in self.nodes.iter().map(|&place| posture.placed[place]) {
            let node = &root.nodes[index];
            let transforms = Copies::of(document, node)?.transforms(anchor.unwrap_or(world));
            placements.extend(transforms.into_iter().map(|transform| Placement { transform, ..Placement::default() }));
            let name = [&node.name, &root.meshes[self.mesh].name].into_iter().flatten().find(|name| !name.is_empty());
            names.resize(placements.len(), Arc::from(name.cloned().unwrap_or_else(|| format!("node {index}"))));
        }
        Ok(Part { placements, names: Names::Copies(names), ..Part::new(shapes, 0) })
    }

    /// A point near the skin, from which its vertices are measured.
    fn anchor(&self, root: &Root, posture: &Posture) -> Option<DVec3> {
        self.skin.map(|skin| posture.worlds[&root.skins[skin].joints[0]].translation)
    }

    /// What each joint does to a vertex, relative to the anchor.
    fn joints(&self, document: &Document, posture: &Posture) -> Result<Vec<Mat4>> {
        let Some((skin, anchor)) = self.skin.zip(self.anchor(&document.root, posture)) else { return Ok(Vec::new()) };
        let skin = &document.root.skins[skin];
        let unbind = skin.inverse_bind_matrices.map(|index| Accessor::open(document, index, 16)).transpose()?;
        if unbind.as_ref().is_some_and(|it| it.count < skin.joints.len()) {
            return Err(invalid("a skin has fewer matrices than joints"));
        }
        let matrices = skin.joints.iter().enumerate().map(|(at, joint)| {
            let unbind = unbind.as_ref().map_or(DMat4::IDENTITY, |it| DMat4::from_cols_array(&it.get(at)));
            (DAffine3::from_translation(-anchor) * posture.worlds[joint] * unbind).as_mat4()
        });
        Ok(matrices.collect())
    }
}

/// The primitives of a group as one mesh.
pub(super) fn joined(meshes: Vec<Mesh>) -> Result<Shapes> {
    let vertices = meshes.iter().map(|it| it.positions.len() as u64).sum();
    limits::check_shapes(vertices, size_of::<Vec3>() as u64, "vertices")?;
    let mut all = Mesh::default();
    meshes.into_iter().for_each(|mesh| all.append(mesh));
    Ok(Shapes::Mesh(all))
}
