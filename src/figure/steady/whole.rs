//! Finds a frame's molecules, and joins those that the faces of its cell split.

use super::{
    adsorbates, complexes,
    forest::{Forest, Link},
    groups::{self, Groups},
    is_heavy,
    lattice::{Lattice, place, shift},
    molecules::Molecules,
    search::{self, Reach},
};
use crate::{
    figure::{
        Context,
        data::{Kind, molecule_numbers},
        elements::{self, Atoms},
        residues,
        spacing::sample,
    },
    formats::particles::Frame,
    parallel,
    scene::Style,
};
use glam::{DVec3, IVec3};

/// Ions that hold a crystal together, and yet make no molecule with what is around them.
const IONS: [&str; 9] = ["Li", "Na", "K", "Rb", "Cs", "Mg", "Ca", "Sr", "Ba"];
/// More atoms than this, with no hydrogen or residue, are searched only if a sample shows molecules.
const LARGE_SOLID: usize = 100_000;
/// Beads of one molecule whose order tells nothing are bonded up to this many typical distances.
const BEAD_BOND: f32 = 1.25;
/// More beads than this under one number are a phase, and no molecule.
const MOST_BEADS: usize = 10_000;
/// Atoms that come nearer than this many ångström to an image show that the cell is not theirs.
const OVERLAP: f64 = 0.6;
/// A file wraps into its cell if nearly all particles are within this share of it.
const MARGIN: f64 = 0.05;

/// Whether anything could tell the molecules of `frame`, before its elements are settled.
pub(super) fn may_have_molecules(frame: &Frame, style: &Style) -> bool {
    let is_nonmetal = |name: &String| elements::find(name).is_none_or(|element| !element.is_metal);
    !frame.bonds.is_empty()
        || molecule_numbers(frame).or(residues::numbers(frame)).is_some()
        || frame.elements.as_ref().is_some_and(|elements| elements.names.iter().any(is_nonmetal))
        || Kind::overrides(style).any(|(_, table)| table.values().any(|keys| keys.element.is_some()))
}

/// The molecules and complexes, and the step that puts each particle beside the first of its own.
/// It looks at every atom of a large solid only if that `is_asked` for.
pub(super) fn find(context: &Context, lattice: &Lattice, is_asked: bool) -> Option<(Molecules, Vec<IVec3>)> {
    let frame = context.frame;
    let groups = Groups::of(context);
    let (in_groups, is_held) = groups.as_ref().map(|groups| groups.links(context, lattice)).unwrap_or_default();
    let has_all_bonds = frame.has_all_bonds && !frame.bonds.is_empty();
    let mut guessed =
        if has_all_bonds { Vec::new() } else { guess_bonds(context, lattice, groups.as_ref(), &is_held, is_asked)? };
    if groups.is_none() && guessed.is_empty() && frame.bonds.is_empty() {
        return None;
    }
    let stated = parallel::mapped(&frame.bonds, |&pair| Link {
        pair,
        step: lattice.step_back(place(frame, pair[1] as usize) - place(frame, pair[0] as usize)),
    });
    let atoms = frame.elements.as_ref().filter(|_| context.spacing().atomic).map(Atoms::new);
    if let Some(atoms) = &atoms {
        adsorbates::release(&mut guessed, atoms, frame.spheres.len());
    }
    let is_ion: Vec<_> = atoms.iter().flat_map(|atoms| &atoms.kinds).map(|kind| IONS.contains(&kind.symbol)).collect();
    let has_ion =
        |link: &Link| atoms.as_ref().is_some_and(|atoms| link.pair.iter().any(|&at| is_ion[atoms.kind(at as usize)]));
    let (ionic, covalent): (Vec<_>, Vec<_>) = guessed.into_iter().partition(has_ion);

    let mut forest = Forest::new(frame.spheres.len());
    stated.into_iter().chain(covalent).for_each(|link| forest.bond(link));
    for link in in_groups.into_iter().flatten().chain(groups::along_chains(context, lattice)) {
        forest.join(link);
    }
    if let Some(atoms) = atoms.filter(|_| !ionic.is_empty()) {
        leave_salts(&mut forest, &ionic, &atoms, frame.spheres.len());
    }
    complexes::join(context, lattice, &mut forest);
    let (roots, steps) = forest.finish();
    Some((Molecules::new(roots), steps))
}

