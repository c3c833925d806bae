//! A floor that shows only the shadows on it.
//!
//! A path that sees the floor, directly or through glass, starts anew there on a white matt surface. Its own light samples
//! and its own bounce tell what would arrive if nothing were in their way, so where nothing is, the two are equal and
//! there is no noise. After Heitz and others, "Combining Analytic Direct Illumination and Stochastic Shadows". To all
//! other paths the floor is what it is made of.

use super::{
    Integrator,
    layers::FirstHits,
    renderer::Pass,
    wave::{Paths, Shadows, Wave},
};
use crate::{
    math::{Vector, WAVE, Width, kernel},
    shading::{Kind, MaterialTag},
    stage::{Rgb, color::luminance},
    world::Floor,
};
use bytemuck::{Pod, Zeroable};

// Only a light sample knows the light behind what blocks it, so those get all the weight. These densities see to that.
const SURE_PDF: f32 = 1e15;
const UNLIKELY_PDF: f32 = 1e-6;
/// A path brings at most this many times its open light, or one caustic would wipe out the shadow around it.
const MOST_GAIN: f32 = 16.0;

/// A pixel's sums over those of its paths that see the floor. Stored files depend on their order.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shadow {
    /// How many they are. One that came through glass counts for what that lets through, here and in the others.
    pub paths: f64,
    /// The luminance of the light that the floor would get with nothing on it.
    pub open: f64,
    /// How much less it does get.
    pub taken: f64,
    /// Each path's square of that, over its open light.
    squares: f64,
}

/// A path that has seen the floor.
#[derive(Clone, Copy)]
struct Caught {
    /// The radiance that it gathered before.
    seen: Rgb,
    /// How much of the page behind the picture shows along it.
    passed: Rgb,
    /// As in [`Shadow`].
    open: f32,
    taken: f32,
}

/// The paths of a wave that see the floor. It is empty unless the floor catches shadows.
#[derive(Default)]
pub(super) struct ShadowCatcher {
    /// By the paths' numbers.
    caught: Vec<Option<Caught>>,
    /// The places in the wave of those that are on the floor at this bounce, and the densities of their light samples.
    arrivals: Vec<(usize, f32)>,
    /// As [`Floor::lift`] gives them.
    lifts: Vec<f32>,
}

impl Shadow {
    /// The variance of the share that is taken from one path. Of a single one, all may be noise.
    pub fn variance(&self) -> f64 {
        if self.open <= 0.0 {
            return 0.0;
        }
        let share = self.taken / self.open;
        let mean_square = self.squares / self.open;
        if self.paths < 2.0 {
            return mean_square;
        }
        (mean_square - share * share).max(0.0) * self.paths / (self.paths - 1.0)
    }
}

impl Pass<'_> {
    /// The floor, if it is to show only shadows.
    pub(super) fn shadow_catcher(&self) -> Option<&Floor> {
        self.renderer.shadow_catcher(self.planes)
    }
}

impl ShadowCatcher {
    /// Makes ready for new camera rays.
    pub fn start(&mut self, pass: &Pass, paths: &mut Paths) {
        self.caught.clear();
        self.arrivals.clear();
        if let Some(floor) = pass.shadow_catcher() {
            self.caught.resize(WAVE, None);
            floor.lift(&mut paths.rays, &pass.lens, &mut self.lifts);
        }
    }

    /// Lets the light samples that are about to be weighed count in full.
    pub fn favor_light_samples(&mut self, shadows: &mut Shadows) {
        for (path, pdf) in &mut self.arrivals {
            *pdf = shadows.pdf.one(*path);
            shadows.pdf.0[*path] = SURE_PDF.to_bits();
        }
    }

    /// Counts the light of those samples, once they are weighed and before anything dims them.
    pub fn count_light_samples(&mut self, paths: &Paths, shadows: &mut Shadows) {
        for &(path, pdf) in &self.arrivals {
            shadows.pdf.0[path] = pdf.to_bits();
            add_open(&mut self.caught[paths.number.0[path] as usize], shadows.light.one(path));
        }
    }

    /// Adds the `paths` with these numbers to a pixel's `sums`.
    pub fn add_to(&self, sums: &mut Shadow, paths: std::ops::Range<usize>) {
        for caught in self.caught.get(paths).into_iter().flatten().flatten() {
            let weight = f64::from(caught.passed.min_element());
            let open = f64::from(caught.open);
            let taken = f64::from(caught.taken);
            sums.paths += weight;
            if open > 0.0 && open.is_finite() {
                sums.open += weight * open;
                sums.taken += weight * taken;
                sums.squares += weight * taken * taken / open;
            }
        }
    }
}

