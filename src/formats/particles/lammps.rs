//! Text dumps of LAMMPS and LIGGGHTS.

use super::{
    Cell, Frame, ParticleFormat,
    builder::{check_rows, pass_rows, too_many_rows, torn},
    elements::{self, Numbers},
    labels::Label,
    layout::{Field, Layout, Role},
    reader::{Reader, Request, Step, Stop, find_bytes},
    recognise::below,
};
use crate::{
    Error, Notice, Result,
    formats::{
        Content, Format, Sign,
        input::{Input, Line},
        text::{self, expected},
    },
    scene::Axis,
};
use glam::{DAffine3, DMat3, DVec3};

pub(super) const FORMAT: Format = Format {
    name: "LAMMPS dump",
    extensions: &["lammpstrj", "dump"],
    up: Axis::Z,
    sign: Sign::Line(is_dump),
    content: Content::Particles(ParticleFormat {
        takes_columns: true,
        id_column: Some("id"),
        ..ParticleFormat::new(|_, _| Ok(Box::<Dump>::default()))
    }),
};

/// The endings of the four kinds of coordinate, best first: wrapped before unwrapped, real before scaled.
const KINDS: [&str; 4] = ["", "s", "u", "su"];

/// A dump being read.
#[derive(Default)]
pub(super) struct Dump {
    /// Only the first frame states the units.
    units: Units,
}

/// What is known of lengths and times under a style of `units`.
#[derive(Clone, Copy, Default)]
pub(super) struct Units {
    pub in_angstrom: bool,
    time: Option<&'static str>,
}

impl Units {
    pub fn named(name: &[u8]) -> Self {
        let time = match name {
            b"real" | b"electron" => Some("fs"),
            b"metal" => Some("ps"),
            b"nano" => Some("ns"),
            b"micro" => Some("µs"),
            b"si" | b"cgs" => Some("s"),
            _ => None,
        };
        Self { in_angstrom: matches!(name, b"real" | b"metal"), time }
    }
}

/// The items above a frame's atoms.
struct Header {
    count: u64,
    count_line: u64,
    cell: Option<Cell>,
    names: Vec<String>,
    step: Option<i64>,
    time: Option<f64>,
}

/// What follows `ITEM:` in `line`.
pub(super) fn item(line: &[u8]) -> Option<&[u8]> {
    text::after(line.trim_ascii_start(), "ITEM:")
}

impl Reader for Dump {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        let Header { count, count_line, cell, names, step, time } = self.header(input)?;
        let names_line = input.mark().lines;
        let mut frame = Frame::default();
        if let Some(wanted) = request.wanted {
            check_rows(input, count, count_line)?;
            let first = if count > 0 { input.peek_row()?.map(|line| line.text) } else { None };
            let first: Vec<_> = text::tokens(first.unwrap_or_default()).map(<[u8]>::to_vec).collect();
            let is_placed = request.hints.has(Role::Axis(0));
            let names = if names.is_empty() { old_names(input, count, is_placed, request.notices)? } else { names };
            let (fields, to_real) =
                columns(&names, &first, cell, is_placed).map_err(|error| error.at_line(names_line))?;
            let (mut layout, builder) = Layout::new(&fields, wanted, request.hints)?;
            layout.to_real = to_real;
            frame = layout.read_frame(builder, input, count)?;
            let is_unwrapped = |field: &Field| field.role == Role::Axis(0) && field.name.ends_with(['u', 'U']);
            frame.is_unwrapped = fields.iter().any(is_unwrapped);
            frame.step = step;
            frame.time = time.map(|time| (time, self.units.time));
            elements::settle(&mut frame, Numbers::Types, request.hints);
        } else {
            pass_rows(input, count, Some("ITEM:"))?;
        }
        match input.peek_row()? {
            Some(line) if text::words(line.text).filter_map(text::number).count() > 1 => {
                Err(too_many_rows(count, line.number).into())
            }
            // The time step of a frame that starts within this one's last row.
            Some(line) if line.terminated && text::count(line.text.trim_ascii()).is_some() => Err(torn(line.number)),
            _ => Ok(Frame { cell: cell.filter(has_volume), in_angstrom: self.units.in_angstrom, ..frame }),
        }
    }

    fn find_next(&mut self, input: &mut Input) -> Result<bool> {
        input.skip_bytes(1)?;
        find_bytes(input, b"ITEM: TIMESTEP")
    }
}

