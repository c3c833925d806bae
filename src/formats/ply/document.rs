//! An open PLY file: where each element's rows lie, and reading them in blocks.

use super::{
    block::{self, Block, Layout},
    header::{Element, Encoding, Header},
};
use crate::{
    Error, Result,
    formats::{input::Input, source::Source, text},
    parallel,
};
use std::{ops::Range, path::Path};

/// The rows in a block: few enough that its bytes and its results stay in cache.
pub(super) const BLOCK_ROWS: usize = 1 << 13;
/// The bytes that are read at a time while looking for the ends of rows.
const WINDOW: u64 = 1 << 18;

pub(super) struct Document {
    pub header: Header,
    pub source: Source,
}

/// The rows of one element, cut into blocks of [`BLOCK_ROWS`].
pub(super) struct Table<'a> {
    pub element: &'a Element,
    document: &'a Document,
    /// Where each block starts, and then where the last one ends.
    cuts: Vec<u64>,
    /// Set if the rows are binary and hold no list.
    layout: Option<Layout>,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let header = Header::read(Input::text(path)?)?;
        let input = if header.encoding == Encoding::Ascii { Input::text(path) } else { Input::binary(path) };
        let source = Source::new(input?, path)?;
        if header.length > source.len() {
            return Err(cut_off("the file ends within its header".into()));
        }
        let mut left = source.len().saturating_sub(header.length);
        for element in &header.elements {
            let least = (element.count as u64).saturating_mul(element.shortest_row(header.encoding) as u64);
            left = left.checked_sub(least).ok_or_else(|| {
                let Element { count, name, .. } = element;
                cut_off(format!("the header promises {count} rows of `{name}`, which {left} bytes cannot hold"))
            })?;
        }
        Ok(Self { header, source })
    }

    /// Where the rows of an element start.
    pub fn start_of(&self, element: usize) -> Result<u64> {
        (0..element).try_fold(self.header.length, |start, earlier| Ok(self.table_at(earlier, start)?.end()))
    }

    pub fn table(&self, element: usize) -> Result<Table<'_>> {
        self.table_at(element, self.start_of(element)?)
    }

    pub fn table_at(&self, element: usize, start: u64) -> Result<Table<'_>> {
        let element = &self.header.elements[element];
        let mut cuts = vec![start];
        let mut layout = None;
        let has_lists = element.properties.iter().any(|property| property.length.is_some());
        match self.header.encoding {
            _ if element.properties.is_empty() || element.count == 0 => {}
            Encoding::Ascii => cuts = self.scan(element, start, next_line)?,
            Encoding::Binary { big_endian } if has_lists => {
                cuts = self.scan(element, start, |bytes, _| block::walk(element, bytes, big_endian, |_| ()))?;
            }
            Encoding::Binary { big_endian } => {
                let stride = element.shortest_row(self.header.encoding);
                layout = Layout::of_row(element, &vec![0; stride], big_endian);
                let rows = (0..element.count).step_by(BLOCK_ROWS).chain([element.count]);
                cuts = rows.map(|row| start + row as u64 * stride as u64).collect();
            }
        }
        let table = Table { element, document: self, cuts, layout };
        if table.end() > self.source.len() {
            return Err(cut_off(format!("the file ends within the rows of `{}`", element.name)));
        }
        Ok(table)
    }

    /// The layout of an element's first row, if the file is binary and could hold all its rows in that layout.
    pub fn likely_layout(&self, element: &Element, start: u64) -> Result<Option<Layout>> {
        let Encoding::Binary { big_endian } = self.header.encoding else { return Ok(None) };
        let mut buffer = Vec::new();
        let head = self.source.read(start..self.source.len().min(start + 4096), &mut buffer)?;
        let room = self.source.len() - start;
        Ok(Layout::of_row(element, head, big_endian).filter(|it| room / it.stride as u64 >= element.count as u64))
    }

    /// Cuts rows of varying size into blocks. `measure` gives a row's size, told whether its bytes end the file.
    fn scan(&self, element: &Element, start: u64, measure: impl Fn(&[u8], bool) -> Option<usize>) -> Result<Vec<u64>> {
        let mut cuts = vec![start];
        let mut buffer = Vec::new();
        let mut at = start;
        let mut rows = 0;
        let mut window = WINDOW;
        loop {
            let from = at;
            let end = self.source.len().min(at + window);
            let is_last = end == self.source.len();
            let mut bytes = self.source.read(at..end, &mut buffer)?;
            while let Some(size) = measure(bytes, is_last) {
                bytes = &bytes[size..];
                at += size as u64;
                rows += 1;
                if rows % BLOCK_ROWS == 0 || rows == element.count {
                    cuts.push(at);
                }
                if rows == element.count {
                    return Ok(cuts);
                }
            }
            if is_last {
                let Element { count, name, .. } = element;
                return Err(cut_off(format!("the file ends after {rows} of the {count} rows of `{name}`")));
            }
            window = if at == from { window * 2 } else { WINDOW };
        }
    }

    /// A warning if the rows of `element`, which stop at `end`, should be the file's last and more follow.
    pub fn surplus(&self, element: usize, end: u64) -> Result<Option<String>> {
        let Header { elements, encoding, .. } = &self.header;
        if elements[element + 1..].iter().any(|later| later.count > 0) {
            return Ok(None);
        }
        let mut buffer = Vec::new();
        let rest = self.source.read(end..self.source.len().min(end + 4096), &mut buffer)?;
        let is_padding = |byte: &u8| *byte == 0 || byte.is_ascii_whitespace();
        let goes_on = match encoding {
            Encoding::Ascii => {
                let row = rest.split(|&byte| byte == b'\n').find(|line| block::is_row(line));
                row.and_then(|row| text::words(row).next()).and_then(text::number).is_some()
            }
            _ => rest.len() >= elements[element].shortest_row(*encoding) && !rest.iter().all(is_padding),
        };
        let Element { count, name, .. } = &elements[element];
        Ok(goes_on
            .then(|| format!("what follows the {count} rows of `{name}` is left out; check the counts in the header")))
    }

    /// The number of lines that end before `offset`.
    fn lines_before(&self, offset: u64) -> Result<u64> {
        let mut buffer = Vec::new();
        (0..offset).step_by(WINDOW as usize).try_fold(0, |lines, start| {
            let bytes = self.source.read(start..offset.min(start + WINDOW), &mut buffer)?;
            Ok(lines + memchr::memchr_iter(b'\n', bytes).count() as u64)
        })
    }
}

