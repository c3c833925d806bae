//! Finds the particles near some others.
//!
//! The candidates are halved again and again, and each half keeps only the sources that can reach its box. A box that
//! one source covers is settled at once, so neither a long distance nor a far stray makes the work quadratic.

use crate::{
    figure::{data::center, steady::Lattice},
    formats::particles::Cell,
    parallel,
};
use glam::{DVec3, IVec3, Vec3};

/// So few candidates are each held against the sources.
const LEAF: usize = 24;
/// Halves of more candidates than this may go to different threads.
const PARALLEL: usize = 1 << 14;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Candidate {
    place: Vec3,
    index: u32,
    is_near: bool,
}

/// Adds to `selected` the particles up to `distance` from one of them, also across the periodic faces of `cell`.
pub(super) fn near(
    spheres: &[[f32; 4]],
    mut selected: Vec<bool>,
    distance: f64,
    cell: Option<&Cell>,
    origin: DVec3,
) -> Vec<bool> {
    let images = cell.and_then(|cell| Images::new(cell, origin, distance));
    let place = |at: usize| images.as_ref().map_or(center(&spheres[at]), |images| images.wrapped(center(&spheres[at])));
    let sources = parallel::join(parallel::map(spheres.len(), |run| {
        let mut sources = Vec::new();
        for place in run.filter(|&at| selected[at]).map(place) {
            match &images {
                Some(images) => images.add(place, &mut sources),
                None => sources.push(place),
            }
        }
        sources
    }));
    let candidate =
        |at: usize| (!selected[at]).then(|| Candidate { place: place(at), index: at as u32, is_near: false });
    let mut candidates = parallel::gather(spheres.len(), candidate);
    // A few roundings more, so that a images's neighbours at just this distance all count.
    search(&mut candidates, &sources, (distance * distance * (1.0 + 1e-6)) as f32);
    candidates.iter().filter(|candidate| candidate.is_near).for_each(|near| selected[near.index as usize] = true);
    selected
}

fn search(candidates: &mut [Candidate], sources: &[Vec3], squared: f32) {
    let widen = |[low, high]: [Vec3; 2], it: &Candidate| [low.min(it.place), high.max(it.place)];
    let [low, high] = candidates.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen);
    let covers = |&source: &Vec3| (source - low).max(high - source).length_squared() <= squared;
    if (high - low).length_squared() <= 4.0 * squared && sources.iter().any(covers) {
        candidates.iter_mut().for_each(|candidate| candidate.is_near = true);
        return;
    }
    // Written without a branch, which would be guessed wrong half of the time.
    let mut reaching = vec![Vec3::ZERO; sources.len() + 1];
    let mut count = 0;
    for &source in sources {
        reaching[count] = source;
        count += usize::from((low - source).max(source - high).max(Vec3::ZERO).length_squared() <= squared);
    }
    let sources = &reaching[..count];
    if sources.is_empty() {
        return;
    }
    let axis = (high - low).max_position();
    let split = if candidates.len() > LEAF { partition(candidates, axis, low[axis].midpoint(high[axis])) } else { 0 };
    if split == 0 || split == candidates.len() {
        for candidate in candidates {
            candidate.is_near = sources.iter().any(|source| source.distance_squared(candidate.place) <= squared);
        }
        return;
    }
    let is_large = candidates.len() > PARALLEL;
    let (below, above) = candidates.split_at_mut(split);
    if is_large {
        parallel::both(|| search(below, sources, squared), || search(above, sources, squared));
    } else {
        search(below, sources, squared);
        search(above, sources, squared);
    }
}

/// Moves the candidates below `limit` to the front, and counts them.
fn partition(candidates: &mut [Candidate], axis: usize, limit: f32) -> usize {
    let mut count = 0;
    for at in 0..candidates.len() {
        let is_below = candidates[at].place[axis] < limit;
        candidates.swap(count, at);
        count += usize::from(is_below);
    }
    count
}

/// The periodic images that can be in reach of a cell.
struct Images {
    lattice: Lattice,
    /// How far past each face they can lie, in cells.
    margin: DVec3,
}

impl Images {
    fn new(cell: &Cell, origin: DVec3, distance: f64) -> Option<Self> {
        let lattice = Lattice::new(*cell, origin).filter(|lattice| lattice.periodic.any())?;
        let farthest = DVec3::from([0, 1, 2].map(|axis| {
            let is_square = (1..3).all(|other| cell.edges[axis].dot(cell.edges[(axis + other) % 3]) == 0.0);
            // No nearest image lies beyond this, and an edge of no length has none.
            f64::from(cell.edges[axis] != DVec3::ZERO) * if is_square { 0.501 } else { 2.0 }
        }));
        Some(Self { lattice, margin: lattice.periodic_part(lattice.shares(1.001 * distance).min(farthest)) })
    }

    #[inline]
    fn moved(&self, place: Vec3, step: IVec3) -> Vec3 {
        if step == IVec3::ZERO { place } else { (place.as_dvec3() + self.lattice.way(step)).as_vec3() }
    }

    #[inline]
    fn wrapped(&self, place: Vec3) -> Vec3 {
        self.moved(place, self.lattice.step_inside(place.as_dvec3()))
    }

    /// Adds `place`, which is in the cell, and its images near the cell.
    #[inline]
    fn add(&self, place: Vec3, all: &mut Vec<Vec3>) {
        // Rounding may leave a wrapped place just outside.
        let fractions = self.lattice.fractions(place.as_dvec3()).clamp(DVec3::splat(1e-9), DVec3::splat(1.0 - 1e-9));
        let first = -(self.margin + fractions).as_ivec3();
        let last = (1.0 + self.margin - fractions).as_ivec3();
        for z in first.z..=last.z {
            for y in first.y..=last.y {
                all.extend((first.x..=last.x).map(|x| self.moved(place, IVec3::new(x, y, z))));
            }
        }
    }
}
