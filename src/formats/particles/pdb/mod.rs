//! Protein Data Bank files, as the archive has them and as simulation programs write them.

mod remarks;

use super::{
    Cell, Frame, elements,
    molecule::{self, Atom, Molecule},
    reader::{Reader, Request, Step, Stop},
};
use crate::{
    Result,
    formats::{
        input::{Input, Line, Mark},
        text::{self, expected},
    },
};
use remarks::Assemblies;
use std::path::Path;

/// The largest gzipped file that is searched to its end for bonds before its first model is given.
const MAX_SEARCHED: u64 = 16 << 20;

/// A PDB file being read, and what its first frame says of them all.
#[derive(Default)]
pub(super) struct Pdb {
    first: Header,
    first_count: u64,
    /// The bonds after the last model, once they have been looked for.
    closing_links: Option<Vec<[u64; 2]>>,
}

#[derive(Default)]
struct Header {
    cell: Option<Cell>,
    is_archived: bool,
    has_symmetry: bool,
    assemblies: Assemblies,
}

#[derive(Clone, Copy, PartialEq)]
enum Record {
    Atom,
    Bonds,
    Cell,
    Header,
    Remark,
    Model,
    End,
    Other,
}

/// The columns `first` to `last` of `line`, counting from 1 as the format's guide does, without padding.
fn columns(line: &[u8], first: usize, last: usize) -> &[u8] {
    line.get(first - 1..last.min(line.len())).unwrap_or_default().trim_ascii()
}

fn record(line: &[u8]) -> Record {
    const NAMES: [(&str, Record); 9] = [
        ("ATOM", Record::Atom),
        ("HETATM", Record::Atom),
        ("CONECT", Record::Bonds),
        ("CRYST1", Record::Cell),
        ("HEADER", Record::Header),
        ("REMARK", Record::Remark),
        ("MODEL", Record::Model),
        ("ENDMDL", Record::End),
        ("END", Record::End),
    ];
    // A serial number may have grown into the name.
    let ends = |rest: &[u8]| rest.first().is_none_or(|byte| !byte.is_ascii_alphabetic());
    let is = |name: &str| text::after(line, name).is_some_and(|rest| name.len() == 6 || ends(rest));
    NAMES.iter().find(|(name, _)| is(name)).map_or(Record::Other, |&(_, record)| record)
}

/// Whether `line` is a well-formed atom.
pub(super) fn is_atom(line: &[u8]) -> bool {
    record(line) == Record::Atom && (in_columns(line, false).is_some() || in_words(line).is_some())
}

impl Reader for Pdb {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        let mut molecule = request.wanted.map(Molecule::new);
        let (mut header, mut links, mut count) = (Header::default(), Vec::new(), 0);
        let (mut has_begun, mut is_closed, mut are_names_aligned) = (false, false, false);
        // Where the next frame would start.
        let mut end = input.mark();
        let is_last = loop {
            let Some(line) = input.line()? else { break true };
            // An indent, or the byte order mark of a joined file, must not hide an atom.
            let indent = line.text.iter().take_while(|byte| !byte.is_ascii_graphic()).count();
            let line = Line { text: &line.text[indent..], ..line };
            match record(line.text) {
                Record::Atom | Record::Model | Record::Cell | Record::Header if is_closed => break false,
                Record::Model if count > 0 => break false,
                Record::Atom => {
                    count += 1;
                    are_names_aligned |= line.text.get(12) == Some(&b' ');
                    if let Some(molecule) = &mut molecule {
                        add_atom(line, are_names_aligned, molecule)?;
                    }
                }
                Record::Bonds if molecule.is_some() => add_links(line.text, &mut links),
                Record::Cell => (header.cell, header.has_symmetry) = cell(line.text),
                Record::Header => header.is_archived = columns(line.text, 63, 66).len() == 4,
                Record::Remark if request.index == 0 => header.assemblies.read(line),
                Record::Model => has_begun = true,
                Record::End => (is_closed, has_begun) = (count > 0, false),
                _ => {}
            }
            end = input.mark();
        };
        input.seek(end)?;
        if is_last && !is_closed {
            let is_short = request.index > 0 && count < self.first_count && (count > 0 || has_begun);
            if is_short || input.is_cut_off() {
                return Err(Stop::cut(input, "within a model"));
            }
            if request.index == 0 && (has_begun || header.is_archived) {
                request.warnings.push("there is no END or ENDMDL after the atoms, so some may be missing".into());
            }
        }
        if count == 0 {
            return Err(Stop::End);
        }
        let cell = header.cell.or(self.first.cell);
        if request.index == 0 {
            request.warnings.extend(header.assemblies.warning());
            (self.first, self.first_count) = (header, count);
        }
        let Some(molecule) = molecule else { return Ok(Frame::default()) };
        if links.is_empty() && !is_last && self.closing_links.is_none() {
            self.closing_links = Some(closing_links(input.path(), count)?);
        }
        let links = self.closing_links.as_ref().filter(|_| links.is_empty()).unwrap_or(&links);
        let mut frame = Frame {
            cell,
            cell_is_crystal: cell.is_some() && (self.first.is_archived || self.first.has_symmetry),
            assemblies: self.first.assemblies.whole(),
            ..molecule.finish(links)?
        };
        frame.centre_cell_if_atoms_are();
        Ok(frame)
    }
}

