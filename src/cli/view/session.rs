//! The view that requests, the refiner and the watcher share.

use super::{
    Args, command,
    orbit::Orbit,
    paint::{self, Picture},
    shown::{Loaded, Shown},
};
use crate::cli::args::Given;
use serde::Deserialize;
use serde_json::json;
use spherule::{Error, Result, load};
use std::{
    sync::{
        Arc, Condvar, Mutex, MutexGuard,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// The most pixels that a request may ask for along a side.
const MOST_SIDE: u32 = 4096;
/// The longest drag in one request, in heights of the picture, and the most doublings in one zoom.
const MOST_MOVE: f64 = 100.0;
/// How long a request waits for news.
const PATIENCE: Duration = Duration::from_secs(10);

/// All that a request can say.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// The `serial` of the last answer. If nothing has happened since, the answer waits.
    after: u64,
    orbit: Option<[f64; 2]>,
    pan: Option<[f64; 2]>,
    /// Doublings of the magnification.
    zoom: Option<f64>,
    /// Goes back to the scene's camera.
    reset: bool,
    size: Option<Size>,
    frame: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Size {
    Scene,
    Window([u32; 2]),
}

pub struct Session {
    pub args: Given<Args>,
    state: Mutex<State>,
    changed: Condvar,
    /// That of `shown`, for workers to read without the lock.
    version: AtomicU64,
}

pub struct State {
    pub shown: Shown,
    /// The frame that the slider is at.
    pub frame: usize,
    pub frames: usize,
    pub loading: bool,
    pub error: Option<String>,
    /// The pixels that a rough picture has time for.
    pub rough_budget: f64,
    orbit: Orbit,
    moved: bool,
    size: Size,
    /// The last picture, and the `serial` at which it came.
    picture: Option<(Arc<Picture>, u64)>,
    /// Rises with everything that the page should hear of.
    serial: u64,
    asked: Instant,
}

impl Session {
    pub fn new(args: Given<Args>, loaded: Loaded) -> Self {
        let (orbit, frame) = (Orbit::new(loaded.camera, &loaded.scene), loaded.frame);
        let size = [loaded.scene.image.width, loaded.scene.image.height];
        let state = State {
            shown: Shown { camera: orbit.camera(size), size, loaded: Arc::new(loaded), version: 0 },
            frame,
            frames: frame + 1,
            loading: false,
            error: None,
            rough_budget: paint::FIRST_BUDGET,
            orbit,
            moved: false,
            size: Size::Scene,
            picture: None,
            serial: 1,
            asked: Instant::now(),
        };
        Self { args, state: Mutex::new(state), changed: Condvar::new(), version: AtomicU64::new(0) }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics with the state")
    }

    /// The state once it is `ready`, or when `patience` has run out.
    pub fn wait(&self, patience: Duration, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(self.state(), patience, |state| !ready(state));
        waited.expect("no thread panics with the state").0
    }

    /// Changes the state, and tells the page and the other threads.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let outcome = change(&mut state);
        state.serial += 1;
        self.version.store(state.shown.version, Relaxed);
        self.changed.notify_all();
        outcome
    }

    pub fn is_current(&self, shown: &Shown) -> bool {
        self.version.load(Relaxed) == shown.version
    }

    /// Does what `request` asks. The answer is a line of JSON, and then the picture if there is a newer one.
    pub fn answer(&self, request: &Request) -> Result<Vec<u8>> {
        let is_first = {
            let mut state = self.state();
            request.check(state.frames)?;
            state.asked = Instant::now();
            self.changed.notify_all();
            state.picture.is_none() && state.error.is_none()
        };
        if is_first || request.changes_anything() {
            let moved = self.update(|state| state.apply(request).or(is_first.then(|| state.shown.clone())));
            moved.into_iter().for_each(|shown| paint::rough(self, shown));
        }
        let state = self.wait(PATIENCE, |state| state.serial != request.after);
        let picture = state.picture.clone().filter(|&(_, serial)| serial > request.after).map(|(picture, _)| picture);
        let Loaded { scene, warnings, .. } = &*state.shown.loaded;
        let mut status = json!({
            "serial": state.serial,
            "name": load::name_of(&self.args.scene.input.path),
            "scene_size": [scene.image.width, scene.image.height],
            "frame": state.frame,
            "frames": state.frames,
            "loading": state.loading,
            "error": state.error,
            "warnings": warnings,
        });
        drop(state);
        let Some(Picture { shown, samples, bytes }) = picture.as_deref() else {
            return Ok(format!("{status}\n").into());
        };
        status["picture"] = json!({
            "size": shown.size,
            "frame": shown.loaded.frame,
            "samples": samples,
            "goal": shown.loaded.scene.render.samples,
            "command": command::render(&self.args, shown),
        });
        Ok([format!("{status}\n").as_bytes(), bytes].concat())
    }

    /// Shows a newly loaded frame or file.
    pub fn show(&self, loaded: Loaded) {
        let shown = self.update(|state| {
            let old = std::mem::replace(&mut state.shown.loaded, Arc::new(loaded));
            let new = &state.shown.loaded;
            let is_edited = new.scene.camera != old.scene.camera || new.scene.keyframes != old.scene.keyframes;
            // Each frame of a trajectory is framed on itself, which would make the picture jump.
            let is_held = state.moved || new.frame != old.frame && !new.is_animated();
            if is_edited || !is_held {
                state.reset();
            }
            state.error = None;
            state.next_version()
        });
        paint::rough(self, shown);
    }
}

impl State {
    /// Keeps `picture`, unless a later one came first.
    pub fn publish(&mut self, picture: Result<Picture>) {
        let age = |picture: &Picture| (picture.shown.version, picture.samples);
        match picture {
            Ok(new) if self.picture.as_ref().is_some_and(|(old, _)| age(old) > age(&new)) => {}
            Ok(new) => self.picture = Some((Arc::new(new), self.serial + 1)),
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    pub fn has_picture_of(&self, shown: &Shown) -> bool {
        self.picture.as_ref().is_some_and(|(picture, _)| picture.shown.version == shown.version)
    }

    /// Whether a page is still open.
    pub fn is_watched(&self) -> bool {
        self.asked.elapsed() < 2 * PATIENCE
    }

    /// What is to be shown now, if `request` changed that.
    fn apply(&mut self, request: &Request) -> Option<Shown> {
        if let Some(frame) = request.frame.filter(|&frame| frame != self.frame) {
            (self.frame, self.loading) = (frame, true);
        }
        if request.reset {
            self.reset();
        }
        self.size = request.size.unwrap_or(self.size);
        let size = self.pixels();
        request.orbit.into_iter().for_each(|drag| self.orbit.turn(drag));
        request.pan.into_iter().for_each(|drag| self.orbit.pan(drag, size));
        request.zoom.into_iter().for_each(|doublings| self.orbit.zoom(doublings.exp2()));
        self.moved |= request.moves().next().is_some();
        (size != self.shown.size || self.orbit.camera(size) != self.shown.camera).then(|| self.next_version())
    }

    fn reset(&mut self) {
        (self.orbit, self.moved) = (Orbit::new(self.shown.loaded.camera, &self.shown.loaded.scene), false);
    }

    fn pixels(&self) -> [u32; 2] {
        let image = &self.shown.loaded.scene.image;
        if let Size::Window(size) = self.size { size } else { [image.width, image.height] }
    }

    fn next_version(&mut self) -> Shown {
        self.shown.size = self.pixels();
        self.shown.camera = self.orbit.camera(self.shown.size);
        self.shown.version += 1;
        self.shown.clone()
    }
}

impl Request {
    fn moves(&self) -> impl Iterator<Item = f64> {
        self.orbit.into_iter().chain(self.pan).flatten().chain(self.zoom)
    }

    fn changes_anything(&self) -> bool {
        self.moves().next().is_some() || self.reset || self.size.is_some() || self.frame.is_some()
    }

    fn check(&self, frames: usize) -> Result<()> {
        if self.moves().any(|amount| amount.abs() > MOST_MOVE) {
            return Err(Error::new(format!("a move must be from -{MOST_MOVE} to {MOST_MOVE}")));
        }
        if matches!(self.size, Some(Size::Window(size)) if size.iter().any(|side| !(1..=MOST_SIDE).contains(side))) {
            return Err(Error::new(format!("each side must be from 1 to {MOST_SIDE}")));
        }
        if self.frame.is_some_and(|frame| frame >= frames) {
            return Err(Error::new(format!("the frame must be from 0 to {}", frames - 1)));
        }
        Ok(())
    }
}
