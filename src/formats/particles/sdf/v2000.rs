//! Atoms and bonds in fixed columns.

use super::{record::Record, row};
use crate::formats::{
    input::Input,
    particles::reader::Step,
    text::{self, expected},
};

const HELP: &str = "check this row, and the counts of its record";

/// The first three numbers of `line`, of which the last may be missing. They run together past 99, so they are taken by
/// their columns, unless the line has lost its alignment.
pub(super) fn integers(line: &[u8]) -> Option<[u64; 3]> {
    let line = line.trim_ascii_end();
    let field = |at: usize| match line.get(3 * at..3 * at + 3) {
        Some(b"   ") if at == 2 => Some(0),
        None if line.len() == 6 => Some(0),
        field => text::count(field?.trim_ascii_start()),
    };
    let by_columns = || Some([field(0)?, field(1)?, field(2)?]);
    let mut words = text::words(line).map(text::count);
    by_columns().or_else(|| Some([words.next()??, words.next()??, words.next().flatten().unwrap_or(0)]))
}

pub(super) fn read(input: &mut Input, counts: &[u8], record: &mut Record) -> Step<()> {
    let [atoms, bonds, _] = integers(counts).unwrap_or_default();
    for _ in 0..atoms {
        let line = row(input)?;
        let wrong = || expected("an atom's x, y, z and symbol", line.text).at_line(line.number).help(HELP);
        atom(line.text, record).ok_or_else(wrong)?;
    }
    for _ in 0..bonds {
        let line = row(input)?;
        let what = format!("a bond between two of the {atoms} atoms");
        bond(line.text, record).ok_or_else(|| expected(&what, line.text).at_line(line.number).help(HELP))?;
    }
    match input.peek_row()? {
        Some(line) if bond(line.text, record).or_else(|| atom(line.text, record)).is_some() => {
            Err(line.error("this record has more atoms or bonds than it states").help("fix the counts").into())
        }
        _ => Ok(()),
    }
}

fn atom(line: &[u8], record: &mut Record) -> Option<()> {
    // Large coordinates fill their ten columns and run together.
    let by_columns = || {
        let (numbers, rest) = line.split_at_checked(30)?;
        parse_atom(numbers.chunks(10).map(<[u8]>::trim_ascii).chain(text::words(rest)))
    };
    let (place, symbol, charge) = parse_atom(text::words(line)).or_else(by_columns)?;
    record.add_atom(place, symbol, charge)
}

fn parse_atom<'a>(mut words: impl Iterator<Item = &'a [u8]>) -> Option<([f64; 3], &'a [u8], f64)> {
    let mut number = || text::number(words.next()?);
    let place = [number()?, number()?, number()?];
    let symbol = words.next().filter(|symbol| text::number(symbol).is_none())?;
    // The codes 1 to 7 stand for +3 to -3.
    let code = words.nth(1).and_then(text::count).filter(|code| (1..=7).contains(code));
    Some((place, symbol, code.map_or(0.0, |code| 4.0 - code as f64)))
}

fn bond(line: &[u8], record: &mut Record) -> Option<()> {
    let [a, b, kind] = integers(line)?;
    record.add_bond([a.checked_sub(1)? as usize, b.checked_sub(1)? as usize], kind)
}

/// Reads `line` if it lists charges.
pub(super) fn read_property(line: &[u8], record: &mut Record) {
    if !line.starts_with(b"M") || text::words(line).nth(1) != Some(b"CHG") {
        return;
    }
    if !std::mem::replace(&mut record.has_charge_line, true) {
        record.charges.fill(0.0);
    }
    let numbers = text::finite_numbers(text::words(line).skip(3)).unwrap_or_default();
    for &[atom, charge] in numbers.as_chunks().0 {
        if let Some(own) = record.charges.get_mut((atom as usize).wrapping_sub(1)) {
            *own = charge;
        }
    }
}
