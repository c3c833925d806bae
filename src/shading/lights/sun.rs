//! A disc at infinity.

use super::{FAR, LightSample};
use crate::{
    math::{Basis, Float, Vector, Width, sphere_point},
    stage::Rgb,
};
use glam::Vec3;
use std::f32::consts::TAU;

pub(crate) struct Sun {
    towards: Vec3,
    /// One minus the cosine of its angular radius; zero for a point.
    height: f32,
    /// Its radiance times its solid angle.
    weight: Rgb,
}

impl Sun {
    /// `angle` is its diameter in degrees.
    pub fn new(towards: Vec3, irradiance: Rgb, angle: f64) -> Self {
        let height = 2.0 * libm::sin(angle.to_radians() / 4.0).powi(2) as f32;
        // f32 cannot tell whether a ray hits a disc that is smaller still.
        let height = if height < 1e-10 { 0.0 } else { height };
        // Its rim lights a surface at a slant, so it is brighter by the mean cosine.
        Self { towards, height, weight: irradiance / (1.0 - height / 2.0) }
    }

    /// Whether a ray can hit it.
    pub fn has_disc(&self) -> bool {
        self.height > 0.0
    }

    /// Whether it is at most about two degrees wide.
    pub fn is_narrow(&self) -> bool {
        self.height < 1.6e-4
    }

    /// Whether it is over five degrees wide, so that bounces find it often enough to give its caustics.
    pub fn is_wide(&self) -> bool {
        self.height > 9.5e-4
    }

    pub fn pdf(&self) -> f32 {
        1.0 / (TAU * self.height)
    }

    #[inline(always)]
    pub fn sample<W: Width>(&self, random: [Float<W>; 2]) -> LightSample<W> {
        let w = random[0].w();
        let mut direction = Vector::splat(w, self.towards);
        if self.has_disc() {
            direction = Basis::around(direction).to_world(sphere_point(random, w.splat(self.height))).renormalized();
        }
        LightSample {
            direction,
            distance: w.splat(FAR),
            weight: Vector::splat(w, self.weight),
            pdf: w.splat(self.pdf()),
        }
    }

    /// The radiance of its disc along `direction`.
    #[inline(always)]
    pub fn radiance<W: Width>(&self, direction: Vector<W>) -> Vector<W> {
        let w = direction.x.w();
        let hit = (direction - Vector::splat(w, self.towards)).length_squared().le(2.0 * self.height);
        Vector::splat(w, self.weight * self.pdf()).only(hit)
    }
}
