//! A file as a stream of lines or bytes, whether it is gzipped or not.

use super::{foreign, mesh, stream::Stream};
use crate::{Error, ErrorKind, Result, limits};
use memchr::{memchr, memchr_iter, memrchr};
use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

/// The longest line of text, in bytes.
const MAX_LINE: usize = 1 << 24;
/// The size of a [`Block`]: small enough to stay in a core's cache.
const BLOCK: usize = 1 << 18;
/// The least that one read asks for.
const READ: usize = 1 << 16;

/// A file being read. Memory holds only the part near the current place.
pub(crate) struct Input {
    path: PathBuf,
    stream: Stream,
    /// Whether lines end in a lone carriage return.
    returns_only: bool,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is read from the file and not yet handed out.
    start: usize,
    end: usize,
    place: Mark,
    ended: bool,
    cut_off: bool,
    unterminated_line: Option<u64>,
}

/// A place in an [`Input`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Mark {
    /// The bytes before it.
    pub offset: u64,
    /// The lines before it.
    pub lines: u64,
}

/// One line of text.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Its bytes, without the line end.
    pub text: &'a [u8],
    /// Its number, counting from 1.
    pub number: u64,
    /// False for a last line with no line end.
    pub terminated: bool,
}

/// A run of whole lines, for one thread to parse.
pub(crate) struct Block {
    text: Vec<u8>,
    lines_before: u64,
    /// How many lines it has.
    pub count: u64,
}

impl<'a> Line<'a> {
    /// The line that is `raw`, with any line end.
    #[inline]
    fn new(raw: &'a [u8], number: u64) -> Self {
        let (raw, terminated) = raw.strip_suffix(b"\n").map_or((raw, false), |raw| (raw, true));
        Self { text: raw.strip_suffix(b"\r").unwrap_or(raw), number, terminated }
    }

    /// An error at this line.
    pub fn error(&self, message: impl fmt::Display) -> Error {
        Error::new(message).at_line(self.number)
    }

    /// Whether it is neither empty nor a `#` comment.
    #[inline]
    pub fn is_row(&self) -> bool {
        !matches!(self.text.trim_ascii_start(), [] | [b'#', ..])
    }
}

impl Block {
    /// How many of its lines are rows.
    pub fn row_count(&self) -> u64 {
        // A test of each line's first byte that runs in lanes, and clears most blocks.
        let pairs = self.text.iter().zip(&self.text[1..]);
        let may_differ = pairs.fold(self.text[0] <= b'#', |any, (&a, &b)| any | (a == b'\n') & (b <= b'#'));
        if may_differ { self.lines().filter(Line::is_row).count() as u64 } else { self.count }
    }

    /// Whether `text` is anywhere in it.
    pub fn holds(&self, text: &str) -> bool {
        memchr::memmem::find(&self.text, text.as_bytes()).is_some()
    }

    /// Its lines, in order.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut rest = &self.text[..];
        (1..=self.count).map(move |index| {
            let raw;
            (raw, rest) = rest.split_at(memchr(b'\n', rest).map_or(rest.len(), |end| end + 1));
            Line::new(raw, self.lines_before + index)
        })
    }
}

impl Input {
    /// Opens text. A byte order mark is honoured and dropped; other bytes pass as they are.
    ///
    /// Readers tell formats apart by what this gives, so a file of a kind that we do not read is refused here.
    pub fn text(path: &Path) -> Result<Self> {
        let mut input = Self::open(path, true)?;
        let length = input.remaining().unwrap_or(0);
        let head = input.peek(READ)?;
        foreign::refuse_by_content(head, Some(path)).or_else(|error| {
            // The header of a binary STL or PLY file may say anything.
            let is_mesh = [mesh::stl::FORMAT, super::ply::FORMAT].iter().any(|format| format.starts(head, length));
            if is_mesh { Ok(()) } else { Err(error.in_file(path)) }
        })?;
        if memchr(b'\n', head).is_none() && memchr(b'\r', head).is_some_and(|at| at + 1 < head.len()) {
            input.returns_only = true;
            end_lines_at_returns(&mut input.buffer);
        }
        Ok(input)
    }

