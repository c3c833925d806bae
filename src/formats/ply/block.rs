//! A run of rows in memory, read one property at a time.

use super::header::{Element, Scalar};
use crate::{Error, Result, formats::text};

/// Some rows of an element.
pub(super) enum Block<'a> {
    /// Binary rows of one size, as the file has them.
    Packed(&'a [u8], &'a Layout),
    /// The values of each property, from text or from rows whose size varies.
    Parsed(Vec<Values>),
}

/// Where each property lies in binary rows of one size.
pub(super) struct Layout {
    pub stride: usize,
    pub fields: Vec<Field>,
    big_endian: bool,
}

/// One property in a binary row.
#[derive(Clone, Copy)]
pub(super) struct Field {
    /// Of its first value.
    offset: usize,
    scalar: Scalar,
    length: Option<Scalar>,
    /// How many values it has.
    pub count: usize,
}

/// The values of one property, row after row.
#[derive(Default, Clone)]
pub(super) struct Values {
    pub numbers: Vec<f64>,
    /// For a list, how many of `numbers` each row has.
    pub lengths: Vec<usize>,
}

/// Puts the number at `offset` in each row into a slot. The type is matched once, outside the loop.
#[inline]
fn decode<'a, S>(
    rows: impl Iterator<Item = &'a [u8]>,
    (offset, scalar, big_endian): (usize, Scalar, bool),
    slots: impl Iterator<Item = S>,
    mut put: impl FnMut(S, f64),
) {
    macro_rules! each {
        ($type:ty) => {
            for (row, slot) in rows.zip(slots) {
                let bytes = bytemuck::pod_read_unaligned(&row[offset..offset + size_of::<$type>()]);
                put(
                    slot,
                    if big_endian { <$type>::from_be_bytes(bytes) } else { <$type>::from_le_bytes(bytes) } as f64,
                );
            }
        };
    }
    match scalar {
        Scalar::I8 => each!(i8),
        Scalar::U8 => each!(u8),
        Scalar::I16 => each!(i16),
        Scalar::U16 => each!(u16),
        Scalar::I32 => each!(i32),
        Scalar::U32 => each!(u32),
        Scalar::I64 => each!(i64),
        Scalar::U64 => each!(u64),
        Scalar::F32 => each!(f32),
        Scalar::F64 => each!(f64),
    }
}

/// Finds each property of the binary row that starts `bytes`, and returns the row's size if it is all there.
#[inline]
pub(super) fn walk(element: &Element, bytes: &[u8], big_endian: bool, mut found: impl FnMut(Field)) -> Option<usize> {
    let mut offset = 0;
    for property in &element.properties {
        let mut count = 1;
        if let Some(length) = property.length {
            let prefix = bytes.get(offset..offset + length.size())?;
            decode([prefix].into_iter(), (0, length, big_endian), 0..1, |_, value| count = value as usize);
            offset += length.size();
        }
        let end = count.checked_mul(property.scalar.size())?.checked_add(offset).filter(|&end| end <= bytes.len())?;
        found(Field { offset, scalar: property.scalar, length: property.length, count });
        offset = end;
    }
    Some(offset)
}

impl Layout {
    /// The layout of the row that starts `bytes`.
    pub fn of_row(element: &Element, bytes: &[u8], big_endian: bool) -> Option<Self> {
        let mut fields = Vec::new();
        let stride = walk(element, bytes, big_endian, |field| fields.push(field))?;
        Some(Self { stride, fields, big_endian })
    }

    /// Whether every list in these rows has the length that this layout expects.
    pub fn fits(&self, bytes: &[u8]) -> bool {
        let mut fits = true;
        for field in &self.fields {
            let Some(length) = field.length else { continue };
            let prefix = (field.offset - length.size(), length, self.big_endian);
            let expected = field.count as f64;
            decode(bytes.chunks_exact(self.stride), prefix, 0usize.., |_, count| fits &= count == expected);
        }
        fits
    }

