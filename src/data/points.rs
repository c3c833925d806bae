//! Particles in memory.

use super::{Array, Grid};
use crate::Result;
use std::{fmt, path::PathBuf, sync::Arc};

/// Particles, as the columns that a file of them would have. Each column has one row for each particle.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Points {
    pub(crate) positions: Option<Array>,
    pub(crate) columns: Vec<(Meaning, String, Array)>,
    pub(crate) bonds: Option<Array>,
    pub(crate) has_all_bonds: bool,
    pub(crate) cell: Option<Cell>,
    pub(crate) in_angstrom: bool,
    pub(crate) grid: Option<Grid>,
    pub(crate) step: Option<i64>,
    pub(crate) picoseconds: Option<f64>,
}

/// What the caller says that a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    ByHeading,
    Values,
    Radii,
    Colors,
    Elements,
    Types,
    Residues,
    Chains,
    Masses,
}

/// The box of a simulation, or the unit cell of a crystal.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// Its first corner.
    pub corner: [f64; 3],
    /// The edges that leave that corner. A sheet or a wire has edges of no length.
    pub edges: [[f64; 3]; 3],
    /// Whether the system repeats along each edge.
    pub periodic: [bool; 3],
    /// Whether it is the cell of a protein's crystal, which is drawn only when asked for.
    pub is_crystal: bool,
    /// Whether its middle is at zero, in place of `corner`, if that of the particles is. CHARMM and NAMD keep it so.
    pub may_be_centered: bool,
}

/// A trajectory whose frames are made when they are needed.
#[derive(Clone)]
pub struct Frames {
    pub(crate) count: usize,
    pub(crate) frame: Arc<dyn Fn(usize) -> Result<Points> + Send + Sync>,
}

/// What a `[[particles]]` entry takes in place of a file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum ParticleData {
    /// One frame, or a stack of them.
    Points(Arc<Points>),
    /// Frames from a function.
    Frames(Frames),
    /// The first frame of each of these files.
    Files(Vec<PathBuf>),
}

impl Points {
    /// The particles of an array, which is read as its `.npy` file is.
    ///
    /// Rows are x, y, z and perhaps a radius, or records with named fields. The shape (frames, N, 3) is a trajectory,
    /// whose other columns may have that first axis too. With three equal axes of over 4, or a last one of over 16, it
    /// is a [`Grid`].
    pub fn new(positions: impl Into<Array>) -> Self {
        Self { positions: Some(positions.into()), ..Self::default() }
    }

    /// Adds numbers or text under a heading, which tells what they are as in a CSV file: `x`, `radius`, `element`, ...
    pub fn column(self, heading: impl Into<String>, column: impl Into<Array>) -> Self {
        self.with(Meaning::ByHeading, heading.into(), column.into())
    }

    /// Adds numbers to colour or select by, whatever their name. Rows of several become `name_0`, `name_1`, ...
    pub fn values(self, name: impl Into<String>, values: impl Into<Array>) -> Self {
        self.with(Meaning::Values, name.into(), values.into())
    }

    /// Gives each particle a radius.
    pub fn radii(self, radii: impl Into<Array>) -> Self {
        self.with(Meaning::Radii, "radius".into(), radii.into())
    }

    /// Gives each an sRGB colour: three numbers up to 1 or 255, or text such as `#ff8000`. Alpha is ignored.
    pub fn colors(self, colors: impl Into<Array>) -> Self {
        self.with(Meaning::Colors, "color".into(), colors.into())
    }

    /// Gives each a chemical symbol or an atomic number. An empty one is guessed from the atom's name.
    pub fn elements(self, elements: impl Into<Array>) -> Self {
        self.with(Meaning::Elements, "element".into(), elements.into())
    }

    /// Gives each the name or number of its type, or its atom name.
    pub fn types(self, types: impl Into<Array>) -> Self {
        self.with(Meaning::Types, "type".into(), types.into())
    }

    /// Gives each the name of its residue. Their numbers are the [`values`](Self::values) `residue_number`.
    pub fn residues(self, residues: impl Into<Array>) -> Self {
        self.with(Meaning::Residues, "residue".into(), residues.into())
    }

    /// Gives each the name of its chain.
    pub fn chains(self, chains: impl Into<Array>) -> Self {
        self.with(Meaning::Chains, "chain".into(), chains.into())
    }

    /// Gives each a mass. Masses in daltons tell the elements, if nothing else does.
    pub fn masses(self, masses: impl Into<Array>) -> Self {
        self.with(Meaning::Masses, "mass".into(), masses.into())
    }

    /// Joins pairs of particles, counted from 0. More bonds are found by distance.
    pub fn bonds(self, pairs: impl Into<Array>) -> Self {
        Self { bonds: Some(pairs.into()), has_all_bonds: false, ..self }
    }

    /// Joins these pairs and no others, as a force field's topology does.
    pub fn all_bonds(self, pairs: impl Into<Array>) -> Self {
        Self { bonds: Some(pairs.into()), has_all_bonds: true, ..self }
    }

    /// Puts them in a cell.
    pub fn cell(self, cell: Cell) -> Self {
        Self { cell: Some(cell), ..self }
    }

    /// The simulation's step, for `{step}` in text.
    pub fn step(self, step: i64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// The simulated time, for `{time}` in text.
    pub fn picoseconds(self, time: f64) -> Self {
        Self { picoseconds: Some(time), ..self }
    }

    /// Adds numbers throughout a volume, in the same coordinates.
    pub fn grid(self, grid: Grid) -> Self {
        Self { grid: Some(grid), ..self }
    }

    /// Promises that lengths are in ångström, as a PDB file does. Otherwise the unit of atoms is guessed.
    pub fn in_angstrom(self) -> Self {
        Self { in_angstrom: true, ..self }
    }

    /// Whether it has a grid and nothing else.
    pub(crate) fn is_bare_grid(&self) -> bool {
        self.grid.is_some() && self.positions.is_none() && self.columns.is_empty()
    }

    fn with(mut self, meaning: Meaning, name: String, array: Array) -> Self {
        // A heading may come twice, as in a file, and is then judged as there.
        self.columns.retain(|(old, old_name, _)| meaning == Meaning::ByHeading || *old != meaning || *old_name != name);
        self.columns.push((meaning, name, array));
        self
    }
}

impl Cell {
    /// A periodic box with a corner at zero.
    pub fn new(edges: [[f64; 3]; 3]) -> Self {
        Self { corner: [0.0; 3], edges, periodic: [true; 3], is_crystal: false, may_be_centered: false }
    }
}

impl Frames {
    /// `count` frames, which `frame` makes from their number. It is called in any order, and perhaps twice for one.
    pub fn new(count: usize, frame: impl Fn(usize) -> Result<Points> + Send + Sync + 'static) -> Self {
        Self { count, frame: Arc::new(frame) }
    }
}

/// Only clones are equal.
impl PartialEq for Frames {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.frame, &other.frame)
    }
}

impl fmt::Debug for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frames({})", self.count)
    }
}

impl From<Points> for ParticleData {
    fn from(points: Points) -> Self {
        Self::Points(Arc::new(points))
    }
}

impl From<Frames> for ParticleData {
    fn from(frames: Frames) -> Self {
        Self::Frames(frames)
    }
}
