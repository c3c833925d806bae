//! What a job has to say, kept until another thread asks.

use crate::{
    Notice,
    cli::{preview::Preview, progress::lock, tracker::Tracker},
    job::Observer,
    output::{Format, Image, Look},
    render::Film,
};
use std::{
    mem::take,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Instant,
};

/// Follows a job for another thread, which may stop it.
pub struct Monitor {
    began: Instant,
    is_stopped: AtomicBool,
    at_risk: AtomicBool,
    tracker: Mutex<Tracker>,
    notices: Mutex<Vec<Notice>>,
    previews: Mutex<Previews>,
}

enum Previews {
    Drawn(Preview),
    /// The latest, until it is taken.
    Png(Option<Vec<u8>>),
}

impl Monitor {
    /// `--preview` draws in the terminal, unless the caller `shows_pictures`.
    pub fn new(shows_pictures: bool) -> Self {
        Self {
            began: Instant::now(),
            is_stopped: AtomicBool::new(false),
            at_risk: AtomicBool::new(false),
            tracker: Mutex::default(),
            notices: Mutex::default(),
            previews: Mutex::new(if shows_pictures {
                Previews::Png(None)
            } else {
                Previews::Drawn(Preview::default())
            }),
        }
    }

    /// Tells the job to save what it has and end.
    pub fn stop(&self) {
        self.is_stopped.store(true, SeqCst);
    }

    /// Whether the job has samples that it has not saved.
    pub fn has_work_at_risk(&self) -> bool {
        self.at_risk.load(SeqCst)
    }

    /// The share of the job that is done, and words for it.
    pub fn status(&self) -> (f64, String) {
        lock(&self.tracker).describe(self.began)
    }

    /// The notes and warnings since the last call.
    pub fn take_notices(&self) -> Vec<Notice> {
        take(&mut lock(&self.notices))
    }

    /// The picture so far as a PNG, if there is a new one.
    pub fn take_preview(&self) -> Option<Vec<u8>> {
        // Whoever asks must not wait while the next is encoded.
        match &mut *self.previews.try_lock().ok()? {
            Previews::Png(latest) => latest.take(),
            Previews::Drawn(_) => None,
        }
    }
}

impl Observer for Monitor {
    fn interrupted(&self) -> bool {
        self.is_stopped.load(SeqCst)
    }

    fn at_risk(&self, at_risk: bool) {
        self.at_risk.store(at_risk, SeqCst);
    }

    fn warn(&self, warning: &str) {
        lock(&self.notices).push(Notice::Warning(warning.into()));
    }

    fn note(&self, note: &str) {
        lock(&self.notices).push(Notice::Note(note.into()));
    }

    fn progress(&self, done: f64, rays: u64) {
        if let Ok(mut tracker) = self.tracker.try_lock() {
            tracker.advance(done, rays);
        }
    }

    fn preview(&self, film: &Film, look: &Look) {
        match &mut *lock(&self.previews) {
            Previews::Drawn(preview) => preview.draw(film, look),
            Previews::Png(latest) => {
                let look = Look { denoise: false, layers: false, bit_depth: 8, ..look.clone() };
                let mut png = Vec::new();
                let encoded = Image::develop(film, &look).and_then(|image| Format::Png.encode(&image, &look, &mut png));
                *latest = encoded.ok().map(|()| png);
            }
        }
    }

    fn frame_begins(&self, frame: usize, left: usize) {
        lock(&self.tracker).begin_frame(frame, left);
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        if let Previews::Drawn(preview) = &mut *lock(&self.previews) {
            preview.finish();
        }
    }
}
