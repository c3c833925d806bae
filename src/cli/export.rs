//! `spherule export`.

use super::{args::SceneArgs, tell};
use crate::{Error, Result, load, output::Destination};
use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

#[derive(clap::Args)]
pub struct Args {
    /// The scene file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let output = Destination::new(args.output.as_deref().unwrap_or(Path::new("-")))?;
    let scene = args.scene.open([])?;
    output.spare(&[&args.scene.input.path])?;
    if output.is_file() && !output.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        // This also keeps it off the textures and other files that the scene names.
        return Err(Error::new("a scene file's name ends in .toml").in_file(output.path()));
    }
    let folder = output.path().parent().filter(|_| output.is_file()).unwrap_or(Path::new(""));
    let export = load::export(&scene, folder)?;
    for (path, bytes) in export.files {
        match fs::read(&path) {
            Ok(old) if old == bytes => {}
            Ok(_) => {
                let error = Error::new("the scene needs a picture of this name, and another file has it");
                return Err(error.in_file(path).help("export to another folder"));
            }
            Err(_) => {
                Destination::new(&path)?.write_bytes(bytes)?;
                tell(format_args!("{}: a picture that the scene needs", path.display()));
            }
        }
    }
    output.write_bytes(export.text)?;
    Ok(ExitCode::SUCCESS)
}
