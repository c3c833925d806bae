//! Which residues are linked into chains.

use super::{Monomer, NamedAtoms, Polymer};
use crate::{
    figure::residues::{self, Residues},
    formats::particles::{Frame, Labels, residues::polymers},
    parallel,
};
use std::ops::Range;

/// The longest peptide or phosphodiester bond, in ångström. DSSP breaks its chains at the same length.
const LONGEST_BOND: f32 = 2.5;
/// The longest step between two alpha carbons or beads, and between two nucleotides, in ångström.
const LONGEST_STEP: [f32; 2] = [4.6, 8.0];
/// Coarse models stretch, so a step between consecutive numbers may be this much longer.
const STRETCH: f32 = 1.3;
/// Groups that close a protein's chain.
const CAPS: [&str; 7] = ["ACE", "FOR", "NME", "NMA", "NAC", "NH2", "NHE"];

#[derive(Default)]
pub(super) struct Chains {
    pub monomers: Vec<Monomer>,
    /// A monomer, and the atoms of a cap that is bonded to it.
    pub caps: Vec<(usize, Range<usize>)>,
}

/// A residue that has the atoms of a monomer.
struct Candidate {
    monomer: Monomer,
    /// Whether its name is that of a monomer too.
    is_named: bool,
    caps: [Option<Range<usize>>; 2],
}

pub(super) fn find(atoms: &NamedAtoms, residues: Option<&Residues>, is_trace: bool) -> Chains {
    let frame = atoms.frame;
    let numbers = residues::numbers(frame);
    let mut candidates = if is_trace { particles(frame) } else { candidates(atoms, residues) };
    for at in 1..candidates.len() {
        candidates[at].monomer.is_joined = are_joined(atoms, numbers, &candidates[at - 1], &candidates[at]);
    }
    let mut chains = Chains::default();
    for (_, candidate) in candidates.iter().enumerate().filter(|&(at, _)| is_in_chain(frame, &candidates, at)) {
        let owner = chains.monomers.len();
        chains.caps.extend(candidate.caps.iter().flatten().map(|cap| (owner, cap.clone())));
        chains.monomers.push(candidate.monomer.clone());
    }
    // Where chains have no names, only missing residues tell a gap from an end.
    let goes_on = |last: &Monomer, next: &Monomer| {
        let skips = || numbers.is_some_and(|numbers| numbers[next.guide] > numbers[last.guide] + 1.0);
        share_chain(frame, last, next) && (next.is_joined || frame.chains.is_some() || skips())
    };
    for chain in chains.monomers.chunk_by_mut(goes_on) {
        let steps = (chain.len() - 1).max(1) as f32;
        chain.iter_mut().enumerate().for_each(|(at, monomer)| monomer.along_chain = at as f32 / steps);
    }
    chains
}

impl Candidate {
    fn new(atoms: Range<usize>, kind: Polymer, guide: usize, is_named: bool) -> Self {
        let monomer = Monomer { atoms, kind, guide, is_joined: false, along_chain: 0.0 };
        Self { monomer, is_named, caps: [None, None] }
    }
}

/// Each particle as an amino acid.
fn particles(frame: &Frame) -> Vec<Candidate> {
    (0..frame.spheres.len()).map(|at| Candidate::new(at..at + 1, Polymer::Protein, at, true)).collect()
}

fn candidates(atoms: &NamedAtoms, residues: Option<&Residues>) -> Vec<Candidate> {
    let frame = atoms.frame;
    let (Some(names), Some(residues)) = (&frame.residues, residues) else { return Vec::new() };
    let is_polymer = polymers(frame);
    let is_cap: Vec<_> = names.names.iter().map(|name| CAPS.iter().any(|cap| name.eq_ignore_ascii_case(cap))).collect();
    let name = |residue: usize| names.indices[residues.atoms(residue).start] as usize;
    let is_calcium =
        |atom: usize| frame.elements.as_ref().is_some_and(|it| it.names[it.indices[atom] as usize] == "Ca");
    let candidate = |residue: usize| {
        let own = residues.atoms(residue);
        let is_named = is_polymer[name(residue)];
        let amino_acid = atoms.find_any(&own, &["CA", "BB"]).filter(|&guide| is_named || !is_calcium(guide));
        let (kind, guide) = match amino_acid {
            _ if is_cap[name(residue)] => return None,
            Some(guide) => (Polymer::Protein, guide),
            None => (Polymer::Nucleic, atoms.find_any(&own, &["C4'", "C3'", "BB2", "P"])?),
        };
        let cap = |other: usize, end: &str| {
            let cap = (other < residues.count() && is_cap[name(other)]).then(|| residues.atoms(other))?;
            let end = atoms.find(&own, end)?;
            cap.clone().any(|atom| atoms.distance(end, atom) < LONGEST_BOND).then_some(cap)
        };
        let caps = [cap(residue.wrapping_sub(1), "N"), cap(residue + 1, "C")];
        Some(Candidate { caps, ..Candidate::new(own, kind, guide, is_named) })
    };
    let runs = parallel::map(residues.count(), |run| run.filter_map(candidate).collect::<Vec<_>>());
    runs.into_iter().flatten().collect()
}

fn share_chain(frame: &Frame, a: &Monomer, b: &Monomer) -> bool {
    let agree = |chains: &Labels| chains.indices[a.guide] == chains.indices[b.guide];
    a.kind == b.kind && frame.chains.as_ref().is_none_or(agree)
}

/// By the bond between them if both its atoms are there, or else by the step from guide to guide.
fn are_joined(atoms: &NamedAtoms, numbers: Option<&[f64]>, last: &Candidate, next: &Candidate) -> bool {
    let is_named = last.is_named || next.is_named;
    let [last, next] = [&last.monomer, &next.monomer];
    if !share_chain(atoms.frame, last, next) {
        return false;
    }
    let [tail, head] = match next.kind {
        Polymer::Protein => ["C", "N"],
        Polymer::Nucleic => ["O3'", "P"],
    };
    if let (Some(tail), Some(head)) = (atoms.find(&last.atoms, tail), atoms.find(&next.atoms, head)) {
        return atoms.distance(tail, head) < LONGEST_BOND;
    }
    let is_next = numbers.is_some_and(|numbers| numbers[next.guide] == numbers[last.guide] + 1.0);
    let longest = LONGEST_STEP[next.kind as usize] * if is_next { STRETCH } else { 1.0 };
    is_named && atoms.distance(last.guide, next.guide) < longest
}

/// A residue that is bonded to no other is a ligand, unless it stands between two gaps of a chain.
fn is_in_chain(frame: &Frame, candidates: &[Candidate], at: usize) -> bool {
    let is_bonded = |at: usize| {
        candidates[at].caps.iter().any(Option::is_some)
            || candidates[at..].iter().take(2).any(|it| it.monomer.is_joined)
    };
    let follows = |pair: &[Candidate]| {
        pair[0].monomer.atoms.end == pair[1].monomer.atoms.start
            && share_chain(frame, &pair[0].monomer, &pair[1].monomer)
    };
    let is_between = || {
        let three = at.checked_sub(1).and_then(|before| candidates.get(before..=at + 1));
        three.is_some_and(|three| three.windows(2).all(follows) && is_bonded(at + 1))
    };
    is_bonded(at) || candidates[at].is_named && is_between()
}
