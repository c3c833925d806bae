//! Numbers throughout a volume, in memory.

use super::{Array, Points};

/// A number at each point of a lattice, to draw an isosurface of. `values[i][j][k]` is `i` steps along the first axis.
///
/// ```no_run
/// use spherule::data::{Array, Grid};
///
/// let density = Array::from(vec![0.0_f32; 64 * 64 * 64]).reshaped(&[64, 64, 64])?;
/// spherule::render(Grid::new(density).spacing([0.2; 3]))?.save("density.png")?;
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    pub(crate) values: Array,
    pub(crate) origin: [f64; 3],
    pub(crate) axes: Axes,
}

/// What places the points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Axes {
    Steps([[f64; 3]; 3]),
    Cell([[f64; 3]; 3]),
}

impl Grid {
    /// The `values` of an array of three axes, one apart along x, y and z from zero.
    pub fn new(values: impl Into<Array>) -> Self {
        Self { values: values.into(), origin: [0.0; 3], axes: Axes::Steps(glam::DMat3::IDENTITY.to_cols_array_2d()) }
    }

    /// Places the first point.
    pub fn origin(self, origin: [f64; 3]) -> Self {
        Self { origin, ..self }
    }

    /// Sets the distances between points along x, y and z.
    pub fn spacing(self, spacing: [f64; 3]) -> Self {
        self.steps(glam::DMat3::from_diagonal(spacing.into()).to_cols_array_2d())
    }

    /// Sets the vector from a point to the next along each axis.
    pub fn steps(self, steps: [[f64; 3]; 3]) -> Self {
        Self { axes: Axes::Steps(steps), ..self }
    }

    /// Spreads the points over a periodic cell with these `edges`, so that the first of each axis follows its last.
    pub fn cell(self, edges: [[f64; 3]; 3]) -> Self {
        Self { axes: Axes::Cell(edges), ..self }
    }
}

/// No particles, and the grid.
impl From<Grid> for Points {
    fn from(grid: Grid) -> Self {
        Self::default().grid(grid)
    }
}
