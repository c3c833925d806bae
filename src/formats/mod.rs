//! One reader for each file format.

pub mod mesh;
pub mod particles;
