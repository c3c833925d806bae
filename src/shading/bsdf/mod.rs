//! How light scatters at a point: one file for each kind of material.

mod albedo;
mod clearcoat;
mod diffuse;
mod ggx;
mod glass;
mod isotropic;
mod layered;
mod matt;
mod metal;
mod principled;
mod sheen;
mod specular;

pub(crate) use diffuse::cosine_direction;
pub(crate) use glass::Fresnel;
pub(super) use {albedo::MOST_COAT_ROOT, matt::mean_reflectance, principled::tint_of_one_face, specular::Specular};

use super::{Dimension, Kind, MaterialTag, Points, Sampler};
use crate::math::{At, Float, Mask, Uint, Vector, Width};
use layered::LayeredBsdf;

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
#[derive(Clone, Copy)]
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

/// In the lanes of `mask`, turns the `shading` normal back until the mirror direction clears the real surface.
#[inline(always)]
fn lifted_normal<W: Width>(shading: Vector<W>, normal: Vector<W>, incoming: Vector<W>, mask: Mask<W>) -> Vector<W> {
    let mirrored = incoming.reflected(shading);
    let lacking = (-incoming.dot(normal)).min(GRAZING) - mirrored.dot(normal);
    let bent = (mirrored.along(normal, lacking).normalized() - incoming).normalized();
    (lacking.gt(0.0) & mask).select(bent, shading)
}

impl<'a, W: Width> Interaction<'a, W> {
    /// The lanes of `mask` at `at`. With `smooth`, [`Points::shading_normal`] is filled in.
    #[inline(always)]
    pub fn new(points: &'a Points, at: At<W>, mask: Mask<W>, incoming: Vector<W>, smooth: bool) -> Self {
        let tags = points.material.uint(at).only(mask);
        let mut normal = points.normal.get(at);
        if smooth {
            let is_glossy = !MaterialTag::is(tags, Kind::Diffuse);
            normal = lifted_normal(points.shading_normal.get(at), normal, incoming, is_glossy);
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
        match self.layers() {
            Some(layers) => layers.cover(direction, (value, pdf)),
            None => (value, pdf),
        }
    }

    /// As [`Bsdf::sample`], for whichever material each lane has.
    #[inline(always)]
    pub fn sample(&self, sampler: Sampler<W>) -> BsdfSample<W> {
        let random = sampler.pair(Dimension::Direction);
        let zero = self.at.w.splat(0.0);
        let mut bounce = BsdfSample::reflected(self.normal, Vector::all(zero), zero);
        for_each_kind!(self, bsdf, mask => {
            bounce = bounce.replace(mask, bsdf.sample(random, sampler));
        });
        if let Some(layers) = self.layers() {
            // Passed as it is, `bounce` would live in memory, and each `select` above would be a slow masked store.
            let beneath = BsdfSample::reflected(self.normal, Vector::all(zero), zero).replace(layers.mask, bounce);
            bounce = bounce.replace(layers.mask, layers.sample(beneath, random, sampler));
        }
        bounce
    }

    /// What is left of `light` that leaves the surface through its clear coat.
    #[inline(always)]
    pub fn through_clearcoat(&self, light: Vector<W>) -> Vector<W> {
        match self.layers() {
            Some(layers) => light * layers.under_clearcoat,
            None => light,
        }
    }

    /// What is left of `light` that passes its clear coat and its sheen.
    #[inline(always)]
    pub fn through_layers(&self, light: Vector<W>) -> Vector<W> {
        match self.layers() {
            Some(layers) => light * layers.under_both,
            None => light,
        }
    }

    /// Where a ray in `direction` starts, and whether that is on the other side of the surface.
    ///
    /// The shading normal decides the side, so no light leaks through a surface and none is lost in it. A ray that
    /// grazes a flat triangle starts from the curved surface above, and so clears the mesh; after Hanika, "Hacking
    /// the Shadow Terminator". One that still meets the triangle is scattered there again.
    #[inline(always)]
    pub fn spawn(&self, direction: Vector<W>) -> (Vector<W>, Mask<W>) {
        let Self { points, at, .. } = *self;
        let crosses = match points.unbumped_normals() {
            // A clear coat reflects light below the horizon of a bump.
            Some(_) => self.is_transmitted(direction),
            None => direction.dot(self.normal).lt(0.0),
        };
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
    fn is_transmitted(&self, direction: Vector<W>) -> Mask<W> {
        direction.dot(self.normal).lt(0.0) & MaterialTag::has(self.tags, MaterialTag::TRANSMITS)
    }

    #[inline(always)]
    fn layers(&self) -> Option<LayeredBsdf<'a, W>> {
        if self.points.lobes().has_layers() { LayeredBsdf::new(*self) } else { None }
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

    #[inline(always)]
    fn replace(self, mask: Mask<W>, other: Self) -> Self {
        Self {
            direction: mask.select(other.direction, self.direction),
            weight: mask.select(other.weight, self.weight),
            pdf: mask.select(other.pdf, self.pdf),
            entered: mask.select(other.entered, self.entered),
        }
    }
}
