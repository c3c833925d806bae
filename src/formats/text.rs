//! Words and numbers in lines of bytes.

use crate::{Error, Result};
use std::borrow::Cow;

/// A one in each byte.
const ONES: u64 = u64::MAX / 255;

/// The words of `text`, between runs of white space.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// The same, but a quoted word may hold white space, and keeps its quotes.
pub(crate) fn tokens(text: &[u8]) -> Tokens<'_> {
    Tokens(text)
}

/// What [`tokens`] has not yet given.
pub(crate) struct Tokens<'a>(&'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = self.0.trim_ascii_start();
        let length = match *text.first()? {
            // A quote closes only at the end of a word, so `"O5'"` and `'it's'` are whole.
            b'"' | b'\'' => quoted_length(text),
            _ => first_space(text),
        };
        let token;
        (token, self.0) = text.split_at(length.unwrap_or(text.len()));
        Some(token)
    }
}

fn quoted_length(text: &[u8]) -> Option<usize> {
    text[1..].windows(2).position(|two| two[0] == text[0] && two[1].is_ascii_whitespace()).map(|at| at + 2)
}

/// Where the first white space in `text` is. Looking at eight bytes at once spares a guess at each word's length.
#[inline(always)]
fn first_space(text: &[u8]) -> Option<usize> {
    let mut start = 0;
    while let Some(&eight) = text[start..].first_chunk() {
        let eight = u64::from_le_bytes(eight);
        // The lowest bit set is in the first byte below `!`.
        let low = eight.wrapping_sub(ONES * u64::from(b'!')) & !eight & (ONES << 7);
        if low != 0 {
            start += low.trailing_zeros() as usize / 8;
            if text[start] == b' ' {
                return Some(start);
            }
            break;
        }
        start += 8;
    }
    Some(start + text[start..].iter().position(u8::is_ascii_whitespace)?)
}

/// `token` without a pair of quotes around it.
#[inline]
pub(crate) fn unquoted(token: &[u8]) -> &[u8] {
    match token {
        [b'"', inside @ .., b'"'] | [b'\'', inside @ .., b'\''] => inside,
        _ => token,
    }
}

/// `word` as a number, which may be infinite or NaN. Fortran's `1.5D3` is one too.
#[inline(always)]
pub(crate) fn number(word: &[u8]) -> Option<f64> {
    short_decimal(word).or_else(|| any_number(word))
}

/// `word` if it is a sign and four to eight digits and points, as `%g` and `%8.3f` write. All its bytes are worked
/// on at once. The digits and the power of ten are exact, so their quotient is rounded correctly.
#[inline(always)]
fn short_decimal(word: &[u8]) -> Option<f64> {
    const POWERS: [f64; 8] = [1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1e0];
    let is_negative = *word.first()? == b'-';
    let word = &word[usize::from(is_negative)..];
    let spare = 8 * 8_usize.checked_sub(word.len())?;
    let [head, tail] =
        [word.first_chunk()?, word.last_chunk()?].map(|&four| u64::from(u32::from_le_bytes(four) ^ 0x3030_3030));
    // One digit in each byte, the last in the highest, with zeros before the first.
    let mut digits = head << spare | tail << 32;
    let others = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES << 7);
    let mut power = 1.0;
    if others != 0 {
        let at = others.trailing_zeros() / 8;
        if others & (others - 1) != 0 || (digits >> (8 * at)) as u8 != b'.' ^ b'0' {
            return None;
        }
        digits = (digits & ((1 << (8 * at)) - 1)) << 8 | digits & (!0xff << (8 * at));
        power = POWERS[at as usize];
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    let whole = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32;
    Some(f64::from_bits((f64::from(whole) / power).to_bits() | u64::from(is_negative) << 63))
}

#[inline(never)]
fn any_number(word: &[u8]) -> Option<f64> {
    match fast_float2::parse_partial(word) {
        Ok((value, length)) if length == word.len() => Some(value),
        Ok((_, length)) if word[length].eq_ignore_ascii_case(&b'd') => {
            fast_float2::parse([&word[..length], b"e", &word[length + 1..]].concat()).ok()
        }
        // Typeset text has a minus sign of its own.
        _ => fast_float2::parse(word.strip_prefix("\u{2212}".as_bytes())?).ok().map(|value: f64| -value),
    }
}

/// `word` as a finite number, or an error that calls it `what`.
#[inline]
pub(crate) fn finite(word: &[u8], what: &str) -> Result<f64> {
    number(word).filter(|value| value.is_finite()).ok_or_else(|| expected(&format!("a finite number for {what}"), word))
}

/// `words` as numbers, if all are finite ones.
pub(crate) fn finite_numbers<'a>(words: impl Iterator<Item = &'a [u8]>) -> Option<Vec<f64>> {
    words.map(|word| number(word).filter(|value| value.is_finite())).collect()
}

/// `word` as a whole number with no sign.
pub(crate) fn count(word: &[u8]) -> Option<u64> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// The error for finding the text `found` in place of `what`.
#[cold]
pub(crate) fn expected(what: &str, found: &[u8]) -> Error {
    const SHOWN: usize = 60;
    let found = found.trim_ascii();
    if found.is_empty() {
        return Error::new(format!("expected {what}, found nothing"));
    }
    let shown = printable(&found[..found.len().min(SHOWN)]);
    Error::new(format!("expected {what}, found `{shown}{}`", if found.len() > SHOWN { "..." } else { "" }))
}

/// `text` as a string.
pub(crate) fn string(text: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(text)
}

/// `text` as a string with spaces for control codes, which a file must not be able to send to the terminal.
pub(crate) fn printable(text: &[u8]) -> String {
    string(text).replace(char::is_control, " ")
}

/// What follows `prefix` in `text`, whatever the letter case.
pub(crate) fn after<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// Whether the first word of `text` is `word`, in any letter case.
pub(crate) fn starts_with_word(text: &[u8], word: &str) -> bool {
    words(text).next().is_some_and(|first| first.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether `text` holds `lower_case` in any letter case.
pub(crate) fn holds(text: &[u8], lower_case: &str) -> bool {
    memchr::memmem::find(&text.to_ascii_lowercase(), lower_case.as_bytes()).is_some()
}
