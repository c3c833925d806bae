//! The GGX distribution of microfacets, with Smith's height-correlated masking.

use crate::math::{Float, Vector, Width, sphere_point};
use std::f32::consts::FRAC_1_PI;

/// A surface this smooth blurs by a tenth of a degree, and needs no case for perfect mirrors.
pub(super) const LEAST_ROUGHNESS: f32 = 0.031_622_8;

/// Facets as one ray sees them. Directions are in a basis whose z is the normal.
#[derive(Clone, Copy)]
pub(super) struct Ggx<W: Width> {
    /// Back along the ray.
    pub outgoing: Vector<W>,
    pub roughness: Float<W>,
    pub alpha: Float<W>,
    /// The [`stretched_length`] of `outgoing`.
    stretched: Float<W>,
}

/// The cosine of `direction` times 1 + 2Λ, which stays finite at the horizon.
#[inline(always)]
fn stretched_length<W: Width>(Vector { x, y, z }: Vector<W>, alpha: Float<W>) -> Float<W> {
    x.mul_add(x, y.squared()).mul_add(alpha.squared(), z.squared()).sqrt()
}

impl<W: Width> Ggx<W> {
    #[inline(always)]
    pub fn new(outgoing: Vector<W>, roughness: Float<W>) -> Self {
        let outgoing = Vector { z: outgoing.z.max(1e-6), ..outgoing };
        let roughness = roughness.max(LEAST_ROUGHNESS);
        let alpha = roughness.squared();
        Self { outgoing, roughness, alpha, stretched: stretched_length(outgoing, alpha) }
    }

    /// The density D of a `facet`, times the masking G1 over the cosine of the ray.
    #[inline(always)]
    pub fn d_g1_over_cosine(&self, facet: Vector<W>) -> Float<W> {
        let spread = (facet.z * self.alpha).mul_add(facet.z * self.alpha, facet.x.mul_add(facet.x, facet.y.squared()));
        self.alpha.squared() * (2.0 * FRAC_1_PI) / (spread.squared() * (self.outgoing.z + self.stretched))
    }

    /// The share of the visible facets that `direction` reaches too.
    #[inline(always)]
    pub fn g2_over_g1(&self, direction: Vector<W>) -> Float<W> {
        let cosine = direction.z.abs();
        let both = self.stretched.mul_add(cosine, stretched_length(direction, self.alpha) * self.outgoing.z);
        (self.outgoing.z + self.stretched) * cosine / both
    }

    /// After Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps".
    #[inline(always)]
    pub fn sample_visible_normal(&self, random: [Float<W>; 2]) -> Vector<W> {
        let stretch = Vector::new(self.alpha, self.alpha, self.alpha.w().splat(1.0));
        let view = self.outgoing * stretch * (1.0 / self.stretched);
        ((view + sphere_point(random, view.z + 1.0)) * stretch).normalized()
    }

    /// The factor on one bounce's light that adds all later bounces, each of which keeps `reflectance` of it. `albedo`
    /// is what one bounce returns from perfect mirrors.
    ///
    /// The lobe keeps its shape, after Turquin, "Practical Multiple Scattering Compensation for Microfacet Models".
    #[inline(always)]
    pub fn multiple_scattering(&self, reflectance: Vector<W>, albedo: Float<W>) -> Vector<W> {
        let (trapped, all) = self.trapped_share();
        let kept = (Vector::all(all) - reflectance * trapped).inverse() * reflectance * (all - trapped);
        Vector::all(all.w().splat(1.0)).along(kept, 1.0 / albedo - 1.0)
    }

    /// A fit, as a fraction, to the share of diffuse light that meets a second facet.
    #[inline(always)]
    pub(super) fn trapped_share(&self) -> (Float<W>, Float<W>) {
        (self.alpha.squared(), self.alpha.mul_add(0.56, 0.86).mul_add(self.alpha, 0.27))
    }
}
