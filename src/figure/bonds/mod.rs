//! Which particles are bonded, inside the cell and through its faces.

mod chemistry;
mod molecules;
mod multiple;
mod occupancy;
mod pairs;
mod traces;

use super::{Context, data::center, elements::Atoms, error::brief, model::Kept, spacing::Spacing};
use crate::{
    Notice, Result,
    formats::particles::{Cell, Frame},
    parallel,
};
use glam::{BVec3, DMat3, DVec3, IVec3, Vec3};
use molecules::Molecules;
pub(super) use multiple::{Halves, Multiples};
use occupancy::Occupancy;
pub(super) use occupancy::hash_cell;
pub(super) use pairs::{Point, near_pairs};
use rayon::prelude::*;
use std::cell::OnceCell;
pub(super) use traces::are_alpha_carbons;

/// How much longer than two covalent radii a bond may be, in ångström.
const SLACK: f32 = 0.45;
/// Particles that are not atoms are bonded up to this many typical distances; a square lattice's diagonal is 1.41.
const NEIGHBOURLY: f32 = 1.25;

/// Which particles are bonded besides those that the file joins.
pub(super) enum Rule<'a> {
    /// No others.
    Stated,
    /// Each and the next in the file, as they are alpha carbons.
    Trace,
    /// All that are nearer than this.
    Cutoff(f32),
    /// Those of one molecule that are nearer than this.
    Neighbours(f32),
    /// Atoms at the distance of a chemical bond, with the length of an ångström.
    Covalent(Atoms<'a>, f32),
}

/// The bonds from particles to those of the periodic image `step` cells away.
pub(super) struct Bonds {
    pub step: IVec3,
    /// Sorted.
    pub pairs: Vec<[u32; 2]>,
}

impl<'a> Rule<'a> {
    pub fn choose(frame: &'a Frame, cutoff: Option<f64>, spacing: Spacing, is_trace: bool) -> Self {
        match (cutoff, &frame.elements) {
            (Some(0.0), _) => Self::Stated,
            (Some(cutoff), _) => Self::Cutoff(cutoff as f32),
            _ if frame.has_all_bonds => Self::Stated,
            _ if is_trace => Self::Trace,
            (None, Some(elements)) if spacing.atomic => Self::Covalent(Atoms::new(elements), spacing.angstrom),
            _ if !frame.bonds.is_empty() => Self::Stated,
            (None, Some(elements)) => Self::Covalent(Atoms::new(elements), spacing.in_bonds.unwrap_or(1.0)),
            (None, None) => Self::Neighbours(NEIGHBOURLY * spacing.diameter),
        }
    }

    /// Says so if bonds are guessed.
    pub fn note(&self) -> Option<Notice> {
        let chosen = match self {
            Self::Stated | Self::Cutoff(_) => return None,
            Self::Trace => "bonds join each alpha carbon to the next".to_owned(),
            Self::Neighbours(cutoff) => format!("bonds join particles nearer than {}", brief((*cutoff).into())),
            Self::Covalent(..) => "bonds are guessed from distances and covalent radii".to_owned(),
        };
        Some(Notice::guess(chosen, "`bond_cutoff`"))
    }

    /// The length of the longest bond that it could make.
    fn longest(&self) -> f32 {
        match self {
            Self::Covalent(atoms, angstrom) => {
                (2.0 * atoms.kinds.iter().map(|kind| kind.covalent_radius).fold(0.0, f32::max) + SLACK) * angstrom
            }
            _ => 2.0 * self.reach(0),
        }
    }

    #[inline]
    fn reach(&self, particle: usize) -> f32 {
        match self {
            Self::Stated | Self::Trace => 0.0,
            Self::Cutoff(cutoff) | Self::Neighbours(cutoff) => cutoff / 2.0,
            Self::Covalent(atoms, angstrom) => (atoms.of(particle).covalent_radius + SLACK / 2.0) * angstrom,
        }
    }
}

/// The way to the periodic image `step` cells away.
pub(super) fn shift(cell: &Cell, step: IVec3) -> DVec3 {
    edges(cell) * step.as_dvec3()
}

/// The edges of a cell as columns.
pub(super) fn edges(cell: &Cell) -> DMat3 {
    DMat3::from_cols(cell.edges[0], cell.edges[1], cell.edges[2])
}

