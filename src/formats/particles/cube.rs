//! Gaussian cube files: two lines of comment, a grid's axes, the atoms, and the grid's values.

use super::{
    Frame, Grid, ParticleFormat,
    builder::{Builder, MAX_LENGTH, Rows, check_rows},
    elements::{self, UNKNOWN},
    labels::Label,
    numbers,
    reader::{Request, Step, Stop},
};
use crate::{
    Error, Result,
    formats::{
        Content, Format, Sign,
        input::Input,
        text::{self, expected},
    },
    scene::Axis,
};
use glam::DVec3;
use std::sync::Arc;

pub(super) const FORMAT: Format = Format {
    name: "Gaussian cube",
    extensions: &["cube", "cub"],
    up: Axis::Z,
    sign: Sign::Start(|head, _| is_cube(head)),
    content: Content::Particles(ParticleFormat::new(|_, _| Ok(Box::new(read)))),
};

/// In ångström.
const BOHR: f64 = 0.529_177_210_5;
/// The most values at one point.
const MAX_FIELDS: i64 = 100_000;

/// A whole number and then others, as each line from the third to the last atom has.
struct Row {
    whole: i64,
    numbers: Vec<f64>,
    line: u64,
}

impl Row {
    /// Of three `numbers`, or four if it `may_be_longer`.
    fn parse(text: &[u8], may_be_longer: bool, line: u64) -> Option<Self> {
        let mut numbers = text::finite_numbers(text::words(text).take_while(|word| !b"#!".contains(&word[0])).take(6))?;
        let is_shaped = numbers.len() == 4 || may_be_longer && numbers.len() == 5;
        (is_shaped && numbers[0].fract() == 0.0 && numbers.iter().all(|number| number.abs() < MAX_LENGTH))
            .then(|| Self { whole: numbers.remove(0) as i64, numbers, line })
    }

    /// The next one, which holds `what`.
    fn read(input: &mut Input, may_be_longer: bool, what: &str) -> Step<Self> {
        input.peek_row()?;
        let Some(line) = input.line()? else { return Err(Stop::cut(input, &format!("before {what}"))) };
        Self::parse(line.text, may_be_longer, line.number)
            .ok_or_else(|| expected(what, line.text).at_line(line.number).into())
    }

    fn vector(&self) -> DVec3 {
        DVec3::from_slice(&self.numbers)
    }
}

/// Whether `head` has a header, and then a line that no table of four columns or XYZ file would have.
fn is_cube(head: &[u8]) -> bool {
    let lines = Vec::from_iter(head.split(|&byte| byte == b'\n').skip(2).take(5));
    let [origin, x, y, z, next] = lines[..] else { return false };
    let is_axis = |line| Row::parse(line, false, 0).is_some_and(|axis| axis.whole != 0);
    let follows = |origin: Row| match origin.whole {
        0 => text::words(next).next().is_some_and(|word| word.contains(&b'.') && text::number(word).is_some()),
        _ => Row::parse(next, true, 0).is_some_and(|atom| atom.numbers.len() == 4),
    };
    [x, y, z].into_iter().all(is_axis) && Row::parse(origin, true, 0).is_some_and(follows)
}

/// Some programs append a whole cube for each step.
fn read(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    if input.peek(1 << 12)?.trim_ascii().is_empty() {
        return Err(Stop::End);
    }
    for _ in 0..2 {
        input.line()?;
    }
    let origin = Row::read(input, true, "the number of atoms and the grid's origin")?;
    let mut axis = || Row::read(input, false, "the number of points along an axis and their step");
    let axes = [axis()?, axis()?, axis()?];
    let unit = if axes[0].whole < 0 { 1.0 } else { BOHR };
    let mut frame = atoms(input, &origin, unit, &request)?;

    let names = match origin.numbers.get(3) {
        _ if origin.whole < 0 => orbitals(input)?,
        Some(&count) if count.fract() != 0.0 || !(0..=MAX_FIELDS).contains(&(count as i64)) => {
            return Err(Error::new(format!("a point cannot have {count} values")).at_line(origin.line).into());
        }
        Some(&count) if count > 1.0 => (1..=count as u32).map(|number| number.to_string()).collect(),
        _ => Vec::new(),
    };
    let fields = names.len().max(1);
    let at_axes = |error: Error| error.at_line(axes[0].line);
    let size = axes.each_ref().map(|axis| axis.whole.unsigned_abs());
    let mut grid = Grid::with_size(size, fields as u64).map_err(at_axes)?;
    grid.corner = origin.vector() * unit;
    grid.steps = axes.each_ref().map(|axis| axis.vector() * unit);
    grid.names = names;
    let mut grid = grid.checked().map_err(at_axes)?;
    let values = numbers::read(input, size.iter().product::<u64>() * fields as u64, 1.0)?;
    refuse_surplus(input)?;
    if request.wanted.is_some() {
        grid.set_row_major(&values, fields);
        frame.grid = Some(Arc::new(grid));
    }
    Ok(frame)
}

fn atoms(input: &mut Input, origin: &Row, unit: f64, request: &Request) -> Step<Frame> {
    let count = origin.whole.unsigned_abs();
    check_rows(input, count, origin.line)?;
    let mut rows = Rows::default();
    for _ in 0..count {
        let atom = Row::read(input, true, "an atom's number, charge, x, y and z")?;
        let place = DVec3::from_slice(&atom.numbers[atom.numbers.len() - 3..]) * unit;
        rows.spheres.push(place.extend(0.0).to_array());
        if request.wanted.is_some_and(|wanted| !wanted.skip_labels) {
            let symbol = usize::try_from(atom.whole).ok().and_then(elements::of_number);
            rows.label(Label::Element, symbol.unwrap_or(UNKNOWN).as_bytes());
        }
    }
    let mut builder = Builder::default();
    builder.append(rows)?;
    Ok(Frame { in_angstrom: true, ..builder.finish() })
}

/// The numbers of the orbitals. Their count comes first, and the list may take several lines.
fn orbitals(input: &mut Input) -> Step<Vec<String>> {
    const WHAT: &str = "the count of orbitals and their numbers";
    let mut list = Vec::<i64>::new();
    while list.first().is_none_or(|&count| list.len() as i64 <= count) {
        let Some(line) = input.line()? else { return Err(Stop::cut(input, &format!("before {WHAT}"))) };
        let more: Option<Vec<i64>> = text::words(line.text).map(|word| text::string(word).parse().ok()).collect();
        let is_whole = more.map(|more| list.extend(more)).is_some();
        if !is_whole
            || list.first().is_some_and(|count| !(1..=MAX_FIELDS).contains(count) || list.len() as i64 > count + 1)
        {
            let help = "a negative number of atoms says that this line follows them";
            return Err(expected(WHAT, line.text).at_line(line.number).help(help).into());
        }
    }
    Ok(list[1..].iter().map(i64::to_string).collect())
}

/// More values than the header states would all be in the wrong places.
fn refuse_surplus(input: &mut Input) -> Result<()> {
    let line = input.mark().lines + 1;
    let rest = input.peek(1 << 12)?;
    let is_value = |word| text::number(word).is_some();
    let starts_cube = rest.split(|&byte| byte == b'\n').nth(2).and_then(|row| Row::parse(row, true, 0)).is_some();
    if text::words(rest).next().is_some() && text::words(rest).take(12).all(is_value) && !starts_cube {
        return Err(Error::new("the grid has more numbers than its header states")
            .at_line(line)
            .help("check the numbers of points; that of the values at each goes at the end of line 3"));
    }
    Ok(())
}
