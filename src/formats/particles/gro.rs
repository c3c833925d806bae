//! GROMACS coordinate files, of one frame or several in a row.

use super::{
    Cell, Frame, ParticleFormat, Wanted,
    builder::{Builder, Rows, check_rows, pass_rows, too_many_rows},
    elements,
    labels::Label,
    reader::{Reader, Request, Step, Stop},
    recognise::below,
};
use crate::{
    Result,
    formats::{
        Content, Format, Sign,
        input::Input,
        text::{self, expected},
    },
    scene::Axis,
    scene::RESIDUE_COLUMN,
};
use glam::DVec3;

pub(super) const FORMAT: Format = Format {
    name: "GRO",
    extensions: &["gro"],
    up: Axis::Z,
    sign: Sign::Line(is_gro),
    content: Content::Particles(ParticleFormat::new(|_, _| Ok(Box::new(Gro)))),
};

/// GROMACS measures in nanometres.
pub(super) const ANGSTROMS_PER_NM: f64 = 10.0;
const COLUMNS: [&str; 4] = [RESIDUE_COLUMN, "vx", "vy", "vz"];
/// Where the coordinates start, after four fields of five characters.
const START: usize = 20;

/// The width of each number if `line` is an atom. It is the distance between decimal points, and usually 8.
pub(super) fn number_width(line: &[u8]) -> Option<usize> {
    let mut points = memchr::memchr_iter(b'.', line.get(START..)?);
    let first = points.next()?;
    let second = points.next()?;
    let is_whole = |field: &[u8]| field.trim_ascii().iter().all(|byte| byte.is_ascii_digit() || b"-*".contains(byte));
    let has_name = line[5..15].iter().any(u8::is_ascii_alphabetic) && !line[..START].contains(&b'.');
    let width = second - first;
    (has_name && is_whole(&line[..5]) && is_whole(&line[15..START]) && (first + 1..=30).contains(&width))
        .then_some(width)
}

/// A GRO file being read.
pub(super) struct Gro;

impl Reader for Gro {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        read(input, request)
    }

    /// The title of the next frame may be lost in a torn row, so it is taken to start at its count.
    fn find_next(&mut self, input: &mut Input) -> Result<bool> {
        _ = header(input);
        let mut count_line = None;
        loop {
            let start = input.mark();
            let Some(line) = input.line()? else { return Ok(false) };
            if let Some(start) = count_line.filter(|_| number_width(line.text).is_some()) {
                return input.seek(start);
            }
            count_line = text::count(line.text.trim_ascii()).map(|_| start);
        }
    }
}

fn read(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    let is_first = input.mark().offset == 0;
    let (count, count_line, title) = header(input)?;
    let mut frame = Frame::default();
    if let Some(wanted) = request.wanted {
        check_rows(input, count, count_line)?;
        frame = atoms(input, count, wanted)?;
        frame.read_moment(&title);
        frame.timed_in("ps");
    } else {
        pass_rows(input, count, None)?;
    }
    input.peek_row()?;
    let may_lack_box = is_first && !input.is_cut_off();
    frame.cell = match input.line()? {
        Some(line) if number_width(line.text).is_some() => return Err(too_many_rows(count, line.number).into()),
        Some(line) => cell(line.text).map_err(|error| error.at_line(line.number))?,
        None if may_lack_box => None,
        None => return Err(Stop::cut(input, "before the box")),
    };
    Ok(frame)
}

