//! Which elements are the centres of polyhedra, and which their corners.

use crate::{
    figure::elements::Element,
    formats::particles::{UNKNOWN, VIRTUAL},
};

/// The elements that can be corners, by falling electronegativity on Pauling's scale.
const LIGANDS: [&str; 17] =
    ["F", "O", "Cl", "N", "Br", "I", "S", "C", "Se", "H", "P", "As", "Te", "Sb", "B", "Ge", "Si"];
/// A corner is at most this many single bonds from its centre, as in the long bonds of copper and lead.
const LONGEST: f32 = 1.35;
/// The same for elements that are corners only where they are plainly bonded.
const LONGEST_COVALENT: f32 = 1.15;

/// How readily a cation gets a polyhedron.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    Small,
    /// The frame of some crystals, and between the octahedra of others.
    Medium,
    /// Its wide, irregular shell would hide all others.
    Large,
}

/// What a centre's element has to do with a corner's.
#[derive(Clone, Copy)]
pub(super) struct Bond {
    /// The length of a single bond, in ångström.
    pub length: f32,
    /// In such lengths.
    pub longest: f32,
}

impl Bond {
    /// Whether an atom so many single bonds away is a corner, or marks where the next shell starts.
    pub fn counts_at(self, bonds: f32) -> bool {
        bonds <= self.longest || self.longest == LONGEST
    }
}

pub(super) fn size(element: &Element) -> Size {
    match element.symbol {
        "Li" | "Na" | "K" | "Rb" | "Cs" | "Fr" | "Ca" | "Sr" | "Ba" | "Ra" => Size::Large,
        "Y" | "Tl" | "Pb" | "Bi" => Size::Medium,
        // The lanthanides, and the first actinides.
        _ if element.covalent_radius > 1.85 => Size::Medium,
        _ => Size::Small,
    }
}

/// The lower, the more electronegative.
pub(super) fn rank(element: &Element) -> usize {
    LIGANDS.iter().position(|&symbol| symbol == element.symbol).unwrap_or(LIGANDS.len())
}

/// None unless `corner` can be one of `centre`, in a frame of the elements `all`.
pub(super) fn bond(centre: &Element, corner: &Element, all: &[&Element]) -> Option<Bond> {
    let is_possible = match (centre.symbol, corner.symbol) {
        ("H" | "O" | "F" | UNKNOWN | VIRTUAL, _) => false,
        ("C" | "N", corner) => corner == "O",
        // Otherwise it belongs to water or a molecule, and is no hydride.
        (_, "H") => rank(corner) < rank(centre) && !all.iter().any(|other| matches!(other.symbol, "C" | "N" | "O")),
        ("S", "C") => true,
        _ => rank(corner) < rank(centre),
    };
    let is_covalent = matches!(corner.symbol, "C" | "H" | "P" | "As" | "Sb" | "B" | "Ge" | "Si");
    let longest = if is_covalent { LONGEST_COVALENT } else { LONGEST };
    is_possible.then_some(Bond { length: centre.covalent_radius + corner.covalent_radius, longest })
}
