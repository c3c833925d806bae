//! The `render` command for a program that has its own data and its own terminal, as the Python module does.

mod monitor;
mod subject;

pub use crate::{formats::cameras::Calibration, job::BuiltViews};
pub use monitor::Monitor;
pub use subject::Subject;

use super::{
    args::{pool_of, too_many_threads},
    render::Args,
};
use crate::{
    Error, ErrorKind, Rendering, Result,
    job::{Frames, Job, Options, Report},
    load::Loader,
};
use clap::{Args as _, Command, FromArgMatches};
use std::{ffi::OsString, path::PathBuf, time::Instant};

/// Stands for the `INPUT` of data in memory, and so names its files.
const UNNAMED: &str = "figure";

/// A flag of `render`.
pub struct Flag {
    /// Its long name, without the dashes before it.
    pub name: String,
    /// The form of its value, unless it takes none.
    pub value_name: Option<String>,
    /// All its values, if they are few.
    pub choices: Vec<String>,
    /// What `--help` says of it.
    pub help: String,
}

/// Every flag of `render` for one input.
pub fn flags() -> Vec<Flag> {
    let flag = |arg: &clap::Arg| {
        let takes_values = arg.get_action().takes_values();
        let choices = if takes_values { arg.get_possible_values() } else { Vec::new() };
        Some(Flag {
            name: arg.get_long()?.into(),
            value_name: arg.get_value_names().filter(|_| takes_values).map(|names| names.join(" ")),
            choices: choices.iter().map(|choice| choice.get_name().into()).collect(),
            help: arg.get_help().map(ToString::to_string).unwrap_or_default(),
        })
    };
    command().get_arguments().filter(|arg| arg.get_id() != "format").filter_map(flag).collect()
}

/// A new pool of as many threads as `--threads` asks for.
pub fn thread_pool(threads: Option<u16>) -> Result<rayon::ThreadPool> {
    pool_of(threads).build().map_err(too_many_threads)
}

fn command() -> Command {
    Args::augment_args(Command::new("render")).no_binary_name(true).args_override_self(true).disable_help_flag(true)
}

/// The flags of one run. It works on the current rayon pool.
pub struct Request(Args);

impl Request {
    /// Reads `flags`, which name no input.
    pub fn parse(flags: Vec<OsString>) -> Result<Self> {
        let matches = command().try_get_matches_from([UNNAMED.into()].into_iter().chain(flags));
        matches.and_then(|matches| Args::from_arg_matches(&matches)).map(Self).map_err(|error| {
            let text = error.to_string();
            let message = text.split("\nUsage:").next().unwrap_or_default();
            Error::new(message.trim_start_matches("error: ").trim_end()).with_kind(ErrorKind::Scene)
        })
    }

    /// The value of `--threads`.
    pub fn threads(&self) -> Option<u16> {
        self.0.machine.threads
    }

    /// Whether the command would render a movie.
    pub fn is_movie(&self) -> bool {
        self.0.frames().is_some()
    }

    /// Whether an interruption has a checkpoint to save.
    pub fn has_checkpoint(&self) -> bool {
        self.0.long.checkpoint.is_some()
    }

    /// The still, and the sample count that reproduces it. It is written only if `--output` was given.
    pub fn picture(&self, subject: Subject, monitor: &Monitor) -> Result<(Rendering, u32)> {
        let (rendering, report) = self.run(subject, monitor, |job, loader| job.picture(loader))?;
        Ok((rendering, report.samples))
    }

    /// Writes the part file of `--shard`, and returns its path.
    pub fn part(&self, subject: Subject, monitor: &Monitor) -> Result<PathBuf> {
        self.run(subject, monitor, |job, loader| job.still(loader)).and_then(written)
    }

    /// Writes the movie, and returns its path or that of its frames.
    pub fn movie(&self, subject: Subject, monitor: &Monitor) -> Result<PathBuf> {
        let frames = self.0.frames().or(self.0.scene.input.frame.map(Frames::at)).unwrap_or(Frames::ALL);
        let movie = |job: Job, loader: Loader| {
            let frames = if loader.scene().has_views() { self.0.views() } else { frames };
            job.movie(loader, frames)
        };
        self.run(subject, monitor, movie).and_then(written)
    }

    /// Loads and builds the scene, for [`Self::view`].
    pub fn views(&self, subject: Subject, monitor: &Monitor) -> Result<BuiltViews> {
        self.run(subject, monitor, |job, loader| job.build_views(loader, self.0.views()))
    }

    /// The view with this number, and the sample count that reproduces it.
    pub fn view(&self, built: &BuiltViews, view: usize, monitor: &Monitor) -> Result<(Rendering, u32)> {
        let (rendering, report) = Job::new(&self.0.options(), monitor, Instant::now())?.view(built, view)?;
        Ok((rendering, report.samples))
    }

    fn run<T>(&self, subject: Subject, monitor: &Monitor, work: impl FnOnce(Job, Loader) -> Result<T>) -> Result<T> {
        let args = &self.0;
        let output = args.output_for(subject.input.as_deref().unwrap_or(UNNAMED.as_ref()));
        let options = Options { output, ..args.options() };
        let job = Job::new(&options, monitor, Instant::now())?;
        let scene = subject.open(args.defaults()?, args.scene.overrides().collect())?;
        work(job, Loader::new(args.suited_to_output(args.scene.input.with_frame_numbered(scene)?)?)?)
    }
}

fn written(report: Report) -> Result<PathBuf> {
    report.written.filter(|_| !report.interrupted).ok_or_else(Report::interruption)
}
