//! Lambertian reflection.

use super::{Arrival, Bounce, Bsdf, Kind, Sampler};
use crate::math::{Basis, Float, Vector, Width, disc_point};
use std::f32::consts::FRAC_1_PI;

pub(super) struct Diffuse<W: Width> {
    normal: Vector<W>,
    color: Vector<W>,
}

/// A unit vector above the xy plane whose density is `z / π`, from two uniform numbers.
#[inline(always)]
pub(crate) fn cosine_point<W: Width>(random: [Float<W>; 2]) -> Vector<W> {
    let (x, y) = disc_point(random);
    Vector::new(x, y, (1.0 - random[0]).sqrt())
}

impl<W: Width> Bsdf<W> for Diffuse<W> {
    const KIND: Kind = Kind::Diffuse;

    #[inline(always)]
    fn new(arrival: &Arrival<W>) -> Self {
        Self { normal: arrival.normal, color: arrival.color() }
    }

    #[inline(always)]
    fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        let pdf = direction.dot(self.normal).max(0.0) * FRAC_1_PI;
        (self.color * pdf, pdf)
    }

    #[inline(always)]
    fn sample(&self, random: [Float<W>; 2], _: Sampler<W>) -> Bounce<W> {
        let local = cosine_point(random);
        Bounce::reflected(Basis::around(self.normal).to_world(local), self.color, local.z * FRAC_1_PI)
    }
}
