//! The container of GSD: named arrays, and an index of those that each frame has.

use crate::{
    Error, ErrorKind, Result,
    formats::{
        array::dtype::Number,
        input::{Input, Mark},
        text,
    },
};

const MAGIC: [u8; 8] = 0x65DF_65DF_65DF_65DF_u64.to_le_bytes();
const HEADER_BYTES: u64 = 256;
const ENTRY_BYTES: u64 = 32;
/// The list of names is measured in these, and in version 1 each name fills one.
const NAME_BYTES: u64 = 64;
/// NumPy's names for the types 1 to 11, of which the last is text.
const TYPES: [&str; 11] = ["<u1", "<u2", "<u4", "<u8", "<i1", "<i2", "<i4", "<i8", "<f4", "<f8", "<u1"];
/// About how many bytes of an array are in memory at once.
const PIECE: u64 = 1 << 20;

pub(super) fn is_gsd(head: &[u8]) -> bool {
    head.starts_with(&MAGIC)
}

/// Where one array of one frame is.
#[derive(Clone, Copy)]
pub(super) struct Chunk {
    frame: u64,
    pub rows: u64,
    pub width: u32,
    offset: u64,
    name: u16,
    kind: u8,
}

pub(super) struct Index {
    pub names: Vec<String>,
    /// In the order of their frames.
    chunks: Vec<Chunk>,
}

/// The little-endian number that `bytes` are.
fn integer(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

pub(super) fn damaged(fault: impl std::fmt::Display) -> Error {
    Error::new(fault).help("check that the file is not damaged; if it is still being copied, wait")
}

fn bytes_at<'a>(input: &'a mut Input, offset: u64, length: u64, what: &str) -> Result<&'a [u8]> {
    let is_there = input.seek(Mark { offset, lines: 0 })? && input.remaining().is_none_or(|left| left >= length);
    let bytes = if is_there { Some(input.bytes(length as usize)?) } else { None };
    bytes.filter(|bytes| bytes.len() as u64 == length).ok_or_else(|| damaged(format!("the file ends within {what}")))
}

/// The text in `field` before its first zero.
pub(super) fn string(field: &[u8]) -> String {
    text::printable(field.split(|&byte| byte == 0).next().unwrap_or_default())
}

impl Index {
    pub fn read(input: &mut Input) -> Result<Self> {
        let header = bytes_at(input, 0, HEADER_BYTES, "its header")?;
        let [index_offset, capacity, names_offset, name_slots] = [8, 16, 24, 32].map(|at| integer(&header[at..at + 8]));
        let version = integer(&header[46..48]);
        let schema = string(&header[112..176]);
        if version > 2 || schema != "hoomd" {
            return Err(Error::new(format!("this is version {version} of GSD with the schema `{schema}`"))
                .with_kind(ErrorKind::Unsupported)
                .help("versions 1 and 2 with the schema `hoomd` can be read"));
        }
        let list = bytes_at(input, names_offset, name_slots.min(1 << 16) * NAME_BYTES, "its list of names")?;
        let names: Vec<String> = match version {
            2 => list.split(|&byte| byte == 0).map(string).take_while(|name| !name.is_empty()).collect(),
            _ => list.chunks(NAME_BYTES as usize).map(string).take_while(|name| !name.is_empty()).collect(),
        };
        let mut index = Self { names, chunks: Vec::new() };
        for at in 0..capacity {
            let entry = bytes_at(input, index_offset.saturating_add(at * ENTRY_BYTES), ENTRY_BYTES, "its index")?;
            let chunk = Chunk {
                frame: integer(&entry[..8]),
                rows: integer(&entry[8..16]),
                offset: integer(&entry[16..24]),
                width: integer(&entry[24..28]) as u32,
                name: integer(&entry[28..30]) as u16,
                kind: entry[30],
            };
            if chunk.offset == 0 {
                break;
            }
            let is_in_order = (index.frame_count().saturating_sub(1)..capacity).contains(&chunk.frame);
            if !is_in_order || chunk.width == 0 || chunk.length().is_none() {
                return Err(damaged(format!("entry {at} of the index is wrong")));
            }
            index.chunks.push(chunk);
        }
        // Each frame has had an entry's room, which bounds the time to count them.
        bytes_at(input, index_offset.saturating_add(index.frame_count().saturating_mul(ENTRY_BYTES)), 0, "its index")?;
        Ok(index)
    }

    pub fn frame_count(&self) -> u64 {
        self.chunks.last().map_or(0, |last| last.frame + 1)
    }

    fn of_frame(&self, frame: u64) -> &[Chunk] {
        let rest = &self.chunks[self.chunks.partition_point(|chunk| chunk.frame < frame)..];
        &rest[..rest.partition_point(|chunk| chunk.frame == frame)]
    }

    /// The byte after the last array of `frame`.
    pub fn end_of(&self, frame: u64) -> u64 {
        let end = |chunk: &Chunk| chunk.offset.saturating_add(chunk.length().unwrap_or(0));
        self.of_frame(frame).iter().map(end).max().unwrap_or(0)
    }

    /// The array `name`, if `frame` itself has one.
    pub fn find(&self, frame: u64, name: &str) -> Option<Chunk> {
        let is_named = |chunk: &&Chunk| self.names.get(usize::from(chunk.name)).is_some_and(|own| own == name);
        self.of_frame(frame).iter().find(is_named).copied()
    }
}

impl Chunk {
    /// Its type of number and the size of one.
    fn number(&self) -> Option<(Number, usize)> {
        Number::of(TYPES.get(usize::from(self.kind).checked_sub(1)?)?)
    }

    fn length(&self) -> Option<u64> {
        self.rows.checked_mul(u64::from(self.width) * self.number()?.1 as u64)
    }

    /// Its bytes as they are.
    pub fn bytes(self, input: &mut Input) -> Result<&[u8]> {
        bytes_at(input, self.offset, self.length().unwrap_or(0), "an array")
    }

    /// Gives `take` its numbers, some whole rows at a time.
    pub fn read(self, input: &mut Input, take: &mut dyn FnMut(&[f64]) -> Result<()>) -> Result<()> {
        let Some((number, size)) = self.number() else { return Ok(()) };
        let row_bytes = u64::from(self.width) * size as u64;
        let step = (PIECE / row_bytes).max(1);
        for first in (0..self.rows).step_by(step as usize) {
            let length = step.min(self.rows - first) * row_bytes;
            let bytes = bytes_at(input, self.offset.saturating_add(first * row_bytes), length, "an array")?;
            take(&number.read(bytes, 0, size as isize, bytes.len() / size))?;
        }
        Ok(())
    }

    /// Its numbers in every `stride`th place from `first` on.
    pub fn every(self, input: &mut Input, first: usize, stride: usize) -> Result<Vec<f64>> {
        let mut values = Vec::new();
        self.read(input, &mut |numbers| {
            values.extend(numbers.iter().skip(first).step_by(stride));
            Ok(())
        })?;
        Ok(values)
    }
}