fn add_open(caught: &mut Option<Caught>, light: Rgb) {
    caught.iter_mut().for_each(|caught| caught.open += luminance(light));
}

impl Wave {
    /// Starts anew the paths that have just come to see the `floor`.
    pub(super) fn catch_at_floor<W: Width>(&mut self, w: W, pass: &Pass, floor: &Floor, bounce: u32) {
        let paths = &mut *self.paths;
        let points = &mut *self.points;
        let catcher = &mut self.catcher;
        let is_behind_glass = bounce > 1;
        catcher.arrivals.clear();
        if is_behind_glass && !pass.hides_sky_behind_glass() {
            return;
        }
        let arrivals = &mut catcher.arrivals;
        let seeing = &*paths;
        kernel!(w, {
            for at in w.groups(seeing.rays.count) {
                let is_seen = seeing.sight.get(at).gt(0.0) | w.mask(!is_behind_glass);
                let arrives = at.within(seeing.rays.count) & seeing.rays.shape.uint(at).eq(floor.shape) & is_seen;
                let matt = MaterialTag::with_kind(points.material.uint(at) & MaterialTag::INDEX, Kind::Diffuse);
                points.material.set_uint_where(at, arrives, matt);
                points.color.set_where(at, arrives, Vector::all(w.splat(1.0)));
                arrivals.extend(arrives.lanes().map(|lane| (at.index() + lane, 0.0)));
            }
        });
        let gathers = pass.gathers();
        let is_occlusion = matches!(pass.renderer.settings.integrator, Integrator::AmbientOcclusion { .. });
        for &(path, _) in &catcher.arrivals {
            catcher.caught[paths.number.0[path] as usize] = Some(Caught {
                seen: if gathers { paths.radiance.one(path) } else { Rgb::ZERO },
                passed: paths.throughput.one(path) * if is_behind_glass { paths.sight.one(path) } else { 1.0 },
                open: if is_occlusion { luminance(Rgb::ONE) } else { 0.0 },
                taken: 0.0,
            });
            paths.radiance.set_one(path, Rgb::ZERO);
            paths.throughput.set_one(path, Rgb::ONE);
            paths.sight.0[path] = 0;
        }
        if bounce == 1 && pass.planes.layers {
            for (hit, lift) in self.first_hits.iter_mut().zip(&catcher.lifts) {
                hit.move_back(lift / pass.renderer.world.space.scale as f32);
            }
            for &(path, _) in &catcher.arrivals {
                self.first_hits[paths.number.0[path] as usize] = FirstHits::default();
            }
        }
    }

    /// Counts the sky that lies along the bounces from the floor, whatever is in their way.
    pub(super) fn count_open_sky<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32) {
        if self.catcher.arrivals.is_empty() {
            return;
        }
        for &(path, _) in &self.catcher.arrivals {
            // Without lights the densities are not kept up, and must stay alike.
            self.paths.pdf.0[path] = if pass.gathers() { UNLIKELY_PDF.to_bits() } else { 0 };
            self.paths.sun_pdf.0[path] = UNLIKELY_PDF.to_bits();
        }
        self.look_at_sky(w, pass, bounce + 1);
        for &(path, _) in self.catcher.arrivals.iter().filter(|(path, _)| self.paths.rays.distance.one(*path) >= 0.0) {
            let light = self.paths.throughput.one(path) * self.shadows.light.one(path);
            add_open(&mut self.catcher.caught[self.paths.number.0[path] as usize], light);
        }
    }

    /// Takes the floor's light out of the finished paths, which then uncover the page as those that escape do.
    pub(super) fn release_from_floor(&mut self) {
        let finished = &mut *self.finished;
        for index in 0..finished.count {
            let number = finished.number.0[index] as usize;
            let Some(caught) = &mut self.catcher.caught[number] else { continue };
            let arrived = luminance(finished.radiance.one(index)).max(0.0).min(MOST_GAIN * caught.open);
            caught.taken = caught.open - arrived;
            let lit = if caught.taken > 0.0 { arrived / caught.open } else { 1.0 };
            let clear = caught.passed.min_element();
            finished.radiance.set_one(index, caught.seen + (caught.passed - clear) * lit);
            self.covered.0[number] = (1.0 - clear).to_bits();
            self.guides.forget(number);
        }
    }
}
