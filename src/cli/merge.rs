//! `spherule merge`.

use super::tell;
use spherule::{Result, job};
use std::{path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Args {
    /// Every part of one picture, in any order
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// A .png, .jpg, .ppm, .pfm or .exr file, or - for text PPM
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print only errors
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    job::merge(&args.parts, &args.output)?;
    if !args.quiet {
        tell(format_args!("{}: merged from {} parts", args.output.display(), args.parts.len()));
    }
    Ok(ExitCode::SUCCESS)
}
