//! Finds bonds and contacts by distance, through the faces of the cell too.

use super::{
    forest::{Forest, Link},
    lattice::{Lattice, place, shift},
};
use crate::{
    figure::{
        Context, Known,
        bonds::{self, Bonds, Rule},
        elements::Atoms,
        model::Kept,
        spacing::sample,
    },
    formats::particles::{Cell, Frame, Labels},
    parallel,
    scene::Style,
};
use glam::IVec3;

/// How many atoms of each element are asked whether they are in a small molecule.
const PROBES: usize = 4;
/// Such a molecule lies within this many ångström of them.
const SMALL: f64 = 9.0;
/// No bond is longer than this many.
const LONGEST_BOND: f64 = 3.0;

/// What joins two particles.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Covalent,
    Within(f32),
}

/// The links among `particles`. There are none if they lie on top of each other.
pub(super) fn links(context: &Context, lattice: &Lattice, particles: &[u32], reach: Reach) -> Vec<Link> {
    let frame = context.frame;
    let steps = parallel::mapped(particles, |&at| lattice.step_inside(place(frame, at as usize)));
    let mut spheres = parallel::mapped(particles, |&at| frame.spheres[at as usize]);
    parallel::update(&mut spheres, |at, sphere| shift(sphere, lattice.way(steps[at])));
    let elements = frame.elements.as_ref().map(|Labels { names, indices }| Labels {
        names: names.clone(),
        indices: parallel::mapped(particles, |&at| indices[at as usize]),
    });
    let cell = frame.cell.map(|cell| Cell { periodic: lattice.periodic.into(), ..cell });
    let wrapped = Frame { spheres, elements, cell, ..Frame::default() };
    let rule = match (reach, &wrapped.elements) {
        (Reach::Within(cutoff), _) => Rule::Cutoff(cutoff),
        (Reach::Covalent, Some(elements)) => Rule::Covalent(Atoms::new(elements), context.spacing().angstrom),
        (Reach::Covalent, None) => Rule::Stated,
    };
    let mut known = Known::default();
    known.spacing = context.spacing().into();
    let found = bonds::find(&Context::new(&wrapped, &Style::default(), false, &known), &Kept::All, &rule, [true; 3]);
    let of_image = |Bonds { step, pairs, .. }: Bonds| {
        parallel::mapped(&pairs, |&[a, b]| Link {
            pair: [a, b].map(|end| particles[end as usize]),
            step: step + steps[b as usize] - steps[a as usize],
        })
    };
    parallel::join(found.into_iter().flatten().map(of_image).collect())
}

/// Whether a few atoms of each nonmetal show that there are small molecules. It spares a large solid the search.
pub(super) fn finds_small_molecule(context: &Context, lattice: &Lattice, atoms: &Atoms) -> bool {
    let frame = context.frame;
    let count = frame.spheres.len();
    let angstrom = f64::from(context.spacing().angstrom);
    let kinds = (0..atoms.kinds.len()).filter(|&kind| !atoms.kinds[kind].is_metal);
    let probe = |kind: usize, start: usize| (start..count).chain(0..start).find(|&at| atoms.kind(at) == kind);
    let probes = kinds.flat_map(|kind| sample(count, PROBES).filter_map(move |start| probe(kind, start)));
    let probes: Vec<_> = probes.map(|probe| (probe, place(frame, probe))).collect();
    let reach = (SMALL + LONGEST_BOND) * angstrom;
    let around = parallel::gather(count, |at| {
        probes.iter().any(|(_, probe)| probe.distance_squared(place(frame, at)) < reach * reach).then_some(at as u32)
    });
    let rank = |particle: u32| around.partition_point(|&other| other < particle) as u32;
    let mut forest = Forest::new(around.len());
    for Link { pair, .. } in links(context, lattice, &around, Reach::Covalent) {
        forest.join(Link { pair: pair.map(rank), step: IVec3::ZERO });
    }
    let (roots, _) = forest.finish();
    probes.iter().any(|&(probe, at)| {
        let root = roots[rank(probe as u32) as usize];
        let mut members =
            around.iter().zip(&roots).filter(|&(_, &own)| own == root).map(|(&member, _)| member as usize);
        members.clone().count() > 1 && members.all(|member| place(frame, member).distance(at) < SMALL * angstrom)
    })
}
