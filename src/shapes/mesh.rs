//! Triangles that share their vertices.

use super::{Content, Outline, ShapeList, Triangle};
use crate::{limits, parallel};
use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

/// Triangles, counter-clockwise from the front. Each optional column is empty or as long as `positions`.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// Three indices into `positions` for each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// Shading normals. Without them, or where they are zero, triangles are flat.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with v upward.
    pub uvs: Vec<[f32; 2]>,
    /// Another set, for textures with [`uses_second_uvs`](crate::stage::ImageTexture::uses_second_uvs).
    pub second_uvs: Vec<[f32; 2]>,
    /// Where the red of a normal map points. Its green is `normal × tangent` times `w`, which is 1 or -1. Without them,
    /// or where they are zero, both follow from `uvs`.
    pub tangents: Vec<Vec4>,
    /// Linear colours, which multiply the material's.
    pub colors: Vec<Vec3>,
    /// From 0 to 1, for materials with [`vertex_opacity`](crate::stage::Principled::vertex_opacity).
    pub opacities: Vec<f32>,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Mesh {
    /// Adds the triangles of `other`. A column that only one has is filled, for the other, with what changes nothing.
    pub fn append(&mut self, mut other: Self) {
        fn append_column<T: Clone>(all: &mut Vec<T>, mut more: Vec<T>, [before, after]: [usize; 2], neutral: T) {
            if !(all.is_empty() && more.is_empty()) {
                all.resize(before, neutral.clone());
                all.append(&mut more);
                all.resize(after, neutral);
            }
        }
        let lengths @ [before, _] = [self.positions.len(), self.positions.len() + other.positions.len()];
        if before == 0 {
            *self = other;
            return;
        }
        other.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner += before as u32);
        if self.second_uvs.is_empty() != other.second_uvs.is_empty() {
            let lacking = if self.second_uvs.is_empty() { &mut *self } else { &mut other };
            lacking.second_uvs.clone_from(&lacking.uvs);
        }
        append_column(&mut self.normals, other.normals, lengths, Vec3::ZERO);
        append_column(&mut self.uvs, other.uvs, lengths, [0.0; 2]);
        append_column(&mut self.second_uvs, other.second_uvs, lengths, [0.0; 2]);
        append_column(&mut self.tangents, other.tangents, lengths, Vec4::ZERO);
        append_column(&mut self.colors, other.colors, lengths, Vec3::ONE);
        append_column(&mut self.opacities, other.opacities, lengths, 1.0);
        self.positions.append(&mut other.positions);
        self.triangles.append(&mut other.triangles);
    }

    fn transform(&mut self, transform: &DAffine3) {
        let to_normal = transform.matrix3.inverse().transpose();
        parallel::update(&mut self.positions, |_, at| *at = transform.transform_point3((*at).into()).as_vec3());
        let turn = |normal: Vec3| (to_normal * DVec3::from(normal)).normalize_or_zero().as_vec3();
        parallel::update(&mut self.normals, |_, normal| *normal = turn(*normal));
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        parallel::update(&mut self.tangents, |_, tangent| {
            let direction = (transform.matrix3 * tangent.truncate().as_dvec3()).normalize_or_zero();
            *tangent = direction.as_vec3().extend(if is_mirrored { -tangent.w } else { tangent.w });
        });
        if is_mirrored {
            self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
    }
}

impl ShapeList for Mesh {
    type Shape = Triangle;
    type Pool = Self;
    const PLURAL: &'static str = "triangles";
    const BYTES_EACH: u64 = limits::BYTES_PER_TRIANGLE;
    const SCALES_UNEVENLY: bool = true;

    fn count(&self) -> usize {
        self.triangles.len()
    }

    #[inline]
    fn hull(&self, index: usize) -> impl IntoIterator<Item = (Vec3, f32)> {
        Self::shape(self, index).0.map(|corner| (corner, 0.0))
    }

    fn contents(&self) -> Vec<Content<'_>> {
        use {Content::Column, bytemuck::cast_slice as bytes};
        let Self { positions, triangles, normals, uvs, second_uvs, tangents, colors, opacities, _non_exhaustive: () } =
            self;
        let columns = [bytes(positions), bytes(triangles), bytes(normals), bytes(uvs), bytes(colors)].map(Column);
        let mut contents = vec![Content::Name("mesh")];
        contents.extend(columns);
        let later = [("opacities", bytes(opacities)), ("second UVs", bytes(second_uvs)), ("tangents", bytes(tangents))];
        for (name, column) in later.into_iter().filter(|(_, column)| !column.is_empty()) {
            contents.extend([Content::Name(name), Column(column)]);
        }
        contents
    }

    fn check(&self) -> Result<(), &'static str> {
        let vertices = self.positions.len();
        let lengths = [self.normals.len(), self.uvs.len(), self.colors.len(), self.opacities.len()];
        if lengths.iter().any(|length| ![0, vertices].contains(length)) {
            return Err("not one normal, UV, colour and opacity for each vertex");
        }
        if [self.second_uvs.len(), self.tangents.len()].iter().any(|length| ![0, vertices].contains(length)) {
            return Err("not one second UV and tangent for each vertex");
        }
        let is_past_end = |corners: &[u32]| corners.iter().copied().fold(0, u32::max) as usize >= vertices;
        if parallel::each(self.triangles.as_flattened().chunks(1 << 16), is_past_end).contains(&true) {
            return Err("a triangle whose corner is no vertex");
        }
        Ok(())
    }

    fn append_to(mut self, pool: &mut Self, transform: &DAffine3) {
        if *transform != DAffine3::IDENTITY {
            self.transform(transform);
        }
        pool.append(self);
    }

    #[inline]
    fn shape(pool: &Self, index: usize) -> Triangle {
        let [a, b, c] = pool.triangles[index];
        Triangle([pool.positions[a as usize], pool.positions[b as usize], pool.positions[c as usize]])
    }

    fn outline(pool: &Self, index: usize) -> Option<Outline> {
        let corners = Self::shape(pool, index).0;
        let [uvs, second_uvs] = [&pool.uvs, &pool.second_uvs].map(|set| {
            pool.triangles[index].map(|corner| set.get(corner as usize).map_or(Vec2::ZERO, |&uv| uv.into()))
        });
        if pool.second_uvs.is_empty() || second_uvs == uvs {
            return Some(Outline::Triangle(corners, uvs));
        }
        Some(Outline::TwiceMappedTriangle(corners, [uvs, second_uvs]))
    }

    /// The other columns are blended across the triangles that rays hit.
    fn release(_: &mut Self) {}
}
