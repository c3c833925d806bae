//! The points that a wave of rays has hit.

use super::{parameters::ParameterColumns, texture::TexturePoint};
use crate::math::{At, Column, Column3, Mask, Vector, Width};
use bytemuck::Zeroable;

/// The columns after `color` are only filled in worlds that use them.
#[derive(Zeroable)]
pub(crate) struct Points {
    pub point: Column3,
    /// The surface's own normal, on the side that the ray came from.
    pub normal: Column3,
    /// As [`Surface::error_bound`](crate::shapes::Surface::error_bound), but negative where the ray hit the back.
    pub error_bound: Column,
    /// The material's [`MaterialTag`](super::MaterialTag).
    pub material: Column,
    /// A metal's fuzz, or a glass's index.
    pub fuzz_or_ior: Column,
    /// The shape's own colour at first, and then its product with the material's.
    pub color: Column3,
    /// On the same side as `normal`.
    pub shading_normal: Column3,
    /// How far above a flat triangle lies the curved surface that its normals describe.
    pub bulge: Column,
    /// That of a mesh's vertices.
    pub opacity: Column,
    pub uv: [Column; 2],
    /// NaN on shapes that have only one set.
    pub second_uv: [Column; 2],
    pub tangents: [Column3; 2],
    pub(super) parameters: ParameterColumns,
    /// The index of the lamp that was hit, if it is one.
    pub lamp: Column,
}

impl Points {
    #[inline(always)]
    pub fn front<W: Width>(&self, at: At<W>) -> Mask<W> {
        self.error_bound.uint(at).top_bit_clear()
    }

    /// Where a ray in `direction` starts so as not to hit this surface again.
    #[inline(always)]
    pub fn spawn_origin<W: Width>(&self, at: At<W>, direction: Vector<W>) -> Vector<W> {
        let normal = self.normal.get(at);
        self.point.get(at).along(normal, self.error_bound.get(at).copysign(normal.dot(direction)))
    }

    /// The shading normal in a world that is `smooth`, and otherwise the surface's own.
    #[inline(always)]
    pub fn normal_to_shade<W: Width>(&self, at: At<W>, smooth: bool) -> Vector<W> {
        if smooth { self.shading_normal.get(at) } else { self.normal.get(at) }
    }

    #[inline(always)]
    pub(super) fn site<W: Width>(&self, at: At<W>, mask: Mask<W>, with_second_uvs: bool) -> TexturePoint<W> {
        // Just inside, so that a floor that lies between two layers of checks takes only one of them.
        let point = self.point.get(at).along(self.normal.get(at), self.error_bound.get(at) * -2.0);
        let mut uvs = [[self.uv[0].get(at), self.uv[1].get(at)]; 2];
        if with_second_uvs {
            let [u, v] = [self.second_uv[0].get(at), self.second_uv[1].get(at)];
            let is_set = u.eq(u);
            uvs[1] = [is_set.select(u, uvs[0][0]), is_set.select(v, uvs[0][1])];
        }
        TexturePoint { point, uvs, mask }
    }
}
