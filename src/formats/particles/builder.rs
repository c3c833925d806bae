//! Gathering rows into a frame, with blocks of them parsed on every core.

use super::{
    Column, Frame, Wanted,
    colors::Channels,
    elements::UNKNOWN,
    labels::{Label, Names},
    masses,
    reader::{Step, Stop},
};
use crate::{
    Error, Result,
    formats::{
        input::{Block, Input},
        origin::origin_near,
    },
    limits::{BYTES_PER_SPHERE, check_shapes},
    memory, parallel,
};
use glam::DVec3;
use memchr::memmem;
use std::{iter, mem};

/// The largest coordinate or radius; differences of two still fit an f32.
pub(super) const MAX_LENGTH: f64 = 1e37;
/// The rows that a reader gathers before it hands them over.
pub(super) const BATCH: usize = 1 << 13;

/// Some consecutive particles, in the file's precision.
#[derive(Default)]
pub(super) struct Rows {
    pub spheres: Vec<[f64; 4]>,
    /// One for each of [`Builder::kept`].
    pub columns: Vec<Vec<f64>>,
    /// In the file's own range.
    pub colors: Vec<[f32; 3]>,
    /// Whether a column that was taken for radii has a value that cannot be one.
    pub has_false_radius: bool,
    labels: [Names; 6],
    /// The last mass and its element.
    weighed: Option<(f64, &'static str)>,
}

impl Rows {
    /// No rows yet of `columns` numeric columns, with room for `capacity`.
    pub fn new(columns: usize, capacity: u64) -> Self {
        Self { spheres: Vec::with_capacity(capacity as usize), columns: vec![Vec::new(); columns], ..Self::default() }
    }

    /// Names the row being read.
    #[inline]
    pub fn label(&mut self, label: Label, name: &[u8]) {
        self.labels[label as usize].push(name);
    }

    /// Names the row being read as `number` is printed.
    #[inline]
    pub fn label_by_number(&mut self, label: Label, number: f64) {
        match number as u32 {
            whole if f64::from(whole).to_bits() == number.to_bits() => {
                self.label(label, itoa::Buffer::new().format(whole).as_bytes());
            }
            _ => self.label(label, number.to_string().as_bytes()),
        }
    }

    /// Names the row being read by its `mass`. After one that is no element's, masses tell nothing and are not read.
    #[inline]
    pub fn weigh(&mut self, mass: impl FnOnce() -> f64) {
        if self.weighed.is_some_and(|(_, element)| element == UNKNOWN) {
            return;
        }
        let mass = mass();
        let last = self.weighed.filter(|&(last, _)| last == mass);
        let (_, element) = *self.weighed.insert(last.unwrap_or_else(|| (mass, masses::element(mass))));
        self.label(Label::Mass, element.as_bytes());
    }
}

/// A frame being read.
#[derive(Default)]
pub(super) struct Builder {
    frame: Frame,
    /// The wanted columns, as indices into the file's numeric ones.
    pub kept: Vec<usize>,
    /// The value of a full channel, if it is known.
    pub white: Option<f32>,
    pub has_false_radius: bool,
    labels: [Names; 6],
    colors: Vec<[f32; 3]>,
}

impl Builder {
    /// For a file whose numeric columns are `names`.
    pub fn new(names: &[impl AsRef<str>], wanted: &Wanted) -> Self {
        let column_names: Vec<String> = names.iter().map(|name| name.as_ref().to_owned()).collect();
        let kept: Vec<usize> = (0..names.len()).filter(|&index| wanted.has_column(&column_names[index])).collect();
        let columns = kept.iter().map(|&index| Column { name: column_names[index].clone(), values: Vec::new() });
        Self { frame: Frame { columns: columns.collect(), column_names, ..Frame::default() }, kept, ..Self::default() }
    }

    /// A frame of atoms in ångström that were stored as f32, and so need no origin.
    pub fn of_atoms(spheres: Vec<[f32; 4]>, index: usize) -> Result<Frame> {
        match spheres.iter().position(|sphere| !sphere.iter().all(|value| value.abs() <= MAX_LENGTH as f32)) {
            Some(atom) => Err(Error::new(format!("atom {} of frame {index} is not at a finite place", atom + 1))
                .help("the simulation may have blown up; use an earlier frame")),
            None => Ok(Frame { spheres, in_angstrom: true, ..Frame::default() }),
        }
    }

    /// Makes room at the start for `count` particles, if the length of `input` has borne that count out.
    pub fn reserve(&mut self, input: &Input, count: u64) {
        if input.remaining().is_some() {
            self.reserve_exactly(count as usize);
        }
    }

    /// Makes room at the start for `count` particles that are sure to come.
    pub fn reserve_exactly(&mut self, count: usize) {
        self.frame.spheres = memory::with_capacity(count);
    }

    /// The particles so far.
    pub fn count(&self) -> u64 {
        self.frame.spheres.len() as u64
    }

