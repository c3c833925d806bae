//! The atoms of a crystal that are drawn together.

use crate::figure::{
    Context,
    bonds::{self, Rule},
    elements::Atoms,
    model::Kept,
};
use glam::IVec3;

/// Atoms that are joined, each with the step to the image that makes them whole.
pub(super) struct Group {
    pub members: Vec<(u32, IVec3)>,
    /// False for a piece of an endless net, such as a carbonate or a linker.
    pub is_molecule: bool,
}

/// Each atom's bonds: the other end, and the step to its image.
type Links = Vec<Vec<(u32, IVec3)>>;

/// The molecules of a frame whose atoms are in its cell and, `with_ligands`, the pieces that metals join into nets.
pub(super) fn find(context: &Context, with_ligands: bool) -> Vec<Group> {
    let frame = context.frame;
    let cutoff = frame.elements.is_none().then_some(0.0);
    let rule = Rule::choose(frame, cutoff, context.spacing(), false);
    let mut links: Links = vec![Vec::new(); frame.spheres.len()];
    // Atoms that are too crowded for bonds form no molecules.
    for bonds in bonds::find(context, &Kept::All, &rule, [true; 3]).unwrap_or_default() {
        for [a, b] in bonds.pairs {
            links[a as usize].push((b, bonds.step));
            links[b as usize].push((a, -bonds.step));
        }
    }
    let mut groups = finite_groups(&links, true);
    if let Some(atoms) = frame.elements.as_ref().filter(|_| with_ligands).map(Atoms::new) {
        groups.iter().flat_map(|group| &group.members).for_each(|&(atom, _)| links[atom as usize].clear());
        for (atom, own) in links.iter_mut().enumerate() {
            own.retain(|&(other, _)| !atoms.of(atom).is_metal && !atoms.of(other as usize).is_metal);
        }
        groups.extend(finite_groups(&links, false));
    }
    groups
}

/// The sets of joined atoms that do not reach their own images.
fn finite_groups(links: &Links, is_molecule: bool) -> Vec<Group> {
    let mut steps = vec![None; links.len()];
    let mut groups = Vec::new();
    for first in 0..links.len() {
        if links[first].is_empty() || steps[first].is_some() {
            continue;
        }
        steps[first] = Some(IVec3::ZERO);
        let mut members = vec![(first as u32, IVec3::ZERO)];
        let mut is_finite = true;
        let mut next = 0;
        while let Some(&(atom, own)) = members.get(next) {
            next += 1;
            for &(other, step) in &links[atom as usize] {
                match steps[other as usize].replace(own + step) {
                    Some(known) => is_finite &= known == own + step,
                    None => members.push((other, own + step)),
                }
            }
        }
        groups.extend(is_finite.then_some(Group { members, is_molecule }));
    }
    groups
}
