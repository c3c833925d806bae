//! The frames of a particle file, read one at a time.

use super::{
    Frame, FrameSource, ParticleFormat, Wanted,
    hints::Hints,
    reader::{Reader, Request, Step, Stop},
};
use crate::{
    Error, ErrorKind, Notice, Result,
    formats::{
        Format, detect,
        input::{Input, Mark},
    },
};
use std::path::{Path, PathBuf};

/// How many damaged frames in a row are passed. A file with more has some other fault.
const MOST_DAMAGED: usize = 16;

/// An open particle file of one frame or many. It holds no atoms, only where the frames seen so far start.
pub(super) struct FrameFile {
    path: PathBuf,
    pub format: &'static Format,
    input: Input,
    reader: Box<dyn Reader>,
    hints: Hints,
    starts: Vec<Mark>,
    /// The number of whole frames, once the end has been met.
    count: Option<usize>,
    is_cut_off: bool,
    notices: Vec<Notice>,
    /// How many of `notices` have been taken.
    taken: usize,
}

impl FrameFile {
    pub fn open(path: &Path, hints: Hints) -> Result<Self> {
        let format = detect(path)?;
        let own = particle_format(format, &hints).map_err(|error| error.in_file(path))?;
        let mut input = if own.is_binary { Input::binary(path) } else { Input::text(path) }?;
        let reader = (own.open)(&mut input, &hints).map_err(|error| error.or_kind(ErrorKind::Data).in_file(path))?;
        Ok(Self {
            path: path.to_owned(),
            format,
            starts: vec![input.mark()],
            input,
            reader,
            hints,
            count: None,
            is_cut_off: false,
            notices: Vec::new(),
            taken: 0,
        })
    }

    /// Whether it has a whole frame `index`. It looks no further than the end of that.
    pub fn holds(&mut self, index: usize) -> Result<bool> {
        self.find(index.saturating_add(1))?;
        Ok(self.count.is_none_or(|count| index < count))
    }

    /// Passes frames until the start of frame `index` or the end is known.
    fn find(&mut self, index: usize) -> Result<()> {
        while self.starts.len() <= index && self.count.is_none() {
            self.step(self.starts.len() - 1, None)?;
        }
        Ok(())
    }

    fn step(&mut self, index: usize, wanted: Option<&Wanted>) -> Result<Option<Frame>> {
        let mut step = self.visit(index, wanted);
        if matches!(step, Err(Stop::Bad(_) | Stop::Cut(_)))
            && self.starts.len() == index + 1
            && self.pass_damage(index)?
        {
            step = self.visit(index, wanted);
        }
        // Only parsing tells a line that was cut from one that merely lacks its line end.
        if wanted.is_none() && step.is_ok() && self.input.unterminated_line() == Some(self.input.mark().lines) {
            step = self.visit(index, Some(&Wanted { skip_labels: true, ..Wanted::default() }));
        }
        let cut = match step {
            Ok(frame) => {
                if self.starts.len() == index + 1 {
                    self.starts.push(self.input.mark());
                }
                return Ok(Some(frame));
            }
            Err(Stop::End) if self.input.is_cut_off() => Some(Error::new("the gzip data stops midway")),
            Err(Stop::End) => None,
            Err(Stop::Cut(error)) => Some(error),
            Err(Stop::Bad(error)) if index > 0 && self.is_at_unterminated_line(&error) => Some(error),
            Err(Stop::Bad(error)) => return Err(error.or_kind(ErrorKind::Data).in_file(&self.path)),
        };
        if index == 0 {
            let error = match cut {
                Some(error) => error.help("check the count; if the file is still being written or copied, wait"),
                None => Error::new(format!("this {} file has no atoms", self.format.name)),
            };
            return Err(error.or_kind(ErrorKind::Data).in_file(&self.path));
        }
        if let Some(error) = &cut {
            let place = error.line().map(|line| format!(" at line {line}")).unwrap_or_default();
            self.warn(&format!("frame {index} is cut off{place} and is left out; the frames before it are whole"));
        }
        self.count = Some(index);
        self.is_cut_off = cut.is_some();
        Ok(None)
    }

