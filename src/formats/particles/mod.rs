//! Particle and molecule files.

mod elements;
mod frame;
mod trajectory;

pub use elements::SYMBOLS;
pub use frame::{Assembly, AssemblyUnit, Cell, Column, Frame, Labels, Wanted};
pub use trajectory::Trajectory;
