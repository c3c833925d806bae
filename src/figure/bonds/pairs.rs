//! Finds the points that lie near each other, on a grid that needs no memory for empty cells.

use crate::{Error, Result, parallel};
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;

/// A point with more neighbours than this has a wrong reach, and the work would grow with the square of the count.
const MAX_NEIGHBOURS: usize = 100;
/// The steps in z and y to the rows of cells that follow a cell's own and touch it.
const ROWS: [[i32; 2]; 5] = [[0, 0], [0, 1], [1, -1], [1, 0], [1, 1]];

/// A point, which is near another if their distance is less than the sum of their reaches.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(in crate::figure) struct Point {
    place: Vec3,
    reach: f32,
    index: u32,
    /// Along z, y and x, so that sorting puts rows together.
    cell: [i32; 3],
}

impl Point {
    pub fn new(index: usize, place: Vec3, reach: f32) -> Self {
        Self { place, reach, index: index as u32, cell: [0; 3] }
    }
}

/// The indices of all near points that do not coincide, the lower first, in an order that depends only on the points.
pub(in crate::figure) fn near_pairs(mut points: Vec<Point>) -> Result<Vec<[u32; 2]>> {
    let least_size = |point: &Point| 2.0 * point.reach;
    let sizes = parallel::map(points.len(), |run| points[run].iter().map(least_size).fold(0.0, f32::max));
    let size = f64::from(sizes.into_iter().fold(f32::MIN_POSITIVE, f32::max));
    parallel::update(&mut points, |_, point| {
        let [x, y, z] = (point.place.as_dvec3() / size).to_array().map(cell_number);
        point.cell = [z, y, x];
    });
    points.par_sort_unstable_by_key(|point| (point.cell, point.index));
    let pairs = parallel::map(points.len(), |run| pairs_of_run(&points, run));
    drop(points);
    pairs.into_iter().collect::<Result<_>>().map(parallel::join)
}

/// The cell at `place` cells from zero. Far out, cells widen as the steps of an f32 do, so every number fits.
fn cell_number(place: f64) -> i32 {
    const EVEN: f32 = (1 << 24) as f32;
    if place.abs() < EVEN.into() {
        return place.floor() as i32;
    }
    (EVEN as i32 + ((place.abs() as f32).to_bits() - EVEN.to_bits()) as i32) * place.signum() as i32
}

/// The pairs that join the points of one run to later points.
fn pairs_of_run(points: &[Point], run: Range<usize>) -> Result<Vec<[u32; 2]>> {
    let beside = |[z, y, x]: [i32; 3], [dz, dy]: [i32; 2], dx: i32| [z + dz, y + dy, x + dx];
    let mut cursors =
        ROWS.map(|row| points.partition_point(|other| other.cell < beside(points[run.start].cell, row, -1)));
    let mut pairs = Vec::new();
    for (at, point) in run.clone().zip(&points[run]) {
        let mut neighbours = 0;
        for (row, cursor) in ROWS.into_iter().zip(&mut cursors) {
            let first = beside(point.cell, row, -1);
            let last = beside(point.cell, row, 1);
            *cursor += points[*cursor..].iter().take_while(|other| other.cell < first).count();
            for other in points[(*cursor).max(at + 1)..].iter().take_while(|other| other.cell <= last) {
                let squared = (point.place - other.place).as_dvec3().length_squared();
                let reach = f64::from(point.reach + other.reach);
                if squared < reach * reach {
                    neighbours += 1;
                    pairs.extend((squared > 0.0).then(|| [point.index.min(other.index), point.index.max(other.index)]));
                }
            }
        }
        if neighbours > MAX_NEIGHBOURS {
            return Err(Error::new(format!("a particle would have more than {MAX_NEIGHBOURS} bonds"))
                .help("give a shorter `bond_cutoff`, and check that particles do not lie on top of each other"));
        }
    }
    Ok(pairs)
}
