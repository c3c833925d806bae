//! Splits a selection into words, brackets and comparisons.

use super::Expression;
use crate::Result;

const COMPARING: [char; 4] = ['<', '>', '=', '!'];

/// A piece of a selection, and the bytes that it takes up there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Word<'a> {
    /// Without its quotes. It is empty at the end of the selection.
    pub text: &'a str,
    pub is_quoted: bool,
    pub start: usize,
    pub end: usize,
}

impl Word<'_> {
    /// Whether it is `keyword`, in any letter case.
    pub fn is(self, keyword: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(keyword)
    }

    pub(super) fn is_comparison(self) -> bool {
        !self.is_quoted && self.text.starts_with(COMPARING)
    }

    /// Whether it is a bracket, a comparison or the end.
    pub(super) fn is_punctuation(self) -> bool {
        self.is_comparison() || self.is("(") || self.is(")") || self.is("")
    }

    pub(super) fn number(self) -> Option<f64> {
        self.text.parse().ok().filter(|number: &f64| !number.is_nan())
    }
}

/// The words of `expression`, and an empty one for its end. Commas count as spaces.
pub(super) fn split(expression: &Expression) -> Result<Vec<Word<'_>>> {
    let is_space = |letter: char| letter.is_whitespace() || letter == ',';
    let all = expression.0.as_str();
    let mut words = Vec::new();
    let mut rest = all.trim_start_matches(is_space);
    while let Some(first) = rest.chars().next() {
        let start = all.len() - rest.len();
        let word = |length: usize| Word { text: &rest[..length], is_quoted: false, start, end: start + length };
        let up_to = |ends: &dyn Fn(char) -> bool| word(rest.find(ends).unwrap_or(rest.len()));
        let word = match first {
            '(' | ')' => word(1),
            // A quote inside a word is part of it, as in the atom name O5'.
            '"' | '\'' => {
                let unclosed = || expression.error_at(word(1), "this quote is never closed").help("add the other one");
                let (text, _) = rest[1..].split_once(first).ok_or_else(unclosed)?;
                Word { text, is_quoted: true, ..word(text.len() + 2) }
            }
            _ if COMPARING.contains(&first) => up_to(&|letter| !COMPARING.contains(&letter)),
            _ => up_to(&|letter| is_space(letter) || COMPARING.contains(&letter) || "()".contains(letter)),
        };
        words.push(word);
        rest = all[word.end..].trim_start_matches(is_space);
    }
    words.push(Word { text: "", is_quoted: false, start: all.len(), end: all.len() });
    Ok(words)
}
