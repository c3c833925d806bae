//! Scattering inside a volume, alike in all directions.

use super::{Arrival, Bounce, Bsdf, Kind, Sampler};
use crate::math::{Float, Vector, Width, sphere_point};
use std::f32::consts::FRAC_1_PI;

const DENSITY: f32 = FRAC_1_PI / 4.0;

pub(super) struct Isotropic<W: Width> {
    color: Vector<W>,
}

impl<W: Width> Bsdf<W> for Isotropic<W> {
    const KIND: Kind = Kind::Isotropic;

    #[inline(always)]
    fn new(arrival: &Arrival<W>) -> Self {
        Self { color: arrival.color() }
    }

    #[inline(always)]
    fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        (self.color * DENSITY, direction.x.w().splat(DENSITY))
    }

    #[inline(always)]
    fn sample(&self, random: [Float<W>; 2], _: Sampler<W>) -> Bounce<W> {
        let w = random[0].w();
        Bounce::reflected(sphere_point(random, w.splat(2.0)), self.color, w.splat(DENSITY))
    }
}
