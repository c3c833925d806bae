//! Where particles are, roughly, in memory that does not depend on how far they spread.

use crate::{parallel, stage::Bounds};
use glam::{DVec3, I64Vec3};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The cells of a grid that are near some particle, as bits at their hashes.
pub(super) struct Occupancy {
    cells_per_length: f64,
    words: Vec<AtomicU64>,
}

impl Occupancy {
    /// Of the places within `distance` of those among `count` particles that have a `place`.
    pub fn new(count: usize, distance: f64, place: &(dyn Fn(usize) -> Option<DVec3> + Sync)) -> Self {
        let words = (0..(count / 4).next_power_of_two()).map(|_| AtomicU64::new(0)).collect();
        let occupancy = Self { cells_per_length: 0.499 / distance, words };
        parallel::map(count, |run| {
            for place in run.filter_map(place) {
                // A cell is wider than the box, so the corners meet all cells that the box does.
                for corner in Bounds::around([place]).widened(distance).corners() {
                    let (word, bit) = occupancy.bit(corner);
                    if word.load(Relaxed) & bit == 0 {
                        word.fetch_or(bit, Relaxed);
                    }
                }
            }
        });
        occupancy
    }

    /// False only if `place` is near no particle.
    #[inline]
    pub fn may_have(&self, place: DVec3) -> bool {
        let (word, bit) = self.bit(place);
        word.load(Relaxed) & bit != 0
    }

    #[inline]
    fn bit(&self, place: DVec3) -> (&AtomicU64, u64) {
        let hash = hash_cell((place * self.cells_per_length).as_i64vec3());
        let index = hash >> (58 - self.words.len().ilog2());
        (&self.words[(index >> 6) as usize], 1 << (index & 63))
    }
}

/// Its high bits are the well mixed ones.
#[inline]
pub(in crate::figure) fn hash_cell(cell: I64Vec3) -> u64 {
    cell.to_array().into_iter().fold(0, |hash: u64, at| (hash ^ at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
