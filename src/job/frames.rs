//! Which frames a movie has, and what their files are called.

use crate::{Error, Result, output::Video};
use std::{
    fs, io,
    path::{Path, PathBuf},
    str::FromStr,
};

/// A range of frames, written `A..B` or `A..B:STEP`. It includes `B`, and either end may be left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frames {
    first: usize,
    last: Option<usize>,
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
    pub const ALL: Self = Self { first: 0, last: None, step: 1 };

    /// This frame alone.
    pub fn only(frame: usize) -> Self {
        Self { first: frame, last: Some(frame), step: 1 }
    }

    /// Its frames, in a scene that has `count`.
    pub fn list(self, count: usize) -> Result<Vec<usize>> {
        let last = self.last.map_or(self.first, |last| last - (last - self.first) % self.step);
        if last >= count {
            let help = match count {
                0 | 1 => "a movie needs a trajectory, --turntable or camera keyframes".into(),
                _ => format!("frames count from 0, so the last is {}", count - 1),
            };
            return Err(Error::new(format!("there is no frame {last}: the scene has {count}")).help(help));
        }
        Ok((self.first..=self.last.unwrap_or(count - 1)).step_by(self.step).collect())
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
            Some(Self { first: end(first)?.unwrap_or(0), last: end(last)?, step: step.parse().ok()? })
        };
        match parse() {
            Some(Self { step: 0, .. }) => Err(Error::new("the step must be at least 1")),
            Some(Self { first, last: Some(last), .. }) if last < first => Err(Error::new("it ends before it begins")),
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
        let (folder, digits) = (output.with_file_name(""), numbered.len() - before.len() + 1);
        Ok(Self { folder, before: before.into(), digits, after: after.into() })
    }

    /// Makes the frames' folder, but none above it: a longer missing path is more likely a slip.
    pub(super) fn make_folder(&self) -> Result<()> {
        match fs::create_dir(Path::new(".").join(&self.folder)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                Err(Error::new(format!("this folder cannot be made: {error}")).in_file(&self.folder).help(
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

    pub(super) fn path(&self, frame: usize) -> PathBuf {
        self.folder.join(format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits))
    }

    /// The pattern itself.
    pub(super) fn to_path(&self) -> PathBuf {
        self.folder.join(format!("{}{}{}", self.before, "#".repeat(self.digits), self.after))
    }
}
