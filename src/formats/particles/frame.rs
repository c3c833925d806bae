//! One moment of a simulation, as columns.

use crate::parallel;
use bytemuck::Zeroable;
use glam::{DAffine3, DVec3, Vec3};
use std::{borrow::Cow, sync::Arc};

/// The particles of one frame. Every column that is present has one entry for each particle.
#[derive(Debug, Clone, Default)]
pub struct Frame {
    /// Added to every position, so that f32 keeps the detail of data far from zero.
    pub origin: DVec3,
    /// Rows of x, y, z and radius, all finite. The radius is 0 unless `has_radius`.
    pub spheres: Vec<[f32; 4]>,
    /// How far the mean over several frames has moved each particle, or empty.
    pub smoothing: Vec<Vec3>,
    /// Whether the file gives radii.
    pub has_radius: bool,
    /// The column that may hold radii, if neither a clear heading nor the user says that it does.
    pub doubtful_radius: Option<String>,
    /// Whether the format promises lengths in ångström, so that atomic radii and bond lengths apply.
    pub in_angstrom: bool,
    /// Chemical symbols such as `Fe`; `X` where the element is unknown, and `virtual` for a site that is no atom.
    pub elements: Option<Labels>,
    /// Whether `elements` was inferred from atom names or masses rather than stated by the file.
    pub elements_guessed: bool,
    /// Whether the file names its atoms by numbers that could be types or atomic numbers.
    pub has_numbered_species: bool,
    /// The simulation's own types or atom names.
    pub types: Option<Labels>,
    /// The chains of a macromolecule, as its authors named them.
    pub chains: Option<Labels>,
    /// Residue names such as `ALA` and `HOH`.
    pub residues: Option<Labels>,
    /// The letters that tell apart residues of one number, if there are any.
    pub insertions: Option<Labels>,
    /// The groups that assemblies refer to, where these are not `chains`.
    pub subunits: Option<Labels>,
    /// The numeric columns that were asked for.
    pub columns: Vec<Column>,
    /// The name of every numeric column in the file, whether it was read or not.
    pub column_names: Vec<String>,
    /// sRGB colours, or empty.
    pub colors: Vec<[u8; 3]>,
    /// The scale that the file's colours were taken to be on, if that was a guess.
    pub color_scale: Option<ColorScale>,
    /// The bonds that the file states, as pairs of indices.
    pub bonds: Vec<[u32; 2]>,
    /// The order of each of `bonds`, or empty if the file gives none.
    pub bond_orders: Vec<u8>,
    /// Whether those are all the bonds, as in a force field's topology.
    pub has_all_bonds: bool,
    /// The simulation cell.
    pub cell: Option<Cell>,
    /// Whether `cell` is the unit cell of a crystal structure rather than the box of a simulation.
    pub cell_is_crystal: bool,
    /// Whether the file describes a crystal by one cell, which is then drawn with the atoms on its faces.
    pub is_unit_cell: bool,
    /// Once a crystal's cell is completed: each particle's row in the file. Otherwise empty.
    pub originals: Vec<u32>,
    /// Whether the positions are unwrapped already, so that image flags must not be added.
    pub is_unwrapped: bool,
    /// The biological assemblies that the file describes.
    pub assemblies: Vec<Assembly>,
    /// What the file says of its proteins beside their atoms.
    pub proteins: super::Proteins,
    /// The numbers that the file has throughout a volume.
    pub grid: Option<Arc<super::Grid>>,
    /// The simulation's own number for this step.
    pub step: Option<i64>,
    /// The simulated time, and its unit if the format fixes one.
    pub time: Option<(f64, Option<&'static str>)>,
}

/// A column of names, each stored once.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Labels {
    /// The distinct names.
    pub names: Vec<String>,
    /// Each particle's index into `names`.
    pub indices: Vec<u32>,
}

/// A column of numbers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Column {
    /// Its name, as the file spells it.
    pub name: String,
    /// Each particle's value.
    pub values: Vec<f64>,
}

/// A guess at the range of a file's colours.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ColorScale {
    /// The value of a full channel.
    pub white: f32,
    /// Whether the values fit it badly.
    pub is_doubtful: bool,
}

/// A simulation cell, in the file's coordinates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    /// Its first corner.
    pub corner: DVec3,
    /// The edges that leave that corner.
    pub edges: [DVec3; 3],
    /// Whether the system repeats along each edge.
    pub periodic: [bool; 3],
}

