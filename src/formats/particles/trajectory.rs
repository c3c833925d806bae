//! The frames of a particle file, read one at a time.

use super::{
    Frame, FrameSource, ParticleFormat, Wanted,
    hints::Hints,
    reader::{Reader, Request, Step, Stop},
    topology::{Topology, with_column},
};
use crate::{
    Error, ErrorKind, Notice, Result,
    formats::{
        Format, detect,
        input::{Input, Mark},
    },
    scene::Particles,
};
use std::path::{Path, PathBuf};

/// How many damaged frames in a row are passed. A file with more has some other fault.
const MOST_DAMAGED: usize = 16;

/// An open particle file of one frame or many. It holds no atoms, only where the frames seen so far start.
pub struct Trajectory {
    path: PathBuf,
    name: &'static str,
    pub(super) format: &'static ParticleFormat,
    input: Input,
    reader: Box<dyn Reader>,
    hints: Hints,
    topology: Option<Topology>,
    starts: Vec<Mark>,
    /// The number of whole frames, once the end has been met.
    count: Option<usize>,
    is_cut_off: bool,
    notices: Vec<Notice>,
    /// How many of `notices` have been taken.
    taken: usize,
}

impl Trajectory {
    /// Opens `path`. `topology` is a PSF file, or a particle file whose first frame names the atoms.
    pub fn open(path: &Path, topology: Option<&Path>) -> Result<Self> {
        Self::open_with(path, topology, Hints::default())
    }

    pub(super) fn open_with(path: &Path, topology: Option<&Path>, hints: Hints) -> Result<Self> {
        let found = detect(path)?;
        let format = particle_format(found, &hints).map_err(|error| error.in_file(path))?;
        let mut input = if format.is_binary { Input::binary(path) } else { Input::text(path) }?;
        let reader = (format.open)(&mut input, &hints).map_err(|error| error.or_kind(ErrorKind::Data).in_file(path))?;
        let mut trajectory = Self {
            path: path.to_owned(),
            name: found.name,
            format,
            starts: vec![input.mark()],
            input,
            reader,
            hints,
            topology: topology.map(Topology::open).transpose()?,
            count: None,
            is_cut_off: false,
            notices: Vec::new(),
            taken: 0,
        };
        if topology.is_none() && format.needs_topology {
            trajectory.warn("its atoms have no names or elements; give a PDB, GRO, mmCIF or PSF file with --topology");
        }
        Ok(trajectory)
    }

    /// Opens the file of a `[[particles]]` table, to be read as its keys say.
    pub fn of(given: &Particles) -> Result<Self> {
        Self::open_with(&given.file, given.topology.as_deref(), Hints::of(&given.style))
    }

    /// The name of the file's format.
    pub fn format_name(&self) -> &'static str {
        self.name
    }

    /// The number of whole frames, at least one. The first call passes over the whole file.
    pub fn frame_count(&mut self) -> Result<usize> {
        self.find(usize::MAX)?;
        Ok(self.count.unwrap_or_default())
    }

    /// Reads frame `index`, counting from 0. Earlier frames are passed once, without parsing their atoms.
    pub fn frame(&mut self, index: usize, wanted: &Wanted) -> Result<Frame> {
        self.find(index)?;
        let order = self.format.id_column.filter(|_| self.topology.is_some());
        let frame = match self.count {
            Some(count) if index >= count => None,
            _ => self.step(index, Some(&with_column(wanted, order)))?,
        };
        let mut frame = frame.ok_or_else(|| self.no_such_frame(index))?;
        if let Some(topology) = &mut self.topology {
            topology.apply(&mut frame, wanted, order).map_err(|error| error.in_file(&self.path))?;
        }
        Ok(frame)
    }

    /// What the user should know, found since the last call. Each is given once.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        let first = std::mem::replace(&mut self.taken, self.notices.len());
        self.notices[first..].to_vec()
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
                None => Error::new(format!("this {} file has no atoms", self.name)),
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
            let place = |mark: Mark| if self.format.is_binary { mark.offset } else { mark.lines + 1 };
            let [from, to] = [start, self.starts[index]].map(place);
            let unit = if self.format.is_binary { "bytes" } else { "lines" };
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

impl FrameSource for Trajectory {
    fn frame_count(&mut self) -> Result<usize> {
        self.frame_count()
    }

    fn frame(&mut self, index: usize, wanted: &Wanted) -> Result<Frame> {
        self.frame(index, wanted)
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        self.take_notices()
    }
}

/// How `format` is read, unless it holds no particles or `hints` do not apply to it.
fn particle_format(format: &'static Format, hints: &Hints) -> Result<&'static ParticleFormat> {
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
