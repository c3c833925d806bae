//! The periodic images of places in a frame.

use crate::{
    figure::{
        bonds::{edges, in_cells},
        data::center,
    },
    formats::particles::{Cell, Frame},
};
use glam::{BVec3, DMat3, DVec3, IVec3, Vec3};

/// A cell, relative to the frame's origin.
pub(in crate::figure) struct Lattice {
    corner: DVec3,
    edges: DMat3,
    to_cells: DMat3,
    periodic: BVec3,
}

impl Lattice {
    /// Without a cell, nothing repeats.
    pub fn new(frame: &Frame, cell: Option<Cell>) -> Self {
        let cell = cell.unwrap_or(Cell { corner: DVec3::ZERO, edges: DVec3::AXES, periodic: [false; 3] });
        let [x, y, z] = DVec3::AXES.map(|axis| in_cells(&cell, axis));
        let to_cells = DMat3::from_cols(x, y, z);
        let periodic = BVec3::from(cell.periodic) & BVec3::splat(to_cells.is_finite());
        Self { corner: cell.corner - frame.origin, edges: edges(&cell), to_cells, periodic }
    }

    /// A sphere's place in fractions of the edges. It is 0 along those that are not periodic.
    #[inline]
    pub fn fractions(&self, sphere: &[f32; 4]) -> DVec3 {
        self.along_periods(self.to_cells * (center(sphere).as_dvec3() - self.corner))
    }

    /// The centre of `sphere`, moved by `cells`.
    #[inline]
    pub fn moved(&self, sphere: &[f32; 4], cells: DVec3) -> Vec3 {
        (center(sphere).as_dvec3() + self.edges * cells).as_vec3()
    }

    /// How many cells a layer of this `thickness` on each face is thick.
    pub fn margin(&self, thickness: f64) -> DVec3 {
        self.along_periods(thickness * DVec3::from([0, 1, 2].map(|axis| self.to_cells.row(axis).length())))
    }

    /// The steps that take `fractions` into a block of `counts` cells, or within `margin` of it.
    #[inline]
    pub fn steps_into(&self, fractions: DVec3, counts: IVec3, margin: DVec3) -> impl Iterator<Item = IVec3> + use<> {
        let first = (-margin - fractions).ceil().as_ivec3();
        let last =
            IVec3::select(self.periodic, (counts.as_dvec3() + margin - fractions).floor().as_ivec3(), counts - 1);
        (first.z..=last.z).flat_map(move |z| {
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec3::new(x, y, z)))
        })
    }

    #[inline]
    fn along_periods(&self, cells: DVec3) -> DVec3 {
        DVec3::select(self.periodic, cells, DVec3::ZERO)
    }
}
