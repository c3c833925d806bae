//! The frames of a particle file or of a series of them, with the names of their atoms.

use super::{
    Frame, FrameSource, ParticleFormat, Wanted,
    frame_file::{FrameFile, particle_format},
    hints::Hints,
    series::{self, Series},
    topology::{Topology, with_column},
};
use crate::{Notice, Result, scene::Particles};
use std::path::{Path, PathBuf};

/// An open particle file of one frame or many, or a series. It holds no atoms but those of its topology.
pub struct Trajectory {
    path: PathBuf,
    name: &'static str,
    pub(super) format: &'static ParticleFormat,
    frames: Box<dyn FrameSource>,
    topology: Option<Topology>,
    notices: Vec<Notice>,
}

impl Trajectory {
    /// Opens `path`, which stands for a series if it has a `*`. `topology` is a PSF file, or a particle file whose first
    /// frame names the atoms.
    pub fn open(path: &Path, topology: Option<&Path>) -> Result<Self> {
        Self::open_with(path, topology, Hints::default())
    }

    pub(super) fn open_with(path: &Path, topology: Option<&Path>, hints: Hints) -> Result<Self> {
        let (frames, found): (Box<dyn FrameSource>, _) = if series::is_pattern(path) {
            Series::open(path, hints.clone()).map(|(series, format)| (Box::new(series) as _, format))?
        } else {
            let file = FrameFile::open(path, hints.clone())?;
            let format = file.format;
            (Box::new(file), format)
        };
        let format = particle_format(found, &hints)?;
        let mut topology = topology.map(|path| Topology::open_in_style(path, hints.atom_style)).transpose()?;
        let mut notices = topology.as_mut().map(|topology| std::mem::take(&mut topology.notices)).unwrap_or_default();
        if topology.is_none() && format.needs_topology {
            let warning =
                "its atoms have no names or elements; give a PDB, GRO, mmCIF, PSF or LAMMPS data file with --topology";
            notices.push(Notice::Warning(warning.into()).in_file(path));
        }
        Ok(Self { path: path.to_owned(), name: found.name, format, frames, topology, notices })
    }

    /// Opens the file of a `[[particles]]` table, to be read as its keys say.
    pub fn of(given: &Particles) -> Result<Self> {
        Self::open_with(&given.file, given.topology.as_deref(), Hints::of_table(given))
    }

    /// The name of the file's format.
    pub fn format_name(&self) -> &'static str {
        self.name
    }

    /// The number of whole frames, at least one. The first call passes over the whole file.
    pub fn frame_count(&mut self) -> Result<usize> {
        self.frames.frame_count()
    }

    /// Reads frame `index`, counting from 0. Earlier frames are passed once, without parsing their atoms.
    pub fn frame(&mut self, index: usize, wanted: &Wanted) -> Result<Frame> {
        let order = self.format.id_column.filter(|_| self.topology.is_some());
        let mut frame = self.frames.frame(index, &with_column(wanted, order))?;
        if let Some(topology) = &mut self.topology {
            topology.apply(&mut frame, wanted, order).map_err(|error| error.in_file(&self.path))?;
            if self.format.needs_topology {
                topology.place_cell(&mut frame);
            }
        }
        Ok(frame)
    }

    /// What the user should know, found since the last call. Each is given once.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        [std::mem::take(&mut self.notices), self.frames.take_notices()].concat()
    }
}

impl FrameSource for Trajectory {
    fn frame_count(&mut self) -> Result<usize> {
        self.frame_count()
    }

    fn frame(&mut self, index: usize, wanted: &Wanted) -> Result<Frame> {
        self.frame(index, wanted)
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        self.take_notices()
    }
}
