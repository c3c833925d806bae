//! Rendering one picture: its passes, and the pauses for checkpoints and previews.

use super::{
    Job,
    archive::{self, Archive, Header},
    canvas::Canvas,
    sketch,
};
use crate::{
    Error, Result,
    output::{Look, PictureFile},
    render::Renderer,
};
use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(30);
const PREVIEW_EVERY: Duration = Duration::from_millis(250);

impl Job<'_> {
    /// The checkpoint, if there is one to go on from.
    pub(super) fn open_checkpoint(&self) -> Result<Option<Archive>> {
        let path = self.checkpoint.as_ref().map(|checkpoint| checkpoint.path()).filter(|path| path.exists());
        path.map(|path| Archive::open(path, archive::Kind::Checkpoint)).transpose()
    }

    /// Fills an empty canvas from the checkpoint, if there is one.
    pub(super) fn resume(&self, canvas: &mut Canvas, header: &Header) -> Result<()> {
        let Some(saved) = self.open_checkpoint()? else { return Ok(()) };
        let path = saved.path.clone();
        if let Some(other) = saved.header.other_film_than(header) {
            return Err(foreign_checkpoint(&path, other));
        }
        if saved.header.program != header.program {
            let (path, program) = (path.display(), &saved.header.program);
            self.observer.warn(&format!("{path} is from {program}, whose noise may differ from this release's"));
        }
        saved.read_into(&mut canvas.film)?;
        canvas.survey();
        match canvas.tally().most {
            most if most > canvas.samples => {
                Err(Error::new(format!("it has pixels with {most} samples, and {} are asked for", canvas.samples))
                    .in_file(path)
                    .help(format!("ask for at least {most}, or name another checkpoint")))
            }
            _ => Ok(()),
        }
    }

    /// Renders until the canvas is finished, the time since `began` is up, or the observer interrupts.
    pub(super) fn expose(&mut self, renderer: &Renderer, canvas: &mut Canvas, header: &Header, began: Instant) {
        let Self { options, observer, .. } = *self;
        observer.at_risk(true);
        let save_interval = |taken: Duration| options.checkpoint_every.unwrap_or(CHECKPOINT_EVERY.max(100 * taken));
        let mut save_at = self.checkpoint.as_ref().map(|_| Instant::now() + save_interval(Duration::ZERO));
        let (mut tally, mut cost) = (canvas.tally(), 0.0);
        let (inherited, mut pass_seconds, mut pass_samples) = (tally.most, 0.0, 0);
        let time_left = || options.time.map(|time| time.saturating_sub(began.elapsed()));
        while let Some(goal) = canvas.next_goal(&tally, time_left().map(|left| (left, cost))) {
            // A pass that an earlier run began was not cut to fit this run's time.
            let is_inherited = goal <= inherited && tally.least > Some(0);
            let is_late = || is_inherited && time_left().is_some_and(|left| left.is_zero());
            if is_late() {
                break;
            }
            let pause_at = save_at.into_iter().chain(options.preview.then(|| Instant::now() + PREVIEW_EVERY)).min();
            let (rays, wanted) = (self.report.rays, (tally.pixels * u64::from(canvas.samples)) as f64);
            let progress = canvas.pass(renderer, goal, |progress| {
                let by_samples = 1.0 - tally.lacking.saturating_sub(progress.samples) as f64 / wanted;
                let by_time = options.time.map_or(0.0, |time| began.elapsed().div_duration_f64(time));
                observer.progress(by_samples.max(by_time).min(1.0), rays + progress.rays);
                let is_due = progress.samples > 0 && pause_at.is_some_and(|at| Instant::now() >= at);
                if is_due || is_late() || observer.interrupted() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            self.report.rays += progress.rays;
            if goal == canvas.samples && !progress.cancelled {
                (tally.samples, tally.least, tally.most) = (tally.samples + progress.samples, Some(goal), goal);
                break;
            }
            canvas.survey();
            tally = canvas.tally();
            pass_seconds += self.lap(|report| &mut report.render_s).as_secs_f64();
            pass_samples += progress.samples;
            if !progress.cancelled {
                // The last few tiles of a pass say little about a whole one.
                cost = if goal <= inherited { 0.0 } else { pass_seconds / pass_samples.max(1) as f64 };
                (pass_seconds, pass_samples) = (0.0, 0);
            }
            if observer.interrupted() {
                self.report.interrupted = true;
                break;
            }
            if options.preview {
                observer.preview(&canvas.film, &header.look);
            }
            if save_at.is_some_and(|at| Instant::now() >= at) {
                // A full disk may clear, and the picture may go to another.
                if let Err(error) = self.save_checkpoint(canvas, header) {
                    observer.warn(&format!("going on without a new checkpoint: {error}"));
                }
                save_at = Some(Instant::now() + save_interval(self.lap(|report| &mut report.write_s)));
            }
        }
        if options.preview {
            observer.preview(&canvas.film, &header.look);
        }
        if !self.report.interrupted {
            observer.progress(1.0, self.report.rays);
        }
        let stopped_early = options.time.is_some() && tally.least.is_some();
        self.report.samples = if stopped_early { tally.most } else { canvas.samples };
        self.report.uneven = tally.least.is_some_and(|least| least < tally.most);
        self.report.mean_samples = tally.samples as f64 / tally.pixels.max(1) as f64;
        [self.report.width, self.report.height] = canvas.film.size();
        self.lap(|report| &mut report.render_s);
    }

    pub(super) fn save_checkpoint(&self, canvas: &Canvas, header: &Header) -> Result<()> {
        self.checkpoint.iter().try_for_each(|checkpoint| archive::write(checkpoint, header, &canvas.film))
    }

    /// After an interruption, saves the checkpoint and writes the picture so far beside `finished`.
    pub(super) fn salvage(
        &mut self,
        renderer: &Renderer,
        canvas: &mut Canvas,
        header: &Header,
        finished: Option<&PictureFile>,
        inputs: &[PathBuf],
    ) -> Result<()> {
        let saved = self.save_checkpoint(canvas, header);
        self.report.written = None;
        if let Some(path) = finished.and_then(partial_name) {
            self.report.rays += sketch::fill_holes(canvas, renderer)?;
            let look = Look { denoise: false, ..header.look.clone() };
            let partial = PictureFile::new(&path, &look)?;
            self.check_outputs(partial.destination(), inputs)?;
            partial.write(&canvas.film, &look)?;
            self.report.written = Some(path);
        }
        saved
    }
}

/// The name of the picture so far: `NAME.partial.png` for `NAME.png`.
pub(super) fn partial_name(finished: &PictureFile) -> Option<PathBuf> {
    let destination = finished.destination();
    if destination.is_standard_output() {
        return Some("stdout.partial.ppm".into());
    }
    let extension = destination.path().extension().filter(|_| destination.is_file())?;
    Some(destination.path().with_extension("partial").with_added_extension(extension))
}

pub(super) fn foreign_checkpoint(path: &Path, other: &str) -> Error {
    Error::new(format!("this checkpoint belongs to {other}"))
        .in_file(path)
        .help("repeat the command that made it, or delete it, or name another checkpoint")
}
