//! The metallic-roughness model: GGX microfacets that reflect and transmit, over a Lambertian base.

use super::{Bsdf, BsdfSample, Dimension, Interaction, Kind, Sampler, cosine_direction, glass::Fresnel};
use crate::math::shared;
use crate::{
    math::{Basis, Float, Mask, Vector, Width, baseline, sphere_point},
    shading::sampler::choose,
};
use std::f32::consts::FRAC_1_PI;

/// A surface this smooth blurs by a tenth of a degree, and needs no case for perfect mirrors.
const LEAST_ALPHA: f32 = 1e-3;

/// Directions are in `basis`, whose z is the normal.
pub(super) struct Principled<W: Width> {
    basis: Basis<W>,
    /// Back along the ray.
    outgoing: Vector<W>,
    color: Vector<W>,
    alpha: Float<W>,
    metallic: Float<W>,
    transmission: Float<W>,
    thin: Mask<W>,
    /// Where light passes straight through: a thin sheet, or a solid of index 1.
    unbent: Mask<W>,
    front: Mask<W>,
    ior: Float<W>,
    /// The index behind the surface over that in front, for the share that transmits.
    eta: Float<W>,
    /// The same for the opaque share, whose coat looks alike from both sides.
    coat_ior: Float<W>,
    /// The weight of the base, but for the light's own passage through the coat.
    base: Float<W>,
    /// The chance of sampling the base.
    base_chance: Float<W>,
}

/// The share of light at this `cosine` that goes through a coat to the base.
///
/// It leaves out the dip of a high index at Brewster's angle, which roughness fills in.
#[inline(always)]
fn coat_passage<W: Width>(cosine: Float<W>, ior: Float<W>) -> Float<W> {
    1.0 - Fresnel::new(cosine, ior).reflectance.max(((ior - 1.0) / (ior + 1.0)).squared())
}

/// The mean of [`coat_passage`] for light from all sides.
pub(in crate::shading) fn mean_coat_passage(ior: f32) -> f32 {
    const STEPS: usize = 64;
    let w = baseline().eight();
    let mut sums = [0.0; STEPS];
    for at in w.groups(STEPS) {
        // The steps crowd towards grazing light, where the passage changes fastest.
        let root = (at.indices().to_float() + 0.5) / STEPS as f32;
        let weight = root.squared() * root * (4.0 / STEPS as f32);
        (coat_passage(root.squared(), w.splat(ior.max(1.0 / ior))) * weight).store(&mut sums[at.index()..]);
    }
    sums.iter().sum()
}

/// Light crosses a solid twice, and should have its `color` once.
#[inline(always)]
pub(in crate::shading) fn tint_of_one_face<W: Width>(color: Vector<W>, thin: Mask<W>) -> Vector<W> {
    thin.select(color, Vector::new(color.x.sqrt(), color.y.sqrt(), color.z.sqrt()))
}

impl<W: Width> Principled<W> {
    /// The GGX distribution D of microfacet normals.
    #[inline(always)]
    fn d(&self, facet: Vector<W>) -> Float<W> {
        let spread = facet.x.mul_add(facet.x, facet.y.squared()) / self.alpha + facet.z.squared() * self.alpha;
        FRAC_1_PI / spread.squared()
    }

    /// Smith's masking function G1 over the cosine of `direction`, which stays finite at the horizon.
    #[inline(always)]
    fn g1_over_cosine(&self, direction: Vector<W>) -> Float<W> {
        let Vector { x, y, z } = direction;
        2.0 / (z.abs() + x.mul_add(x, y.squared()).mul_add(self.alpha.squared(), z.squared()).sqrt())
    }

    /// After Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps".
    #[inline(always)]
    fn sample_visible_normal(&self, random: [Float<W>; 2]) -> Vector<W> {
        let stretch = Vector::new(self.alpha, self.alpha, self.alpha.w().splat(1.0));
        let view = (self.outgoing * stretch).normalized();
        ((view + sphere_point(random, view.z + 1.0)) * stretch).normalized()
    }

    /// Of the light on a facet at this `cosine`, the shares that the dielectric reflects and that pass; and the
    /// chance of sampling what passes. The surface is a blend of an opaque and a clear one, each of which loses light
    /// or keeps it, so the blend gains none.
    #[inline(always)]
    fn split(&self, cosine: Float<W>) -> (Float<W>, Float<W>, Float<W>) {
        let mut reflectance = Fresnel::new(cosine, self.coat_ior).reflectance;
        let mut passes = cosine.w().splat(0.0);
        if self.transmission.gt(0.0).any() {
            let of_clear = Fresnel::new(cosine, self.eta).reflectance;
            reflectance = reflectance.lerp(of_clear, self.transmission);
            passes = (1.0 - self.metallic) * self.transmission * (1.0 - of_clear);
        }
        (reflectance, passes, passes / (passes + reflectance.lerp(1.0, self.metallic)).max(1e-20))
    }

