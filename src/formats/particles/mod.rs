//! Particle and molecule files.

mod builder;
mod cell;
pub(super) mod colors;
mod dcd;
mod elements;
mod frame;
mod gro;
mod headings;
mod hints;
mod labels;
mod lammps;
mod layout;
mod masses;
mod mmcif;
mod molecule;
mod npy;
mod pdb;
mod psf;
mod reader;
pub(super) mod recognise;
pub(crate) mod residues;
mod table;
mod topology;
mod trajectory;
mod units;
mod xtc;
mod xyz;

pub use elements::SYMBOLS;
pub(crate) use elements::{UNKNOWN, VIRTUAL, symbol};
pub use frame::{Assembly, AssemblyUnit, Cell, ColorScale, Column, Frame, Labels, Wanted};
pub use trajectory::Trajectory;