impl Table<'_> {
    pub fn end(&self) -> u64 {
        self.cuts[self.cuts.len() - 1]
    }

    fn range(&self, block: usize) -> Range<u64> {
        self.cuts[block]..self.cuts[block + 1]
    }

    pub fn block_count(&self) -> usize {
        self.cuts.len() - 1
    }

    pub fn block<'a>(&'a self, block: usize, buffer: &'a mut Vec<u8>) -> Result<Block<'a>> {
        let bytes = self.document.source.read(self.range(block), buffer)?;
        match (&self.layout, self.document.header.encoding) {
            (Some(layout), _) => Ok(Block::Packed(bytes, layout)),
            (None, Encoding::Binary { big_endian }) => Ok(Block::from_ragged(self.element, bytes, big_endian)),
            (None, Encoding::Ascii) => Block::from_text(self.element, bytes).map_err(|(error, line)| {
                error.at_line(self.document.lines_before(self.cuts[block]).unwrap_or(0) + line)
            }),
        }
    }

    /// Runs `visit` on every block in parallel, with its first row's number and the matching item of `outputs`.
    pub fn visit<O: Send, T: Send>(
        &self,
        outputs: Vec<O>,
        visit: impl Fn(&Block, usize, O) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results = parallel::each_with_buffer(outputs.into_iter().enumerate(), |(block, output), buffer| {
            visit(&self.block(block, buffer)?, block * BLOCK_ROWS, output)
        });
        results.into_iter().collect()
    }
}

/// The size of the next row of text, with any blank lines before it.
fn next_line(bytes: &[u8], is_last: bool) -> Option<usize> {
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', bytes) {
        if block::is_row(&bytes[start..end]) {
            return Some(end + 1);
        }
        start = end + 1;
    }
    (is_last && block::is_row(&bytes[start..])).then_some(bytes.len())
}

/// Hands out a column in pieces of one block. An empty column gives empty pieces.
pub(super) fn piece<'a, T>(column: &mut &'a mut [T]) -> &'a mut [T] {
    column.split_off_mut(..column.len().min(BLOCK_ROWS)).unwrap_or_default()
}

/// A column of `rows` zeros if it is `wanted`, or else an empty one. Its pages are not touched.
pub(super) fn column<T: bytemuck::Zeroable>(wanted: bool, rows: usize) -> Vec<T> {
    crate::memory::zeroed(if wanted { rows } else { 0 })
}

fn cut_off(message: String) -> Error {
    Error::new(message).help("the file may be cut off: copy it again, or correct the counts in its header")
}
