//! Backbones of which only one atom or bead in each residue is drawn.

use crate::{
    figure::{data::center, model::Kept, spacing::sample},
    formats::particles::{Frame, residues},
};
use std::ops::Range;

/// The longest step from an alpha carbon to the next, in ångström.
const LONGEST_STEP: f32 = 4.3;
/// The step over a trans peptide bond.
const USUAL_STEP: Range<f32> = 3.65..3.95;
/// The distance to the next alpha carbon but one. The rows and triangles of a crystal lie outside it.
const TWO_STEPS: Range<f32> = 4.9..7.4;
/// Fewer particles than this may lie so by chance.
const SHORTEST_TRACE: usize = 6;
/// The atom that stands for a residue, the longest step to the next in ångström, and the atoms that would lie between.
const TRACES: [(&str, f32, &[&str]); 3] =
    [("CA", LONGEST_STEP, &["C", "N"]), ("BB", 4.6, &["BB1"]), ("P", 8.0, &["O3'", "O5'", "O3*", "O5*"])];

/// Whether `frame` is nothing but alpha carbons in their order, by their places and whatever they are called.
pub(in crate::figure) fn are_alpha_carbons(frame: &Frame) -> bool {
    let count = frame.spheres.len();
    if count < SHORTEST_TRACE || frame.elements.as_ref().is_some_and(|elements| elements.names.len() > 1) {
        return false;
    }
    let probes = || sample(count - 2, 64);
    let fits = |&at: &usize| {
        USUAL_STEP.contains(&distance(frame, at, at + 1)) && TWO_STEPS.contains(&distance(frame, at, at + 2))
    };
    // The steps of a crystal are all alike.
    let bends = || probes().filter(fits).map(|at| distance(frame, at, at + 2));
    4 * bends().count() >= 3 * probes().count()
        && bends().fold(0.0, f32::max) > 1.002 * bends().fold(f32::MAX, f32::min)
}

/// The bonds from each particle to the next, up to a gap or the end of a chain.
pub(super) fn in_order(frame: &Frame) -> Vec<[u32; 2]> {
    let chain = |at: usize| frame.chains.as_ref().map(|chains| chains.indices[at]);
    let follows = |&at: &usize| chain(at - 1) == chain(at) && distance(frame, at - 1, at) < LONGEST_STEP;
    (1..frame.spheres.len()).filter(follows).map(|at| [at as u32 - 1, at as u32]).collect()
}

fn distance(frame: &Frame, a: usize, b: usize) -> f32 {
    center(&frame.spheres[a]).distance(center(&frame.spheres[b]))
}

/// The bonds from each atom that stands for a residue to the next in its chain.
pub(super) fn find(frame: &Frame, kept: &Kept) -> Vec<[u32; 2]> {
    let (Some(types), Some(residues), true) = (&frame.types, &frame.residues, frame.in_angstrom) else {
        return Vec::new();
    };
    let is_polymer = residues::polymers(frame);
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
                    (is_link(last) || is_link(at)) && chain(last) == chain(at) && distance(frame, last, at) < longest
                };
                bonds.extend(last.replace(at).filter(follows).map(|last| [last as u32, at as u32]));
            } else if lies_between[kind] {
                last = None;
            }
        }
    }
    bonds
}
