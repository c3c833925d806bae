//! Particle and molecule files.

mod builder;
mod cell;
mod dcd;
mod elements;
mod frame;
mod gro;
mod headings;
mod labels;
mod lammps;
mod layout;
mod mmcif;
mod molecule;
mod npy;
mod pdb;
mod psf;
mod reader;
pub(super) mod recognise;
mod table;
mod topology;
mod trajectory;
mod xtc;
mod xyz;

pub use elements::SYMBOLS;
pub use frame::{Assembly, AssemblyUnit, Cell, Column, Frame, Labels, Wanted};
pub use trajectory::Trajectory;
