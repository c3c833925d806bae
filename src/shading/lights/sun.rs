//! A disc at infinity.

use super::{FAR, LightSample};
use crate::{
    math::{Basis, Float, Mask, Vector, Width, sphere_point},
    stage::Rgb,
};
use glam::Vec3;
use std::f32::consts::TAU;

/// The density of directions in a disc five degrees wide.
const WIDE_PDF: f32 = 1.0 / (TAU * 9.5e-4);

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

    /// Whether it is under 15 degrees wide, so that the shadows of thin things have edges.
    pub fn is_sharp(&self) -> bool {
        self.height < 8.5e-3
    }

    /// Whether it is over five degrees wide, so that bounces find it often enough to give its caustics.
    pub fn is_wide(&self) -> bool {
        self.pdf() < WIDE_PDF
    }

    pub fn pdf(&self) -> f32 {
        1.0 / (TAU * self.height)
    }

    /// Whether a sun that is sampled with this density is wide.
    #[inline(always)]
    pub fn is_wide_by<W: Width>(pdf: Float<W>) -> Mask<W> {
        pdf.lt(WIDE_PDF)
    }

    #[inline(always)]
    pub fn sample<W: Width>(&self, random: [Float<W>; 2]) -> LightSample<W> {
        let w = random[0].w();
        let towards = Vector::splat(w, self.towards);
        sample_disc(towards, w.splat(self.height), Vector::splat(w, self.weight), random)
    }

    /// A way to one of the `suns`, which is picked by its light. The density is that within its own disc.
    #[inline(always)]
    pub fn sample_one_of<W: Width>(suns: &[Self], [choice, turn]: [Float<W>; 2]) -> LightSample<W> {
        let w = choice.w();
        let total: f32 = suns.iter().map(Self::power).sum();
        let choice = choice * total;
        let mut index = w.uint(0);
        let mut start = w.splat(0.0);
        let mut sum = 0.0;
        for (sun, number) in suns.iter().zip(0..).filter(|(sun, _)| sun.power() > 0.0) {
            let is_reached = choice.ge(sum);
            index = index.replace(is_reached, number);
            start = start.replace(is_reached, sum);
            sum += sun.power();
        }
        let (towards, height) = Vector::from_row(index.gather_row(suns, |sun| sun.towards.extend(sun.height).into()));
        let (weight, power) = Vector::from_row(index.gather_row(suns, |sun| sun.weight.extend(sun.power()).into()));
        let area = ((choice - start) / power).clamp(0.0, 1.0);
        sample_disc(towards, height, weight * (total / power), [area, turn])
    }

    #[inline(always)]
    fn power(&self) -> f32 {
        self.weight.element_sum()
    }

    /// The radiance of its disc along `direction`.
    #[inline(always)]
    pub fn radiance<W: Width>(&self, direction: Vector<W>) -> Vector<W> {
        let w = direction.x.w();
        let hit = (direction - Vector::splat(w, self.towards)).length_squared().le(2.0 * self.height);
        Vector::splat(w, self.weight * self.pdf()).only(hit)
    }
}

#[inline(always)]
fn sample_disc<W: Width>(
    towards: Vector<W>,
    height: Float<W>,
    weight: Vector<W>,
    random: [Float<W>; 2],
) -> LightSample<W> {
    let has_disc = height.gt(0.0);
    let mut direction = towards;
    if has_disc.any() {
        let on_disc = Basis::around(towards).to_world(sphere_point(random, height)).renormalized();
        direction = has_disc.select(on_disc, towards);
    }
    LightSample { direction, distance: height.w().splat(FAR), weight, pdf: 1.0 / (height * TAU) }
}
