//! `spherule merge`.

use super::{tell, warn};
use crate::{
    Result,
    job::{self, Observer},
};
use std::{path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Args {
    /// Every part of one picture, in any order; or a checkpoint
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// A .png, .jpg, .ppm, .pfm or .exr file, or - for text PPM
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print only warnings and errors
    #[arg(short, long)]
    quiet: bool,
}

struct Warnings;

impl Observer for Warnings {
    fn warn(&self, warning: &str) {
        warn(warning);
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    job::merge_observed(&args.parts, &args.output, &Warnings)?;
    if !args.quiet {
        let origin = match &args.parts[..] {
            [only] => format!("the picture in {}", only.display()),
            parts => format!("merged from {} parts", parts.len()),
        };
        tell(format_args!("{}: {origin}", args.output.display()));
    }
    Ok(ExitCode::SUCCESS)
}
