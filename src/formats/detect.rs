//! Which format a file is in.

use super::{
    Format, Sign, foreign,
    input::Input,
    particles::{self, recognise, table, vasp, xyz},
    ply, text,
};
use crate::{Error, ErrorKind, Result};
use std::path::Path;

/// The bytes that are looked at.
const HEAD: usize = 1 << 16;

/// The format of the file at `path`, from its first bytes; its extension decides only when they do not.
pub fn detect(path: &Path) -> Result<&'static Format> {
    let refine =
        |format| Ok(if format == &ply::FORMAT && !ply::has_faces(path)? { &particles::ply::FORMAT } else { format });
    detect_format(path).and_then(refine).map_err(|error| error.or_kind(ErrorKind::Data).in_file(path))
}

/// Refuses a file that is of a kind that we do not read, by its name for that kind.
pub(crate) fn refuse_foreign(path: &Path) -> Result<()> {
    if path.is_file() { Input::text(path).map(drop) } else { Ok(()) }
}

/// A file's extension in lower case, before any `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1.into()
}

pub(crate) fn by_extension(path: &Path) -> Option<&'static Format> {
    let extension = extension(path);
    Format::all().find(|format| format.extensions.contains(&extension.as_str()))
}

fn detect_format(path: &Path) -> Result<&'static Format> {
    let mut input = Input::binary(path)?;
    let length = input.remaining();
    let head = input.peek(HEAD)?;
    if let Some(format) = Format::all().find(|format| matches!(format.sign, Sign::Magic(shows) if shows(head))) {
        return Ok(format);
    }
    let by_length = Format::all().find(|format| format.starts(head, length.unwrap_or(0)));
    let mut input = Input::text(path)?;
    let head = input.peek(HEAD)?;
    if head.trim_ascii().is_empty() {
        return Err(Error::new("this file is empty"));
    }
    if let Some(format) = by_length.or_else(|| Format::all().find(|format| format.starts(head, 0))) {
        return Ok(format);
    }
    if let Some(format) = recognise::text_format(head)? {
        return Ok(format);
    }
    let is_table = if memchr::memchr(0, head).is_some() { None } else { recognise::is_surely_table(path) };
    // Tables are often called .xyz.
    let may_be_xyz = is_table.is_none() && text::words(head).next().and_then(text::count).is_some();
    let by_name = by_extension(path).or_else(|| vasp::by_name(path));
    match (is_table, by_name.filter(|format| !matches!(format.sign, Sign::Magic(_)))) {
        // A damaged POSCAR is still rows of three numbers.
        (_, Some(format)) if vasp::FORMATS.contains(format) => Ok(format),
        (Some(true), _) | (Some(false), None) => Ok(&table::FORMAT),
        (_, Some(format)) if *format == xyz::FORMAT && !may_be_xyz => Ok(&table::FORMAT),
        // So are tables called .data, and the content always shows a LAMMPS data file.
        (Some(false), Some(format)) if format.extensions.contains(&"data") => Ok(&table::FORMAT),
        (_, Some(format)) => Ok(format),
        (None, None) => {
            foreign::refuse_by_extension(path)?;
            let names: Vec<_> = Format::all().map(|format| format.name).collect();
            Err(Error::new("this is not a known kind of mesh or particle file")
                .with_kind(ErrorKind::Unsupported)
                .help(format!("use one of these: {}; or {}", names.join(", "), foreign::THROUGH_PYTHON)))
        }
    }
}
