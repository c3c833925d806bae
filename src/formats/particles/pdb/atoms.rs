//! ATOM and HETATM records, of PDB and PQR files.

use super::columns;
use crate::{
    Result,
    formats::{
        input::Line,
        particles::{
            elements,
            molecule::{self, Atom, Molecule},
            residues,
        },
        text::{self, expected},
    },
};

/// What the atoms so far have shown of how a file is written.
#[derive(Default)]
pub(super) struct Dialect {
    /// Whether a charge and a radius follow the position. `None` leaves it to the first atom.
    pub is_pqr: Option<bool>,
    are_names_aligned: bool,
    /// The last chain of two letters.
    long_chain: Option<[u8; 2]>,
    /// The last columns 18 to 22 that were all taken, and whether the chain had two of them.
    last: ([u8; 5], bool),
}

impl Dialect {
    /// Adds the atom in `line` to `molecule`.
    pub fn add_atom(&mut self, line: Line<'_>, molecule: &mut Molecule) -> Result<()> {
        if !line.text.is_ascii() {
            // Columns count characters, not bytes.
            let text = text::string(line.text).replace(|c: char| !c.is_ascii(), " ");
            return self.add_atom(Line { text: text.as_bytes(), ..line }, molecule);
        }
        self.are_names_aligned |= line.text.get(12) == Some(&b' ');
        if *self.is_pqr.get_or_insert_with(|| looks_like_pqr(line.text)) {
            return add_pqr_atom(line, molecule);
        }
        if let Some(mut atom) = in_columns(line.text, self.are_names_aligned) {
            if self.has_long_chain(line.text) {
                atom.residue = columns(line.text, 18, 20);
                atom.chain = columns(line.text, 21, 22);
            }
            return molecule.add(&atom, |column| match column {
                0 => residue_number(atom.sequence[0]),
                1 => text::number(columns(line.text, 55, 60)),
                2 => text::number(columns(line.text, 61, 66)),
                _ => match *columns(line.text, 79, 80) {
                    [digit, sign @ (b'+' | b'-')] | [sign @ (b'+' | b'-'), digit] => text::number(&[sign, digit]),
                    _ => None,
                },
            });
        }
        let (atom, rest) =
            in_words(line.text).filter(|(_, rest)| line.terminated || !rest.is_empty()).ok_or_else(|| {
                expected("x, y and z in columns 31 to 54", columns(line.text, 31, 54))
                    .at_line(line.number)
                    .help("fix this row")
            })?;
        molecule.add(&atom, |column| match column {
            0 => residue_number(atom.sequence[0]),
            1 | 2 => text::number(rest.get(column - 1)?),
            _ => None,
        })
    }

    /// Whether column 21 starts a chain of two letters, as in `VALAB`, and does not end a residue, as in `TIP3W`.
    #[inline]
    fn has_long_chain(&mut self, line: &[u8]) -> bool {
        let Some(&names @ [.., first, second]) = line[17..].first_chunk::<5>() else { return false };
        if first == b' ' || second == b' ' {
            return false;
        }
        if self.last.0 != names {
            let is_known = |name: &[u8]| residues::is_polymer(name) || residues::is_water(name);
            let fits_three = names[0] == b' ' || is_known(&names[..3]) || self.long_chain.is_some();
            let is_long = self.long_chain == Some([first, second]) || fits_three && !is_known(&names[..4]);
            self.long_chain = is_long.then_some([first, second]).or(self.long_chain);
            self.last = (names, is_long);
        }
        self.last.1
    }
}

/// Whether `line` has the fields of an atom.
pub(super) fn is_well_formed(line: &[u8]) -> bool {
    in_columns(line, false).is_some() || in_words(line).is_some()
}

/// A residue's number. Past 9999, hybrid-36 goes on from `A000` to `ZZZZ` and then from `a000`.
pub(super) fn residue_number(word: &[u8]) -> Option<f64> {
    const PLACE: i64 = 36 * 36 * 36;
    let start = match word {
        [b'A'..=b'Z', _, _, _] => 10_000,
        [b'a'..=b'z', _, _, _] => 10_000 + 26 * PLACE,
        _ => return text::number(word),
    };
    Some((i64::from_str_radix(str::from_utf8(word).ok()?, 36).ok()? - 10 * PLACE + start) as f64)
}

