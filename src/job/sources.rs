//! The files that a movie is made from: whether they are those of an earlier run, and whether they stay so.

use super::fingerprint;
use crate::{
    Error, Result,
    formats::{self, particles::series},
    load::Loader,
};
use std::{
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};
use xxhash_rust::xxh3::Xxh3Default;

/// A trajectory is known again by this many blocks, spread from its start to its end.
const BLOCKS: u64 = 64;
const BLOCK_LENGTH: u64 = 4096;
/// DCD and NPY files count their frames within this many bytes, which therefore change as they grow.
const COUNTING_HEADER: u64 = 128;

/// The fingerprint of the real paths, sizes and dates of the files that `loader` has read or will.
pub(super) fn stamp(loader: &Loader) -> String {
    if loader.has_data_in_memory() {
        // It has no date, so a stamp that never comes again has every frame read and compared by its content.
        return format!("{:x}", RandomState::new().hash_one(SystemTime::now()));
    }
    stamp_of(&loader.inputs())
}

/// The fingerprint of the real paths, sizes and dates of `files`.
pub(super) fn stamp_of(files: &[PathBuf]) -> String {
    let stamp = |path: &PathBuf| (path.canonicalize().ok(), crate::stamp::of(path));
    let stamps: Vec<_> = files.iter().map(stamp).collect();
    fingerprint::of_bytes(format!("{stamps:?}").as_bytes())
}

/// A trajectory as it was when a movie began.
pub(super) struct Watched {
    /// Up to [`BLOCKS`] of the files of a series before its last, which may not even grow.
    earlier: Vec<(PathBuf, Option<(u64, SystemTime)>)>,
    path: PathBuf,
    start: u64,
    length: u64,
    modified: Option<SystemTime>,
    /// Nothing if the file has an index, and so only its length tells.
    checksum: Option<u64>,
}

impl Watched {
    /// Nothing, if `given` is no plain file or series.
    pub(super) fn new(given: &Path) -> Option<Self> {
        let mut files = series::files_of(given);
        let path = &files.pop()?;
        let some = files.iter().step_by(files.len() / BLOCKS as usize + 1);
        let earlier = some.map(|file| (file.clone(), length_and_date(file))).collect();
        let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
        let format = formats::detect(path).ok();
        let counts_frames = format.is_some_and(formats::Format::counts_frames);
        let start = if counts_frames { COUNTING_HEADER.min(file.len()) } else { 0 };
        let has_index = format.is_some_and(formats::Format::has_index);
        let checksum = if has_index { None } else { Some(checksum(path, start, file.len()).ok()?) };
        Some(Self {
            earlier,
            path: path.to_owned(),
            start,
            length: file.len(),
            modified: file.modified().ok(),
            checksum,
        })
    }

    /// Refuses a file that has changed other than by growing.
    pub(super) fn check(&self) -> Result<()> {
        if let Some((path, _)) =
            self.earlier.iter().find(|(path, then)| length_and_date(path).is_some_and(|now| Some(now) != *then))
        {
            return Err(rewritten(path));
        }
        // A file that was removed is still open, and still the same.
        let Ok(now) = self.path.metadata() else { return Ok(()) };
        let may_differ_between_blocks =
            self.length > BLOCKS * BLOCK_LENGTH && now.len() == self.length && now.modified().ok() != self.modified;
        let is_same = match self.checksum {
            Some(then) => {
                !may_differ_between_blocks && checksum(&self.path, self.start, self.length).ok() == Some(then)
            }
            None => now.len() >= self.length,
        };
        if is_same { Ok(()) } else { Err(rewritten(&self.path)) }
    }
}

fn rewritten(path: &Path) -> Error {
    Error::new("it was rewritten during the movie, whose frames would then show different data")
        .in_file(path)
        .help("run the same command again once it is written; frames that are still right are kept")
}

fn length_and_date(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

/// Of blocks between the bytes `start` and `end`, which cover all of a short file.
fn checksum(path: &Path, start: u64, end: u64) -> io::Result<u64> {
    let mut file = File::open(path)?;
    let mut hash = Xxh3Default::new();
    let mut block = vec![0; BLOCK_LENGTH.min(end - start) as usize];
    let span = end - start - block.len() as u64;
    let steps = span.div_ceil(BLOCK_LENGTH).clamp(1, BLOCKS - 1);
    for step in 0..=steps {
        file.seek(SeekFrom::Start(start + span * step / steps))?;
        file.read_exact(&mut block)?;
        hash.update(&block);
    }
    Ok(hash.digest())
}
