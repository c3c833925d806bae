//! One reader for each file format.

mod detect;
mod input;
pub mod mesh;
pub mod particles;
mod text;

pub use detect::{Format, detect};