    /// Opens binary data.
    pub fn binary(path: &Path) -> Result<Self> {
        Self::open(path, false)
    }

    fn open(path: &Path, is_text: bool) -> Result<Self> {
        let stream = Stream::new(open_file(path)?, is_text).map_err(|error| Error::from(error).in_file(path))?;
        Ok(Self {
            path: path.to_owned(),
            stream,
            returns_only: false,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            place: Mark::default(),
            ended: false,
            cut_off: false,
            unterminated_line: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of the file's last line, if that has been read and has no line end.
    pub fn unterminated_line(&self) -> Option<u64> {
        self.unterminated_line
    }

    /// The current place.
    pub fn mark(&self) -> Mark {
        self.place
    }

    /// The bytes after the current place; unknown in a compressed file.
    pub fn remaining(&self) -> Option<u64> {
        self.stream.length().map(|length| length.saturating_sub(self.place.offset))
    }

    /// Whether reading has reached the end of gzip data that stops midway.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off && self.start == self.end
    }

    /// Goes to `mark`, and says whether the file reaches that far. A long step back starts UTF-16 text again.
    pub fn seek(&mut self, mark: Mark) -> Result<bool> {
        let first = self.place.offset - self.start as u64;
        let last = first + self.end as u64;
        if (first..=last).contains(&mark.offset) {
            self.start = (mark.offset - first) as usize;
        } else {
            if let Some(offset) = self.stream.approach(mark.offset, last)? {
                self.place.offset = offset;
                self.start = 0;
                self.end = 0;
                self.ended = false;
                self.cut_off = false;
            }
            while self.place.offset < mark.offset {
                let wanted = (mark.offset - self.place.offset).min(BLOCK as u64);
                if self.bytes(wanted as usize)?.is_empty() {
                    return Ok(false);
                }
            }
        }
        self.place = mark;
        Ok(true)
    }

    /// The next `count` bytes, or all that are left, without moving on.
    pub fn peek(&mut self, count: usize) -> Result<&[u8]> {
        if self.end - self.start < count && !self.ended {
            self.fill(count).map_err(|error| error.in_file(&self.path))?;
        }
        Ok(&self.buffer[self.start..self.end.min(self.start.saturating_add(count))])
    }

    /// The next `count` bytes, or all that are left.
    pub fn bytes(&mut self, count: usize) -> Result<&[u8]> {
        let length = self.peek(count)?.len();
        Ok(self.advance(length, 0))
    }

    /// Passes `count` bytes, and says whether there were as many.
    pub fn skip_bytes(&mut self, count: u64) -> Result<bool> {
        self.seek(Mark { offset: self.place.offset.saturating_add(count), ..self.place })
    }

    /// The next line, if there is one.
    pub fn line(&mut self) -> Result<Option<Line<'_>>> {
        let length = self.line_length()?;
        if length == 0 {
            return Ok(None);
        }
        let number = self.place.lines + 1;
        Ok(Some(Line::new(self.advance(length, 1), number)))
    }

    /// Passes empty lines and comments, and shows the line after them without moving on.
    pub fn peek_row(&mut self) -> Result<Option<Line<'_>>> {
        loop {
            let length = self.line_length()?;
            if length == 0 || self.next_line(length).is_row() {
                return Ok((length > 0).then(|| self.next_line(length)));
            }
            self.advance(length, 1);
        }
    }

