//! Pictures for the page: a rough one at once, better ones while it stays the same, and last the one of `render`.

use super::{
    enclosure,
    session::Session,
    shown::{Loaded, Shown},
    state::{State, Window},
};
use crate::{
    Result,
    output::{Format, Image, Look},
    render::{Film, Goals, PILOT_SAMPLES, Tile},
    scene,
};
use std::{
    ops::ControlFlow,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

/// The pixels of the first rough picture. Those of later ones follow from the time that it took.
pub const FIRST_BUDGET: f64 = 20_000.0;
/// The time that a rough picture should take, with its encoding.
const ROUGH_TIME: Duration = Duration::from_millis(30);
/// The fewest and the most pixels of a rough picture. More would be late over a slow link.
const ROUGH_PIXELS: [f64; 2] = [1_000.0, 150_000.0];
const ROUGH_SAMPLES: u32 = 8;
const ROUGH_QUALITY: u8 = 60;
const QUALITY: u8 = 80;
/// Refining waits this long for the next move of a drag, which would make it useless.
const DRAG_GAP: Duration = Duration::from_millis(40);
/// The shortest and the longest time between better pictures.
const INTERVAL: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(2)];

pub struct Picture {
    pub shown: Shown,
    /// The samples in a pixel; 0 if it is rough.
    pub samples: u32,
    /// Whether it is black because the camera is inside a solid.
    pub is_enclosed: bool,
    /// JPEG or PNG.
    pub bytes: Vec<u8>,
}

/// Fails now if the last picture would, as it does without the denoiser's library.
pub fn check_look(image: &scene::Image) -> Result<()> {
    let look = Look { crop: None, ..Look::new(image, &[]) };
    Image::develop(&look.film([1, 1], Tile::Rows)?, &look).map(drop)
}

/// Gives a window a rough picture of `shown`, and leaves a thread to refine it.
pub fn begin(session: &Arc<Session>, window: u32, shown: Shown) {
    let rough = rough(session, &shown);
    let is_enclosed = rough.as_ref().map(|picture| picture.is_enclosed).ok();
    session.update(|state| state.publish(window, &shown, rough));
    let Some(is_enclosed) = is_enclosed else { return };
    let refiner = Refiner { session: session.clone(), window, shown: shown.clone(), is_enclosed };
    if let Err(error) = thread::Builder::new().spawn(move || refiner.run()) {
        session.update(|state| state.publish(window, &shown, Err(error.into())));
    }
}

/// A small picture. Nothing cancels it, so that a long drag still gets pictures.
fn rough(session: &Session, shown: &Shown) -> Result<Picture> {
    let began = Instant::now();
    let budget = session.state().rough_budget;
    let simd = session.args.machine.simd;
    let shrink = (budget / shown.cropped_size().map(f64::from).iter().product::<f64>()).sqrt().min(1.0);
    let shrunk = |length: u32| (f64::from(length) * shrink).ceil() as u32;
    let size = shown.size.map(shrunk);
    let crop = shown.crop.map(|crop| {
        let [x, y, width, height] = crop.map(shrunk);
        [x.min(size[0] - width), y.min(size[1] - height), width, height]
    });
    let mut look = Look { outline: None, crop, ..draft(&finished(shown), ROUGH_QUALITY) };
    if look.overlay.is_empty() {
        // The text of a colour bar by itself does not shrink with the picture.
        look.legends.clear();
    }
    look.overlay.scale(shrink as f32);
    let mut film = look.film(size, Tile::Size(32, 16))?;
    let renderer = shown.renderer(simd)?;
    renderer.render(&mut film, 1);
    // A quick scene or a large machine has time for less noise.
    let first = began.elapsed();
    renderer.render(&mut film, ((ROUGH_TIME / 2).div_duration_f64(first) as u32).min(ROUGH_SAMPLES));
    let spare = began.elapsed() - first;
    let bytes = encode(&film, &look, false)?;
    let is_enclosed = enclosure::is_black(&film) && enclosure::is_enclosed(&shown.loaded, &shown.camera, simd)?;
    let speedup = ROUGH_TIME.div_duration_f64(began.elapsed() - spare).clamp(0.25, 1.5);
    session.state().rough_budget = (budget * speedup).clamp(ROUGH_PIXELS[0], ROUGH_PIXELS[1]);
    Ok(Picture { shown: shown.clone(), samples: 0, is_enclosed, bytes })
}

