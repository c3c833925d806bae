//! One reader for each file format.

mod array;
mod detect;
mod foreign;
mod format;
mod gzip;
mod input;
pub mod mesh;
mod origin;
pub mod particles;
pub mod picture;
pub mod ply;
mod source;
mod text;

pub use detect::detect;
use detect::extension;
pub(crate) use detect::{by_extension, refuse_foreign};
pub(crate) use foreign::broken_link;
pub use format::Format;
use format::{Content, Sign};
