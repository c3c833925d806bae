//! A film of varnish, as KHR_materials_clearcoat has it.

use super::{Interaction, ggx::Ggx, glass::Fresnel, lifted_normal};
use crate::math::{Basis, Float, Mask, Vector, Width};

const IOR: f32 = 1.5;
/// The fourth root of (1.5 - 1) / (1.5 + 1).
const CONTRAST_ROOT: f32 = 0.668_740_3;

#[derive(Clone, Copy)]
pub(super) struct Clearcoat<W: Width> {
    /// Around the normal as it is without a normal map.
    basis: Basis<W>,
    facets: Ggx<W>,
    weight: Float<W>,
    /// The share of light that it reflects. The rest passes.
    pub albedo: Float<W>,
}

impl<W: Width> Clearcoat<W> {
    /// It is absent outside `mask`.
    #[inline(always)]
    pub fn new(interaction: &Interaction<W>, mask: Mask<W>) -> Self {
        let Interaction { points, at, incoming, .. } = *interaction;
        let basis = Basis::around(match points.unbumped_normals() {
            Some(normals) => lifted_normal(normals.get(at), points.normal.get(at), incoming, mask),
            None => interaction.normal,
        });
        let facets = Ggx::new(basis.to_local(-incoming), points.clearcoat_roughness(at));
        let weight = points.clearcoat(at).only(mask);
        let albedo = weight * facets.mean_fresnel(at.w.splat(CONTRAST_ROOT)) * facets.mirror_albedo();
        Self { basis, facets, weight, albedo }
    }

    #[inline(always)]
    pub fn is_above(&self, direction: Vector<W>) -> Mask<W> {
        direction.dot(self.basis.normal).gt(0.0)
    }

    /// The value with its cosine, and the density of [`Self::sample`].
    #[inline(always)]
    pub fn evaluate(&self, direction: Vector<W>) -> (Float<W>, Float<W>) {
        let is_above = self.is_above(direction);
        let direction = self.basis.to_local(direction);
        let facet = (self.facets.outgoing + direction).normalized();
        let pdf = self.facets.d_g1_over_cosine(facet) * 0.25;
        let reflectance = Fresnel::new(facet.dot(direction), pdf.w().splat(IOR)).reflectance;
        ((self.weight * reflectance * pdf * self.facets.g2_over_g1(direction)).only(is_above), pdf.only(is_above))
    }

    #[inline(always)]
    pub fn sample(&self, random: [Float<W>; 2]) -> Vector<W> {
        self.basis.to_world((-self.facets.outgoing).reflected(self.facets.sample_visible_normal(random)))
    }
}
