//! Numbers as people read them.

/// `value` to two significant digits, so that it prints with no more.
pub(crate) fn two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().expect("a printed number parses")
}
