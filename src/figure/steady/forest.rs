//! Disjoint sets of particles, which know in which periodic image each member lies beside the others.

use bytemuck::Zeroable;
use glam::IVec3;

/// Says that the second particle, moved by `step` cells, lies beside the first.
#[derive(Clone, Copy, Zeroable)]
pub(in crate::figure) struct Link {
    pub pair: [u32; 2],
    pub step: IVec3,
}

/// The root of a set is its first particle.
#[derive(Clone)]
pub(in crate::figure) struct Forest {
    parents: Vec<u32>,
    /// Each particle's step, if its parent stays.
    steps: Vec<IVec3>,
    /// For each root, whether the set is joined to its own image.
    is_endless: Vec<bool>,
}

impl Forest {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect(), steps: vec![IVec3::ZERO; count], is_endless: vec![false; count] }
    }

    /// The particle's root, and its step if that stays.
    #[inline]
    pub fn find(&mut self, particle: u32) -> (usize, IVec3) {
        let mut at = particle as usize;
        let mut step = IVec3::ZERO;
        while self.parents[at] as usize != at {
            let parent = self.parents[at] as usize;
            self.steps[at] = self.steps[at].wrapping_add(self.steps[parent]);
            self.parents[at] = self.parents[parent];
            step = step.wrapping_add(self.steps[at]);
            at = self.parents[at] as usize;
        }
        (at, step)
    }

    /// Joins two sets. It is false, and changes nothing, if they are joined already in another image.
    #[inline]
    pub fn join(&mut self, Link { pair, step }: Link) -> bool {
        let (first, first_step) = self.find(pair[0]);
        let (second, second_step) = self.find(pair[1]);
        let between_roots = step.wrapping_add(first_step).wrapping_sub(second_step);
        if first == second {
            return between_roots == IVec3::ZERO;
        }
        let root = first.min(second);
        let child = first.max(second);
        self.parents[child] = root as u32;
        self.steps[child] = if root == first { between_roots } else { IVec3::ZERO.wrapping_sub(between_roots) };
        self.is_endless[root] |= self.is_endless[child];
        true
    }

    /// Joins two sets by a bond. One that leads to the set's own image makes it endless.
    #[inline]
    pub fn bond(&mut self, link: Link) {
        if !self.join(link) {
            self.make_endless(link.pair[0]);
        }
    }

    pub fn make_endless(&mut self, particle: u32) {
        let (root, _) = self.find(particle);
        self.is_endless[root] = true;
    }

    #[inline]
    pub fn is_endless(&mut self, particle: u32) -> bool {
        let (root, _) = self.find(particle);
        self.is_endless[root]
    }

    /// Each particle's root and step. Those of an endless set are their own roots, and stay.
    pub fn finish(mut self) -> (Vec<u32>, Vec<IVec3>) {
        // A parent comes before its children, so one pass will do.
        for at in 0..self.parents.len() {
            let parent = self.parents[at] as usize;
            self.is_endless[at] = self.is_endless[parent];
            if self.is_endless[at] {
                self.parents[at] = at as u32;
                self.steps[at] = IVec3::ZERO;
            } else {
                self.parents[at] = self.parents[parent];
                self.steps[at] = self.steps[at].wrapping_add(self.steps[parent]);
            }
        }
        (self.parents, self.steps)
    }
}