    /// Adds `rows` after those so far.
    pub fn append(&mut self, rows: Rows) -> Result<()> {
        let before = self.count();
        let after = self.count() + rows.spheres.len() as u64;
        // Not every format states a count to check beforehand.
        if before >> 22 != after >> 22 {
            check_shapes(after, BYTES_PER_SPHERE, "particles")?;
        }
        if before == 0 {
            let sample = rows.spheres.iter().step_by(rows.spheres.len() / 256 + 1);
            self.frame.origin = origin_near(&sample.map(|row| DVec3::from_slice(row)).collect::<Vec<_>>());
        }
        let DVec3 { x, y, z } = self.frame.origin;
        let moved = |row: &[f64; 4]| [row[0] - x, row[1] - y, row[2] - z, row[3]].map(|value| value as f32);
        self.frame.spheres.extend(rows.spheres.iter().map(moved));
        iter::zip(&mut self.frame.columns, rows.columns).for_each(|(column, values)| column.values.extend(values));
        iter::zip(&mut self.labels, &rows.labels).for_each(|(labels, more)| labels.append(more));
        self.colors.extend(rows.colors);
        self.has_false_radius |= rows.has_false_radius;
        Ok(())
    }

    /// Appends, in order, what `parse` makes of each block from `next`. Reading, parsing and appending overlap.
    pub fn gather<T: Send>(
        &mut self,
        mut next: impl FnMut() -> Result<Option<T>> + Send,
        parse: impl Fn(T) -> Result<Rows> + Sync,
    ) -> Result<()> {
        let width = (8 * rayon::current_num_threads()).min(128);
        let mut read = || iter::from_fn(|| next().transpose()).take(width).collect::<Result<Vec<T>>>();
        let mut append = |parsed: Vec<Rows>| parsed.into_iter().try_for_each(|rows| self.append(rows));
        let mut blocks = read()?;
        let mut parsed = Vec::new();
        while blocks.len() > 1 {
            let ((more, appended), results) = parallel::both(
                || parallel::both(&mut read, || append(mem::take(&mut parsed))),
                || parallel::each(blocks, &parse),
            );
            appended?;
            // Collected in order, so the error is the first in the file.
            parsed = results.into_iter().collect::<Result<_>>()?;
            blocks = more?;
        }
        parsed.extend(blocks.pop().map(parse).transpose()?);
        append(parsed)
    }

    /// Appends the next `count` rows of text; empty lines and comments do not count.
    pub fn gather_rows(
        &mut self,
        input: &mut Input,
        count: u64,
        parse: impl Fn(Block) -> Result<Rows> + Sync,
    ) -> Step<()> {
        self.reserve(input, count);
        while let mut missing @ 1.. = count - self.count() {
            if input.peek(1)?.is_empty() {
                return Err(too_few_rows(input, self.count(), count));
            }
            self.gather(|| Ok(input.block(missing)?.inspect(|block| missing -= block.count)), &parse)?;
        }
        Ok(())
    }

    /// The frame. Its elements are as the file spells them.
    pub fn finish(mut self) -> Frame {
        self.frame.spheres.shrink_to_fit();
        self.frame.columns.iter_mut().for_each(|column| column.values.shrink_to_fit());
        let [elements, types, chains, residues, subunits, by_mass] = self.labels.map(Names::finish);
        let channels = self.colors.as_flattened();
        let color_scale = (self.white.is_none() && !channels.is_empty()).then(|| {
            let runs = parallel::map(channels.len(), |run| Channels::of(channels[run].iter().map(|&it| it.into())));
            runs.into_iter().fold(Channels::default(), Channels::and).scale(false)
        });
        let white = color_scale.map(|scale| scale.white).or(self.white).unwrap_or(1.0);
        let colors = self.colors.iter().map(|color| color.map(|value| (value * 255.0 / white + 0.5) as u8)).collect();
        let mut frame = Frame { elements, types, chains, residues, subunits, colors, color_scale, ..self.frame };
        by_mass.into_iter().for_each(|by_mass| masses::adopt(&mut frame, by_mass));
        frame
    }
}

/// Refuses at once a frame of `count` rows of text that is past the limits, or that the file cannot hold.
pub(super) fn check_rows(input: &Input, count: u64, line: u64) -> Step<()> {
    check_shapes(count, BYTES_PER_SPHERE, "atoms").map_err(|error| error.at_line(line))?;
    match input.remaining() {
        // The shortest row is two digits, a space and a line end.
        Some(bytes) if (bytes + 1) / 4 < count => {
            Err(Stop::Cut(Error::new(format!("{count} atoms cannot fit in the {bytes} bytes left")).at_line(line)))
        }
        _ => Ok(()),
    }
}

/// Passes `count` rows of text without parsing them. None may hold the `heading` of another frame.
pub(super) fn pass_rows(input: &mut Input, count: u64, heading: Option<&str>) -> Step<()> {
    let mut passed = 0;
    while let Some(block) = input.block(count - passed)? {
        if let Some(heading) = heading.filter(|heading| block.holds(heading))
            && let Some(line) =
                block.lines().find(|line| line.is_row() && memmem::find(line.text, heading.as_bytes()).is_some())
        {
            return Err(torn(line.number));
        }
        passed += block.row_count();
    }
    if passed == count { Ok(()) } else { Err(too_few_rows(input, passed, count)) }
}

/// The error for a frame that another one interrupts at `line`.
pub(super) fn torn(line: u64) -> Stop {
    Stop::Bad(
        Error::new("another frame starts before this one is whole").at_line(line).help("check the count of atoms"),
    )
}

/// The error for a row of atoms after the last that `count` allows.
pub(super) fn too_many_rows(count: u64, line: u64) -> Error {
    Error::new(format!("this frame has more than the {count} atoms that it states")).at_line(line).help("fix the count")
}

fn too_few_rows(input: &Input, found: u64, count: u64) -> Stop {
    Stop::cut(input, &format!("after {found} of the {count} atoms that it states"))
}
