//! The types of NumPy's elements: one number, or a record of named ones.

use half::f16;

/// The most numbers in a record, and its greatest size.
const MAX_COLUMNS: usize = 1 << 8;
const MAX_RECORD_BYTES: usize = 1 << 12;

/// Converts the number at the start of every `stride` bytes of a run.
type Decode = fn(run: &[u8], stride: usize) -> Vec<f64>;

/// One number of a row.
#[derive(Clone)]
pub(super) struct Number {
    /// Empty unless it is in a record.
    pub name: String,
    /// The bytes before it in the row.
    pub offset: usize,
    pub decode: Decode,
}

/// The numbers in one element and its size in bytes, from the text after `'descr':` with its spaces removed.
pub(super) fn parse(description: &str) -> Option<(Vec<Number>, usize)> {
    let Some(mut rest) = description.strip_prefix('[') else {
        let (size, decode) = decoder(quoted(description)?.0)?;
        return Some((vec![Number { name: String::new(), offset: 0, decode }], size));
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
                    (">", $name) => Some((size_of::<$type>(), |run, stride| each(run, stride, <$type>::from_be_bytes, $widen))),
                    (_, $name) => Some((size_of::<$type>(), |run, stride| each(run, stride, <$type>::from_le_bytes, $widen))),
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
    run: &[u8],
    stride: usize,
    read: impl Fn([u8; N]) -> T,
    widen: impl Fn(T) -> f64,
) -> Vec<f64> {
    run.chunks(stride).filter_map(<[u8]>::first_chunk).map(|&bytes| widen(read(bytes))).collect()
}
