//! How far apart particles are, and so how large to draw them.

use super::{bonds::hash_cell, data::center, elements::Atoms};
use crate::{formats::particles::Frame, math, parallel, scene::Unit, stage::Bounds};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// How many particles have their neighbours looked up.
const PROBES: usize = 255;
/// How many particles are searched first, to bound the search of them all.
const FIRST_SEARCH: usize = 8192;
/// Of many, one in this many is searched next, to narrow that bound.
const SECOND_SEARCH: usize = 32;
/// [`Probes`] has 2 to these powers of slots and marks.
const SLOT_BITS: u32 = 12;
const MARK_BITS: u32 = 16;
/// A reach past every f32, which unlike infinity can be divided into cells.
const EVERYWHERE: f64 = 1e100;
/// Atoms nearer than this share of a single bond are not atoms in ångström; a triple bond has 0.8.
const SHORTEST_BOND: f32 = 0.72;
/// Nor are those farther apart than this, unless the file says so.
const LONGEST_BOND: f32 = 1.5;

/// The typical distances in a frame.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Spacing {
    /// The diameter at which equal spheres about touch.
    pub diameter: f32,
    /// The distance to the nearest neighbour, in single bonds between the two elements.
    pub in_bonds: Option<f32>,
    /// Whether the particles are atoms with positions in a known unit.
    pub atomic: bool,
    /// The length of an ångström, if they are.
    pub angstrom: f32,
    /// False if no particle has a neighbour.
    pub is_measured: bool,
}

/// The squared distances and indices of a probe's two nearest neighbours. Those that coincide with it do not count.
#[derive(Clone, Copy)]
struct Nearest([(f64, usize); 2]);

impl Spacing {
    pub fn of(frame: &Frame, unit: Option<Unit>) -> Self {
        let frame = &*frame.unsmoothed();
        let probes: Vec<_> = sample(frame.spheres.len(), PROBES).collect();
        let places: Vec<_> = probes.iter().map(|&probe| center(&frame.spheres[probe]).as_dvec3()).collect();
        let nearest = nearest_neighbours(&frame.spheres, &places);
        let distance = |rank: usize| median(nearest.iter().map(|found| found.0[rank].0.sqrt()));
        // The second neighbour closes the gaps of a disordered cloud, unless the particles come in pairs.
        let diameter = distance(0).map(|first| distance(1).map_or(first, |second| second.min(1.5 * first)));

        let in_bonds = frame.elements.as_ref().map(Atoms::new).and_then(|atoms| {
            median(probes.iter().zip(&nearest).map(|(&probe, Nearest([(squared, other), _]))| {
                squared.sqrt() / f64::from(atoms.of(probe).covalent_radius + atoms.of(*other).covalent_radius)
            }))
        });
        let in_bonds = in_bonds.map(|ratio| ratio as f32);
        // Toy models borrow element names, and coarse beads have names that look like atoms'.
        let longest = if frame.in_angstrom && !frame.elements_guessed { f32::INFINITY } else { LONGEST_BOND };
        // The split sites of a disordered crystal are nearer than any bond.
        let is_stated = unit.is_some() || frame.is_unit_cell && !frame.elements_guessed;
        let fits = is_stated || in_bonds.is_none_or(|ratio| (SHORTEST_BOND..longest).contains(&ratio));
        Self {
            diameter: diameter.unwrap_or(1.0) as f32,
            in_bonds,
            atomic: frame.elements.is_some() && fits,
            angstrom: unit.map_or(1.0, Unit::angstrom),
            is_measured: diameter.is_some(),
        }
    }
}

/// The typical distance from one of the `particles` of `frame` to the nearest of `others`, even one in the same place.
pub(super) fn nearest_to(frame: &Frame, particles: &[u32], others: &Frame) -> Option<f64> {
    let frame = frame.unsmoothed();
    let others = others.unsmoothed();
    // No sphere lies exactly there, as its centre has fewer digits.
    let beside = |at: usize| center(&frame.spheres[particles[at] as usize]).as_dvec3().map(f64::next_up) + 1e-100;
    let places: Vec<_> = sample(particles.len(), PROBES).map(beside).collect();
    median(nearest_neighbours(&others.spheres, &places).iter().map(|found| found.0[0].0.sqrt()))
}

impl Nearest {
    const NONE: Self = Self([(f64::INFINITY, 0); 2]);

    #[inline]
    fn offer(&mut self, found: (f64, usize)) {
        if found.0 <= self.0[1].0 && found.0 > 0.0 && found < self.0[1] {
            self.0 = if found < self.0[0] { [found, self.0[0]] } else { [self.0[0], found] };
        }
    }
}

