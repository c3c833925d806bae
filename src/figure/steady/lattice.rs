//! Fractions of a cell, and whole steps from one of its images to another.

use crate::{
    figure::{
        bonds::{edges, in_cells},
        data::center,
    },
    formats::particles::{Cell, Frame},
    scene::Steady,
};
use glam::{BVec3, DMat3, DVec3, IVec3};

/// A frame's cell. Places are relative to the frame's origin.
#[derive(Clone, Copy)]
pub(in crate::figure) struct Lattice {
    pub edges: DMat3,
    pub inverse: DMat3,
    pub corner: DVec3,
    pub periodic: BVec3,
}

/// Where `particle` is, relative to the frame's origin.
#[inline]
pub(super) fn place(frame: &Frame, particle: usize) -> DVec3 {
    center(&frame.spheres[particle]).as_dvec3()
}

/// Moves a sphere by `way`. One that stays keeps its bits.
#[inline]
pub(super) fn shift(sphere: &mut [f32; 4], way: DVec3) {
    if way != DVec3::ZERO {
        (center(sphere).as_dvec3() + way).as_vec3().write_to_slice(sphere);
    }
}

impl Lattice {
    /// Nothing is wrapped into the cell of a protein's crystal, so that is not periodic unless `whole` is asked for.
    pub fn of(frame: &Frame, keys: &Steady) -> Option<Self> {
        let cell = frame.cell?;
        let wraps = !frame.cell_is_crystal || frame.is_unit_cell || keys.whole == Some(true);
        Self::new(Cell { periodic: cell.periodic.map(|periodic| periodic && wraps), ..cell }, frame.origin)
    }

    /// None if the edges of `cell` span nothing.
    pub fn new(cell: Cell, origin: DVec3) -> Option<Self> {
        let [x, y, z] = DVec3::AXES.map(|axis| in_cells(&cell, axis));
        let inverse = DMat3::from_cols(x, y, z);
        let periodic = BVec3::from(cell.periodic);
        inverse.is_finite().then(|| Self { edges: edges(&cell), inverse, corner: cell.corner - origin, periodic })
    }

    /// For particles that have no images.
    pub const OPEN: Self =
        Self { edges: DMat3::IDENTITY, inverse: DMat3::IDENTITY, corner: DVec3::ZERO, periodic: BVec3::FALSE };

    /// `way` as multiples of the edges.
    #[inline]
    pub fn in_cells(&self, way: DVec3) -> DVec3 {
        self.inverse * way
    }

    /// From 0 to 1 inside the cell.
    #[inline]
    pub fn fractions(&self, place: DVec3) -> DVec3 {
        self.in_cells(place - self.corner)
    }

    #[inline]
    pub fn way(&self, step: IVec3) -> DVec3 {
        self.edges * step.as_dvec3()
    }

    /// The step that makes `way` shortest along each periodic edge.
    #[inline]
    pub fn step_back(&self, way: DVec3) -> IVec3 {
        self.undoing(self.in_cells(way))
    }

    /// The step that brings `place` into the cell.
    #[inline]
    pub fn step_inside(&self, place: DVec3) -> IVec3 {
        self.undoing(self.fractions(place) - 0.5)
    }

    /// `way` to the nearest image of its end.
    #[inline]
    pub fn shortest(&self, way: DVec3) -> DVec3 {
        way + self.way(self.step_back(way))
    }

    /// The step that brings each of `fractions` into -0.5..0.5.
    #[inline]
    pub fn undoing(&self, fractions: DVec3) -> IVec3 {
        // Sums of such steps stay far inside an i32. Casts, unlike `floor`, are single instructions on every CPU.
        const FARTHEST: f64 = 65_536.0;
        let above_zero = self.periodic_part(fractions).clamp(DVec3::splat(-FARTHEST), DVec3::splat(FARTHEST));
        FARTHEST as i32 - (above_zero + (FARTHEST + 0.5)).as_ivec3()
    }

    /// With zero along the edges that are not periodic.
    #[inline]
    pub fn periodic_part(&self, fractions: DVec3) -> DVec3 {
        DVec3::select(self.periodic, fractions, DVec3::ZERO)
    }

    /// The share of the distance between each two opposite faces that `length` is.
    pub fn shares(&self, length: f64) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.inverse.row(axis).length())) * length
    }
}
