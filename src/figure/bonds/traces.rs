//! Backbones of which only one atom or bead in each residue is drawn.

use crate::{
    figure::{data::center, model::Kept},
    formats::particles::{Frame, residues},
};

/// The atom that stands for a residue, the longest step to the next in ångström, and the atoms that would lie between.
const TRACES: [(&str, f32, &[&str]); 3] =
    [("CA", 4.3, &["C", "N"]), ("BB", 4.6, &["BB1"]), ("P", 8.0, &["O3'", "O5'", "O3*", "O5*"])];

/// The bonds from each such atom to the next in its chain.
pub(super) fn find(frame: &Frame, kept: &Kept) -> Vec<[u32; 2]> {
    let (Some(types), Some(residues), true) = (&frame.types, &frame.residues, frame.in_angstrom) else {
        return Vec::new();
    };
    let is_polymer: Vec<_> = residues.names.iter().map(residues::is_polymer).collect();
    let is_link = |at: usize| is_polymer[residues.indices[at] as usize];
    let is_carbon = |at: usize| frame.elements.as_ref().is_some_and(|own| own.names[own.indices[at] as usize] == "C");
    let chain = |at: usize| frame.chains.as_ref().map(|chains| chains.indices[at]);
    let mut bonds = Vec::new();
    for (name, longest, between) in TRACES {
        let Some(own) = types.names.iter().position(|own| own == name) else { continue };
        let lies_between: Vec<_> = types.names.iter().map(|name| between.contains(&name.as_str())).collect();
        let mut last = None;
        for at in (0..frame.spheres.len()).filter(|&at| kept.has(at)) {
            let kind = types.indices[at] as usize;
            // A modified amino acid has a name of its own.
            if kind == own && (is_link(at) || name == "CA" && is_carbon(at)) {
                let follows = |&last: &usize| {
                    (is_link(last) || is_link(at))
                        && chain(last) == chain(at)
                        && center(&frame.spheres[last]).distance(center(&frame.spheres[at])) < longest
                };
                bonds.extend(last.replace(at).filter(follows).map(|last| [last as u32, at as u32]));
            } else if lies_between[kind] {
                last = None;
            }
        }
    }
    bonds
}