/// At most `size` indices below `count`, one from each of as many equal runs.
pub(super) fn sample(count: usize, size: usize) -> impl Iterator<Item = usize> {
    let size = size.min(count);
    (0..size).map(move |run| {
        let [start, end] = [run, run + 1].map(|run| run * count / size);
        // A fixed stride would fall into step with a lattice or with the atoms of a molecule.
        start + (xxh3_64(&(run as u64).to_le_bytes()) % (end - start) as u64) as usize
    })
}

/// The middle value, if more than half are finite.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    math::median(values).filter(|value| value.is_finite())
}

/// The neighbours of the probes at `places`, exact for the nearer half. It takes no memory per particle, and little
/// more than one pass.
fn nearest_neighbours(spheres: &[[f32; 4]], places: &[DVec3]) -> Vec<Nearest> {
    let place = |particle: usize| center(&spheres[particle]).as_dvec3();
    let mut some: Vec<_> = sample(spheres.len(), FIRST_SEARCH).map(|particle| (place(particle), particle)).collect();
    // Sorted along an axis, they are searched both ways from a probe until none can be nearer.
    let axis = Bounds::around(places.iter().copied()).size().max_position();
    some.sort_unstable_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
    let search_some = |probe: &DVec3| {
        let mut nearest = Nearest::NONE;
        let mut is_past = |&(place, particle): &(DVec3, usize)| {
            nearest.offer((probe.distance_squared(place), particle));
            let along = place[axis] - probe[axis];
            along * along > nearest.0[1].0
        };
        let (below, above) = some.split_at(some.partition_point(|(place, _)| place[axis] < probe[axis]));
        above.iter().any(&mut is_past);
        below.iter().rev().any(&mut is_past);
        nearest
    };
    let rough = parallel::each(places, search_some);
    if some.len() == spheres.len() || places.is_empty() {
        return rough;
    }

    // More particles only bring neighbours nearer, so the median cannot depend on any beyond `reach`.
    let reach_of = |found: &[Nearest]| median(found.iter().map(|found| found.0[1].0.sqrt())).unwrap_or(EVERYWHERE);
    let mut reach = reach_of(&rough);
    if spheres.len() / SECOND_SEARCH > 2 * FIRST_SEARCH {
        let more: Vec<_> =
            sample(spheres.len(), spheres.len() / SECOND_SEARCH).map(|particle| spheres[particle]).collect();
        reach = reach.min(reach_of(&Probes::new(places, reach).search(&more)));
    }
    Probes::new(places, reach).search(spheres)
}

/// A hash table that leads from a place to the probes near it.
struct Probes<'a> {
    places: &'a [DVec3],
    /// For each probe, the first that is in the same place, and searches for both.
    twins: Vec<usize>,
    cells_per_length: f64,
    slots: Vec<Vec<usize>>,
    /// Whether any probe is near, by a longer hash. This spares most particles the table.
    marks: Vec<bool>,
}

impl<'a> Probes<'a> {
    fn new(places: &'a [DVec3], reach: f64) -> Self {
        let twin = |(probe, place)| places[..probe].iter().position(|other| other == place).unwrap_or(probe);
        let mut probes = Self {
            places,
            twins: places.iter().enumerate().map(twin).collect(),
            cells_per_length: 0.499 / reach,
            slots: vec![Vec::new(); 1 << SLOT_BITS],
            marks: vec![false; 1 << MARK_BITS],
        };
        for (probe, &place) in places.iter().enumerate() {
            for corner in Bounds::around([place]).widened(reach).corners() {
                let mark = probes.mark(corner);
                probes.marks[mark] = true;
                let slot = &mut probes.slots[mark >> (MARK_BITS - SLOT_BITS)];
                if probes.twins[probe] == probe && slot.last() != Some(&probe) {
                    slot.push(probe);
                }
            }
        }
        probes
    }

    #[inline]
    fn mark(&self, place: DVec3) -> usize {
        (hash_cell(place * self.cells_per_length) >> (64 - MARK_BITS)) as usize
    }

    fn search(&self, spheres: &[[f32; 4]]) -> Vec<Nearest> {
        let search_run = |run: Range<usize>| {
            let mut nearest = vec![Nearest::NONE; self.places.len()];
            for (particle, sphere) in run.clone().zip(&spheres[run]) {
                let place = center(sphere).as_dvec3();
                let mark = self.mark(place);
                if self.marks[mark] {
                    for &probe in &self.slots[mark >> (MARK_BITS - SLOT_BITS)] {
                        nearest[probe].offer((self.places[probe].distance_squared(place), particle));
                    }
                }
            }
            nearest
        };
        let mut all = vec![Nearest::NONE; self.places.len()];
        for more in parallel::map(spheres.len(), search_run) {
            all.iter_mut()
                .zip(more)
                .for_each(|(nearest, more)| more.0.into_iter().for_each(|found| nearest.offer(found)));
        }
        self.twins.iter().map(|&twin| all[twin]).collect()
    }
}
