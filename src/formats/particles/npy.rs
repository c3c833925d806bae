//! NumPy arrays: rows of x, y, z and perhaps radius, or a stack of such frames.

use super::{
    Frame,
    builder::{BATCH, Builder, MAX_LENGTH, Rows},
    reader::{Reader, Request, Step, Stop, pass},
};
use crate::{
    Error, Result,
    formats::{
        input::Input,
        text::{self, expected},
    },
    limits::{BYTES_PER_SPHERE, check_shapes},
};
use std::iter;

/// How every such file starts.
pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_HEADER_BYTES: usize = 1 << 20;

/// Converts a run of stored numbers.
type Decode = fn(&[u8]) -> Vec<f64>;

/// An array being read.
pub(super) struct Array {
    frames: u64,
    rows: u64,
    width: usize,
    /// The bytes in one number.
    size: usize,
    decode: Decode,
    /// Whether it is stored a column at a time, as after `np.array([x, y, z]).T`.
    is_by_columns: bool,
}

impl Array {
    /// Reads the header.
    pub fn open(input: &mut Input) -> Result<Self> {
        let start = input.bytes(MAGIC.len() + 2)?;
        let length_bytes = if start.get(MAGIC.len()) == Some(&1) { 2 } else { 4 };
        let length = input.bytes(length_bytes)?.iter().rfold(0, |length, &byte| length << 8 | usize::from(byte));
        let header = text::printable(input.bytes(length.min(MAX_HEADER_BYTES))?).replace('"', "'").replace(' ', "");
        let value = |key: &str| {
            let missing = || Error::new(format!("the array's header has no `{key}`"));
            header.split_once(&format!("'{key}':")).map(|(_, rest)| rest).ok_or_else(missing)
        };
        let kind = value("descr")?;
        let (size, decode) =
            kind.strip_prefix('\'').and_then(|rest| decoder(rest.split_once('\'')?.0)).ok_or_else(|| {
                expected("an array of plain numbers", kind.as_bytes())
                    .help("save `np.column_stack([x, y, z]).astype(float)`")
            })?;
        let shape = value("shape")?.split_inclusive(')').next().unwrap_or_default();
        let lengths = shape.split(['(', ',', 'L', ')']).filter(|length| !length.is_empty());
        let is_by_columns = value("fortran_order")?.starts_with("True");
        let (frames, rows, width) = match lengths.map(str::parse).collect::<Result<Vec<u64>, _>>().as_deref() {
            Ok(&[rows, width @ 2..=4]) => (1, rows, width),
            Ok(&[frames, rows, width @ 2..=4]) if !is_by_columns => (frames, rows, width),
            _ => {
                return Err(expected("the shape (N, 3), (N, 4) or, in C order, (frames, N, 3 or 4)", shape.as_bytes())
                    .help("save one row of x, y, z and perhaps radius for each particle; a transpose may do"));
            }
        };
        check_shapes(rows, BYTES_PER_SPHERE, "particles")?;
        Ok(Self {
            frames: if rows == 0 { 0 } else { frames },
            rows,
            width: width as usize,
            size,
            decode,
            is_by_columns,
        })
    }

    /// The `count` rows from row `first` on, stored as one run or as a run for each column.
    fn rows(&self, first: u64, count: usize, runs: &[Vec<u8>]) -> Result<Rows> {
        let mut rows = Rows::new(0, 0);
        rows.spheres = vec![[0.0; 4]; count];
        let stride = self.width / runs.len();
        for (column, run) in runs.iter().enumerate() {
            for (sphere, values) in iter::zip(&mut rows.spheres, (self.decode)(run).chunks_exact(stride)) {
                iter::zip(&mut sphere[column..], values).for_each(|(to, from)| *to = *from);
            }
        }
        let is_sound = |sphere: &[f64; 4]| sphere.iter().all(|value| value.abs() <= MAX_LENGTH) && sphere[3] >= 0.0;
        match rows.spheres.iter().position(|sphere| !is_sound(sphere)) {
            Some(at) => Err(Error::new(format!("row {} is {:?}", first + at as u64, &rows.spheres[at][..self.width]))
                .help("coordinates must be finite, and a fourth column is a radius, zero or more")),
            None => Ok(rows),
        }
    }
}

impl Reader for Array {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        if request.index as u64 >= self.frames {
            return Err(Stop::End);
        }
        let column_bytes = self.rows * self.size as u64;
        let bytes = column_bytes * self.width as u64;
        let too_short = || Error::new(format!("the file ends before the {bytes} bytes of {} rows", self.rows));
        if input.remaining().is_some_and(|remaining| remaining < bytes) {
            return Err(Stop::Cut(too_short()));
        }
        let Some(wanted) = request.wanted else { return pass(input, bytes) };
        let mut others = Vec::new();
        for column in 1..if self.is_by_columns { self.width as u64 } else { 1 } {
            let mut other = Input::binary(input.path())?;
            other.skip_bytes(input.mark().offset + column * column_bytes)?;
            others.push(other);
        }
        let mut builder = Builder::new(&[""; 0], wanted);
        builder.reserve(input, self.rows);
        let row_bytes = self.size * self.width / (1 + others.len());
        let mut firsts = (0..self.rows).step_by(BATCH);
        let next = || {
            let Some(first) = firsts.next() else { return Ok(None) };
            let count = BATCH.min((self.rows - first) as usize);
            let run = |input: &mut Input| {
                let run = input.bytes(count * row_bytes)?;
                if run.len() == count * row_bytes { Ok(run.to_vec()) } else { Err(too_short()) }
            };
            Ok(Some((first, count, iter::once(&mut *input).chain(&mut others).map(run).collect::<Result<Vec<_>>>()?)))
        };
        builder.gather(next, |(first, count, runs)| self.rows(first, count, &runs))?;
        Ok(Frame { has_radius: self.width == 4, ..builder.finish() })
    }
}

/// The size and conversion of the numbers that NumPy calls `kind`, such as `<f8`.
fn decoder(kind: &str) -> Option<(usize, Decode)> {
    macro_rules! among {
        ($($name:literal: $type:ty),*) => {
            match kind.split_at_checked(1)? {
                $(
                    (">", $name) => Some((size_of::<$type>(), |run| each(run, |bytes| <$type>::from_be_bytes(bytes) as f64))),
                    (_, $name) => Some((size_of::<$type>(), |run| each(run, |bytes| <$type>::from_le_bytes(bytes) as f64))),
                )*
                _ => None,
            }
        };
    }
    among!("f4": f32, "f8": f64, "i1": i8, "i2": i16, "i4": i32, "i8": i64, "u1": u8, "u2": u16, "u4": u32, "u8": u64)
}

fn each<const N: usize>(run: &[u8], convert: impl Fn([u8; N]) -> f64) -> Vec<f64> {
    run.as_chunks().0.iter().map(|&bytes| convert(bytes)).collect()
}
