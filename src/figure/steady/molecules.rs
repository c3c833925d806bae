//! Which particles move as one when a frame is wrapped.

use super::lattice::{Lattice, place, shift};
use crate::{formats::particles::Frame, parallel};
use glam::{DVec3, DVec4, IVec3};

/// The first particle of each particle's molecule. By default each is alone.
#[derive(Clone, Default)]
pub(super) struct Molecules(Vec<u32>);

impl Molecules {
    pub fn new(roots: Vec<u32>) -> Self {
        Self(roots)
    }

    pub fn are_known(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline]
    pub fn root(&self, particle: usize) -> usize {
        self.0.get(particle).map_or(particle, |&root| root as usize)
    }

    /// For each particle, the `step` for the centre of those of its molecule that `count`; zero if none does.
    pub fn steps(&self, frame: &Frame, count: &[bool], step: &(dyn Fn(DVec3) -> IVec3 + Sync)) -> Vec<IVec3> {
        if !self.are_known() {
            return parallel::tabulate(count.len(), |at| if count[at] { step(place(frame, at)) } else { IVec3::ZERO });
        }
        let mut sums = vec![DVec4::ZERO; count.len()];
        (0..count.len()).filter(|&at| count[at]).for_each(|at| sums[self.root(at)] += place(frame, at).extend(1.0));
        parallel::tabulate(count.len(), |at| match sums[self.root(at)] {
            DVec4::ZERO => IVec3::ZERO,
            sum => step(sum.truncate() / sum.w),
        })
    }

    /// For each particle, whether its molecule has none of the `chosen`.
    pub fn apart_from(&self, chosen: &[bool]) -> Vec<bool> {
        let mut has_chosen = vec![false; chosen.len()];
        (0..chosen.len()).filter(|&at| chosen[at]).for_each(|at| has_chosen[self.root(at)] = true);
        parallel::tabulate(chosen.len(), |at| !has_chosen[self.root(at)])
    }
}

/// Moves each particle by its step.
pub(super) fn take_steps(frame: &mut Frame, lattice: &Lattice, steps: &[IVec3]) {
    parallel::update(&mut frame.spheres, |at, sphere| shift(sphere, lattice.way(steps[at])));
}
