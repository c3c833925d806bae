//! The state that requests, painters and the watcher share, and the answer to a request.

use super::{
    Args, command, enclosure,
    paint::{self, Picture},
    request::{Request, Size},
    shown::Loaded,
    state::{State, Window},
};
use crate::cli::args::Given;
use crate::{Error, Notice, Result, load};
use rayon::ThreadPool;
use serde_json::json;
use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard},
    time::Duration,
};

/// How long a request waits for news. The page takes a silence of twice this for a stall.
const PATIENCE: Duration = Duration::from_millis(2500);

pub struct Session {
    pub args: Given<Args>,
    /// Where pictures are refined.
    pub pool: ThreadPool,
    state: Mutex<State>,
    changed: Condvar,
}

impl Session {
    pub fn new(args: Given<Args>, loaded: Loaded, pool: ThreadPool) -> Self {
        Self { args, pool, state: Mutex::new(State::new(loaded)), changed: Condvar::new() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics with the state")
    }

    /// The state once it is `ready`, or when `patience` has run out.
    pub fn wait(&self, patience: Duration, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(self.state(), patience, |state| !ready(state));
        waited.expect("no thread panics with the state").0
    }

    /// Changes the state, and tells the pages and the other threads.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let outcome = change(&mut state);
        state.serial += 1;
        self.changed.notify_all();
        outcome
    }

    /// Does what `request` asks. The answer is a line of JSON, and then the picture if there is a newer one.
    pub fn answer(self: &Arc<Self>, request: &Request) -> Result<Vec<u8>> {
        let id = request.window;
        if request.close {
            self.update(|state| state.windows.remove(&id));
            return Ok(Vec::new());
        }
        {
            let mut state = self.state();
            request.check(state.frames)?;
            state.hear_from(id)?;
            self.changed.notify_all();
        }
        let begin = |state: &mut State| state.windows.get_mut(&id).and_then(Window::begin);
        let unpainted = if request.has_orders() {
            let way_out = request.step_out.then(|| self.way_out()).transpose()?;
            self.update(|state| {
                state.apply(request, way_out);
                begin(state)
            })
        } else {
            let is_unpainted = |state: &State| state.windows.get(&id).is_none_or(|window| !window.is_begun);
            begin(&mut self.wait(PATIENCE, |state| state.serial != request.after || is_unpainted(state)))
        };
        if let Some(shown) = unpainted {
            paint::begin(self, id, shown);
        }
        self.report(id, request.after)
    }

    fn way_out(&self) -> Result<f64> {
        let state = self.state();
        let loaded = state.loaded.clone();
        let orbit = state.orbit;
        drop(state);
        enclosure::way_out(&loaded, orbit, self.args.machine.simd)
    }

    fn report(&self, id: u32, after: u64) -> Result<Vec<u8>> {
        let state = self.state();
        let window = state.windows.get(&id).ok_or_else(|| Error::new("the window was closed"))?;
        let scene = &state.loaded.scene;
        let texts = |notes| state.notices.iter().filter(move |notice| notice.is_note() == notes).map(Notice::text);
        let has_loaded = window.picture.as_ref().is_some_and(|(it, _)| Arc::ptr_eq(&it.shown.loaded, &state.loaded));
        let mut status = json!({
            "serial": state.serial,
            "name": load::name_of(&self.args.scene.input.path),
            "scene_size": scene.image.crop.map_or([scene.image.width, scene.image.height], |crop| [crop[2], crop[3]]),
            "fits_window": window.size != Size::Scene,
            "frame": state.frame,
            "frames": state.frames,
            "loading": state.loading || state.error.is_none() && state.unserved_eye().is_some() || !has_loaded && window.error.is_none(),
            "error": state.error.as_ref().or(window.error.as_ref()),
            "warnings": Vec::from_iter(texts(false)),
            "notes": Vec::from_iter(texts(true)),
        });
        let picture = window.picture.clone().filter(|&(_, serial)| serial > after).map(|(picture, _)| picture);
        drop(state);
        let Some(Picture { shown, samples, is_enclosed, bytes }) = picture.as_deref() else {
            return Ok(format!("{status}\n").into());
        };
        status["picture"] = json!({
            "size": shown.cropped_size(),
            "frame": shown.loaded.frame,
            "samples": samples,
            "goal": shown.loaded.scene.render.samples,
            "enclosed": is_enclosed,
            "command": command::render(&self.args, shown),
        });
        Ok([format!("{status}\n").as_bytes(), bytes].concat())
    }
}