    /// Puts value number `item` of a property of each row into a slot.
    #[inline]
    pub fn fill<S>(
        &self,
        bytes: &[u8],
        (property, item): (usize, usize),
        slots: impl Iterator<Item = S>,
        put: impl FnMut(S, f64),
    ) {
        let Field { offset, scalar, .. } = self.fields[property];
        decode(bytes.chunks_exact(self.stride), (offset + item * scalar.size(), scalar, self.big_endian), slots, put);
    }
}

impl Block<'_> {
    /// Decodes binary rows whose size varies.
    pub fn from_ragged(element: &Element, mut bytes: &[u8], big_endian: bool) -> Self {
        let mut columns = vec![Values::default(); element.properties.len()];
        while !bytes.is_empty() {
            let mut column = columns.iter_mut();
            let size = walk(element, bytes, big_endian, |Field { offset, scalar, length, count }| {
                let Some(values) = column.next() else { return };
                values.lengths.extend(length.map(|_| count));
                let items = bytes[offset..].chunks_exact(scalar.size());
                decode(items, (0, scalar, big_endian), 0..count, |_, value| values.numbers.push(value));
            });
            bytes = &bytes[size.unwrap_or(bytes.len())..];
        }
        Self::Parsed(columns)
    }

    /// Parses a row from each line that is not blank. An error comes with its line, counted within `bytes`.
    pub fn from_text(element: &Element, bytes: &[u8]) -> Result<Self, (Error, u64)> {
        let mut columns = vec![Values::default(); element.properties.len()];
        for (line, number) in bytes.split(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| is_row(line)) {
            parse_row(element, line, &mut columns).map_err(|error| (error, number))?;
        }
        Ok(Self::Parsed(columns))
    }

    /// Puts each row's value of a property that is not a list into a slot.
    #[inline]
    pub fn fill<S>(&self, property: usize, slots: impl IntoIterator<Item = S>, mut put: impl FnMut(S, f64)) {
        match self {
            Self::Packed(bytes, layout) => layout.fill(bytes, (property, 0), slots.into_iter(), put),
            Self::Parsed(columns) => {
                slots.into_iter().zip(&columns[property].numbers).for_each(|(slot, &value)| put(slot, value));
            }
        }
    }

    /// Each row's value of a property that is not a list.
    pub fn column(&self, property: usize) -> Vec<f64> {
        let mut values = Vec::new();
        self.fill(property, 0usize.., |_, value| values.push(value));
        values
    }

    /// Each row's values of a list.
    pub fn lists(&self, property: usize) -> impl Iterator<Item = &[f64]> {
        let (mut numbers, lengths) = match self {
            Self::Parsed(columns) => (&columns[property].numbers[..], &columns[property].lengths[..]),
            Self::Packed(..) => unreachable!("rows with lists are parsed"),
        };
        lengths.iter().filter_map(move |&length| numbers.split_off(..length))
    }
}

/// Whether a line of text holds a row, and is not blank or a comment.
pub(super) fn is_row(line: &[u8]) -> bool {
    !matches!(line.trim_ascii_start(), [] | [b'#', ..] | [b'c', b'o', b'm', ..])
}

fn parse_row(element: &Element, line: &[u8], columns: &mut [Values]) -> Result<()> {
    let mut words = text::words(line);
    for (property, values) in element.properties.iter().zip(columns) {
        let mut next = || match words.next() {
            Some(word) => {
                text::number(word).ok_or_else(|| text::expected(&format!("a number for `{}`", property.name), word))
            }
            None => Err(Error::new(format!("this {} ends before its `{}`", element.name, property.name))
                .help("check the counts and properties in the header")),
        };
        let mut count = 1;
        if property.length.is_some() {
            let length = next()?;
            count = length as usize;
            if count as f64 != length {
                return Err(Error::new(format!("{length} is not a length for the list `{}`", property.name))
                    .help("check the counts in the header"));
            }
            values.lengths.push(count);
        }
        for _ in 0..count {
            values.numbers.push(next()?);
        }
    }
    Ok(())
}
