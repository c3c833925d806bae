//! Atoms and bonds in blocks of free format.

use super::{record::Record, row};
use crate::{
    Error,
    formats::{
        input::Input,
        particles::reader::Step,
        text::{self, expected},
    },
};
use std::collections::HashMap;

/// The next statement without its `M  V30`, joined to the lines that continue it, and its first line.
fn statement(input: &mut Input) -> Step<(Vec<u8>, u64)> {
    let mut statement = Vec::new();
    let mut first = None;
    loop {
        let line = row(input)?;
        let first = *first.get_or_insert(line.number);
        let rest =
            text::after(line.text.trim_ascii(), "M").and_then(|rest| text::after(rest.trim_ascii_start(), "V30"));
        let rest = rest.ok_or_else(|| expected("`M  V30`, up to `END CTAB`", line.text).at_line(line.number))?;
        statement.extend(rest.get(1..).unwrap_or_default());
        if statement.pop_if(|last| *last == b'-').is_none() {
            return Ok((statement, first));
        }
    }
}

/// Reads the first connection table.
pub(super) fn read(input: &mut Input, record: &mut Record) -> Step<()> {
    let mut block = Vec::new();
    let mut stated = None;
    // The numbers of atoms may have gaps.
    let mut atoms = HashMap::new();
    loop {
        let (statement, line) = statement(input)?;
        let words: Vec<&[u8]> = text::tokens(&statement).collect();
        let wrong = |what: &str| expected(what, &statement).at_line(line);
        match (&words[..], &block[..]) {
            ([b"END", b"CTAB", ..], _) => break,
            ([b"END", ..], _) => block.clear(),
            ([b"BEGIN", name, ..], _) => block = name.to_vec(),
            ([b"COUNTS", count, ..], _) => stated = text::count(count).map(|count| (count, line)),
            (_, b"ATOM") => {
                let number = atom(&words, record).ok_or_else(|| wrong("an atom's number, symbol, x, y and z"))?;
                atoms.insert(number, record.count() - 1);
            }
            (_, b"BOND") => {
                bond(&words, &atoms, record).ok_or_else(|| wrong("a bond's number, its type and two of the atoms"))?;
            }
            _ => {}
        }
    }
    match stated {
        Some((count, line)) if count != record.count() as u64 => {
            let error = Error::new(format!("this record states {count} atoms, and lists {}", record.count()));
            Err(error.at_line(line).help("fix the count").into())
        }
        _ => Ok(()),
    }
}

/// Adds an atom, and gives its number.
fn atom(words: &[&[u8]], record: &mut Record) -> Option<u64> {
    let ([number, b"NOT", symbol, rest @ ..] | [number, symbol, rest @ ..]) = words else { return None };
    let place = text::finite_numbers(rest.iter().copied().take(3))?.try_into().ok()?;
    let charge = rest.iter().find_map(|word| text::number(text::after(word, "CHG=")?));
    record.add_atom(place, text::unquoted(symbol), charge.unwrap_or(0.0))?;
    text::count(number)
}

fn bond(words: &[&[u8]], atoms: &HashMap<u64, usize>, record: &mut Record) -> Option<()> {
    let [_, kind, a, b, ..] = words else { return None };
    let atom = |word: &[u8]| atoms.get(&text::count(word)?).copied();
    record.add_bond([atom(a)?, atom(b)?], text::count(kind)?)
}
