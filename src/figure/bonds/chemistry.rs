//! Atoms that are near each other, or that a force field ties together, and yet are not bonded.

use super::{Bonds, retain, shift};
use crate::{
    figure::{
        data::{center, column},
        elements::{Atoms, Element},
    },
    formats::particles::{Frame, VIRTUAL, residues},
    scene::DISORDER_COLUMN,
};
use glam::{DVec3, IVec3};

/// What an atom is bonded to, as bits.
const NONMETAL: u8 = 1;
const OXYGEN_OR_FLUORINE: u8 = 2;
const HEAVY_ATOM: u8 = 4;

/// What `neighbour` adds to the bits of an atom.
fn bits(neighbour: &Element) -> u8 {
    match neighbour.symbol {
        VIRTUAL => 0,
        "H" => NONMETAL,
        "O" | "F" => NONMETAL | OXYGEN_OR_FLUORINE | HEAVY_ATOM,
        _ if neighbour.is_metal => HEAVY_ATOM,
        _ => NONMETAL | HEAVY_ATOM,
    }
}

/// What each atom is bonded to by `pairs`.
fn surroundings<'a>(pairs: impl Iterator<Item = &'a [u32; 2]>, frame: &Frame, atoms: &Atoms) -> Vec<u8> {
    let of_kind: Vec<_> = atoms.kinds.iter().map(|kind| bits(kind)).collect();
    let mut found = vec![0; frame.spheres.len()];
    for [a, b] in pairs.map(|pair| pair.map(|atom| atom as usize)) {
        found[a] |= of_kind[atoms.kind(b)];
        found[b] |= of_kind[atoms.kind(a)];
    }
    // An atom on a face of a crystal's cell lacks neighbours that its images have.
    let mut of_original = vec![0; frame.originals.iter().max().map_or(0, |&last| last as usize + 1)];
    frame.originals.iter().zip(&found).for_each(|(&row, bits)| of_original[row as usize] |= bits);
    frame.originals.iter().zip(&mut found).for_each(|(&row, bits)| *bits = of_original[row as usize]);
    found
}

fn joins_bound_hydrogens(pair: [u32; 2], atoms: &Atoms, around: &[u8]) -> bool {
    pair.iter().all(|&atom| atoms.of(atom as usize).symbol == "H" && around[atom as usize] & HEAVY_ATOM != 0)
}

/// The file's bonds, but for those between hydrogens that only keep a molecule rigid.
pub(super) fn without_constraints(frame: &Frame) -> Vec<[u32; 2]> {
    let Some(atoms) = frame.elements.as_ref().filter(|_| !frame.bonds.is_empty()).map(Atoms::new) else {
        return frame.bonds.clone();
    };
    let mut around = surroundings(frame.bonds.iter(), frame, &atoms);
    // A file may list only the extra bond of a water.
    if let Some(residues) = &frame.residues {
        let is_water: Vec<_> = residues.names.iter().map(residues::is_water).collect();
        let wet = frame.bonds.as_flattened().iter().filter(|&&atom| is_water[residues.indices[atom as usize] as usize]);
        wet.for_each(|&atom| around[atom as usize] |= HEAVY_ATOM);
    }
    frame.bonds.iter().copied().filter(|&pair| !joins_bound_hydrogens(pair, &atoms, &around)).collect()
}

/// Drops the pairs of two cations, two bound hydrogens or two alternatives of a disorder, and those with a virtual site.
pub(super) fn part_non_bonds(all: &mut [Bonds], frame: &Frame, atoms: &Atoms, angstrom: f32) {
    let around = surroundings(all.iter().flat_map(|bonds| &bonds.pairs), frame, atoms);
    let parts = column(frame, DISORDER_COLUMN);
    retain(all, |pair, step| {
        let [a, b] = pair.map(|atom| atom as usize);
        let length = || {
            let image = frame.cell.filter(|_| step != IVec3::ZERO).map_or(DVec3::ZERO, |cell| shift(&cell, step));
            let way = (center(&frame.spheres[b]) - center(&frame.spheres[a])).as_dvec3() + image;
            way.length() as f32 / angstrom / (atoms.of(a).covalent_radius + atoms.of(b).covalent_radius)
        };
        let ends = [a, b].map(|atom| (atoms.of(atom), around[atom]));
        ends.iter().all(|(element, _)| element.symbol != VIRTUAL)
            && parts.is_none_or(|parts| parts[a] == 0.0 || parts[b] == 0.0 || parts[a] == parts[b])
            && !joins_bound_hydrogens(pair, atoms, &around)
            && longest_between_cations(ends).is_none_or(|longest| length() < longest)
    });
}

/// If both atoms, with what is around them, may be cations: the longest real bond between them, in single bonds.
/// The ions of a salt are as near each other as in the metal, and a phosphate's P nearly as near as a phosphite's.
fn longest_between_cations(mut ends: [(&Element, u8); 2]) -> Option<f32> {
    ends.sort_by_key(|(element, _)| !element.is_metal);
    let [(first, around_first), (second, around_second)] = ends;
    let is_oxidised =
        |element: &Element, around: u8| around & OXYGEN_OR_FLUORINE != 0 && !matches!(element.symbol, "O" | "F");
    let is_light = |element: &Element| matches!(element.symbol, "C" | "N");
    if second.is_metal {
        (around_first & around_second & NONMETAL != 0).then_some(0.0)
    } else if !is_oxidised(second, around_second) {
        None
    } else if first.is_metal {
        Some(if is_oxidised(first, around_first) && !is_light(second) { 0.95 } else { 1.08 })
    } else {
        let is_heavy = |element: &Element| !is_light(element) && element.symbol != "H";
        (is_oxidised(first, around_first) && is_heavy(first) && is_heavy(second)).then_some(1.15)
    }
}
