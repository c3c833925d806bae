//! Keeps chains that touch together, and ligands with them.

use super::{
    forest::{Forest, Link},
    lattice::Lattice,
    search::{self, Reach},
};
use crate::figure::{Context, classes::ResidueClass, elements::Atoms};
use glam::IVec3;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

/// Heavy atoms touch within this many ångström.
const CONTACT: f32 = 4.0;
/// Beads and traces do within this many typical distances.
const BEAD_CONTACT: f32 = 2.0;
/// Molecules are bound if this many pairs of their atoms touch.
const FEWEST_CONTACTS: usize = 4;
/// What there are more residues of than this for each chain is solvent, salt or a membrane.
const MOST_LIGANDS: usize = 4;
/// Where the file names no residues, a chain has at least this many heavy atoms.
const LARGE: usize = 100;
/// More chains than this are then a melt.
const MOST_UNNAMED_CHAINS: usize = 16;
/// A complex that touches its own image with this share of its largest interface is a fibril or a crowd.
const ENDLESS_SHARE: usize = 4;

/// Joins the molecules of `forest` that are bound to each other.
pub(super) fn join(context: &Context, lattice: &Lattice, forest: &mut Forest) {
    let members = members(context, forest);
    let roots: BTreeSet<_> = members.iter().map(|&member| forest.find(member).0).collect();
    if roots.len() < 2 {
        return;
    }
    let spacing = context.spacing();
    let has_all_atoms = spacing.atomic && spacing.diameter < CONTACT / 2.0 * spacing.angstrom;
    let reach = if has_all_atoms { CONTACT * spacing.angstrom } else { BEAD_CONTACT * spacing.diameter };
    let mut contacts = BTreeMap::new();
    for Link { pair, step } in search::links(context, lattice, &members, Reach::Within(reach)) {
        let [(a, a_step), (b, b_step)] = pair.map(|particle| forest.find(particle));
        let between_roots = step + a_step - b_step;
        if a != b {
            let key = if a < b { ([a, b], between_roots.to_array()) } else { ([b, a], (-between_roots).to_array()) };
            // Of two interfaces that are alike, the one that the file shows wins.
            *contacts.entry(key).or_insert(0) += if step == IVec3::ZERO { 3 } else { 2 };
        }
    }
    let mut contacts: Vec<_> = contacts.into_iter().filter(|&(_, weight)| weight >= 2 * FEWEST_CONTACTS).collect();
    contacts.sort_by_key(|&(_, weight)| Reverse(weight));

    let roots = Vec::from_iter(roots);
    let rank = |root: usize| roots.partition_point(|&other| other < root) as u32;
    let ranked = |(pair, step): ([usize; 2], [i32; 3])| Link { pair: pair.map(rank), step: step.into() };
    let mut complexes = Forest::new(roots.len());
    let agree: Vec<_> = contacts.iter().map(|&(contact, _)| complexes.join(ranked(contact))).collect();
    let mut largest = BTreeMap::new();
    for (&(([root, _], _), weight), agrees) in contacts.iter().zip(agree) {
        let largest = *largest.entry(complexes.find(rank(root)).0).or_insert(weight);
        if !agrees && ENDLESS_SHARE * weight >= largest {
            complexes.make_endless(rank(root));
        }
    }
    for ((pair, step), _) in contacts {
        if !complexes.is_endless(rank(pair[0])) {
            forest.join(Link { pair: pair.map(|root| root as u32), step: step.into() });
        }
    }
}

/// The heavy atoms of the chains and their ligands.
fn members(context: &Context, forest: &mut Forest) -> Vec<u32> {
    let frame = context.frame;
    let elements = frame.elements.as_ref().filter(|_| context.spacing().atomic).map(Atoms::new);
    let is_heavy = |&atom: &usize| elements.as_ref().is_none_or(|elements| super::is_heavy(elements.of(atom)));
    let atoms: Vec<_> = match context.residues().zip(frame.residues.as_ref()) {
        Some((all, names)) => {
            let classes = context.classes();
            let is_polymer = |residue: usize| matches!(classes[residue], ResidueClass::Protein | ResidueClass::Nucleic);
            let first = |residue: usize| all.atoms(residue).start;
            let polymers = (0..all.count()).filter(|&residue| is_polymer(residue));
            let chains: BTreeSet<_> = polymers.map(|residue| forest.find(first(residue) as u32).0).collect();
            let mut copies = vec![0; names.names.len()];
            all.iter().for_each(|atoms| copies[names.indices[atoms.start] as usize] += 1);
            let is_ligand = |residue: usize| {
                classes[residue] != ResidueClass::Water
                    && copies[names.indices[first(residue)] as usize] <= MOST_LIGANDS * chains.len()
            };
            let bound = (0..all.count()).filter(|&residue| is_polymer(residue) || is_ligand(residue));
            bound.flat_map(|residue| all.atoms(residue)).filter(is_heavy).collect()
        }
        None if elements.as_ref().is_some_and(|elements| elements.kinds.iter().any(|kind| kind.symbol == "N")) => {
            let heavy = || (0..frame.spheres.len()).filter(is_heavy);
            let mut sizes = vec![0_u32; frame.spheres.len()];
            heavy().for_each(|atom| sizes[forest.find(atom as u32).0] += 1);
            let is_large = |size: u32| size as usize >= LARGE;
            let are_few = sizes.iter().filter(|&&size| is_large(size)).count() <= MOST_UNNAMED_CHAINS;
            heavy().filter(|&atom| are_few && is_large(sizes[forest.find(atom as u32).0])).collect()
        }
        None => Vec::new(),
    };
    atoms.into_iter().map(|atom| atom as u32).filter(|&atom| !forest.is_endless(atom)).collect()
}
