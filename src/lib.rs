//! A CPU path tracer for spheres, molecules and meshes that gives the same bytes on any number of threads.
//!
//! ```no_run
//! use spherule::data::Points;
//!
//! let points: Vec<[f32; 3]> = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.5]];
//! spherule::render(Points::new(points))?.save("points.png")?;
//! # Ok::<(), spherule::Error>(())
//! ```
//!
//! [`render()`] takes [`data`] in memory, a [`Scene`](scene::Scene) built in code, or one that [`load::open`] has read.
//! Its steps can also be taken one by one: [`load::Loader`], [`World`], [`render::Renderer`] and [`output::save`].

#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "the program uses the rest"))]

mod bvh;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod data;
mod error;
mod figure;
pub mod formats;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "cli")]
mod job;
mod limits;
pub mod load;
mod math;
mod memory;
mod notice;
pub mod output;
mod overlay;
mod parallel;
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
