//! `spherule render`.

use super::{
    args::{Given, MachineArgs, SceneArgs, values},
    batch,
    progress::Progress,
    signals::Signals,
    tell,
};
use crate::{
    Error, ErrorKind, Result,
    job::{Frames, Job, Options, Report, Shard},
    limits::MAX_SAMPLES,
    load::{self, Loader},
    output::Format,
    scene::{Degrain, Scene},
};
use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A .png, .jpg, .ppm, .pfm or .exr file, or - for text PPM; for a movie, frame_####.png or an .mp4 file; for
    /// several inputs, a folder such as out/ [default: NAME.png]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the picture in the terminal as it forms
    #[arg(long)]
    preview: bool,
    /// Print only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Write times and ray counts to this file
    #[arg(long, value_name = "FILE")]
    stats_json: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneArgs,
    /// Further inputs, each with pictures of its own in the output's folder; @FILE lists inputs, one on each line
    #[arg(value_name = "INPUT", help_heading = None)]
    more: Vec<PathBuf>,
    /// The format of the pictures, if the output is a folder [default: png]
    #[arg(long, value_name = "NAME", value_parser = ["png", "jpg", "ppm", "pfm", "exr"], help_heading = "Data sets")]
    pub format: Option<String>,
    /// Write the matrices and intrinsics of the pictures to this file, as --cameras reads them
    #[arg(long, value_name = "FILE", help_heading = "Data sets")]
    write_cameras: Option<PathBuf>,
    #[command(flatten)]
    pub long: LongJobArgs,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Long jobs")]
pub struct LongJobArgs {
    /// Render these frames of a movie, or these views, B included; either end may be left out, and -1 is the last.
    /// Finished frames are skipped
    #[arg(long, value_name = "A..B[:STEP]", allow_hyphen_values = true)]
    frames: Option<Frames>,
    /// Frames in a second of MP4, and of a model's animation [default: the scene's, or 30]
    #[arg(long, value_name = "N", value_parser = values::positive)]
    fps: Option<f64>,
    /// Save to this file now and then, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The time between saves [default: 30s, or more if saving would take over 1% of the time]
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = values::duration)]
    checkpoint_every: Option<Duration>,
    /// Take as many samples as fit in this time, such as 30s or 1h30m, and no more than --samples
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub time: Option<Duration>,
    /// Stop each region once its error is below this, such as 0.01; the sample count is then the most it gets
    #[arg(long, value_name = "LEVEL", value_parser = values::positive)]
    noise: Option<f64>,
    /// Render share I of N, counting from 0: of a still to a part file for `merge`, or of the frames, views or inputs
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl Args {
    /// The inputs as they were typed.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        [&self.scene.input.path].into_iter().chain(&self.more).map(PathBuf::as_path)
    }

    /// Whether each input gets files of its own in a folder.
    pub fn is_batch(&self) -> bool {
        let is_list = batch::list_in(&self.scene.input.path).is_some();
        is_list || !self.more.is_empty() || self.output.as_deref().is_some_and(ends_as_folder)
    }

    /// The frames of the movie, if it is one.
    pub fn frames(&self) -> Option<Frames> {
        if self.scene.views.are_given() {
            return Some(self.views());
        }
        let is_named_so = self.output.as_deref().is_some_and(Frames::are_implied_by) && !self.is_batch();
        self.long.frames.or(match self.scene.input.frame {
            Some(frame) => is_named_so.then_some(Frames::at(frame)),
            None => (is_named_so || self.scene.view.turntable.is_some()).then_some(Frames::ALL),
        })
    }

    /// The same for `scene`, which may have views of its own.
    pub fn frames_of(&self, scene: &Scene) -> Option<Frames> {
        self.frames().map(|frames| if scene.has_views() { self.views() } else { frames })
    }

    /// Those of a scene's views that are wanted. `--frame` only says what they show.
    pub fn views(&self) -> Frames {
        self.long.frames.unwrap_or(Frames::ALL)
    }

    /// The output, whether it was named or not.
    pub fn output(&self) -> PathBuf {
        self.output_for(&self.scene.input.path)
    }

    /// What the output would be for another `input`.
    pub fn output_for(&self, input: &Path) -> PathBuf {
        let name = load::name_of(input);
        self.output.clone().unwrap_or_else(|| match (self.frames(), self.long.shard) {
            (Some(_), _) => "frame_####.png".into(),
            (None, Some(shard)) => format!("{name}.{}-of-{}.part", shard.index(), shard.count()).into(),
            (None, None) => format!("{name}.png").into(),
        })
    }

    /// The scene with every flag applied.
    pub fn open(&self) -> Result<Scene> {
        if self.format.is_some() {
            return Err(Error::new("--format is for pictures that go to a folder")
                .help("end the output in a slash, as in -o out/, or leave the format to its extension"));
        }
        self.suited_to_output(self.scene.open(self.defaults()?)?)
    }

    /// `scene` without the defaults that only an integer format takes, if the output is none.
    pub fn suited_to_output(&self, scene: Scene) -> Result<Scene> {
        if self.long.frames.is_some() && self.scene.input.frame.is_some() && !scene.has_views() {
            return Err(Error::new("--frames cannot be used with --frame, but for the views of --orbit or --cameras")
                .with_kind(ErrorKind::Scene)
                .help("--frame chooses a still, and --frames the frames of a movie"));
        }
        match self.override_for_output(&scene) {
            Some(change) => scene.with_overrides(&[change]),
            None => Ok(scene),
        }
    }

    /// What keeps a PFM or EXR file of `scene` raw unless it is asked to be filtered, and evenly sampled in any case.
    pub fn override_for_output(&self, scene: &Scene) -> Option<&'static str> {
        let picture = match self.is_batch() {
            true => self.format.as_ref().map(|extension| Path::new("picture").with_extension(extension)),
            false => self.output.clone(),
        };
        if !picture.as_deref().and_then(Format::named_by).is_some_and(Format::holds_radiance) {
            return None;
        }
        match scene.image.degrain {
            Degrain::Auto => Some("image.degrain=false"),
            Degrain::On if scene.render.adaptive => Some("render.adaptive=false"),
            _ => None,
        }
    }

    /// The overrides that other flags come after. A time limit takes the place of the scene's own sample count, and a
    /// file of cameras that of its size.
    pub fn defaults(&self) -> Result<Vec<String>> {
        let has_size = self.scene.overrides().any(|change| change.starts_with("image.width="));
        let size = if has_size { Vec::new() } else { self.scene.views.stated_size()? };
        let samples = self.long.time.map(|_| format!("render.samples={MAX_SAMPLES}"));
        let fps = self.long.fps.map(|fps| format!("animation.fps={fps:?}"));
        Ok(size.into_iter().chain(samples).chain(fps).collect())
    }

    pub fn options(&self) -> Options {
        Options {
            output: self.output(),
            output_is_default: self.output.is_none(),
            is_in_batch: false,
            cameras: self.write_cameras.clone(),
            stats: self.stats_json.clone(),
            tile: self.machine.tile,
            simd: self.machine.simd,
            checkpoint: self.long.checkpoint.clone(),
            checkpoint_every: self.long.checkpoint_every,
            time: self.long.time,
            noise: self.long.noise.map(|level| level as f32),
            shard: self.long.shard,
            preview: self.preview,
        }
    }
}