impl Dump {
    fn header(&mut self, input: &mut Input) -> Step<Header> {
        let mut count = None;
        let mut cell = None;
        let mut step = None;
        let mut time = None;
        let mut has_begun = false;
        loop {
            let Some(line) = input.line()? else {
                return Err(if has_begun { Stop::cut(input, "before `ITEM: ATOMS`") } else { Stop::End });
            };
            // The values of items are passed here too.
            let Some(item) = item(line.text) else {
                has_begun |= !line.terminated && line.is_row();
                continue;
            };
            if !line.terminated && count.is_none_or(|(count, _)| count > 0) {
                return Err(Stop::cut(input, "before the atoms"));
            }
            has_begun = true;
            let words: Vec<String> = text::printable(item).split_whitespace().map(String::from).collect();
            let lower: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
            match lower.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["number", "of", "atoms" | "particles"] => {
                    let line = value(input)?;
                    let stated = text::count(line.text.trim_ascii());
                    let wrong = || expected("the number of atoms", line.text).at_line(line.number);
                    count = Some((stated.ok_or_else(wrong)?, line.number));
                }
                ["number", "of", ..] | ["grid", ..] => {
                    let error = line.error("this dump holds bonds, contacts or grid cells, not atoms");
                    return Err(error.help("write one with `dump atom` or `dump custom`").into());
                }
                ["box", "bounds", ref flags @ ..] => cell = Some(read_box(input, flags)?),
                ["units"] => self.units = Units::named(value(input)?.text.trim_ascii()),
                ["timestep"] => step = first_word(input)?.and_then(text::count).and_then(|step| step.try_into().ok()),
                ["time"] => time = first_word(input)?.and_then(text::number).filter(|time| time.is_finite()),
                ["atoms", ..] => {
                    let missing = || line.error("`ITEM: NUMBER OF ATOMS` is missing above this line");
                    let (count, count_line) = count.ok_or_else(missing)?;
                    return Ok(Header { count, count_line, cell, names: words[1..].to_vec(), step, time });
                }
                _ => {}
            }
        }
    }
}

/// The next line of an item's values.
fn value(input: &mut Input) -> Step<Line<'_>> {
    let cut = Stop::cut(input, "before the atoms");
    input.peek_row()?;
    input.line()?.filter(|line| line.terminated).ok_or(cut)
}

/// The first word of the next line, without moving on.
fn first_word(input: &mut Input) -> Result<Option<&[u8]>> {
    Ok(input.peek_row()?.and_then(|line| text::words(line.text).next()))
}

fn has_volume(cell: &Cell) -> bool {
    Cell::new(cell.edges).is_some()
}

fn read_box(input: &mut Input, flags: &[&str]) -> Step<Cell> {
    let is_general = flags.contains(&"abc");
    let needed = if is_general { 4 } else { 2 + usize::from(flags.contains(&"xy")) };
    let mut rows = [[0.0; 4]; 3];
    for row in &mut rows {
        let line = value(input)?;
        let words = text::words(line.text).take_while(|word| !word.starts_with(b"#"));
        let numbers = text::finite_numbers(words).filter(|numbers| (needed..=needed.max(3)).contains(&numbers.len()));
        let wrong = || expected(&format!("{needed} numbers for the box"), line.text).at_line(line.number);
        let numbers = numbers.ok_or_else(wrong)?;
        row[..numbers.len()].copy_from_slice(&numbers);
    }
    let boundaries = flags.iter().filter(|flag| flag.len() == 2 && flag.chars().all(|c| "pfsm".contains(c)));
    let mut periodic = [true; 3];
    periodic.iter_mut().zip(boundaries).for_each(|(periodic, &flag)| *periodic = flag == "pp");
    let column = |index: usize| DVec3::from(rows.map(|row| row[index]));
    if is_general {
        return Ok(Cell { corner: column(3), edges: rows.map(|row| DVec3::from_slice(&row)), periodic });
    }
    // The file gives the bounds of the tilted box, which reach past its faces by the tilts.
    let [xy, xz, yz] = column(2).into();
    let corner = column(0) - DVec3::new(xy.min(0.0) + xz.min(0.0), yz.min(0.0), 0.0);
    let size = column(1) - DVec3::new(xy.max(0.0) + xz.max(0.0), yz.max(0.0), 0.0) - corner;
    Ok(Cell { corner, edges: tilted_edges(size, [xy, xz, yz]), periodic })
}