    #[inline(always)]
    fn evaluate_local(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        shared!(W, {
            let w = self.alpha.w();
            let reflects = direction.z.gt(0.0);
            // What a thin sheet transmits is the mirror image of what it reflects.
            let refracts = !reflects & !self.unbent;
            let eta = w.splat(1.0).replace(refracts, self.eta);
            let folded = Vector { z: direction.z.abs(), ..direction };
            let facet = self.outgoing.along(refracts.select(direction, folded), eta).normalized();
            let facet = facet.flipped(facet.z.lt(0.0));
            let cosine = facet.dot(self.outgoing);
            let far_cosine = facet.dot(direction);
            let per_far = 1.0 / far_cosine.mul_add(eta, cosine);
            // From the density of facets to that of directions, times the cosine between facet and ray.
            let jacobian = w.splat(0.25).replace(refracts, cosine * -far_cosine * (eta * per_far).squared());
            let density =
                (self.d(facet) * self.g1_over_cosine(self.outgoing) * jacobian).only(cosine.gt(0.0) & jacobian.gt(0.0));

            let (reflectance, passes, pass_chance) = self.split(cosine);
            let white = Vector::all(w.splat(1.0));
            let grazing = (1.0 - cosine).max(0.0);
            let reflected = Vector::all(reflectance)
                .lerp(self.color.lerp(white, grazing.squared().squared() * grazing), self.metallic);
            let mut facets = reflected.only(reflects);
            if self.transmission.gt(0.0).any() {
                let tint = tint_of_one_face(self.color, self.thin);
                facets = (reflects | passes.eq(0.0)).select(facets, tint * (passes / eta.squared()));
            }
            let facets = facets * (density * self.g1_over_cosine(direction) * folded.z);

            let lambert = direction.z.max(0.0) * FRAC_1_PI;
            let base = self.base * coat_passage(direction.z, self.coat_ior) * lambert;
            let facet_pdf = density * reflects.select(1.0 - pass_chance, pass_chance);
            (facets.only(density.gt(0.0)).along(self.color, base), facet_pdf.max(0.0).lerp(lambert, self.base_chance))
        })
    }
}

impl<W: Width> Bsdf<W> for Principled<W> {
    const KIND: Kind = Kind::Principled;

    #[inline(always)]
    fn new(interaction: &Interaction<W>) -> Self {
        let Interaction { points, at, .. } = *interaction;
        let basis = Basis::around(interaction.normal);
        let color = interaction.color();
        let front = points.front(at);
        let outgoing = basis.to_local(-interaction.incoming);
        let outgoing = Vector { z: outgoing.z.max(1e-6), ..outgoing };
        let metallic = points.metallic(at);
        let transmission = points.transmission(at);
        let thin = points.ior(at).lt(0.0);
        let ior = points.ior(at).abs();
        let eta = ior.replace(!front & !thin, 1.0 / ior);
        let unbent = thin | ior.eq(1.0);

        // The base gets what the coat lets in and out again. Dividing by the coat's mean passage gives back what it
        // reflects inward.
        let coat_ior = ior.max(1.0 / ior);
        let opaque = (1.0 - metallic) * (1.0 - transmission);
        let coat = 1.0 - coat_passage(outgoing.z, coat_ior);
        let base = opaque * (1.0 - coat) / points.coat_passage(at);
        // Highlights are small and bright, so facets get more samples than their energy alone would earn.
        let base_share = base * color.max_component();
        let base_chance = base_share / (base_share + opaque.mul_add(coat * 2.0, 1.0 - opaque)).max(1e-20);
        let alpha = points.roughness(at).squared().max(LEAST_ALPHA);
        Self {
            basis,
            outgoing,
            color,
            alpha,
            metallic,
            transmission,
            thin,
            unbent,
            front,
            ior,
            eta,
            coat_ior,
            base,
            base_chance,
        }
    }

    #[inline(always)]
    fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        self.evaluate_local(self.basis.to_local(direction))
    }

    #[inline(always)]
    fn sample(&self, mut random: [Float<W>; 2], sampler: Sampler<W>) -> BsdfSample<W> {
        // Choosing with a number of the pair keeps the samples of each lobe stratified.
        let from_base = choose(&mut random[0], self.base_chance);
        let facet = self.sample_visible_normal(random);
        let mut scattered = (-self.outgoing).reflected(facet);
        let mut passes = facet.x.w().mask(false);
        if self.transmission.gt(0.0).any() {
            let fresnel = Fresnel::new(facet.dot(self.outgoing), self.eta);
            passes = !from_base & sampler.single(Dimension::Lobe).lt(self.split(facet.dot(self.outgoing)).2);
            let refracted = fresnel.refract(-self.outgoing, facet) * (1.0 / self.eta);
            scattered =
                passes.select(self.unbent.select(Vector { z: -scattered.z, ..scattered }, refracted), scattered);
        }
        let direction = from_base.select(self.basis.to_local(cosine_direction(self.basis.normal, random)), scattered);

        let (value, pdf) = self.evaluate_local(direction);
        // A facet can send light to the wrong side of the surface, where it is lost.
        let kept = (passes ^ direction.z.gt(0.0)) & pdf.gt(0.0);
        let entered =
            pdf.w().splat(1.0).replace((passes ^ !self.front) & !self.thin & self.transmission.gt(0.0), self.ior);
        BsdfSample { direction: self.basis.to_world(direction), weight: (value * (1.0 / pdf)).only(kept), pdf, entered }
    }
}
