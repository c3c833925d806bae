//! DCD trajectories: Fortran records in either byte order.

use super::{
    Cell, Frame, ParticleFormat,
    builder::Builder,
    moment::as_decimal,
    reader::{Reader, Request, Step, Stop, exactly, find_bytes, pass},
};
use crate::{
    Error, Result,
    formats::{Content, Format, Sign, input::Input, text},
    limits::{BYTES_PER_SPHERE, check_shapes},
    math::to_digits,
    scene::Axis,
};
use glam::DVec3;

pub(super) const FORMAT: Format = Format {
    name: "DCD",
    extensions: &["dcd"],
    up: Axis::Z,
    sign: Sign::Magic(|head| Records::of(head).is_some()),
    content: Content::Particles(ParticleFormat {
        is_binary: true,
        needs_topology: true,
        counts_frames: true,
        ..ParticleFormat::new(|input, _| Ok(Box::new(Dcd::open(input)?)))
    }),
};

const HEADER_BYTES: u64 = 84;
const CELL_BYTES: u64 = 48;
const MAX_TITLE_BYTES: u64 = 1 << 24;
/// CHARMM's unit of time, which NAMD and OpenMM also write.
const PS_PER_AKMA: f64 = 0.048_888_21;

/// How a file frames its records: each has its length before and after it.
#[derive(Clone, Copy)]
pub(super) struct Records {
    is_big_endian: bool,
    /// The size of a length: 4, or 8 from some compilers.
    marker: usize,
}

/// A DCD file being read. The count of frames in its header is often stale, so it is not used.
pub(super) struct Dcd {
    records: Records,
    atoms: usize,
    has_cell: bool,
    has_fourth_axis: bool,
    /// The atoms that move, if some are fixed. Frames after the first hold only these.
    free: Option<Vec<u32>>,
    /// The first frame, if some atoms are fixed.
    first: Vec<[f32; 4]>,
    clock: Option<Clock>,
}

/// When the frames were saved.
struct Clock {
    first_step: i64,
    steps_per_frame: i64,
    /// The length of a step, and its unit if that is known.
    time_step: Option<(f64, Option<&'static str>)>,
}

impl Clock {
    /// Nothing if the `title` is that of a program that converts trajectories, and makes these numbers up.
    fn new(first_step: u64, steps_per_frame: u64, time_step: f64, title: &[u8]) -> Option<Self> {
        let is_made_up = steps_per_frame == 0 || text::holds(title, "dcd plugin") && time_step == 1.0;
        let (length, unit) = match text::holds(title, "lammps") {
            true => (as_decimal(time_step as f32), None),
            // Programs differ in the last digits of the unit.
            false => (to_digits(time_step * PS_PER_AKMA, 5), Some("ps")),
        };
        (!is_made_up).then_some(Self {
            first_step: first_step as i64,
            steps_per_frame: steps_per_frame as i64,
            time_step: length.is_normal().then_some((length, unit)),
        })
    }

    fn stamp(&self, frame: &mut Frame, index: usize) {
        let step = self.steps_per_frame.saturating_mul(index as i64).saturating_add(self.first_step);
        frame.step = Some(step);
        frame.time = self.time_step.map(|(length, unit)| (step as f64 * length, unit));
    }
}

impl Records {
    /// The framing of a DCD file that starts with `head`.
    pub fn of(head: &[u8]) -> Option<Self> {
        let all = [false, true].map(|is_big_endian| [4, 8].map(|marker| Self { is_big_endian, marker }));
        all.into_iter().flatten().find(|records| {
            matches!(head.get(records.marker..records.marker + 4), Some(b"CORD" | b"VELD"))
                && records.integer(&head[..records.marker]) == HEADER_BYTES
        })
    }

    #[inline]
    fn integer(self, bytes: &[u8]) -> u64 {
        let shift = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, shift) } else { bytes.iter().rfold(0, shift) }
    }

    /// The bytes in the file of a record of `length`.
    fn span(self, length: u64) -> u64 {
        length + 2 * self.marker as u64
    }

    /// The next record, which must have `length` bytes.
    fn read(self, input: &mut Input, length: u64) -> Step<&[u8]> {
        let offset = input.mark().offset;
        let (before, rest) = exactly(input, self.span(length))?.split_at(self.marker);
        let (record, after) = rest.split_at(length as usize);
        if self.integer(before) != length || before != after {
            let error = Error::new(format!("expected a record of {length} bytes at byte {offset}"));
            return Err(error.help("check that the file is not damaged").into());
        }
        Ok(record)
    }
}

impl Dcd {
    /// Reads the header.
    pub fn open(input: &mut Input) -> Result<Self> {
        Self::header(input).map_err(|stop| match stop {
            Stop::Bad(error) => error,
            _ => Error::new("the file ends within its header"),
        })
    }

    /// The length of each record of a frame, if an axis takes `axis` bytes.
    fn lengths(&self, axis: u64) -> Vec<u64> {
        let axes = std::iter::repeat_n(axis, 3 + usize::from(self.has_fourth_axis));
        self.has_cell.then_some(CELL_BYTES).into_iter().chain(axes).collect()
    }

