//! Finds the atoms of a residue by their names, and measures between them.

use crate::{
    figure::{
        bonds::{in_cells, shift},
        data::center,
    },
    formats::particles::Frame,
};
use glam::{BVec3, DVec3, Vec3};
use std::ops::Range;

/// The carbonyl oxygen, and what force fields call it in the last residue of a chain.
const CARBONYL_OXYGENS: [&str; 5] = ["O", "OT1", "OC1", "O1", "OCT1"];
/// No two atoms of a residue, or of two that are bonded, are farther apart than this, in ångström.
const WIDEST_RESIDUE: f32 = 10.0;

/// A frame's atoms.
pub(in crate::figure) struct NamedAtoms<'a> {
    pub frame: &'a Frame,
    /// The length of an ångström.
    pub angstrom: f32,
    codes: &'a [u64],
}

/// One word for a name, in any letter case. Older files write a star for a prime.
#[inline]
fn code(name: &str) -> u64 {
    name.bytes()
        .fold(0, |code, byte| code << 8 | u64::from(if byte == b'*' { b'\'' } else { byte.to_ascii_uppercase() }))
}

/// Those of the distinct names of a frame's atoms.
pub(super) fn codes(frame: &Frame) -> Vec<u64> {
    frame.types.iter().flat_map(|types| &types.names).map(|name| code(name)).collect()
}

impl<'a> NamedAtoms<'a> {
    pub(super) fn new(frame: &'a Frame, codes: &'a [u64], angstrom: f32) -> Self {
        Self { frame, angstrom, codes }
    }

    /// The first of `atoms` that is called `name`.
    #[inline]
    pub fn find(&self, atoms: &Range<usize>, name: &str) -> Option<usize> {
        let wanted = code(name);
        let types = &self.frame.types.as_ref()?.indices[atoms.clone()];
        types.iter().position(|&own| self.codes[own as usize] == wanted).map(|at| atoms.start + at)
    }

    /// The one of `atoms` with the earliest of `names`.
    #[inline]
    pub fn find_any(&self, atoms: &Range<usize>, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.find(atoms, name))
    }

    /// The carbon and oxygen of an amino acid's carbonyl group.
    pub fn carbonyl(&self, atoms: &Range<usize>) -> Option<[usize; 2]> {
        Some([self.find(atoms, "C")?, self.find_any(atoms, &CARBONYL_OXYGENS)?])
    }

    /// In ångström from the frame's origin.
    #[inline]
    pub fn place(&self, atom: usize) -> Vec3 {
        center(&self.frame.spheres[atom]) / self.angstrom
    }

    /// The place of the periodic image of `atom` that is nearest to `place`.
    #[inline]
    pub fn place_near(&self, atom: usize, place: Vec3) -> Vec3 {
        let own = self.place(atom);
        let is_far = own.distance_squared(place) > WIDEST_RESIDUE * WIDEST_RESIDUE;
        let Some(cell) = self.frame.cell.as_ref().filter(|_| is_far && !self.frame.cell_is_crystal) else { return own };
        let cells = in_cells(cell, ((place - own) * self.angstrom).as_dvec3()).round();
        let step = DVec3::select(BVec3::from(cell.periodic), cells, DVec3::ZERO).as_ivec3();
        own + shift(cell, step).as_vec3() / self.angstrom
    }

    /// In ångström, to the nearest periodic image.
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> f32 {
        let place = self.place(from);
        place.distance(self.place_near(to, place))
    }
}
