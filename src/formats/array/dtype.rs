//! The types of NumPy's elements: a number, text, or a record of named numbers.

use super::step;
use half::f16;

/// The most numbers in a record, and its greatest size.
const MAX_COLUMNS: usize = 1 << 8;
const MAX_RECORD_BYTES: usize = 1 << 12;

/// Converts `count` numbers that lie `stride` bytes apart, from the byte `first` on.
type Decode = fn(bytes: &[u8], first: usize, stride: isize, count: usize) -> Vec<f64>;

/// One number of a row.
#[derive(Clone)]
pub(crate) struct Number {
    /// Empty unless it is in a record.
    pub name: String,
    /// The bytes before it in the row.
    pub offset: usize,
    decode: Decode,
}

/// Text of a fixed size, filled up with zeros.
#[derive(Clone, Copy)]
pub(crate) struct Text {
    pub size: usize,
    /// Reads one character of UTF-32, unless the text is bytes.
    decode: Option<fn([u8; 4]) -> u32>,
}

impl Number {
    /// The number that NumPy calls `kind`, such as `<f8`, and its size.
    pub fn of(kind: &str) -> Option<(Self, usize)> {
        decoder(kind).map(|(size, decode)| (Self { name: String::new(), offset: 0, decode }, size))
    }

    /// The same, `bytes` later in the row.
    pub fn shifted(&self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes, ..self.clone() }
    }

    /// Its values in `count` rows that lie `stride` bytes apart, from the byte `first` on.
    pub fn read(&self, bytes: &[u8], first: usize, stride: isize, count: usize) -> Vec<f64> {
        (self.decode)(bytes, first.wrapping_add(self.offset), stride, count)
    }
}

impl Text {
    /// The text that NumPy calls `kind`, such as `<U3`.
    pub fn of(kind: &str) -> Option<Self> {
        let length = kind.get(2..)?.parse::<u32>().ok()? as usize;
        match kind.get(..2)?.as_bytes() {
            [_, b'S'] => Some(Self { size: length, decode: None }),
            b">U" => Some(Self { size: 4 * length, decode: Some(u32::from_be_bytes) }),
            [_, b'U'] => Some(Self { size: 4 * length, decode: Some(u32::from_le_bytes) }),
            _ => None,
        }
    }

    /// Appends the text at the start of `bytes` to `utf8`.
    pub fn read(self, bytes: &[u8], utf8: &mut Vec<u8>) {
        let bytes = &bytes[..self.size];
        let Some(decode) = self.decode else { return utf8.extend(bytes.iter().take_while(|&&byte| byte != 0)) };
        for code in bytes.as_chunks().0.iter().map(|&code| decode(code)).take_while(|&code| code != 0) {
            let letter = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
            utf8.extend(letter.encode_utf8(&mut [0; 4]).bytes());
        }
    }
}

/// The numbers in one element and its size in bytes, from the text after `'descr':` with its spaces removed.
pub(crate) fn parse(description: &str) -> Option<(Vec<Number>, usize)> {
    let Some(mut rest) = description.strip_prefix('[') else {
        return Number::of(quoted(description)?.0).map(|(number, size)| (vec![number], size));
    };
    let mut numbers = Vec::new();
    let mut offset = 0;
    // Each field is `('name','<f4')`, or `('name','<f4',(3,))` for a vector.
    while !rest.starts_with(']') {
        let (name, after) = quoted(rest.strip_prefix('(')?)?;
        let (kind, after) = quoted(after.strip_prefix(',')?)?;
        let (count, after) = match after.strip_prefix(",(") {
            Some(shape) => shape.split_once(",)")?,
            None => ("1", after),
        };
        let count = count.parse().ok().filter(|&count: &usize| count <= MAX_COLUMNS - numbers.len())?;
        let size = match decoder(kind) {
            Some((size, decode)) => {
                let name = |at| if count == 1 { name.to_owned() } else { format!("{name}_{at}") };
                numbers.extend((0..count).map(|at| Number { name: name(at), offset: offset + at * size, decode }));
                size
            }
            None => unread_size(kind)?,
        };
        offset += count * size;
        rest = after.strip_prefix(')')?.trim_start_matches(',');
    }
    (offset <= MAX_RECORD_BYTES).then_some((numbers, offset))
}

fn quoted(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('\'')?.split_once('\'')
}

/// The size of text or padding, which is passed over.
fn unread_size(kind: &str) -> Option<usize> {
    let length = usize::from(kind.get(2..)?.parse::<u8>().ok()?);
    match kind.get(1..2)? {
        "U" => Some(4 * length),
        "S" | "V" => Some(length),
        _ => None,
    }
}

/// The size and conversion of the numbers that NumPy calls `kind`, such as `<f8`.
fn decoder(kind: &str) -> Option<(usize, Decode)> {
    macro_rules! among {
        ($($name:literal: $type:ty => $widen:expr),*) => {
            match kind.split_at_checked(1)? {
                $(
                    (">", $name) => Some((size_of::<$type>(), |bytes, first, stride, count| {
                        each(bytes, first, stride, count, <$type>::from_be_bytes, $widen)
                    })),
                    (_, $name) => Some((size_of::<$type>(), |bytes, first, stride, count| {
                        each(bytes, first, stride, count, <$type>::from_le_bytes, $widen)
                    })),
                )*
                _ => None,
            }
        };
    }
    among!(
        "f2": f16 => f64::from, "f4": f32 => f64::from, "f8": f64 => f64::from, "b1": u8 => f64::from,
        "i1": i8 => f64::from, "i2": i16 => f64::from, "i4": i32 => f64::from, "i8": i64 => |it| it as f64,
        "u1": u8 => f64::from, "u2": u16 => f64::from, "u4": u32 => f64::from, "u8": u64 => |it| it as f64
    )
}

fn each<const N: usize, T>(
    bytes: &[u8],
    first: usize,
    stride: isize,
    count: usize,
    read: impl Fn([u8; N]) -> T,
    widen: impl Fn(T) -> f64,
) -> Vec<f64> {
    let number = |row| bytes[step(first, stride, row)..].first_chunk().map_or(f64::NAN, |&bytes| widen(read(bytes)));
    (0..count).map(number).collect()
}
