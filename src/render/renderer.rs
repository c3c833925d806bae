//! Hands the tiles of a film to rayon's workers.

use super::{
    Film, Goals, Planes, Settings, Window,
    empty::BlockSet,
    tile::{TileTask, add_backdrop},
    wave::Wave,
};
use crate::{
    Error, ErrorKind, Result, SimdLevel, World, limits,
    shading::{Lens, lights::Sun},
    stage::{Camera, Light, Rgb},
    world::Floor,
};
use std::{
    ops::ControlFlow,
    sync::{
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

/// A world seen through a camera. It renders on the current rayon pool.
pub struct Renderer<'a> {
    pub(super) world: &'a World,
    pub(super) settings: Settings,
    pub(super) camera: Camera,
    pub(super) suns: Vec<Sun>,
    pub(super) simd: SimdLevel,
    /// Each worker's buffers, which it makes when it first needs them.
    waves: Vec<Mutex<Option<Wave>>>,
}

/// How much one call has done so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Progress {
    /// Samples added, over all pixels.
    pub samples: u64,
    /// Camera, bounce and shadow rays traced.
    pub rays: u64,
    /// Whether it was told to stop.
    pub cancelled: bool,
}

/// What the workers of one call share.
pub(super) struct Pass<'a> {
    pub renderer: &'a Renderer<'a>,
    pub size: [u32; 2],
    pub planes: Planes,
    pub lens: Lens,
    /// The same with no aperture, if the film records centres.
    pub pinhole: Option<Lens>,
    /// Whether any ray but the camera's may pass a surface.
    pub has_cut_outs: bool,
    /// The blocks that need no rays, and the value of each of their samples.
    pub backdrop: Option<(BlockSet, Rgb)>,
    /// The tags of the solids that the camera is inside, once a worker has looked.
    pub surroundings: OnceLock<Vec<u32>>,
    watch: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync),
    samples: AtomicU64,
    rays: AtomicU64,
    cancelled: AtomicBool,
}

impl<'a> Renderer<'a> {
    /// Checks the camera and the settings. It is cheap: nothing is built.
    pub fn new(world: &'a World, camera: &Camera, settings: &Settings) -> Result<Self> {
        if !(1..=limits::MAX_DEPTH).contains(&settings.max_depth) {
            return Err(Error::new(format!("paths cannot have {} segments", settings.max_depth))
                .with_kind(ErrorKind::Scene)
                .help(format!("`max_depth` must be from 1 to {}", limits::MAX_DEPTH)));
        }
        Lens::check(camera).map_err(|error| error.with_kind(ErrorKind::Scene))?;
        let [right, up, forward] = camera.axes();
        let suns = world.suns.iter().filter_map(|light| {
            let Light::Sun { direction, irradiance, angle, follows_camera } = *light else { return None };
            let travel =
                if follows_camera { glam::DMat3::from_cols(right, up, -forward) * direction } else { direction };
            Some(Sun::new(-travel.try_normalize()?.as_vec3(), irradiance, angle))
        });
        let waves = (0..rayon::current_num_threads()).map(|_| Mutex::new(None)).collect();
        Ok(Self {
            world,
            settings: *settings,
            camera: *camera,
            suns: suns.collect(),
            simd: SimdLevel::default(),
            waves,
        })
    }

    /// Uses this instruction set in place of the fastest.
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Brings every pixel of `film` up to `samples`.
    pub fn render(&self, film: &mut Film, samples: u32) -> Progress {
        self.render_with(film, |_, _| samples, |_| ControlFlow::Continue(()))
    }

    /// Gives each pixel of `film` as many samples as it needs to be, filtered, as clean as `samples` make it raw.
    ///
    /// If the film has no guides for the filter, that is all of them.
    pub fn render_adaptively(&self, film: &mut Film, samples: u32) -> Progress {
        self.render_planned(film, samples, true, &|_, _| ControlFlow::Continue(()))
    }

    /// As [`Self::render_adaptively`] if it `is_adaptive`, or else as [`Self::render`]. `watch` also gets the samples
    /// that are expected in all.
    pub(crate) fn render_planned(
        &self,
        film: &mut Film,
        samples: u32,
        is_adaptive: bool,
        watch: &(dyn Fn(Progress, u64) -> ControlFlow<()> + Sync),
    ) -> Progress {
        let mut goals = Goals::new(film, samples, is_adaptive);
        // Until the first samples have told how many follow, the most are expected.
        let all = film.window().area() as u64 * u64::from(samples);
        let pilot = self.render_with(film, |x, y| goals.at(x, y), |so_far| watch(so_far, all));
        if pilot.cancelled || !goals.is_adaptive() {
            return pilot;
        }
        goals.plan(self, film);
        let all = goals.total();
        let with_pilot =
            |rest: Progress| Progress { samples: pilot.samples + rest.samples, rays: pilot.rays + rest.rays, ..rest };
        with_pilot(self.render_with(film, |x, y| goals.at(x, y), |so_far| watch(with_pilot(so_far), all)))
    }

