//! Divides shapes into compact clusters along a Z-order curve, in parallel from the first step.

use crate::{parallel, shapes::Aabb};
use glam::Vec3;
use std::ops::Range;

/// The most shapes in a cluster. Building its subtree then stays in a core's own cache.
const CLUSTER: usize = 4096;

/// The loops over the boxes of one kind of shape. All else is compiled once for every kind.
pub(super) trait Boxes: Sync {
    fn of(&self, indices: &[u32]) -> Vec<Aabb>;

    /// As [`Grid::sort`].
    fn sort(&self, grid: &Grid, indices: &mut [u32]) -> Vec<u32>;
}

impl<F: Fn(usize) -> Aabb + Sync> Boxes for F {
    fn of(&self, indices: &[u32]) -> Vec<Aabb> {
        indices.iter().map(|&index| self(index as usize)).collect()
    }

    fn sort(&self, grid: &Grid, indices: &mut [u32]) -> Vec<u32> {
        grid.sort(indices, self)
    }
}

/// Calls `finish` on the indices of each cluster, in parallel, and returns the results in a fixed order.
///
/// With `sift`, shapes that span many cells get clusters of their own, so that they do not swell the others.
pub(super) fn divide<T: Send>(
    mut indices: Vec<u32>,
    sift: bool,
    boxes: &dyn Boxes,
    finish: &(dyn Fn(Vec<u32>) -> T + Sync),
) -> Vec<T> {
    let count = indices.len();
    if count <= CLUSTER {
        return vec![finish(indices)];
    }
    let grid = Grid::over(&indices, sift, boxes);
    // Each chunk is sorted by cell in place; a cluster then collects its cells from all the chunks.
    let chunk = (count / 512).max(grid.cells().next_power_of_two()).max(1 << 14);
    let starts: Vec<Vec<u32>> = parallel::each(indices.chunks_mut(chunk), |chunk| boxes.sort(&grid, chunk));
    let before = |cell: usize| starts.iter().map(|starts| starts[cell] as usize).sum::<usize>();

    let large = grid.cells();
    let mut clusters = merge_cells(0..large, 0, before(large), &before);
    clusters.extend((before(large) < count).then_some(large..large + 1));
    let each = parallel::each(clusters, |cells| {
        let mut members = Vec::with_capacity(before(cells.end) - before(cells.start));
        for (chunk, starts) in indices.chunks(chunk).zip(&starts) {
            members.extend_from_slice(&chunk[starts[cells.start] as usize..starts[cells.end] as usize]);
        }
        if members.len() < count || (sift && cells.start == large) {
            return divide(members, cells.start != large, boxes, finish);
        }
        // Their centres coincide, so any division is as good as another.
        parallel::each(members.chunks(CLUSTER), |members| finish(members.to_vec()))
    });
    each.into_iter().flatten().collect()
}

/// The largest aligned runs of `cells` that are small enough for a cluster, and the single cells that are not.
fn merge_cells(
    cells: Range<usize>,
    first: usize,
    end: usize,
    before: &(dyn Fn(usize) -> usize + Sync),
) -> Vec<Range<usize>> {
    if end - first <= CLUSTER || cells.len() == 1 {
        return (first < end).then_some(cells).into_iter().collect();
    }
    let middle = cells.start + cells.len() / 2;
    let split = before(middle);
    let (mut low, high) = parallel::both(
        || merge_cells(cells.start..middle, first, split, before),
        || merge_cells(middle..cells.end, split, end, before),
    );
    low.extend(high);
    low
}

/// Cells that are as near to cubes as halving allows, and one more for large shapes.
pub(super) struct Grid {
    low: Vec3,
    scale: Vec3,
    /// For each axis, the bits that a step along it gives a cell's number.
    codes: [Vec<u16>; 3],
    large: f32,
}

impl Grid {
    fn over(indices: &[u32], sift: bool, boxes: &dyn Boxes) -> Self {
        // A sample is enough: a centre outside its box falls in the nearest cell.
        let sample = boxes.of(&Vec::from_iter(indices.iter().copied().step_by(indices.len() / 1024))).into_iter();
        let centers = sample.filter(Aabb::is_finite).fold(Aabb::EMPTY, |all, one| all.union(Aabb::point(one.center())));
        let mut cell = centers.size();
        let mut codes = [vec![0], vec![0], vec![0]];
        for bit in (0..(indices.len() / 64).ilog2().min(15)).rev() {
            let axis = cell.max_position();
            cell[axis] /= 2.0;
            codes[axis] = codes[axis].iter().flat_map(|code| [*code, code | 1 << bit]).collect();
        }
        let large = if sift { centers.size().max_element() / 4.0 } else { f32::INFINITY };
        Self { low: centers.min(), scale: cell.recip(), codes, large }
    }

    fn cells(&self) -> usize {
        self.codes.iter().map(Vec::len).product()
    }

    /// Sorts `indices` by cell, and returns where each cell starts and the last ends.
    fn sort(&self, indices: &mut [u32], bounds: &impl Fn(usize) -> Aabb) -> Vec<u32> {
        let large = self.cells();
        let mut starts = vec![0u32; large + 3];
        let keyed = indices.iter().map(|&index| {
            let bounds = bounds(index as usize);
            let steps = (bounds.center() - self.low) * self.scale;
            let code = |axis: usize| self.codes[axis][(steps[axis] as u32 as usize).min(self.codes[axis].len() - 1)];
            let cell =
                if bounds.size().max_element() > self.large { large as u16 } else { code(0) | code(1) | code(2) };
            starts[usize::from(cell) + 2] += 1;
            (cell, index)
        });
        let keyed: Vec<(u16, u32)> = keyed.collect();
        starts.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        // Each cell's cursor stands one entry late, and ends up at the start of the next cell.
        for (cell, index) in keyed {
            let next = &mut starts[usize::from(cell) + 1];
            indices[*next as usize] = index;
            *next += 1;
        }
        starts
    }
}
