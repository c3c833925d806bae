//! One glTF primitive as a mesh, in a pose.

use super::{
    accessor::Accessor,
    document::{Decoded, Document},
    schema::{Attributes, Material, Primitive, invalid, item},
};
use crate::{
    Result,
    formats::mesh::polygon,
    parallel::{self, tabulate},
    stage::{Mesh, Rgb},
};
use bytemuck::Zeroable;
use glam::{Mat3, Mat4, Vec3, Vec4};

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
    document: &'a Document,
    primitive: &'a Primitive,
    /// The primitive's Draco data, and the ids of the attributes in it.
    draco: Option<(&'a Decoded, &'a Attributes)>,
    /// How many the file has.
    total: usize,
    /// Their numbers in the file, unless all are read.
    chosen: Option<Vec<u32>>,
}

/// How many triangles a primitive has. Points and lines have none.
pub(super) fn triangle_count(document: &Document, primitive: &Primitive) -> Result<usize> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(0) };
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    // Draco holds a strip as its triangles.
    if let Some(draco) = document.draco(primitive) {
        return if matches!(mode, TRIANGLES | STRIP | FAN) { document.draco_triangle_count(draco) } else { Ok(0) };
    }
    let corners = Accessor::count_of(document, primitive.indices.unwrap_or(positions))?;
    Ok(match mode {
        TRIANGLES => corners / 3,
        STRIP | FAN => corners.saturating_sub(2),
        _ => 0,
    })
}

/// Reads a primitive that has triangles, with the UVs, tangents and opacities that its material uses.
pub(super) fn read(document: &Document, primitive: &Primitive, pose: &Pose) -> Result<Mesh> {
    let material = primitive.material.map(|index| item(&document.root.materials, index, "material")).transpose()?;
    let attributes = &primitive.attributes;
    let mut uv_names = Vec::from(material.map_or([0; 2], Material::uv_sets).map(|set| format!("TEXCOORD_{set}")));
    uv_names.dedup();
    // Of two sets, the one that is there stands in for one that is not.
    uv_names.retain(|name| attributes.contains_key(name));
    // glTF ignores tangents that come without normals.
    let needs_tangents = material.and_then(Material::normal_map).is_some() && attributes.contains_key("NORMAL");
    let names = ["POSITION", "NORMAL", "COLOR_0"].into_iter().chain(needs_tangents.then_some("TANGENT"));
    let names = names.chain(uv_names.iter().map(String::as_str));
    let accessors = names.filter_map(|name| attributes.get(name)).chain(&primitive.indices);
    document.unpack(&Vec::from_iter(accessors.copied()));
    let (vertices, triangles) = Vertices::with_triangles(document, primitive)?;
    let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
    let uvs = |set: usize| {
        uv_names
            .get(set)
            .map_or(Ok(Vec::new()), |name| vertices.column(None, name, 2, |[u, v]| [u, 1.0 - v].map(finite)))
    };
    let mut mesh = Mesh {
        positions: vertices.vectors(None, "POSITION")?,
        normals: vertices.vectors(None, "NORMAL")?,
        uvs: uvs(0)?,
        second_uvs: uvs(1)?,
        tangents: if needs_tangents { vertices.tangents() } else { Vec::new() },
        colors: vertices.column(None, "COLOR_0", 3, |it| Rgb::from(it.map(finite)).clamp(Rgb::ZERO, Rgb::ONE))?,
        opacities: Vec::new(),
        triangles,
        _non_exhaustive: (),
    };
    let has_alpha = attributes.get("COLOR_0").is_some_and(|&index| document.root.accessors[index].kind == "VEC4");
    if has_alpha && material.is_some_and(Material::has_opacity) {
        let opacities = vertices.column(None, "COLOR_0", 4, |[_, _, _, alpha]| finite(alpha).clamp(0.0, 1.0))?;
        if opacities.iter().any(|&opacity| opacity < 1.0) {
            mesh.opacities = opacities;
        }
    }
    for (target, &weight) in primitive.targets.iter().zip(pose.weights).filter(|(_, weight)| **weight != 0.0) {
        for (column, name) in [(&mut mesh.positions, "POSITION"), (&mut mesh.normals, "NORMAL")] {
            column.iter_mut().zip(vertices.vectors(Some(target), name)?).for_each(|(it, shift)| *it += weight * shift);
        }
        if !mesh.tangents.is_empty() {
            let shifts = vertices.vectors(Some(target), "TANGENT")?;
            mesh.tangents.iter_mut().zip(shifts).for_each(|(it, shift)| *it += weight * shift.extend(0.0));
        }
    }
    if !pose.joints.is_empty() {
        skin(&mut mesh, &vertices.blends(&pose.joints)?);
    }
    Ok(mesh)
}