    fn header(input: &mut Input) -> Step<Self> {
        let records = Records::of(input.peek(12)?).ok_or_else(|| Error::new("this is not a DCD file"))?;
        let (kind, controls) = records.read(input, HEADER_BYTES)?.split_at(4);
        if kind == b"VELD" {
            return Err(Error::new("this DCD file holds velocities").help("use the file of coordinates").into());
        }
        let control = |index: usize| records.integer(&controls[4 * index..][..4]);
        // X-PLOR keeps a time step where CHARMM keeps these flags.
        let is_charmm = control(19) != 0;
        let fixed = control(8);
        let has_cell = is_charmm && control(10) != 0;
        let has_fourth_axis = is_charmm && control(11) == 1;
        let [first_step, steps_per_frame] = [1, 2].map(control);
        let time_step = match is_charmm {
            true => f32::from_bits(control(9) as u32).into(),
            false => f64::from_bits(records.integer(&controls[36..44])),
        };
        let title = records.integer(input.peek(records.marker)?);
        let clock =
            Clock::new(first_step, steps_per_frame, time_step, records.read(input, title.min(MAX_TITLE_BYTES))?);
        let atoms = records.integer(records.read(input, 4)?);
        check_shapes(atoms, BYTES_PER_SPHERE, "atoms")?;
        if fixed >= atoms {
            return Err(Error::new(format!("the header states {atoms} atoms, with {fixed} of them fixed")).into());
        }
        let mut free = None;
        if fixed > 0 {
            let numbers = records.read(input, 4 * (atoms - fixed))?.chunks(4).map(|bytes| records.integer(bytes));
            let indices = numbers.map(|number| (1..=atoms).contains(&number).then(|| number as u32 - 1));
            let wrong = || Error::new(format!("the list of free atoms has a number outside 1 to {atoms}"));
            free = Some(indices.collect::<Option<_>>().ok_or_else(wrong)?);
        }
        Ok(Self { records, atoms: atoms as usize, has_cell, has_fourth_axis, free, first: Vec::new(), clock })
    }
}

impl Reader for Dcd {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        if input.peek(1)?.is_empty() {
            return Err(Stop::End);
        }
        let records = self.records;
        let moving = self.free.as_ref().filter(|_| request.index > 0);
        let length = 4 * moving.map_or(self.atoms, Vec::len) as u64;
        let is_reference = self.free.is_some() && request.index == 0;
        if request.wanted.is_none() && !is_reference {
            let lengths = self.lengths(length);
            let bytes = lengths.iter().map(|&length| records.span(length)).sum();
            // A torn frame leaves the rest of the file out of step.
            if input.remaining().is_some_and(|remaining| remaining % bytes == 0) {
                return pass(input, bytes);
            }
            lengths.into_iter().try_for_each(|length| records.read(input, length).map(drop))?;
            return Ok(Frame::default());
        }
        let mut stated = None;
        if self.has_cell {
            let bytes = records.read(input, CELL_BYTES)?;
            stated = cell(std::array::from_fn(|index| f64::from_bits(records.integer(&bytes[8 * index..][..8]))));
        }
        let mut spheres = if moving.is_some() { self.first.clone() } else { Vec::new() };
        for axis in 0..3 {
            let values = records.read(input, length)?.as_chunks::<4>().0;
            spheres.resize(self.atoms, [0.0; 4]);
            for (index, bytes) in values.iter().enumerate() {
                let atom = moving.map_or(index, |free| free[index] as usize);
                spheres[atom][axis] = f32::from_bits(records.integer(bytes) as u32);
            }
        }
        if self.has_fourth_axis {
            records.read(input, length)?;
        }
        if is_reference {
            self.first.clone_from(&spheres);
        }
        let mut frame = Frame { cell: stated, ..Builder::of_atoms(spheres, request.index)? };
        frame.centre_cell_if_atoms_are();
        if let Some(clock) = &self.clock {
            clock.stamp(&mut frame, request.index);
        }
        Ok(frame)
    }

    fn find_next(&mut self, input: &mut Input) -> Result<bool> {
        let records = self.records;
        let lengths = self.lengths(4 * self.free.as_ref().map_or(self.atoms, Vec::len) as u64);
        let first = if records.is_big_endian {
            lengths[0].to_be_bytes()[8 - records.marker..].to_vec()
        } else {
            lengths[0].to_le_bytes()[..records.marker].to_vec()
        };
        while input.skip_bytes(1)? && find_bytes(input, &first)? {
            let start = input.mark();
            let is_whole = lengths.iter().all(|&length| records.read(input, length).is_ok());
            input.seek(start)?;
            if is_whole {
                return Ok(self.free.is_none() || !self.first.is_empty());
            }
        }
        Ok(false)
    }
}

/// The cell in a record. NAMD stores cosines, its old versions degrees, and CHARMM a symmetric matrix.
fn cell(numbers: [f64; 6]) -> Option<Cell> {
    let [a, gamma, b, beta, alpha, c] = numbers;
    let angles = [alpha, beta, gamma];
    if angles.iter().all(|angle| angle.abs() <= 1.0) {
        Cell::from_cosines([a, b, c], angles)
    } else if angles.iter().all(|angle| (30.0..=150.0).contains(angle)) {
        Cell::from_angles([a, b, c], angles)
    } else {
        Cell::of_molecules([[0, 1, 3], [1, 2, 4], [3, 4, 5]].map(|row| DVec3::from(row.map(|index| numbers[index]))))
    }
}
