//! The headings of sections, and the numbers in their rows.

use crate::{
    Error, Result,
    formats::{
        input::{Block, Input, Line},
        particles::reader::{Step, Stop},
        text,
    },
    parallel,
};
use std::ops::Range;

/// How many blocks are read before they are parsed side by side.
const BLOCKS: usize = 32;

/// The line that starts a section.
pub(super) struct Heading {
    /// In lower case.
    pub name: String,
    pub comment: String,
    line: u64,
}

/// What stands before a `#`, and what after it.
pub(super) fn uncommented(line: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(b'#', line).map_or((line, &[]), |at| (&line[..at], &line[at + 1..]))
}

impl Heading {
    /// A row may start with a type's label, but then it has numbers too.
    #[inline]
    pub fn of(line: Line<'_>) -> Option<Self> {
        line.text.trim_ascii_start().first().filter(|byte| byte.is_ascii_alphabetic())?;
        let (name, comment) = uncommented(line.text);
        let words: Vec<&[u8]> = text::words(name).collect();
        words.iter().all(|word| text::number(word).is_none()).then(|| Self {
            name: text::printable(&words.join(&b' ')).to_lowercase(),
            comment: text::printable(comment.trim_ascii()),
            line: line.number,
        })
    }

    /// Passes the rest of a section, and the heading of the next one.
    pub fn next(input: &mut Input) -> Result<Option<Self>> {
        while let Some(line) = input.line()? {
            if let Some(heading) = Self::of(line) {
                return Ok(Some(heading));
            }
        }
        Ok(None)
    }

    pub fn error(&self, message: &str) -> Error {
        self.blame(Error::new(message))
    }

    pub fn blame(&self, error: Error) -> Error {
        error.at_line(self.line)
    }
}

/// The next row of a section, unless that has ended.
pub(super) fn next_row(input: &mut Input) -> Result<Option<Line<'_>>> {
    if input.peek_row()?.is_some_and(|line| Heading::of(line).is_none()) { input.line() } else { Ok(None) }
}

/// Some columns of a long section.
pub(super) struct Table {
    /// What its rows are, in the plural.
    pub what: &'static str,
    /// The line of its first row.
    pub line: u64,
    width: usize,
    values: Vec<f64>,
}

impl Table {
    /// Reads the words at `places` in each of `count` rows, on every core.
    pub fn read(input: &mut Input, count: u64, what: &'static str, places: Range<usize>) -> Step<Self> {
        input.peek_row()?;
        let mut table = Self { what, line: input.mark().lines + 1, width: places.len(), values: Vec::new() };
        while let mut missing @ 1.. = count - table.rows() as u64 {
            let mut blocks = Vec::new();
            while blocks.len() < BLOCKS
                && let Some(block) = input.block(missing)?
            {
                missing -= block.count;
                blocks.push(block);
            }
            if blocks.is_empty() {
                return Err(Stop::cut(input, &format!("after {} of the {count} {what} that it states", table.rows())));
            }
            let parsed = parallel::try_each(blocks, |block| parse(&block, what, places.clone()))?;
            parsed.into_iter().for_each(|values| table.values.extend(values));
        }
        match next_row(input)? {
            Some(line) => {
                let error = line.error(format!("there are more than the {count} {what} that the header states"));
                Err(error.help("fix the count").into())
            }
            None => Ok(table),
        }
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.width
    }

    #[inline]
    pub fn value(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.width + column]
    }
}

fn parse(block: &Block, what: &str, places: Range<usize>) -> Result<Vec<f64>> {
    let mut values = Vec::with_capacity(block.count as usize * places.len());
    for line in block.lines().filter(Line::is_row) {
        let mut words = text::tokens(line.text).skip(places.start);
        for _ in places.clone() {
            values.push(words.next().and_then(text::number).ok_or_else(|| {
                text::expected(&format!("{} columns for one of the {what}", places.end), line.text)
                    .at_line(line.number)
                    .help("check this row, and the counts in the header")
            })?);
        }
    }
    Ok(values)
}
