//! Secondary structure from the helices and strands that a file lists.

use super::{Assignment, Monomer, Polymer};
use crate::{
    figure::residues,
    formats::particles::{Frame, Labels, ResidueId, Segment, Structure},
};
use std::{collections::HashMap, ops::Range};

/// None if the file lists nothing that it has atoms for.
pub(super) fn assign(frame: &Frame, monomers: &[Monomer]) -> Option<Vec<Assignment>> {
    let numbers = residues::numbers(frame).filter(|_| !frame.proteins.segments.is_empty())?;
    let mut by_chain: HashMap<&str, Vec<&Segment>> = HashMap::new();
    frame.proteins.segments.iter().for_each(|segment| by_chain.entry(&segment.chain).or_default().push(segment));
    let chain = |monomer: &Monomer| label(&frame.chains, monomer.guide);
    let id =
        |monomer: &Monomer| ResidueId::new(numbers[monomer.guide], label(&frame.insertions, monomer.guide).as_bytes());

    let mut all = Vec::with_capacity(monomers.len());
    // The copies in an assembly may follow each other under one name.
    let goes_on = |a: &Monomer, b: &Monomer| chain(a) == chain(b) && (b.is_joined || id(b) > id(a));
    for stretch in monomers.chunk_by(|a, b| a.kind == b.kind && goes_on(a, b)) {
        let mut own = vec![Assignment::default(); stretch.len()];
        if let Some(segments) = by_chain.get(chain(&stretch[0])).filter(|_| stretch[0].kind == Polymer::Protein) {
            let ids: Vec<_> = stretch.iter().map(id).collect();
            let places = ids.iter().copied().zip(0..).collect();
            for segment in segments {
                mark(&mut own, span(segment, &ids, &places), segment.structure);
            }
        }
        all.append(&mut own);
    }
    all.iter().any(|assignment| assignment.structure != Structure::Coil).then_some(all)
}

fn label(labels: &Option<Labels>, atom: usize) -> &str {
    labels.as_ref().map_or("", |labels| &labels.names[labels.indices[atom] as usize])
}

/// Numbers need not rise along a chain, so they only stand in for an end that is missing.
fn span(segment: &Segment, ids: &[ResidueId], places: &HashMap<ResidueId, usize>) -> Range<usize> {
    let start = places.get(&segment.first).copied().unwrap_or_else(|| ids.partition_point(|&id| id < segment.first));
    let end = places.get(&segment.last).map_or_else(|| ids.partition_point(|&id| id <= segment.last), |last| last + 1);
    start..end.max(start)
}

/// A strand is listed once for each sheet that it is in, so strands that overlap are one. Helices stay apart.
fn mark(all: &mut [Assignment], span: Range<usize>, structure: Structure) {
    for at in span.clone() {
        let is_first = at == span.start;
        if structure == Structure::Strand && all[at].structure == structure {
            all[at].is_first &= is_first;
        } else {
            all[at] = Assignment { structure, is_first: is_first || all[at].is_first };
        }
    }
}
