//! The metallic-roughness model: GGX microfacets that reflect and transmit, over a Lambertian base.
//!
//! The surface is a blend of a metal, a glass and a coated base, each of which keeps all the light if it is white.

use super::{
    Bsdf, BsdfSample, Dimension, Interaction, Kind, Sampler, cosine_direction,
    ggx::{Ggx, LEAST_ROUGHNESS},
    glass::Fresnel,
    specular::{Specular, schlick},
};
use crate::{
    math::{Basis, Float, Mask, Vector, Width, kernel, shared},
    shading::sampler::choose,
};
use std::f32::consts::FRAC_1_PI;

/// The mean of [`schlick`] for light from all sides.
pub(super) const MEAN_SCHLICK: f32 = 1.0 / 21.0;

/// Directions are in `basis`, whose z is the normal.
pub(super) struct Principled<W: Width> {
    basis: Basis<W>,
    facets: Ggx<W>,
    color: Vector<W>,
    specular: Option<Specular<W>>,
    /// The factors on what facets reflect: each one's share of the blend, and what later bounces add.
    metal: Vector<W>,
    coat: Vector<W>,
    glass: Vector<W>,
    /// The same for what they transmit.
    transmitted: Float<W>,
    /// Where the surface has a share of glass.
    transmits: Mask<W>,
    thin: Mask<W>,
    /// Where light passes straight through: a thin sheet, or a solid of index 1.
    unbent: Mask<W>,
    front: Mask<W>,
    ior: Float<W>,
    /// The index behind the surface over that in front, for the glass.
    eta: Float<W>,
    /// The same for the coat, which looks alike from both sides.
    coat_ior: Float<W>,
    /// The share of light that reaches the base.
    base: Float<W>,
    /// The chance of sampling the base.
    base_chance: Float<W>,
}

/// Light crosses a solid twice, and should have its `color` once.
#[inline(always)]
pub(in crate::shading) fn tint_of_one_face<W: Width>(color: Vector<W>, thin: Mask<W>) -> Vector<W> {
    thin.select(color, Vector::new(color.x.sqrt(), color.y.sqrt(), color.z.sqrt()))
}

/// What a solid's `facets` reflect and refract together in one bounce. As mirrors they would return `mirror`.
#[inline(never)]
fn solid_albedo<W: Width>(
    facets: Ggx<W>,
    specular: Option<Specular<W>>,
    contrast_root: Float<W>,
    eta: Float<W>,
    mirror: Float<W>,
) -> Float<W> {
    kernel!(eta.w(), {
        let glass = facets.glass_albedo(contrast_root, eta.gt(1.0));
        let Some(Specular { weight, lift, is_schlick }) = specular else { return glass };
        let lifted = glass.lerp(mirror, lift.max_component().only(!is_schlick));
        lifted.lerp(facets.bare_glass_albedo(contrast_root, eta.gt(1.0)), 1.0 - weight)
    })
}

impl<W: Width> Principled<W> {
    /// Of the light on a facet at this `cosine`, what is reflected and what passes; and the chance of sampling the latter.
    #[inline(always)]
    fn split(&self, cosine: Float<W>) -> (Vector<W>, Float<W>, Float<W>) {
        let w = cosine.w();
        let fresnel = Fresnel::new(cosine, self.coat_ior).reflectance;
        let of_coat = match &self.specular {
            Some(specular) => specular.of_coat(fresnel.replace(specular.is_schlick, schlick(cosine))),
            None => Vector::all(fresnel),
        };
        let of_metal = self.color.lerp(Vector::all(w.splat(1.0)), schlick(cosine));
        let reflected = self.coat * of_coat + self.metal * of_metal;
        if !self.transmits.any() {
            return (reflected, w.splat(0.0), w.splat(0.0));
        }
        let fresnel = Fresnel::new(cosine, self.eta).reflectance;
        let of_glass = match &self.specular {
            Some(specular) => specular.of_glass(fresnel),
            None => Vector::all(fresnel),
        };
        let reflected = reflected + self.glass * of_glass;
        let passes = self.transmitted * (1.0 - of_glass.max_component()).max(0.0);
        (reflected, passes, passes / (passes + reflected.max_component()).max(1e-20))
    }

    #[inline(always)]
    fn evaluate_local(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        shared!(W, {
            let w = self.ior.w();
            let outgoing = self.facets.outgoing;
            let reflects = direction.z.gt(0.0);
            // What a thin sheet transmits is the mirror image of what it reflects.
            let refracts = !reflects & !self.unbent;
            let eta = w.splat(1.0).replace(refracts, self.eta);
            let folded = Vector { z: direction.z.abs(), ..direction };
            let facet = outgoing.along(refracts.select(direction, folded), eta).normalized();
            let facet = facet.flipped(facet.z.lt(0.0));
            let cosine = facet.dot(outgoing);
            let far_cosine = facet.dot(direction);
            let per_far = 1.0 / far_cosine.mul_add(eta, cosine);
            // From the density of facets to that of directions, times the cosine between facet and ray.
            let jacobian = w.splat(0.25).replace(refracts, cosine * -far_cosine * (eta * per_far).squared());
            let density = (self.facets.d_g1_over_cosine(facet) * jacobian).only(cosine.gt(0.0) & jacobian.gt(0.0));

            let (reflected, passes, pass_chance) = self.split(cosine);
            let mut facets = reflected.only(reflects);
            if self.transmits.any() {
                let tint = tint_of_one_face(self.color, self.thin);
                facets = (reflects | passes.eq(0.0)).select(facets, tint * (passes / eta.squared()));
            }
            let facets = facets * (density * self.facets.g2_over_g1(direction));

            let lambert = direction.z.max(0.0) * FRAC_1_PI;
            let facet_pdf = density * reflects.select(1.0 - pass_chance, pass_chance);
            let value = facets.only(density.gt(0.0)).along(self.color, self.base * lambert);
            (value, facet_pdf.max(0.0).lerp(lambert, self.base_chance))
        })
    }
}

