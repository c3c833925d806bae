//! Helpers for messages that name a key and list what a file has.

use crate::{Error, math::in_digits, scene::KeyError};

/// How many names a message lists.
const LISTED: usize = 40;

pub(super) trait AtKey<T> {
    /// Says which key an error is about.
    fn at(self, key: &[&str]) -> Result<T, KeyError>;
}

impl<T> AtKey<T> for Result<T, Error> {
    fn at(self, key: &[&str]) -> Result<T, KeyError> {
        self.map_err(|error| KeyError::new(key, error))
    }
}

/// Names for a message, cut short if there are many.
pub(super) fn list(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(LISTED).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A number for a message, to three digits.
pub(super) fn brief(value: f64) -> String {
    in_digits(value, 3)
}
