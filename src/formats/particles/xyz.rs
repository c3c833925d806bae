//! XYZ and extended XYZ.

use super::{
    Cell, Frame, ParticleFormat,
    builder::{check_rows, pass_rows, too_many_rows, torn},
    elements::{self, Numbers},
    headings,
    labels::Label,
    layout::{Decimal, Field, Layout, Role},
    reader::{Reader, Request, Step, Stop},
};
use crate::{
    Error, Result,
    formats::{
        Content, Format, Sign,
        input::{Input, Mark},
        text::{self, expected},
    },
    scene::Axis,
};
use glam::DVec3;

pub(in crate::formats) const FORMAT: Format = Format {
    name: "XYZ",
    extensions: &["xyz", "extxyz"],
    up: Axis::Z,
    sign: Sign::Line(is_xyz),
    content: Content::Particles(ParticleFormat {
        takes_columns: true,
        ..ParticleFormat::new(|_, _| Ok(Box::new(Xyz)))
    }),
};

/// The most columns that `Properties` may declare.
const MAX_COLUMNS: usize = 100_000;

/// The count that starts a frame, if `line` is one. Words may follow it, but not coordinates.
pub(super) fn count(line: &[u8]) -> Option<u64> {
    let mut words = text::words(line);
    text::count(words.next()?).filter(|_| words.next().and_then(text::number).is_none())
}

/// Whether `line` has three numbers, first or after a name.
pub(super) fn is_atom(line: &[u8]) -> bool {
    let numeric: Vec<bool> = text::words(line).take(4).map(|word| Decimal::Either.number(word).is_some()).collect();
    // Some programs put the lattice after the atoms, as VEC1 to VEC3.
    matches!(numeric[..], [true, true, true, ..] | [_, true, true, true])
        && text::after(line, "VEC").is_none()
        && text::words(line).next().is_some_and(|name| !name.contains(&b'='))
}

/// Whether `line` can be the comment above the first `atom`. It may hold numbers, but is not written as that is.
fn is_comment(line: &[u8], atom: &[u8]) -> bool {
    !is_atom(line) || text::words(line).count() != text::words(atom).count()
}

/// An XYZ file being read.
pub(super) struct Xyz;

impl Reader for Xyz {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        read(input, request)
    }

    /// The count of the next frame may be stuck to the end of a torn row; the atoms after it tell its digits.
    fn find_next(&mut self, input: &mut Input) -> Result<bool> {
        input.peek_row()?;
        input.line()?;
        loop {
            let start = input.mark();
            let Some(line) = input.line()?.map(|line| line.text.trim_ascii_end().to_vec()) else { return Ok(false) };
            let mut below = input.peek(1 << 16)?.split(|&byte| byte == b'\n');
            let is_count = text::count(line.trim_ascii_start()).is_some();
            let starts_frame = |(comment, atom)| is_atom(atom) && (is_count || is_comment(comment, atom));
            if !below.next().zip(below.next()).is_some_and(starts_frame) {
                continue;
            }
            if is_count {
                return input.seek(start);
            }
            let end = input.mark();
            input.line()?;
            let mut atoms = 0_u64;
            while input.line()?.is_some_and(|line| is_atom(line.text)) {
                atoms += 1;
            }
            if let Some(before) = line.strip_suffix(atoms.to_string().as_bytes()) {
                return input.seek(Mark { offset: start.offset + before.len() as u64, ..start });
            }
            input.seek(end)?;
        }
    }
}

