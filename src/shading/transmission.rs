//! How the points that rays hit let light through.

use super::{
    Kind, MaterialTag, Points,
    bsdf::{Specular, tint_of_one_face},
};
use crate::math::{At, Float, Mask, Vector, Width};

/// Up to this roughness, suns and points shine through glass as if it were smooth. It blurs by about two degrees.
const CLEAR_ROUGHNESS: f32 = 0.2;

impl Points {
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

    /// The share of light that a transmitting surface turns back, where plain glass would reflect `fresnel`.
    #[inline(always)]
    pub fn glass_reflectance<W: Width>(&self, at: At<W>, fresnel: Float<W>) -> Float<W> {
        match Specular::new(self, at) {
            Some(specular) => self.is_glass(at).select(fresnel, specular.of_glass(fresnel).max_component()),
            None => fresnel,
        }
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
}