/// The count of atoms, its line, and the title above it. That may be anything: empty, several lines or a number.
fn header(input: &mut Input) -> Step<(u64, u64, String)> {
    let mut count = None;
    let mut title = String::new();
    let mut has_begun = false;
    loop {
        let Some(line) = input.peek_row()? else {
            return Err(if has_begun { Stop::cut(input, "before the atoms") } else { Stop::End });
        };
        let stated = text::words(line.text).next().and_then(text::count);
        match (count, number_width(line.text)) {
            (None, Some(_)) => return Err(line.error("the number of atoms is missing above this line").into()),
            (Some((count, at)), Some(_)) => return Ok((count, at, title)),
            (Some((count, at)), None) if text::words(line.text).filter_map(text::number).count() > 2 => {
                return Ok((count, at, title));
            }
            _ => count = stated.map(|stated| (stated, line.number)),
        }
        if line.text.contains(&b'=') {
            title = text::printable(line.text);
        }
        has_begun = true;
        input.line()?;
    }
}

fn atoms(input: &mut Input, count: u64, wanted: &Wanted) -> Step<Frame> {
    let first = input.peek_row()?.map(|line| line.text.trim_ascii_end()).unwrap_or_default();
    let width = number_width(first).unwrap_or(8);
    let mut builder = Builder::new(&COLUMNS[..if first.len() >= START + 6 * width { 4 } else { 1 }], wanted);
    let kept = builder.kept.clone();
    builder.gather_rows(input, count, |block| {
        let mut rows = Rows::new(kept.len(), block.count);
        for line in block.lines().filter(|line| line.is_row()) {
            atom(line.text, width, &kept, wanted, &mut rows).map_err(|error| error.at_line(line.number))?;
        }
        Ok(rows)
    })?;
    let mut frame = Frame { in_angstrom: true, ..builder.finish() };
    elements::mark_guessed(&mut frame);
    Ok(frame)
}

fn atom(line: &[u8], width: usize, kept: &[usize], wanted: &Wanted, rows: &mut Rows) -> Result<()> {
    let field = |index: usize| Some(line.get(START + index * width..)?.get(..width)?.trim_ascii());
    let mut sphere = [0.0; 4];
    for (axis, place) in sphere[..3].iter_mut().enumerate() {
        let Some(value) = field(axis).and_then(text::number).filter(|value| value.abs() < 1e30) else {
            return Err(expected(&format!("x, y and z in fields of {width} characters from column 21"), line)
                .help("check this row, and the count of atoms above it"));
        };
        *place = value * ANGSTROMS_PER_NM;
    }
    rows.spheres.push(sphere);
    for (values, &column) in rows.columns.iter_mut().zip(kept) {
        let word = if column == 0 { Some(line[..5].trim_ascii()) } else { field(column + 2) };
        values.push(word.and_then(text::number).unwrap_or(f64::NAN));
    }
    if !wanted.skip_labels {
        let residue = line[5..10].trim_ascii();
        let name = line[10..15].trim_ascii();
        rows.label(Label::Residue, residue);
        rows.label(Label::Type, name);
        rows.label(Label::Element, elements::guess(name, residue).as_bytes());
    }
    Ok(())
}

fn cell(line: &[u8]) -> Result<Option<Cell>> {
    // Edges of a micrometre fill their ten characters and run together.
    let numbers = text::finite_numbers(text::words(line).take_while(|word| word[0] != b'#'))
        .or_else(|| text::finite_numbers(line.trim_ascii_end().chunks(10).map(<[u8]>::trim_ascii)));
    let edges = match numbers.as_deref() {
        Some(&[ax, by, cz]) => [[ax, 0.0, 0.0], [0.0, by, 0.0], [0.0, 0.0, cz]],
        Some(&[ax, by, cz, ay, az, bx, bz, cx, cy]) => [[ax, ay, az], [bx, by, bz], [cx, cy, cz]],
        _ => return Err(expected("3 or 9 numbers for the box", line)),
    };
    Ok(Cell::of_molecules(edges.map(|edge| DVec3::from(edge) * ANGSTROMS_PER_NM)))
}

/// Whether `lines` start with a count and an atom.
fn is_gro(lines: &[&[u8]]) -> bool {
    super::xyz::count(lines[0]).is_some() && below(lines).next().is_some_and(|line| number_width(line).is_some())
}
