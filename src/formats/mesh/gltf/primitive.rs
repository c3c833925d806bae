//! One glTF primitive as a mesh, in its resting pose.

use super::{
    accessor::Accessor,
    document::Document,
    schema::{Attributes, Material, Primitive, invalid, item},
};
use crate::{
    Result,
    formats::mesh::polygon,
    parallel::{self, tabulate},
    stage::{Mesh, Rgb},
};
use bytemuck::Zeroable;
use glam::{Mat3, Mat4, Vec3};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// What bends a mesh before it is placed.
pub(super) struct Pose<'a> {
    /// The weight of each morph target.
    pub weights: &'a [f32],
    /// What each joint of a skin does to a vertex, or none.
    pub joints: Vec<Mat4>,
}

/// The vertices of a primitive that its triangles need.
struct Vertices<'a> {
    document: &'a Document<'a>,
    /// How many the file has.
    total: usize,
    /// Their numbers in the file, unless all are read.
    chosen: Option<Vec<u32>>,
}

/// How many triangles a primitive has. Points and lines have none.
pub(super) fn triangle_count(document: &Document, primitive: &Primitive) -> Result<usize> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(0) };
    let corners = Accessor::open(document, primitive.indices.unwrap_or(positions), 1)?.count;
    Ok(match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => corners / 3,
        STRIP | FAN => corners.saturating_sub(2),
        _ => 0,
    })
}

/// Reads a primitive that has triangles, with the UVs and opacities that its material uses.
pub(super) fn read(document: &Document, primitive: &Primitive, pose: &Pose) -> Result<Mesh> {
    let material = primitive.material.map(|index| item(&document.root.materials, index, "material")).transpose()?;
    let uv_set = material.map_or(0, Material::uv_set);
    let attributes = &primitive.attributes;
    let total = item(&document.root.accessors, attributes["POSITION"], "accessor")?.count;
    let mut triangles = triangles(document, primitive, total)?;
    // Primitives may share one large array of vertices. Each takes only its own.
    let chosen = (total > 3 * triangles.len()).then(|| compact(triangles.as_flattened_mut()));
    let vertices = Vertices { document, total, chosen };
    let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
    let mut mesh = Mesh {
        positions: vertices.vectors(attributes, "POSITION")?,
        normals: vertices.vectors(attributes, "NORMAL")?,
        uvs: vertices.column(attributes, &format!("TEXCOORD_{uv_set}"), 2, |[u, v]| [u, 1.0 - v].map(finite))?,
        colors: vertices.column(attributes, "COLOR_0", 3, |it| Rgb::from(it.map(finite)).clamp(Rgb::ZERO, Rgb::ONE))?,
        opacities: Vec::new(),
        triangles,
        _non_exhaustive: (),
    };
    let has_alpha = attributes.get("COLOR_0").is_some_and(|&index| document.root.accessors[index].kind == "VEC4");
    if has_alpha && material.is_some_and(Material::has_opacity) {
        let opacities = vertices.column(attributes, "COLOR_0", 4, |[_, _, _, alpha]| finite(alpha).clamp(0.0, 1.0))?;
        if opacities.iter().any(|&opacity| opacity < 1.0) {
            mesh.opacities = opacities;
        }
    }
    for (target, &weight) in primitive.targets.iter().zip(pose.weights).filter(|(_, weight)| **weight != 0.0) {
        for (column, name) in [(&mut mesh.positions, "POSITION"), (&mut mesh.normals, "NORMAL")] {
            column.iter_mut().zip(vertices.vectors(target, name)?).for_each(|(it, shift)| *it += weight * shift);
        }
    }
    if !pose.joints.is_empty() {
        skin(&mut mesh, &vertices.blends(attributes, &pose.joints)?);
    }
    Ok(mesh)
}

fn triangles(document: &Document, primitive: &Primitive, vertices: usize) -> Result<Vec<[u32; 3]>> {
    let indices = primitive.indices.map(|index| Accessor::open(document, index, 1)).transpose()?;
    let vertex = |corner: usize| indices.as_ref().map_or(corner as u32, |indices| indices.get::<1>(corner)[0] as u32);
    let count = triangle_count(document, primitive)?;
    let triangles: Vec<[u32; 3]> = match primitive.mode {
        Some(STRIP) => polygon::strip(count + 2).map(|corners| corners.map(vertex)).collect(),
        Some(FAN) => tabulate(count, |at| [0, at + 1, at + 2].map(vertex)),
        _ => tabulate(count, |at| [3 * at, 3 * at + 1, 3 * at + 2].map(vertex)),
    };
    match triangles.as_flattened().iter().copied().max() {
        Some(last) if last as usize >= vertices => {
            Err(invalid(format!("a triangle uses vertex {last}, and its primitive has {vertices}")))
        }
        _ => Ok(triangles),
    }
}

/// Renumbers `corners` from 0, and returns the old number of each.
fn compact(corners: &mut [u32]) -> Vec<u32> {
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    parallel::update(corners, |_, at| *at = used.partition_point(|it| it < at) as u32);
    used
}

fn skin(mesh: &mut Mesh, blends: &[Mat4]) {
    mesh.positions.iter_mut().zip(blends).for_each(|(point, blend)| *point = blend.transform_point3(*point));
    for (normal, &blend) in mesh.normals.iter_mut().zip(blends) {
        // The cofactors turn normals as the inverse transpose does, and exist for a flattened joint too.
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(blend);
        *normal = (Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * *normal).normalize_or_zero();
    }
}

impl Vertices<'_> {
    /// An attribute of at least `least` components for each vertex, or nothing if it is absent.
    fn column<const N: usize, T: Zeroable + Send>(
        &self,
        attributes: &Attributes,
        name: &str,
        least: usize,
        convert: impl Fn([f32; N]) -> T + Sync + Send,
    ) -> Result<Vec<T>> {
        let Some(&index) = attributes.get(name) else { return Ok(Vec::new()) };
        let mut accessor = Accessor::open(self.document, index, least)?;
        if accessor.count < self.total {
            return Err(invalid(format!("a primitive has {} of {name} for {} vertices", accessor.count, self.total)));
        }
        if name.starts_with("COLOR") {
            accessor = accessor.into_fractions();
        }
        Ok(match &self.chosen {
            Some(chosen) => tabulate(chosen.len(), |at| convert(accessor.floats(chosen[at] as usize))),
            None => tabulate(self.total, |at| convert(accessor.floats(at))),
        })
    }

    fn vectors(&self, attributes: &Attributes, name: &str) -> Result<Vec<Vec3>> {
        self.column(attributes, name, 3, Vec3::from_array)
    }

    /// The weighted mean of the joints that hold each vertex.
    fn blends(&self, attributes: &Attributes, joints: &[Mat4]) -> Result<Vec<Mat4>> {
        let mut sums = vec![(Mat4::ZERO, 0.0); self.chosen.as_ref().map_or(self.total, Vec::len)];
        for set in (0..).take_while(|set| attributes.contains_key(&format!("JOINTS_{set}"))) {
            let column = |name| self.column(attributes, &format!("{name}_{set}"), 4, |it: [f32; 4]| it);
            for ((sum, total), (numbers, weights)) in
                sums.iter_mut().zip(column("JOINTS")?.into_iter().zip(column("WEIGHTS")?))
            {
                for (number, weight) in numbers.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                    *sum += *item(joints, number as usize, "joint")? * weight;
                    *total += weight;
                }
            }
        }
        Ok(sums.into_iter().map(|(sum, total)| if total > 0.0 { sum / total } else { Mat4::IDENTITY }).collect())
    }
}
