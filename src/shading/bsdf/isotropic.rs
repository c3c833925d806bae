//! Scattering inside a volume, alike in all directions.

use super::{Bsdf, BsdfSample, Interaction, Kind, Sampler};
use crate::math::{Float, Vector, Width, sphere_point};
use std::f32::consts::FRAC_1_PI;

const DENSITY: f32 = FRAC_1_PI / 4.0;

pub(super) struct Isotropic<W: Width> {
    color: Vector<W>,
}

impl<W: Width> Bsdf<W> for Isotropic<W> {
    const KIND: Kind = Kind::Isotropic;

    #[inline(always)]
    fn new(interaction: &Interaction<W>) -> Self {
        Self { color: interaction.color() }
    }

    #[inline(always)]
    fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        (self.color * DENSITY, direction.x.w().splat(DENSITY))
    }

    #[inline(always)]
    fn sample(&self, random: [Float<W>; 2], _: Sampler<W>) -> BsdfSample<W> {
        let w = random[0].w();
        BsdfSample::reflected(sphere_point(random, w.splat(2.0)), self.color, w.splat(DENSITY))
    }
}
