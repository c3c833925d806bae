//! The strength and colour of a dielectric's reflection, as KHR_materials_specular sets them.

use super::albedo::{MOST_COAT_ROOT, face_on_reflectance};
use crate::{
    math::{At, Float, Mask, Vector, Width},
    shading::Points,
};

/// It moves a reflectance towards 1 by `lift`, and then scales it by `weight`.
#[derive(Clone, Copy)]
pub(in crate::shading) struct Specular<W: Width> {
    pub weight: Float<W>,
    /// It is negative where the colour is below 1.
    pub lift: Vector<W>,
    /// Where the index is past that of any clear substance, and only states the reflectance face on. What is lifted
    /// there is Schlick's curve from 0, and glass takes no colour.
    pub is_schlick: Mask<W>,
}

/// Schlick's reflectance for a surface that reflects nothing face on.
#[inline(always)]
pub(super) fn schlick<W: Width>(cosine: Float<W>) -> Float<W> {
    let grazing = (1.0 - cosine).max(0.0);
    grazing.squared().squared() * grazing
}

impl<W: Width> Specular<W> {
    /// None in a world where it would change nothing.
    #[inline(always)]
    pub fn new(points: &Points, at: At<W>) -> Option<Self> {
        if !points.lobes().specular {
            return None;
        }
        let is_schlick = points.contrast_root(at).gt(MOST_COAT_ROOT);
        let face_on = face_on_reflectance(points.contrast_root(at));
        let colored = (points.specular_color(at) * face_on).min(Vector::all(at.w.splat(1.0)));
        let from = face_on.only(!is_schlick);
        let lift = (colored - Vector::all(from)) * (1.0 / (1.0 - from));
        Some(Self { weight: points.specular(at), lift, is_schlick })
    }

    /// What becomes of the reflectance of an opaque surface.
    #[inline(always)]
    pub fn of_coat(&self, reflectance: Float<W>) -> Vector<W> {
        let lifted = Vector::all(reflectance).along(self.lift, 1.0 - reflectance);
        lifted.max(Vector::all(reflectance.w().splat(0.0))) * self.weight
    }

    /// What becomes of the reflectance of glass. A total reflection stays one, having no other way to go.
    #[inline(always)]
    pub fn of_glass(&self, reflectance: Float<W>) -> Vector<W> {
        let colored = Self { lift: self.lift.only(!self.is_schlick), ..*self }.of_coat(reflectance);
        reflectance.ge(1.0).select(Vector::all(reflectance), colored)
    }
}
