//! A series that the shell has expanded into several arguments.

use crate::Error;
use clap::error::{ContextKind, ErrorKind};
use std::{borrow::Cow, ffi::OsString, path::Path};

/// What to say in place of `refusal`, if that is of the second of several files among the `arguments`.
pub(super) fn explain(refusal: &clap::Error, arguments: &[OsString]) -> Option<Error> {
    let unexpected = refusal.get(ContextKind::InvalidArg).filter(|_| refusal.kind() == ErrorKind::UnknownArgument)?;
    let second = arguments.iter().rposition(|argument| *argument == *unexpected.to_string())?;
    let files = arguments[second.checked_sub(1)?..].iter().take_while(|argument| Path::new(argument).is_file());
    let names: Vec<_> = files.map(|name| name.to_string_lossy()).collect();
    Some(self::refusal(names.len(), &series_of(&names)?))
}

pub(super) fn refusal(count: usize, help: &str) -> Error {
    Error::new(format!("{count} files are given in place of one, as when the shell expands a `*`")).help(help)
}

/// How to name as a series the files that have these `names`, if there are several and they share a start or an end.
pub(super) fn series_of(names: &[Cow<str>]) -> Option<String> {
    let [first, others @ ..] = names else { return None };
    others.first()?;
    let starts = (0..=first.len()).rev().filter_map(|end| first.get(..end));
    let start = starts.into_iter().find(|start| others.iter().all(|name| name.starts_with(start)))?;
    let start = start.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut ends = (start.len()..=first.len()).filter_map(|from| first.get(from..));
    let end = ends.find(|end| others.iter().all(|name| name[start.len()..].ends_with(end)))?;
    let end = end.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let help = format!("put quotes around the name of a series, as in '{start}*{end}'");
    (!start.is_empty() || !end.is_empty()).then_some(help)
}
