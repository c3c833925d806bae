//! How a job is going: a bar on a terminal, and plain lines now and then in a log.

use super::{preview::Preview, signals::Signals, tell, tracker::Tracker, warn};
use crate::{Result, job::Observer, output::Look, render::Film};
use indicatif::{ProgressBar, ProgressStyle};
use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

const TICK: Duration = Duration::from_millis(100);
/// A log gets its first line after this long, and then waits twice as long each time, up to the second.
const LOG_GAPS: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(60)];
const BAR_STEPS: u64 = 1000;

/// Shows progress until it is dropped.
pub struct Progress {
    signals: Arc<Signals>,
    state: Arc<Mutex<State>>,
    /// Hidden unless standard error is a terminal.
    bar: ProgressBar,
    lists_frames: bool,
    quiet: bool,
}

#[derive(Default)]
struct State {
    tracker: Tracker,
    preview: Preview,
    ended: bool,
}

impl Progress {
    /// With `lists_frames`, each frame of a movie gets a line with its sample count.
    pub fn start(signals: Arc<Signals>, quiet: bool, lists_frames: bool) -> Result<Self> {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(BAR_STEPS) };
        let progress = Self { signals, state: Arc::default(), bar, lists_frames: lists_frames && !quiet, quiet };
        if !quiet {
            let state = progress.state.clone();
            let bar = progress.bar.clone();
            std::thread::Builder::new().spawn(move || show(&state, &bar))?;
        }
        Ok(progress)
    }

    /// Prints above the bar, and below any preview.
    fn interject(&self, print: impl FnOnce()) {
        let mut state = lock(&self.state);
        state.preview.leave();
        self.bar.suspend(print);
    }
}

pub fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn show(state: &Mutex<State>, bar: &ProgressBar) {
    let began = Instant::now();
    let mut gap = if bar.is_hidden() { LOG_GAPS[0] } else { TICK };
    bar.set_style(ProgressStyle::with_template("{bar:28} {wide_msg}").expect("the template is valid"));
    loop {
        std::thread::sleep(gap);
        let state = lock(state);
        if state.ended {
            return;
        }
        let (share, words) = state.tracker.describe(began);
        if bar.is_hidden() {
            tell(words);
            gap = LOG_GAPS[1].min(2 * gap);
        } else {
            bar.set_position((share * BAR_STEPS as f64) as u64);
            bar.set_message(words);
        }
    }
}

impl Observer for Progress {
    fn interrupted(&self) -> bool {
        self.signals.exit_status() != 0
    }

    fn at_risk(&self, at_risk: bool) {
        self.signals.set_at_risk(at_risk);
    }

    fn warn(&self, warning: &str) {
        self.interject(|| warn(warning));
    }

    fn note(&self, note: &str) {
        if !self.quiet {
            self.interject(|| tell(format_args!("note: {note}")));
        }
    }

    fn progress(&self, done: f64, rays: u64) {
        // No worker waits for another, or for a slow terminal, just to report.
        if let Ok(mut state) = self.state.try_lock() {
            state.tracker.advance(done, rays);
        }
    }

    fn preview(&self, film: &Film, look: &Look) {
        let mut state = lock(&self.state);
        self.bar.suspend(|| state.preview.draw(film, look));
    }

    fn frame_begins(&self, frame: usize, left: usize) {
        lock(&self.state).tracker.begin_frame(frame, left);
    }

    fn frame_written(&self, path: &Path, samples: u32) {
        if self.lists_frames {
            self.interject(|| tell(format_args!("{}: --samples {samples}", path.display())));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let mut state = lock(&self.state);
        state.ended = true;
        self.bar.finish_and_clear();
        state.preview.finish();
    }
}