    /// Brings the pixel at each `x`, `y` up to `goal(x, y)` samples, leaving alone one that has as many.
    ///
    /// Workers call `watch` after every few milliseconds of work or less, perhaps several at once. When it
    /// breaks, all stop within a wave, and a later call goes on from there.
    pub fn render_with(
        &self,
        film: &mut Film,
        goal: impl Fn(u32, u32) -> u32 + Sync,
        watch: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Progress {
        self.render_tiles(film, &goal, &watch)
    }

    fn lens(&self, film: &Film) -> Lens {
        Lens::new(&self.camera, film.size(), &self.world.space, &self.world.obstacles)
    }

    /// Its camera with no aperture, for a picture of `size`.
    pub(super) fn pinhole(&self, size: [u32; 2]) -> Lens {
        Lens::new(&Camera { aperture: 0.0, ..self.camera }, size, &self.world.space, &self.world.obstacles)
    }

    /// The floor, if a film with these `planes` shows only the shadows on it.
    pub(super) fn shadow_catcher(&self, planes: Planes) -> Option<&Floor> {
        self.world.floor.as_ref().filter(|_| planes.alpha && planes.shadow)
    }

    pub(super) fn empty_blocks(&self, film: &Film) -> Option<BlockSet> {
        BlockSet::empty(self.world, &self.lens(film), film.size(), film.window())
    }

    pub(super) fn blocks_with_thin_shapes(&self, film: &Film) -> BlockSet {
        BlockSet::with_thin_shapes(self.world, &self.lens(film), film.size(), film.window())
    }

    /// The colour that every camera ray that hits nothing adds to a film with these `planes`, if it adds nothing else.
    pub(super) fn plain_backdrop(&self, planes: Planes) -> Option<Rgb> {
        let is_kept =
            |color: &Rgb| color.min_element() >= 0.0 && color.max_element() <= self.settings.clamp.unwrap_or(f32::MAX);
        let color = if planes.alpha { Some(Rgb::ZERO) } else { self.world.backdrop };
        color.filter(|color| is_kept(color) && !planes.variance && !planes.layers)
    }

    /// Not generic, so that the kernels are compiled once, here, and not again in every caller.
    fn render_tiles(
        &self,
        film: &mut Film,
        goal: &(dyn Fn(u32, u32) -> u32 + Sync),
        watch: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Progress {
        let size = film.size();
        let planes = film.planes();
        let lens = self.lens(film);
        let backdrop = self.plain_backdrop(planes).and_then(|color| Some((self.empty_blocks(film)?, color)));
        match &backdrop {
            Some((empty, _)) => film.arrange(&|Window { x, y, width, height }| {
                let first = goal(x, y);
                (y..y + height).all(|y| (x..x + width).all(|x| empty.contains(x, y) && goal(x, y) == first))
            }),
            None => film.expand(),
        }
        film.simd = self.simd;
        if planes.centers {
            film.names = self.world.ids().names.clone();
        }
        let (surroundings, samples, rays, cancelled) = Default::default();
        let pass = Pass {
            renderer: self,
            size,
            planes,
            has_cut_outs: self.world.has_cut_outs_for(&lens),
            lens,
            pinhole: planes.centers.then(|| self.pinhole(size)),
            backdrop,
            surroundings,
            watch,
            samples,
            rays,
            cancelled,
        };
        film.for_each_tile(&|window, sums| {
            if pass.is_cancelled() {
                return;
            }
            if let Some((_, color)) = pass.backdrop.as_ref().filter(|_| sums.len() < window.area() * planes.channels())
            {
                let added = add_backdrop(sums, *color, goal(window.x, window.y));
                if added > 0 {
                    pass.report(added * window.area() as u64, 0);
                }
                return;
            }
            let own = &self.waves[rayon::current_thread_index().unwrap_or(0) % self.waves.len()];
            let own = || own.lock().unwrap_or_else(PoisonError::into_inner);
            // The buffers are taken out while in use, so that no lock is held while `watch` runs.
            let taken = own().take();
            let mut wave = taken.unwrap_or_else(|| Wave::new(&pass));
            self.simd.run(TileTask { pass: &pass, wave: &mut wave, window, sums, goal });
            *own() = Some(wave);
        });
        Progress {
            samples: pass.samples.into_inner(),
            rays: pass.rays.into_inner(),
            cancelled: pass.cancelled.into_inner(),
        }
    }
}

impl Pass<'_> {
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Counts finished work, and tells the watcher.
    pub fn report(&self, samples: u64, rays: u64) {
        let samples = self.samples.fetch_add(samples, Relaxed) + samples;
        let rays = self.rays.fetch_add(rays, Relaxed) + rays;
        if (self.watch)(Progress { samples, rays, cancelled: false }).is_break() {
            self.cancelled.store(true, Relaxed);
        }
    }
}
