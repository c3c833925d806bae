//! Which format a file is in.

use super::{foreign, input::Input, mesh, particles::recognise, ply, text};
use crate::{Error, ErrorKind, Result};
use std::path::Path;

/// The bytes that are looked at.
const HEAD: usize = 1 << 16;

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

    /// The axis that is up in most such files. Modelling programs have y; CAD programs, scanners and simulations z.
    pub fn up(self) -> crate::scene::Axis {
        if matches!(self, Self::Obj | Self::Gltf | Self::PlyMesh) {
            crate::scene::Axis::Y
        } else {
            crate::scene::Axis::Z
        }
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
    detect_format(path).map_err(|error| error.or_kind(ErrorKind::Data).in_file(path))
}

/// Refuses a file that is of a kind that we do not read, by its name for that kind.
pub(crate) fn refuse_foreign(path: &Path) -> Result<()> {
    if path.is_file() { Input::text(path).map(drop) } else { Ok(()) }
}

/// A file's extension in lower case, before any `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1.into()
}

fn detect_format(path: &Path) -> Result<Format> {
    let mut input = Input::binary(path)?;
    let length = input.remaining();
    let head = input.peek(HEAD)?;
    if let Some(format) = recognise::binary_format(head) {
        return Ok(format);
    }
    let by_length = mesh::Format::from_content(head, length.unwrap_or(0));
    let mut input = Input::text(path)?;
    let head = input.peek(HEAD)?;
    if head.trim_ascii().is_empty() {
        return Err(Error::new("this file is empty"));
    }
    if let Some(format) = by_length.or_else(|| mesh::Format::from_content(head, 0)) {
        return of_mesh(format, path);
    }
    if let Some(format) = recognise::text_format(head)? {
        return Ok(format);
    }
    // Its first line is free text, but its box is always written so.
    if head
        .split(|&byte| byte == b'\n')
        .any(|line| text::words(line).skip(2).eq([b"xlo", b"xhi"]) && !line.starts_with(b"#"))
    {
        return Err(Error::new("this is a LAMMPS data file, which cannot be read")
            .with_kind(ErrorKind::Unsupported)
            .help("write a dump of it with `write_dump all custom FILE id type x y z`"));
    }
    let is_table = if memchr::memchr(0, head).is_some() { None } else { recognise::is_surely_table(path) };
    Ok(match (is_table, extension(path).as_str(), mesh::Format::from_extension(path)) {
        (Some(true), ..) => Format::Table,
        (_, _, Some(format)) => of_mesh(format, path)?,
        (_, "pdb" | "ent" | "pqr" | "pdb1", _) => Format::Pdb,
        (_, "cif" | "mmcif", _) => Format::Mmcif,
        (_, "gro", _) => Format::Gro,
        (_, "lammpstrj" | "dump", _) => Format::Lammps,
        (None, "xyz" | "extxyz", _) if text::words(head).next().and_then(text::count).is_some() => Format::Xyz,
        (Some(false), ..) | (_, "csv" | "tsv" | "txt" | "dat" | "xyz", _) => Format::Table,
        _ => {
            foreign::refuse_by_extension(path)?;
            return Err(Error::new("this is not a known kind of mesh or particle file").with_kind(ErrorKind::Unsupported).help(
                "use OBJ, PLY, STL, glTF, XYZ, a LAMMPS dump, PDB, mmCIF, GRO, XTC, DCD, .npy or columns of x, y and z",
            ));
        }
    })
}

fn of_mesh(format: mesh::Format, path: &Path) -> Result<Format> {
    Ok(match format {
        mesh::Format::Obj => Format::Obj,
        mesh::Format::Stl => Format::Stl,
        mesh::Format::Gltf => Format::Gltf,
        mesh::Format::Ply if ply::has_faces(path)? => Format::PlyMesh,
        mesh::Format::Ply => Format::PlyPoints,
    })
}
