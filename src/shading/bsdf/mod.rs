//! How light scatters at a point: one file for each kind of material.

mod diffuse;
mod glass;
mod isotropic;
mod metal;
mod principled;

pub(crate) use diffuse::cosine_direction;
pub(crate) use glass::Fresnel;
pub(super) use principled::{mean_coat_passage, tint_of_one_face};

use super::{Dimension, Kind, MaterialTag, Points, Sampler};
use crate::math::{At, Float, Mask, Uint, Vector, Width};

/// A ray grazes a surface if its cosine with the normal is below this.
const GRAZING: f32 = 0.05;

/// A kind of material at a group of points.
trait Bsdf<W: Width> {
    const KIND: Kind;

    fn new(interaction: &Interaction<W>) -> Self;

    /// The share of radiance from `direction` that goes back along the ray, per solid angle and with its
    /// cosine; and the density with which [`Self::sample`] picks that direction. Mirrors give zeros.
    fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>);

    /// Picks a direction from two uniform numbers, and any more that it draws.
    fn sample(&self, random: [Float<W>; 2], sampler: Sampler<W>) -> BsdfSample<W>;
}

/// A group of rays that have reached points.
pub(crate) struct Interaction<'a, W: Width> {
    points: &'a Points,
    at: At<W>,
    /// The way that the ray was going.
    incoming: Vector<W>,
    /// The shading normal, on the ray's side.
    normal: Vector<W>,
    /// Whether the world has shading normals at all.
    smooth: bool,
    tags: Uint<W>,
}

/// The next segment of a path.
#[derive(Clone, Copy)]
pub(crate) struct BsdfSample<W: Width> {
    pub direction: Vector<W>,
    /// What the path's throughput is multiplied by; zero if it ends here.
    pub weight: Vector<W>,
    /// The density of `direction`; zero if no light sample could have found it.
    pub pdf: Float<W>,
    /// The material's index of refraction if the ray goes on inside it; otherwise 1.
    pub entered: Float<W>,
}

/// Runs `$body` with each kind of material that some lane has, and the mask of those lanes.
macro_rules! for_each_kind {
    ($interaction:expr, $bsdf:ident, $mask:ident => $body:block) => {
        for_each_kind!(@ $interaction, $bsdf, $mask, $body,
            diffuse::Diffuse<W>, metal::Metal<W>, glass::Glass<W>, principled::Principled<W>, isotropic::Isotropic<W>)
    };
    (@ $interaction:expr, $bsdf:ident, $mask:ident, $body:block, $($Kind:ty),*) => {
        $(let $mask = MaterialTag::is($interaction.tags, <$Kind>::KIND);
        if $mask.any() {
            let $bsdf = <$Kind>::new($interaction);
            $body
        })*
    };
}

impl<'a, W: Width> Interaction<'a, W> {
    /// The lanes of `mask` at `at`. With `smooth`, [`Points::shading_normal`] is filled in.
    #[inline(always)]
    pub fn new(points: &'a Points, at: At<W>, mask: Mask<W>, incoming: Vector<W>, smooth: bool) -> Self {
        let tags = points.material.uint(at).only(mask);
        let mut normal = points.normal.get(at);
        if smooth {
            // Turn the shading normal back until the mirror direction clears the real surface.
            let shading = points.shading_normal.get(at);
            let mirrored = incoming.reflected(shading);
            let lacking = (-incoming.dot(normal)).min(GRAZING) - mirrored.dot(normal);
            let bent = (mirrored.along(normal, lacking).normalized() - incoming).normalized();
            normal = (lacking.gt(0.0) & !MaterialTag::is(tags, Kind::Diffuse)).select(bent, shading);
        }
        Self { points, at, incoming, normal, smooth, tags }
    }

    /// As [`Bsdf::evaluate`], for whichever material each lane has.
    #[inline(always)]
    pub fn evaluate(&self, direction: Vector<W>) -> (Vector<W>, Float<W>) {
        let mut value = Vector::all(self.at.w.splat(0.0));
        let mut pdf = self.at.w.splat(0.0);
        for_each_kind!(self, bsdf, mask => {
            let (own_value, own_pdf) = bsdf.evaluate(direction);
            value = mask.select(own_value, value);
            pdf = mask.select(own_pdf, pdf);
        });
        (value, pdf)
    }

    /// As [`Bsdf::sample`], for whichever material each lane has.
    #[inline(always)]
    pub fn sample(&self, sampler: Sampler<W>) -> BsdfSample<W> {
        let random = sampler.pair(Dimension::Direction);
        let zero = self.at.w.splat(0.0);
        let mut bounce = BsdfSample::reflected(self.normal, Vector::all(zero), zero);
        for_each_kind!(self, bsdf, mask => {
            let own = bsdf.sample(random, sampler);
            bounce = BsdfSample {
                direction: mask.select(own.direction, bounce.direction),
                weight: mask.select(own.weight, bounce.weight),
                pdf: mask.select(own.pdf, bounce.pdf),
                entered: mask.select(own.entered, bounce.entered),
            };
        });
        bounce
    }

    /// Where a ray in `direction` starts, and whether that is on the other side of the surface.
    ///
    /// The shading normal decides the side, so no light leaks through a surface and none is lost in it. A ray that
    /// grazes a flat triangle starts from the curved surface above, and so clears the mesh; after Hanika, "Hacking
    /// the Shadow Terminator". One that still meets the triangle is scattered there again.
    #[inline(always)]
    pub fn spawn(&self, direction: Vector<W>) -> (Vector<W>, Mask<W>) {
        let Self { points, at, .. } = *self;
        let crosses = direction.dot(self.normal).lt(0.0);
        if !self.smooth {
            return (points.spawn_origin(at, direction), crosses);
        }
        let normal = points.normal.get(at);
        let error_bound = points.error_bound.get(at).abs();
        let grazing = direction.dot(normal).mul_add(-1.0 / GRAZING, 1.0).clamp(0.0, 1.0);
        (
            points
                .point
                .get(at)
                .along(normal, crosses.select(-error_bound, points.bulge.get(at).mul_add(grazing, error_bound))),
            crosses,
        )
    }

    #[inline(always)]
    fn color(&self) -> Vector<W> {
        self.points.color.get(self.at)
    }
}

impl<W: Width> BsdfSample<W> {
    #[inline(always)]
    fn reflected(direction: Vector<W>, weight: Vector<W>, pdf: Float<W>) -> Self {
        Self { direction, weight, pdf, entered: pdf.w().splat(1.0) }
    }
}
