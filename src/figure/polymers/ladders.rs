//! The ladders of β-sheets: rows of bridges between two stretches of backbone.

use super::hydrogen_bonds::HydrogenBonds;
use std::ops::RangeInclusive;

/// A bulge leaves out up to this many residues on one strand, and up to one on the other.
const LONGEST_BULGE: usize = 4;

/// Bridges of one kind that follow each other.
#[derive(Clone, Copy)]
pub(super) struct Ladder {
    is_parallel: bool,
    /// The two monomers of its first bridge and of its last. The first of each pair is the earlier in the file.
    first: [usize; 2],
    last: [usize; 2],
}

impl Ladder {
    /// The monomers on each side, with those of its bulges.
    pub fn strands(&self) -> [RangeInclusive<usize>; 2] {
        [0, 1].map(|side| self.first[side].min(self.last[side])..=self.first[side].max(self.last[side]))
    }

    pub fn is_lone_bridge(&self) -> bool {
        self.first == self.last
    }

    /// How many monomers on each side lie from its end to the start of `next`, if that could go on from it.
    fn steps_to(&self, next: &Self, bonds: &HydrogenBonds) -> Option<[usize; 2]> {
        let [from, to] = if self.is_parallel { [self.last[1], next.first[1]] } else { [next.first[1], self.last[1]] };
        let steps = [next.first[0].checked_sub(self.last[0])?, to.checked_sub(from)?];
        let is_unbroken = (0..2).all(|side| bonds.is_unbroken(self.last[side], next.first[side]));
        (self.is_parallel == next.is_parallel && is_unbroken).then_some(steps)
    }
}

pub(super) fn find(bonds: &HydrogenBonds) -> Vec<Ladder> {
    let plain = joined(bridges(bonds), bonds, |steps| steps == [1, 1]);
    joined(plain, bonds, |[a, b]| a > 0 && a.min(b) <= 2 && a.max(b) <= LONGEST_BULGE + 1)
}

/// Each bridge as a ladder of its own, in order.
fn bridges(bonds: &HydrogenBonds) -> Vec<Ladder> {
    // Every bridge has a bond from one of its two monomers, or from the one after, to the other or the one before.
    let mut pairs = Vec::new();
    for donor in 1..bonds.count() {
        for acceptor in bonds.acceptors(donor) {
            let near = [[donor, acceptor], [donor - 1, acceptor], [donor - 1, acceptor + 1]];
            pairs.extend(near.map(|[a, b]| [a.min(b), a.max(b)]));
        }
    }
    pairs.retain(|&[i, j]| i > 0 && j >= i + 3 && bonds.is_unbroken(i - 1, i + 1) && bonds.is_unbroken(j - 1, j + 1));
    pairs.sort_unstable();
    pairs.dedup();
    let bridge = |[i, j]: [usize; 2]| {
        let straddles = |i: usize, j: usize| bonds.has(i - 1, j) && bonds.has(j, i + 1);
        let is_parallel = straddles(i, j) || straddles(j, i);
        let is_antiparallel = bonds.has(i, j) && bonds.has(j, i) || bonds.has(i - 1, j + 1) && bonds.has(j - 1, i + 1);
        (is_parallel || is_antiparallel).then_some(Ladder { is_parallel, first: [i, j], last: [i, j] })
    };
    pairs.into_iter().filter_map(bridge).collect()
}

/// Appends each of the ordered `ladders` to the earliest from whose end the steps to it `fit`.
fn joined(ladders: Vec<Ladder>, bonds: &HydrogenBonds, fit: fn([usize; 2]) -> bool) -> Vec<Ladder> {
    let mut all: Vec<Ladder> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for next in ladders {
        open.retain(|&at| all[at].last[0] + LONGEST_BULGE + 1 >= next.first[0]);
        match open.iter().find(|&&at| all[at].steps_to(&next, bonds).is_some_and(fit)) {
            Some(&at) => all[at].last = next.last,
            None => {
                open.push(all.len());
                all.push(next);
            }
        }
    }
    all
}
