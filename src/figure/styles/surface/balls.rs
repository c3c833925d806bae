//! Finds the balls that reach into a box, however far apart or unequal they are.

use crate::parallel;
use glam::{Vec3, Vec4};
use std::ops::Range;

/// The bits of a cell's number along each axis. Cells beyond are lumped together.
const BITS: u32 = 19;

/// Balls by their size, and then by the cell that holds their centre.
pub(super) struct Balls {
    /// Centres and radii.
    pub all: Vec<Vec4>,
    /// Where each was among those given.
    pub sources: Vec<u32>,
    keys: Vec<u64>,
    classes: Vec<SizeClass>,
}

/// The balls whose radii are within a factor of two.
struct SizeClass {
    members: Range<usize>,
    number: u64,
    largest: f32,
    cell: f32,
}

impl Balls {
    /// Those of up to twice the `usual` radius are searched together.
    pub fn new(given: &[Vec4], usual: f32) -> Self {
        let cell_of_class = |class: u64| usual * (2_u64 << class) as f32;
        let mut order = parallel::tabulate(given.len(), |at| {
            let class = ((given[at].w / usual) as u32).max(1).ilog2().into();
            [key(class, cell(given[at].truncate(), cell_of_class(class))), at as u64]
        });
        order.sort_unstable();
        let all = parallel::mapped(&order, |&[_, at]| given[at as usize]);
        let keys = parallel::mapped(&order, |&[key, _]| key);
        let mut classes = Vec::<SizeClass>::new();
        for keys in keys.chunk_by(|one, other| one >> (3 * BITS) == other >> (3 * BITS)) {
            let first = classes.last().map_or(0, |class| class.members.end);
            let members = first..first + keys.len();
            let number = keys[0] >> (3 * BITS);
            let largest = all[members.clone()].iter().map(|ball| ball.w).fold(0.0, f32::max);
            classes.push(SizeClass { members, number, largest, cell: cell_of_class(number) });
        }
        Self { all, sources: parallel::mapped(&order, |&[_, at]| at as u32), keys, classes }
    }

    /// Visits rising runs of indices into `all`, which hold every ball that reaches between `low` and `high`.
    pub fn near(&self, low: Vec3, high: Vec3, visit: &mut dyn FnMut(Range<usize>)) {
        for class in &self.classes {
            let [x0, y0, z0] = cell(low - class.largest, class.cell);
            let [x1, y1, z1] = cell(high + class.largest, class.cell);
            if (y1 - y0 + 1) * (z1 - z0 + 1) > class.members.len() as u64 {
                visit(class.members.clone());
                continue;
            }
            let mut end = class.members.start;
            for z in z0..=z1 {
                for y in y0..=y1 {
                    let [first, last] = [x0, x1].map(|x| key(class.number, [x, y, z]));
                    let start = end + self.keys[end..].partition_point(|&key| key < first);
                    end = start + self.keys[start..].iter().take_while(|&&key| key <= last).count();
                    visit(start..end);
                }
            }
        }
    }
}

#[inline]
fn cell(place: Vec3, side: f32) -> [u64; 3] {
    let middle = f64::from(1 << (BITS - 1));
    (place.as_dvec3() / f64::from(side) + middle).to_array().map(|along| (along as u64).min((1 << BITS) - 1))
}

#[inline]
fn key(class: u64, [x, y, z]: [u64; 3]) -> u64 {
    ((class << BITS | z) << BITS | y) << BITS | x
}
