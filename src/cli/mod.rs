//! The command line: one file for each command.

mod args;
mod batch;
mod bench;
mod diff;
pub mod embedded;
mod expanded;
mod export;
mod info;
mod manuals;
mod merge;
mod preview;
mod progress;
mod render;
mod shell;
mod signals;
mod submit;
mod tracker;
mod view;

pub use crate::memory::HugePageAllocator;

use crate::{Result, output::Destination};
use clap::{Parser, Subcommand};
use std::{ffi::OsString, fmt::Display, io::Write, path::PathBuf, process::ExitCode, sync::OnceLock};

/// What starts the program, if that is not the current executable.
static LAUNCHER: OnceLock<PathBuf> = OnceLock::new();

/// A fast, reproducible path tracer for spheres, molecules and meshes
#[derive(Parser)]
#[command(version, after_help = built_in_scenes(), max_term_width = 120, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    /// Render a picture or a movie
    #[command(after_help = built_in_scenes())]
    Render(args::Given<render::Args>),
    /// Find a view in a browser, and copy the command that renders it
    #[command(after_help = built_in_scenes())]
    View(args::Given<view::Args>),
    /// List what a data file or a scene holds
    Info(info::Args),
    /// Write a built-in scene, or the scene made for a data file, as TOML to edit
    #[command(after_help = built_in_scenes())]
    Export(export::Args),
    /// Join the parts that `render --shard` wrote into their picture, or write that of a checkpoint
    Merge(merge::Args),
    /// Render on a Slurm cluster; submitting again does only what is missing
    Submit(submit::Args),
    /// Measure how far two pictures are apart
    Diff(diff::Args),
    /// Measure this machine at several thread counts, tile shapes or SIMD levels
    Bench(bench::Args),
    /// Print the script that completes these commands in a shell
    Completions(manuals::Completions),
    /// Print the man page
    Man(manuals::Man),
    /// Print the JSON Schema of scene files
    Schema,
}

/// Runs the program with these `arguments`, of which the first is its name.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    crate::limits::fit_allocator_to_ulimit();
    let outcome = signals::with_failing_writes(|| match parse(&arguments)?.command {
        Command::Render(args) => render::run(&args),
        Command::View(args) => view::run(args),
        Command::Info(args) => info::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Submit(args) => submit::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Completions(args) => manuals::completions(&args),
        Command::Man(args) => manuals::man(&args),
        Command::Schema => print(crate::scene::json_schema().trim_end()),
    });
    outcome.unwrap_or_else(|error| {
        tell(format_args!("error: {error}"));
        ExitCode::FAILURE
    })
}

fn parse(arguments: &[OsString]) -> Result<Cli> {
    Cli::try_parse_from(arguments)
        .map_err(|refusal| expanded::explain(&refusal, arguments).unwrap_or_else(|| refusal.exit()))
}

/// Runs the program within another, such as Python. `launcher` is the script that does so.
pub fn run_as(launcher: PathBuf, arguments: Vec<OsString>) -> ExitCode {
    LAUNCHER.get_or_init(|| launcher);
    run(arguments)
}

/// The file that starts this program again.
fn program() -> std::io::Result<PathBuf> {
    LAUNCHER.get().map_or_else(std::env::current_exe, std::fs::canonicalize)
}

fn built_in_scenes() -> String {
    let lines = crate::scene::BUILT_INS.iter().map(|scene| format!("\n  {:19}{}", scene.name, scene.description));
    format!("Built-in scenes:{}", lines.collect::<String>())
}

/// Writes a command's result as a line on standard output.
fn print(result: impl Display) -> Result<ExitCode> {
    Destination::new("-")?.write_bytes(format!("{result}\n"))?;
    Ok(ExitCode::SUCCESS)
}

/// Writes a line on standard error. A closed terminal or a full log is no reason to lose a render.
fn tell(message: impl Display) {
    std::io::stderr().write_all(format!("{message}\n").as_bytes()).ok();
}

fn warn(warning: impl Display) {
    tell(format_args!("warning: {warning}"));
}
