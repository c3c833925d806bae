//! What a trajectory asks of each format.

use super::{Frame, Wanted, hints::Hints};
use crate::{
    Error, Notice, Result,
    formats::{
        Format,
        input::{Input, Mark},
    },
};

/// How the files of a particle format are read.
pub(in crate::formats) struct ParticleFormat {
    pub(super) open: Open,
    /// Whether its bytes are taken as they are, with no byte order mark or line ends.
    pub is_binary: bool,
    /// Whether the key `columns` can say what its columns hold.
    pub takes_columns: bool,
    /// Whether the key `merge_models` applies.
    pub has_models: bool,
    /// Whether it has only positions, and another file names its atoms.
    pub needs_topology: bool,
    /// Whether its header counts its frames.
    pub counts_frames: bool,
    /// Whether it has an index of its frames, which changes in place as it grows.
    pub has_index: bool,
    /// The column that gives the order of the atoms, if its rows may come in any.
    pub id_column: Option<&'static str>,
}

/// Makes the reader of a file, and moves its input to the first frame.
type Open = fn(&mut Input, &Hints) -> Result<Box<dyn Reader>>;

impl ParticleFormat {
    /// Text that says itself what it holds.
    pub(super) const fn new(open: Open) -> Self {
        Self {
            open,
            is_binary: false,
            takes_columns: false,
            has_models: false,
            needs_topology: false,
            counts_frames: false,
            has_index: false,
            id_column: None,
        }
    }
}

impl Format {
    /// Whether bytes anywhere in such a file may change as it grows.
    pub fn has_index(&self) -> bool {
        self.particles().is_some_and(|format| format.has_index)
    }
}

/// Reads the frames of one format.
pub(super) trait Reader: Send {
    /// Reads or passes the frame that starts at the input's place, and stops where the next one starts.
    /// Every earlier frame has been read or passed before.
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame>;

    /// Moves from the start of a damaged frame to that of the next, and says whether there is one.
    fn find_next(&mut self, _input: &mut Input) -> Result<bool> {
        Ok(false)
    }
}

impl<F: Fn(&mut Input, Request<'_>) -> Step<Frame> + Send> Reader for F {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        self(input, request)
    }
}

/// One call on a [`Reader`].
pub(super) struct Request<'a> {
    /// The frame's number.
    pub index: usize,
    /// `None` passes the frame without parsing its atoms; what is returned is then thrown away.
    pub wanted: Option<&'a Wanted>,
    pub hints: &'a Hints,
    pub notices: &'a mut Vec<Notice>,
}

/// The result of reading some of a frame.
pub(super) type Step<T> = Result<T, Stop>;

/// Why there is no frame.
pub(super) enum Stop {
    /// The file ends before it.
    End,
    /// The file ends within it.
    Cut(Error),
    /// It is wrong.
    Bad(Error),
}

impl Stop {
    /// The text of `input` has run out `place`, such as "before the box".
    pub fn cut(input: &Input, place: &str) -> Self {
        Self::Cut(Error::new(format!("the file ends {place}")).at_line(input.mark().lines.max(1)))
    }

    /// Binary data has run out within a frame.
    pub fn cut_binary() -> Self {
        Self::Cut(Error::new("the file ends before the frame's last atom"))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Bad(error)
    }
}

/// The next `count` bytes of a binary frame.
pub(super) fn exactly(input: &mut Input, count: u64) -> Step<&[u8]> {
    if input.remaining().is_some_and(|remaining| remaining < count) {
        return Err(Stop::cut_binary());
    }
    let bytes = input.bytes(count as usize)?;
    if bytes.len() as u64 == count { Ok(bytes) } else { Err(Stop::cut_binary()) }
}

/// Passes the last `count` bytes of a binary frame.
pub(super) fn pass(input: &mut Input, count: u64) -> Step<Frame> {
    if input.skip_bytes(count)? { Ok(Frame::default()) } else { Err(Stop::cut_binary()) }
}

/// Moves to the next place where `pattern` stands, or to the end, and says whether it was found.
pub(super) fn find_bytes(input: &mut Input, pattern: &[u8]) -> Result<bool> {
    const WINDOW: usize = 1 << 16;
    loop {
        let window = input.peek(WINDOW)?;
        let found = memchr::memmem::find(window, pattern);
        let is_last = window.len() < WINDOW;
        let passed = found.unwrap_or(if is_last { window.len() } else { WINDOW - pattern.len() });
        let lines = memchr::memchr_iter(b'\n', &window[..passed]).count() as u64;
        let place = input.mark();
        input.seek(Mark { offset: place.offset + passed as u64, lines: place.lines + lines })?;
        if found.is_some() || is_last {
            return Ok(found.is_some());
        }
    }
}
