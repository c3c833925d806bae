//! Numbers as people read them.

/// `value` to so many significant `digits`, so that it prints with no more.
pub(crate) fn to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().expect("a printed number parses")
}

/// `value` as text of at most so many significant `digits`.
pub(crate) fn in_digits(value: f64, digits: usize) -> String {
    format!("{:?}", to_digits(value, digits)).trim_end_matches(".0").to_owned()
}
