//! XTC trajectories: positions on an integer grid, packed as steps from one atom to the next.

use super::{
    Cell, Frame, ParticleFormat,
    builder::Builder,
    gro::ANGSTROMS_PER_NM,
    moment::as_decimal,
    reader::{Reader, Request, Step, Stop, exactly, find_bytes, pass},
};
use crate::{
    Error, Result,
    formats::{Content, Format, Sign, input::Input},
    limits::{BYTES_PER_SPHERE, check_shapes},
    memory,
    scene::Axis,
};
use glam::DVec3;
use std::array;

pub(super) const FORMAT: Format = Format {
    name: "XTC",
    extensions: &["xtc"],
    up: Axis::Z,
    sign: Sign::Magic(is_xtc),
    content: Content::Particles(ParticleFormat {
        is_binary: true,
        needs_topology: true,
        ..ParticleFormat::new(|_, _| Ok(Box::new(Xtc)))
    }),
};

const MAGIC: u32 = 1995;
/// Marks a frame whose length in bytes takes 64 bits.
const LONG_MAGIC: u32 = 2023;
/// Frames of so few atoms are not compressed.
const MAX_PLAIN_ATOMS: u64 = 9;
/// The range of a step along one axis, when three steps take 9, 10, ... 72 bits. The odd values are the format's.
const RANGES: [u32; 64] = [
    8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 101, 128, 161, 203, 256, 322, 406, 512, 645, 812, 1024, 1290, 1625,
    2048, 2580, 3250, 4096, 5060, 6501, 8192, 10321, 13003, 16384, 20642, 26007, 32768, 41285, 52015, 65536, 82570,
    104031, 131072, 165140, 208063, 262144, 330280, 416127, 524287, 660561, 832255, 1048576, 1321122, 1664510, 2097152,
    2642245, 3329021, 4194304, 5284491, 6658042, 8388607, 10568983, 13316085, 16777216,
];
const LEAST_STEP_BITS: u32 = 9;

/// Whether a file that starts with `head` is XTC.
pub(super) fn is_xtc(head: &[u8]) -> bool {
    head.first_chunk().is_some_and(|&bytes| [MAGIC, LONG_MAGIC].contains(&u32::from_be_bytes(bytes)))
}

/// An XTC file being read.
pub(super) struct Xtc;

