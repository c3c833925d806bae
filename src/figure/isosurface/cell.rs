//! The box of a grid.

use crate::{
    figure::contour,
    formats::particles::{Cell, Frame, Grid},
    scene::Style,
};
use glam::IVec3;
use std::sync::Arc;

/// Gives a frame that has a grid and no cell the grid's box. A grid that is to be repeated is periodic.
pub(in crate::figure) fn settle_cell(frame: &mut Frame, style: &Style) {
    let Some(grid) = frame.grid.as_mut().filter(|_| frame.cell.is_none()) else { return };
    if style.repeat.is_some() {
        Arc::make_mut(grid).is_periodic = true;
    }
    frame.cell = Some(Cell { corner: grid.corner, edges: grid.edges(), periodic: [grid.is_periodic; 3] });
}

/// A frame whose particles are the corners of the box, for a cut to find its middle.
pub(in crate::figure) fn corners(grid: &Grid) -> Frame {
    let corner = |at: IVec3| (grid.matrix() * (at * grid.extent()).as_dvec3()).as_vec3().extend(0.0).to_array();
    let spheres = contour::between(IVec3::ZERO, IVec3::ONE).map(corner).collect();
    Frame { origin: grid.corner, spheres, ..Frame::default() }
}