/// The edges of a box of this `size` along the axes, with the first along x and the second in the xy plane.
pub(super) fn tilted_edges(size: DVec3, [xy, xz, yz]: [f64; 3]) -> [DVec3; 3] {
    [DVec3::X * size.x, DVec3::new(xy, size.y, 0.0), DVec3::new(xz, yz, size.z)]
}

/// Old versions of `dump atom` name no columns, and scale their coordinates unless told not to.
fn old_names(input: &mut Input, count: u64, is_placed: bool, notices: &mut Vec<Notice>) -> Result<Vec<String>> {
    let mut rows = input.peek(1 << 14)?.split(|&byte| byte == b'\n').take(count.min(100) as usize).peekable();
    let width = if rows.peek().is_some_and(|row| text::words(row).count() == 8) { 8 } else { 5 };
    let mut coordinates = rows.flat_map(|row| text::words(row).skip(2).take(3)).filter_map(text::number);
    let is_scaled = !is_placed && coordinates.all(|value| (-0.1..=1.1).contains(&value));
    if is_scaled && count > 0 {
        notices
            .push(Notice::guess("the coordinates have no names, and are taken as fractions of the box", "`columns`"));
    }
    let known = if is_scaled { "id type xs ys zs ix iy iz" } else { "id type x y z ix iy iz" };
    Ok(known.split(' ').take(width).map(String::from).collect())
}

/// The columns under `names`, given the `first` row, and the map from scaled coordinates. If the user has said which
/// columns are the coordinates, the atoms are `placed` by those as they stand.
fn columns(
    names: &[String],
    first: &[Vec<u8>],
    cell: Option<Cell>,
    placed: bool,
) -> Result<(Vec<Field>, Option<DAffine3>)> {
    // LAMMPS calls every atom C unless it is told otherwise.
    let has_elements = names.iter().zip(first).any(|(name, word)| name == "element" && word != b"C");
    let field = |(index, name): (usize, &String)| {
        let role = match name.to_lowercase().as_str() {
            "mass" if !has_elements => Role::Mass,
            "radius" => Role::Radius,
            "diameter" => Role::Diameter,
            "colorr" | "color.r" => Role::Color(0),
            "colorg" | "color.g" => Role::Color(1),
            "colorb" | "color.b" => Role::Color(2),
            "element" => Role::Label(Label::Element),
            "type" | "typelabel" => Role::Label(Label::Type),
            _ => Role::None,
        };
        Field::new(
            name,
            role,
            first.get(index).map_or(role != Role::Label(Label::Element), |word| text::number(word).is_some()),
        )
    };
    let mut fields: Vec<Field> = names.iter().enumerate().map(field).collect();
    if placed {
        return Ok((fields, None));
    }

    let find = |kinds: &[&str]| {
        ["x", "y", "z"].map(|axis| {
            kinds.iter().find_map(|kind| {
                let index = names.iter().position(|name| name.eq_ignore_ascii_case(&format!("{axis}{kind}")))?;
                Some((index, kind.contains('s')))
            })
        })
    };
    let present = |axes: &[Option<_>; 3]| axes.map(|axis| axis.is_some());
    // Kinds mix freely in an upright box, but in a tilted one each scaled coordinate moves the others.
    let matrix = cell.map_or(DMat3::IDENTITY, |cell| cell.matrix());
    let is_upright = matrix == DMat3::from_diagonal(matrix.diagonal());
    let best = find(&KINDS);
    let one_kind = || KINDS.iter().map(|&kind| find(&[kind])).find(|axes| present(axes) == present(&best));
    let axes = if is_upright { Some(best) } else { one_kind() };
    let Some(axes @ [Some(_), Some(_), _]) = axes else {
        return Err(expected("columns of coordinates", names.join(" ").as_bytes())
            .help("dump x y z, xs ys zs, xu yu zu or xsu ysu zsu"));
    };
    let mut to_real = DAffine3::IDENTITY;
    for (axis, (index, is_scaled)) in axes.iter().enumerate().filter_map(|(axis, found)| Some((axis, (*found)?))) {
        fields[index].role = Role::Axis(axis);
        if is_scaled {
            let cell = cell.ok_or_else(|| Error::new("scaled coordinates need `ITEM: BOX BOUNDS` above them"))?;
            *to_real.matrix3.col_mut(axis) = cell.edges[axis];
            to_real.translation[axis] = cell.corner[axis];
        }
    }
    Ok((fields, (to_real != DAffine3::IDENTITY).then_some(to_real)))
}

fn is_dump(lines: &[&[u8]]) -> bool {
    item(lines[0]).is_some() && below(lines).any(|line| item(line).is_some())
}
