//! Joins the particles of a numbered molecule or a residue in their order, which needs no search.

use super::{
    forest::Link,
    lattice::{Lattice, place},
};
use crate::{
    figure::{
        Context,
        classes::ResidueClass,
        data::{column, molecule_numbers},
        residues,
    },
    formats::particles::Frame,
    parallel,
    scene::{ID_COLUMN, IMAGE_COLUMNS},
    stage::Bounds,
};
use glam::{DVec3, IVec3};
use rayon::prelude::*;

/// The nearest image of the next particle is taken for the right one up to this share of the cell.
const SHORT: f64 = 0.25;
/// Particles may be bonded up to this many typical distances.
const NEAR: f64 = 2.0;
/// A string of beads has no step over this many times the mean. The rows of a lattice are 1.41 apart or more.
const EVEN: f64 = 1.3;
/// A coil spans fewer cells than this, and a lattice that is unrolled row by row spans more.
const COILED: f64 = 2.0;
/// The first atoms of two residues in a row are nearer than this many ångström.
const RESIDUE_STEP: f64 = 8.0;

/// Particles that the file says belong together.
pub(super) struct Groups {
    members: Vec<u32>,
    /// Where each group starts among them, and then their number.
    starts: Vec<u32>,
    /// Whether they are whole molecules, and not residues.
    pub are_molecules: bool,
}

/// What the order of a group's particles tells of their images.
struct Walk<'a> {
    frame: &'a Frame,
    lattice: &'a Lattice,
    flags: Option<[&'a [f64]; 3]>,
    near: f64,
    /// No group that spans less of each edge than this can be bonded to its own image.
    compact: DVec3,
    are_atoms: bool,
}

/// A group after each particle has been put beside the one before it.
struct Laid {
    span: DVec3,
    short_steps: usize,
    longest_step: f64,
    mean_step: f64,
    /// Whether some step leads away from an image that is near enough to be bonded.
    skips_neighbour: bool,
    /// Whether its last particle is near an image of its first.
    is_closed: bool,
}

impl Groups {
    pub fn of(context: &Context) -> Option<Self> {
        let frame = context.frame;
        let count = frame.spheres.len() as u32;
        if let Some(numbers) = molecule_numbers(frame) {
            return Some(Self::of_molecules(numbers, column(frame, ID_COLUMN)));
        }
        let all = residues::numbers(frame).and_then(|_| context.residues())?;
        let starts = all.iter().map(|atoms| atoms.start as u32).chain([count]).collect();
        Some(Self { members: (0..count).collect(), starts, are_molecules: false })
    }

