//! The metal of *Ray Tracing in One Weekend*: the mirror direction plus a point of a small sphere.

use super::{Bsdf, BsdfSample, Interaction, Kind, Sampler};
use crate::math::{Float, Vector, Width, sphere_point};
use std::f32::consts::PI;

/// Below this, f32 cannot give the density, and the metal counts as a mirror that light samples miss.
const LEAST_FUZZ: f32 = 1e-3;

pub(super) struct Metal<W: Width> {
    normal: Vector<W>,
    mirrored: Vector<W>,
    color: Vector<W>,
    fuzz: Float<W>,
}

impl<W: Width> Metal<W> {
    /// The sum of `t² / (4π fuzz² cos)` over the points where the line along `direction` pierces the small sphere.
    #[inline(always)]
    fn pdf(&self, direction: Vector<W>) -> Float<W> {
        let along = direction.dot(self.mirrored);
        let aside = self.mirrored.along(direction, -along);
        let half_chord = (-aside).dot_add(aside, self.fuzz.squared()).max(0.0).sqrt();
        let squares = (along - half_chord).max(0.0).squared() + (along + half_chord).max(0.0).squared();
        (squares / (self.fuzz * half_chord * (4.0 * PI))).only(half_chord.gt(0.0) & self.fuzz.ge(LEAST_FUZZ))
    }
}

impl<W: Width> Bsdf<W> for Metal<W> {
    const KIND: Kind = Kind::Metal;

    #[inline(always)]
    fn new(interaction: &Interaction<W>) -> Self {
        let normal = interaction.normal;
        let fuzz = interaction.points.fuzz_or_ior.get(interaction.at);
        Self { normal, mirrored: interaction.incoming.reflected(normal), color: interaction.color(), fuzz }
    }

    #[inline(always)]
    fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        let pdf = self.pdf(direction).only(direction.dot(self.normal).gt(0.0));
        (self.color * pdf, pdf)
    }

    #[inline(always)]
    fn sample(&self, random: [Float<W>; 2], _: Sampler<W>) -> BsdfSample<W> {
        let direction = self.mirrored.along(sphere_point(random, self.fuzz.w().splat(2.0)), self.fuzz).normalized();
        BsdfSample::reflected(direction, self.color.only(direction.dot(self.normal).gt(0.0)), self.pdf(direction))
    }
}