/// The bonds by distance that the order of the `groups` does not make needless. None if the cell is too small.
fn guess_bonds(
    context: &Context,
    lattice: &Lattice,
    groups: Option<&Groups>,
    is_held: &[bool],
    is_asked: bool,
) -> Option<Vec<Link>> {
    let frame = context.frame;
    let count = frame.spheres.len();
    let spacing = context.spacing();
    let numbers = molecule_numbers(frame);
    let in_one_molecule =
        |Link { pair: [a, b], .. }: &Link| numbers.is_none_or(|of| of[*a as usize] == of[*b as usize]);
    let search = |particles: &[u32], reach: Reach| {
        Vec::from_iter(search::links(context, lattice, particles, reach).into_iter().filter(in_one_molecule))
    };
    let Some(atoms) = frame.elements.as_ref().filter(|_| spacing.atomic).map(Atoms::new) else {
        let Some(groups) = groups.filter(|groups| groups.count() > 1) else { return Some(Vec::new()) };
        let loose = (0..groups.count()).filter(|&group| !is_held[group]).map(|group| groups.members(group));
        let beads: Vec<_> = loose.filter(|members| members.len() <= MOST_BEADS).flatten().copied().collect();
        return Some(search(&beads, Reach::Within(BEAD_BOND * spacing.diameter)));
    };
    let is_solid = count > LARGE_SOLID && frame.residues.is_none() && atoms.kinds.iter().all(|kind| kind.symbol != "H");
    let has_held = groups.is_some_and(|groups| groups.count() > 1 && is_held.contains(&true));
    if is_solid && !is_asked && !has_held && !search::finds_small_molecule(context, lattice, &atoms) {
        return Some(Vec::new());
    }
    let particles =
        groups.map_or_else(|| (0..count as u32).collect(), |groups| unsettled(context, groups, is_held, &atoms));
    let links = search(&particles, Reach::Covalent);
    let overlaps = |&Link { pair: [a, b], step }: &Link| {
        let length = || (place(frame, b as usize) + lattice.way(step)).distance(place(frame, a as usize));
        step != IVec3::ZERO && length() < OVERLAP * f64::from(spacing.angstrom)
    };
    (!links.iter().any(overlaps)).then_some(links)
}

/// The atoms whose bonds are needed: all of a group that is not held, and the heavy ones of a residue that is not water.
fn unsettled(context: &Context, groups: &Groups, is_held: &[bool], atoms: &Atoms) -> Vec<u32> {
    let water = context.water();
    let is_water =
        |atom: u32| context.frame.residues.as_ref().is_some_and(|of| water[of.indices[atom as usize] as usize]);
    let mut particles = groups.others().to_vec();
    for (members, &is_held) in (0..groups.count()).map(|group| groups.members(group)).zip(is_held) {
        if !is_held {
            particles.extend(members);
        } else if !groups.are_molecules && !is_water(members[0]) {
            particles.extend(members.iter().filter(|&&atom| is_heavy(atoms.of(atom as usize))));
        }
    }
    particles
}

/// Makes endless the anions that `ionic` bonds join to a crystal or a melt. Water and other solvents have hydrogen.
fn leave_salts(forest: &mut Forest, ionic: &[Link], atoms: &Atoms, count: usize) {
    let mut has_hydrogen = vec![false; count];
    (0..count).filter(|&at| atoms.of(at).symbol == "H").for_each(|at| has_hydrogen[forest.find(at as u32).0] = true);
    let in_salt = |link: &&Link| link.pair.iter().all(|&atom| !has_hydrogen[forest.find(atom).0]);
    let links: Vec<_> = ionic.iter().filter(in_salt).collect();
    let mut salts = forest.clone();
    links.iter().for_each(|&&link| salts.bond(link));
    let ends = links.iter().flat_map(|link| link.pair);
    ends.filter(|&atom| salts.is_endless(atom)).for_each(|atom| forest.make_endless(atom));
}

/// Moves the particles of split `molecules` by their `steps`, and each of these into the cell. It returns their number.
pub(super) fn join(frame: &mut Frame, lattice: &Lattice, molecules: &Molecules, steps: &[IVec3]) -> usize {
    let count = frame.spheres.len();
    let mut is_split = vec![false; count];
    (0..count).filter(|&at| steps[at] != IVec3::ZERO).for_each(|at| is_split[molecules.root(at)] = true);
    let root = |at: usize| molecules.root(at) as u32;
    let mut split = parallel::gather(count, |at| is_split[root(at) as usize].then(|| [root(at), at as u32]));
    split.sort_unstable();
    let is_wrapped = wraps_into_cell(frame, lattice);
    let mut joined = 0;
    for members in split.chunk_by(|a, b| a[0] == b[0]) {
        let members = || members.iter().map(|&[_, at]| at as usize);
        let beside_root = |at: usize| place(frame, at) + lattice.way(steps[at]);
        let centre = members().map(beside_root).sum::<DVec3>() / members().count() as f64;
        let from_centre = |&at: &usize| beside_root(at).distance_squared(centre).to_bits();
        // GROMACS wraps into a brick whatever the cell's angles, and some files do not say where their cell starts.
        let home = match members().min_by_key(from_centre) {
            Some(innermost) if !is_wrapped => -steps[innermost],
            _ => lattice.step_inside(centre),
        };
        members().for_each(|at| shift(&mut frame.spheres[at], lattice.way(steps[at] + home)));
        joined += 1;
    }
    joined
}

fn wraps_into_cell(frame: &Frame, lattice: &Lattice) -> bool {
    let from_middle = |at: usize| lattice.periodic_part(lattice.fractions(place(frame, at)) - 0.5).abs().max_element();
    let some = || sample(frame.spheres.len(), 1024);
    50 * some().filter(|&at| from_middle(at) > 0.5 + MARGIN).count() <= some().count()
}