/// A recipe for a whole molecule or capsid from the atoms in the file.
#[derive(Debug, Clone, PartialEq)]
pub struct Assembly {
    /// Its name in the file.
    pub id: String,
    /// Its pieces.
    pub units: Vec<AssemblyUnit>,
}

/// Some atoms, and every place where they stand in an assembly.
#[derive(Debug, Clone, PartialEq)]
pub struct AssemblyUnit {
    /// Names in [`Frame::subunits`], or in [`Frame::chains`] if there are none.
    pub members: Vec<String>,
    /// One for each copy, in the file's coordinates.
    pub operators: Vec<DAffine3>,
}

/// What to keep of a frame besides positions, radii, colours and names.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wanted {
    /// Numeric columns, in any letter case. One that the file lacks is left out of the frame.
    pub columns: Vec<String>,
    /// Leaves out elements, types, chains, residues and subunits, which take four bytes a particle each.
    pub skip_labels: bool,
    /// More columns, which most files have no use for.
    pub paired: Vec<Paired>,
}

/// Columns that are of use only beside another.
#[derive(Debug, Clone, PartialEq)]
pub struct Paired {
    /// What to keep.
    pub columns: Vec<String>,
    /// A file must have one of these.
    pub beside: Vec<String>,
}

impl Frame {
    /// Keeps the particles `rows`, in that order, and the bonds among them.
    pub(crate) fn take_rows(&mut self, rows: &[u32]) {
        fn take<T: Zeroable + Copy + Send + Sync>(column: &mut Vec<T>, rows: &[u32]) {
            if !column.is_empty() {
                *column = parallel::mapped(rows, |&row| column[row as usize]);
            }
        }
        if !self.bonds.is_empty() {
            let mut places = vec![None; self.spheres.len()];
            (0..).zip(rows).for_each(|(place, &row)| places[row as usize] = Some(place));
            let moved = |&[a, b]: &[u32; 2]| Some([places[a as usize]?, places[b as usize]?]);
            let orders = self.bond_orders.iter().zip(&self.bonds);
            self.bond_orders = orders.filter_map(|(&order, bond)| moved(bond).map(|_| order)).collect();
            self.bonds = self.bonds.iter().filter_map(moved).collect();
        }
        take(&mut self.spheres, rows);
        take(&mut self.smoothing, rows);
        take(&mut self.colors, rows);
        take(&mut self.originals, rows);
        self.columns.iter_mut().for_each(|column| take(&mut column.values, rows));
        let labels = [
            &mut self.elements,
            &mut self.types,
            &mut self.chains,
            &mut self.residues,
            &mut self.insertions,
            &mut self.subunits,
        ];
        labels.into_iter().flatten().for_each(|labels| take(&mut labels.indices, rows));
    }

    /// As it was before it was smoothed. A mean shortens distances, so whatever is guessed from them looks at this.
    pub(crate) fn unsmoothed(&self) -> Cow<'_, Self> {
        if self.smoothing.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut frame = self.clone();
        let ways = std::mem::take(&mut frame.smoothing);
        parallel::update(&mut frame.spheres, |at, sphere| (Vec3::from_slice(sphere) - ways[at]).write_to_slice(sphere));
        Cow::Owned(frame)
    }

    /// Forgets the radii.
    pub(crate) fn drop_radii(&mut self) {
        self.has_radius = false;
        parallel::update(&mut self.spheres, |_, sphere| sphere[3] = 0.0);
    }
}

/// Whether `wanted` stands for the column `own` in a file that has none of that name.
pub(crate) fn is_alias(wanted: &str, own: &str) -> bool {
    own == "q" && wanted.eq_ignore_ascii_case("charge")
}

impl Wanted {
    /// Whether the numeric column `name` is to be kept.
    pub fn has_column(&self, name: &str) -> bool {
        let paired = self.paired.iter().flat_map(|paired| &paired.columns);
        self.columns.iter().chain(paired).any(|wanted| wanted.eq_ignore_ascii_case(name) || is_alias(wanted, name))
    }

    /// Without the columns that are of no use in a file whose own are `names`.
    pub(super) fn among(&self, names: &[&String]) -> Self {
        let has = |wanted: &String| names.iter().any(|name| name.eq_ignore_ascii_case(wanted));
        let paired = self.paired.iter().filter(|paired| paired.beside.iter().any(has)).cloned().collect();
        Self { paired, ..self.clone() }
    }
}
