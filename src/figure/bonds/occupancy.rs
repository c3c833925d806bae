//! Where particles are, roughly, in memory that does not depend on how far they spread.

use crate::{parallel, stage::Bounds};
use glam::DVec3;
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
        let hash = hash_cell(place * self.cells_per_length);
        let index = hash >> (58 - self.words.len().ilog2());
        (&self.words[(index >> 6) as usize], 1 << (index & 63))
    }
}

/// A hash of the cell at `place`, on a grid of unit cells. Its high bits are the well mixed ones.
#[inline]
pub(in crate::figure) fn hash_cell(place: DVec3) -> u64 {
    // This sum has no bits left for a fraction, and costs less than a conversion.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let mix =
        |hash: u64, at: f64| (hash.rotate_left(32) ^ (at + ROUNDER).to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(0, place.x), place.y), place.z)
}
