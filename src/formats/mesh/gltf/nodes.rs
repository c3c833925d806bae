//! The hierarchy of a glTF scene, flattened: where each node stands, and its cameras, lights and copies.

use super::{
    accessor::Accessor,
    document::Document,
    schema::{self, Node, Root, invalid, item},
    track::{self, Property},
};
use crate::{
    Error, Result,
    parallel::tabulate,
    stage::{Bounds, Camera, Light, Projection, Rgb},
};
use glam::{DAffine3, DMat4, DVec3};
use std::collections::BTreeMap;

/// The most nodes that sharing may add to those in the file.
const MAX_REPEATS: usize = 1 << 22;

/// The number of a node, and where it stands in the world.
pub(super) type Placed = (usize, DAffine3);

/// What animations give the properties of nodes, by each node's number.
pub(super) type Values = BTreeMap<(usize, Property), Vec<f64>>;

/// All nodes at one time, or at rest.
pub(super) struct Posture {
    /// The visible nodes of the default scene or else the first, parents before their children. Their order is the
    /// same at all times.
    pub placed: Vec<Placed>,
    /// The same with the hidden ones, by their numbers, if the file has skins.
    pub worlds: BTreeMap<usize, DAffine3>,
    values: Values,
}

impl Posture {
    pub fn new(root: &Root, values: Values) -> Result<Self> {
        let placed = flatten(root, &values, false)?;
        let worlds = if root.skins.is_empty() { Vec::new() } else { flatten(root, &values, true)? };
        let worlds = worlds.into_iter().collect();
        Ok(Self { placed, worlds, values })
    }

    /// The weights of a node's morph targets, if they are animated.
    pub fn weights(&self, node: usize) -> Option<Vec<f32>> {
        Some(self.values.get(&(node, Property::Weights))?.iter().map(|&weight| weight as f32).collect())
    }
}

fn flatten(root: &Root, values: &Values, with_hidden: bool) -> Result<Vec<Placed>> {
    let tops = if root.scenes.is_empty() {
        let mut is_top = vec![true; root.nodes.len()];
        let children = root.nodes.iter().flat_map(|node| &node.children);
        children.for_each(|&child| is_top.get_mut(child).into_iter().for_each(|is_top| *is_top = false));
        (0..root.nodes.len()).filter(|&node| is_top[node]).collect()
    } else {
        item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes.clone()
    };
    let mut pending: Vec<_> = tops.into_iter().rev().map(|node| (node, DAffine3::IDENTITY, 0)).collect();
    let mut placed = Vec::new();
    let mut visits = 0;
    while let Some((index, parent, depth)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        visits += node.children.len();
        if depth >= root.nodes.len() {
            return Err(invalid("its nodes form a cycle: one is its own ancestor"));
        }
        if visits > root.nodes.len() + MAX_REPEATS {
            return Err(Error::new(format!("nodes with several parents repeat more than {MAX_REPEATS} times"))
                .help("glTF allows a node one parent: export the file again"));
        }
        if with_hidden || node.extensions.visibility.visible != Some(false) {
            let world = parent * local(node, &|property| values.get(&(index, property)).map(Vec::as_slice));
            placed.push((index, world));
            pending.extend(node.children.iter().rev().map(|&child| (child, world, depth + 1)));
        }
    }
    Ok(placed)
}

/// Where a node stands in its parent, with those of its properties that are `animated`.
fn local<'a>(node: &Node, animated: &dyn Fn(Property) -> Option<&'a [f64]>) -> DAffine3 {
    let changes = [Property::Translation, Property::Rotation, Property::Scale].map(animated);
    let (translation, rotation, scale) = match node.matrix.as_ref().map(DMat4::from_cols_array) {
        None => (node.translation, node.rotation, node.scale.unwrap_or([1.0; 3])),
        Some(matrix) if changes == [None; 3] => return DAffine3::from_mat4(matrix),
        // glTF forbids an animated node to have a matrix, and some have one all the same.
        Some(matrix) => {
            let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
            (translation.into(), rotation.into(), scale.into())
        }
    };
    compose(changes[0].unwrap_or(&translation), changes[1].unwrap_or(&rotation), changes[2].unwrap_or(&scale))
}

fn compose(translation: &[f64], rotation: &[f64], scale: &[f64]) -> DAffine3 {
    let [translation, scale] = [translation, scale].map(DVec3::from_slice);
    DAffine3::from_scale_rotation_translation(scale, track::rotation(rotation), translation)
}

/// The copies that a node makes of its mesh, by `EXT_mesh_gpu_instancing`.
pub(super) struct Copies<'a> {
    /// Translations, rotations and scales.
    columns: [Option<Accessor<'a>>; 3],
    pub count: usize,
}

