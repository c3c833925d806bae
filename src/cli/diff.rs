//! `spherule diff`.

use super::{args::values, print, tell};
use crate::{
    Result,
    output::{Comparison, Destination, Difference},
};
use std::{path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Args {
    /// A PPM, PFM, PNG, JPEG, HDR or EXR file
    #[arg(value_name = "A")]
    first: PathBuf,
    /// Another of the same size
    #[arg(value_name = "B")]
    second: PathBuf,
    /// Exit with 1 if the RMSE is above this, where 1 is the distance from black to white
    #[arg(long, value_name = "RMSE", default_value_t = 0.0, value_parser = values::not_negative)]
    threshold: f64,
    /// Write a heat map of the error to this .png, .jpg or .ppm file
    #[arg(short, long, visible_alias = "heat-map", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let comparison = Comparison::read(&args.first, &args.second)?;
    if let Some(path) = &args.output {
        let heat_map = Destination::new(path)?;
        heat_map.spare(&[&args.first, &args.second])?;
        let top = comparison.write_heat_map(&heat_map)?;
        tell(format_args!("{}: black is no error, and pale yellow is {top:.4} or more", path.display()));
    }
    let difference = comparison.difference();
    if args.json { print(format_args!("{:#}", serde_json::json!(difference))) } else { print(table(&difference)) }?;
    if difference.rmse <= args.threshold {
        return Ok(ExitCode::SUCCESS);
    }
    tell(format_args!("the RMSE is above the threshold of {}", args.threshold));
    Ok(ExitCode::FAILURE)
}

fn table(difference: &Difference) -> String {
    let Difference { size: [width, height], differing_pixels, rmse, psnr, mean_error, max_error, .. } = *difference;
    let [x, y] = difference.max_error_at;
    let [red, green, blue] = difference.bias;
    format!(
        "differing   {differing_pixels} of {width}x{height} pixels\n\
         RMSE        {rmse:.6}\n\
         PSNR        {psnr:.2} dB\n\
         mean error  {mean_error:.6}\n\
         max error   {max_error:.6} at {x},{y}\n\
         bias        {red:+.6} {green:+.6} {blue:+.6}"
    )
}
