//! Long runs of numbers in text, as the grids of quantum chemistry programs are written.

use super::reader::{Step, Stop};
use crate::{
    Error, Result,
    formats::{
        input::{Block, Input},
        text::{self, expected},
    },
    limits, parallel,
};
use std::iter;

/// The next `count` numbers times `scale`, on lines of any lengths. The input is left after the last line.
pub(super) fn read(input: &mut Input, count: u64, scale: f64) -> Step<Vec<f32>> {
    if let Some(bytes) = input.remaining().filter(|bytes| bytes.div_ceil(2) < count) {
        let error = Error::new(format!("a grid of {count} numbers cannot fit in the {bytes} bytes left"));
        return Err(Stop::Cut(error.at_line(input.mark().lines.max(1))));
    }
    limits::check_memory(count.saturating_mul(4), &format!("a grid of {count} numbers"))?;
    let count = count as usize;
    let mut values = Vec::with_capacity(if input.remaining().is_some() { count } else { 0 });
    while values.len() < count {
        let mut most_lines = (count - values.len()) as u64;
        let mut next = || {
            let start = input.mark();
            Ok(input.block(most_lines)?.inspect(|block| most_lines -= block.count).map(|block| (start, block)))
        };
        let blocks = iter::from_fn(|| next().transpose()).take(4 * rayon::current_num_threads());
        let blocks = blocks.collect::<Result<Vec<_>>>()?;
        if blocks.is_empty() {
            return Err(Stop::cut(input, &format!("after {} of the {count} numbers of its grid", values.len())));
        }
        let parsed = parallel::each(&blocks, |(_, block)| leading_numbers(block, scale, usize::MAX).ok());
        for ((start, block), parsed) in iter::zip(&blocks, parsed) {
            let missing = count - values.len();
            // The last block may have other text after the numbers.
            let whole = parsed.filter(|(more, _)| more.len() < missing);
            let (more, last_line) = whole.map_or_else(|| leading_numbers(block, scale, missing), Ok)?;
            values.extend(more);
            if values.len() == count {
                input.seek(*start)?;
                while input.mark().lines < last_line && input.line()?.is_some() {}
                break;
            }
        }
    }
    Ok(values)
}

/// Up to `most` numbers, which must end a line, and the number of that line.
fn leading_numbers(block: &Block, scale: f64, most: usize) -> Result<(Vec<f32>, u64)> {
    let mut values = Vec::new();
    for line in block.lines().filter(|line| line.is_row()) {
        let mut push = |value: f64| Some((value * scale) as f32).filter(|it| it.is_finite()).map(|it| values.push(it));
        for word in text::tokens(line.text) {
            let pushed = match text::number(word) {
                Some(value) => push(value),
                None => crowded(word, &mut push),
            };
            pushed.ok_or_else(|| expected("a finite number of the grid", word).at_line(line.number))?;
        }
        if values.len() > most {
            return Err(line.error("the grid has more numbers than its size allows").help("check that size"));
        }
        if values.len() == most {
            return Ok((values, line.number));
        }
    }
    Ok((values, 0))
}

/// Reads numbers that fill Fortran's fields: `1.0E+00-2.0E+00` is two, and `1.2-100` has lost its `E`.
#[cold]
fn crowded(mut word: &[u8], push: &mut dyn FnMut(f64) -> Option<()>) -> Option<()> {
    while !word.is_empty() {
        let (mut value, length) = fast_float2::parse_partial::<f64, _>(word).ok()?;
        word = &word[length..];
        if let [b'-' | b'+', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', rest @ ..] = word
            && matches!(rest, [] | [b'-', ..])
        {
            value *= libm::pow(10.0, text::number(&word[..4])?);
            word = rest;
        }
        matches!(word, [] | [b'-', ..]).then_some(())?;
        push(value)?;
    }
    Some(())
}
