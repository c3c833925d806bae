//! Takes the light of suns and points through clear glass.
//!
//! Bounces seldom find so small a light, so its shadow ray goes straight on, and is dimmed and corrected as for flat
//! panes. That leaves the light behind curved glass unfocused; a wide sun's is left to the bounces there.
//! [`Paths::sun_pdf`] keeps bounces from counting the same light again.
//!
//! [`Paths::sun_pdf`]: super::wave::Paths::sun_pdf

use super::{
    direct::Source,
    refraction::Layers,
    renderer::Pass,
    wave::{Shadows, Wave},
};
use crate::{
    bvh::{NO_HIT, Query},
    math::{At, Column, Column3, Float, Mask, Vector, Width, kernel},
    shading::{
        Kind, MaterialTag, Points, are_parallel,
        bsdf::{Fresnel, Interaction},
        lights::{FAR, Sun},
    },
};
use bytemuck::zeroed_box;

/// A shadow ray that meets more surfaces of glass than this counts as blocked.
const MOST_SURFACES: usize = 64;

/// Shadow rays on their way through glass.
pub(super) struct Panes {
    points: Box<Points>,
    /// The whole length of each ray; negative if glass stops it.
    pub length: Box<Column>,
    /// How much of that is still to go.
    left: Box<Column>,
    /// How much of it has been in glass.
    in_glass: Box<Column>,
    /// The index of the solids so far; 1 before the first, and 0 once they are not all flat and parallel.
    ior: Box<Column>,
    /// 1 if it starts in glass.
    starts_inside: Box<Column>,
    /// That of the last face.
    normal: Box<Column3>,
    /// The share of light going back along the ray that the faces so far would return.
    reflectance: Box<Column3>,
}

/// Whether a small light's way past these points was counted by the shadow ray of the surface that the path came
/// from, which gave it `sun_pdf`. The camera has no such ray, and sees these lights only in highlights.
#[inline(always)]
pub(super) fn is_counted_earlier<W: Width>(points: &Points, at: At<W>, crosses: Mask<W>, sun_pdf: Float<W>) -> Mask<W> {
    points.is_clear(at) & (crosses | points.is_inner_face(at) | points.is_all_glass(at) & !sun_pdf.eq(0.0))
}

