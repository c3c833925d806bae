//! How a job is going: a bar on a terminal, and plain lines now and then in a log.

use super::{preview::Preview, signals::Signals, tell, warn};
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
    /// When tracing began, and the share that a checkpoint had done by then.
    start: Option<(Instant, f64)>,
    /// The share of the current picture that is done.
    done: f64,
    rays: u64,
    frame: Option<usize>,
    frames_before: usize,
    frames_left: usize,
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

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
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
        let (share, words) = state.describe(began);
        if bar.is_hidden() {
            tell(words);
            gap = LOG_GAPS[1].min(2 * gap);
        } else {
            bar.set_position((share * BAR_STEPS as f64) as u64);
            bar.set_message(words);
        }
    }
}

impl State {
    /// The share of the whole job that is done, and words for it.
    fn describe(&self, began: Instant) -> (f64, String) {
        let Some((start, done_before)) = self.start else {
            return (0.0, format!("loading and building, {}", clock(began.elapsed().as_secs_f64())));
        };
        let done = self.frames_before as f64 + self.done;
        let left = self.frames_left as f64 + 1.0 - self.done;
        if left <= 0.0 {
            return (1.0, "writing".into());
        }
        let share = done / (done + left);
        let seconds = start.elapsed().as_secs_f64();
        let time_left = if done > done_before { clock(seconds * left / (done - done_before)) } else { "?".into() };
        let frame = self.frame.map(|frame| format!(", frame {frame}")).unwrap_or_default();
        (
            share,
            format!(
                "{:.0}%{frame}, {time_left} left, {:.1} Mrays/s",
                (100.0 * share).floor(),
                self.rays as f64 / seconds / 1e6
            ),
        )
    }
}

fn clock(seconds: f64) -> String {
    match seconds.ceil() as u64 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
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
            state.start.get_or_insert_with(|| (Instant::now(), done));
            state.done = done;
            state.rays = rays;
        }
    }

    fn preview(&self, film: &Film, look: &Look) {
        let mut state = lock(&self.state);
        self.bar.suspend(|| state.preview.draw(film, look));
    }

    fn frame_begins(&self, frame: usize, left: usize) {
        let mut state = lock(&self.state);
        state.frames_before += usize::from(state.frame.is_some());
        state.frame = Some(frame);
        state.frames_left = left;
        state.done = 0.0;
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
