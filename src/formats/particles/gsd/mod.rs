//! GSD trajectories in the schema of HOOMD-blue.

mod columns;
mod file;
mod shapes;
mod snapshot;

use super::{
    Cell, Frame, Labels, ParticleFormat, Wanted,
    builder::{Builder, MAX_LENGTH, Rows},
    elements::{self, Numbers},
    lammps::tilted_edges,
    reader::{Reader, Request, Step, Stop},
};
use crate::{
    Error, Result,
    formats::{
        Content, Format, Sign,
        input::{Input, Mark},
    },
    limits::{BYTES_PER_SPHERE, check_shapes},
    scene::Axis,
};
use file::{Index, damaged};
use glam::DVec3;
use snapshot::Snapshot;

pub(super) const FORMAT: Format = Format {
    name: "GSD",
    extensions: &["gsd"],
    up: Axis::Z,
    sign: Sign::Magic(file::is_gsd),
    content: Content::Particles(ParticleFormat {
        is_binary: true,
        has_index: true,
        ..ParticleFormat::new(|input, _| Ok(Box::new(Index::read(input)?)))
    }),
};

impl Reader for Index {
    fn next(&mut self, input: &mut Input, request: Request<'_>) -> Step<Frame> {
        let number = request.index as u64;
        // A file may hold only logged values.
        if number >= self.frame_count() || !self.names.iter().any(|name| name == "particles/N") {
            return Err(Stop::End);
        }
        let end = self.end_of(number);
        let is_whole = match input.remaining() {
            Some(left) => end <= input.mark().offset + left,
            None => input.seek(Mark { offset: end, lines: 0 })?,
        };
        if !is_whole {
            return Err(Stop::cut_binary());
        }
        let Some(wanted) = request.wanted else { return Ok(Frame::default()) };
        let snapshot = &mut Snapshot { index: self, input, frame: number };
        let mut frame = positions(snapshot)?;
        frame.step = snapshot.numbers("configuration/step")?.map(|[step]| step as i64);
        // Step 0 is the default, and so is left out.
        frame.step = frame.step.or(self.names.iter().any(|name| name == "configuration/step").then_some(0));
        frame.cell = cell(snapshot)?;
        let types = types(snapshot, frame.spheres.len())?;
        frame.types = Some(types.clone());
        elements::settle(&mut frame, Numbers::Types, request.hints);
        shapes::add(snapshot, &mut frame, &types.indices, wanted, request.notices)?;
        columns::add(snapshot, &mut frame, wanted)?;
        frame.bonds = bonds(snapshot, frame.spheres.len())?;
        frame.has_all_bonds = !frame.bonds.is_empty();
        Ok(frame)
    }
}

fn positions(snapshot: &mut Snapshot<'_>) -> Result<Frame> {
    let count = snapshot.count("particles")?;
    check_shapes(count, BYTES_PER_SPHERE, "particles")?;
    let number = snapshot.frame;
    let Some(chunk) = snapshot.table("particles/position", count, 3)? else {
        // The default position is the origin, where only one particle can be.
        if count > 1 {
            return Err(Error::new(format!("frame {number} has {count} particles, but no positions"))
                .help("write the file with `particles/position` among its dynamic fields"));
        }
        return Ok(Frame { spheres: vec![[0.0; 4]; count as usize], ..Frame::default() });
    };
    let mut builder = Builder::new(&[""; 0], &Wanted::default());
    chunk.read(snapshot.input, &mut |numbers| {
        if let Some(at) = numbers.iter().position(|value| !(-MAX_LENGTH..MAX_LENGTH).contains(value)) {
            let particle = builder.count() as usize + at / 3;
            return Err(Error::new(format!("particle {particle} of frame {number} is not at a finite place"))
                .help("the simulation may have blown up; use an earlier frame"));
        }
        let mut rows = Rows::default();
        rows.spheres = numbers.as_chunks().0.iter().map(|&[x, y, z]| [x, y, z, 0.0]).collect();
        builder.append(rows)
    })?;
    Ok(builder.finish())
}

/// The box, which is centred on zero. Its tilts are fractions of its lengths.
fn cell(snapshot: &mut Snapshot<'_>) -> Result<Option<Cell>> {
    let is_flat = snapshot.numbers("configuration/dimensions")? == Some([2.0]);
    let stated =
        snapshot.numbers("configuration/box")?.filter(|numbers| numbers.iter().all(|it| it.abs() < MAX_LENGTH));
    let Some([x, y, z, xy, xz, yz]) = stated else { return Ok(None) };
    let edges = tilted_edges(DVec3::new(x, y, z), [xy * y, xz * z, yz * z]);
    Ok(Cell::of_any_dimension(edges.iter().sum::<DVec3>() / -2.0, edges, [true, true, !is_flat]))
}

/// The types of `count` particles, with every name that the file lists.
fn types(snapshot: &mut Snapshot<'_>, count: usize) -> Result<Labels> {
    let mut names = snapshot.strings("particles/types")?;
    if names.is_empty() {
        names.push("A".into());
    }
    let indices: Vec<u32> = match snapshot.table("particles/typeid", count as u64, 1)? {
        Some(chunk) => chunk.every(snapshot.input, 0, 1)?.into_iter().map(|index| index as u32).collect(),
        None => vec![0; count],
    };
    match indices.iter().find(|&&index| index as usize >= names.len()) {
        Some(index) => Err(Error::new(format!("frame {} has the typeid {index}, which has no name", snapshot.frame))
            .help("list every type in `particles.types` when the file is written")),
        None => Ok(Labels { names, indices }),
    }
}

fn bonds(snapshot: &mut Snapshot<'_>, particles: usize) -> Result<Vec<[u32; 2]>> {
    let count = snapshot.count("bonds")?;
    let number = snapshot.frame;
    let mut bonds = Vec::new();
    let Some(chunk) = snapshot.table("bonds/group", count, 2)? else { return Ok(bonds) };
    chunk.read(snapshot.input, &mut |ends| {
        if let Some(end) = ends.iter().find(|end| !(0.0..particles as f64).contains(end)) {
            return Err(damaged(format!("a bond of frame {number} names particle {end}, and there are {particles}")));
        }
        let pairs = ends.as_chunks().0.iter().map(|pair: &[f64; 2]| pair.map(|end| end as u32));
        bonds.extend(pairs.filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]));
        Ok(())
    })?;
    Ok(bonds)
}
