//! Writes a finished frame, if need be while the next is rendered.

use super::record::Record;
use crate::{
    Result,
    output::{Look, PictureFile},
    render::Film,
};
use rayon::ThreadPool;
use std::{
    panic::resume_unwind,
    sync::Arc,
    thread::{self, JoinHandle},
};

/// A frame that has all its samples.
pub(super) struct RenderedFrame {
    pub(super) picture: PictureFile,
    pub(super) film: Film,
    pub(super) look: Look,
    pub(super) record: Record,
    pub(super) samples: u32,
}

/// A frame that is being written.
pub(super) struct Writing(JoinHandle<Result<(PictureFile, u32)>>);

impl RenderedFrame {
    /// Gives the file that it wrote, and its sample count.
    pub(super) fn write(self) -> Result<(PictureFile, u32)> {
        self.picture.write(&self.film, &self.look)?;
        self.record.keep(self.picture.destination().path())?;
        Ok((self.picture, self.samples))
    }

    /// Does the same on `pool`, so that none of the renderer's threads waits for the disk.
    pub(super) fn write_behind(self, pool: Arc<ThreadPool>) -> Result<Writing> {
        Ok(Writing(thread::Builder::new().spawn(move || pool.install(|| self.write()))?))
    }
}

impl Writing {
    pub(super) fn wait(self) -> Result<(PictureFile, u32)> {
        self.0.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}
