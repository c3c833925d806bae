//! The points that a wave of rays has hit.

use super::{Kind, MaterialTag, bsdf::tint_of_one_face, parameters::ParameterColumns, texture::TexturePoint};
use crate::math::{At, Column, Column3, Float, Mask, Vector, Width};
use bytemuck::Zeroable;

/// Up to this roughness, suns and points shine through glass as if it were smooth. It blurs by about two degrees.
const CLEAR_ROUGHNESS: f32 = 0.2;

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

    /// Where the surface bounds a solid that light can enter.
    #[inline(always)]
    pub fn is_solid<W: Width>(&self, at: At<W>) -> Mask<W> {
        self.transmits(at) & (self.is_glass(at) | self.ior(at).gt(0.0))
    }

    /// Where it transmits, and so smoothly that shadow rays to suns and points go through it.
    #[inline(always)]
    pub fn is_clear<W: Width>(&self, at: At<W>) -> Mask<W> {
        self.transmits(at) & (self.is_glass(at) | self.roughness(at).le(CLEAR_ROUGHNESS))
    }

    /// Where a surface that transmits has no opaque share.
    #[inline(always)]
    pub fn is_all_glass<W: Width>(&self, at: At<W>) -> Mask<W> {
        self.is_glass(at) | self.transmission(at).ge(1.0) & self.metallic(at).le(0.0)
    }

    /// Where a ray that does not cross the surface is mirrored within glass.
    #[inline(always)]
    pub fn is_inner_face<W: Width>(&self, at: At<W>) -> Mask<W> {
        self.is_solid(at) & !self.front(at) & self.is_all_glass(at)
    }

    /// That of a surface that transmits.
    #[inline(always)]
    pub fn index_of_refraction<W: Width>(&self, at: At<W>) -> Float<W> {
        self.is_glass(at).select(self.fuzz_or_ior.get(at), self.ior(at).abs())
    }

    /// Of the light that a transmitting surface does not reflect, the share that passes.
    #[inline(always)]
    pub fn transmitted_color<W: Width>(&self, at: At<W>) -> Vector<W> {
        let color = self.color.get(at);
        let of_glass = self.front(at).select(color, Vector::all(at.w.splat(1.0)));
        let share = self.transmission(at) * (1.0 - self.metallic(at));
        self.is_glass(at).select(of_glass, tint_of_one_face(color, self.ior(at).lt(0.0)) * share)
    }

    #[inline(always)]
    pub fn transmits<W: Width>(&self, at: At<W>) -> Mask<W> {
        MaterialTag::has(self.material.uint(at), MaterialTag::TRANSMITS)
    }

    #[inline(always)]
    fn is_glass<W: Width>(&self, at: At<W>) -> Mask<W> {
        MaterialTag::is(self.material.uint(at), Kind::Glass)
    }

    #[inline(always)]
    pub(super) fn site<W: Width>(&self, at: At<W>, mask: Mask<W>) -> TexturePoint<W> {
        // Just inside, so that a floor that lies between two layers of checks takes only one of them.
        let point = self.point.get(at).along(self.normal.get(at), self.error_bound.get(at) * -2.0);
        TexturePoint { point, uv: [self.uv[0].get(at), self.uv[1].get(at)], mask }
    }
}
