//! Vectors of lanes, and the few functions they need.

mod level;

pub use level::SimdLevel;