/// Publishes ever better pictures of one view, until it is finished or outdated.
struct Refiner {
    session: Arc<Session>,
    window: u32,
    shown: Shown,
    is_enclosed: bool,
}

impl Refiner {
    fn run(self) {
        thread::sleep(DRAG_GAP);
        if let Err(error) = self.refine() {
            self.publish(Err(error));
        }
    }

    fn refine(&self) -> Result<()> {
        if !self.wait_for_turn() {
            return Ok(());
        }
        let Self { session, shown, .. } = self;
        let machine = &session.args.machine;
        let look = finished(shown);
        let goal = shown.loaded.scene.render.samples;
        let renderer = shown.renderer(machine.simd)?;
        let tile = machine.tile.unwrap_or(Tile::for_samples(4));
        let mut film = look.film(shown.size, tile)?;
        session.pool.install(|| renderer.outline_unless(&mut film, &|| !shown.is_current()));
        let mut goals = Goals::new(&film, goal, shown.loaded.scene.render.adaptive);
        let watch = |_| if shown.is_current() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let mut samples = 0;
        let mut step = 1;
        let mut show_at = Instant::now();
        while samples < goal && self.wait_for_turn() {
            let began = Instant::now();
            let is_pilot = goals.is_adaptive() && samples < PILOT_SAMPLES;
            samples = (samples + step).min(if is_pilot { PILOT_SAMPLES } else { goal });
            session.pool.install(|| {
                renderer.render_with(&mut film, |x, y| goals.at(x, y).min(samples), watch);
                if samples == PILOT_SAMPLES && shown.is_current() {
                    goals.plan(&renderer, &film);
                }
            });
            step = ((f64::from(step) * INTERVAL[1].div_duration_f64(began.elapsed())) as u32).clamp(1, samples);
            let is_last = samples == goal;
            if shown.is_current() && (is_last || Instant::now() >= show_at) {
                let look = if is_last { &look } else { &draft(&look, QUALITY) };
                let bytes = session.pool.install(|| encode(&film, look, is_last))?;
                // A room that is lit through a keyhole takes many samples to show it.
                let is_enclosed = self.is_enclosed && enclosure::is_black(&film);
                self.publish(Ok(Picture { shown: shown.clone(), samples, is_enclosed, bytes }));
                show_at = Instant::now() + INTERVAL[0];
            }
        }
        Ok(())
    }

    /// Waits while nobody looks or something loads, and says whether the view is still wanted.
    fn wait_for_turn(&self) -> bool {
        let may_go_on =
            |state: &State| !state.loading && state.windows.get(&self.window).is_some_and(Window::is_watched);
        drop(self.session.wait(Duration::MAX, |state| !self.shown.is_current() || may_go_on(state)));
        self.shown.is_current()
    }

    fn publish(&self, picture: Result<Picture>) {
        self.session.update(|state| {
            if self.shown.is_current() {
                state.publish(self.window, &self.shown, picture);
            }
        });
    }
}

/// The look of the picture that the copied command writes.
fn finished(shown: &Shown) -> Look {
    let Loaded { scene, legends, annotations, .. } = &*shown.loaded;
    let [width, height] = shown.size;
    let image = scene::Image { width, height, crop: shown.crop, layers: false, ..scene.image.clone() };
    Look::annotated(&image, legends, annotations, &shown.camera)
}

fn draft(look: &Look, quality: u8) -> Look {
    Look { denoise: false, bit_depth: 8, quality, ..look.clone() }
}

fn encode(film: &Film, look: &Look, is_exact: bool) -> Result<Vec<u8>> {
    let format = if is_exact || look.transparent { Format::Png } else { Format::Jpeg };
    let mut bytes = Vec::new();
    format.encode(&Image::develop(film, look)?, look, &mut bytes)?;
    Ok(bytes)
}
