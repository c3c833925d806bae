//! VASP's structures (POSCAR), trajectories (XDATCAR) and grids (CHGCAR), which all start alike.

mod header;
mod species;

use super::{
    Frame, Grid, ParticleFormat, Wanted,
    builder::{Builder, MAX_LENGTH, Rows, check_rows, pass_rows, too_many_rows},
    labels::Label,
    numbers,
    reader::{Reader, Request, Step, Stop},
};
use crate::{
    Error, Notice, Result,
    formats::{
        Content, Format, Sign,
        input::{Input, Mark},
        text::{self, expected},
    },
    scene::Axis,
};
use glam::DVec3;
use header::{Header, leading_numbers, whole_numbers};
use std::{collections::BTreeMap, path::Path, sync::Arc};

pub(super) const POSCAR: Format = Format {
    name: "POSCAR",
    extensions: &["vasp", "poscar", "contcar"],
    up: Axis::Z,
    sign: Sign::Start(|head, _| shown(head) == Some(Kind::Structure)),
    content: Content::Particles(ParticleFormat::new(|_, _| Ok(Box::new(read_structure)))),
};

pub(super) const XDATCAR: Format = Format {
    name: "XDATCAR",
    extensions: &["xdatcar"],
    up: Axis::Z,
    sign: Sign::Start(|head, _| shown(head) == Some(Kind::Trajectory)),
    content: Content::Particles(ParticleFormat::new(|_, _| Ok(Box::new(Xdatcar::default())))),
};

pub(super) const CHGCAR: Format = Format {
    name: "CHGCAR",
    extensions: &["chgcar"],
    sign: Sign::Start(|head, _| shown(head) == Some(Kind::Grid)),
    ..POSCAR
};

pub(in crate::formats) const FORMATS: [Format; 3] = [POSCAR, XDATCAR, CHGCAR];

/// Parts of the names of grids that hold a density times the cell's volume, and of those that hold plain values.
const DENSITIES: [&str; 2] = ["chg", "aeccar"];
const PLAIN_GRIDS: [&str; 2] = ["locpot", "elfcar"];
/// A density and three components of the spin.
const MOST_FIELDS: usize = 4;
/// What starts each frame of a trajectory.
const HEADING: &str = "configuration";
/// The most bytes in a header.
const LONGEST_HEADER: usize = 1 << 26;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Structure,
    Trajectory,
    Grid,
}

/// The format of a file that is named as VASP names its own, such as `POSCAR_relaxed`.
pub(in crate::formats) fn by_name(path: &Path) -> Option<&'static Format> {
    [
        (&["poscar", "contcar"][..], &POSCAR),
        (&["xdatcar"], &XDATCAR),
        (&["chgcar", "parchg", "aeccar"], &CHGCAR),
        (&PLAIN_GRIDS, &CHGCAR),
    ]
    .into_iter()
    .find_map(|(parts, format)| is_named(path, parts).then_some(format))
}

fn is_named(path: &Path, parts: &[&str]) -> bool {
    parts.iter().any(|part| text::holds(path.file_name().unwrap_or_default().as_encoded_bytes(), part))
}

fn shown(head: &[u8]) -> Option<Kind> {
    let header = Header::parse(head, Mark::default()).ok().filter(|header| !header.mode.is_empty())?;
    if text::holds(&header.mode, HEADING) {
        return Some(Kind::Trajectory);
    }
    let lines = head[header.end.offset as usize..].split(|&byte| byte == b'\n');
    let mut rows = lines.filter(|line| !line.trim_ascii().is_empty());
    let after_atoms = rows.nth(usize::try_from(header.atom_count()).ok()?);
    Some(if after_atoms.and_then(grid_size).is_some() { Kind::Grid } else { Kind::Structure })
}

fn grid_size(line: &[u8]) -> Option<[u64; 3]> {
    whole_numbers(line)?.try_into().ok().filter(|size: &[u64; 3]| !size.contains(&0))
}

/// The one frame of a structure or a grid.
fn read_structure(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    if request.index > 0 {
        return Err(Stop::End);
    }
    let header = read_header(input)?;
    let mut frame = read_atoms(input, &header, request.wanted, request.notices)?;
    frame.cell_is_crystal = true;
    frame.is_unit_cell = true;
    let atoms_end = input.mark().lines;
    let Some(line) = input.peek_row()?.filter(|_| request.wanted.is_some()) else { return Ok(frame) };
    if let Some(size) = grid_size(line.text) {
        input.line()?;
        frame.grid = Some(Arc::new(read_grid(input, &header, size, request.notices)?));
    } else if line.number == atoms_end + 1 && leading_numbers(line.text).len() >= 3 {
        // Velocities have a line above them.
        return Err(too_many_rows(header.atom_count(), line.number).into());
    }
    Ok(frame)
}

/// The header of each frame that has one. With a fixed cell, only the first does.
#[derive(Default)]
struct Xdatcar(BTreeMap<usize, Header>);

