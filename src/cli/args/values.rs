//! Parsers of option values.

use crate::render::Tile;
use std::{str::FromStr, time::Duration};

/// `N` numbers with a comma or an `x` between them.
pub fn numbers<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let numbers: Option<Vec<T>> = text.split([',', 'x', 'X', '×']).map(|word| word.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| format!("expected {N} numbers"))
}

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    numbers(text).ok().filter(|size| !size.contains(&0)).ok_or("expected a width and a height, such as 1920x1080")
}

pub fn threads() -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=4096)
}

pub fn tile(text: &str) -> Result<Tile, &'static str> {
    if text.eq_ignore_ascii_case("rows") {
        return Ok(Tile::Rows);
    }
    size(text).map(|[width, height]| Tile::Size(width, height)).or(Err("expected `rows` or a size such as 16x16"))
}

pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&number: &f64| number >= 0.0).ok_or("expected a number that is 0 or more")
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&number: &f64| number > 0.0 && number.is_finite()).ok_or("expected a number above 0")
}

/// A colour as a scene spells it. A shell takes `#` for a comment, so that may be left out.
pub fn color(text: &str) -> Result<String, &'static str> {
    if text.len() == 6 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(format!("#{text}"));
    }
    if text.split([',', '[', ']']).any(|channel| channel.trim().parse().is_ok_and(|level: f64| level > 1.0)) {
        return Err("channels run from 0 to 1; write codes from 0 to 255 as six hexadecimal digits, such as ff8000");
    }
    Ok(text.into())
}

/// Amounts with units, such as `1h30m`, or bare seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let with_units = || {
        let mut rest = text.trim();
        let mut seconds = 0.0;
        while !rest.is_empty() {
            let (amount, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
            let (unit, tail) = tail.split_at(tail.find(|letter: char| !letter.is_alphabetic()).unwrap_or(tail.len()));
            let units = [("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0), ("d", 86400.0)];
            let (_, scale) = units.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
            rest = tail;
            seconds += amount.trim().parse::<f64>().ok()? * scale;
        }
        Some(seconds)
    };
    let seconds = text.parse().ok().or_else(with_units).filter(|&seconds| seconds > 0.0 && seconds < 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("expected a time such as 500ms, 30s, 5m or 1h30m")
}
