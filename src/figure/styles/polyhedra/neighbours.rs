//! The possible corners around a place, in the cell and in its periodic images.

use crate::{Error, Result, figure::steady::Lattice, formats::particles::Frame, parallel};
use glam::{DVec3, IVec3, Vec3};

/// Images are taken from at most this many cells beyond each face.
const WIDEST_MARGIN: f64 = 4.0;
/// With more particles than this in the bins around one, the work would grow with the square of the count.
const MOST_NEAR: usize = 20_000;

/// A particle, or a periodic image of one.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Corner {
    pub place: Vec3,
    pub particle: u32,
    /// The cells by which the particle is moved.
    pub step: IVec3,
}

/// Corners in and around the cell, sorted into bins.
pub(super) struct Neighbours<'a> {
    frame: &'a Frame,
    lattice: Lattice,
    bin_size: f32,
    /// Along z, y and x, so that a row of bins is together.
    bins: Vec<[i32; 3]>,
    corners: Vec<Corner>,
}

impl<'a> Neighbours<'a> {
    /// For searches of up to `reach` among the particles that `is_corner` takes.
    pub fn new(frame: &'a Frame, reach: f32, is_corner: &(dyn Fn(usize) -> bool + Sync)) -> Self {
        // The cell of a protein's crystal has other molecules than those in its file.
        let is_filled = !frame.cell_is_crystal || frame.is_crystal();
        let lattice = Lattice::of_any(frame.cell.filter(|_| is_filled), frame.origin);
        let margin = lattice.shares(reach.into()).min(DVec3::splat(WIDEST_MARGIN));
        let mut found = parallel::join(parallel::map(frame.spheres.len(), |run| {
            let mut found = Vec::new();
            for particle in run.filter(|&particle| is_corner(particle)) {
                let sphere = &frame.spheres[particle];
                for step in lattice.steps_into(near_cell(lattice.phase(sphere)), IVec3::ONE, margin) {
                    let place = lattice.moved(sphere, step.as_dvec3());
                    found.push((bin(place, reach), Corner { place, particle: particle as u32, step }));
                }
            }
            found
        }));
        found.sort_by_key(|&(bin, _)| bin);
        let (bins, corners) = found.into_iter().unzip();
        Self { frame, lattice, bin_size: reach, bins, corners }
    }

    /// Makes `found` the corners within `reach` of `particle`, where it stands.
    pub fn around(&self, particle: usize, reach: f32, found: &mut Vec<Corner>) -> Result<()> {
        let sphere = &self.frame.spheres[particle];
        let cells = near_cell(self.lattice.phase(sphere)).floor();
        let place = self.lattice.moved(sphere, -cells);
        let [low, high] = [-reach, reach].map(|side| bin(place + side, self.bin_size));
        let mut seen = 0;
        found.clear();
        for (z, y) in (low[0]..=high[0]).flat_map(|z| (low[1]..=high[1]).map(move |y| (z, y))) {
            let first = self.bins.partition_point(|&bin| bin < [z, y, low[2]]);
            let count = self.bins[first..].iter().take_while(|&&bin| bin <= [z, y, high[2]]).count();
            seen += count;
            if seen > MOST_NEAR {
                return Err(crowded());
            }
            let row = self.corners[first..][..count].iter();
            found.extend(row.filter(|corner| corner.place.distance_squared(place) <= reach * reach).map(|corner| {
                let step = corner.step + cells.as_ivec3();
                let place = self.lattice.moved(&self.frame.spheres[corner.particle as usize], step.as_dvec3());
                Corner { place, step, ..*corner }
            }));
        }
        Ok(())
    }
}

pub(super) fn crowded() -> Error {
    Error::new("a polyhedron would have too many corners")
        .help("give a shorter `bond_cutoff`, and check that particles do not lie on top of each other")
}

/// Holds the steps of a particle that has flown off to whole numbers.
fn near_cell(fractions: DVec3) -> DVec3 {
    fractions.clamp(DVec3::splat(-1e6), DVec3::splat(1e6))
}

#[inline]
fn bin(place: Vec3, size: f32) -> [i32; 3] {
    let [x, y, z] = (place / size).floor().clamp(Vec3::splat(-1e6), Vec3::splat(1e6)).as_ivec3().to_array();
    [z, y, x]
}
