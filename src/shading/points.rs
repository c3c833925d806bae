//! The points that a wave of rays has hit.

use super::{Code, Kind, texture::Site};
use crate::math::{At, Column, Column3, Mask, Uint, Vector, Width};
use bytemuck::Zeroable;

/// The columns after `color` are only filled in worlds that use them.
#[derive(Zeroable)]
pub(crate) struct Points {
    pub point: Column3,
    /// The surface's own normal, on the side that the ray came from.
    pub normal: Column3,
    /// As [`Surface::gap`](crate::shapes::Surface::gap), but negative where the ray hit the back.
    pub gap: Column,
    /// The material's [`Code`](super::Code).
    pub material: Column,
    /// A metal's fuzz, a glass's index, or a principled material's roughness.
    pub parameter: Column,
    /// The shape's own colour at first, and then its product with the material's.
    pub color: Column3,
    /// On the same side as `normal`.
    pub shading_normal: Column3,
    pub uv: [Column; 2],
    pub tangents: [Column3; 2],
    pub metallic: Column,
    pub transmission: Column,
    /// A principled material's index; negative if it is thin.
    pub ior: Column,
    /// The number of the lamp that was hit, if it is one.
    pub lamp: Column,
}

impl Points {
    #[inline(always)]
    pub fn front<W: Width>(&self, at: At<W>) -> Mask<W> {
        self.gap.uint(at).top_bit_clear()
    }

    /// Where a ray in `direction` starts so as not to hit this surface again.
    #[inline(always)]
    pub fn origin_towards<W: Width>(&self, at: At<W>, direction: Vector<W>) -> Vector<W> {
        let normal = self.normal.get(at);
        self.point.get(at).along(normal, self.gap.get(at).copysign(normal.dot(direction)))
    }

    /// The shading normal in a world that is `smooth`, and otherwise the surface's own.
    #[inline(always)]
    pub fn normal_to_shade<W: Width>(&self, at: At<W>, smooth: bool) -> Vector<W> {
        if smooth { self.shading_normal.get(at) } else { self.normal.get(at) }
    }

    /// The material that a ray in `direction` is inside, and that around it, given those of the ray that came here.
    #[inline(always)]
    pub fn inside_towards<W: Width>(&self, at: At<W>, direction: Vector<W>, inside: &[Column; 2]) -> [Uint<W>; 2] {
        let (material, inner, outer) = (self.material.uint(at), inside[0].uint(at), inside[1].uint(at));
        let is_solid = Code::has(material, Code::of(Kind::Glass))
            | Code::has(material, Code::of(Kind::Principled)) & self.ior.get(at).gt(0.0);
        let (crosses, enters) = (self.normal.get(at).dot(direction).lt(0.0) & is_solid, self.front(at));
        [inner.replace(crosses, enters.select(material, outer)), outer.replace(crosses, inner.only(enters))]
    }

    #[inline(always)]
    pub(super) fn site<W: Width>(&self, at: At<W>, mask: Mask<W>) -> Site<W> {
        // Just inside, so that a floor that lies between two layers of checks takes only one of them.
        let point = self.point.get(at).along(self.normal.get(at), self.gap.get(at) * -2.0);
        Site { point, uv: [self.uv[0].get(at), self.uv[1].get(at)], mask }
    }
}
