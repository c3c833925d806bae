//! `spherule completions` and `spherule man`.

use super::Cli;
use crate::{Error, Result, output::Destination};
use clap::CommandFactory;
use std::{path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct Man {
    /// Write a page for each command into this folder
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

pub fn completions(args: &Completions) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "spherule", &mut script);
    Destination::new("-")?.write_bytes(script)?;
    Ok(ExitCode::SUCCESS)
}

pub fn man(args: &Man) -> Result<ExitCode> {
    match &args.output {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
            .map_err(|error| Error::new(error).in_file(folder))?,
        None => Destination::new("-")?.write(|out| Ok(clap_mangen::Man::new(Cli::command()).render(out)?))?,
    }
    Ok(ExitCode::SUCCESS)
}
