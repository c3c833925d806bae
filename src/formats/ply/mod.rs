//! Stanford PLY, as a mesh or as a point cloud.
//!
//! An element is cut into blocks of rows. Each worker reads its own blocks from the file and decodes them
//! straight into the final vectors, so the file is never held in memory and pages are first touched in parallel.

mod block;
mod document;
mod faces;
mod header;
mod mesh;
mod points;
mod vertices;

pub(crate) use points::read_colored_points;

use super::{Content, Format, Sign, input::Input, particles, text};
use crate::{Result, scene::Axis};
use std::path::Path;

pub(super) const FORMAT: Format = Format {
    name: "PLY mesh",
    extensions: &["ply"],
    up: Axis::Y,
    sign: Sign::Start(|head, _| text::starts_with_word(head, "ply")),
    content: Content::Either(mesh::read_mesh, particles::ply::VERTICES),
};

/// Whether a PLY file is a mesh rather than a point cloud. Only its header is read.
pub fn has_faces(path: &Path) -> Result<bool> {
    let header = Input::text(path).and_then(header::Header::read).map_err(|error| error.in_file(path))?;
    Ok(header.faces().is_some())
}
