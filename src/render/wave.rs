//! A worker's paths, and the order of the stages that they go through together.

use super::{
    Integrator, guides::PathGuides, layers::FirstHits, panes::Panes, renderer::Pass, shadow_catcher::ShadowCatcher,
};
use crate::{
    bvh::{Beams, Query, Rays},
    math::{At, Column, Column3, WAVE, Width, kernel},
    shading::{Dimension, Interior, Kind, MaterialTag, Points, Sampler},
    world::{Filter, Samplers, Tracer},
};
use bytemuck::{Zeroable, zeroed_box};
use rand_pcg::Pcg64Mcg;

/// Camera rays that walk a tree together.
const BEAM: usize = 128;

/// Some samples of one pixel. A wave's paths are numbered through its runs in order.
pub(super) struct Run {
    pub x: u32,
    pub y: u32,
    pub key: u32,
    pub first: u32,
    pub count: u32,
    /// Where the pixel's sums start in the tile.
    pub offset: usize,
}

/// The paths that are still going, side by side with no gaps.
#[derive(Zeroable)]
#[repr(C)]
pub(super) struct Paths {
    /// Each path's next segment. One whose distance is negative has ended.
    pub rays: Rays,
    pub throughput: Column3,
    /// What the path has gathered, in a world with more lights than the sky.
    pub radiance: Column3,
    /// As [`BsdfSample::pdf`](crate::shading::bsdf::BsdfSample::pdf), in such a world.
    pub pdf: Column,
    /// The same for the light of suns, with [`Pass::shines_through_glass`]. Behind clear glass it is still that of the
    /// last other surface, whose shadow ray went through too. It is negative after an odd number of reflections.
    pub sun_pdf: Column,
    /// With [`Pass::has_lines_of_sight`]: 0 unless the path has met nothing but glass, and only passed it or been
    /// mirrored within. Then it is what undoes the change in radiance that refraction has made. It is negative for
    /// the view in a mirror, where something looks different to the camera than to light.
    pub sight: Column,
    /// With [`Pass::tracks_interior`].
    pub interior: Interior,
    pub number: Column,
    pub key: Column,
    pub reversed_index: Column,
}

/// The paths that have ended, in the order in which they did.
#[derive(Zeroable)]
#[repr(C)]
pub(super) struct Finished {
    pub count: usize,
    pub number: Column,
    pub radiance: Column3,
}

/// A shadow ray for each path, and the light that comes along it if it is free.
#[derive(Zeroable)]
#[repr(C)]
pub(super) struct Shadows {
    pub rays: Rays,
    pub light: Column3,
    pub pdf: Column,
    /// With [`Pass::tracks_interior`].
    pub interior: Interior,
}

pub(super) struct Wave {
    pub generator: Pcg64Mcg,
    pub runs: Vec<Run>,
    pub paths: Box<Paths>,
    pub points: Box<Points>,
    pub shadows: Box<Shadows>,
    /// With [`Pass::shines_through_glass`].
    pub panes: Option<Panes>,
    pub finished: Box<Finished>,
    /// Each path's red, green, blue and a count of 1, by its number.
    pub totals: Vec<[f32; 4]>,
    /// How much of the background each path hides, by its number.
    pub covered: Box<Column>,
    pub first_hits: Vec<FirstHits>,
    pub guides: PathGuides,
    pub catcher: ShadowCatcher,
    /// With translucent parts: how much noisier than it seems each path is, by its number.
    pub noise_factors: Option<Box<Column>>,
    pub alpha_random: Box<Column>,
    pub tracer: Tracer,
    /// The rays traced so far in this wave.
    pub traced: u64,
}

impl Paths {
    #[inline(always)]
    pub fn sampler<W: Width>(&self, at: At<W>, bounce: u32) -> Sampler<W> {
        self.samplers(bounce).at(at)
    }

    #[inline(always)]
    pub fn samplers(&self, bounce: u32) -> Samplers<'_> {
        Samplers { key: &self.key, reversed_index: &self.reversed_index, bounce }
    }
}

impl Pass<'_> {
    /// Whether a path can gather light before it ends.
    #[inline(always)]
    pub(super) fn gathers(&self) -> bool {
        self.sources(1).next().is_some()
            || self.has_glowing_surfaces()
            || self.renderer.settings.integrator != Integrator::Path
    }

    #[inline(always)]
    fn has_glowing_surfaces(&self) -> bool {
        let world = self.renderer.world;
        world.features.uses(MaterialTag::EMITS) || world.materials.has(Kind::Unlit)
    }

    /// Whether there is glass, and a sun or a point to shine through it.
    #[inline(always)]
    pub(super) fn shines_through_glass(&self) -> bool {
        let world = self.renderer.world;
        let has_points = world.lamps.at(1).any(|lamps| lamps.has_points);
        world.features.uses(MaterialTag::TRANSMITS) && (has_points || !self.renderer.suns.is_empty())
    }

    /// What stops rays that are inside the solids of `interior`.
    pub(super) fn filter<'a>(&'a self, alpha_random: &'a Column, interior: &'a Interior) -> Filter<'a> {
        let interior =
            (self.tracks_interior() && self.renderer.settings.integrator == Integrator::Path).then_some(interior);
        Filter {
            alpha_random: Some(alpha_random),
            lens: &self.lens,
            has_cut_outs: self.has_cut_outs,
            interior,
            lines_of_sight: None,
        }
    }

    /// Whether paths know which solids they are inside.
    #[inline(always)]
    pub(super) fn tracks_interior(&self) -> bool {
        self.renderer.world.features.uses(MaterialTag::ABSORBS) || self.shines_through_glass()
    }

    /// Whether glass shows a backdrop or nothing in place of the background.
    #[inline(always)]
    pub(super) fn hides_sky_behind_glass(&self) -> bool {
        let world = self.renderer.world;
        world.features.uses(MaterialTag::TRANSMITS) && (self.planes.alpha || world.backdrop.is_some())
    }

    /// Whether paths know if the camera sees along them.
    #[inline(always)]
    pub(super) fn has_lines_of_sight(&self) -> bool {
        let world = self.renderer.world;
        self.hides_sky_behind_glass() || world.features.uses(MaterialTag::CULLED) || world.materials.has(Kind::Unlit)
    }
}

