//! Double, triple and aromatic bonds, as thinner sticks side by side.

use super::{Bonds, nearest_image, shift};
use crate::{
    figure::data::center,
    formats::particles::{AROMATIC, Frame},
    parallel,
};
use glam::{DMat3, DVec3, Vec3};
use rayon::prelude::*;

/// The sticks of a bond reach at most this far from its axis, in radii of a single stick and of a ball.
const WIDEST_IN_STICKS: f32 = 1.7;
const WIDEST_IN_BALLS: f32 = 0.65;
/// The radius of a double bond's sticks and of a triple bond's, as shares of that reach.
const RADII: [f32; 2] = [0.42, 0.27];
/// How far an aromatic bond's dash is from it and how long each half is, as shares of its length.
const DASH_OFFSET: f32 = 0.27;
const DASH_HALF: f32 = 0.2;
/// A neighbour shows a plane if the sine of its angle to the bond is more than this.
const LEAST_SINE: f32 = 0.2;
/// How many atoms of a straight chain are followed to find one.
const LONGEST_CHAIN: usize = 4;

/// A bond that is not single.
#[derive(Clone, Copy)]
struct Multiple {
    /// The lower end comes first.
    ends: [u32; 2],
    order: u8,
    /// A unit vector across it, in the plane of its neighbours. In a ring it points inwards.
    side: Vec3,
}

/// The bonds of a model that are not single.
#[derive(Clone, Default)]
pub(in crate::figure) struct Multiples {
    /// Sorted by their ends.
    bonds: Vec<Multiple>,
    /// How far their sticks reach from their axes.
    reach: f32,
}

/// Sticks of one radius, and the particle that each takes its colour from.
#[derive(Default)]
pub(in crate::figure) struct Halves {
    pub radius: f32,
    pub ends: Vec<[Vec3; 2]>,
    pub particles: Vec<u32>,
}

fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl Multiples {
    /// Those that `frame` states, if any bonds are `drawn`. `spheres` are its own, with the radii that they are drawn in.
    pub fn of(frame: &Frame, spheres: &[[f32; 4]], drawn: &[Bonds], stick: f32) -> Self {
        let stated = frame.bonds.iter().zip(&frame.bond_orders).filter(|_| !drawn.is_empty());
        let stated = stated.filter(|&(_, &order)| matches!(order, 2 | 3 | AROMATIC));
        let mut bonds: Vec<_> =
            stated.map(|(&ends, &order)| Multiple { ends: sorted(ends), order, side: Vec3::ZERO }).collect();
        if bonds.is_empty() {
            return Self::default();
        }
        bonds.sort_by_key(|bond| bond.ends);
        let ends = bonds.iter().flat_map(|bond| bond.ends);
        let smallest = ends.map(|end| spheres[end as usize][3]).fold(f32::INFINITY, f32::min);
        let mut multiples =
            Self { bonds, reach: (WIDEST_IN_BALLS * smallest).min(WIDEST_IN_STICKS * stick).max(stick) };
        let graph = Graph::new(frame, spheres, drawn);
        let sides = parallel::mapped(&multiples.bonds, |bond| multiples.side(bond, &graph));
        multiples.bonds.iter_mut().zip(sides).for_each(|(bond, side)| bond.side = side);
        multiples
    }

    fn find(&self, ends: [u32; 2]) -> Option<&Multiple> {
        self.bonds.binary_search_by_key(&sorted(ends), |bond| bond.ends).ok().map(|at| &self.bonds[at])
    }

    fn side(&self, bond: &Multiple, graph: &Graph) -> Vec3 {
        let [a, b] = bond.ends;
        let axis = graph.direction([a, b]);
        let across = |pair: [u32; 2]| {
            let way = graph.direction(pair).reject_from_normalized(axis);
            (way.length() > LEAST_SINE).then(|| way.normalize())
        };
        if bond.order == AROMATIC {
            let is_aromatic = |pair: &[u32; 2]| self.find(*pair).is_some_and(|other| other.order == AROMATIC);
            let sides = || graph.around(a).chain(graph.around(b)).filter(is_aromatic).filter_map(across);
            // Those of a bond between two rings cancel.
            let sum: Vec3 = sides().sum();
            if let Some(side) = (sum.length() > 0.5).then(|| sum.normalize()).or_else(|| sides().next()) {
                return side;
            }
        }
        let beyond = |[from, at]: [u32; 2]| {
            let onward = |&[from, at]: &[u32; 2]| graph.around(at).find(|pair| pair[1] != from);
            let chain = std::iter::successors(Some([from, at]), onward).take(LONGEST_CHAIN);
            chain.flat_map(|[_, at]| graph.around(at)).find_map(across)
        };
        // A flat drawing lies across z.
        let any = || Vec3::Z.cross(axis).try_normalize().unwrap_or(Vec3::X);
        beyond([b, a]).or_else(|| beyond([a, b])).unwrap_or_else(any)
    }

    /// Gives the bonds the ends that `renumbered` does, which keeps their order, or drops them.
    pub fn renumber(&mut self, renumbered: &dyn Fn([u32; 2]) -> Option<[u32; 2]>) {
        self.bonds.retain_mut(|bond| renumbered(bond.ends).map(|ends| bond.ends = ends).is_some());
    }

    /// Those among `pairs`, in a model where each pair has two ends of its own.
    pub fn apart(&self, pairs: &[[u32; 2]]) -> Self {
        let own = |(at, &pair): (u32, &[u32; 2])| Some(Multiple { ends: [2 * at, 2 * at + 1], ..*self.find(pair)? });
        let pairs = if self.bonds.is_empty() { &[] } else { pairs };
        Self { bonds: (0..).zip(pairs).filter_map(own).collect(), reach: self.reach }
    }

    /// Adds those of a model whose particles follow from `first` on.
    pub fn append(&mut self, more: Self, first: u32) {
        self.bonds
            .extend(more.bonds.into_iter().map(|bond| Multiple { ends: bond.ends.map(|end| first + end), ..bond }));
    }

    /// Turns them with their atoms.
    pub fn turn(&mut self, rotation: DMat3) {
        self.bonds.iter_mut().for_each(|bond| bond.side = (rotation * bond.side.as_dvec3()).as_vec3());
    }

    /// The thin sticks of `bonds` between `spheres`. Leaves in `bonds` those that have a stick of full size.
    pub fn take_sticks(&self, bonds: &mut Vec<[u32; 2]>, spheres: &[[f32; 4]]) -> [Halves; 2] {
        let mut halves = RADII.map(|share| Halves { radius: share * self.reach, ..Halves::default() });
        if self.bonds.is_empty() {
            return halves;
        }
        bonds.retain(|&pair| {
            let Some(&Multiple { order, side, .. }) = self.find(pair) else { return true };
            let [a, b] = pair.map(|end| center(&spheres[end as usize]));
            let thin = &mut halves[usize::from(order != 2)];
            let outer = self.reach - thin.radius;
            let (offsets, half): (&[f32], _) = match order {
                2 => (&[-outer, outer], 0.5),
                3 => (&[-outer, 0.0, outer], 0.5),
                _ => (&[DASH_OFFSET * a.distance(b)], DASH_HALF),
            };
            for &offset in offsets {
                let middle = a.midpoint(b) + side * offset;
                thin.ends.extend([a - b, b - a].map(|way| [middle + way * half, middle]));
                thin.particles.extend(pair);
            }
            order == AROMATIC
        });
        halves
    }
}

/// The bonds of each atom, stated or drawn.
struct Graph<'a> {
    frame: &'a Frame,
    spheres: &'a [[f32; 4]],
    /// Each bond both ways, sorted.
    pairs: Vec<[u32; 2]>,
}

impl<'a> Graph<'a> {
    fn new(frame: &'a Frame, spheres: &'a [[f32; 4]], drawn: &[Bonds]) -> Self {
        let all = frame.bonds.iter().chain(drawn.iter().flat_map(|bonds| &bonds.pairs));
        let mut pairs: Vec<_> = all.flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        pairs.par_sort_unstable();
        pairs.dedup();
        Self { frame, spheres, pairs }
    }

    fn around(&self, atom: u32) -> impl Iterator<Item = [u32; 2]> {
        let first = self.pairs.partition_point(|pair| pair[0] < atom);
        self.pairs[first..].iter().copied().take_while(move |pair| pair[0] == atom)
    }

    /// From the first atom to the nearest image of the second.
    fn direction(&self, pair: [u32; 2]) -> Vec3 {
        let [a, b] = pair.map(|atom| center(&self.spheres[atom as usize]));
        let image = self.frame.cell.map_or(DVec3::ZERO, |cell| shift(&cell, nearest_image(&cell, a - b)));
        (b - a + image.as_vec3()).normalize_or(Vec3::X)
    }
}
