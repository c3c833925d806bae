//! Reading arrays in NumPy's layout, from a file or from memory.

pub(super) mod dtype;

use super::text::expected;
use crate::{Error, Result, data::Array, parallel};
use dtype::{Number, Text};
use std::ops::Range;

/// An array in memory whose elements are known to lie within its bytes.
#[derive(Clone)]
pub(super) struct View<'a> {
    /// What messages call it.
    pub name: &'a str,
    bytes: &'a [u8],
    offset: usize,
    pub shape: &'a [usize],
    strides: &'a [isize],
    pub kind: Kind,
    dtype: &'a str,
}

/// What an element is.
#[derive(Clone)]
pub(super) enum Kind {
    Number(Number),
    Text(Text),
    Record(Vec<Number>),
}

impl<'a> View<'a> {
    pub fn new(name: &'a str, array: &'a Array) -> Result<Self> {
        let description = array.dtype.replace('"', "'").replace(' ', "");
        let typed = if description.starts_with('[') {
            dtype::parse(&description).map(|(numbers, size)| (Kind::Record(numbers), size))
        } else if let Some(text) = Text::of(&description) {
            Some((Kind::Text(text), text.size))
        } else {
            Number::of(&description).map(|(number, size)| (Kind::Number(number), size))
        };
        let (kind, size) = typed.ok_or_else(|| {
            expected(&format!("plain numbers or text for `{name}`"), array.dtype.as_bytes())
                .help("convert it to floats")
        })?;
        if !lies_within_bytes(array, size) {
            return Err(Error::new(format!("the shape and strides of `{name}` do not fit its bytes")));
        }
        let Array { offset, shape, strides, dtype, .. } = array;
        Ok(Self { name, bytes: array.bytes(), offset: *offset, shape, strides, kind, dtype })
    }

    /// The entry `index` along the first axis.
    pub fn row(&self, index: usize) -> Self {
        let offset = step(self.offset, self.strides[0], index);
        Self { offset, shape: &self.shape[1..], strides: &self.strides[1..], ..self.clone() }
    }

    /// The entry `index` along the last axis.
    pub fn column(&self, index: usize) -> Self {
        let last = self.shape.len() - 1;
        let offset = step(self.offset, self.strides[last], index);
        Self { offset, shape: &self.shape[..last], strides: &self.strides[..last], ..self.clone() }
    }

    /// One number of each record.
    pub fn field(&self, number: &Number) -> Self {
        Self { kind: Kind::Number(number.clone()), ..self.clone() }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text(_))
    }

    /// Whether its type is `kind` in either byte order, such as `f4`, or `i` for any size.
    pub fn has_type(&self, kind: &str) -> bool {
        self.dtype.get(1..).is_some_and(|own| own.starts_with(kind))
    }

    /// The error for an array that does not hold `what` it should.
    pub fn mismatch(&self, what: &str) -> Error {
        let lengths: Vec<String> = self.shape.iter().map(usize::to_string).collect();
        let kind = match self.kind {
            Kind::Number(_) => "numbers",
            Kind::Text(_) => "text",
            Kind::Record(_) => "records",
        };
        Error::new(format!("expected {what} for `{}`, found {kind} of shape ({})", self.name, lengths.join(", ")))
    }

    /// The numbers in `rows` of an array of one axis. Text has none.
    pub fn numbers(&self, rows: Range<usize>) -> Vec<f64> {
        let Kind::Number(number) = &self.kind else { return Vec::new() };
        let first = step(self.offset, self.strides[0], rows.start);
        number.read(self.bytes, first, self.strides[0], rows.len())
    }

    /// The text in `rows` of an array of one axis, as UTF-8. Numbers have none.
    pub fn words(&self, rows: Range<usize>) -> Words {
        let mut words = Words::default();
        if let Kind::Text(text) = self.kind {
            for row in rows {
                text.read(&self.bytes[step(self.offset, self.strides[0], row)..], &mut words.bytes);
                words.ends.push(words.bytes.len());
            }
        }
        words
    }

    /// What `convert` makes of the first `N` numbers in each row of an array of two axes.
    pub fn map_rows<const N: usize, T: bytemuck::Zeroable + Send>(
        &self,
        convert: impl Fn([f64; N]) -> T + Sync,
    ) -> Vec<T> {
        let mut all = crate::memory::zeroed(self.shape[0]);
        parallel::each(all.chunks_mut(parallel::RUN).enumerate(), |(run, entries)| {
            let first = run * parallel::RUN;
            let columns: [_; N] = std::array::from_fn(|at| self.column(at).numbers(first..first + entries.len()));
            for (row, entry) in entries.iter_mut().enumerate() {
                *entry = convert(std::array::from_fn(|at| columns[at][row]));
            }
        });
        all
    }

    /// The numbers of an array of two axes, row by row, which must each count one of `count` `things`.
    pub fn indices(&self, count: usize, things: &str) -> Result<Vec<u32>> {
        let width = self.shape[1];
        let mut all = crate::memory::zeroed(self.shape[0] * width);
        parallel::try_each(all.chunks_mut(parallel::RUN * width).enumerate(), |(run, entries)| {
            let rows = run * parallel::RUN..run * parallel::RUN + entries.len() / width;
            for column in 0..width {
                for (row, value) in self.column(column).numbers(rows.clone()).into_iter().enumerate() {
                    let index = value as u32;
                    if f64::from(index) != value || index as usize >= count {
                        let row = rows.start + row;
                        let message =
                            format!("row {row} of `{}` names {value}, and there are {count} {things}", self.name);
                        return Err(Error::new(message).help("count them from 0"));
                    }
                    entries[row * width + column] = index;
                }
            }
            Ok(())
        })?;
        Ok(all)
    }
}

/// A run of texts.
#[derive(Default)]
pub(super) struct Words {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Words {
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| self.bytes[start..end].trim_ascii())
    }
}

#[inline]
fn step(start: usize, stride: isize, count: usize) -> usize {
    start.wrapping_add_signed(stride.wrapping_mul(count as isize))
}

fn lies_within_bytes(array: &Array, element_size: usize) -> bool {
    let mut lowest = array.offset as i128;
    let mut highest = lowest;
    for (&length, &stride) in array.shape.iter().zip(&array.strides) {
        let span = (length as i128 - 1) * stride as i128;
        lowest = lowest.saturating_add(span.min(0));
        highest = highest.saturating_add(span.max(0));
    }
    let fits = lowest >= 0 && highest <= array.bytes().len() as i128 - element_size as i128;
    array.shape.len() == array.strides.len() && (fits || array.shape.contains(&0))
}