impl Wave {
    pub fn new(pass: &Pass) -> Self {
        Self {
            generator: Pcg64Mcg::new(0),
            runs: Vec::new(),
            paths: zeroed_box(),
            points: pass.renderer.world.materials.new_points(),
            shadows: zeroed_box(),
            panes: pass.shines_through_glass().then(|| Panes::new(pass)),
            finished: zeroed_box(),
            totals: vec![[0.0; 4]; WAVE],
            covered: zeroed_box(),
            first_hits: Vec::new(),
            guides: PathGuides::default(),
            catcher: ShadowCatcher::default(),
            noise_factors: None,
            alpha_random: zeroed_box(),
            tracer: pass.renderer.world.tracer(),
            traced: 0,
        }
    }

    /// Takes the samples of its runs, adds them to a tile's `sums`, and returns the number of rays traced.
    pub fn run<W: Width>(&mut self, w: W, pass: &Pass, sums: &mut [f64]) -> u64 {
        let world = pass.renderer.world;
        let settings = &pass.renderer.settings;
        self.generate(w, pass);
        self.catcher.start(pass, &mut self.paths);
        for bounce in 1..=settings.max_depth {
            let last = bounce == settings.max_depth || settings.integrator != Integrator::Path;
            // If the last surface can give no light, it only matters whether there is one.
            let blind = last && bounce > 1 && !pass.has_glowing_surfaces();
            self.extend(w, pass, bounce, if blind { Query::Any } else { Query::Nearest });
            self.terminate_escaped(w, pass, bounce);
            if self.paths.rays.count == 0 || blind {
                break;
            }
            world.shade_points(w, &self.paths.rays, &mut self.points, &mut self.tracer);
            if bounce == 1 && pass.planes.layers {
                self.record_first_hits(w, pass);
            }
            if let Some(floor) = pass.shadow_catcher() {
                self.catch_at_floor(w, pass, floor, bounce);
            }
            match settings.integrator {
                Integrator::Path => self.absorb_and_emit(w, pass, bounce),
                Integrator::Normals => self.show_normals(w, pass),
                Integrator::AmbientOcclusion { distance } => self.show_openness(w, pass, distance),
            }
            if world.materials.has(Kind::Unlit) && settings.integrator == Integrator::Path {
                self.show_unlit(w);
            }
            if !last && settings.regularize && bounce > 1 && pass.gathers() && world.materials.has(Kind::Principled) {
                self.regularize(w);
            }
            // Light with hard shadows comes before the guides, so that the noise filter leaves it alone.
            let sources = |are_sharp| {
                pass.sources(bounce).filter(move |(source, _)| !last && source.is_sharp(world) == are_sharp)
            };
            sources(true).for_each(|source| self.add_direct_light(w, pass, bounce, source));
            if pass.planes.guides && settings.integrator != Integrator::Normals {
                self.record_guides(w, pass, bounce);
            }
            if last {
                break;
            }
            sources(false).for_each(|source| self.add_direct_light(w, pass, bounce, source));
            self.scatter(w, pass, bounce);
            self.count_open_sky(w, pass, bounce);
        }
        self.terminate_rest(w, pass);
        self.accumulate(w, pass, sums);
        self.runs.clear();
        std::mem::take(&mut self.traced)
    }

    /// Follows each path's ray to a surface, a collision in a volume, or the sky.
    fn extend<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32, query: Query) {
        let world = pass.renderer.world;
        let starts_translucent = bounce == 1 && world.features.translucent;
        if starts_translucent {
            self.paths.rays.opacity_threshold.0.fill(0);
        }
        self.trace_paths(w, pass, bounce, query);
        if starts_translucent && self.choose_translucent_parts(w, pass) {
            self.trace_paths(w, pass, bounce, query);
        }
        if !world.media.is_empty() {
            self.collide(w, pass, bounce);
        }
    }

    fn trace_paths<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32, query: Query) {
        let world = pass.renderer.world;
        // A beam over many pixels meets too many shapes.
        let beam = if self.runs.len() <= WAVE / 16 { BEAM } else { BEAM / 2 };
        let beams = (bounce == 1).then(|| Beams { rays: beam, waist: pass.lens.waist() });
        self.draw_alpha_random(w, pass, bounce, None);
        let Paths { rays, sight, interior, .. } = &mut *self.paths;
        let mut filter = pass.filter(&self.alpha_random, interior);
        if world.features.uses(MaterialTag::CULLED) && sight.0[..rays.count].iter().any(|&bits| bits << 1 != 0) {
            filter.lines_of_sight = Some(sight);
        }
        world.trace(w, rays, &mut self.tracer, query, beams, filter);
    }

    /// Draws the bits that decide which cut-outs stop each path's ray, or its shadow ray to `source`.
    pub fn draw_alpha_random<W: Width>(&mut self, w: W, pass: &Pass, bounce: u32, source: Option<u32>) {
        let Self { paths, alpha_random, .. } = self;
        if pass.renderer.world.features.uses(MaterialTag::CUT_OUT) {
            kernel!(w, {
                for at in w.groups(paths.rays.count) {
                    alpha_random.set_uint(at, paths.sampler(at, bounce).bits(Dimension::Opacity(source)));
                }
            });
        }
    }
}
