//! Particles, grids and meshes in memory. A scene takes them in place of a file, and they go the same way from there.
//!
//! ```no_run
//! use spherule::data::Points;
//!
//! let positions = vec![[0.0, 0.0, 0.0], [0.96, 0.0, 0.0], [-0.24, 0.93, 0.0]];
//! spherule::render(Points::new(positions).elements(["O", "H", "H"]))?.save("water.png")?;
//! # Ok::<(), spherule::Error>(())
//! ```
//!
//! Nothing here copies or checks the data, and clones share it. It is checked when it is loaded, as a file is.

mod array;
mod grid;
mod points;
mod triangles;

pub use array::{Array, Element};
pub(crate) use grid::Axes;
pub use grid::Grid;
pub(crate) use points::Meaning;
pub use points::{Cell, Frames, ParticleData, Points};
pub use triangles::Triangles;