    fn of_molecules(numbers: &[f64], ids: Option<&[f64]>) -> Self {
        let count = numbers.len();
        let mut by_id = parallel::tabulate(count, |at| [ids.map_or(0, |ids| ids[at] as u32), at as u32]);
        by_id.par_sort_unstable();
        let mut sorted = parallel::tabulate(count, |rank| [numbers[by_id[rank][1] as usize] as u32, rank as u32]);
        sorted.par_sort_unstable();
        let mut starts =
            parallel::gather(count, |at| (at == 0 || sorted[at][0] != sorted[at - 1][0]).then_some(at as u32));
        starts.push(count as u32);
        // LAMMPS gives the number 0 to what is in no molecule, and other programs to the first one.
        if sorted[0][0] == 0 && starts.get(2) != Some(&(2 * starts[1])) {
            starts.remove(0);
        }
        Self { members: parallel::mapped(&sorted, |&[_, rank]| by_id[rank as usize][1]), starts, are_molecules: true }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn members(&self, group: usize) -> &[u32] {
        &self.members[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    /// The particles that are in no group.
    pub fn others(&self) -> &[u32] {
        &self.members[..self.starts[0] as usize]
    }

    /// The links that hold the groups together, and for each group whether they do.
    pub fn links(&self, context: &Context, lattice: &Lattice) -> (Vec<Vec<Link>>, Vec<bool>) {
        let frame = context.frame;
        let spacing = context.spacing();
        let near = NEAR * f64::from(spacing.diameter);
        let [x, y, z] = IMAGE_COLUMNS.map(|name| column(frame, name).filter(|_| !frame.is_unwrapped));
        let flags = x.zip(y).map(|(x, y)| [x, y, z.unwrap_or_default()]);
        let walk = Walk { frame, lattice, flags, near, compact: 1.0 - lattice.shares(near), are_atoms: spacing.atomic };
        let runs = parallel::map(self.count(), |run| {
            let mut links = Vec::new();
            let held: Vec<_> = run.map(|group| walk.link(self.members(group), &mut links)).collect();
            (links, held)
        });
        let (links, held): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        (links, held.concat())
    }
}

impl Walk<'_> {
    /// Links each of `members` to the next, unless they may be an endless network or loose particles.
    fn link(&self, members: &[u32], links: &mut Vec<Link>) -> bool {
        if members.len() < 2 {
            return true;
        }
        let steps = members.len() - 1;
        let before = links.len();
        let is_compact = |laid: &Laid| (laid.span.cmplt(self.compact) | !self.lattice.periodic).all();
        // What spans the cell is left to the bonds, if there are elements to guess them by.
        let may_span = |laid: &Laid| !self.are_atoms && !laid.is_closed;
        let has_flags = self.flags.is_some() || self.frame.is_unwrapped;

        let nearest = self.lay(members, false, links);
        let is_short = nearest.short_steps == steps;
        if is_short && is_compact(&nearest) {
            return true;
        }
        if has_flags {
            let by_nearest = links.split_off(before);
            let flagged = self.lay(members, true, links);
            let is_sound = 2 * flagged.short_steps > steps && !flagged.skips_neighbour;
            if is_compact(&flagged) || may_span(&flagged) && is_sound {
                return true;
            }
            links.splice(before.., by_nearest);
        }
        let is_string = nearest.longest_step < EVEN * nearest.mean_step
            || self.lattice.periodic_part(nearest.span).max_element() < COILED && !has_flags;
        let holds = is_short && may_span(&nearest) && is_string;
        if !holds {
            links.truncate(before);
        }
        holds
    }

    /// Links each to the next, in the image that its flags give or in the nearest.
    fn lay(&self, members: &[u32], by_flags: bool, links: &mut Vec<Link>) -> Laid {
        let Self { frame, lattice, .. } = *self;
        let mut reached = DVec3::ZERO;
        let mut bounds = Bounds::around([reached]);
        let mut laid = Laid {
            span: DVec3::ZERO,
            short_steps: 0,
            longest_step: 0.0,
            mean_step: 0.0,
            skips_neighbour: false,
            is_closed: false,
        };
        for pair in members.windows(2).map(|pair| [pair[0], pair[1]]) {
            let way = place(frame, pair[1] as usize) - place(frame, pair[0] as usize);
            let nearest = lattice.step_back(way);
            let step = if by_flags { self.flag(pair[1]) - self.flag(pair[0]) } else { nearest };
            let fractions = lattice.in_cells(way) + step.as_dvec3();
            let length = (way + lattice.way(nearest)).length();
            reached += fractions;
            bounds = bounds.union(Bounds { min: reached, max: reached });
            laid.short_steps += usize::from(lattice.periodic_part(fractions).abs().max_element() < SHORT);
            laid.longest_step = laid.longest_step.max(length);
            laid.mean_step += length;
            laid.skips_neighbour |= step != nearest && length < self.near;
            links.push(Link { pair, step });
        }
        laid.span = bounds.size();
        laid.mean_step /= (members.len() - 1) as f64;
        let closing = lattice.undoing(reached);
        let gap = (lattice.edges * (reached + closing.as_dvec3())).length();
        laid.is_closed = closing != IVec3::ZERO && gap < EVEN * laid.mean_step;
        laid
    }

    fn flag(&self, particle: u32) -> IVec3 {
        let flags = self.flags.unwrap_or_default().map(|flags| flags.get(particle as usize).map_or(0.0, |flag| *flag));
        -self.lattice.undoing(flags.into())
    }
}

/// Links each residue of a protein or a nucleic acid to the next. That holds beads and traces together too.
pub(super) fn along_chains(context: &Context, lattice: &Lattice) -> Vec<Link> {
    let frame = context.frame;
    let Some(all) = residues::numbers(frame).and_then(|_| context.residues()) else { return Vec::new() };
    let classes = context.classes();
    let longest = RESIDUE_STEP * f64::from(context.spacing().angstrom);
    let chain = |atom: usize| frame.chains.as_ref().map(|chains| chains.indices[atom]);
    parallel::gather(all.count() - 1, |residue| {
        let class = classes[residue];
        if !matches!(class, ResidueClass::Protein | ResidueClass::Nucleic) || classes[residue + 1] != class {
            return None;
        }
        let [a, b] = [residue, residue + 1].map(|residue| all.atoms(residue).start);
        let way = place(frame, b) - place(frame, a);
        let follows = chain(a) == chain(b) && lattice.shortest(way).length() < longest;
        follows.then(|| Link { pair: [a as u32, b as u32], step: lattice.step_back(way) })
    })
}
