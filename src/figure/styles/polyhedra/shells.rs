//! The first shell of anions around each cation.

use super::{
    chemistry::{self, Bond, Size},
    neighbours::{Corner, Neighbours, crowded},
};
use crate::{
    Error, Result,
    figure::{Context, data::center, elements::Atoms, model::Kept},
    parallel,
};
use glam::IVec3;

/// The gap after a shell is looked for up to this many single bonds from the centre.
const SEARCHED: f32 = 1.75;
/// Two corners are bonded to each other within this many single bonds.
const BONDED: f32 = 1.25;
/// Two corners are one if they are nearer than this share of their distance from the centre.
const SAME_PLACE: f32 = 0.01;
pub(super) const MOST_CORNERS: usize = 32;
/// The most particles within the reach of a centre.
const MOST_CANDIDATES: usize = 400;

/// A centre and at least three corners.
pub(super) struct Shell {
    pub centre: usize,
    pub corners: Vec<Corner>,
}

/// How the shells of a frame are found.
struct Search<'a> {
    context: &'a Context<'a>,
    /// None if the particles have no anions, and any can be a corner.
    atoms: Option<Atoms<'a>>,
    /// For each kind of centre and each kind of corner.
    bonds: Vec<Vec<Option<Bond>>>,
    ranks: Vec<usize>,
    cutoff: Option<f32>,
    angstrom: f32,
}

/// The shells of those `kept` particles that get a polyhedron, in their order.
pub(super) fn find(context: &Context, kept: &Kept) -> Result<Vec<Shell>> {
    let search = Search::new(context)?;
    let Some(atoms) = &search.atoms else { return search.shells(&|at| kept.has(at)) };
    let is_anion: Vec<_> = (0..atoms.kinds.len()).map(|kind| search.is_only_corner(kind)).collect();
    let count = context.frame.spheres.len();
    // A selection of nothing but cations names the centres.
    if context.style.select.is_some() && parallel::count(count, |at| kept.has(at) && is_anion[atoms.kind(at)]) == 0 {
        return search.shells(&|at| kept.has(at));
    }
    let sizes: Vec<_> = atoms.kinds.iter().map(|kind| chemistry::size(kind)).collect();
    let size = |at: usize| sizes[atoms.kind(at)];
    let mut shells = search.shells(&|at| kept.has(at) && size(at) != Size::Large)?;
    if shells.is_empty() {
        return search.shells(&|at| kept.has(at) && size(at) == Size::Large);
    }
    if shells.iter().any(|shell| size(shell.centre) == Size::Small) {
        let corners = commonest_corners(&shells, atoms);
        shells.retain(|shell| size(shell.centre) == Size::Small || corners[atoms.kind(shell.centre)] == Some(6));
    }
    Ok(shells)
}

/// For each kind of atom that has shells, how many corners most of these have.
pub(super) fn commonest_corners(shells: &[Shell], atoms: &Atoms) -> Vec<Option<usize>> {
    let mut tallies = vec![[0_usize; MOST_CORNERS + 1]; atoms.kinds.len()];
    shells.iter().for_each(|shell| tallies[atoms.kind(shell.centre)][shell.corners.len()] += 1);
    let commonest = |tally: &[usize]| (0..tally.len()).filter(|&at| tally[at] > 0).max_by_key(|&at| tally[at]);
    tallies.iter().map(|tally| commonest(tally)).collect()
}

impl<'a> Search<'a> {
    fn new(context: &'a Context<'a>) -> Result<Self> {
        let atoms = context.frame.elements.as_ref().map(Atoms::new);
        let kinds = atoms.as_ref().map_or(&[][..], |atoms| &atoms.kinds);
        let of_centre = |centre| kinds.iter().map(|corner| chemistry::bond(centre, corner, kinds)).collect();
        let bonds: Vec<Vec<_>> = kinds.iter().map(|&centre| of_centre(centre)).collect();
        let ranks = kinds.iter().map(|kind| chemistry::rank(kind)).collect();
        let cutoff = context.style.bond_cutoff.map(|cutoff| cutoff as f32);
        let atoms = atoms.filter(|_| bonds.iter().flatten().any(Option::is_some));
        if atoms.is_none() && cutoff.is_none() {
            return Err(Error::new("`polyhedra` join the anions around cations, and the file has no such elements").help(
                "tell them, as in `types.2.element = \"O\"`, or select the centres and give their reach in `bond_cutoff`",
            ));
        }
        let spacing = context.spacing();
        let angstrom = if spacing.atomic { spacing.angstrom } else { spacing.in_bonds.unwrap_or(1.0) };
        Ok(Self { context, atoms, bonds, ranks, cutoff, angstrom })
    }

    /// Whether this kind of atom is among the frame's anions: a corner of others, and no centre.
    fn is_only_corner(&self, kind: usize) -> bool {
        self.bonds.iter().any(|row| row[kind].is_some()) && self.bonds[kind].iter().all(Option::is_none)
    }

