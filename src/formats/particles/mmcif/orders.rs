//! The double and triple bonds that `chem_comp_bond` lists for each kind of residue.

use super::entry::Category;
use crate::formats::{particles::Frame, text};
use glam::Vec3;
use std::collections::HashMap;

/// Two atoms that are farther apart than this, in ångström, belong to two residues.
const LONGEST: f32 = 2.1;

/// A bond in every residue of one name.
pub(super) struct ComponentBond {
    residue: String,
    atoms: [String; 2],
    order: u8,
}

/// As [`Frame::bond_orders`] counts.
pub(super) fn order(word: &[u8]) -> u8 {
    (2..)
        .zip(["doub", "trip", "arom"])
        .find(|(_, name)| text::after(word, name).is_some())
        .map_or(1, |(order, _)| order)
}

/// Those that are not single. The rest are found by their lengths.
pub(super) fn component_bonds(category: &Category) -> Vec<ComponentBond> {
    let bonds = category.rows().map(|row| ComponentBond {
        residue: text::printable(row("comp_id")),
        atoms: ["atom_id_1", "atom_id_2"].map(|item| text::printable(row(item))),
        order: order(row("value_order")),
    });
    bonds.filter(|bond| bond.order > 1).collect()
}

/// Adds `bonds` to each residue of `frame` that has their atoms.
pub(super) fn add_to(frame: &mut Frame, bonds: &[ComponentBond]) {
    let (Some(residues), Some(types), false) = (&frame.residues, &frame.types, bonds.is_empty()) else { return };
    let [residue_indices, type_indices] =
        [residues, types].map(|labels| labels.names.iter().zip(0_u32..).collect::<HashMap<_, _>>());
    // For each name of an atom: the residues in which it has such a bond, the name at the other end, and the order.
    let mut partners = vec![Vec::new(); types.names.len()];
    for bond in bonds {
        let ends = bond.atoms.each_ref().map(|name| type_indices.get(name));
        if let (Some(&residue), [Some(&a), Some(&b)]) = (residue_indices.get(&bond.residue), ends) {
            partners[a as usize].push((residue, b, bond.order));
            partners[b as usize].push((residue, a, bond.order));
        }
    }
    let place = |atom: usize| Vec3::from_slice(&frame.spheres[atom]);
    let mut last_of_name = vec![None; types.names.len()];
    for (atom, (&residue, &name)) in residues.indices.iter().zip(&types.indices).enumerate() {
        for &(_, partner, order) in partners[name as usize].iter().filter(|partner| partner.0 == residue) {
            let is_near =
                |&other: &usize| residues.indices[other] == residue && place(other).distance(place(atom)) < LONGEST;
            if let Some(other) = last_of_name[partner as usize].filter(is_near) {
                frame.bond_orders.resize(frame.bonds.len(), 1);
                frame.bonds.push([other as u32, atom as u32]);
                frame.bond_orders.push(order);
            }
        }
        last_of_name[name as usize] = Some(atom);
    }
}
