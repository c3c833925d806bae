//! The periodic images of a sphere that fall in a block of cells.

use crate::{
    figure::{data::center, steady::Lattice},
    formats::particles::Cell,
};
use glam::{BVec3, DMat3, DVec3, IVec3, Vec3};

impl Lattice {
    /// Without a cell, nothing repeats.
    pub fn of_any(cell: Option<Cell>, origin: DVec3) -> Self {
        let open =
            Self { edges: DMat3::IDENTITY, inverse: DMat3::IDENTITY, corner: DVec3::ZERO, periodic: BVec3::FALSE };
        cell.and_then(|cell| Self::new(cell, origin)).unwrap_or(open)
    }

    /// A sphere's place in fractions of the edges. It is 0 along those that are not periodic.
    #[inline]
    pub fn phase(&self, sphere: &[f32; 4]) -> DVec3 {
        self.periodic_part(self.fractions(center(sphere).as_dvec3()))
    }

    /// The centre of `sphere`, moved by `cells`.
    #[inline]
    pub fn moved(&self, sphere: &[f32; 4], cells: DVec3) -> Vec3 {
        (center(sphere).as_dvec3() + self.edges * cells).as_vec3()
    }

    /// The steps that take a `phase` into a block of `counts` cells, or within `margin` cells of its periodic faces.
    #[inline]
    pub fn steps_into(&self, phase: DVec3, counts: IVec3, margin: DVec3) -> impl Iterator<Item = IVec3> + use<> {
        let first = self.periodic_part(-margin - phase).ceil().as_ivec3();
        let last = IVec3::select(self.periodic, (counts.as_dvec3() + margin - phase).floor().as_ivec3(), counts - 1);
        (first.z..=last.z).flat_map(move |z| {
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec3::new(x, y, z)))
        })
    }
}
