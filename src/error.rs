//! The one error type: what went wrong, where, and what to do next.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the person who has to fix it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    line: Option<u64>,
    help: Option<String>,
}

/// What sort of failure an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a folder or a built-in scene does not exist.
    NotFound,
    /// Reading or writing failed, or would overwrite an input.
    Io,
    /// A key, an override or a value of a scene or a stage is wrong, or does not suit the data.
    Scene,
    /// Particles, a mesh or a picture are damaged or inconsistent, in a file or in memory.
    Data,
    /// The format cannot be read or written, or cannot hold what is asked for.
    Unsupported,
    /// The data can be read in two ways, and a key must say which.
    Ambiguous,
    /// The job is past a limit, or does not fit in memory.
    Limit,
    /// The caller stopped it.
    Cancelled,
    /// None of these. A later release may give such an error a kind of its own.
    Other,
}

impl Error {
    /// An error that says what is wrong.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Other, message: message.to_string(), file: None, line: None, help: None }
    }

    /// Says what sort of failure it is.
    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// The same, unless the place where it arose has said so.
    pub(crate) fn or_kind(self, kind: ErrorKind) -> Self {
        if self.kind == ErrorKind::Other { self.with_kind(kind) } else { self }
    }

    /// Names the file at fault, unless one is named already.
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// Names the line at fault, counting from 1, unless one is named already.
    pub fn at_line(mut self, line: u64) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// Says what to do next.
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    /// The same place and help, with what `reword` makes of the message.
    pub fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        Self { message: reword(&self.message), ..self }
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault, if known.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, if known.
    pub fn line(&self) -> Option<u64> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotFound,
            io::ErrorKind::OutOfMemory => ErrorKind::Limit,
            // Decoders report damage so.
            io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => ErrorKind::Data,
            io::ErrorKind::InvalidInput if error.raw_os_error().is_none() => ErrorKind::Data,
            _ => ErrorKind::Io,
        };
        let inner = error.get_ref().and_then(|inner| inner.downcast_ref::<Self>());
        Self::new(&error).with_kind(inner.map_or(kind, Self::kind))
    }
}