fn triangles(document: &Document, primitive: &Primitive) -> Result<Vec<[u32; 3]>> {
    let indices = primitive.indices.map(|index| Accessor::open(document, index, 1)).transpose()?;
    let vertex = |corner: usize| indices.as_ref().map_or(corner as u32, |indices| indices.get::<1>(corner)[0] as u32);
    let count = triangle_count(document, primitive)?;
    Ok(match primitive.mode {
        Some(STRIP) => polygon::strip(count + 2).map(|corners| corners.map(vertex)).collect(),
        Some(FAN) => tabulate(count, |at| [0, at + 1, at + 2].map(vertex)),
        _ => tabulate(count, |at| [3 * at, 3 * at + 1, 3 * at + 2].map(vertex)),
    })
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
    // Joints that mirror would turn the surface inside out.
    let signs =
        Vec::from_iter(blends.iter().map(|&blend| if Mat3::from_mat4(blend).determinant() < 0.0 { -1.0 } else { 1.0 }));
    for corners in &mut mesh.triangles {
        if corners.iter().map(|&at| signs[at as usize]).sum::<f32>() < 0.0 {
            corners.swap(1, 2);
        }
    }
    for ((normal, &blend), sign) in mesh.normals.iter_mut().zip(blends).zip(&signs) {
        // The cofactors turn normals as the inverse transpose does, and exist for a flattened joint too.
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(blend);
        *normal = (Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * *normal).normalize_or_zero() * sign;
    }
    for ((tangent, blend), sign) in mesh.tangents.iter_mut().zip(blends).zip(&signs) {
        *tangent = blend.transform_vector3(tangent.truncate()).normalize_or_zero().extend(tangent.w * sign);
    }
}

impl<'a> Vertices<'a> {
    fn with_triangles(document: &'a Document, primitive: &'a Primitive) -> Result<(Self, Vec<[u32; 3]>)> {
        let (draco, total, mut triangles) = match document.draco(primitive) {
            Some(draco) => {
                let mesh = document.draco_mesh(draco)?;
                (Some((mesh, &draco.attributes)), mesh.vertex_count(), mesh.triangles())
            }
            None => {
                let total = Accessor::open(document, primitive.attributes["POSITION"], 3)?.count;
                (None, total, triangles(document, primitive)?)
            }
        };
        let lasts =
            parallel::map(triangles.len(), |run| triangles[run].as_flattened().iter().fold(0, |a, &b| b.max(a)));
        if let Some(last) = lasts.into_iter().max().filter(|&last| last as usize >= total) {
            return Err(invalid(format!("a triangle uses vertex {last}, and its primitive has {total}")));
        }
        // Primitives may share one large array of vertices. Each takes only its own.
        let chosen = (total > 3 * triangles.len()).then(|| compact(triangles.as_flattened_mut()));
        Ok((Self { document, primitive, draco, total, chosen }, triangles))
    }

    /// An attribute of at least `least` components, of a morph `target` or else of the primitive itself.
    fn accessor(&self, target: Option<&Attributes>, name: &str, least: usize) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = target.unwrap_or(&self.primitive.attributes).get(name) else { return Ok(None) };
        let compressed = self.draco.filter(|_| target.is_none()).and_then(|(mesh, ids)| Some((mesh, *ids.get(name)?)));
        let accessor = match compressed {
            Some((mesh, id)) => Accessor::decoded(self.document, index, least, mesh, id)?,
            None => Accessor::open_for(self.document, index, least, self.total)?,
        };
        if accessor.count < self.total {
            return Err(invalid(format!("a primitive has {} of {name} for {} vertices", accessor.count, self.total)));
        }
        Ok(Some(if name.starts_with("COLOR") { accessor.into_fractions() } else { accessor }))
    }

    /// Such an attribute for each vertex, or nothing if it is absent.
    fn column<const N: usize, T: Zeroable + Send>(
        &self,
        target: Option<&Attributes>,
        name: &str,
        least: usize,
        convert: impl Fn([f32; N]) -> T + Sync + Send,
    ) -> Result<Vec<T>> {
        let Some(accessor) = self.accessor(target, name, least)? else { return Ok(Vec::new()) };
        let chosen = self.chosen.as_deref();
        Ok(tabulate(self.count(), |at| convert(accessor.floats(chosen.map_or(at, |chosen| chosen[at] as usize)))))
    }

    fn count(&self) -> usize {
        self.chosen.as_ref().map_or(self.total, Vec::len)
    }

    fn vectors(&self, target: Option<&Attributes>, name: &str) -> Result<Vec<Vec3>> {
        self.column(target, name, 3, Vec3::from_array)
    }

    /// None if they are damaged, since the UVs give tangents too.
    fn tangents(&self) -> Vec<Vec4> {
        let tangent = |[x, y, z, w]: [f32; 4]| Vec3::new(x, y, z).normalize_or_zero().extend(1f32.copysign(w));
        self.column(None, "TANGENT", 4, tangent).unwrap_or_default()
    }

    /// The weighted mean of the joints that hold each vertex.
    fn blends(&self, joints: &[Mat4]) -> Result<Vec<Mat4>> {
        let mut sums = vec![(Mat4::ZERO, 0.0); self.count()];
        for set in (0..).take_while(|set| self.primitive.attributes.contains_key(&format!("JOINTS_{set}"))) {
            let column = |name| self.column(None, &format!("{name}_{set}"), 4, |it: [f32; 4]| it);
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