pub fn run(args: &Given<Args>) -> Result<ExitCode> {
    let began = Instant::now();
    let signals = Signals::listen()?;
    args.machine.start_threads()?;
    if args.is_batch() {
        return batch::run(args, &signals, began);
    }
    let options = args.options();
    let progress = Progress::start(signals.clone(), args.quiet, args.long.time.is_some())?;
    let job = Job::new(&options, &progress, began)?;
    let loader = Loader::new(args.open()?)?;
    let report = match args.frames_of(loader.scene()) {
        Some(frames) => job.movie(loader, frames),
        None => job.still(loader),
    }?;
    drop(progress);
    if report.interrupted {
        tell(interruption(args, &report));
        return Ok(signals.exit_status().into());
    }
    if !args.quiet {
        tell(summary(args, &report));
    }
    Ok(ExitCode::SUCCESS)
}

/// What was written, and in what time. A `shard` is of a still's pixels.
pub fn outcome(args: &Args, report: &Report, shard: Option<Shard>) -> String {
    let Report { load_s, build_s, render_s, write_s, threads, simd, width, height, rendered, skipped, .. } = *report;
    let written = report.written.clone().unwrap_or_default();
    let samples = match report.mean_samples.round() as u32 {
        mean if mean == report.samples => counted(mean as usize, "sample"),
        mean => format!("{mean} samples on average and at most {}", report.samples),
    };
    let what = match (args.frames(), shard) {
        (Some(_), _) => {
            let noun = if args.scene.views.are_given() { "view" } else { "frame" };
            format!("{} rendered, {skipped} already finished", counted(rendered, noun))
        }
        (None, Some(shard)) if skipped > 0 => format!("shard {shard} is already finished"),
        (None, Some(shard)) => format!("shard {shard} of {width}x{height}, {samples}"),
        (None, None) => format!("{width}x{height}, {samples}"),
    };
    let mut summary = format!("{}: {what}, {:.2} s", written.display(), load_s + build_s + render_s + write_s);
    if report.rays > 0 {
        summary += &format!(
            " (load {load_s:.2}, build {build_s:.2}, render {render_s:.2}, write {write_s:.2}), \
             {:.1} Mrays/s on {} with {simd}",
            report.rays as f64 / render_s / 1e6,
            counted(threads, "thread"),
        );
    }
    summary
}

fn summary(args: &Given<Args>, report: &Report) -> String {
    let mut summary = outcome(args, report, args.long.shard);
    if report.uneven {
        summary += "\nthe time ran out within a pass that the checkpoint had begun, so no sample count reproduces this";
    } else if args.long.time.is_some() && args.frames().is_none() {
        let words = args.words(&["time", "samples"]);
        let words: Vec<_> = words
            .iter()
            .map(|word| word.to_string_lossy())
            .filter(|word| !word.starts_with("--set=render.samples="))
            .collect();
        let words = super::shell::quote(&words);
        summary += &format!("\nfor the same picture: spherule render --samples {} {words}", report.samples);
    }
    summary
}

fn interruption(args: &Args, report: &Report) -> String {
    let mut message = String::from("interrupted");
    if let Some(partial) = &report.written {
        message += &format!(
            ": the picture so far, with {:.0} samples on average, is {}",
            report.mean_samples,
            partial.display()
        );
    }
    let help = match (args.frames(), &args.long.checkpoint) {
        (None, None) => "with --checkpoint FILE, a render can go on from where it stopped",
        _ => "run the same command again to go on",
    };
    format!("{message}\nhelp: {help}")
}

pub fn ends_as_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