impl Reader for Xdatcar {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        let start = input.mark();
        let line = input.peek_row()?.ok_or(Stop::End)?;
        let mut heading = line.text.to_vec();
        let is_atom = leading_numbers(&heading).len() == 3;
        // Early versions leave the line of the heading empty.
        let goes_on = text::after(heading.trim_ascii_start(), "direct").is_some() && text::holds(&heading, HEADING);
        match self.0.range(..request.index).next_back() {
            Some(_) if goes_on => _ = input.line()?,
            Some((_, header)) if is_atom && header.mode.is_empty() => {}
            _ => {
                input.seek(start)?;
                let header = read_header(input)?;
                heading.clone_from(&header.mode);
                self.0.insert(request.index, header);
            }
        }
        let (_, header) = self.0.range(..=request.index).next_back().ok_or(Stop::End)?;
        let step = heading.split(|&byte| byte == b'=').nth(1).and_then(|number| text::count(number.trim_ascii()));
        Ok(Frame { step: step.map(|step| step as i64), ..read_atoms(input, header, request.wanted, request.notices)? })
    }
}

fn read_header(input: &mut Input) -> Step<Header> {
    let start = input.mark();
    let mut size = 1 << 12;
    loop {
        let text = input.peek(size)?;
        let is_all = text.len() < size || size >= LONGEST_HEADER;
        match Header::parse(text, start) {
            // The last lines are optional, so a header near the end of the text may only seem whole.
            Ok(header) if is_all || header.end.offset - start.offset < size as u64 / 4 => {
                if header.atom_count() == 0 {
                    let error = Error::new("the counts of the species add up to no atoms").help("check the header");
                    return Err(error.at_line(header.end.lines).into());
                }
                input.seek(header.end)?;
                return Ok(header);
            }
            Err(stop) if is_all => return Err(stop),
            _ => size *= 4,
        }
    }
}

fn read_atoms(input: &mut Input, header: &Header, wanted: Option<&Wanted>, notices: &mut Vec<Notice>) -> Step<Frame> {
    let count = header.atom_count();
    check_rows(input, count, input.mark().lines)?;
    let Some(wanted) = wanted else { return pass_rows(input, count, Some(HEADING)).map(|()| Frame::default()) };
    let mut builder = Builder::new(&[""; 0], wanted);
    builder.gather_rows(input, count, |block| {
        let mut rows = Rows::new(0, block.count);
        for line in block.lines().filter(|line| line.is_row()) {
            add_atom(line.text, header, &mut rows).map_err(|error| error.at_line(line.number))?;
        }
        Ok(rows)
    })?;
    let mut frame = Frame { in_angstrom: true, cell: Some(header.cell), ..builder.finish() };
    species::name_atoms(&mut frame, header, notices);
    Ok(frame)
}

fn add_atom(line: &[u8], header: &Header, rows: &mut Rows) -> Result<()> {
    let mut words = text::words(line);
    let coordinates = [(); 3].map(|()| words.next().and_then(text::number).unwrap_or(f64::NAN));
    let place = header.to_angstrom * DVec3::from(coordinates);
    if !place.abs().cmple(DVec3::splat(MAX_LENGTH)).all() {
        return Err(expected("three coordinates", line).help("check this row, and the counts of atoms above it"));
    }
    rows.spheres.push(place.extend(0.0).to_array());
    if header.species.is_empty() {
        // Three flags of selective dynamics may come first.
        let words: Vec<_> = words.filter(|word| !matches!(word, [b'!' | b'#'])).collect();
        rows.label(Label::Element, if let [name] | [_, _, _, name] = words[..] { name } else { b"" });
    }
    Ok(())
}

/// The fields of the spin follow the first, each below a line with the same size.
fn read_grid(input: &mut Input, header: &Header, size: [u64; 3], notices: &mut Vec<Notice>) -> Step<Grid> {
    let is_plain = is_named(input.path(), &PLAIN_GRIDS);
    if !is_plain && !is_named(input.path(), &DENSITIES) {
        let chosen = "the grid is taken as a density, and divided by the cell's volume";
        notices.push(Notice::guess(chosen, "`LOCPOT` or `ELFCAR` in the file's name"));
    }
    let scale = if is_plain { 1.0 } else { header.cell.matrix().determinant().abs().recip() };
    let mut grid = Grid { is_periodic: true, ..Grid::with_size(size, 1)? };
    grid.steps = [0, 1, 2].map(|axis| header.cell.edges[axis] / size[axis] as f64);
    let points = size.into_iter().product();
    grid.values = numbers::read(input, points, scale)?;
    let mut fields = 1;
    while fields < MOST_FIELDS
        && let Some(line) = input.line()?
    {
        if grid_size(line.text) == Some(size) {
            grid.values.extend(numbers::read(input, points, scale)?);
            fields += 1;
        }
    }
    let names: &[&str] = match (fields, is_plain) {
        (1, _) => &[],
        (2, false) => &["density", "spin"],
        (_, false) => &["density", "spin_x", "spin_y", "spin_z"][..fields],
        (_, true) => &["1", "2", "3", "4"][..fields],
    };
    grid.names = names.iter().map(|&name| name.to_owned()).collect();
    Ok(grid)
}