fn read(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    let (count, count_line) = loop {
        let line = input.line()?.ok_or(Stop::End)?;
        match count(line.text) {
            Some(count) => break (count, line.number),
            None if line.is_row() && is_atom(line.text) => {
                return Err(expected("the number of atoms", line.text).at_line(line.number).into());
            }
            None => {}
        }
    };
    let Some(comment) = input.line()?.map(|line| text::printable(line.text)) else {
        return Err(Stop::cut(input, "before the comment line"));
    };
    let mut frame = Frame::default();
    if let Some(wanted) = request.wanted {
        check_rows(input, count, count_line)?;
        let first = if count > 0 { input.peek_row()?.map(|line| line.text) } else { None };
        let first: Vec<_> = text::tokens(first.unwrap_or_default()).take_while(|word| word[0] != b'#').collect();
        let pairs = pairs(&comment);
        let value = |key: &str| pairs.iter().find(|pair| pair.0.eq_ignore_ascii_case(key)).map(|pair| pair.1);
        let at_comment = |error: Error| error.at_line(count_line + 1);
        // Free text may say "properties = ..." too.
        let declared = value("Properties").filter(|text| text.contains(':'));
        let (fields, numbers) = match declared {
            Some(properties) => declared_fields(properties).map_err(at_comment)?,
            None => plain_fields(&comment, &first),
        };
        let has_commas = first.iter().any(|word| word.contains(&b',') && Decimal::Comma.number(word).is_some());
        let (mut layout, builder) = Layout::new(&fields, wanted, request.hints)?;
        layout.decimal = if has_commas { Decimal::Comma } else { Decimal::Point };
        if declared.is_none() {
            layout.ignore_unused_fields();
        }
        frame = layout.read_frame(builder, input, count)?;
        frame.cell = cell(value).map_err(at_comment)?;
        frame.read_moment(&comment);
        elements::settle(&mut frame, numbers, request.hints);
    } else {
        pass_rows(input, count, None)?;
    }
    if count > 0 {
        check_last_row(input, count)?;
    }
    match input.peek_row()? {
        Some(line) if is_atom(line.text) => Err(too_many_rows(count, line.number).into()),
        _ => Ok(frame),
    }
}

/// Refuses a frame whose last row, which `input` has just passed, is or ends in the count of the next one.
fn check_last_row(input: &mut Input, atoms: u64) -> Step<()> {
    let end = input.mark();
    let digits = atoms.to_string();
    let length = end.offset.min(digits.len() as u64 + 3);
    input.seek(Mark { offset: end.offset - length, ..end })?;
    let Some(before) = input.bytes(length as usize)?.trim_ascii_end().strip_suffix(digits.as_bytes()) else {
        return Ok(());
    };
    let is_torn = before.ends_with(b"\n") || {
        let mut below = input.peek(1 << 16)?.split(|&byte| byte == b'\n');
        below.next().is_some_and(|comment| count(comment).is_none()) && below.next().is_some_and(is_atom)
    };
    if is_torn { Err(torn(end.lines)) } else { Ok(()) }
}

/// The `key=value` pairs in a comment line. A value may be quoted or bracketed.
fn pairs(mut rest: &str) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    while let Some((before, after)) = rest.split_once('=') {
        let key = before.split_whitespace().next_back().unwrap_or_default().trim_matches('"');
        let after = after.trim_start();
        let (opening, closing) = [("\"", "\""), ("'", "'"), ("{", "}"), ("[[", "]]"), ("[", "]")]
            .into_iter()
            .find(|(opening, _)| after.starts_with(opening))
            .unwrap_or(("", " "));
        let inside = &after[opening.len()..];
        let end = inside.match_indices(closing).map(|(at, _)| at).find(|&at| !inside[..at].ends_with('\\'));
        let (value, next) = inside.split_at(end.unwrap_or(inside.len()));
        pairs.push((key, value));
        rest = next;
    }
    pairs
}

fn cell<'a>(value: impl Fn(&str) -> Option<&'a str>) -> Result<Option<Cell>> {
    let items = |text: &'a str| text.split([' ', ',', '[', ']']).filter(|item| !item.is_empty());
    let numbers = |text| text::finite_numbers(items(text).map(str::as_bytes));
    // A plain comment may say "lattice=fcc" or "lattice=4.05".
    let Some(lattice) = value("Lattice").filter(|text| items(text).count() > 1) else { return Ok(None) };
    let edges = match numbers(lattice).as_deref() {
        Some(&[a, b, c]) => [DVec3::X * a, DVec3::Y * b, DVec3::Z * c],
        Some(nine) if nine.len() == 9 => [0, 3, 6].map(|start| DVec3::from_slice(&nine[start..])),
        _ => return Err(expected("nine numbers for Lattice", lattice.as_bytes())),
    };
    let corner = value("Origin").or_else(|| value("cell_origin")).and_then(numbers).filter(|corner| corner.len() == 3);
    let mut flags = items(value("pbc").unwrap_or("T")).cycle();
    let periodic = [(); 3].map(|()| flags.next().is_none_or(|flag| flag.starts_with(['T', 't', '1'])));
    let corner = corner.map_or(DVec3::ZERO, |corner| DVec3::from_slice(&corner));
    Ok(Cell::of_any_dimension(corner, edges, periodic))
}

