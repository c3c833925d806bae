//! The topology files of CHARMM, NAMD and X-PLOR: names and bonds, with no positions.

use super::{
    Frame, Wanted, masses,
    molecule::{Atom, Molecule, key},
};
use crate::{
    Error, Result,
    formats::{
        input::Input,
        text::{self, expected},
    },
};

/// Whether a file that starts with `head` is PSF.
pub(super) fn is_psf(head: &[u8]) -> bool {
    text::words(head).next() == Some(b"PSF")
}

/// The atoms, all at zero.
pub(super) fn read(input: &mut Input, wanted: &Wanted) -> Result<Frame> {
    let mut molecule = Molecule::new(wanted);
    let count = section(input, "!NATOM")?.ok_or_else(|| Error::new("there is no !NATOM section"))?;
    for _ in 0..count {
        input.peek_row()?;
        let line = input.line()?.ok_or_else(|| Error::new(format!("the file ends before atom {count}")))?;
        let mut words: Vec<&[u8]> = text::words(line.text).take(8).collect();
        // The segment may be blank, and then the residue's number comes second.
        if words.len() > 2 && !words[2].iter().take(2).any(u8::is_ascii_digit) {
            words.insert(1, b"");
        }
        let [serial, chain, number, residue, name, _, charge, ..] = words[..] else {
            let fields = "an atom's number, segment, residue number, residue, name, type and charge";
            return Err(expected(fields, line.text).at_line(line.number));
        };
        let mass = words.get(7).and_then(|word| text::number(word));
        let likely_element = mass.map(|mass| masses::element_of_atom(mass, name, residue));
        let atom = Atom { name, residue, chain, likely_element, key: key(&[serial]), ..Atom::default() };
        molecule.add(&atom, |column| text::number([number, b"", b"", charge][column]))?;
    }
    let count = section(input, "!NBOND")?.unwrap_or(0);
    let mut ends = Vec::new();
    while (ends.len() as u64) / 2 < count {
        let line = input.line()?.ok_or_else(|| Error::new(format!("the file ends before bond {count}")))?;
        for word in text::words(line.text) {
            text::count(word).ok_or_else(|| expected("the number of a bonded atom", word).at_line(line.number))?;
            ends.push(key(&[word]));
        }
    }
    Ok(Frame { has_all_bonds: count > 0, ..molecule.finish(ends.as_chunks().0, &[])? })
}

/// Passes the heading of the section `name`, and gives its count.
fn section(input: &mut Input, name: &str) -> Result<Option<u64>> {
    while let Some(line) = input.line()? {
        let mut words = text::words(line.text);
        let count = words.next().and_then(text::count);
        if count.is_some() && words.next().is_some_and(|word| text::after(word, name).is_some()) {
            return Ok(count);
        }
    }
    Ok(None)
}
