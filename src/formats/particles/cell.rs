//! Cells from the ways in which files state them.

use super::{Cell, Frame};
use glam::{DMat3, DVec3};

impl Cell {
    /// A periodic cell at zero, unless `edges` enclose nothing.
    pub(super) fn new(edges: [DVec3; 3]) -> Option<Self> {
        let cell = Self { corner: DVec3::ZERO, edges, periodic: [true; 3] };
        cell.matrix().determinant().is_normal().then_some(cell)
    }

    /// A cell that may be that of a sheet or a wire, to which ASE gives edges of no length where it does not repeat.
    pub(super) fn of_any_dimension(corner: DVec3, edges: [DVec3; 3], periodic: [bool; 3]) -> Option<Self> {
        let stated: Vec<DVec3> = edges.into_iter().filter(|&edge| edge != DVec3::ZERO).collect();
        let is_cell = match stated[..] {
            [a] => a.length().is_normal(),
            [a, b] => a.cross(b).length().is_normal(),
            _ => Self::new(edges).is_some(),
        };
        let periodic = [0, 1, 2].map(|axis| periodic[axis] && edges[axis] != DVec3::ZERO);
        is_cell.then_some(Self { corner, edges, periodic })
    }

    /// A periodic cell of edges in ångström, where programs write a unit cube to mean no cell.
    pub(super) fn of_molecules(edges: [DVec3; 3]) -> Option<Self> {
        Self::new(edges).filter(|_| edges.iter().any(|edge| edge.length() > 1.001))
    }

    /// The same from lengths and the angles α, β and γ in degrees, with a along x and b in the xy plane.
    pub(super) fn from_angles([a, b, c]: [f64; 3], angles: [f64; 3]) -> Option<Self> {
        Self::from_cosines([a, b, c], angles.map(|angle| libm::sin((90.0 - angle).to_radians())))
    }

    /// The same from the cosines of those angles.
    pub(super) fn from_cosines([a, b, c]: [f64; 3], [alpha, beta, gamma]: [f64; 3]) -> Option<Self> {
        let sine = (1.0 - gamma * gamma).sqrt();
        let y = (alpha - beta * gamma) / sine;
        let z = (1.0 - beta * beta - y * y).sqrt();
        Self::of_molecules([DVec3::X * a, DVec3::new(gamma, sine, 0.0) * b, DVec3::new(beta, y, z) * c])
    }

    /// From fractions of the edges to offsets from the corner.
    pub(super) fn matrix(&self) -> DMat3 {
        DMat3::from_cols(self.edges[0], self.edges[1], self.edges[2])
    }
}

impl Frame {
    /// Whether the atoms are those of a crystal that fill its cell, by the word of the file or of the user.
    pub(crate) fn is_crystal(&self) -> bool {
        self.is_unit_cell || !self.originals.is_empty()
    }

    /// Centres the cell on zero if the atoms are. CHARMM and NAMD keep them so, and their files do not say.
    pub(super) fn centre_cell_if_atoms_are(&mut self) {
        let Some(cell) = self.cell.as_mut().filter(|_| !self.cell_is_crystal) else { return };
        let sample = self.spheres.iter().step_by(self.spheres.len() / 4096 + 1);
        let count = sample.len() as f64;
        let mean = sample.map(|&[x, y, z, _]| DVec3::new(x.into(), y.into(), z.into())).sum::<DVec3>() / count;
        if (cell.matrix().inverse() * (mean + self.origin)).abs().cmplt(DVec3::splat(0.2)).all() {
            cell.corner = cell.matrix() * DVec3::splat(-0.5);
        }
    }
}
