//! NumPy arrays: a row or a record for each particle, a stack of such frames, or a grid.

use super::{
    Frame, Grid, ParticleFormat,
    builder::BATCH,
    elements::{self, Numbers},
    headings,
    hints::Hints,
    layout::{Field, Layout, Role, Values},
    reader::{Reader, Request, Step, Stop, exactly, pass},
    table::unnamed,
};
use crate::{
    Error, Notice, Result,
    formats::{
        Content, Format, Sign,
        array::dtype::{self, Number},
        input::Input,
        text::{self, expected},
    },
    limits::{BYTES_PER_SPHERE, check_shapes},
    scene::Axis,
};
use std::{iter, sync::Arc};

pub(super) const FORMAT: Format = Format {
    name: "NumPy array",
    extensions: &["npy"],
    up: Axis::Z,
    sign: Sign::Magic(|head| head.starts_with(MAGIC)),
    content: Content::Particles(ParticleFormat {
        is_binary: true,
        takes_columns: true,
        counts_frames: true,
        ..ParticleFormat::new(open)
    }),
};

/// How every such file starts.
const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_HEADER_BYTES: usize = 1 << 20;
/// The most unnamed columns. A wider array is more likely a matrix or a picture.
const MAX_WIDTH: u64 = 16;
/// The rows that show what unnamed columns hold.
pub(super) const SAMPLE_ROWS: usize = 200;
const NAMES_HELP: &str = "save rows of x, y, z and perhaps radius, or a structured array with fields of those names";

