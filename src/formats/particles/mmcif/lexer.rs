//! The tokens of CIF, and loops of them.

use crate::{
    Error, Result,
    formats::{
        input::{Input, Mark},
        text,
    },
};
use std::ops::Range;

/// The longest text field, in bytes.
const MAX_TEXT: usize = 1 << 26;

/// What the next token is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::formats::particles) enum Kind {
    Value,
    Tag,
    Loop,
    /// The start of a data block or save frame.
    Block,
    End,
}

/// Splits the lines of an input into tokens. It holds one line.
#[derive(Default)]
pub(in crate::formats::particles) struct Lexer {
    line: Vec<u8>,
    /// Where `line` starts in the file.
    start: Mark,
    /// The next token in `line`, once it has been looked at.
    token: Range<usize>,
    kind: Option<Kind>,
    is_text_field: bool,
}

/// The values of one row of a loop, or of several.
#[derive(Default)]
pub(in crate::formats::particles) struct Values {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Values {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }

    /// The value at `index`; empty for one that is absent, unknown or inapplicable.
    #[inline]
    pub fn get(&self, index: Option<usize>) -> &[u8] {
        let Some(index) = index.filter(|&index| index < self.len()) else { return b"" };
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}

impl Lexer {
    /// The number of the line of the last token looked at.
    pub fn line_number(&self) -> u64 {
        self.start.lines + 1
    }

    /// The start of that line.
    pub fn mark(&self) -> Mark {
        self.start
    }

    /// Whether the token last taken is the last on its line.
    pub fn is_at_line_end(&self) -> bool {
        matches!(self.line[self.token.end..].trim_ascii_start(), [] | [b'#', ..])
    }

    /// The kind of the next token.
    #[inline]
    pub fn peek(&mut self, input: &mut Input) -> Result<Kind> {
        while self.kind.is_none() {
            let rest = self.line[self.token.end..].trim_ascii_start();
            match text::tokens(rest).next().filter(|token| token[0] != b'#') {
                Some(token) => {
                    let start = self.line.len() - rest.len();
                    self.token = start..start + token.len();
                    self.kind = Some(kind(token));
                    self.is_text_field = false;
                }
                None => self.next_line(input)?,
            }
        }
        Ok(self.kind.unwrap_or(Kind::End))
    }

    /// Takes the token that was looked at, as it is written.
    #[inline]
    pub fn take(&mut self) -> &[u8] {
        self.kind = None;
        &self.line[self.token.clone()]
    }

    /// Adds up to `count` values to `values`, and says how many there were.
    pub fn values(&mut self, input: &mut Input, count: usize, values: &mut Values) -> Result<usize> {
        for found in 0..count {
            if self.peek(input)? != Kind::Value {
                return Ok(found);
            }
            let is_text_field = self.is_text_field;
            values.bytes.extend_from_slice(match self.take() {
                text if is_text_field => text.trim_ascii(),
                b"." | b"?" => b"",
                token => text::unquoted(token),
            });
            values.ends.push(values.bytes.len());
        }
        Ok(count)
    }

    fn next_line(&mut self, input: &mut Input) -> Result<()> {
        self.line.clear();
        self.start = input.mark();
        self.token = 0..0;
        match input.line()?.map(|line| line.text) {
            None => self.kind = Some(Kind::End),
            Some([b';', first @ ..]) => {
                self.line.extend_from_slice(first);
                self.text_field(input)?;
            }
            Some(text) => self.line.extend_from_slice(text),
        }
        Ok(())
    }

    /// Reads on to the semicolon that closes a text field. Tokens may follow it on its line.
    fn text_field(&mut self, input: &mut Input) -> Result<()> {
        while let Some(line) = input.line()?.filter(|_| self.line.len() < MAX_TEXT) {
            if let [b';', rest @ ..] = line.text {
                self.token = 0..self.line.len();
                self.kind = Some(Kind::Value);
                self.is_text_field = true;
                self.line.extend_from_slice(rest);
                return Ok(());
            }
            self.line.push(b'\n');
            self.line.extend_from_slice(line.text);
        }
        Err(Error::new("this text field is never closed").at_line(self.line_number()).help("end it with a line of `;`"))
    }
}

#[inline]
fn kind(token: &[u8]) -> Kind {
    match token {
        [b'_', ..] => Kind::Tag,
        [_, _, _, _, b'_'] if token.eq_ignore_ascii_case(b"loop_") => Kind::Loop,
        [_, _, _, _, b'_', ..] if text::after(token, "data").or(text::after(token, "save")).is_some() => Kind::Block,
        _ => Kind::Value,
    }
}