    fn next_line(&self, length: usize) -> Line<'_> {
        Line::new(&self.buffer[self.start..][..length], self.place.lines + 1)
    }

    /// The next lines, at most `most` of them. Where blocks end depends only on the text and the starting place.
    pub fn block(&mut self, most: u64) -> Result<Option<Block>> {
        let lines_before = self.place.lines;
        let (length, count) = self.measure_lines(most)?;
        Ok((count > 0).then(|| Block { text: self.advance(length, count).to_vec(), lines_before, count }))
    }

    /// The bytes and the lines in the next block of at most `most` lines.
    fn measure_lines(&mut self, most: u64) -> Result<(usize, u64)> {
        if most == 0 {
            return Ok((0, 0));
        }
        // A small frame should not pay for counting a whole block.
        let size = most.saturating_mul(128).min(BLOCK as u64) as usize;
        let length = self.peek(size)?.len();
        let text = &self.buffer[self.start..][..length];
        let count = memchr_iter(b'\n', text).count() as u64;
        if length < size && count < most && !self.cut_off && text.last().is_some_and(|&last| last != b'\n') {
            self.unterminated_line = Some(self.place.lines + count + 1);
            return Ok((length, count + 1));
        }
        let last = if count > most { memchr_iter(b'\n', text).nth(most as usize - 1) } else { memrchr(b'\n', text) };
        match last {
            Some(last) => Ok((last + 1, count.min(most))),
            None => self.line_length().map(|length| (length, u64::from(length > 0))),
        }
    }

    /// The length of the next line with its line end, which is then in the buffer; 0 at the end of the file.
    fn line_length(&mut self) -> Result<usize> {
        loop {
            let held = self.end - self.start;
            if let Some(at) = memchr(b'\n', &self.buffer[self.start..self.end]) {
                return Ok(at + 1);
            }
            if self.ended {
                // What a cut leaves of a line may look whole, with a wrong last number.
                self.end = if self.cut_off { self.start } else { self.end };
                if self.end > self.start {
                    self.unterminated_line = Some(self.place.lines + 1);
                }
                return Ok(self.end - self.start);
            }
            if held > MAX_LINE {
                let error = Error::new(format!("this line is longer than the limit of {} MiB", MAX_LINE >> 20))
                    .with_kind(ErrorKind::Limit);
                return Err(error.at_line(self.place.lines + 1).help("check that the file is text"));
            }
            self.peek(2 * held + 1)?;
        }
    }

    fn advance(&mut self, length: usize, lines: u64) -> &[u8] {
        self.place = Mark { offset: self.place.offset + length as u64, lines: self.place.lines + lines };
        self.start += length;
        &self.buffer[self.start - length..self.start]
    }

    fn fill(&mut self, count: usize) -> Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= self.start;
        self.start = 0;
        while self.end < count && !self.ended {
            // Growing only as data arrives keeps a false count in a header from taking memory.
            let room = (count - self.end).min(self.end.max(BLOCK)).max(READ);
            let room = self.remaining().map_or(room, |left| (left - self.end as u64).min(room as u64) as usize);
            make_room(&mut self.buffer, self.end + room)?;
            self.buffer.resize(self.buffer.len().max(self.end + room), 0);
            let fresh = &mut self.buffer[self.end..self.end + room];
            match self.stream.read(fresh) {
                Ok(length) => {
                    if self.returns_only {
                        end_lines_at_returns(&mut fresh[..length]);
                    }
                    self.end += length;
                    self.ended = length == 0;
                }
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => (self.ended, self.cut_off) = (true, true),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    let damaged = |error| Error::from(error).help("check that the file is not damaged");
                    return Err(error.downcast().unwrap_or_else(damaged));
                }
            }
        }
        Ok(())
    }
}

/// Opens a plain file.
pub(super) fn open_file(path: &Path) -> Result<File> {
    let opened = path.metadata().and_then(|metadata| match metadata.is_file() {
        true => File::open(path),
        false => Err(io::Error::other("this is a folder, pipe or device, not a file")),
    });
    opened.map_err(|error| foreign::broken_link(path).unwrap_or_else(|| Error::from(error).in_file(path)))
}

/// Lets `buffer` hold `length` bytes of a file, if memory allows.
pub(super) fn make_room(buffer: &mut Vec<u8>, length: usize) -> Result<()> {
    if length > buffer.capacity() {
        let more = length.max(buffer.capacity() / 2 * 3) - buffer.len();
        limits::check_memory(more as u64, "reading more of this file")?;
        buffer.try_reserve_exact(more).map_err(io::Error::from)?;
    }
    Ok(())
}

fn end_lines_at_returns(text: &mut [u8]) {
    text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
}
