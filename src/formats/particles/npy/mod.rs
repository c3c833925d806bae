//! NumPy arrays: a row or a record for each particle, or a stack of such frames.

mod dtype;

use super::{
    Frame,
    builder::{BATCH, MAX_LENGTH, Rows},
    elements::{self, Numbers},
    headings,
    hints::Hints,
    layout::{Field, Layout, Role},
    reader::{Reader, Request, Step, Stop, pass},
    table::unnamed,
};
use crate::{
    Error, Notice, Result,
    formats::{
        input::Input,
        text::{self, expected},
    },
    limits::{BYTES_PER_SPHERE, check_shapes},
};
use dtype::Number;
use std::iter;

/// How every such file starts.
pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_HEADER_BYTES: usize = 1 << 20;
/// The most unnamed columns. A wider array is more likely a matrix or a picture.
const MAX_WIDTH: u64 = 16;
/// The rows that show what unnamed columns hold.
const SAMPLE_ROWS: u64 = 200;
const NAMES_HELP: &str = "save rows of x, y, z and perhaps radius, or a structured array with fields of those names";

/// An array being read.
pub(super) struct Array {
    frames: u64,
    rows: u64,
    /// The numbers that lie side by side in a run.
    numbers: Vec<Number>,
    /// The bytes from one row to the next in a run.
    stride: usize,
    /// One, or one for each column if the array is stored a column at a time, as after `np.array([x, y, z]).T`.
    runs: usize,
    /// What each column holds.
    fields: Vec<Field>,
    note: Option<Notice>,
}

impl Array {
    /// Reads the header.
    pub fn open(input: &mut Input, hints: &Hints) -> Result<Self> {
        let start = input.bytes(MAGIC.len() + 2)?;
        let length_bytes = if start.get(MAGIC.len()) == Some(&1) { 2 } else { 4 };
        let length = input.bytes(length_bytes)?.iter().rfold(0, |length, &byte| length << 8 | usize::from(byte));
        let header = text::printable(input.bytes(length.min(MAX_HEADER_BYTES))?).replace('"', "'").replace(' ', "");
        let value = |key: &str| {
            let missing = || Error::new(format!("the array's header has no `{key}`"));
            header.split_once(&format!("'{key}':")).map(|(_, rest)| rest).ok_or_else(missing)
        };
        let kind = value("descr")?;
        let (numbers, stride) = dtype::parse(kind).ok_or_else(|| {
            expected("an array of plain numbers", kind.as_bytes())
                .help("save `np.column_stack([x, y, z]).astype(float)`")
        })?;
        let is_records = kind.starts_with('[');
        let shape = value("shape")?.split_inclusive(')').next().unwrap_or_default();
        let (frames, rows, width, is_by_columns) =
            arrangement(shape, is_records, value("fortran_order")?.starts_with("True")).ok_or_else(|| {
                expected("a shape such as (N, 3), (3, N) or, in C order, (frames, N, 3)", shape.as_bytes())
                    .help(NAMES_HELP)
            })?;
        check_shapes(rows, BYTES_PER_SPHERE, "particles")?;
        let (runs, abreast) = if is_by_columns { (width, 1) } else { (1, width) };
        let shifted =
            |at: usize| numbers.iter().map(move |it| Number { offset: it.offset + at * stride, ..it.clone() });
        let mut array = Self {
            frames: if rows == 0 { 0 } else { frames },
            rows,
            numbers: (0..abreast).flat_map(shifted).collect(),
            stride: stride * abreast,
            runs,
            fields: Vec::new(),
            note: None,
        };
        (array.fields, array.note) =
            if is_records { array.named_fields(hints) } else { array.unnamed_fields(input, hints) }?;
        Ok(array)
    }

    fn named_fields(&self, hints: &Hints) -> Result<(Vec<Field>, Option<Notice>)> {
        let names: Vec<String> = self.numbers.iter().map(|number| number.name.clone()).collect();
        let fields = headings::fields(&names, |_| true)
            .or_else(|| {
                hints.has(Role::Axis(0)).then(|| names.iter().map(|name| headings::unassigned(name, true)).collect())
            })
            .ok_or_else(|| expected("fields for x, y and z", names.join(" ").as_bytes()).help(NAMES_HELP))?;
        let note = headings::check(&fields, hints)?;
        Ok((fields, note))
    }

    fn unnamed_fields(&self, input: &Input, hints: &Hints) -> Result<(Vec<Field>, Option<Notice>)> {
        let width = self.numbers.len() * self.runs;
        if width <= 3 {
            return Ok((
                (0..width).map(|axis| Field::new(["x", "y", "z"][axis], Role::Axis(axis), true)).collect(),
                None,
            ));
        }
        let count = self.rows.min(SAMPLE_ROWS) as usize;
        let columns = self.columns(&self.read_runs(self.open_runs(input, 0)?.iter_mut(), count)?);
        let row = |at: usize| columns.iter().map(|column| column[at].to_string()).collect();
        let sample: Vec<Vec<String>> = (0..count).map(row).collect();
        let fields = |sample: &[Vec<String>]| unnamed::fields(&vec![true; width], sample, false, false, hints);
        // Rows of x, y, z and radius are the usual array, so doubt about the first of four does not stop it.
        fields(&sample).or_else(|error| if width == 4 { fields(&[]) } else { Err(error) })
    }

