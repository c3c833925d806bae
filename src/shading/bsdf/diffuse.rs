//! Lambertian reflection.

use super::{Bsdf, BsdfSample, Interaction, Kind, Sampler};
use crate::math::{Float, Vector, Width, sphere_point};
use std::f32::consts::FRAC_1_PI;

pub(super) struct Diffuse<W: Width> {
    normal: Vector<W>,
    color: Vector<W>,
}

/// A direction whose density is its cosine with `normal` over π, from two uniform numbers.
///
/// The same numbers give much the same direction for nearby normals, which a basis around the normal would not.
/// That keeps a pixel's samples stratified on a curved surface.
#[inline(always)]
pub(crate) fn cosine_direction<W: Width>(normal: Vector<W>, random: [Float<W>; 2]) -> Vector<W> {
    let Vector { x, y, z } = sphere_point(random, normal.x.w().splat(2.0));
    // A normal that is slightly too long keeps the sum above the surface despite rounding.
    Vector::new(y, z, x).along(normal, x.w().splat(1.000_004)).normalized()
}

impl<W: Width> Bsdf<W> for Diffuse<W> {
    const KIND: Kind = Kind::Diffuse;

    #[inline(always)]
    fn new(interaction: &Interaction<W>) -> Self {
        Self { normal: interaction.normal, color: interaction.color() }
    }

    #[inline(always)]
    fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        let pdf = direction.dot(self.normal).max(0.0) * FRAC_1_PI;
        (self.color * pdf, pdf)
    }

    #[inline(always)]
    fn sample(&self, random: [Float<W>; 2], _: Sampler<W>) -> BsdfSample<W> {
        let direction = cosine_direction(self.normal, random);
        BsdfSample::reflected(direction, self.color, direction.dot(self.normal) * FRAC_1_PI)
    }
}