/// An array being read.
struct Array {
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

/// What the start of a file says of its array.
struct Header {
    /// Those of one element, and its size.
    numbers: Vec<Number>,
    stride: usize,
    is_records: bool,
    /// As it is written, and as numbers.
    shape: String,
    lengths: Option<Vec<u64>>,
    is_fortran: bool,
}

fn open(input: &mut Input, hints: &Hints) -> Result<Box<dyn Reader>> {
    let header = Header::read(input)?;
    match header.lengths.as_deref() {
        Some(shape @ &[x, y, z]) if is_grid(shape) && !header.is_records => {
            Ok(Box::new(move |input: &mut Input, request: Request<'_>| header.grid([x, y, z], input, request)))
        }
        _ => Ok(Box::new(Array::open(header, input, hints)?)),
    }
}

/// Whether an array of plain numbers is a grid rather than a stack of frames.
pub(super) fn is_grid(shape: &[u64]) -> bool {
    matches!(*shape, [x, y, z] if z > MAX_WIDTH && y > 4 || z > 4 && x == z && y == z)
}

impl Header {
    fn read(input: &mut Input) -> Result<Self> {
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
        let is_fortran = value("fortran_order")?.starts_with("True");
        let lengths = shape.split(['(', ',', 'L', ')']).filter(|length| !length.is_empty());
        let lengths = lengths.map(|length| length.parse().ok()).collect();
        Ok(Self { numbers, stride, is_records, shape: shape.to_owned(), lengths, is_fortran })
    }

    fn grid(&self, size: [u64; 3], input: &mut Input, request: Request<'_>) -> Step<Frame> {
        if request.index > 0 {
            return Err(Stop::End);
        }
        let mut grid = Grid::with_size(size, 1)?;
        let count: usize = grid.size.iter().product();
        if request.wanted.is_none() {
            return pass(input, (count * self.stride) as u64);
        }
        let mut values = Vec::new();
        while let batch @ 1.. = BATCH.min(count - values.len()) {
            let bytes = exactly(input, (batch * self.stride) as u64)?;
            values.extend(self.numbers[0].read(bytes, 0, self.stride as isize, batch).into_iter().map(|it| it as f32));
        }
        if self.is_fortran {
            grid.values = values;
        } else {
            grid.set_row_major(&values, 1);
        }
        Ok(Frame { grid: Some(Arc::new(grid.checked()?)), ..Frame::default() })
    }
}

impl Array {
    fn open(header: Header, input: &mut Input, hints: &Hints) -> Result<Self> {
        let Header { numbers, stride, is_records, shape, lengths, is_fortran } = header;
        let Arrangement { frames, rows, width, is_transposed, .. } = lengths
            .and_then(|lengths| Arrangement::of(&lengths, is_records))
            .filter(|arrangement| !(arrangement.is_stack && is_fortran))
            .ok_or_else(|| {
                expected("a shape such as (N, 3), (3, N) or, in C order, (frames, N, 3)", shape.as_bytes())
                    .help(NAMES_HELP)
            })?;
        check_shapes(rows, BYTES_PER_SPHERE, "particles")?;
        let (runs, abreast) = if !is_records && is_transposed != is_fortran { (width, 1) } else { (1, width) };
        let shifted = |at: usize| numbers.iter().map(move |it| it.shifted(at * stride));
        let mut array = Self {
            frames: if rows == 0 { 0 } else { frames },
            rows,
            numbers: (0..abreast).flat_map(shifted).collect(),
            stride: stride * abreast,
            runs,
            fields: Vec::new(),
            note: None,
        };
        let count = rows.min(SAMPLE_ROWS as u64) as usize;
        let sample = || Ok(array.columns(&array.read_runs(array.open_runs(input, 0)?.iter_mut(), count)?));
        (array.fields, array.note) =
            if is_records { named_fields(&array.numbers, hints) } else { unnamed_fields(width, &sample, hints) }?;
        Ok(array)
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
        let decode = |run: &[u8], number: &Number| number.read(run, 0, self.stride as isize, run.len() / self.stride);
        runs.iter().flat_map(|run| self.numbers.iter().map(move |number| decode(run, number))).collect()
    }
}

/// What the axes of an array stand for.
pub(super) struct Arrangement {
    pub frames: u64,
    pub rows: u64,
    /// The elements in a row.
    pub width: usize,
    /// Whether the first axis counts frames.
    pub is_stack: bool,
    /// Whether the last axis counts particles, as in (3, N).
    pub is_transposed: bool,
}

impl Arrangement {
    pub fn of(shape: &[u64], is_records: bool) -> Option<Self> {
        let plain =
            |rows, width| Self { frames: 1, rows, width: width as usize, is_stack: false, is_transposed: false };
        Some(match (is_records, shape) {
            (true, &[rows]) => plain(rows, 1),
            (true, &[frames, rows]) => Self { frames, is_stack: true, ..plain(rows, 1) },
            // A few rows of a few more columns could be either way round.
            (false, &[rows, width @ 2..=MAX_WIDTH]) if width <= 4 || rows > 4 => plain(rows, width),
            (false, &[width @ 2..=4, rows]) if rows > MAX_WIDTH => Self { is_transposed: true, ..plain(rows, width) },
            (false, &[frames, rows, width @ 2..=MAX_WIDTH]) => Self { frames, is_stack: true, ..plain(rows, width) },
            _ => return None,
        })
    }
}

/// What the `numbers` of a record hold.
pub(super) fn named_fields(numbers: &[Number], hints: &Hints) -> Result<(Vec<Field>, Option<Notice>)> {
    let names: Vec<String> = numbers.iter().map(|number| number.name.clone()).collect();
    let fields = headings::fields_or_unassigned(&names, &|_| true, hints)
        .ok_or_else(|| expected("fields for x, y and z", names.join(" ").as_bytes()).help(NAMES_HELP))?;
    let note = headings::check(&fields, hints)?;
    Ok((fields, note))
}

/// What `width` columns hold. `sample` gives the first [`SAMPLE_ROWS`] values of each.
pub(super) fn unnamed_fields(
    width: usize,
    sample: &dyn Fn() -> Result<Vec<Vec<f64>>>,
    hints: &Hints,
) -> Result<(Vec<Field>, Option<Notice>)> {
    if width <= 3 {
        return Ok(((0..width).map(|axis| Field::new(["x", "y", "z"][axis], Role::Axis(axis), true)).collect(), None));
    }
    let columns = sample()?;
    let row = |at: usize| columns.iter().map(|column| column[at].to_string()).collect();
    let sample: Vec<Vec<String>> = (0..columns[0].len()).map(row).collect();
    let fields = |sample: &[Vec<String>]| unnamed::fields(&vec![true; width], sample, false, false, hints);
    // Rows of x, y, z and radius are the usual array, so doubt about the first of four does not stop it.
    fields(&sample).or_else(|error| if width == 4 { fields(&[]) } else { Err(error) })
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
        builder.gather(next, |(first, count, runs)| {
            let columns: Vec<_> = self.columns(&runs).into_iter().map(Values::Numbers).collect();
            layout.read_columns(&columns, first as usize..first as usize + count)
        })?;
        request.notices.extend(self.note.clone());
        let mut frame = layout.finish(builder);
        elements::settle(&mut frame, Numbers::Types, request.hints);
        Ok(frame)
    }
}
