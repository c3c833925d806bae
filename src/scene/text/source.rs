//! Where a scene came from, so that an error can point into it.

use super::overrides::Override;
use crate::{Error, ErrorKind, Notice, scene::KeyError};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};
use toml::de::{DeTable, DeValue};

/// The text and overrides that a scene was read from. It is empty for one built in code.
#[derive(Debug, Clone, Default)]
pub struct Source {
    file: Option<PathBuf>,
    text: Arc<str>,
    pub(super) overrides: Vec<Override>,
    /// What was guessed while reading it.
    pub(crate) notes: Vec<Notice>,
}

/// Scenes that say the same are equal, wherever they came from.
impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Source {
    pub(super) fn new(file: &Path, text: &str) -> Self {
        let file = Some(file.to_owned()).filter(|file| !file.as_os_str().is_empty());
        Self { file, text: text.into(), ..Self::default() }
    }

    /// The scene file.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The scene file's text.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Whether an override set the value at `key`, something inside that, or something that holds that.
    pub(crate) fn sets(&self, key: &[&str]) -> bool {
        let key = Vec::from_iter(key.iter().map(|&part| part.to_owned()));
        self.overrides.iter().any(|change| change.touches(&key))
    }

    /// Points an error at the override or the line that set its key. One about a data file stays as it is.
    pub(crate) fn blame(&self, KeyError { key, error }: KeyError) -> Error {
        let kind = if error.file().is_some() { ErrorKind::Data } else { ErrorKind::Scene };
        let error = error.or_kind(kind);
        if error.file().is_some() || key.is_empty() {
            return error;
        }
        if let Some(change) = self.overrides.iter().rfind(|change| change.touches(&key)) {
            return error.reworded(|message| format!("`{}`: {message}", change.text));
        }
        let error = error.reworded(|message| format!("{}: {message}", key.join(".")));
        self.quote(error, self.span_of(&key))
    }

    pub(super) fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let help = if error.message().contains("escape") || error.message().contains("unicode") {
            "write a path with forward slashes, or in 'single quotes'"
        } else if error.message().contains("duplicate") {
            "give each key once; a list of tables has double brackets, as in [[sphere]]"
        } else {
            "a scene file is TOML: text goes in quotes, lists in brackets, and numbers look like 0.5"
        };
        self.quote(Error::new(error.message()).with_kind(ErrorKind::Scene).help(help), error.span())
    }

    /// The text of `key` and its value, or else of the nearest table that would hold it.
    fn span_of(&self, key: &[String]) -> Option<Range<usize>> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let mut value = &root;
        let mut span = None;
        for part in key {
            let found = match value {
                DeValue::Table(table) => table.get_key_value(part.as_str()).map(|(key, value)| (key.span(), value)),
                _ => part.parse().ok().and_then(|index: usize| value.get(index)).map(|entry| (entry.span(), entry)),
            };
            let Some((start, inner)) = found else { break };
            span = Some(start.start.min(inner.span().start)..start.end.max(inner.span().end));
            value = inner.get_ref();
        }
        span
    }

    fn quote(&self, mut error: Error, span: Option<Range<usize>>) -> Error {
        if let Some(span) = span {
            let start = self.text.floor_char_boundary(span.start);
            let first_line = self.text[start..].lines().next().unwrap_or_default();
            let end = self.text.ceil_char_boundary(span.end).clamp(start, start + first_line.len());
            let snippet = Snippet::source(&*self.text).annotation(AnnotationKind::Primary.span(start..end));
            let excerpt = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
            let line = memchr::memchr_iter(b'\n', self.text[..start].as_bytes()).count() + 1;
            error = error.reworded(|message| format!("{message}\n{excerpt}")).at_line(line as u64);
        }
        self.file.iter().fold(error, Error::in_file)
    }
}
