//! Whole jobs, from a scene to files: passes, checkpoints, shards and movies.
//!
//! Every pixel of a film knows how many samples it holds, and a sample depends on no other. So stopping,
//! going on and sharing out are all loops around one operation, and none of them changes a byte.

mod archive;
mod batch;
mod cameras;
mod checkpoint;
mod default_names;
mod fingerprint;
mod frames;
mod holes;
mod identity;
mod in_memory;
mod lock;
mod merge;
mod movie;
mod noise;
mod older_stages;
mod partial;
mod passes;
mod plan;
mod preflight;
mod progressive;
mod reader;
mod record;
mod room;
mod shard;
mod sources;
mod stale;
mod still;
mod stored;
mod summary;
mod time_limit;
mod views;
mod writer;

pub use batch::Batch;
pub use frames::Frames;
pub use merge::{merge, merge_observed};
pub use plan::Plan;
pub use shard::Shard;
pub use summary::Summary;
pub use views::BuiltViews;

use crate::{
    Notice, Result, SimdLevel,
    output::{Destination, Look, PictureFile},
    render::{Film, Tile},
    scene::Scene,
};
use serde::Serialize;
use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// How a job is run, as opposed to what its scene shows.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// A picture, a part file, a pattern such as `frame_####.png`, or an MP4 file.
    pub output: PathBuf,
    /// Whether the user did not choose `output`. It then replaces only what spherule wrote.
    pub output_is_default: bool,
    /// Whether it is one input of a batch, whose files all have names that the user did not give.
    pub is_in_batch: bool,
    /// Where the cameras of its pictures are written, as a NeRF-style `transforms.json`.
    pub cameras: Option<PathBuf>,
    /// Where the [`Report`] is written as JSON.
    pub stats: Option<PathBuf>,
    /// The piece of the picture that a worker takes; by default one that suits the sample count.
    pub tile: Option<Tile>,
    /// The instruction set.
    pub simd: SimdLevel,
    /// A file to save to, and to go on from if it exists.
    pub checkpoint: Option<PathBuf>,
    /// The time between saves; by default half a minute, or more if saving would take over 1% of the time.
    pub checkpoint_every: Option<Duration>,
    /// Gives a picture only as many samples as fit in this time.
    pub time: Option<Duration>,
    /// Stops each block of pixels once its standard error is below this.
    pub noise: Option<f32>,
    /// Renders one share of a still's pixels, or of a movie's frames.
    pub shard: Option<Shard>,
    /// Whether [`Observer::preview`] is called while the picture forms.
    pub preview: bool,
}

/// Follows a job, and may stop it.
pub trait Observer: Sync {
    /// Whether to save what there is and stop. It is asked every few milliseconds.
    fn interrupted(&self) -> bool {
        false
    }
    /// Told whether ending the process right now would lose work.
    fn at_risk(&self, _at_risk: bool) {}
    /// Told something that the user should know.
    fn warn(&self, _warning: &str) {}
    /// Told of a choice that was made for the user.
    fn note(&self, _note: &str) {}
    /// Told, by any worker, the share of the current picture that is done and the rays of the whole job.
    fn progress(&self, _done: f64, _rays: u64) {}
    /// Shown the film now and then if [`Options::preview`] is set.
    fn preview(&self, _film: &Film, _look: &Look) {}
    /// Told that a movie's `frame` begins, and how many others are still `left` to render or to skip.
    fn frame_begins(&self, _frame: usize, _left: usize) {}
    /// Told that a movie's frame has been written, with so many samples to a pixel.
    fn frame_written(&self, _path: &Path, _samples: u32) {}
}

/// The observer that does nothing.
impl Observer for () {}

