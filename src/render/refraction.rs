//! Corrects the light along a straight shadow ray for the refraction of flat, parallel faces of glass.

use crate::{
    math::{Float, Mask, Vector, Width},
    shading::{bsdf::Fresnel, lights::FAR},
};

/// Newton's method starts from the straight line, and needs the most steps for a lamp just above water.
const STEPS: usize = 8;

/// A straight way from a point to a light, through layers of air and of one glass.
#[derive(Clone, Copy)]
pub(super) struct Layers<W: Width> {
    pub direction: Vector<W>,
    pub length: Float<W>,
    /// How much of that lies in glass.
    pub in_glass: Float<W>,
    /// The normal of the faces, on the side of the point.
    pub normal: Vector<W>,
    /// Above 1.
    pub ior: Float<W>,
    pub starts_inside: Mask<W>,
    pub ends_inside: Mask<W>,
}

impl<W: Width> Layers<W> {
    /// The direction from which the refracted light truly arrives, and its irradiance over that of the straight way.
    #[inline(always)]
    pub fn refract(&self) -> (Vector<W>, Float<W>) {
        let Self { direction, length, in_glass, normal, ior, starts_inside, ends_inside } = *self;
        let one = length.w().splat(1.0);
        let cosine = (-direction.dot(normal)).max(1e-4);
        let sideways = direction.along(normal, cosine);
        let sine = sideways.length().max(1e-9);
        // The thicknesses, for a length of 1. A sun has only air.
        let is_sun = length.gt(0.5 * FAR);
        let glass = (in_glass / length).only(!is_sun) * cosine;
        let air = (cosine - glass).max(1e-6);

        // Find the tangent in air at which the layers together carry the light `sine` aside.
        let mut tangent = sine / cosine;
        let mut slowing = one;
        let mut spread = one;
        for step in 0..=STEPS {
            // The tangent in glass over that in air.
            slowing = 1.0 / (ior.squared() - 1.0).mul_add(tangent.squared(), ior.squared()).sqrt();
            spread = (ior * slowing).squared().mul_add(slowing * glass, air);
            if step < STEPS {
                tangent = (tangent + (sine - tangent * slowing.mul_add(glass, air)) / spread).min(1e4);
            }
        }
        let in_air = 1.0 / tangent.mul_add(tangent, 1.0).sqrt();
        let fresnel = Fresnel::new(in_air, ior);
        let inside = fresnel.refracted_cosine(ior);

        // The irradiance on a parallel plane: the solid angle at the light that falls on a unit of its area.
        let of_point = in_air.squared() * in_air / (slowing.mul_add(glass, air) * spread);
        let of_point = of_point.replace(ends_inside, of_point * in_air / (ior.squared() * inside));
        let arriving = starts_inside.select(inside, in_air);
        let passage = (1.0 - fresnel.reflectance) / (1.0 - Fresnel::new(cosine, ior).reflectance).max(1e-6);
        let passage = (starts_inside ^ ends_inside).select(passage, passage.squared());
        let arrival = (normal * -arriving).along(sideways, arriving.complement_squared().sqrt() / sine);
        (arrival, is_sun.select(in_air, of_point) / arriving * passage)
    }
}
