//! The last job. It runs however the tasks ended, so that its log can say what is missing.

use super::{listed, work::Work};
use crate::cli::{batch, render, tell};
use crate::{
    Error, Result,
    job::{self, Job, Shard},
    load::Loader,
};
use std::{fs, time::Instant};

pub fn run(args: &render::Args, work: &Work, key: &str) -> Result<()> {
    if key != work.key() {
        return Err(Error::new("not finished: the scene or its files have changed since it was submitted")
            .in_file(&work.output)
            .help("run the same `spherule submit` again; it keeps what is still right"));
    }
    check_complete(work)?;
    let files = |extension| (0..work.tasks).map(|task| work.file(task, extension)).collect::<Vec<_>>();
    match args.frames() {
        _ if work.writes_only_frames() => {}
        None => job::merge(&files("part"), &work.output)?,
        Some(frames) => {
            let scene = args.open()?;
            let frames = args.frames_of(&scene).unwrap_or(frames);
            Job::new(&args.options(), &(), Instant::now())?.movie(Loader::new(scene)?, frames)?;
        }
    }
    work.plan.write_cameras()?;
    if !work.writes_only_frames() {
        work.record_assembled()?;
    }
    for checkpoint in files("checkpoint") {
        fs::remove_file(checkpoint).ok();
    }
    tell(format_args!("{}: finished", work.output.display()));
    Ok(())
}

fn check_complete(work: &Work) -> Result<()> {
    let tasks = work.unfinished_tasks()?;
    if tasks.is_empty() {
        return Ok(());
    }
    let mut message = format!("not finished: {} of {} did not complete", listed("task", &tasks), work.tasks);
    let missing = work.plan.missing(Shard::WHOLE);
    if let Some(inputs) = work.plan.inputs() {
        message += &format!("; missing:{}", batch::named(&mut missing.iter().map(|&index| &inputs[index])));
    } else if !missing.is_empty() {
        message += &format!("; missing: {}", listed("frame", &missing));
    }
    Err(Error::new(message).in_file(&work.output).help(format!(
        "the logs in {} say why; run the same `spherule submit` again to do only what is missing",
        work.folder.display()
    )))
}
