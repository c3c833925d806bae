//! The lines above the atoms of a VASP file: title, scale, lattice, species, counts and the kind of coordinates.

use crate::{
    Error,
    formats::{
        input::Mark,
        particles::{
            Cell,
            reader::{Step, Stop},
        },
        text::{self, expected},
    },
};
use glam::{DMat3, DVec3};

/// How many lines of text may stand above the scale.
const MOST_TITLES: usize = 6;
/// No edge of a cell is longer than this many ångström.
const LONGEST_EDGE: f64 = 1e12;

#[derive(Clone)]
pub(super) struct Header {
    pub title: Vec<u8>,
    pub cell: Cell,
    /// From the coordinates of a row to ångström.
    pub to_angstrom: DMat3,
    /// The name of each run of atoms. VASP 4 has none.
    pub species: Vec<Vec<u8>>,
    pub counts: Vec<u64>,
    /// The line that says `Direct` or `Cartesian`, or nothing if it is empty.
    pub mode: Vec<u8>,
    /// Where the atoms start.
    pub end: Mark,
}

/// The whole lines of some text that are not empty.
#[derive(Clone)]
struct Lines<'a> {
    rest: &'a [u8],
    place: Mark,
}

impl<'a> Lines<'a> {
    fn next_or_empty(&mut self) -> Step<&'a [u8]> {
        let cut = || Stop::Cut(Error::new("the file ends before the atoms").at_line(self.place.lines + 1));
        let length = memchr::memchr(b'\n', self.rest).ok_or_else(cut)? + 1;
        let line;
        (line, self.rest) = self.rest.split_at(length);
        self.place = Mark { offset: self.place.offset + length as u64, lines: self.place.lines + 1 };
        Ok(line)
    }

    /// The next line with text, without its comment.
    fn next(&mut self) -> Step<&'a [u8]> {
        loop {
            let line = self.next_or_empty()?;
            let line = line[..memchr::memchr2(b'!', b'#', line).unwrap_or(line.len())].trim_ascii();
            if !line.is_empty() {
                return Ok(line);
            }
        }
    }

    /// Takes the next line if `fits` makes something of it.
    fn next_if<T>(&mut self, fits: impl Fn(&'a [u8]) -> Option<T>) -> Option<T> {
        let mut ahead = self.clone();
        let found = fits(ahead.next().ok()?)?;
        *self = ahead;
        Some(found)
    }

    fn fault(&self, what: &str, line: &[u8]) -> Stop {
        expected(what, line).at_line(self.place.lines).into()
    }
}

impl Header {
    /// Reads the start of `text`, which stands at `place` in its file.
    pub fn parse(text: &[u8], place: Mark) -> Step<Self> {
        let mut lines = Lines { rest: text, place };
        let title = lines.next_or_empty()?.to_vec();
        let is_text = |line| (!matches!(leading_numbers(line).len(), 1 | 3)).then_some(());
        let mut past_titles = lines.clone();
        if (0..MOST_TITLES).any(|_| past_titles.next_if(is_text).is_none()) && past_titles.clone().has_lattice() {
            lines = past_titles;
        }
        let (cell, scale) = lines.lattice()?;

        let mut species = Vec::new();
        let is_named = |line: &[u8]| line[0].is_ascii_alphabetic();
        while let Some(line) = lines.next_if(|line| (is_named(line) && !is_mode(line)).then_some(line)) {
            species.extend(text::words(line).map(<[u8]>::to_vec));
        }
        let first = lines.next()?;
        let mut counts =
            whole_numbers(first).ok_or_else(|| lines.fault("the number of atoms of each species", first))?;
        while let Some(more) = lines.next_if(|line| whole_numbers(line).filter(|_| counts.len() != species.len())) {
            counts.extend(more);
        }
        if !species.is_empty() && species.len() != counts.len() {
            let error = Error::new(format!("there are {} species and {} counts", species.len(), counts.len()));
            return Err(error.at_line(lines.place.lines).help("give one count for each symbol").into());
        }

        lines.next_if(|line| matches!(line[0], b'S' | b's').then_some(()));
        let mode = lines.next_if(|line| is_named(line).then_some(line)).unwrap_or_default().to_vec();
        let is_cartesian = mode.first().is_some_and(|first| b"CcKk".contains(first));
        let to_angstrom = if is_cartesian { DMat3::from_diagonal(scale) } else { cell.matrix() };
        Ok(Self { title, cell, to_angstrom, species, counts, mode, end: lines.place })
    }

    pub fn atom_count(&self) -> u64 {
        self.counts.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }
}

impl Lines<'_> {
    fn has_lattice(mut self) -> bool {
        self.lattice().is_ok()
    }

    /// The cell, and the factors on x, y and z that made it.
    fn lattice(&mut self) -> Step<(Cell, DVec3)> {
        let line = self.next()?;
        let factors = leading_numbers(line);
        let scale = match factors[..] {
            [factor] => DVec3::splat(factor),
            [x, y, z] => DVec3::new(x, y, z),
            _ => return Err(self.fault("one or three scale factors below the title", line)),
        };
        let mut edges = [DVec3::ZERO; 3];
        for edge in &mut edges {
            let line = self.next()?;
            let numbers = leading_numbers(line).try_into();
            *edge = DVec3::from_array(numbers.map_err(|_| self.fault("three numbers for an edge of the cell", line))?);
        }
        // One negative number is the volume.
        let scale = match factors[..] {
            [volume @ ..0.0] => DVec3::splat(libm::cbrt((volume / edges[0].cross(edges[1]).dot(edges[2])).abs())),
            _ => scale,
        };
        let cell = Cell::new(edges.map(|edge| edge * scale));
        let cell = cell.filter(|cell| cell.edges.iter().all(|edge| edge.length() < LONGEST_EDGE));
        let flat = Error::new("the cell has no volume, or is too large").help("check its scale and its three edges");
        Ok((cell.ok_or(flat.at_line(self.place.lines))?, scale))
    }
}

/// The finite numbers that `line` starts with. VASP ignores what follows them.
pub(super) fn leading_numbers(line: &[u8]) -> Vec<f64> {
    text::words(line).map_while(|word| text::number(word).filter(|value| value.is_finite())).collect()
}

/// The same, if there are some and all are whole.
pub(super) fn whole_numbers(line: &[u8]) -> Option<Vec<u64>> {
    let counts: Vec<_> = text::words(line).map_while(text::count).collect();
    (!counts.is_empty() && counts.len() == leading_numbers(line).len()).then_some(counts)
}

fn is_mode(line: &[u8]) -> bool {
    ["dir", "cart", "sel"].iter().any(|start| text::after(line, start).is_some())
}
