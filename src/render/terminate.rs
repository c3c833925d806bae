//! Takes out the paths that have ended, so that the rest fill their lanes.

use super::{
    Integrator,
    renderer::Pass,
    wave::{Finished, Paths, Wave},
};
use crate::{
    bvh::NO_HIT,
    math::{At, Column, Mask, Vector, Width, kernel},
    shading::lights::mis_weight,
};

impl Wave {
    /// Ends the paths that hit nothing, with the light of the sky for those that were still going.
    pub(super) fn terminate_escaped<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32) {
        if bounce == 1 && pass.planes.layers {
            self.record_misses(w, pass);
        }
        let paths = &mut *self.paths;
        let finished = &mut *self.finished;
        let covered = &mut *self.covered;
        let features = pass.renderer.world.features;
        let gathers = pass.gathers();
        let behind_glass = bounce > 1 && pass.hides_sky_behind_glass();
        let tracks_interior = pass.tracks_interior();
        let has_lines_of_sight = pass.has_lines_of_sight();
        kernel!(w, {
            let count = paths.rays.count;
            let mut kept = 0;
            for at in w.groups(count) {
                let missed = paths.rays.shape.uint(at).eq(NO_HIT);
                let ends = at.within(count) & missed;
                let goes_on = at.within(count) & !missed;
                if bounce == 1 && pass.planes.alpha {
                    // A path through a translucent part uncovers as much as it weighs.
                    covered.set(at, 1.0 - paths.throughput.0[0].get(at).only(!goes_on));
                }
                if ends.any() {
                    let escaped = ends & paths.rays.distance.get(at).ge(0.0) & w.mask(bounce > 1 || !pass.planes.alpha);
                    let mut sky = (paths.throughput.get(at) * pass.sky(paths, at, bounce)).only(escaped);
                    if behind_glass {
                        let is_seen = escaped & paths.sight.get(at).gt(0.0);
                        sky = is_seen.select(pass.show_behind_glass(paths, at, is_seen, covered), sky);
                    }
                    finished.add(paths, at, if gathers { paths.radiance.get(at) + sky } else { sky }, ends);
                }
                if kept < at.index() || ends.any() {
                    let to = w.at(kept);
                    let rays = &mut paths.rays;
                    for column in [&mut rays.origin, &mut rays.direction, &mut paths.throughput] {
                        column.compact(at, to, goes_on);
                    }
                    for column in [
                        &mut rays.distance,
                        &mut rays.shape,
                        &mut paths.number,
                        &mut paths.key,
                        &mut paths.reversed_index,
                    ] {
                        column.compact(at, to, goes_on);
                    }
                    if gathers {
                        paths.radiance.compact(at, to, goes_on);
                        paths.pdf.compact(at, to, goes_on);
                    }
                    if tracks_interior {
                        paths.interior.compact(at, to, goes_on);
                    }
                    let optional = [
                        (features.instanced, &mut rays.instance),
                        (features.moving, &mut rays.time),
                        (features.translucent, &mut rays.opacity_threshold),
                        (tracks_interior, &mut paths.sun_pdf),
                        (has_lines_of_sight, &mut paths.sight),
                    ];
                    for (used, column) in optional {
                        if used {
                            column.compact(at, to, goes_on);
                        }
                    }
                }
                kept += goes_on.count();
            }
            paths.rays.count = kept;
        });
    }

    /// Puts the sky along each path's ray, whatever that hits, in the place of its shadow ray's light.
    pub(super) fn look_at_sky<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32) {
        let paths = &*self.paths;
        let light = &mut self.shadows.light;
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                light.set(at, pass.sky(paths, at, bounce));
            }
        });
    }

    /// Ends all the paths that are left.
    pub(super) fn terminate_rest<W: Width>(&mut self, w: W, pass: &Pass) {
        let paths = &*self.paths;
        let finished = &mut *self.finished;
        let gathers = pass.gathers();
        kernel!(w, {
            for at in w.groups(paths.rays.count) {
                finished.add(paths, at, paths.radiance.get(at).only(w.mask(gathers)), at.within(paths.rays.count));
            }
        });
    }
}

impl Finished {
    #[inline(always)]
    fn add<W: Width>(&mut self, paths: &Paths, at: At<W>, radiance: Vector<W>, mask: Mask<W>) {
        self.number.pack(at.w.at(self.count), paths.number.uint(at), mask);
        self.radiance.pack(at.w.at(self.count), radiance, mask);
        self.count += mask.count();
    }
}

impl Pass<'_> {
    /// What the paths that came straight through glass show of the backdrop. With alpha, they uncover it instead.
    #[inline(always)]
    fn show_behind_glass<W: Width>(&self, paths: &Paths, at: At<W>, mask: Mask<W>, covered: &mut Column) -> Vector<W> {
        let passed = paths.throughput.get(at) * paths.sight.get(at);
        if !self.planes.alpha {
            return passed * Vector::splat(at.w, self.renderer.world.backdrop.unwrap_or_default());
        }
        // One alpha cannot tint. With the rest as colour, the picture is right on a white page.
        let clear = passed.min_component();
        for lane in mask.lanes() {
            covered.0[paths.number.0[at.index() + lane] as usize] = (1.0 - clear.lane(lane)).to_bits();
        }
        passed - Vector::all(clear)
    }

    /// The light from infinity along a group of rays, less the share that shadow rays have counted.
    #[inline(always)]
    fn sky<W: Width>(&self, paths: &Paths, at: At<W>, bounce: u32) -> Vector<W> {
        let renderer = self.renderer;
        let direction = paths.rays.direction.get(at);
        if let (1, Some(backdrop)) = (bounce, renderer.world.backdrop) {
            return Vector::splat(at.w, backdrop);
        }
        let mut radiance = renderer.world.sky.radiance(direction, paths.pdf.get(at), &self.lens.axes);
        for sun in &renderer.suns {
            if sun.has_disc() && renderer.settings.integrator == Integrator::Path {
                let mut pdf = if self.shines_through_glass() { &paths.sun_pdf } else { &paths.pdf }.get(at);
                if self.shines_through_glass() && sun.is_wide() {
                    pdf = pdf.only(paths.interior.is_undeviated(at));
                }
                radiance = radiance.along(sun.radiance(direction), mis_weight(pdf, at.w.splat(sun.pdf())));
            }
        }
        radiance
    }
}
