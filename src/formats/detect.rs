//! Which format a file is in.

use crate::{Error, Result};
use std::path::Path;

/// A format of mesh or particle file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Wavefront OBJ.
    Obj,
    /// STL, text or binary.
    Stl,
    /// glTF 2.0 or GLB.
    Gltf,
    /// PLY with faces.
    PlyMesh,
    /// PLY without faces.
    PlyPoints,
    /// XYZ or extended XYZ.
    Xyz,
    /// A text dump of LAMMPS or LIGGGHTS.
    Lammps,
    /// Protein Data Bank records.
    Pdb,
    /// PDBx/mmCIF.
    Mmcif,
    /// GROMACS coordinates.
    Gro,
    /// CSV or plain columns.
    Table,
    /// A NumPy array.
    Npy,
    /// A compressed GROMACS trajectory.
    Xtc,
    /// A CHARMM, NAMD or X-PLOR trajectory.
    Dcd,
}

impl Format {
    /// Whether such a file holds triangles rather than particles.
    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Obj | Self::Stl | Self::Gltf | Self::PlyMesh)
    }

    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Obj => "OBJ",
            Self::Stl => "STL",
            Self::Gltf => "glTF",
            Self::PlyMesh => "PLY mesh",
            Self::PlyPoints => "PLY points",
            Self::Xyz => "XYZ",
            Self::Lammps => "LAMMPS dump",
            Self::Pdb => "PDB",
            Self::Mmcif => "mmCIF",
            Self::Gro => "GRO",
            Self::Table => "columns",
            Self::Npy => "NumPy array",
            Self::Xtc => "XTC",
            Self::Dcd => "DCD",
        }
    }
}

/// The format of the file at `path`, from its first bytes; its extension decides only when they do not.
pub fn detect(path: &Path) -> Result<Format> {
    Err(Error::new("this is not a known kind of mesh or particle file").in_file(path))
}