impl<'a> Copies<'a> {
    pub fn of(document: &'a Document, node: &Node) -> Result<Self> {
        let attributes = &node.extensions.instancing.attributes;
        let open = |name, least| attributes.get(name).map(|&it| Accessor::open(document, it, least)).transpose();
        let columns = [open("TRANSLATION", 3)?, open("ROTATION", 4)?, open("SCALE", 3)?];
        let count = columns.iter().flatten().next().map_or(1, |column| column.count);
        if columns.iter().flatten().any(|column| column.count != count) {
            return Err(invalid("the translations, rotations and scales of a node's instances differ in number"));
        }
        Ok(Self { columns, count })
    }

    pub fn transforms(&self, world: DAffine3) -> Vec<DAffine3> {
        let [translations, rotations, scales] = &self.columns;
        tabulate(self.count, |at| {
            let translation = translations.as_ref().map_or([0.0; 3], |it| it.get(at));
            let rotation = rotations.as_ref().map_or([0.0; 4], |it| it.get(at));
            world * compose(&translation, &rotation, &scales.as_ref().map_or([1.0; 3], |it| it.get(at)))
        })
    }
}

/// The camera of a node, if it has one that works, and the width over the height that the file gives it.
pub(super) fn camera_at(root: &Root, (index, world): Placed, bounds: &Bounds) -> Result<Option<(Camera, Option<f64>)>> {
    let Some(number) = root.nodes[index].camera else { return Ok(None) };
    let stated = item(&root.cameras, number, "camera")?;
    let aspect = match &stated.perspective {
        Some(lens) => lens.aspect_ratio,
        None => stated.orthographic.as_ref().map(|lens| (lens.xmag / lens.ymag).abs()),
    };
    Ok(camera(stated, &world, bounds).map(|camera| (camera, aspect.filter(|&it| it.is_normal() && it > 0.0))))
}

pub(super) fn lights(root: &Root, posture: &Posture) -> Result<Vec<Light>> {
    let mut lights = Vec::new();
    for (index, world) in &posture.placed {
        if let Some(number) = root.nodes[*index].extensions.light.light {
            lights.extend(light(item(&root.extensions.lights.lights, number, "light")?, world));
        }
    }
    Ok(lights)
}

/// The way a camera or light points, if its transform has not collapsed.
fn forward(world: &DAffine3) -> Option<DVec3> {
    (-world.matrix3.z_axis).try_normalize().filter(|_| world.is_finite())
}

/// A camera that looks at a point as far away as the middle of `bounds`, so that it orbits well.
fn camera(camera: &schema::Camera, world: &DAffine3, bounds: &Bounds) -> Option<Camera> {
    let from = world.translation;
    let forward = forward(world)?;
    let distance = Some(bounds.center().distance(from)).filter(|it| it.is_normal()).unwrap_or(1.0);
    let looking = |vfov| Camera { up: world.matrix3.y_axis, ..Camera::looking(from, from + forward * distance, vfov) };
    let (camera, near, far) = match (&camera.perspective, &camera.orthographic) {
        (Some(lens), _) => {
            let vfov = Some(lens.yfov.to_degrees()).filter(|&vfov| vfov > 0.0 && vfov < 180.0)?;
            (looking(vfov), lens.znear, lens.zfar)
        }
        (None, Some(lens)) if lens.ymag.is_normal() => {
            let projection = Projection::Orthographic { height: 2.0 * lens.ymag.abs() };
            (Camera { projection, ..looking(90.0) }, lens.znear, lens.zfar)
        }
        _ => return None,
    };
    let near = near.max(0.0);
    Some(Camera { near, far: far.filter(|&far| far > near), ..camera })
}

/// A light at its place, in lux or candela as the file gives it.
fn light(light: &schema::Light, world: &DAffine3) -> Option<Light> {
    let intensity = Rgb::from(light.color.unwrap_or([1.0; 3])) * light.intensity.unwrap_or(1.0);
    let intensity = Some(intensity.max(Rgb::ZERO)).filter(|it| it.is_finite() && *it != Rgb::ZERO)?;
    let position = world.translation;
    let range = light.range.filter(|&range| range > 0.0);
    let outer_angle = light.spot.outer_cone_angle.map_or(45.0, f64::to_degrees).clamp(0.0, 90.0);
    let inner_angle = light.spot.inner_cone_angle.to_degrees().clamp(0.0, outer_angle);
    match light.kind.as_str() {
        "directional" => {
            Some(Light::Sun { direction: forward(world)?, irradiance: intensity, angle: 0.0, follows_camera: false })
        }
        "point" if position.is_finite() => Some(Light::Point { position, intensity, range }),
        "spot" => {
            Some(Light::Spot { position, direction: forward(world)?, intensity, range, inner_angle, outer_angle })
        }
        _ => None,
    }
}
