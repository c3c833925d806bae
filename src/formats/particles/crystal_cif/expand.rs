//! From the asymmetric unit to all atoms of a cell, each position once.

use super::{operator::nearest, sites::Site};
use glam::{DAffine3, DMat3, DVec3, IVec3};
use std::collections::{BTreeMap, HashMap};

/// Atoms nearer than this many ångström share a position.
const SAME_PLACE: f64 = 0.05;
/// A full site this near its own image lies on a special position, with rounded coordinates. A partial one may be split.
const ROUNDED: f64 = 0.2;

/// A position in the cell.
pub(super) struct Atom {
    /// In fractions from 0 to 1.
    pub place: DVec3,
    /// The sites that share it, in order. There is at least one.
    sites: Vec<usize>,
}

/// The images of `sites` under `operators`, in a cell whose edges are the columns of `edges`.
pub(super) fn atoms(sites: &[Site], operators: &[DAffine3], edges: DMat3) -> Vec<Atom> {
    let inverse = edges.inverse();
    let per_angstrom = DVec3::from([0, 1, 2].map(|axis| inverse.row(axis).length()));
    let bin_counts = per_angstrom.recip().clamp(DVec3::ONE, DVec3::splat(1e6)).floor();
    // Bins are centred on round fractions, where most atoms are.
    let bin = |place: DVec3| (place * bin_counts).round().as_ivec3().rem_euclid(bin_counts.as_ivec3());
    let mut bins: HashMap<IVec3, Vec<usize>> = HashMap::new();
    let mut atoms: Vec<Atom> = Vec::new();
    for (at, site) in sites.iter().enumerate() {
        let exact = on_special_position(site, operators, edges);
        for operator in operators {
            let place = operator.transform_point3(exact);
            let place = (place - (place + 1e-9).floor()).max(DVec3::ZERO);
            let [low, high] = [-SAME_PLACE, SAME_PLACE].map(|margin| bin(place + margin * per_angstrom));
            let corners = (0..8).map(|bits| glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0));
            let near = corners.filter(|&is_high| !(is_high & low.cmpeq(high)).any());
            let mut others = near.filter_map(|is_high| bins.get(&IVec3::select(is_high, high, low))).flatten();
            match others.find(|&&other| (edges * nearest(atoms[other].place - place)).length() < SAME_PLACE) {
                Some(&other) => atoms[other].share(at),
                None => {
                    bins.entry(bin(place)).or_default().push(atoms.len());
                    atoms.push(Atom { place, sites: vec![at] });
                }
            }
        }
    }
    atoms
}

impl Atom {
    fn share(&mut self, site: usize) {
        if self.sites.last() != Some(&site) {
            self.sites.push(site);
        }
    }

    fn sharers<'a>(&self, sites: &'a [Site]) -> impl Iterator<Item = &'a Site> {
        self.sites.iter().map(move |&site| &sites[site])
    }

    /// Of all its sites together.
    pub fn occupancy(&self, sites: &[Site]) -> f64 {
        self.sharers(sites).map(|site| site.occupancy).sum::<f64>().min(1.0)
    }

    /// Whether its sites are of several elements.
    pub fn is_mixed(&self, sites: &[Site]) -> bool {
        self.sharers(sites).any(|site| site.element != sites[self.sites[0]].element)
    }

    /// The fullest site of the element that has most of it, or the first of equals.
    pub fn shown<'a>(&self, sites: &'a [Site]) -> &'a Site {
        let mut totals = BTreeMap::<_, f64>::new();
        self.sharers(sites).for_each(|site| *totals.entry(site.element).or_default() += site.occupancy);
        let rank = |site: &Site| (totals[site.element], site.occupancy);
        self.sharers(sites).fold(&sites[self.sites[0]], |best, site| if rank(site) > rank(best) { site } else { best })
    }
}

/// How many images `site` has in the cell.
pub(super) fn multiplicity(site: &Site, operators: &[DAffine3], edges: DMat3) -> usize {
    atoms(std::slice::from_ref(site), operators, edges).len()
}

/// The mean of the images that differ from `site` only by rounding, which makes 0.333 a third.
fn on_special_position(site: &Site, operators: &[DAffine3], edges: DMat3) -> DVec3 {
    let reach = if site.occupancy < 0.99 { SAME_PLACE } else { ROUNDED };
    let ways = operators.iter().map(|operator| nearest(operator.transform_point3(site.place) - site.place));
    let ways: Vec<_> = ways.filter(|&way| (edges * way).length() < reach).collect();
    site.place + ways.iter().sum::<DVec3>() / ways.len().max(1) as f64
}

/// The mean distance from some of the sites to the nearest other atom. A wrong origin crowds them.
pub(super) fn room(sites: &[Site], operators: &[DAffine3], edges: DMat3) -> f64 {
    let sites = &sites[..sites.len().min(100)];
    let atoms = atoms(sites, operators, edges);
    let to_nearest = |site: &Site| {
        let place = on_special_position(site, operators, edges);
        let distances = atoms.iter().map(|atom| (edges * nearest(atom.place - place)).length());
        distances.filter(|&distance| distance >= SAME_PLACE).fold(1e3, f64::min)
    };
    sites.iter().map(to_nearest).sum::<f64>() / sites.len() as f64
}