impl Wave {
    /// Tells each shadow ray what it starts inside, and drops those through glass whose light is counted elsewhere.
    pub(super) fn start_shadows_at_glass<W: Width>(&mut self, w: W, pass: &Pass, source: Source) {
        let Self { paths, points, shadows, traced, .. } = self;
        let mut panes = self.panes.as_mut().filter(|_| source.has_small_lights());
        let tracks_interior = pass.tracks_interior();
        let is_sun = matches!(source, Source::Suns(_));
        let is_behind_backdrop = pass.hides_sky_behind_glass() && !matches!(source, Source::Lamps(_));
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                let crosses = (shadows.rays.origin.get(at) - points.point.get(at)).dot(points.normal.get(at)).lt(0.0);
                let distance = shadows.rays.distance.get(at);
                let mut dropped =
                    w.mask(is_behind_backdrop) & crosses & points.transmits(at) & paths.sight.get(at).gt(0.0);
                if tracks_interior {
                    shadows.interior.copy(at, &paths.interior);
                    shadows.interior.cross(at, points, crosses);
                }
                if let Some(panes) = &mut panes {
                    let is_small = w.mask(is_sun) | shadows.pdf.get(at).eq(f32::INFINITY);
                    dropped = dropped | is_small & is_counted_earlier(points, at, crosses, paths.sun_pdf.get(at));
                    panes.length.set(at, (is_small & !dropped).select(distance, w.splat(-1.0)));
                }
                shadows.rays.distance.set_where(at, dropped, w.splat(-1.0));
                shadows.light.set_where(at, dropped, Vector::all(w.splat(0.0)));
                *traced -= (dropped & distance.ge(0.0)).count() as u64;
            }
        });
    }

    /// Sends the shadow rays that were blocked on again, and adds the light of those that meet only clear glass.
    pub(super) fn add_light_through_glass<W: Width>(&mut self, w: W, pass: &Pass, source: Source) {
        let Self { paths, points, shadows, panes: Some(panes), tracer, alpha_random, .. } = self else { return };
        let paths = &mut **paths;
        let shadows = &mut **shadows;
        let panes = &mut *panes;
        let world = pass.renderer.world;
        let count = paths.rays.count;
        let points = &**points;
        let is_sun = matches!(source, Source::Suns(_));
        let mut going = {
            let shadows = &mut *shadows;
            let panes = &mut *panes;
            kernel!(w, {
                let mut going = 0;
                for at in w.groups(count) {
                    let length = panes.length.get(at);
                    let blocked = at.within(count) & !shadows.rays.shape.uint(at).eq(NO_HIT) & length.ge(0.0);
                    shadows.rays.distance.set(at, blocked.select(length, w.splat(-1.0)));
                    panes.left.set(at, length);
                    panes.in_glass.set(at, w.splat(0.0));
                    panes.ior.set(at, w.splat(1.0));
                    panes.starts_inside.set(at, w.splat(1.0).only(!shadows.interior.innermost(at).eq(0)));
                    panes.normal.set(at, Vector::all(w.splat(0.0)));
                    panes.reflectance.set(at, Vector::all(w.splat(0.0)));
                    going += blocked.count();
                }
                going
            })
        };
        for _ in 0..=MOST_SURFACES {
            if going == 0 {
                break;
            }
            self.traced += going as u64;
            world.trace(
                w,
                &mut shadows.rays,
                tracer,
                Query::Nearest,
                None,
                pass.filter(alpha_random, &shadows.interior),
            );
            world.shade_points(w, &shadows.rays, &mut panes.points, tracer);
            let paths = &mut *paths;
            let shadows = &mut *shadows;
            let panes = &mut *panes;
            going = kernel!(w, {
                let mut going = 0;
                for at in w.groups(count) {
                    let distance = shadows.rays.distance.get(at);
                    let traced = at.within(count) & distance.ge(0.0);
                    if !traced.any() {
                        continue;
                    }
                    let direction = shadows.rays.direction.get(at);
                    let arrives = traced & shadows.rays.shape.uint(at).eq(NO_HIT);
                    let light = shadows.light.get(at) * panes.segment(pass, at, shadows, traced, arrives);
                    let mut arrived = light.only(arrives);
                    let is_wide = w.mask(is_sun) & Sun::is_wide_by(shadows.pdf.get(at));
                    arrived = arrived.only(!is_wide | shadows.interior.is_undeviated(at));
                    let is_refracted = arrives & !is_wide & panes.ior.get(at).gt(1.0);
                    if is_refracted.any() {
                        arrived = is_refracted.select(arrived * panes.correction(pass, at, shadows, points), arrived);
                    }
                    paths.radiance.set(at, paths.radiance.get(at) + arrived);

                    let mut passes = traced & !arrives & panes.points.is_clear(at) & light.max_component().gt(0.0);
                    if is_wide.any() {
                        shadows.interior.deviate(at, &panes.points, panes.normal.get(at), passes, passes);
                        passes = passes & (!is_wide | shadows.interior.may_straighten(at));
                    }
                    let left = (panes.left.get(at) - distance).max(0.0);
                    panes.left.set(at, left);
                    shadows.interior.cross(at, &panes.points, passes);
                    shadows.light.set(at, light);
                    shadows.rays.origin.set(at, panes.points.spawn_origin(at, direction));
                    shadows.rays.distance.set(at, passes.select(left, w.splat(-1.0)));
                    going += passes.count();
                }
                going
            });
        }
    }
}