    /// If frame `index` is torn and another follows, makes that one frame `index`. Only a fault that passing the frame
    /// finds counts, so the numbers of later frames do not depend on which ones were parsed.
    fn pass_damage(&mut self, index: usize) -> Result<bool> {
        if !matches!(self.visit(index, None), Err(Stop::Bad(_) | Stop::Cut(_))) {
            return Ok(false);
        }
        let start = self.starts[index];
        let mut is_found = false;
        for _ in 0..MOST_DAMAGED {
            if !self.input.seek(self.starts[index])? || !self.reader.find_next(&mut self.input).unwrap_or(false) {
                break;
            }
            self.starts[index] = self.input.mark();
            let step = self.visit(index, None);
            // The frame after it may be the one that is still being written.
            is_found = step.is_ok() || index > 0 && matches!(step, Err(Stop::Cut(_)));
            if step.is_ok() {
                break;
            }
        }
        if is_found {
            let is_binary = self.format.particles().is_some_and(|format| format.is_binary);
            let place = |mark: Mark| if is_binary { mark.offset } else { mark.lines + 1 };
            let [from, to] = [start, self.starts[index]].map(place);
            let unit = if is_binary { "bytes" } else { "lines" };
            self.warn(&format!(
                "a damaged frame in {unit} {from} to {to} is left out; the next whole one is frame {index}"
            ));
        } else {
            self.starts[index] = start;
        }
        Ok(is_found)
    }

    fn visit(&mut self, index: usize, wanted: Option<&Wanted>) -> Step<Frame> {
        if !self.input.seek(self.starts[index])? {
            return Err(Error::new("the file became shorter while it was being read").into());
        }
        let mut notices = Vec::new();
        let request = Request { index, wanted, hints: &self.hints, notices: &mut notices };
        let frame = self.reader.next(&mut self.input, request)?;
        notices.into_iter().for_each(|notice| self.tell(notice));
        Ok(frame)
    }

    fn is_at_unterminated_line(&self, error: &Error) -> bool {
        error.line().is_some() && error.line() == self.input.unterminated_line()
    }

    fn no_such_frame(&self, index: usize) -> Error {
        let count = self.count.unwrap_or(1);
        let whole = if count == 1 { "1 whole frame".to_owned() } else { format!("{count} whole frames") };
        let fault = if self.is_cut_off && index == count { "is cut off" } else { "does not exist" };
        Error::new(format!("frame {index} {fault}: the file has {whole}"))
            .with_kind(if self.is_cut_off && index == count { ErrorKind::Data } else { ErrorKind::Scene })
            .in_file(&self.path)
            .help(format!("frames count from 0, so the last is {}", count - 1))
    }

    fn warn(&mut self, warning: &str) {
        self.tell(Notice::Warning(warning.into()));
    }

    fn tell(&mut self, notice: Notice) {
        let notice = notice.in_file(&self.path);
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }
}

impl FrameSource for FrameFile {
    fn frame_count(&mut self) -> Result<usize> {
        self.find(usize::MAX)?;
        Ok(self.count.unwrap_or_default())
    }

    fn frame(&mut self, index: usize, wanted: &Wanted) -> Result<Frame> {
        self.find(index)?;
        let frame = match self.count {
            Some(count) if index >= count => None,
            _ => self.step(index, Some(wanted))?,
        };
        frame.ok_or_else(|| self.no_such_frame(index))
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        let first = std::mem::replace(&mut self.taken, self.notices.len());
        self.notices[first..].to_vec()
    }
}

/// How `format` is read, unless it holds no particles or `hints` do not apply to it.
pub(super) fn particle_format(format: &'static Format, hints: &Hints) -> Result<&'static ParticleFormat> {
    let refuse = |message: String, help: &str| Err(Error::new(message).with_kind(ErrorKind::Scene).help(help));
    match format.particles() {
        None => refuse(format!("this is a mesh ({}), not a particle file", format.name), "list it under [[mesh]]"),
        Some(own) if !own.takes_columns && !hints.columns.is_empty() => {
            refuse(format!("{} says itself what its fields hold", format.name), "leave out `columns`")
        }
        Some(own) if own.has_models => Ok(own),
        Some(own) => hints.refuse_merge_models().map(|()| own),
    }
}
