//! Which frames a movie has, and what their files are called.

use super::record;
use crate::{
    Error, Result,
    limits::{self, MAX_FRAMES},
    load::no_such_frame,
    output::Video,
};
use std::{
    fs, io,
    path::{Path, PathBuf},
    str::FromStr,
};

/// What the lists of a run's frames and their names take.
const BYTES_PER_FRAME: u64 = 100;

/// A range of frames, written `A..B` or `A..B:STEP`. It includes `B`, either end may be left out, and -1 is the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frames {
    first: i64,
    last: i64,
    step: usize,
}

/// A file name with a run of `#` for the frame's number.
#[derive(Debug, Clone)]
pub(super) struct Pattern {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Frames {
    /// Every frame.
    pub const ALL: Self = Self { first: 0, last: -1, step: 1 };

    /// This frame alone, counting from the end if it is negative.
    pub fn at(frame: i64) -> Self {
        Self { first: frame, last: frame, step: 1 }
    }

    /// The number of `frame` in a scene that has `count`, counting from the end if it is negative.
    pub fn index(frame: i64, count: usize) -> Result<usize> {
        let index = if frame < 0 { count.checked_add_signed(frame as isize) } else { Some(frame as usize) };
        index.filter(|&index| index < count).ok_or_else(|| no_such_frame(frame, count))
    }

    /// Its frames, in a scene that has `count`.
    pub fn list(self, count: usize) -> Result<Vec<usize>> {
        let first = Self::index(self.first, count)?;
        let end = if self.last < 0 { Self::index(self.last, count)? } else { self.last as usize };
        let span = end.checked_sub(first).ok_or_else(|| {
            Error::new(format!("the range ends at frame {end}, before it begins at {first}"))
                .help(format!("the scene has {count} frames"))
        })?;
        let last = end - span % self.step;
        if last >= count {
            Self::index(last as i64, count)?;
        }
        let length = span / self.step + 1;
        if length > MAX_FRAMES {
            return Err(Error::new(format!("{length} frames are more than the limit of {MAX_FRAMES}"))
                .help("check the count, or render a range of them with --frames"));
        }
        limits::check_memory(length as u64 * BYTES_PER_FRAME, &format!("a movie of {length} frames"))?;
        Ok((first..=last).step_by(self.step).collect())
    }

    /// Whether `output` can only be a movie.
    pub fn are_implied_by(output: &Path) -> bool {
        Video::is_named_by(output) || output.file_stem().is_some_and(|stem| stem.to_string_lossy().contains("##"))
    }
}

impl FromStr for Frames {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (range, step) = text.split_once(':').unwrap_or((text, "1"));
            let (first, last) = if range == "all" { ("", "") } else { range.split_once("..")? };
            let end = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
            Some(Self { first: end(first)?.unwrap_or(0), last: end(last)?.unwrap_or(-1), step: step.parse().ok()? })
        };
        match parse() {
            Some(Self { step: 0, .. }) => Err(Error::new("the step must be at least 1")),
            Some(Self { first, last, .. }) if last < first && (last < 0) == (first < 0) => {
                Err(Error::new("it ends before it begins"))
            }
            Some(frames) => Ok(frames),
            None => Err(Error::new("expected A..B or A..B:STEP, such as 0..99, 100.. or 0..999:10")),
        }
    }
}

impl Pattern {
    /// The names for `output`. Those of `NAME.mp4` are `NAME.frames/frame_####.png`.
    pub(super) fn new(output: &Path) -> Result<Self> {
        if Video::is_named_by(output) {
            return Self::new(&output.with_extension("frames").join("frame_####.png"));
        }
        let name = output.file_name().and_then(|name| name.to_str());
        let Some((numbered, after)) = name.and_then(|name| name.rsplit_once('#')) else {
            return Err(Error::new("this names one picture, and a movie has many")
                .in_file(output)
                .help("put # where the frame's number goes, as in frame_####.png, or name an .mp4 file"));
        };
        let before = numbered.trim_end_matches('#');
        let folder = output.with_file_name("");
        let digits = numbered.len() - before.len() + 1;
        Ok(Self { folder, before: before.into(), digits, after: after.into() })
    }

    /// Makes its folder. With a file of `cameras`, also the folder of that and the one that holds both.
    pub(super) fn make_folders(&self, cameras: Option<&Path>) -> Result<()> {
        let of_cameras = cameras.and_then(Path::parent);
        let shared = of_cameras.and_then(|folder| folder.ancestors().find(|above| self.folder.starts_with(above)));
        [shared, Some(&self.folder), of_cameras].into_iter().flatten().try_for_each(make_folder)
    }

    pub(super) fn path(&self, frame: usize) -> PathBuf {
        self.folder.join(format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits))
    }

    /// The frames that have a file, in rising order.
    pub(super) fn existing(&self) -> Vec<usize> {
        let frame_of = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let frame = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
            self.path(frame).ends_with(&name).then_some(frame)
        };
        let entries = fs::read_dir(Path::new(".").join(&self.folder)).into_iter().flatten().flatten();
        let mut frames: Vec<_> = entries.filter_map(frame_of).collect();
        frames.sort_unstable();
        frames
    }

    /// A file among the records. Patterns that differ only in their digits share it, as their names can meet.
    pub(super) fn hidden_file(&self, suffix: &str) -> PathBuf {
        self.folder.join(record::FOLDER).join(format!("{}#{}.{suffix}", self.before, self.after))
    }

    /// The pattern itself.
    pub(super) fn to_path(&self) -> PathBuf {
        self.folder.join(format!("{}{}{}", self.before, "#".repeat(self.digits), self.after))
    }
}

/// Makes `folder`, but none above it: a longer missing path is more likely a slip.
pub(super) fn make_folder(folder: &Path) -> Result<()> {
    match fs::create_dir(Path::new(".").join(folder)) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            Err(Error::new(format!("this folder cannot be made: {error}")).in_file(folder).help(
                if error.kind() == io::ErrorKind::NotFound {
                    "make the folder above it first"
                } else {
                    "choose another path"
                },
            ))
        }
        _ => Ok(()),
    }
}
