//! The atoms of a crystal that are drawn together.

use crate::figure::{
    Context,
    bonds::{self, Rule},
    elements::Atoms,
    model::Kept,
    steady::{Forest, Link, release_adsorbates},
};
use glam::IVec3;

/// Atoms that are joined, each with the step to the image that makes them whole.
pub(super) struct Group {
    pub members: Vec<(u32, IVec3)>,
    /// Whether it is drawn where its middle is in the cell, rather than wherever any of its atoms is.
    pub goes_by_middle: bool,
}

/// The molecules of a frame whose atoms are in its cell and, `with_ligands`, the pieces that metals join into nets.
pub(super) fn find(context: &Context, with_ligands: bool) -> Vec<Group> {
    let frame = context.frame;
    let cutoff = frame.elements.is_none().then_some(0.0);
    let rule = Rule::choose(frame, cutoff, context.spacing(), false);
    // Atoms that are too crowded for bonds form no molecules.
    let bonds = bonds::find(context, &Kept::All, &rule, [true; 3]).unwrap_or_default();
    let links = bonds.iter().flat_map(|bonds| bonds.pairs.iter().map(|&pair| Link { pair, step: bonds.step }));
    let mut links: Vec<_> = links.collect();
    frame
        .elements
        .iter()
        .for_each(|elements| release_adsorbates(&mut links, &Atoms::new(elements), frame.spheres.len()));
    let links = || links.iter().copied();
    let mut all = Forest::new(frame.spheres.len());
    links().for_each(|link| all.bond(link));

    let atoms = frame.elements.as_ref().filter(|_| with_ligands).map(Atoms::new);
    let is_in_ligand = |atom: u32| atoms.as_ref().is_some_and(|atoms| !atoms.of(atom as usize).is_metal);
    let mut finite = Forest::new(frame.spheres.len());
    for link in links().filter(|link| !all.is_endless(link.pair[0]) || link.pair.into_iter().all(is_in_ligand)) {
        finite.bond(link);
    }
    let (roots, steps) = finite.finish();
    let mut order: Vec<_> = (0..roots.len() as u32).collect();
    order.sort_by_key(|&atom| roots[atom as usize]);
    let group = |atoms: &[u32]| Group {
        members: atoms.iter().map(|&atom| (atom, steps[atom as usize])).collect(),
        // An isosurface fills the cell, and each piece of it needs its atoms.
        goes_by_middle: !all.is_endless(atoms[0]) && frame.grid.is_none(),
    };
    order.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]).filter(|atoms| atoms.len() > 1).map(group).collect()
}