impl Panes {
    pub fn new(pass: &Pass) -> Self {
        let points = pass.renderer.world.materials.new_points();
        Self {
            points,
            length: zeroed_box(),
            left: zeroed_box(),
            in_glass: zeroed_box(),
            ior: zeroed_box(),
            starts_inside: zeroed_box(),
            normal: zeroed_box(),
            reflectance: zeroed_box(),
        }
    }

    /// The share of light that is left at the end of each ray, and behind the surface there unless it `arrives`.
    #[inline(always)]
    fn segment<W: Width>(
        &mut self,
        pass: &Pass,
        at: At<W>,
        shadows: &Shadows,
        traced: Mask<W>,
        arrives: Mask<W>,
    ) -> Vector<W> {
        let world = pass.renderer.world;
        let points = &self.points;
        let distance = shadows.rays.distance.get(at);
        let meets = traced & !arrives;
        let one = Vector::all(at.w.splat(1.0));
        let ior = points.index_of_refraction(at);
        let normal = points.normal_to_shade(at, world.features.smooth);
        // The straight ray has the direction that light has outside the glass, at the far face as at the near one.
        let cosine = shadows.rays.direction.get(at).dot(normal).abs();
        let fresnel = Fresnel::new(cosine, ior);
        let inside = shadows.interior.innermost(at);
        let is_solid = meets & points.is_solid(at);

        let distance = distance.only(traced & distance.lt(0.5 * FAR));
        let bent = distance * cosine / fresnel.refracted_cosine(ior).max(1e-6);
        let kept = world.materials.transmittance(inside, distance.replace(is_solid & !points.front(at), bent));
        self.in_glass.set(at, self.in_glass.get(at) + distance.only(!inside.eq(0)));

        let last = self.normal.get(at);
        let is_parallel = are_parallel(last, normal) | last.length_squared().eq(0.0);
        let is_flat = world.is_flat(shadows.rays.shape.uint(at)) & are_parallel(normal, points.normal.get(at));
        let so_far = self.ior.get(at);
        self.ior.set_where(at, meets, so_far.replace(is_solid, ior).only(so_far.gt(0.0) & is_parallel & is_flat));
        self.normal.set_where(at, meets, normal);

        // Light also gets through parallel faces after going back and forth between them.
        let reflectance = points.glass_reflectance(at, fresnel.reflectance);
        let own = reflectance.only(points.is_all_glass(at));
        let behind = (self.reflectance.get(at) * kept * kept).only(is_parallel);
        let surface = Interaction::new(points, at, meets, shadows.rays.direction.get(at), world.features.smooth);
        let passage = surface.through_layers(points.transmitted_color(at) * (1.0 - reflectance));
        let with_returns = passage * (one - behind * own).inverse();
        self.reflectance.set(at, Vector::all(own) + with_returns * passage * behind);
        kept * arrives.select(one, with_returns)
    }

    /// The factor on the light of a ray that has arrived at its lamp, for the way that refraction truly takes.
    #[inline(always)]
    fn correction<W: Width>(&self, pass: &Pass, at: At<W>, shadows: &Shadows, lit: &Points) -> Float<W> {
        let direction = shadows.rays.direction.get(at);
        let ior = self.ior.get(at);
        let layers = Layers {
            direction,
            length: self.length.get(at),
            in_glass: self.in_glass.get(at),
            normal: self.normal.get(at),
            ior,
            starts_inside: self.starts_inside.get(at).gt(0.0),
            ends_inside: !shadows.interior.innermost(at).eq(0),
        };
        let (arrival, irradiance) = layers.refract();
        // The surface was weighed for the straight way. For a diffuse one, only the cosine differs.
        let normal = lit.normal_to_shade(at, pass.renderer.world.features.smooth);
        let slant = (arrival.dot(normal) / direction.dot(normal)).clamp(0.0, 1e4);
        let slant = slant.replace(MaterialTag::is(lit.material.uint(at), Kind::Isotropic), 1.0);
        (irradiance * slant).max(0.0)
    }
}
