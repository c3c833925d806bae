//! A grid in memory.

use crate::{
    Result,
    data::{self, Axes, Points},
    formats::{
        array::{Kind, View},
        particles::{Cell, Frame, Grid, npy},
    },
    memory, parallel,
};
use glam::DVec3;
use std::sync::Arc;

/// The same data, if its positions are in truth a grid. With `has_level`, any array of three axes is one.
pub(super) fn reinterpreted(points: &Points, has_level: bool) -> Option<Points> {
    let array = points.positions.as_ref().filter(|_| points.grid.is_none() && points.columns.is_empty())?;
    let shape: Vec<u64> = array.shape().iter().map(|&length| length as u64).collect();
    (npy::is_grid(&shape) || has_level && shape.len() == 3)
        .then(|| Points { positions: None, ..points.clone() }.grid(data::Grid::new(array.clone())))
}

/// Gives `frame` the grid, and its cell if it has none.
pub(super) fn add(given: &data::Grid, frame: &mut Frame) -> Result<()> {
    let view = View::new("grid", &given.values)?;
    let (Kind::Number(_), &[nx, ny, nz]) = (&view.kind, view.shape) else {
        return Err(view.mismatch("numbers along three axes"));
    };
    let mut grid = Grid::with_size([nx, ny, nz].map(|length| length as u64), 1)?;
    grid.corner = given.origin.into();
    match given.axes {
        Axes::Steps(steps) => grid.steps = steps.map(DVec3::from),
        Axes::Cell(edges) => {
            let edges = edges.map(DVec3::from);
            grid.steps = [0, 1, 2].map(|axis| edges[axis] / grid.size[axis] as f64);
            grid.is_periodic = true;
            frame.cell.get_or_insert(Cell { corner: grid.corner, edges, periodic: [true; 3] });
        }
    }
    grid.values = memory::zeroed(nx * ny * nz);
    parallel::each(grid.values.chunks_mut(nx * ny).enumerate(), |(z, plane)| {
        for (y, row) in plane.chunks_mut(nx).enumerate() {
            let numbers = view.column(z).column(y).numbers(0..nx);
            row.iter_mut().zip(numbers).for_each(|(entry, number)| *entry = number as f32);
        }
    });
    frame.grid = Some(Arc::new(grid.checked()?));
    Ok(())
}
