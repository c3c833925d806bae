//! `spherule submit`: a render as a Slurm job array, and a last job that puts it together.

mod finish;
mod options;
mod script;
mod slurm;
mod work;

use super::{args::Given, render, tell, warn};
use crate::{Error, Result, job::Shard, output::Destination};
use clap::builder::Resettable;
use options::Options;
use slurm::{Entry, Sbatch};
use std::{ffi::OsString, process::ExitCode};
use work::Work;

/// Arguments of `render` that are chosen for each task, or make no sense in one.
const NOT_OFFERED: [&str; 4] = ["shard", "checkpoint", "preview", "stats_json"];

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_args = |arg| match arg.get_id().as_str() {
    "checkpoint_every" => arg.requires(Resettable::Reset),
    "output" => arg.help("A picture file; for a movie, frame_####.png or an .mp4 file; for several inputs, a folder [default: NAME.png]"),
    "threads" => arg.help("Worker threads in each task [default: the CPUs that Slurm gives it]"),
    id if NOT_OFFERED.contains(&id) => arg.hide(true),
    _ => arg,
})]
pub struct Args {
    /// Share the work among this many tasks
    #[arg(long, value_name = "N", conflicts_with_all = NOT_OFFERED)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=Shard::MAX_COUNT.into()))]
    tasks: u32,
    /// Run at most this many tasks at a time [default: as many as Slurm will]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    throttle: Option<u32>,
    /// How often a task that reaches its time limit is queued again
    #[arg(long, value_name = "N", default_value = "3")]
    requeues: u16,
    /// Print the batch script and the sbatch commands, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Be the last job of the submission with this key
    #[arg(long, value_name = "KEY", hide = true, conflicts_with = "dry_run")]
    finish: Option<String>,
    #[command(flatten)]
    render: Given<render::Args>,
    /// Options for sbatch, such as --partition=long --time=4:00:00 --cpus-per-task=32
    #[arg(last = true, value_name = "SBATCH_OPTION", help_heading = "Slurm")]
    sbatch: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if cfg!(windows) {
        return Err(Error::new("Slurm does not run on Windows").help("run this on the cluster's login node"));
    }
    let options = Options::new(&args.sbatch)?;
    if !args.dry_run && args.finish.is_none() {
        slurm::find()?;
    }
    args.render.machine.start_threads()?;
    let work = Work::open(&args.render, args.tasks)?;
    match &args.finish {
        Some(key) => finish::run(&args.render, &work, key),
        None => submit(args, &options, &work),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn submit(args: &Args, options: &Options, work: &Work) -> Result<()> {
    let say = |message: String| {
        if !args.render.quiet {
            tell(format_args!("{}: {message}", work.output.display()));
        }
    };
    let _lock = if args.dry_run { None } else { work.lock()? };
    // The queue is read before the files, so that a task that ends in between is seen in one of them.
    let queue = match slurm::queue(&work.name_prefix) {
        Err(error) if args.dry_run => {
            warn(format_args!("taking the queue to be empty: {error}"));
            Vec::new()
        }
        queue => queue?,
    };
    check_alone(work, &queue)?;
    let (tasks, last_jobs): (Vec<_>, Vec<_>) = queue.iter().partition(|entry| entry.task.is_some());

    let is_assembled = work.is_assembled();
    let mut missing = if is_assembled { Vec::new() } else { work.unfinished_tasks()? };
    if is_assembled || (missing.is_empty() && work.writes_only_frames()) {
        say("already finished; nothing to submit".into());
        return if args.dry_run { Ok(()) } else { work.plan.write_cameras() };
    }
    let mut queued: Vec<_> = tasks.iter().filter_map(|entry| entry.task).collect();
    queued.sort_unstable();
    missing.retain(|task| queued.binary_search(task).is_err());
    if !queued.is_empty() {
        say(format!("still queued or running: {}", listed("task", &queued)));
    }
    if let Some(last) = last_jobs.first().filter(|_| missing.is_empty()) {
        say(format!("job {} will finish it; nothing to submit", last.job));
        return Ok(());
    }

    let cpus =
        args.render.machine.threads.map_or_else(|| slurm::default_cpus(options.partitions.as_deref()), u32::from);
    let script = script::write(args, work, cpus)?;
    let (destination, submitted) = match args.dry_run {
        true => ("-".into(), "would submit"),
        false => (work.make_folder().map(|()| work.script())?, "submitted"),
    };
    Destination::new(destination)?.write_bytes(script)?;

    let sbatch = Sbatch { options: &options.words, work, dry_run: args.dry_run };
    let mut arrays: Vec<_> = tasks.iter().map(|entry| entry.job.clone()).collect();
    if !missing.is_empty() {
        let job = sbatch.array(&ranges(&missing), args.throttle)?;
        say(format!("{submitted} {} of {} as job {job}", listed("task", &missing), work.tasks));
        arrays.push(job);
    }
    arrays.sort();
    arrays.dedup();
    let job = sbatch.last_job(&arrays)?;
    if !args.dry_run {
        // An earlier last job does not wait for the new tasks.
        last_jobs.iter().try_for_each(|old| slurm::cancel(&old.job))?;
    }
    say(format!("{submitted} job {job} to finish it; the logs are in {}", work.folder.display()));
    Ok(())
}

/// Refuses to join a queue in which other work writes the same output.
fn check_alone(work: &Work, queue: &[Entry]) -> Result<()> {
    match queue.iter().find(|entry| entry.name != work.job_name()) {
        Some(Entry { job, name, .. }) => {
            Err(Error::new(format!("job {job} is still making this, with other settings, files or task count"))
                .in_file(&work.output)
                .help(format!("wait for it, choose another output, or run: scancel --name={name}")))
        }
        None => Ok(()),
    }
}

/// Rising numbers as Slurm writes them, such as `0-3,7`.
fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|before, after| before + 1 == *after).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

fn listed(noun: &str, numbers: &[usize]) -> String {
    format!("{noun}{} {}", if numbers.len() == 1 { "" } else { "s" }, ranges(numbers))
}
