//! From what the user typed to a stage, a camera and settings.

mod animation;
mod annotations;
mod automatic;
mod camera_path;
mod export;
mod file_lights;
mod floor;
mod focus;
mod framing;
mod lighting;
mod loader;
mod materials;
mod mesh_files;
mod meshes;
mod metering;
mod movie;
mod outliers;
mod own_shot;
mod particles;
mod reach;
mod repaint;
mod resting;
mod selection_check;
mod shapes;
mod subject;
mod timeline;
mod views;

pub use automatic::automatic;
pub(crate) use automatic::{framed_in_studio, restyled};
pub(crate) use export::path_from;
pub use export::{Export, export};
pub use loader::{Loader, Shot};
pub(crate) use movie::MovieLayout;
#[cfg(feature = "cli")]
pub(crate) use timeline::no_such_frame;
pub(crate) use views::Viewpoints;

use crate::{
    Error, ErrorKind, Result,
    formats::{self, particles::series},
    scene::{self, BUILT_IN_FOLDER, BUILT_INS, BuiltIn, Mesh, Particles, Scene},
};
use std::{fs, io, path::Path};

/// Parsing takes some thirty times a scene file's size in memory.
const MEMORY_PER_BYTE: u64 = 32;

/// The scene for `input`: a TOML file, a mesh or particle file, a series such as `dump.*`, or the name of a built-in scene.
///
/// `overrides` are `KEY=VALUE` pairs, applied in order. Paths in them are relative to the current folder.
pub fn open(input: &Path, overrides: &[String]) -> Result<Scene> {
    if let Some(built_in) = built_in(input) {
        let file = Path::new(BUILT_IN_FOLDER).join(built_in.name).with_extension("toml");
        return Scene::parse(built_in.text, &file, overrides);
    }
    if series::is_pattern(input) {
        check_file(input)?;
        return restyled(framed_in_studio(vec![Particles::new(input)], Vec::new())?, overrides);
    }
    if let Err(error) = check_file(input) {
        let is_bare_name =
            input.extension().is_none() && input.components().count() == 1 && input.symlink_metadata().is_err();
        let nearest = scene::suggest(&input.to_string_lossy(), BUILT_INS.iter().map(|built_in| built_in.name));
        let unknown = Error::new(format!("`{}` is neither a file nor a built-in scene", input.display()));
        return Err(if is_bare_name { unknown.with_kind(ErrorKind::NotFound).help(nearest) } else { error });
    }
    if input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Scene::parse(&read_text(input).map_err(|error| error.in_file(input))?, input, overrides);
    }
    let format = formats::detect(input)?;
    let scene = match format.is_mesh() {
        true => automatic::in_studio(Vec::new(), vec![Mesh::new(input)], format.up),
        false => automatic::in_studio(vec![Particles::new(input)], Vec::new(), format.up),
    };
    restyled(scene, overrides)
}

/// What to call the picture of `input`: its name without folder or format. `dump.1000` and `dump.melt` stay whole.
/// That of a series lacks the stars.
pub fn name_of(input: &Path) -> String {
    let name = name_without_format(input);
    if !series::is_pattern(input) {
        return name;
    }
    let parts: Vec<_> =
        name.split('*').map(|part| part.trim_matches(['.', '_', '-', ' '])).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "series".into() } else { parts.join("-") }
}

fn name_without_format(input: &Path) -> String {
    let ends_in = |path: &Path, known: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known));
    let plain = if ends_in(input, "gz") { input.with_extension("") } else { input.to_owned() };
    let names_format = formats::by_extension(&plain).is_some() || ends_in(&plain, "toml");
    let name = if names_format { plain.file_stem() } else { plain.file_name() };
    name.unwrap_or("scene".as_ref()).to_string_lossy().into_owned()
}

fn built_in(input: &Path) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|built_in| input.as_os_str() == built_in.name && !input.is_file())
}

fn read_text(path: &Path) -> Result<String> {
    formats::refuse_foreign(path)?;
    crate::limits::check_memory(path.metadata()?.len().saturating_mul(MEMORY_PER_BYTE), "this scene file")?;
    String::from_utf8(fs::read(path)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        Error::new("this is not UTF-8 text, as TOML must be")
            .with_kind(ErrorKind::Scene)
            .at_line(line as u64)
            .help("save the file as UTF-8")
    })
}

/// Refuses a path that names no file or series, and looks beside it for the one that was meant.
fn check_file(path: &Path) -> Result<()> {
    if series::is_pattern(path) {
        return series::Matches::of(path).map(drop);
    }
    if let Some(error) = formats::broken_link(path) {
        return Err(error);
    }
    let (kind, reason) = match path.metadata() {
        Ok(found) if found.is_dir() => (ErrorKind::Io, "it is a folder".to_owned()),
        Ok(_) => return Ok(()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            (ErrorKind::NotFound, "there is no such file".to_owned())
        }
        Err(error) => (ErrorKind::Io, error.kind().to_string()),
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let neighbours = fs::read_dir(folder_of(path)).into_iter().flatten().flatten().take(10_000);
    let nearest = neighbours
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()))
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .map(|other| (strsim::damerau_levenshtein(&name, &other.to_lowercase()), other))
        .min()
        .filter(|(edits, _)| *edits <= 2);
    let help = match nearest {
        Some((_, other)) => format!("did you mean `{}`?", path.with_file_name(other).display()),
        None => "a path in a scene file starts from that file's folder, and any other from the current folder".into(),
    };
    Err(Error::new(format!("cannot read `{}`: {reason}", path.display())).with_kind(kind).help(help))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