/// The columns that `properties` declares as `name:kind:width`, over and over.
fn declared_fields(properties: &str) -> Result<(Vec<Field>, Numbers)> {
    let wrong = || {
        expected("Properties with a `pos` of three reals", properties.as_bytes())
            .help("write it like species:S:1:pos:R:3")
    };
    let parts: Vec<&str> = properties.trim_end_matches(':').split(':').collect();
    let has_species = parts.iter().any(|part| part.eq_ignore_ascii_case("species"));
    let mut fields = Vec::new();
    let mut numbers = Numbers::Types;
    for property in parts.chunks(3) {
        let &[name, kind, width] = property else { return Err(wrong()) };
        let width = width.parse().ok().filter(|&width| width <= MAX_COLUMNS - fields.len()).ok_or_else(wrong)?;
        let lower = name.to_lowercase();
        for index in 0..width {
            let role = match (lower.as_str(), width) {
                ("pos" | "position" | "positions", 2 | 3) => Role::Axis(index),
                ("color" | "colour", 3) => Role::Color(index),
                ("radius" | "radii", 1) => Role::Radius,
                ("diameter", 1) => Role::Diameter,
                ("species" | "element" | "symbols", 1) => Role::Label(Label::Element),
                ("z" | "numbers", 1) if !has_species => {
                    numbers = Numbers::Atomic;
                    Role::Label(Label::Element)
                }
                ("type" | "atom_types" | "atomtypes", 1) => Role::Label(Label::Type),
                ("residuenames" | "resname", 1) => Role::Label(Label::Residue),
                _ => Role::None,
            };
            let axis = ["x", "y", "z"][index % 3];
            let name = match (lower.as_str(), width) {
                (_, 1) => name.to_owned(),
                ("pos", _) => axis.to_owned(),
                ("velo" | "vel" | "velocity" | "velocities", 3) => format!("v{axis}"),
                ("force" | "forces", 3) => format!("f{axis}"),
                (_, 3) => format!("{name}_{axis}"),
                _ => format!("{name}_{}", index + 1),
            };
            fields.push(Field::new(name, role, !kind.eq_ignore_ascii_case("S")));
        }
    }
    if fields.iter().any(|field| field.role == Role::Axis(0)) { Ok((fields, numbers)) } else { Err(wrong()) }
}

/// The columns of a frame that declares none, from its `first` row. A comment that names each of them is believed.
fn plain_fields(comment: &str, first: &[&[u8]]) -> (Vec<Field>, Numbers) {
    let is_numeric = |index: usize| first.get(index).is_some_and(|word| Decimal::Either.number(word).is_some());
    // LAMMPS writes its own types where the elements belong.
    let numbers = if comment.contains("Atoms. Timestep") { Numbers::Types } else { Numbers::Unstated };
    let words: Vec<String> = comment.trim_start_matches(['#', ' ']).split_whitespace().map(String::from).collect();
    let has_z = |fields: &Vec<Field>| fields.iter().any(|field| field.role == Role::Axis(2));
    if words.len() == first.len()
        && is_numeric(0)
        && let Some(fields) = headings::fields(&words, is_numeric).filter(has_z)
    {
        return (fields, numbers);
    }
    let has_names = !is_numeric(0) || first.len() > 3 && text::count(first[0]).is_some();
    let mut fields = Vec::from_iter(has_names.then(|| Field::new("element", Role::Label(Label::Element), false)));
    fields.extend((0..3).map(|axis| Field::new(["x", "y", "z"][axis], Role::Axis(axis), true)));
    let extra = |index| Field::by_place(index, is_numeric(index));
    fields.extend((fields.len()..first.len()).map(extra));
    (fields, numbers)
}

/// Whether `lines` start with a count, a comment and an atom.
fn is_xyz(lines: &[&[u8]]) -> bool {
    let [count_line, comment, rest @ ..] = lines else { return false };
    let Some(atoms) = count(count_line) else { return false };
    let first = rest.iter().take(100).find(|line| !line.is_empty() && line[0] != b'#').copied().unwrap_or_default();
    let starts_with_number = |line| text::words(line).next().and_then(text::number).is_some();
    let words = |line| text::words(line).count();
    // A laser scan has a count and no comment, and a title may start with a number.
    let is_scan = starts_with_number(comment) && is_atom(comment) && words(comment) == words(first);
    let is_title = words(count_line) > 1 && (starts_with_number(first) || is_headings(comment));
    let is_extended = memchr::memmem::find(&comment.to_ascii_lowercase(), b"properties=").is_some();
    is_extended || atoms > 0 && is_atom(first) && !is_scan && !is_title || atoms == 0 && count(first).is_some()
}

fn is_headings(line: &[u8]) -> bool {
    headings::fields(&text::words(line).map(text::printable).collect::<Vec<_>>(), |_| true).is_some()
}