/// An atom of a PQR file, and the words after its position. The fields need only be parted by white space.
fn in_pqr(line: &[u8]) -> Option<(Atom<'_>, Vec<&[u8]>)> {
    let is_aligned = [34, 42, 50].iter().all(|&at| line.get(at) == Some(&b'.'));
    let aligned = || Some((in_columns(line, false)?, text::words(&line[54..]).collect()));
    if is_aligned { aligned().or_else(|| in_words(line)) } else { in_words(line).or_else(aligned) }
}

/// A charge and a radius have four decimals, where an occupancy and a B-factor have two.
fn looks_like_pqr(line: &[u8]) -> bool {
    let is_fine = |word: &&[u8]| {
        word.iter().rev().position(|&byte| byte == b'.') == Some(4)
            && text::number(word).is_some_and(|it| it.abs() < 4.0)
    };
    in_pqr(line).is_some_and(|(_, rest)| rest.first_chunk::<2>().is_some_and(|two| two.iter().all(is_fine)))
}

fn add_pqr_atom(line: Line<'_>, molecule: &mut Molecule) -> Result<()> {
    let read = || {
        let (atom, rest) = in_pqr(line.text)?;
        let [charge, radius] = rest.first_chunk()?.map(text::number);
        let radius = radius.filter(|radius| (0.0..1e30).contains(radius))?;
        let element = rest.get(2).and_then(|word| elements::symbol(word));
        // The radius may reach into the columns of a segment.
        let chain = if atom.chain.contains(&b'.') { b"" } else { atom.chain };
        Some((Atom { radius, element, chain, ..atom }, charge?))
    };
    let wrong = || expected("an atom that ends in x, y, z, charge and radius", line.text).at_line(line.number);
    let (atom, charge) = read().ok_or_else(wrong)?;
    molecule.add(&atom, |column| [residue_number(atom.sequence[0]), None, None, Some(charge)][column])
}

fn position(words: [&[u8]; 3]) -> Option<[f64; 3]> {
    let [x, y, z] = words.map(|word| text::number(word).filter(|value| value.abs() < 1e30));
    Some([x?, y?, z?])
}

/// An atom whose fields stand in their proper columns.
fn in_columns(line: &[u8], are_names_aligned: bool) -> Option<Atom<'_>> {
    // A digit straight after z means that the fields have slid to the right.
    if line.len() < 54 || line.get(54).is_some_and(u8::is_ascii_digit) && line.get(50) != Some(&b'.') {
        return None;
    }
    let position = position([31, 39, 47].map(|first| columns(line, first, first + 7)))?;
    let name = columns(line, 13, 16);
    let chain = columns(line, 22, 22);
    // Symbols end in column 14, so only one of two letters starts in 13; so do long names and hydrogens.
    let is_two_letters = are_names_aligned && line.starts_with(b"HETATM") && line[12] != b'H' && name.len() < 4;
    Some(Atom {
        position,
        name,
        residue: columns(line, 18, 21),
        chain: if chain.is_empty() { columns(line, 73, 76) } else { chain },
        sequence: [columns(line, 23, 26), columns(line, 27, 27)],
        alternate: columns(line, 17, 17),
        // A word that runs on, such as AutoDock's atom type, is not an element.
        element: elements::symbol(columns(line, 77, 78)).filter(|_| !line.get(78).is_some_and(u8::is_ascii_alphabetic)),
        likely_element: elements::symbol(&line[12..14]).filter(|_| is_two_letters),
        key: molecule::key(&[columns(line, 7, 11)]),
        ..Atom::default()
    })
}

/// An atom whose fields are only parted by white space, and the words after its position.
fn in_words(line: &[u8]) -> Option<(Atom<'_>, Vec<&[u8]>)> {
    let words: Vec<&[u8]> = text::words(line).take(16).collect();
    let start = words.iter().position(|word| word.contains(&b'.')).filter(|start| (5..=6).contains(start))?;
    let (&coordinates, rest) = words[start..].split_first_chunk::<3>()?;
    // Were a coordinate missing, the occupancy would pass for z; it has fewer decimals.
    let decimals = coordinates.map(|word| word.iter().rev().position(|&byte| byte == b'.'));
    let atom = Atom {
        position: position(coordinates).filter(|_| decimals[0] == decimals[2])?,
        name: words[2],
        residue: words[3],
        chain: if start == 6 { words[4] } else { b"" },
        sequence: [words[start - 1], b""],
        element: rest.get(2..).and_then(<[_]>::last).and_then(|word| elements::symbol(word)),
        key: molecule::key(&[words[1]]),
        ..Atom::default()
    };
    Some((atom, rest.to_vec()))
}
