//! The frames of a particle file, read one at a time.

use super::{Frame, Wanted};
use crate::{
    Error, Result,
    formats::{Format, detect},
};
use std::path::Path;

/// An open particle file of one frame or many.
pub struct Trajectory {
    format: Format,
    warnings: Vec<String>,
}

impl Trajectory {
    /// Opens `path`. `topology` is a particle file whose first frame names the atoms.
    pub fn open(path: &Path, _topology: Option<&Path>) -> Result<Self> {
        Ok(Self { format: detect(path)?, warnings: Vec::new() })
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of whole frames. The first call passes over the whole file.
    pub fn frame_count(&mut self) -> Result<usize> {
        Err(Error::new("no reader for this format"))
    }

    /// Reads frame `index`, counting from 0.
    pub fn frame(&mut self, _index: usize, _wanted: &Wanted) -> Result<Frame> {
        Err(Error::new("no reader for this format"))
    }

    /// What the user should know, found since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}
