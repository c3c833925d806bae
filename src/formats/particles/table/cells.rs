//! Splitting the lines of a table into cells.

use crate::formats::text;
use csv_core::{ReadRecordResult, ReaderBuilder};

/// What parts the cells of a table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Byte(u8),
    /// Any run of white space.
    Blank,
}

/// In the order in which they are tried: a comma may also be a decimal mark, and a space padding.
pub(super) const SEPARATORS: [Separator; 5] =
    [Separator::Byte(b';'), Separator::Byte(b'\t'), Separator::Byte(b','), Separator::Byte(b'|'), Separator::Blank];

/// Splits lines, reusing its buffers.
pub(super) struct Splitter {
    separator: Separator,
    /// Slow to make, so made at the first quote.
    csv: Option<Box<csv_core::Reader>>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

/// The cells of one line, without padding or quotes.
pub(super) enum Cells<'a> {
    Words(text::Tokens<'a>),
    Parted(Option<&'a [u8]>, u8),
    Unquoted { bytes: &'a [u8], start: usize, ends: &'a [usize] },
}

impl Splitter {
    pub fn new(separator: Separator) -> Self {
        Self { separator, csv: None, bytes: Vec::new(), ends: Vec::new() }
    }

    /// The cells of `line`; `None` if a quote in it is not closed.
    #[inline]
    pub fn split<'a>(&'a mut self, line: &'a [u8]) -> Option<Cells<'a>> {
        let Separator::Byte(separator) = self.separator else { return Some(Cells::Words(text::tokens(line))) };
        if memchr::memchr2(b'"', b'#', line).is_none() {
            return Some(Cells::Parted(Some(line), separator));
        }
        if !line.contains(&b'"') {
            let uncommented = memchr::memmem::find(line, b" #").filter(|&at| !line[at..].contains(&separator));
            return Some(Cells::Parted(Some(&line[..uncommented.unwrap_or(line.len())]), separator));
        }
        let csv = self.csv.get_or_insert_with(|| Box::new(ReaderBuilder::new().delimiter(separator).build()));
        csv.reset();
        self.bytes.resize(line.len() + 1, 0);
        self.ends.resize(line.len() + 2, 0);
        let (_, _, written, count) = csv.read_record(line, &mut self.bytes, &mut self.ends);
        let (result, _, _, last) = csv.read_record(b"\n", &mut self.bytes[written..], &mut self.ends[count..]);
        let cells = Cells::Unquoted { bytes: &self.bytes, start: 0, ends: &self.ends[..count + last] };
        (result == ReadRecordResult::Record).then_some(cells)
    }

    /// The cells of `line` as strings.
    pub fn strings(&mut self, line: &[u8]) -> Vec<String> {
        self.split(line).into_iter().flatten().map(text::printable).collect()
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        let cell = match self {
            Self::Words(words) => words.next().filter(|word| word[0] != b'#' || word.len() > 1)?,
            Self::Parted(rest, separator) => {
                let line = rest.take()?;
                let end = line.iter().position(|byte| byte == separator).unwrap_or(line.len());
                *rest = line.get(end + 1..);
                &line[..end]
            }
            Self::Unquoted { bytes, start, ends } => {
                let end = *ends.split_off_first()?;
                &bytes[std::mem::replace(start, end)..end]
            }
        };
        Some(text::unquoted(cell.trim_ascii()))
    }
}

/// Whether `line` is not a comment, not empty as a spreadsheet's `;;;` is, and not a total or a Markdown fence.
#[inline]
pub(super) fn has_cells(line: &[u8]) -> bool {
    let Some(start) = line.iter().position(|byte| !byte.is_ascii_whitespace() && !b",;|\"\x1a".contains(byte)) else {
        return false;
    };
    let content = &line[start..];
    let is_total =
        text::after(content, "total").is_some_and(|rest| rest.first().is_some_and(|byte| b",;|\t\":".contains(byte)));
    !is_total && !content.starts_with(b"```") && uncommented(line).is_none()
}

/// What follows the mark of a comment, if `line` is one.
#[inline]
pub(super) fn uncommented(line: &[u8]) -> Option<&[u8]> {
    const SPREADSHEET_ERRORS: [&[u8]; 7] = [b"N/A", b"DIV/0!", b"VALUE!", b"REF!", b"NUM!", b"NAME?", b"NULL!"];
    match line.trim_ascii_start() {
        [b'#', rest @ ..] if SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error)) => None,
        [b'#' | b'%', rest @ ..] | [b'/', b'/', rest @ ..] => Some(rest),
        _ => None,
    }
}