fn add_atom(line: Line<'_>, are_names_aligned: bool, molecule: &mut Molecule) -> Result<()> {
    if !line.text.is_ascii() {
        // Columns count characters, not bytes.
        let text = text::string(line.text).replace(|c: char| !c.is_ascii(), " ");
        return add_atom(Line { text: text.as_bytes(), ..line }, are_names_aligned, molecule);
    }
    if let Some(atom) = in_columns(line.text, are_names_aligned) {
        return molecule.add(&atom, |column| match column {
            0 => text::number(atom.sequence[0]),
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
        0 => text::number(atom.sequence[0]),
        1 | 2 => text::number(rest.get(column - 1)?),
        _ => None,
    })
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
    let (name, chain) = (columns(line, 13, 16), columns(line, 22, 22));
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

fn add_links(line: &[u8], links: &mut Vec<[u64; 2]>) {
    // Fields after the fifth held hydrogen bonds and salt bridges.
    let fields = line[6..].trim_ascii_end().chunks(5).take(5);
    let is_aligned = fields.clone().all(|field| field.len() == 5 && text::words(field).count() <= 1);
    let serials: Vec<&[u8]> =
        if is_aligned { fields.map(<[u8]>::trim_ascii).collect() } else { text::words(&line[6..]).take(5).collect() };
    let mut keys = serials.iter().filter(|serial| !serial.is_empty()).map(|serial| molecule::key(&[serial]));
    if let Some(from) = keys.next() {
        links.extend(keys.map(|to| [from, to]));
    }
}

/// The bonds after the last model of a file whose models have `atoms` atoms, without reading the models between.
fn closing_links(path: &Path, atoms: u64) -> Result<Vec<[u64; 2]>> {
    let (mut input, mut links) = (Input::text(path)?, Vec::new());
    match input.remaining() {
        // Room for two full lines an atom.
        Some(length) => _ = input.seek(Mark { offset: length.saturating_sub(164 * (atoms + 10)), lines: 0 })?,
        None if path.metadata()?.len() > MAX_SEARCHED => return Ok(links),
        None => {}
    }
    while let Some(line) = input.line()? {
        match record(line.text) {
            Record::Atom => links.clear(),
            Record::Bonds => add_links(line.text, &mut links),
            _ => {}
        }
    }
    Ok(links)
}

/// The cell in a CRYST1 record, and whether its space group has any symmetry.
fn cell(line: &[u8]) -> (Option<Cell>, bool) {
    let fields = [(7, 15), (16, 24), (25, 33), (34, 40), (41, 47), (48, 54)];
    let numbers = text::finite_numbers(text::words(&line[6..]).take(6))
        .or_else(|| text::finite_numbers(fields.into_iter().map(|(first, last)| columns(line, first, last))));
    let cell = match numbers.as_deref() {
        Some(&[a, b, c, alpha, beta, gamma]) => Cell::from_angles([a, b, c], [alpha, beta, gamma]),
        _ => None,
    };
    (cell, !matches!(columns(line, 56, 66), b"" | b"P 1" | b"P1"))
}
