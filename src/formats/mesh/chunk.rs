//! Text cut into chunks that threads parse apart.

use crate::{
    Result,
    formats::{origin::origin_near, text},
};
use glam::DVec3;

/// The least size of a chunk, in bytes.
const SIZE: usize = 1 << 18;

/// A run of whole lines.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub text: &'a [u8],
    lines_before: u64,
}

impl<'a> Chunk<'a> {
    pub fn whole(text: &'a [u8]) -> Self {
        Self { text, lines_before: 0 }
    }

    /// Cuts `text`, only ever after a line whose last word `may_end` a chunk.
    pub fn cut(mut text: &'a [u8], may_end: impl Fn(&[u8]) -> bool) -> Vec<Self> {
        let mut chunks = Vec::new();
        let mut lines_before = 0;
        while !text.is_empty() {
            let ends = memchr::memchr_iter(b'\n', text.get(SIZE..).unwrap_or_default()).map(|at| SIZE + at + 1);
            let mut ends = ends.filter(|&end| may_end(text[end.saturating_sub(256)..end].trim_ascii_end()));
            let (chunk, rest) = text.split_at(ends.next().unwrap_or(text.len()));
            chunks.push(Self { text: chunk, lines_before });
            lines_before += memchr::memchr_iter(b'\n', chunk).count() as u64;
            text = rest;
        }
        chunks
    }

    /// Its lines with their numbers, and without the white space around them.
    pub fn lines(self) -> impl Iterator<Item = (&'a [u8], u64)> {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', self.text).chain([self.text.len()]);
        let lines = ends.map(move |end| self.text[std::mem::replace(&mut start, end + 1)..end].trim_ascii());
        lines.zip(self.lines_before + 1..)
    }
}

/// A line's first word, and the rest.
#[inline]
pub(super) fn keyword(line: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
    (word, rest.trim_ascii_start())
}

/// The next three of `words`, as a position.
#[inline]
pub(super) fn point<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Result<DVec3> {
    let mut next = || {
        let word = words.next().unwrap_or_default();
        text::number(word).ok_or_else(|| text::expected("three coordinates such as `1.5 0 -2e3`", word))
    };
    Ok(DVec3::new(next()?, next()?, next()?))
}

/// An origin for the points on the first lines that start with `word`.
pub(super) fn origin_of(text: &[u8], word: &[u8]) -> DVec3 {
    let lines = Chunk::whole(text).lines().map(|(line, _)| keyword(line));
    let points = lines.filter(|(first, _)| first.eq_ignore_ascii_case(word)).take(1024);
    origin_near(&points.filter_map(|(_, rest)| point(&mut text::words(rest)).ok()).collect::<Vec<_>>())
}
