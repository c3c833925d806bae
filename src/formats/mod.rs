//! One reader for each file format.

mod detect;
mod input;
pub mod mesh;
mod origin;
pub mod particles;
pub mod picture;
pub mod ply;
mod source;
mod text;

pub use detect::{Format, detect};
