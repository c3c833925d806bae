//! Vectors of lanes, and the few functions they need.
//!
//! Every operation here rounds alike on every CPU, and no lane depends on another, so a result
//! never depends on the instruction set or on how many lanes run together.

mod bounds;
mod column;
mod digits;
mod functions;
mod kernel;
mod lanes;
mod level;
mod median;
mod table;
mod vector;
mod width;

pub use bounds::Bounds;
pub(crate) use column::{At, Column, Column3, PREFETCH_AHEAD, WAVE};
pub(crate) use digits::{in_digits, to_digits};
pub(crate) use functions::{disc_point, sphere_point};
pub(crate) use kernel::{Kernel, call, kernel, run, shared};
pub(crate) use lanes::{Float, Mask, Uint};
pub use level::SimdLevel;
pub(crate) use level::Task;
pub(crate) use level::baseline;
pub(crate) use median::median;
pub(crate) use table::Table;
pub(crate) use vector::{Basis, Vector};
pub(crate) use width::{Eight, Isa, MAX_LANES, Row, Width};

/// Half the spacing of f32 at 1: the most that one rounding changes a value by, relatively.
pub(crate) const ROUNDING: f32 = f32::EPSILON / 2.0;
