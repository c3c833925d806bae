//! Errors that know which key of a scene they are about.

use crate::Error;
use std::fmt::Display;

/// An error, and the key that it is about.
#[derive(Debug, Clone, PartialEq)]
pub struct KeyError {
    /// The way to the key, such as `["sphere", "0", "radius"]`; empty for the whole table.
    pub key: Vec<String>,
    /// What is wrong.
    pub error: Error,
}

impl KeyError {
    pub(crate) fn new(key: &[&str], error: Error) -> Self {
        Self { key: key.iter().map(|&part| part.to_owned()).collect(), error }
    }

    /// Says what is wrong with `key` and what to do about it.
    pub(crate) fn at(key: &[&str], message: impl Display, help: impl Display) -> Self {
        Self::new(key, Error::new(message).help(help))
    }

    /// The same error, as the table or list that holds `parent` sees it.
    pub(crate) fn under(mut self, parent: impl Display) -> Self {
        self.key.insert(0, parent.to_string());
        self
    }

    /// Runs `visit` on each entry of the list called `key`, up to the first error.
    pub(crate) fn each<'a, T>(
        key: &str,
        list: &'a [T],
        mut visit: impl FnMut(&'a T) -> Result<(), Self>,
    ) -> Result<(), Self> {
        list.iter().enumerate().try_for_each(|(at, entry)| visit(entry).map_err(|error| error.under(at).under(key)))
    }
}

impl From<Error> for KeyError {
    fn from(error: Error) -> Self {
        Self::new(&[], error)
    }
}

/// Advice for a `word` that is none of `known`: the one that it resembles, or else a list of them.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 40;
    let known: Vec<&str> = known.into_iter().collect();
    let word: String = word.to_lowercase().chars().take(64).collect();
    let likeness = |other: &str| strsim::jaro_winkler(&word, &other.to_lowercase());
    match known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
        _ if known.len() > LISTED => format!("choose from {}, ...", known[..LISTED].join(", ")),
        _ => format!("choose from {}", known.join(", ")),
    }
}
