//! One reader for each file format.

mod array;
mod detect;
mod foreign;
mod gzip;
mod input;
pub mod mesh;
mod origin;
pub mod particles;
pub mod picture;
pub mod ply;
mod source;
mod text;

use detect::extension;
pub(crate) use detect::refuse_foreign;
pub use detect::{Format, detect};
pub(crate) use foreign::broken_link;