    fn shells(&self, is_centre: &(dyn Fn(usize) -> bool + Sync)) -> Result<Vec<Shell>> {
        let frame = self.context.frame;
        let kind = |at: usize| self.atoms.as_ref().map_or(0, |atoms| atoms.kind(at));
        let longest = |row: &[Option<Bond>]| row.iter().flatten().map(|bond| bond.length).reduce(f32::max);
        let reach = |row: &Vec<_>| longest(row).map(|length| self.cutoff.unwrap_or(SEARCHED * self.angstrom * length));
        let reaches: Vec<_> = match self.atoms {
            Some(_) => self.bonds.iter().map(reach).collect(),
            None => vec![self.cutoff],
        };
        let reach_of = |at: usize| reaches[kind(at)].filter(|&reach| reach > 0.0 && is_centre(at));
        let centres = parallel::gather(frame.spheres.len(), |at| reach_of(at).map(|reach| (at, reach)));
        let Some(widest) = centres.iter().map(|&(_, reach)| reach).reduce(f32::max) else { return Ok(Vec::new()) };
        let is_corner: Vec<_> =
            (0..self.bonds.len()).map(|at| self.bonds.iter().any(|row| row[at].is_some())).collect();
        let neighbours = Neighbours::new(frame, widest, &|at| self.atoms.is_none() || is_corner[kind(at)]);
        let runs = parallel::try_each(centres.chunks(1024), |run| {
            let mut near = Vec::new();
            let mut shells = Vec::new();
            for &(centre, reach) in run {
                neighbours.around(centre, reach, &mut near)?;
                let corners = self.first_shell(centre, &near)?;
                shells.extend((corners.len() >= 3).then_some(Shell { centre, corners }));
            }
            Ok(shells)
        })?;
        Ok(runs.into_iter().flatten().collect())
    }

    fn first_shell(&self, centre: usize, near: &[Corner]) -> Result<Vec<Corner>> {
        let place = center(&self.context.frame.spheres[centre]);
        let bond = |corner: &Corner| match &self.atoms {
            Some(atoms) => self.bonds[atoms.kind(centre)][atoms.kind(corner.particle as usize)],
            None => Some(Bond { length: 1.0, longest: f32::INFINITY }),
        };
        // Each with its distance in single bonds. Of an atom and the image of its twin on a face, the atom stays.
        let mut candidates: Vec<(Corner, f32, Bond)> = Vec::new();
        for (corner, bond) in near.iter().filter_map(|corner| Some((corner, bond(corner)?))) {
            let distance = corner.place.distance(place);
            let order = |corner: &Corner| (corner.step != IVec3::ZERO, corner.particle);
            match candidates.iter_mut().find(|(other, ..)| other.place.distance(corner.place) < SAME_PLACE * distance) {
                Some((twin, ..)) if order(corner) < order(twin) => *twin = *corner,
                None if distance > 0.0 => candidates.push((*corner, distance / (bond.length * self.angstrom), bond)),
                _ => {}
            }
            if candidates.len() > MOST_CANDIDATES {
                return Err(crowded());
            }
        }
        let is_screened = |corner: &Corner| {
            let is_nearer = |other: &Corner| other.place.distance_squared(place) < corner.place.distance_squared(place);
            candidates.iter().any(|(other, ..)| self.holds(other, corner) && is_nearer(other))
        };
        let is_possible = |&&(corner, bonds, bond): &&(Corner, f32, Bond)| {
            (self.cutoff.is_some() || bond.counts_at(bonds)) && !is_screened(&corner)
        };
        let mut candidates: Vec<_> = candidates.iter().filter(is_possible).copied().collect();
        candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
        if self.cutoff.is_none() {
            // The shell ends at the widest gap, as Brunner and Schwarzenbach proposed.
            let bonded = candidates.iter().take_while(|&&(_, bonds, bond)| bonds <= bond.longest).count();
            let gap = |count: usize| {
                candidates.get(count).map_or(SEARCHED, |next| next.1.min(SEARCHED)) / candidates[count - 1].1
            };
            let count = (1..=bonded.min(MOST_CORNERS)).max_by(|&a, &b| gap(a).total_cmp(&gap(b)));
            candidates.truncate(count.unwrap_or(0));
        }
        let corners: Vec<_> = candidates.into_iter().map(|(corner, ..)| corner).collect();
        if corners.len() > MOST_CORNERS {
            return Err(crowded());
        }
        Ok(if self.is_organic(centre, &corners) { Vec::new() } else { corners })
    }

    /// Whether `corner` is bonded to the more electronegative `other`, as the sulphur of a sulphate is.
    fn holds(&self, other: &Corner, corner: &Corner) -> bool {
        let Some(atoms) = &self.atoms else { return false };
        let [a, b] = [other, corner].map(|it| atoms.kind(it.particle as usize));
        let length = (atoms.kinds[a].covalent_radius + atoms.kinds[b].covalent_radius) * self.angstrom;
        self.ranks[a] < self.ranks[b] && other.place.distance(corner.place) < BONDED * length
    }

    /// Whether the centre is part of a molecule such as a phosphine, which sticks show better.
    fn is_organic(&self, centre: usize, corners: &[Corner]) -> bool {
        let Some(atoms) = self.atoms.as_ref().filter(|atoms| !atoms.of(centre).is_metal) else { return false };
        let carbons = corners.iter().filter(|corner| atoms.of(corner.particle as usize).symbol == "C").count();
        2 * carbons > corners.len() && atoms.kinds.iter().any(|kind| kind.symbol == "H")
    }
}
