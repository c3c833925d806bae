//! The mean of each particle's places in the frames around one.

use super::{
    Posed,
    ids::ABSENT,
    lattice::{Lattice, place, shift},
    molecules::Molecules,
    shapes,
};
use crate::{
    Result,
    formats::particles::{Cell, Frame},
    parallel,
    scene::Steady,
};
use glam::{DVec3, DVec4, Vec3};
use std::collections::BTreeMap;

/// How many frames on each side the mean of `frames` reaches.
pub(super) fn reach(frames: u32) -> usize {
    frames as usize / 2
}

/// The frame `index` of `window`, with the mean places and, unless frames are fitted, the mean cell.
/// The small ones among its `molecules` do not shrink.
pub(super) fn mean(
    window: &BTreeMap<usize, Posed>,
    index: usize,
    molecules: &Molecules,
    keys: &Steady,
) -> Result<Frame> {
    let frames = keys.smooth.unwrap_or(1);
    // An even number is centred as one more, with half a frame at each end.
    let weight = |at: usize| if 2 * at.abs_diff(index) == frames as usize { 0.5 } else { 1.0 };
    let own = &window[&index];
    let mut frame = own.frame.clone();
    let count = frame.spheres.len();
    let mut sums = vec![DVec4::W; count];
    let earlier: Vec<_> = window.range(..index).rev().collect();
    for side in [earlier, window.range(index + 1..).collect()] {
        // Followed from frame to frame, a particle may travel more than half the cell.
        let mut travelled = vec![Vec3::ZERO; count];
        for (&at, other) in side {
            let rows = own.ids.rows_in(&other.ids)?;
            let lattice = Lattice::of(&other.frame, keys).filter(|_| !other.frame.is_unwrapped);
            let shortest = |way: DVec3| lattice.map_or(way, |lattice| lattice.shortest(way));
            let between_origins = other.frame.origin - frame.origin;
            let way = |at: usize| {
                let last = place(&frame, at) + travelled[at].as_dvec3();
                (rows[at] != ABSENT).then(|| place(&other.frame, rows[at] as usize) + between_origins - last)
            };
            // A molecule goes to one image, however far it has moved.
            travelled = parallel::tabulate(count, |at| {
                let lead = way(own.molecules.root(at)).map_or(DVec3::ZERO, shortest);
                travelled[at] + way(at).map_or(DVec3::ZERO, |way| lead + shortest(way - lead)).as_vec3()
            });
            let weight = weight(at);
            parallel::update(&mut sums, |at, sum| {
                if rows[at] != ABSENT {
                    *sum += travelled[at].as_dvec3().extend(1.0) * weight;
                }
            });
        }
    }
    let mut ways = parallel::mapped(&sums, |sum| sum.truncate() / sum.w);
    shapes::keep(&frame, molecules, &mut ways);
    parallel::update(&mut frame.spheres, |at, sphere| shift(sphere, ways[at]));
    frame.smoothing = parallel::mapped(&ways, |way| way.as_vec3());
    if let Some(cell) = frame.cell.as_mut().filter(|_| keys.fit.is_none()) {
        let own = *cell;
        let cells = || window.iter().filter_map(|(&at, posed)| Some((most_like(posed.frame.cell?, &own), weight(at))));
        let total: f64 = cells().map(|(_, weight)| weight).sum();
        for (other, weight) in cells() {
            cell.corner += (other.corner - own.corner) * (weight / total);
            (0..3).for_each(|axis| cell.edges[axis] += (other.edges[axis] - own.edges[axis]) * (weight / total));
        }
    }
    Ok(frame)
}

/// Of the cells that repeat as `cell` does, the one with edges nearest those of `other`. A sheared box flips its tilt.
fn most_like(cell: Cell, other: &Cell) -> Cell {
    let Some(lattice) = Lattice::new(cell, DVec3::ZERO) else { return cell };
    let edge = |axis: usize| {
        let mut step = lattice.step_back(cell.edges[axis] - other.edges[axis]);
        step[axis] = 0;
        cell.edges[axis] + lattice.way(step)
    };
    Cell { edges: [0, 1, 2].map(edge), ..cell }
}
