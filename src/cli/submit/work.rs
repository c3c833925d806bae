//! A render cut into tasks, and the folder beside its output that holds their parts, checkpoints and logs.

use crate::cli::{args::Given, batch, render, warn};
use crate::{Error, Result, job::Plan, load::Loader, output::Destination};
use std::{
    fmt::Display,
    fs::{self, File},
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::xxh3_128;

const KEY_DIGITS: usize = 12;

pub struct Work {
    pub plan: Plan,
    pub output: PathBuf,
    pub tasks: u32,
    /// What the output's format changes in the scene. A task writes a part, and so must be told.
    pub override_for_output: Option<&'static str>,
    /// `OUTPUT.slurm/KEY`. Other settings have another key, so they never meet these files.
    pub folder: PathBuf,
    /// How the names of all jobs that write this output begin.
    pub name_prefix: String,
}

impl Work {
    /// Checks the input and the output, and leaves nothing behind.
    pub fn open(args: &Given<render::Args>, tasks: u32) -> Result<Self> {
        let (plan, override_for_output) = match args.is_batch() {
            true => (args.defaults().and_then(|_| Plan::batch(batch::open(args)?))?, None),
            false => plan_of_scene(args)?,
        };
        let output = args.output();
        // The folder `.` has no name to add to.
        let named = if output.file_name().is_some() { output.clone() } else { resolved(&output) };
        let folder = named.with_added_extension("slurm").join(&plan.fingerprint()[..KEY_DIGITS]);
        let tasks = plan.piece_count().map_or(tasks, |pieces| pieces.min(tasks as usize) as u32);
        let place = xxh3_128(resolved(&std::path::absolute(&output)?).as_os_str().as_encoded_bytes());
        Ok(Self {
            plan,
            output,
            tasks,
            override_for_output,
            folder,
            name_prefix: format!("spherule-{:08x}-", place as u32),
        })
    }

    pub fn key(&self) -> &str {
        &self.plan.fingerprint()[..KEY_DIGITS]
    }

    /// The queue is the only record of what runs, so the name says which output, settings and shares a job has.
    pub fn job_name(&self) -> String {
        format!("{}{}-{}", self.name_prefix, self.key(), self.tasks)
    }

    pub fn script(&self) -> PathBuf {
        self.folder.join("job.sh")
    }

    pub fn file_name(&self, task: impl Display, extension: &str) -> String {
        format!("{task}-of-{}.{extension}", self.tasks)
    }

    pub fn file(&self, task: impl Display, extension: &str) -> PathBuf {
        self.folder.join(self.file_name(task, extension))
    }

    pub fn make_folder(&self) -> Result<()> {
        make_folder(&self.folder)
    }

    /// Keeps other submissions of this output waiting, where the file system has locks.
    pub fn lock(&self) -> Result<Option<File>> {
        let path = self.folder.with_file_name("lock");
        make_folder(&path.with_file_name(""))?;
        let file = File::create(&path).map_err(|error| Error::new(error).in_file(&path))?;
        Ok(file.lock().is_ok().then_some(file))
    }

    pub fn unfinished_tasks(&self) -> Result<Vec<usize>> {
        self.plan.unfinished_shards(self.tasks, |task| self.file(task, "part"))
    }

    /// Whether there is nothing to merge or encode.
    pub fn writes_only_frames(&self) -> bool {
        self.plan.piece_count().is_some() && !self.plan.is_video()
    }

    /// Whether the output is still the file that a last job made with these settings.
    pub fn is_assembled(&self) -> bool {
        fs::read_to_string(self.seal()).is_ok_and(|sealed| self.output_hash().is_ok_and(|hash| hash == sealed))
    }

    pub fn record_assembled(&self) -> Result<()> {
        Destination::new(self.seal())?.write_bytes(self.output_hash()?)
    }

    fn seal(&self) -> PathBuf {
        self.folder.join("finished")
    }

    fn output_hash(&self) -> Result<String> {
        let bytes = fs::read(&self.output).map_err(|error| Error::new(error).in_file(&self.output))?;
        Ok(format!("{:032x}\n", xxh3_128(&bytes)))
    }
}

/// The plan for one input, and what its output's format changes in its scene.
fn plan_of_scene(args: &render::Args) -> Result<(Plan, Option<&'static str>)> {
    let options = args.options();
    let frames = args.frames();
    if frames.is_none() && options.time.is_some() {
        return Err(Error::new("the tasks of a still need one sample count, so they cannot have --time")
            .help("give --samples; Slurm's time limit goes last, as in: -- --time=4:00:00"));
    }
    if frames.is_none() && !Destination::new(&options.output)?.is_file() {
        return Err(Error::new("the output of a batch job must be a plain file").in_file(&options.output));
    }
    let override_for_output = args.override_for_output(&args.scene.open(args.defaults()?)?);
    let mut loader = Loader::new(args.open()?)?;
    let plan = match args.frames_of(loader.scene()) {
        Some(frames) => Plan::movie(&mut loader, &options, frames),
        None => Plan::still(&mut loader, &options),
    }?;
    loader.take_warnings().iter().for_each(warn);
    Ok((plan, override_for_output))
}

fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| Error::new(format!("this folder cannot be made: {error}")).in_file(path))
}

/// One spelling of an absolute path, whether or not it exists yet.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((folder, name)) => resolved(folder).join(name),
        None => path.to_owned(),
    })
}
