//! Particle and molecule files.

mod builder;
mod cell;
pub(super) mod colors;
mod crystal_cif;
mod cube;
mod dcd;
mod elements;
mod frame;
mod frame_file;
mod grid;
mod gro;
mod gsd;
mod headings;
mod hints;
mod labels;
mod lammps;
mod lammps_data;
mod layout;
mod masses;
mod memory;
mod mmcif;
mod molecule;
mod moment;
mod npy;
mod numbers;
mod pdb;
pub(super) mod ply;
mod proteins;
mod psf;
mod reader;
pub(super) mod recognise;
pub(crate) mod residues;
mod sdf;
pub(crate) mod series;
pub(super) mod table;
mod topology;
mod trajectory;
mod units;
pub(super) mod vasp;
mod xtc;
pub(super) mod xyz;

pub use elements::SYMBOLS;
pub(crate) use elements::{UNKNOWN, VIRTUAL, symbol};
pub(crate) use frame::is_alias;
pub use frame::{Assembly, AssemblyUnit, Cell, ColorScale, Column, Frame, Labels, Paired, Wanted};
pub use grid::Grid;
pub(crate) use grid::value_range;
pub use proteins::{Proteins, ResidueId, Segment, Structure};
pub(super) use reader::ParticleFormat;
pub use trajectory::Trajectory;

use super::Format;
use crate::{Notice, Result, scene::Particles};

/// Stands among the orders of bonds for an aromatic one.
pub(crate) const AROMATIC: u8 = 4;

/// Every format of particles. Of two whose signs show at one place, the earlier is taken.
pub(super) const FORMATS: &[Format] = &[
    lammps::FORMAT,
    lammps_data::FORMAT,
    crystal_cif::FORMAT,
    mmcif::FORMAT,
    pdb::FORMAT,
    gro::FORMAT,
    cube::FORMAT,
    xyz::FORMAT,
    vasp::POSCAR,
    vasp::XDATCAR,
    vasp::CHGCAR,
    npy::FORMAT,
    xtc::FORMAT,
    dcd::FORMAT,
    gsd::FORMAT,
    sdf::FORMAT,
    ply::FORMAT,
    table::FORMAT,
];

/// The frames of a `[[particles]]` entry, wherever they come from. The methods are those of [`Trajectory`].
pub(crate) trait FrameSource: Send {
    fn frame_count(&mut self) -> Result<usize>;
    fn frame(&mut self, index: usize, wanted: &Wanted) -> Result<Frame>;
    fn take_notices(&mut self) -> Vec<Notice>;
}

/// Whether two tables take their frames from one file in the same way.
pub(crate) fn are_read_alike(a: &Particles, b: &Particles) -> bool {
    let source = |given: &Particles| (given.file.clone(), given.topology.clone(), hints::Hints::of_table(given));
    a.data.is_none() && b.data.is_none() && source(a) == source(b)
}

/// Opens the file or the data of `given`, to be read as its keys say.
pub(crate) fn open(given: &Particles) -> Result<Box<dyn FrameSource>> {
    Ok(match &given.data {
        Some(data) => Box::new(memory::InMemory::open(data, given)?),
        None => Box::new(Trajectory::of(given)?),
    })
}