impl<W: Width> Bsdf<W> for Principled<W> {
    const KIND: Kind = Kind::Principled;

    #[inline(always)]
    fn new(interaction: &Interaction<W>) -> Self {
        shared!(W, {
            let Interaction { points, at, .. } = *interaction;
            let zero = at.w.splat(0.0);
            let white = Vector::all(at.w.splat(1.0));
            let basis = Basis::around(interaction.normal);
            let facets = Ggx::new(basis.to_local(-interaction.incoming), points.roughness(at));
            let color = interaction.color();
            let front = points.front(at);
            let thin = points.ior(at).lt(0.0);
            let ior = points.ior(at).abs();
            let eta = ior.replace(!front & !thin, 1.0 / ior);
            let unbent = thin | ior.eq(1.0);
            let specular = Specular::new(points, at);
            let metallic = points.metallic(at);
            let opaque = (1.0 - metallic) * (1.0 - points.transmission(at));
            let clear = (1.0 - metallic) * points.transmission(at);
            let mirror = facets.mirror_albedo();

            let mut metal = Vector::all(zero);
            if metallic.gt(0.0).any() {
                metal = facets.multiple_scattering(color.lerp(white, at.w.splat(MEAN_SCHLICK)), mirror) * metallic;
            }

            // The base gets all that the coat does not return in one bounce, unless the coat is made as bright as a metal.
            let mut reflectance = facets.mean_fresnel(points.contrast_root(at));
            let mut coat = white;
            let mut coat_albedo = reflectance * mirror;
            let mut is_sheet = unbent & ior.ge(1.0);
            if let Some(specular) = &specular {
                if specular.is_schlick.any() {
                    reflectance = reflectance.replace(specular.is_schlick, facets.mean_schlick());
                }
                let colored = specular.of_coat(reflectance);
                coat = facets.multiple_scattering(specular.of_coat(zero), mirror);
                coat_albedo = ((colored * coat).max_component() * mirror).min(1.0);
                reflectance = colored.max_component();
                is_sheet = is_sheet & !specular.is_schlick;
            }

            let transmits = clear.gt(0.0);
            let mut glass = Vector::all(zero);
            let mut transmitted = zero;
            if transmits.any() {
                let mut albedo = mirror.replace(!unbent, 1.0);
                let is_frosted = transmits & !unbent & facets.roughness.gt(LEAST_ROUGHNESS);
                if is_frosted.any() {
                    let of_solid = solid_albedo(facets, specular, points.contrast_root(at), eta, mirror);
                    albedo = albedo.replace(is_frosted, of_solid);
                }
                // A sheet reflects as the coat does, and lets through what would reach the base.
                let of_sheet = (1.0 - coat_albedo) / (mirror * (1.0 - reflectance)).max(1e-6);
                transmitted = is_sheet.select(of_sheet, 1.0 / albedo) * clear;
                glass = is_sheet.select(coat * clear, Vector::all(transmitted));
            }

            let base = opaque * (1.0 - coat_albedo);
            // Highlights are small and bright, so facets get more samples than their energy alone would earn.
            let base_share = base * color.max_component();
            Self {
                basis,
                facets,
                color,
                specular,
                metal,
                coat: coat * opaque,
                glass,
                transmitted,
                transmits,
                thin,
                unbent,
                front,
                ior,
                eta,
                coat_ior: ior.max(1.0 / ior),
                base,
                base_chance: base_share / (base_share + opaque.mul_add(coat_albedo * 2.0, 1.0 - opaque)).max(1e-20),
            }
        })
    }

    #[inline(always)]
    fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        self.evaluate_local(self.basis.to_local(direction))
    }

    #[inline(always)]
    fn sample(&self, mut random: [Float<W>; 2], sampler: Sampler<W>) -> BsdfSample<W> {
        // Choosing with a number of the pair keeps the samples of each lobe stratified.
        let from_base = choose(&mut random[0], self.base_chance);
        let outgoing = self.facets.outgoing;
        let facet = self.facets.sample_visible_normal(random);
        let mut scattered = (-outgoing).reflected(facet);
        let mut passes = facet.x.w().mask(false);
        if self.transmits.any() {
            let fresnel = Fresnel::new(facet.dot(outgoing), self.eta);
            passes = !from_base & sampler.single(Dimension::Lobe).lt(self.split(facet.dot(outgoing)).2);
            let refracted = fresnel.refract(-outgoing, facet) * (1.0 / self.eta);
            scattered =
                passes.select(self.unbent.select(Vector { z: -scattered.z, ..scattered }, refracted), scattered);
        }
        let direction = from_base.select(self.basis.to_local(cosine_direction(self.basis.normal, random)), scattered);

        let (value, pdf) = self.evaluate_local(direction);
        // A facet can send light to the wrong side of the surface. The others make up for it.
        let kept = (passes ^ direction.z.gt(0.0)) & pdf.gt(0.0);
        let entered = pdf.w().splat(1.0).replace((passes ^ !self.front) & !self.thin & self.transmits, self.ior);
        let weight = (value * (1.0 / pdf)).only(kept);
        BsdfSample { direction: self.basis.to_world(direction), weight, pdf: pdf.only(kept), entered }
    }
}
