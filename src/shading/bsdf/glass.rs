//! A smooth dielectric.

use super::{Bsdf, BsdfSample, Interaction, Kind, Sampler};
use crate::math::shared;
use crate::math::{Float, Mask, Vector, Width};

pub(super) struct Glass<W: Width> {
    incoming: Vector<W>,
    normal: Vector<W>,
    front: Mask<W>,
    ior: Float<W>,
    color: Vector<W>,
}

/// Light that meets a boundary, behind which the index is `eta` times that in front.
#[derive(Clone, Copy)]
pub(crate) struct Fresnel<W: Width> {
    /// The share of unpolarised light that is reflected.
    pub reflectance: Float<W>,
    cosine: Float<W>,
    /// `eta` times the cosine of the refracted ray.
    through: Float<W>,
}

impl<W: Width> Fresnel<W> {
    #[inline(always)]
    pub fn new(cosine: Float<W>, eta: Float<W>) -> Self {
        shared!(W, {
            let cosine = cosine.clamp(1e-9, 1.0);
            let eta_squared = eta.squared();
            let through = (eta_squared - cosine.complement_squared()).max(0.0).sqrt();
            let across = (cosine - through) / (cosine + through);
            let within = (eta_squared * cosine - through) / (eta_squared * cosine + through);
            Self { reflectance: (across.squared() + within.squared()) * 0.5, cosine, through }
        })
    }

    /// The cosine of the refracted ray.
    #[inline(always)]
    pub fn refracted_cosine(&self, eta: Float<W>) -> Float<W> {
        self.through / eta
    }

    /// The direction in which `incoming` goes on, times `eta`.
    #[inline(always)]
    pub fn refract(&self, incoming: Vector<W>, normal: Vector<W>) -> Vector<W> {
        incoming.along(normal, self.cosine - self.through)
    }
}

impl<W: Width> Bsdf<W> for Glass<W> {
    const KIND: Kind = Kind::Glass;

    #[inline(always)]
    fn new(interaction: &Interaction<W>) -> Self {
        let Interaction { points, at, incoming, normal, .. } = *interaction;
        Self { incoming, normal, front: points.front(at), ior: points.fuzz_or_ior.get(at), color: interaction.color() }
    }

    #[inline(always)]
    fn evaluate(&self, _: Vector<W>) -> (Vector<W>, Float<W>) {
        let zero = self.ior.w().splat(0.0);
        (Vector::all(zero), zero)
    }

    #[inline(always)]
    fn sample(&self, [random, _]: [Float<W>; 2], _: Sampler<W>) -> BsdfSample<W> {
        let w = random.w();
        let inverse = 1.0 / self.ior;
        let eta = self.front.select(self.ior, inverse);
        let per_eta = self.front.select(inverse, self.ior);
        let fresnel = Fresnel::new(-self.incoming.dot(self.normal), eta);
        let passes = random.ge(fresnel.reflectance);
        let one = Vector::all(w.splat(1.0));
        let refracted = fresnel.refract(self.incoming, self.normal) * per_eta;
        // Radiance is denser by eta² where rays crowd together. A shape's own colour tints it once, on the way in.
        let weight = self.front.select(self.color, one) * per_eta.squared();
        BsdfSample {
            direction: passes.select(refracted, self.incoming.reflected(self.normal)),
            weight: passes.select(weight, one),
            pdf: w.splat(0.0),
            entered: one.x.replace(passes ^ !self.front, self.ior),
        }
    }
}
