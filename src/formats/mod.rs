//! One reader for each file format.

mod array;
pub(crate) mod cameras;
pub(crate) mod detect;
mod foreign;
pub(crate) mod format;
mod gzip;
mod inflate;
mod input;
pub mod mesh;
mod origin;
pub(crate) mod particles;
pub(crate) mod picture;
pub(crate) mod ply;
mod source;
mod stream;
mod text;

pub(crate) use detect::detect;
use detect::extension;
pub(crate) use detect::{by_extension, refuse_foreign};
pub(crate) use foreign::broken_link;
pub(crate) use format::Format;
use format::{Content, Sign};
