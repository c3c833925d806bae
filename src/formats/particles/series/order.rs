//! The order of names by their numbers, in which a `-` may be a hyphen and a point may part two counts.

use super::numerals::Numeral;
use crate::Notice;
use std::{cmp::Ordering, collections::BTreeSet};

/// How the first, second or later number of every name is read.
#[derive(Clone, Copy)]
struct Reading {
    is_signed: bool,
    /// Whether its last point is a decimal one.
    is_decimal: bool,
    /// Whether that is a guess.
    is_in_doubt: bool,
}

/// The places in `names` from first to last, and a note if another reading gives another order. Equals keep theirs.
pub(super) fn of(names: &[&str]) -> (Vec<usize>, Option<Notice>) {
    let numerals: Vec<_> = names.iter().map(|name| Numeral::all(name)).collect();
    let field = |at: usize| -> Vec<_> {
        numerals.iter().filter_map(|name| name.get(at)).filter(|numeral| !numeral.digits.is_empty()).collect()
    };
    let fields: Vec<_> = (0..numerals.iter().map(Vec::len).max().unwrap_or(0)).map(field).collect();
    let readings: Vec<_> = fields.iter().map(|field| Reading::of(field)).collect();
    let keys: Vec<_> = numerals.iter().map(|name| key(name, &readings)).collect();
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by(|&a, &b| keys[a].partial_cmp(&keys[b]).unwrap_or(Ordering::Equal));

    let note = |at: usize| {
        let mut others = readings.clone();
        others[at].is_decimal ^= true;
        let pair = order.windows(2).find(|pair| key(&numerals[pair[0]], &others) > key(&numerals[pair[1]], &others))?;
        let taken = if readings[at].is_decimal { "decimals" } else { "whole numbers with a point between" };
        let chosen = format!("`{}` comes before `{}`, as these are taken for {taken}", names[pair[0]], names[pair[1]]);
        Some(Notice::guess(chosen, "padding the numbers with zeros to one width"))
    };
    let note = (0..fields.len()).filter(|&at| readings[at].is_in_doubt).find_map(note);
    (order, note)
}

fn key<'a>(name: &[Numeral<'a>], readings: &[Reading]) -> Vec<(&'a str, Vec<f64>)> {
    name.iter().zip(readings).map(|(numeral, reading)| (numeral.before, reading.values(numeral))).collect()
}

impl Reading {
    fn of(field: &[&Numeral]) -> Self {
        // As in `frame-1` and `Cu(111)-2`, but not `e_-1`.
        let is_parted = |before: &str| before.is_empty() || before.ends_with(['_', '=', '.', ' ', '/', '\\']);
        let has_hyphens = field.iter().all(|numeral| numeral.has_minus && !is_parted(numeral.before));
        let tails: Vec<_> = field.iter().filter_map(|numeral| numeral.tail()).collect();
        let are_no_counts =
            field.iter().any(|numeral| numeral.has_minus && !has_hyphens || !numeral.exponent.is_empty());
        let is_in_doubt = !tails.is_empty() && !are_no_counts;
        let is_decimal = !is_in_doubt || tails.len() < field.len() || are_fractions(&tails);
        Self { is_signed: !has_hyphens, is_decimal, is_in_doubt }
    }

    fn values(self, numeral: &Numeral) -> Vec<f64> {
        let is_negative = self.is_signed && numeral.has_minus;
        let points = numeral.digits.matches('.').count();
        let count = if self.is_decimal { points.max(1) } else { points + 1 };
        let written = format!("{}{}{}", if is_negative { "-" } else { "" }, numeral.digits, numeral.exponent);
        written.splitn(count, '.').filter_map(|number| number.parse().ok()).collect()
    }
}

/// Whether the digits after the points are fractions, as in 0.25 and 0.5, rather than counts, as in 1.64 and 1.128.
fn are_fractions(tails: &[&str]) -> bool {
    let widths = || tails.iter().map(|tail| tail.len());
    let narrowest = widths().min().unwrap_or(0);
    let widest = widths().max().unwrap_or(0);
    // A padded count is never wider than another, and a fraction is padded only to the width of all.
    if narrowest == widest || tails.iter().any(|tail| tail.len() > narrowest && tail.starts_with('0')) {
        return true;
    }
    if tails.iter().any(|tail| tail.len() > 1 && tail.ends_with('0')) {
        return false;
    }
    let Some(one) = 10_u128.checked_pow(widest as u32) else { return true };
    let counts = tails.iter().filter_map(|tail| tail.parse().ok()).collect();
    let fractions = tails.iter().filter_map(|tail| format!("{tail:0<widest$}").parse().ok()).collect();
    irregularity(&fractions, one) <= irregularity(&counts, 0)
}

/// Zero for even steps. Otherwise, how many steps `values` span on the coarsest scale that has marks for them and `mark`.
fn irregularity(values: &BTreeSet<u128>, mark: u128) -> u128 {
    let steps: Vec<_> = values.iter().zip(values.iter().skip(1)).map(|(low, high)| high - low).collect();
    if steps.len() > 1 && steps.iter().all(|&step| step == steps[0]) {
        return 0;
    }
    steps.iter().sum::<u128>() / values.iter().copied().fold(mark, common_divisor).max(1)
}

fn common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
