//! Words and numbers in lines of bytes.

use crate::{Error, Result};
use std::borrow::Cow;

/// The words of `text`, between runs of white space.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// `word` as a number, which may be infinite or NaN. Fortran's `1.5D3` is one too.
#[inline]
pub(crate) fn number(word: &[u8]) -> Option<f64> {
    match fast_float2::parse_partial(word) {
        Ok((value, length)) if length == word.len() => Some(value),
        Ok((_, length)) if word[length].eq_ignore_ascii_case(&b'd') => {
            fast_float2::parse([&word[..length], b"e", &word[length + 1..]].concat()).ok()
        }
        _ => None,
    }
}

/// `word` as a finite number, or an error that calls it `what`.
#[inline]
pub(crate) fn finite(word: &[u8], what: &str) -> Result<f64> {
    number(word).filter(|value| value.is_finite()).ok_or_else(|| expected(&format!("a finite number for {what}"), word))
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
    // A file must not be able to send control codes to the terminal.
    let shown = string(&found[..found.len().min(SHOWN)]).replace(char::is_control, " ");
    Error::new(format!("expected {what}, found `{shown}{}`", if found.len() > SHOWN { "..." } else { "" }))
}

/// `text` as a string.
pub(crate) fn string(text: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(text)
}

/// What follows `prefix` in `text`, whatever the letter case.
pub(crate) fn after<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}
