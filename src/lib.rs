//! A CPU path tracer for spheres, molecules and meshes that gives the same bytes on any number of threads.

mod bvh;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod data;
mod error;
pub mod figure;
pub mod formats;
#[cfg(feature = "cli")]
pub mod job;
pub mod limits;
pub mod load;
mod math;
mod memory;
mod notice;
pub mod output;
#[doc(hidden)]
pub mod parallel;
pub mod render;
mod rendering;
pub mod scene;
mod shading;
mod shapes;
pub mod stage;
#[cfg(feature = "cli")]
mod stamp;
mod world;

pub use error::{Error, ErrorKind, Result};
pub use glam;
pub use math::SimdLevel;
pub use notice::Notice;
pub use rendering::{Progress, Rendering, render, render_with};
pub use world::World;
