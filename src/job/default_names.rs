//! Names that the user did not choose. They replace only what spherule wrote and nobody has changed since.

use super::record::Record;
use crate::{
    Error, Result,
    formats::picture::{self, Encoding},
    output::{self, Destination, Format},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Whether the picture at `path` is as spherule wrote it, by its own word or by its record.
pub(super) fn is_ours(path: &Path) -> bool {
    path.is_file() && (output::is_own_picture(path) || Record::of(path).is_some())
}

/// Whether writing to `path` loses nobody's work.
pub(super) fn is_replaceable(path: &Path) -> bool {
    let is_damaged_frame = || Record::last_kept(path).is_some() && is_damaged_picture(path);
    !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) || is_ours(path) || is_damaged_frame()
}

/// Whether the file is what a crash leaves of a picture: zeros, or the start of its format and no readable whole.
fn is_damaged_picture(path: &Path) -> bool {
    let (Some(format), Ok(bytes)) = (Format::named_by(path), fs::read(path)) else { return false };
    let magic: &[u8] = match format {
        Format::Png => b"\x89PNG",
        Format::Jpeg => b"\xff\xd8",
        Format::Ppm => b"P6\n",
        Format::TextPpm => b"P3\n",
        Format::Pfm => b"PF\n",
        Format::Exr => b"v/1\x01",
    };
    let starts_right = magic.starts_with(&bytes[..bytes.len().min(magic.len())]);
    bytes.iter().all(|&byte| byte == 0) || (starts_right && picture::decode(&bytes, Encoding::Linear).is_err())
}

/// Refuses a default name that somebody else's file has.
pub(super) fn check(path: &Path, inputs: &[PathBuf], is_in_batch: bool) -> Result<()> {
    if is_replaceable(path) {
        return Ok(());
    }
    Destination::new(path)?.spare(inputs)?;
    let help = match is_in_batch {
        true => "move it away, or give -o another folder",
        false => "move it away, or name the pictures with -o, which replaces any file",
    };
    Err(Error::new("the default output would replace this file, which spherule did not write or which has been edited")
        .in_file(path)
        .help(help))
}

/// `NAME.png`, `NAME-2.png`, `NAME-3.png` and so on.
pub(super) fn alternatives(path: &Path) -> impl Iterator<Item = PathBuf> {
    let numbered = |number: usize| {
        let mut stem = path.file_stem().unwrap_or_default().to_owned();
        stem.push(format!("-{number}"));
        path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
    };
    [path.to_owned()].into_iter().chain((2..).map(numbered))
}

/// The first of the [`alternatives`] that may be written, for a picture that is too late to refuse.
pub(super) fn first_free(path: &Path, inputs: &[PathBuf]) -> PathBuf {
    let is_free = |name: &PathBuf| !name.is_dir() && is_replaceable(name) && !Destination::is_among(name, inputs);
    alternatives(path).find(is_free).expect("there are more names than files")
}
