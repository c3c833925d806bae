//! The frames of several files, one after another.

mod names;
mod numerals;
mod order;

pub(crate) use names::{Matches, files_of, is_pattern};

use super::{Frame, FrameSource, Wanted, frame_file::FrameFile, hints::Hints};
use crate::{Error, ErrorKind, Notice, Result, formats::Format, parallel};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// How many files that are left out are named.
const MOST_NAMED: usize = 3;

/// A series. It keeps one file open, and passes over the others only as far as a frame's number needs.
pub(super) struct Series {
    pattern: PathBuf,
    files: Vec<PathBuf>,
    hints: Hints,
    /// The number of the first frame of each file, up to that of the first one that has not been counted.
    firsts: Vec<usize>,
    /// A place in `files`, and its reader.
    open: Option<(usize, FrameFile)>,
    notices: Vec<Notice>,
    /// The notes so far, without the names of their files.
    noted: BTreeSet<String>,
}

impl Series {
    /// The series, and the format of its first frame.
    pub fn open(pattern: &Path, hints: Hints) -> Result<(Self, &'static Format)> {
        let Matches { members, left_out, order_note } = Matches::of(pattern)?;
        let notes = [left_out_note(&members, &left_out), order_note];
        let mut series = Self {
            pattern: pattern.to_owned(),
            notices: notes.into_iter().flatten().map(|note| note.in_file(pattern)).collect(),
            files: members,
            hints,
            firsts: vec![0],
            open: None,
            noted: BTreeSet::new(),
        };
        // If no file has a whole frame, the first one says why.
        let (place, _) = series.locate(0)?.unwrap_or_default();
        let file = series.file(place)?;
        file.holds(0)?;
        let format = file.format;
        Ok((series, format))
    }

    /// The file that holds frame `index`, and the frame's number in it.
    fn locate(&mut self, index: usize) -> Result<Option<(usize, usize)>> {
        loop {
            let place = self.firsts.partition_point(|&first| first <= index) - 1;
            let own = index - self.firsts[place];
            if place == self.files.len() {
                return Ok(None);
            }
            if place + 1 < self.firsts.len() {
                return Ok(Some((place, own)));
            }
            match self.file(place).and_then(|file| file.holds(own)) {
                Ok(true) => return Ok(Some((place, own))),
                Ok(false) => {
                    let count = self.file(place)?.frame_count();
                    self.add_count(count)?;
                }
                Err(error) => self.add_count(Err(error))?,
            }
        }
    }

    /// Takes the `count` of the first file that has none yet. One that is being written, or never was, has no frames.
    fn add_count(&mut self, count: Result<usize>) -> Result<()> {
        let place = self.firsts.len() - 1;
        let lacks_frames =
            || FrameFile::open(&self.files[place], self.hints.clone()).and_then(|mut file| file.holds(0)).is_err();
        let count = match count {
            Err(error) if matches!(error.kind(), ErrorKind::Data | ErrorKind::Unsupported) && lacks_frames() => {
                let warning = Notice::Warning("it has no whole frame, and is left out of the series".into());
                self.notices.push(warning.in_file(&self.files[place]));
                0
            }
            count => count?,
        };
        self.firsts.push(self.firsts[place] + count);
        Ok(())
    }

    fn file(&mut self, place: usize) -> Result<&mut FrameFile> {
        self.collect_notices();
        let kept = self.open.take().filter(|&(open, _)| open == place);
        let file =
            kept.map_or_else(|| FrameFile::open(&self.files[place], self.hints.clone()), |(_, file)| Ok(file))?;
        Ok(&mut self.open.insert((place, file)).1)
    }

    fn collect_notices(&mut self) {
        if let Some((place, notices)) = self.open.as_mut().map(|(place, file)| (*place, file.take_notices())) {
            self.keep(place, notices);
        }
    }

    /// Keeps the `notices` of one file, but for notes that another has given.
    fn keep(&mut self, place: usize, notices: Vec<Notice>) {
        let name = self.files[place].display().to_string();
        let is_new = |notice: &Notice| !notice.is_note() || self.noted.insert(notice.text().replacen(&name, "", 1));
        self.notices.extend(notices.into_iter().filter(is_new));
    }
}

impl FrameSource for Series {
    fn frame_count(&mut self) -> Result<usize> {
        let first = self.firsts.len() - 1;
        let count = |path: &PathBuf| {
            let mut file = FrameFile::open(path, self.hints.clone())?;
            Ok((file.frame_count()?, file.take_notices()))
        };
        for (place, counted) in (first..).zip(parallel::each(&self.files[first..], count)) {
            let count = counted.map(|(count, notices)| {
                self.keep(place, notices);
                count
            });
            self.add_count(count)?;
        }
        Ok(self.firsts[self.files.len()])
    }

    fn frame(&mut self, index: usize, wanted: &Wanted) -> Result<Frame> {
        if let Some((place, own)) = self.locate(index)? {
            return self.file(place)?.frame(own, wanted);
        }
        let count = self.frame_count()?;
        Err(Error::new(format!("frame {index} does not exist: the series has {count} in {} files", self.files.len()))
            .with_kind(ErrorKind::Scene)
            .in_file(&self.pattern)
            .help(format!("frames count from 0, so the last is {}", count.saturating_sub(1))))
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        self.collect_notices();
        std::mem::take(&mut self.notices)
    }
}

fn left_out_note(members: &[PathBuf], left_out: &[PathBuf]) -> Option<Notice> {
    left_out.first()?;
    let names: Vec<_> = left_out.iter().take(MOST_NAMED).map(|path| path.display().to_string()).collect();
    let more =
        if left_out.len() > MOST_NAMED { format!(" and {} more", left_out.len() - MOST_NAMED) } else { String::new() };
    let chosen =
        format!("the series is of files named like {}, without {}{more}", members[0].display(), names.join(", "));
    Some(Notice::guess(chosen, "another pattern"))
}
