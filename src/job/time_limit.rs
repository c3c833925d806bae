//! The time that a picture may take, and how many samples fit in what is left.

use super::progressive::Tally;
use crate::render::Progress;
use std::time::{Duration, Instant};

pub(super) struct TimeLimit {
    limit: Option<Duration>,
    began: Instant,
    /// The most samples that a checkpoint brought.
    inherited: u32,
    /// Seconds for one sample of one pixel, or 0 while that is unknown.
    cost: f64,
    /// What the current pass has taken so far, over all its pauses.
    pass_time: Duration,
    pass_samples: u64,
}

impl TimeLimit {
    pub(super) fn new(limit: Option<Duration>, began: Instant, start: &Tally) -> Self {
        Self { limit, began, inherited: start.most, cost: 0.0, pass_time: Duration::ZERO, pass_samples: 0 }
    }

    /// The time left and the cost of a sample, if there is a limit.
    pub(super) fn budget(&self) -> Option<(Duration, f64)> {
        self.limit.map(|limit| (limit.saturating_sub(self.began.elapsed()), self.cost))
    }

    pub(super) fn share_spent(&self) -> f64 {
        self.limit.map_or(0.0, |limit| self.began.elapsed().div_duration_f64(limit))
    }

    /// Whether the pass to `goal` must stop. Only one that an earlier run began does: it was not cut to fit this time.
    pub(super) fn cuts_short(&self, goal: u32, tally: &Tally) -> bool {
        goal <= self.inherited && tally.least > Some(0) && self.share_spent() >= 1.0
    }

    /// Measures the cost by a stretch of the pass to `goal`.
    pub(super) fn learn(&mut self, goal: u32, progress: Progress, taken: Duration) {
        self.pass_time += taken;
        self.pass_samples += progress.samples;
        if !progress.cancelled {
            let cost = self.pass_time.as_secs_f64() / self.pass_samples.max(1) as f64;
            // The last few tiles of an inherited pass say little about a whole one.
            self.cost = if goal <= self.inherited { 0.0 } else { cost };
            self.pass_time = Duration::ZERO;
            self.pass_samples = 0;
        }
    }
}
