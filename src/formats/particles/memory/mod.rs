//! The frames of particles in memory.

mod atoms;
mod columns;
mod grid;

use super::{
    Cell, Frame, FrameSource, Trajectory, Wanted,
    builder::BATCH,
    hints::Hints,
    layout::{Layout, Values},
    topology::Topology,
};
use crate::{
    Error, ErrorKind, Notice, Result,
    data::{self, ParticleData, Points},
    formats::array::{Kind, View},
    limits::{BYTES_PER_SPHERE, check_shapes},
    scene::Particles,
};
use columns::Columns;
use glam::DVec3;

/// What stands for the file of a `[[particles]]` entry.
pub(crate) struct InMemory {
    data: ParticleData,
    count: usize,
    hints: Hints,
    /// Whether a key asks for an isosurface.
    has_level: bool,
    topology: Option<Topology>,
    notices: Vec<Notice>,
}

impl InMemory {
    /// Checks the shapes of the arrays, and reads next to none of their numbers.
    pub fn open(data: &ParticleData, given: &Particles) -> Result<Self> {
        let hints = Hints::of_table(given);
        if !matches!(data, ParticleData::Files(_)) {
            hints.refuse_merge_models()?;
        }
        let has_level = given.isosurface.first_given().is_some();
        let as_grid =
            if let ParticleData::Points(points) = data { grid::reinterpreted(points, has_level) } else { None };
        let data = as_grid.map_or_else(|| data.clone(), ParticleData::from);
        let count = match &data {
            ParticleData::Points(points) if points.is_bare_grid() => 1,
            ParticleData::Points(points) => {
                let columns = Columns::of(points, 0, &hints).map_err(|error| error.or_kind(ErrorKind::Data))?;
                if columns.rows == 0 { 0 } else { columns.frames }
            }
            ParticleData::Frames(frames) => frames.count,
            ParticleData::Files(files) => files.len(),
        };
        if count == 0 {
            return Err(Error::new("there are no particles").with_kind(ErrorKind::Data));
        }
        let topology = given.topology.as_deref().map(Topology::open).transpose()?;
        Ok(Self { data, count, hints, has_level, topology, notices: Vec::new() })
    }

    fn read(&mut self, index: usize, wanted: &Wanted) -> Result<Frame> {
        if index >= self.count {
            return Err(Error::new(format!("frame {index} does not exist"))
                .with_kind(ErrorKind::Scene)
                .help(format!("frames count from 0, so the last is {}", self.count - 1)));
        }
        let (mut frame, note) = match &self.data {
            ParticleData::Points(points) => read(points, Some(index), wanted, &self.hints)?,
            ParticleData::Frames(frames) => {
                let points = (frames.frame)(index)?;
                read(&grid::reinterpreted(&points, self.has_level).unwrap_or(points), None, wanted, &self.hints)?
            }
            ParticleData::Files(files) => {
                let topology = self.topology.as_ref().map(Topology::path);
                let mut file = Trajectory::open_with(&files[index], topology, self.hints.clone())?;
                return file.frame(0, wanted).inspect(|_| self.notices.extend(file.take_notices()));
            }
        };
        self.notices.extend(note);
        self.topology.iter_mut().try_for_each(|topology| topology.apply(&mut frame, wanted, None))?;
        Ok(frame)
    }
}

impl FrameSource for InMemory {
    fn frame_count(&mut self) -> Result<usize> {
        Ok(self.count)
    }

    fn frame(&mut self, index: usize, wanted: &Wanted) -> Result<Frame> {
        let is_one_of_many = self.count > 1 && index < self.count;
        self.read(index, wanted).map_err(|error| {
            let error = error.or_kind(ErrorKind::Data);
            if is_one_of_many { error.reworded(|message| format!("frame {index}: {message}")) } else { error }
        })
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }
}

/// The frame at `index` of a stack, or the only one.
fn read(points: &Points, index: Option<usize>, wanted: &Wanted, hints: &Hints) -> Result<(Frame, Option<Notice>)> {
    let (mut frame, note) = if points.is_bare_grid() {
        Default::default()
    } else {
        let columns = Columns::of(points, index.unwrap_or(0), hints)?;
        if index.is_none() && columns.frames != 1 {
            return Err(Error::new(format!("it is a stack of {} frames", columns.frames)).help("give one"));
        }
        particles(points, columns, wanted, hints)?
    };
    frame.step = points.step;
    frame.time = points.picoseconds.filter(|time| time.is_finite()).map(|time| (time, Some("ps")));
    if let Some(given) = &points.cell {
        frame.cell = cell(given)?;
        frame.cell_is_crystal = given.is_crystal;
        if given.may_be_centered {
            frame.centre_cell_if_atoms_are();
        }
    }
    points.grid.iter().try_for_each(|given| grid::add(given, &mut frame))?;
    Ok((frame, note))
}

fn particles(points: &Points, columns: Columns, wanted: &Wanted, hints: &Hints) -> Result<(Frame, Option<Notice>)> {
    let count = columns.rows;
    check_shapes(count as u64, BYTES_PER_SPHERE, "particles")?;
    let (layout, mut builder) = Layout::new(&columns.fields, wanted, hints)?;
    builder.white = builder.white.or(columns.has_byte_colors.then_some(255.0));
    builder.reserve_exactly(count);
    let mut batches = (0..count).step_by(BATCH).map(|first| first..count.min(first + BATCH));
    builder.gather(
        || Ok(batches.next()),
        |batch| {
            let values = |(at, view): (usize, &View)| match layout.uses(at) {
                true if view.is_text() => Values::Text(view.words(batch.clone())),
                true => Values::Numbers(view.numbers(batch.clone())),
                false => Values::Numbers(Vec::new()),
            };
            layout.read_columns(&columns.views.iter().enumerate().map(values).collect::<Vec<_>>(), batch.clone())
        },
    )?;
    let mut frame = layout.finish(builder);
    atoms::settle_elements(&mut frame, points, hints);
    frame.in_angstrom = points.in_angstrom;
    if let Some(pairs) = &points.bonds {
        frame.bonds = bonds(&View::new("bonds", pairs)?, count)?;
        frame.has_all_bonds = points.has_all_bonds;
    }
    Ok((frame, columns.note))
}

fn bonds(pairs: &View, particles: usize) -> Result<Vec<[u32; 2]>> {
    match (&pairs.kind, pairs.shape) {
        (_, [0, ..]) => return Ok(Vec::new()),
        (Kind::Number(_), &[count, 2]) => check_shapes(count as u64, BYTES_PER_SPHERE, "bonds")?,
        _ => return Err(pairs.mismatch("rows of two numbers")),
    }
    let ends = pairs.indices(particles, "particles")?;
    let mut bonds: Vec<_> =
        ends.as_chunks().0.iter().filter(|[a, b]| a != b).map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    bonds.sort_unstable();
    bonds.dedup();
    Ok(bonds)
}

fn cell(given: &data::Cell) -> Result<Option<Cell>> {
    let corner = DVec3::from(given.corner);
    let edges = given.edges.map(DVec3::from);
    if !corner.is_finite() || !edges.iter().all(|edge| edge.is_finite()) {
        return Err(Error::new(format!("the cell has the corner {:?} and the edges {:?}", given.corner, given.edges))
            .help("they must be finite"));
    }
    Ok(Cell::of_any_dimension(corner, edges, given.periodic))
}