    fn run_bytes(&self) -> u64 {
        self.rows * self.stride as u64
    }

    fn too_short(&self) -> Error {
        let bytes = self.run_bytes() * self.runs as u64;
        Error::new(format!("the file ends before the {bytes} bytes of {} rows", self.rows))
    }

    /// An input at the start of each run from `first` on, in the frame that `input` has reached.
    fn open_runs(&self, input: &Input, first: usize) -> Result<Vec<Input>> {
        let open = |run: usize| {
            let mut other = Input::binary(input.path())?;
            other.skip_bytes(input.mark().offset + run as u64 * self.run_bytes())?;
            Ok(other)
        };
        (first..self.runs).map(open).collect()
    }

    /// The next `count` rows of each run.
    fn read_runs<'a>(&self, inputs: impl Iterator<Item = &'a mut Input>, count: usize) -> Result<Vec<Vec<u8>>> {
        let run = |input: &mut Input| {
            let run = input.bytes(count * self.stride)?;
            if run.len() == count * self.stride { Ok(run.to_vec()) } else { Err(self.too_short()) }
        };
        inputs.map(run).collect()
    }

    fn columns(&self, runs: &[Vec<u8>]) -> Vec<Vec<f64>> {
        let decode =
            |run: &[u8], number: &Number| (number.decode)(run.get(number.offset..).unwrap_or_default(), self.stride);
        runs.iter().flat_map(|run| self.numbers.iter().map(move |number| decode(run, number))).collect()
    }

    /// The `count` rows from row `first` on.
    fn rows(&self, layout: &Layout, first: u64, count: usize, runs: &[Vec<u8>]) -> Result<Rows> {
        let rows = layout.read_columns(&self.columns(runs), count);
        let is_sound = |sphere: &[f64; 4]| sphere.iter().all(|value| value.abs() <= MAX_LENGTH) && sphere[3] >= 0.0;
        match rows.spheres.iter().position(|sphere| !is_sound(sphere)) {
            Some(at) => {
                Err(Error::new(format!("row {} has the x, y, z and radius {:?}", first + at as u64, rows.spheres[at]))
                    .help("coordinates must be finite, and a radius zero or more"))
            }
            None => Ok(rows),
        }
    }
}

/// The frames, rows and elements in a row of an array of `shape`, and whether it is stored a column at a time.
fn arrangement(shape: &str, is_records: bool, is_fortran: bool) -> Option<(u64, u64, usize, bool)> {
    let lengths = shape.split(['(', ',', 'L', ')']).filter(|length| !length.is_empty());
    let lengths: Vec<u64> = lengths.map(|length| length.parse().ok()).collect::<Option<_>>()?;
    let (frames, rows, width, is_by_columns) = match (is_records, &lengths[..]) {
        (true, &[rows]) => (1, rows, 1, false),
        (true, &[frames, rows]) if !is_fortran => (frames, rows, 1, false),
        // A few rows of a few more columns could be either way round.
        (false, &[rows, width @ 2..=MAX_WIDTH]) if width <= 4 || rows > 4 => (1, rows, width, is_fortran),
        (false, &[width @ 2..=4, rows]) if rows > MAX_WIDTH => (1, rows, width, !is_fortran),
        (false, &[frames, rows, width @ 2..=MAX_WIDTH]) if !is_fortran => (frames, rows, width, false),
        _ => return None,
    };
    Some((frames, rows, width as usize, is_by_columns))
}

impl Reader for Array {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        if request.index as u64 >= self.frames {
            return Err(Stop::End);
        }
        let bytes = self.run_bytes() * self.runs as u64;
        if input.remaining().is_some_and(|remaining| remaining < bytes) {
            return Err(Stop::Cut(self.too_short()));
        }
        let Some(wanted) = request.wanted else { return pass(input, bytes) };
        let mut others = self.open_runs(input, 1)?;
        let (layout, mut builder) = Layout::new(&self.fields, wanted, request.hints)?;
        builder.reserve(input, self.rows);
        let mut firsts = (0..self.rows).step_by(BATCH);
        let next = || {
            let Some(first) = firsts.next() else { return Ok(None) };
            let count = BATCH.min((self.rows - first) as usize);
            Ok(Some((first, count, self.read_runs(iter::once(&mut *input).chain(&mut others), count)?)))
        };
        builder.gather(next, |(first, count, runs)| self.rows(&layout, first, count, &runs))?;
        request.notices.extend(self.note.clone());
        let mut frame = layout.finish(builder);
        elements::settle(&mut frame, Numbers::Types, request.hints);
        Ok(frame)
    }
}
