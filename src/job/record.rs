//! The record of how each frame was made, kept in a hidden folder beside it.

use super::fingerprint;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The folder of the records, beside the pictures.
pub(super) const FOLDER: &str = ".spherule";

/// Fingerprints of a frame. A record that is lost or torn only costs rendering that frame again, so none is synced.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// Of everything that decides the picture.
    pub(super) content: String,
    /// Of the scene and the sizes and dates of its files. While these stay, the frame need not even be read.
    pub(super) sources: String,
    /// Of the movie that it belongs to. Records of version 1 have none.
    #[serde(default)]
    pub(super) movie: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    record: Record,
    /// Of the picture file, so that one that was replaced or cut short does not count.
    picture: String,
}

impl Record {
    /// How the file at `picture` was made, if it is still the file that was recorded.
    pub(super) fn of(picture: &Path) -> Option<Self> {
        let entry = read_entry(picture)?;
        (picture.is_file() && entry.picture == fingerprint::of_bytes(&fs::read(picture).ok()?)).then_some(entry.record)
    }

    /// How the last file that spherule wrote to `picture` was made, whatever is there now.
    pub(super) fn last_kept(picture: &Path) -> Option<Self> {
        read_entry(picture).map(|entry| entry.record)
    }

    /// Removes the record of `picture`, and the hidden folder if that leaves it empty.
    pub(super) fn forget(picture: &Path) {
        fs::remove_file(entry_path(picture)).and_then(|()| fs::remove_dir(picture.with_file_name(FOLDER))).ok();
    }

    /// Records that the file at `picture` was made this way.
    pub(super) fn keep(self, picture: &Path) -> Result<()> {
        if !picture.is_file() {
            return Ok(());
        }
        let bytes = fs::read(picture).map_err(|error| Error::new(error).in_file(picture))?;
        let entry = Entry { record: self, picture: fingerprint::of_bytes(&bytes) };
        let path = entry_path(picture);
        fs::create_dir_all(path.with_file_name("")).map_err(|error| Error::new(error).in_file(&path))?;
        fs::write(&path, serde_json::json!(entry).to_string()).map_err(|error| Error::new(error).in_file(&path))
    }
}

fn read_entry(picture: &Path) -> Option<Entry> {
    serde_json::from_slice(&fs::read(entry_path(picture)).ok()?).ok()
}

fn entry_path(picture: &Path) -> PathBuf {
    picture.with_file_name(FOLDER).join(picture.file_name().unwrap_or_default()).with_added_extension("json")
}
