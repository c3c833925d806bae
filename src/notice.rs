//! What the user is told beside the picture, and the one rule for guesses.
//!
//! Where an input leaves unsaid something that changes the picture, the code that needs it takes the likeliest
//! reading, by a measure that a few odd values cannot sway, and gives [`Notice::guess`]. Where two readings are about
//! as likely, it takes neither and fails with [`undecided`].

use crate::{Error, ErrorKind};
use std::{fmt, path::Path};

/// Something that the user should be told.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Notice {
    /// Something is wrong with the input, or is left out of the picture.
    Warning(String),
    /// A choice that was made for the user, and how to make another.
    Note(String),
}

impl Notice {
    /// Says what was `chosen`, and which `key` or flag overrides it.
    pub(crate) fn guess(chosen: impl fmt::Display, key: impl fmt::Display) -> Self {
        Self::Note(format!("{chosen} ({key} overrides this)"))
    }

    /// The same, about `file`.
    pub(crate) fn in_file(self, file: &Path) -> Self {
        match self {
            Self::Warning(text) => Self::Warning(format!("{}: {text}", file.display())),
            Self::Note(text) => Self::Note(format!("{}: {text}", file.display())),
        }
    }

    /// The message, without its `warning:` or `note:`.
    pub fn text(&self) -> &str {
        let (Self::Warning(text) | Self::Note(text)) = self;
        text
    }

    /// Whether `--quiet` hides it.
    pub fn is_note(&self) -> bool {
        matches!(self, Self::Note(_))
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", if self.is_note() { "note" } else { "warning" }, self.text())
    }
}

/// The error for a `subject` with two `readings` that are about as likely. `key` tells them apart.
pub(crate) fn undecided(subject: impl fmt::Display, readings: [&str; 2], key: impl fmt::Display) -> Error {
    Error::new(format!("{subject} could be {} or {}", readings[0], readings[1]))
        .with_kind(ErrorKind::Ambiguous)
        .help(format!("say which with {key}"))
}
