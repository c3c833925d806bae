//! Parts molecules from the metal that they are adsorbed on.

use super::forest::{Forest, Link};
use crate::figure::elements::Atoms;

/// A metal has over this many bonds within itself for each to a nonmetal. The cations of a compound have far fewer.
const METALLIC: i64 = 2;

/// Takes from the `bonds` among `count` atoms those between a nonmetal and an endless network of metal.
pub(in crate::figure) fn release(bonds: &mut Vec<Link>, atoms: &Atoms, count: usize) {
    let is_metal = |atom: &u32| atoms.of(*atom as usize).is_metal;
    let is_metallic = |bond: &Link| bond.pair.iter().all(is_metal);
    if !bonds.iter().any(is_metallic) {
        return;
    }
    let mut metals = Forest::new(count);
    bonds.iter().filter(|bond| is_metallic(bond)).for_each(|&bond| metals.bond(bond));
    let mut surplus = vec![0; count];
    for bond in bonds.iter() {
        if let Some(metal) = bond.pair.into_iter().find(is_metal) {
            surplus[metals.find(metal).0] += if is_metallic(bond) { 1 } else { -METALLIC };
        }
    }
    let mut is_in_bulk = |metal: u32| metals.is_endless(metal) && surplus[metals.find(metal).0] > 0;
    bonds.retain(|bond| is_metallic(bond) || !bond.pair.into_iter().find(is_metal).is_some_and(&mut is_in_bulk));
}
