//! How far a job is, and how long it will take.

use std::time::Instant;

#[derive(Default)]
pub struct Tracker {
    /// When tracing began, and the share that a checkpoint had done by then.
    start: Option<(Instant, f64)>,
    /// The share of the current picture that is done.
    done: f64,
    rays: u64,
    frame: Option<usize>,
    frames_before: usize,
    frames_left: usize,
}

impl Tracker {
    pub fn advance(&mut self, done: f64, rays: u64) {
        self.start.get_or_insert_with(|| (Instant::now(), done));
        self.done = done;
        self.rays = rays;
    }

    pub fn begin_frame(&mut self, frame: usize, left: usize) {
        self.frames_before += usize::from(self.frame.is_some());
        self.frame = Some(frame);
        self.frames_left = left;
        self.done = 0.0;
    }

    /// The share of the whole job that is done, and words for it.
    pub fn describe(&self, began: Instant) -> (f64, String) {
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
