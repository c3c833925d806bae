//! Rendering one picture: its passes, and the pauses for checkpoints and previews.

use super::{
    Job,
    archive::Header,
    checkpoint::Autosave,
    progressive::{ProgressiveFilm, Tally},
    time_limit::TimeLimit,
};
use crate::render::{Progress, Renderer};
use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

const PREVIEW_EVERY: Duration = Duration::from_millis(250);

impl Job<'_> {
    /// Renders until the film is finished, the time since `began` is up, or the observer interrupts.
    pub(super) fn render_passes(
        &mut self,
        renderer: &Renderer,
        progressive: &mut ProgressiveFilm,
        header: &Header,
        began: Instant,
    ) {
        self.observer.at_risk(true);
        renderer.outline_unless(&mut progressive.film, &|| self.observer.interrupted());
        progressive.plan_resumed(renderer);
        let mut tally = progressive.tally();
        let mut limit = TimeLimit::new(self.options.time, began, &tally);
        let mut autosave = Autosave::new(self.options);
        while let Some(goal) = progressive.next_goal(&tally, limit.budget()) {
            if limit.cuts_short(goal, &tally) {
                break;
            }
            let pause_at = autosave.due.into_iter().chain(self.next_preview()).min();
            let progress = self.render_pass(renderer, progressive, goal, &tally, &limit, pause_at);
            self.report.rays += progress.rays;
            if goal == progressive.samples && !progress.cancelled {
                tally = Tally {
                    samples: tally.samples + progress.samples,
                    least: Some(goal),
                    most: goal.max(tally.most),
                    ..tally
                };
                break;
            }
            progressive.plan(renderer);
            tally = progressive.tally();
            limit.learn(goal, progress, self.lap(|report| &mut report.render_s));
            if self.observer.interrupted() {
                self.report.interrupted = true;
                break;
            }
            self.preview(progressive, header);
            self.save_if_due(&mut autosave, progressive, header);
        }
        self.preview(progressive, header);
        self.report_picture(progressive, &tally);
    }

    /// Brings the pixels towards `goal`, until `pause_at`, the time limit or an interruption.
    fn render_pass(
        &self,
        renderer: &Renderer,
        progressive: &mut ProgressiveFilm,
        goal: u32,
        tally: &Tally,
        limit: &TimeLimit,
        pause_at: Option<Instant>,
    ) -> Progress {
        let wanted = if progressive.goals.is_adaptive() {
            tally.samples + tally.lacking
        } else {
            tally.pixels * u64::from(progressive.samples)
        } as f64;
        progressive.pass(renderer, goal, |progress| {
            let done = 1.0 - tally.lacking.saturating_sub(progress.samples) as f64 / wanted;
            self.observer.progress(done.max(limit.share_spent()).min(1.0), self.report.rays + progress.rays);
            let pauses = progress.samples > 0 && pause_at.is_some_and(|at| Instant::now() >= at);
            if pauses || limit.cuts_short(goal, tally) || self.observer.interrupted() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    fn next_preview(&self) -> Option<Instant> {
        self.options.preview.then(|| Instant::now() + PREVIEW_EVERY)
    }

    fn preview(&self, progressive: &ProgressiveFilm, header: &Header) {
        if self.options.preview {
            self.observer.preview(&progressive.film, &header.look);
        }
    }

    fn report_picture(&mut self, progressive: &ProgressiveFilm, tally: &Tally) {
        if !self.report.interrupted {
            self.observer.progress(1.0, self.report.rays);
        }
        let stopped_early = self.options.time.is_some() && tally.least.is_some();
        self.report.samples = if stopped_early { tally.most } else { progressive.samples.max(tally.most) };
        self.report.adaptive = progressive.goals.is_adaptive();
        self.report.uneven = tally.least.is_some_and(|least| least < tally.most.min(progressive.samples));
        self.report.mean_samples = tally.samples as f64 / tally.pixels.max(1) as f64;
        [self.report.width, self.report.height] = progressive.film.size();
        self.lap(|report| &mut report.render_s);
    }
}