/// What a job did. The four times cover all of it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Report {
    /// Seconds spent on reading, and waiting for it.
    pub load_s: f64,
    /// Seconds spent on building trees.
    pub build_s: f64,
    /// Seconds spent on tracing.
    pub render_s: f64,
    /// Seconds spent on pictures, checkpoints and videos.
    pub write_s: f64,
    /// Camera, bounce and shadow rays traced.
    pub rays: u64,
    /// The size of the rayon pool.
    pub threads: usize,
    /// The instruction set's name.
    pub simd: &'static str,
    /// The width of the whole picture.
    pub width: u32,
    /// The height of the whole picture.
    pub height: u32,
    /// The sample count that reproduces the last picture finished.
    pub samples: u32,
    /// Whether the last picture stopped within a pass, so that no sample count reproduces it.
    pub uneven: bool,
    /// Whether regions of the last picture stopped as the noise filter allowed. `samples` is then the most they get.
    pub adaptive: bool,
    /// The samples in an average pixel of the last picture.
    pub mean_samples: f64,
    /// Pictures and parts finished.
    pub rendered: usize,
    /// Frames and parts that had been finished before.
    pub skipped: usize,
    /// Whether it was told to stop before the end.
    pub interrupted: bool,
    /// What it wrote: if it was interrupted, the picture so far.
    #[serde(skip)]
    pub written: Option<PathBuf>,
    /// The files that it read.
    #[serde(skip)]
    pub inputs: Vec<PathBuf>,
}

/// One run of [`Job::still`] or [`Job::movie`], on the current rayon pool.
pub struct Job<'a> {
    options: &'a Options,
    observer: &'a dyn Observer,
    stats: Option<Destination>,
    checkpoint: Option<Destination>,
    report: Report,
    began: Instant,
    lap_began: Instant,
}

impl<'a> Job<'a> {
    /// Checks the files of statistics and checkpoints. Time since `began` counts as loading.
    pub fn new(options: &'a Options, observer: &'a dyn Observer, began: Instant) -> Result<Self> {
        let stats = options.stats.as_ref().map(Destination::new).transpose()?;
        let checkpoint = options.checkpoint.as_ref().map(Destination::new).transpose()?;
        if let Some(stream) = checkpoint.as_ref().filter(|checkpoint| !checkpoint.is_file()) {
            return Err(crate::Error::new("a checkpoint must be a plain file").in_file(stream.path()));
        }
        let report = Report { threads: rayon::current_num_threads(), simd: options.simd.name(), ..Report::default() };
        Ok(Self { options, observer, stats, checkpoint, report, began, lap_began: began })
    }

    /// Refuses to go on if anything that the job writes would overwrite an input or another output.
    fn check_outputs(&self, output: &Destination, inputs: &[PathBuf]) -> Result<()> {
        let outputs: Vec<_> = [output].into_iter().chain(&self.stats).chain(&self.checkpoint).collect();
        Destination::check_apart(&outputs, inputs)
    }

    fn tell(&self, notices: &[Notice]) {
        for notice in notices {
            match notice {
                Notice::Warning(text) => self.observer.warn(text),
                Notice::Note(text) => self.observer.note(text),
            }
        }
    }

    fn warn_of_ignored_look(&self, picture: &PictureFile, look: &Look, scene: &Scene) {
        if picture.format().holds_radiance() && (scene.is_annotated() || look.outline.is_some()) {
            self.observer.warn("PFM and EXR hold radiance: the annotations and the outline are not drawn");
        }
        if picture.format().ignores_tone_of(look) {
            self.observer.warn("PFM and EXR hold radiance: the exposure and the tone map are not applied");
        }
    }

    /// Adds the time since the last lap to one of the report's four.
    fn lap(&mut self, phase: fn(&mut Report) -> &mut f64) -> Duration {
        let taken = self.lap_began.elapsed();
        self.lap_began += taken;
        *phase(&mut self.report) += taken.as_secs_f64();
        taken
    }

    fn finish(mut self) -> Result<Report> {
        self.lap(|report| &mut report.write_s);
        if let Some(stats) = &self.stats {
            stats.write_bytes(format!("{:#}\n", serde_json::json!(self.report)))?;
        }
        Ok(self.report)
    }
}
