//! Particle and molecule files.

mod frame;

pub use frame::{Assembly, AssemblyUnit, Cell, Column, Frame, Labels};