/// The bonds among the kept particles: first those inside the cell, then those to the images along the axes in `across`.
pub(super) fn find(context: &Context, kept: &Kept, rule: &Rule, across: [bool; 3]) -> Result<Vec<Bonds>> {
    let frame = &*context.frame.unsmoothed();
    // Of two opposite steps, one is enough.
    let steps = (13..27).map(|at| IVec3::new(at % 3, at / 3 % 3, at / 9) - 1);
    let is_open = |axis: usize| across[axis] && frame.cell.is_some_and(|cell| cell.periodic[axis]);
    let steps = steps.filter(|step| (0..3).all(|axis| step[axis] == 0 || is_open(axis)));
    // An ion is known by its neighbours, even by those that are hidden.
    let shows_metal =
        |atoms: &Atoms| parallel::count(frame.spheres.len(), |at| kept.has(at) && atoms.of(at).is_metal) > 0;
    let searched = if matches!(rule, Rule::Covalent(atoms, _) if shows_metal(atoms)) { &Kept::All } else { kept };
    let occupancy = OnceCell::new();
    let mut all: Vec<_> = steps
        .map(|step| Ok(Bonds { step, pairs: by_distance(frame, searched, rule, step, &occupancy)? }))
        .collect::<Result<_>>()?;
    if let Rule::Covalent(atoms, angstrom) = rule {
        chemistry::part_non_bonds(&mut all, frame, atoms, *angstrom);
    }
    if let Rule::Covalent(..) | Rule::Neighbours(_) = rule {
        let molecules = Molecules::of(context);
        retain(&mut all, |pair, _| kept.has_both(pair) && molecules.may_join(pair));
    }
    let mut stated = chemistry::without_constraints(frame);
    if matches!(rule, Rule::Trace) {
        stated.extend(traces::in_order(frame));
    } else if context.style.bond_cutoff.is_none() {
        stated.extend(traces::find(frame, kept));
    }
    for bonds in &mut all {
        let step = bonds.step;
        bonds.pairs.extend(parallel::gather(2 * stated.len(), |way| {
            let [a, b] = [way % 2, 1 - way % 2].map(|end| stated[way / 2][end]);
            let is_drawn = (a < b || step != IVec3::ZERO) && kept.has_both([a, b]);
            (is_drawn && step_between(frame, [a, b]) == step).then_some([a, b])
        }));
        bonds.pairs.par_sort_unstable();
        bonds.pairs.dedup();
    }
    Ok(all)
}

fn by_distance(
    frame: &Frame,
    kept: &Kept,
    rule: &Rule,
    step: IVec3,
    occupancy: &OnceCell<Occupancy>,
) -> Result<Vec<[u32; 2]>> {
    if matches!(rule, Rule::Stated | Rule::Trace) {
        return Ok(Vec::new());
    }
    let count = frame.spheres.len();
    let place = |particle: usize| center(&frame.spheres[particle]);
    let Some(cell) = frame.cell.filter(|_| step != IVec3::ZERO) else {
        return near_pairs(parallel::gather(count, |at| {
            kept.has(at).then(|| Point::new(at, place(at), rule.reach(at)))
        }));
    };

    // Only particles near some of the other copy's take part. The image's are numbered from `count`.
    let occupancy = occupancy.get_or_init(|| {
        Occupancy::new(count, 1.01 * f64::from(rule.longest()), &|at| kept.has(at).then(|| place(at).as_dvec3()))
    });
    let shift = shift(&cell, step);
    let points = parallel::gather(2 * count, |number| {
        let (at, moved, towards) =
            if number < count { (number, DVec3::ZERO, shift) } else { (number - count, shift, -shift) };
        let takes_part = kept.has(at) && occupancy.may_have(place(at).as_dvec3() - towards);
        takes_part.then(|| Point::new(number, place(at) + moved.as_vec3(), rule.reach(at)))
    });
    let count = count as u32;
    Ok(near_pairs(points)?.into_iter().filter(|&[a, b]| a < count && b >= count).map(|[a, b]| [a, b - count]).collect())
}

/// Keeps the bonds for whose ends and step `stays` holds.
fn retain(all: &mut [Bonds], stays: impl Fn([u32; 2], IVec3) -> bool + Sync) {
    for Bonds { step, pairs } in all {
        *pairs = parallel::gather(pairs.len(), |at| stays(pairs[at], *step).then_some(pairs[at]));
    }
}

/// The step to the periodic image of `b` that is nearest to `a`.
fn step_between(frame: &Frame, [a, b]: [u32; 2]) -> IVec3 {
    let Some(cell) = &frame.cell else { return IVec3::ZERO };
    nearest_image(cell, center(&frame.spheres[a as usize]) - center(&frame.spheres[b as usize]))
}

/// The same, from the way `back` from `b` to `a`.
fn nearest_image(cell: &Cell, back: Vec3) -> IVec3 {
    let back = back.as_dvec3();
    let step = IVec3::select(BVec3::from(cell.periodic), in_cells(cell, back).round().as_ivec3(), IVec3::ZERO);
    if (back - shift(cell, step)).length() < back.length() { step } else { IVec3::ZERO }
}

/// A vector as multiples of the cell's edges. An edge of no length, as in two dimensions, counts as a unit normal.
pub(super) fn in_cells(cell: &Cell, vector: DVec3) -> DVec3 {
    let edge = |axis: usize| match cell.edges[axis] {
        DVec3::ZERO => cell.edges[(axis + 1) % 3].cross(cell.edges[(axis + 2) % 3]).normalize_or_zero(),
        edge => edge,
    };
    let [a, b, c] = [0, 1, 2].map(edge);
    DVec3::new(b.cross(c).dot(vector), c.cross(a).dot(vector), a.cross(b).dot(vector)) / a.cross(b).dot(c)
}
