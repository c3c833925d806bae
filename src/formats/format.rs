//! What a format of mesh or particle file declares about itself.

use super::{
    mesh::{self, Model},
    particles::{self, ParticleFormat},
};
use crate::{Result, scene::Axis};
use std::{fmt, path::Path};

/// A format of mesh or particle file. Its reader's file declares it, and [`mesh::FORMATS`] or [`particles::FORMATS`]
/// lists it.
pub struct Format {
    /// What people call it. No two formats have one name.
    pub name: &'static str,
    /// Its extensions, in lower case. They decide where the content shows no format.
    pub(super) extensions: &'static [&'static str],
    /// The axis that is up in most such files. Modelling programs have y; CAD programs, scanners and simulations z.
    pub up: Axis,
    pub(super) sign: Sign,
    pub(super) content: Content,
}

/// What leaves no doubt that a file is in some format. Each gets the file's first 64 KiB, and they are tried in this
/// order.
pub(super) enum Sign {
    /// The first bytes of binary data. A file that lacks them is not in this format, whatever its name.
    Magic(fn(head: &[u8]) -> bool),
    /// The start of text or binary data, and its whole length, or 0 if that is not known.
    Start(fn(head: &[u8], length: u64) -> bool),
    /// The first of `lines`, which may stand below comments. The format with the earliest such line is taken.
    Line(fn(lines: &[&[u8]]) -> bool),
    None,
}

/// What such a file holds, and how it is read.
pub(super) enum Content {
    Mesh(ReadMesh),
    Particles(ParticleFormat),
    /// A mesh, whose vertices can be drawn as particles too.
    Either(ReadMesh, ParticleFormat),
}

type ReadMesh = fn(&Path) -> Result<Model>;

impl Format {
    pub(super) fn all() -> impl Iterator<Item = &'static Self> {
        mesh::FORMATS.iter().chain(particles::FORMATS)
    }

    /// Whether such a file holds triangles rather than particles.
    pub fn is_mesh(&self) -> bool {
        self.mesh_reader().is_some()
    }

    /// Whether its header counts its frames, and so changes as the file grows.
    pub fn counts_frames(&self) -> bool {
        self.particles().is_some_and(|format| format.counts_frames)
    }

    pub(super) fn mesh_reader(&self) -> Option<ReadMesh> {
        match self.content {
            Content::Mesh(read) | Content::Either(read, _) => Some(read),
            Content::Particles(_) => None,
        }
    }

    pub(super) fn particles(&self) -> Option<&ParticleFormat> {
        match &self.content {
            Content::Particles(format) | Content::Either(_, format) => Some(format),
            Content::Mesh(_) => None,
        }
    }

    /// Whether its [`Sign::Start`] shows in a file of `length` bytes that starts with `head`.
    pub(super) fn starts(&self, head: &[u8], length: u64) -> bool {
        matches!(self.sign, Sign::Start(shows) if shows(head, length))
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn no_name_or_extension_is_declared_twice() {
        let names: Vec<_> = Format::all().map(|format| format.name).collect();
        let extensions: Vec<_> = Format::all().flat_map(|format| format.extensions).copied().collect();
        for words in [names, extensions] {
            assert_eq!(BTreeSet::from_iter(&words).len(), words.len(), "{words:?}");
        }
    }
}
