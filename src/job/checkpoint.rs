//! Saving a picture in progress, and going on from it.

use super::{
    Job, Options, Shard,
    archive::{self, Archive, Header, Kind},
    progressive::ProgressiveFilm,
};
use crate::{
    Error, Result,
    scene::{Degrain, Scene},
};
use std::{
    path::Path,
    time::{Duration, Instant},
};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(30);

/// When the checkpoint is next saved.
pub(super) struct Autosave {
    interval: Option<Duration>,
    pub(super) due: Option<Instant>,
}

impl Autosave {
    pub(super) fn new(options: &Options) -> Self {
        let mut autosave = Self { interval: options.checkpoint_every, due: None };
        if options.checkpoint.is_some() {
            autosave.schedule(Duration::ZERO);
        }
        autosave
    }

    /// By default, saving takes at most a hundredth of the time.
    fn schedule(&mut self, last_save: Duration) {
        self.due = Some(Instant::now() + self.interval.unwrap_or(DEFAULT_INTERVAL.max(100 * last_save)));
    }
}

impl Job<'_> {
    /// The checkpoint, if there is one to go on from.
    pub(super) fn open_checkpoint(&self) -> Result<Option<Archive>> {
        let path = self.checkpoint.as_ref().map(|checkpoint| checkpoint.path()).filter(|path| path.exists());
        path.map(|path| Archive::open(path, Some(Kind::Checkpoint))).transpose()
    }

    /// An empty film for `scene`, with the planes of the checkpoint if there is one.
    pub(super) fn empty_film(&self, scene: &Scene, shard: Shard) -> Result<ProgressiveFilm> {
        let saved = self.open_checkpoint()?;
        ProgressiveFilm::new(scene, self.options, shard, saved.as_ref().map(|saved| &saved.header))
    }

    /// Fills an empty film from the checkpoint, if there is one.
    pub(super) fn resume(&self, progressive: &mut ProgressiveFilm, header: &Header) -> Result<()> {
        let Some(saved) = self.open_checkpoint()? else { return Ok(()) };
        let path = saved.path.clone();
        if let Some(other) = saved.header.other_film_than(header) {
            return Err(foreign_checkpoint(&path, other));
        }
        if saved.header.program != header.program {
            let program = &saved.header.program;
            self.observer.warn(&format!(
                "{} is from {program}, whose light and noise may differ from this release's",
                path.display()
            ));
        }
        if header.look.degrain == Degrain::Off && progressive.wanted_guides {
            self.observer
                .note(&format!("{} was begun without the noise filter, so this picture is unfiltered", path.display()));
        }
        if progressive.lacks_planes {
            self.observer.note(&format!(
                "{} was begun by release 0.1.0, so a floor stays opaque, and layers lack depth, part and material",
                path.display()
            ));
        }
        saved.read_into(&mut progressive.film, &mut progressive.goals.plans)?;
        progressive.survey();
        match progressive.tally().most {
            most if most > progressive.samples && !progressive.has_default_samples => {
                Err(Error::new(format!("it has pixels with {most} samples, and {} are asked for", progressive.samples))
                    .in_file(&path)
                    .help(format!("ask for at least {most}, or name another checkpoint; {}", merge_advice(&path))))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn save_checkpoint(&self, progressive: &ProgressiveFilm, header: &Header) -> Result<()> {
        self.checkpoint.iter().try_for_each(|checkpoint| archive::write(checkpoint, header, progressive))
    }

    pub(super) fn save_if_due(&mut self, autosave: &mut Autosave, progressive: &ProgressiveFilm, header: &Header) {
        if autosave.due.is_some_and(|due| Instant::now() >= due) {
            // A full disk may clear, and the picture may go to another.
            if let Err(error) = self.save_checkpoint(progressive, header) {
                self.observer.warn(&format!("going on without a new checkpoint: {error}"));
            }
            autosave.schedule(self.lap(|report| &mut report.write_s));
        }
    }
}

pub(super) fn foreign_checkpoint(path: &Path, other: &str) -> Error {
    Error::new(format!("this checkpoint belongs to {other}"))
        .in_file(path)
        .help(format!("repeat the command that made it, or name another checkpoint; {}", merge_advice(path)))
}

fn merge_advice(checkpoint: &Path) -> String {
    format!("`spherule merge {} -o FILE` writes the picture that it holds", checkpoint.display())
}
