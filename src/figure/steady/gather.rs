//! Brings a selection together across the faces of the cell, and wraps the rest around it.

use super::{
    lattice::{Lattice, place},
    molecules::{Molecules, take_steps},
};
use crate::{figure::spacing::sample, formats::particles::Frame, parallel};
use glam::{BVec3, DVec2, DVec3, IVec3};
use std::f64::consts::TAU;

/// How many particles are looked at to find where a selection lies.
const SAMPLE: usize = 1 << 14;
/// Fewer than this fill no cell, and are parted at their widest gap.
const FEW: usize = 32;
/// A gap of this share of the cell is clear however few the particles are.
const WIDE_GAP: f64 = 0.25;
/// A droplet stands out of its vapour if the mean of their places around a circle is this far from its middle.
const LOPSIDED: f64 = 0.1;

/// Where a selection is once it is together.
pub(super) struct Gathered {
    pub centre: DVec3,
    /// The edges along which it fills the cell, as a membrane does, and so has no middle.
    pub is_spread: BVec3,
}

/// Moves the molecules of the `chosen` particles, of which there is one at least, to their images nearest each other.
pub(super) fn gather(frame: &mut Frame, lattice: Option<&Lattice>, molecules: &Molecules, chosen: &[bool]) -> Gathered {
    let particles = parallel::gather(chosen.len(), |at| chosen[at].then_some(at as u32));
    let first = particles[0] as usize;
    let is_together = particles.iter().all(|&at| molecules.root(at as usize) == molecules.root(first))
        || frame.is_unwrapped && !molecules.are_known();
    let mut is_spread = BVec3::FALSE;
    if let Some(lattice) = lattice.filter(|_| !is_together) {
        let fractions = |at: usize| lattice.fractions(place(frame, particles[at] as usize));
        let some: Vec<_> = sample(particles.len(), SAMPLE).map(fractions).collect();
        let middles = [0, 1, 2].map(|axis| middle(some.iter().map(|at| at[axis].rem_euclid(1.0)).collect()));
        is_spread = BVec3::from(middles.map(|middle| middle.is_none())) & lattice.periodic;
        let middle = DVec3::from(middles.map(Option::unwrap_or_default));
        let towards =
            |centre| lattice.undoing(DVec3::select(is_spread, DVec3::ZERO, lattice.fractions(centre) - middle));
        let steps = molecules.steps(frame, chosen, &towards);
        if particles.iter().any(|&at| steps[at as usize] != steps[first]) {
            take_steps(frame, lattice, &steps);
        }
    }
    let sums = parallel::map(particles.len(), |run| run.map(|at| place(frame, particles[at] as usize)).sum::<DVec3>());
    Gathered { centre: sums.iter().sum::<DVec3>() / particles.len() as f64, is_spread }
}

impl Gathered {
    /// From the middle of the cell to the selection, in cells.
    pub fn offset(&self, lattice: &Lattice) -> DVec3 {
        DVec3::select(self.is_spread, DVec3::ZERO, lattice.fractions(self.centre) - 0.5)
    }

    /// Moves every other molecule into a cell that has the selection in its middle, or to its image nearest that.
    pub fn wrap_others(
        &self,
        frame: &mut Frame,
        lattice: &Lattice,
        molecules: &Molecules,
        chosen: &[bool],
        is_compact: bool,
    ) {
        let others = molecules.apart_from(chosen);
        if lattice.periodic.any() && others.contains(&true) {
            let offset = lattice.edges * self.offset(lattice);
            let middle = lattice.corner + lattice.edges * DVec3::splat(0.5) + offset;
            let all = (0..27).map(|at| IVec3::new(at % 3, at / 3 % 3, at / 9) - 1);
            let is_open = |step: &IVec3| is_compact && lattice.periodic_part(step.as_dvec3()) == step.as_dvec3();
            let rivals: Vec<_> = all.filter(is_open).map(|step| (step, lattice.way(step))).collect();
            let steps = molecules.steps(frame, &others, &|centre| {
                let inside = lattice.step_inside(centre - offset);
                let way = centre + lattice.way(inside) - middle;
                let nearest = rivals.iter().min_by_key(|(_, further)| (way + further).length_squared().to_bits());
                inside + nearest.map_or(IVec3::ZERO, |&(step, _)| step)
            });
            take_steps(frame, lattice, &steps);
            frame.is_unwrapped = false;
        }
    }
}

/// The middle of `shares` of a circle: opposite a clear gap, or else where they are densest.
fn middle(mut shares: Vec<f64>) -> Option<f64> {
    shares.sort_unstable_by(f64::total_cmp);
    let count = shares.len() as f64;
    let next = shares.iter().copied().skip(1).chain([shares[0] + 1.0]);
    let mut gaps: Vec<_> = shares.iter().zip(next).map(|(&start, end)| (end - start, start)).collect();
    gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (width, start) = gaps[0];
    // A gas leaves such a gap once in a thousand frames, and a crystal leaves many that are alike.
    let is_clear = || width > WIDE_GAP.min((libm::log(count) + 7.0) / count) && width > 2.0 * gaps[2].0;
    if shares.len() < FEW || is_clear() {
        return Some((start + width / 2.0 + 0.5).fract());
    }
    let mean = shares.iter().map(|share| DVec2::from(libm::sincos(TAU * share))).sum::<DVec2>() / count;
    (mean.length() > LOPSIDED.max(2.5 / count.sqrt())).then(|| (libm::atan2(mean.x, mean.y) / TAU).rem_euclid(1.0))
}