impl Reader for Xtc {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        let start = input.mark();
        let frame = read(input, request)?;
        let end = input.mark();
        let following = input.peek(4)?;
        if !following.is_empty() && !is_xtc(following) {
            // Either the next frame has started within this one, or the damage comes after it.
            if input.seek(start)? && self.find_next(input)? && input.mark().offset < end.offset {
                return Err(Error::new(format!("the frame at byte {} is torn", start.offset)).into());
            }
            input.seek(end)?;
        }
        Ok(frame)
    }

    fn find_next(&mut self, input: &mut Input) -> Result<bool> {
        // Both magic numbers start with these bytes, and a header gives its count of atoms twice.
        while input.skip_bytes(1)? && find_bytes(input, &MAGIC.to_be_bytes()[..3])? {
            let head = input.peek(56)?;
            if head.len() == 56 && is_xtc(head) && head[4..8] == head[52..] && head[4..8] != [0; 4] {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn read(input: &mut Input, request: Request<'_>) -> Step<Frame> {
    if input.peek(1)?.is_empty() {
        return Err(Stop::End);
    }
    let offset = input.mark().offset;
    let damaged = || {
        Error::new(format!("frame {}, at byte {offset}, is damaged", request.index))
            .help("`gmx check` tells more; the frames before it can be rendered")
    };
    let [magic, atoms, step, time, edges @ .., atoms_again] = words::<14>(input)?;
    if ![MAGIC, LONG_MAGIC].contains(&magic) || atoms != atoms_again {
        return Err(damaged().into());
    }
    let atoms = u64::from(atoms);
    let real = |word: u32| f64::from(f32::from_bits(word)) * ANGSTROMS_PER_NM;
    let spheres = if atoms <= MAX_PLAIN_ATOMS {
        let atom = |[x, y, z]: [u32; 3]| [x, y, z, 0].map(|word| real(word) as f32);
        (0..atoms).map(|_| words(input).map(atom)).collect::<Step<_>>()?
    } else {
        let [precision, corners @ .., step_bits, length] = words::<9>(input)?;
        let mut length = u64::from(length);
        if magic == LONG_MAGIC {
            length = length << 32 | u64::from(words::<1>(input)?[0]);
        }
        // An atom takes from 2 to 102 bits.
        if !(atoms / 4..=atoms * 13 + 4).contains(&length) {
            return Err(damaged().into());
        }
        if request.wanted.is_none() {
            return pass(input, length.next_multiple_of(4));
        }
        check_shapes(atoms, BYTES_PER_SPHERE, "atoms")?;
        let bits = Bits { bytes: exactly(input, length.next_multiple_of(4))?, held: 0, count: 0 };
        let scale = ANGSTROMS_PER_NM / f64::from(f32::from_bits(precision));
        let corners = corners.map(|word| i64::from(word.cast_signed()));
        unpack(bits, atoms as usize, corners, step_bits, scale).ok_or_else(damaged)?
    };
    let cell = Cell::of_molecules([0, 3, 6].map(|row| DVec3::from(array::from_fn(|axis| real(edges[row + axis])))));
    let time = Some((as_decimal(f32::from_bits(time)), Some("ps")));
    Ok(Frame { cell, step: Some(step.into()), time, ..Builder::of_atoms(spheres, request.index)? })
}

fn words<const N: usize>(input: &mut Input) -> Step<[u32; N]> {
    let words = exactly(input, 4 * N as u64)?.as_chunks().0;
    Ok(array::from_fn(|index| u32::from_be_bytes(words[index])))
}

/// The atoms of a frame whose grid has the lowest and highest `corners`; `None` if the bits make no sense.
fn unpack(
    mut bits: Bits<'_>,
    atoms: usize,
    corners: [i64; 6],
    mut step_bits: u32,
    scale: f64,
) -> Option<Vec<[f32; 4]>> {
    let size = |axis: usize| u32::try_from(corners[axis + 3] - corners[axis] + 1).ok().filter(|&size| size > 0);
    let sizes = [size(0)?, size(1)?, size(2)?];
    let is_wide = sizes.iter().any(|&size| size >= 1 << 24);
    let whole_bits = sizes.iter().map(|&size| u128::from(size)).product::<u128>().ilog2() + 1;
    let sphere = |[x, y, z]: [i64; 3]| [x, y, z, 0].map(|value| (value as f64 * scale) as f32);
    let mut spheres = memory::with_capacity(atoms);
    let mut run = 0;
    while spheres.len() < atoms {
        let whole = if is_wide {
            let [x, y, z] = sizes.map(|size| bits.take(size.ilog2() + 1));
            [x?, y?, z?]
        } else {
            bits.three(whole_bits, sizes)?
        };
        let mut position: [i64; 3] = array::from_fn(|axis| corners[axis] + whole[axis] as i64);
        // The number of steps that follow stays as it was, unless a flag says otherwise.
        let mut change = 1;
        if bits.take(1)? == 1 {
            let code = bits.take(5)? as u32;
            run = code / 3;
            change = code % 3;
        }
        let first = spheres.len();
        spheres.push(sphere(position));
        for _ in 0..run {
            let range = *RANGES.get(step_bits.checked_sub(LEAST_STEP_BITS)? as usize)?;
            let step = bits.three(step_bits, [range; 3])?;
            position = array::from_fn(|axis| position[axis] + step[axis] as i64 - i64::from(range / 2));
            spheres.push(sphere(position));
        }
        // The first two are stored swapped, which packs water better.
        if run > 0 {
            spheres.swap(first, first + 1);
        }
        step_bits = step_bits.checked_add(change)?.checked_sub(1)?;
    }
    (spheres.len() == atoms).then_some(spheres)
}

/// A stream of bits, highest first.
struct Bits<'a> {
    bytes: &'a [u8],
    /// The next bits are the lowest `count` of these.
    held: u64,
    count: u32,
}

impl Bits<'_> {
    /// The next `count` bits, at most 32.
    #[inline]
    fn take(&mut self, count: u32) -> Option<u64> {
        if self.count < count {
            let (&word, rest) = self.bytes.split_first_chunk()?;
            self.held = self.held << 32 | u64::from(u32::from_be_bytes(word));
            self.bytes = rest;
            self.count += 32;
        }
        self.count -= count;
        Some(self.held >> self.count & ((1 << count) - 1))
    }

    /// Three digits in the mixed radix `sizes`, from a number of `count` bits whose lowest byte comes first.
    #[inline]
    fn three(&mut self, count: u32, sizes: [u32; 3]) -> Option<[u64; 3]> {
        let mut number = 0;
        for shift in (0..count).step_by(8) {
            number |= u128::from(self.take((count - shift).min(8))?) << shift;
        }
        let [_, y, z] = sizes.map(u64::from);
        let (rest, last) = match u64::try_from(number) {
            Ok(number) => (number / z, number % z),
            Err(_) => (u64::try_from(number / u128::from(z)).ok()?, (number % u128::from(z)) as u64),
        };
        (rest / y < u64::from(sizes[0])).then_some([rest / y, rest % y, last])
    }
}
