//! The fibres of cloth, as KHR_materials_sheen has them: after Conty and Kulla, "Production Friendly Microfacet Sheen BRDF".

use super::{
    Interaction,
    albedo::{LEAST_SHEEN_ROUGHNESS, sheen_albedo},
};
use crate::math::{Basis, Float, Mask, Vector, Width, kernel, sphere_point};
use std::f32::consts::TAU;

/// The coefficients of the fit to Λ, for the smoothest fibres and the roughest.
const LAMBDA_FIT: [[f32; 2]; 5] =
    [[25.3245, 21.5473], [3.32435, 3.82987], [0.16801, 0.19823], [-1.27393, -1.9776], [-4.85967, -4.32054]];

#[derive(Clone, Copy)]
pub(super) struct Sheen<W: Width> {
    normal: Vector<W>,
    /// Back along the ray.
    outgoing: Vector<W>,
    cosine: Float<W>,
    alpha: Float<W>,
    pub color: Vector<W>,
    /// The share of light that its brightest channel reflects. The rest passes.
    pub albedo: Float<W>,
}

/// Smith's Λ.
#[inline(never)]
fn lambda<W: Width>(cosine: Float<W>, alpha: Float<W>) -> Float<W> {
    let w = cosine.w();
    kernel!(w, {
        let mut fit = [alpha; 5];
        for (coefficient, [smooth, rough]) in fit.iter_mut().zip(LAMBDA_FIT) {
            *coefficient = w.splat(rough).lerp(smooth, (1.0 - alpha).squared());
        }
        let [a, b, c, d, e] = fit;
        // The curve is mirrored about its middle.
        let mut logarithms = [cosine.min(1.0 - cosine).max(1e-9), w.splat(0.5)];
        for x in &mut logarithms {
            *x = a / (x.ln() * c).exp().mul_add(b, 1.0) + x.mul_add(d, e);
        }
        let [own, middle] = logarithms;
        own.replace(cosine.ge(0.5), middle * 2.0 - own).exp()
    })
}

impl<W: Width> Sheen<W> {
    /// It is absent outside `mask`.
    #[inline(always)]
    pub fn new(interaction: &Interaction<W>, mask: Mask<W>) -> Self {
        let Interaction { points, at, incoming, normal, .. } = *interaction;
        let cosine = (-incoming.dot(normal)).max(1e-6);
        let roughness = points.sheen_roughness(at).max(LEAST_SHEEN_ROUGHNESS);
        // Where the formulas would return more light than there is, they are scaled down.
        let of_white = sheen_albedo(cosine, roughness);
        let color = (points.sheen(at) * (1.0 / of_white.max(1.0))).only(mask);
        let albedo = color.max_component() * of_white;
        Self { normal, outgoing: -incoming, cosine, alpha: roughness.squared(), color, albedo }
    }

    /// The value with its cosine, and the density of [`Self::sample`].
    #[inline(always)]
    pub fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        let cosine = direction.dot(self.normal);
        let sine_squared = 1.0 - (self.cosine + cosine).squared() / (self.outgoing + direction).length_squared();
        let power = 1.0 / self.alpha;
        let d = (power + 2.0) * (sine_squared.max(1e-20).ln() * power * 0.5).exp() * (1.0 / TAU);
        let masking = 1.0 + lambda(self.cosine, self.alpha) + lambda(cosine, self.alpha);
        let is_above = cosine.gt(0.0);
        (self.color * (d / (masking * self.cosine * 4.0)).only(is_above), d.w().splat(1.0 / TAU).only(is_above))
    }

    #[inline(always)]
    pub fn sample(&self, random: [Float<W>; 2]) -> Vector<W> {
        Basis::around(self.normal).to_world(sphere_point(random, self.alpha.w().splat(1.0)))
    }
}
