//! The names and bonds of a trajectory's atoms, from another file.

use super::{Column, Frame, Trajectory, Wanted, hints::Hints, psf};
use crate::{Error, Notice, Result, formats::input::Input, parallel};
use glam::DVec3;
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

/// Columns that belong to the topology's own moment.
const FLEETING: &str = "vx vy vz fx fy fz ix iy iz xu yu zu mux muy muz quatw quati quatj quatk";

/// A topology file and its atoms.
pub(super) struct Topology {
    path: PathBuf,
    /// What `atoms` was read with.
    wanted: Wanted,
    atom_style: Option<String>,
    atoms: Frame,
    /// The rising ids of `atoms`, if it has any.
    ids: Vec<f64>,
    pub notices: Vec<Notice>,
}

impl Topology {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_in_style(path, None)
    }

    /// The same, for a LAMMPS data file whose `atom_style` may be given.
    pub fn open_in_style(path: &Path, atom_style: Option<String>) -> Result<Self> {
        Self::read(path, atom_style, &Wanted::default())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn read(path: &Path, atom_style: Option<String>, wanted: &Wanted) -> Result<Self> {
        let mut input = Input::text(path)?;
        let mut ids = Vec::new();
        let mut notices = Vec::new();
        let atoms = if psf::is_psf(input.peek(256)?) {
            psf::read(&mut input, wanted).map_err(|error| error.in_file(path))?
        } else {
            let help = "a topology is a PDB, GRO, mmCIF, PSF, XYZ, GSD, LAMMPS data or dump file of the same atoms";
            let hints = Hints { atom_style: atom_style.clone(), ..Hints::default() };
            let mut file = Trajectory::open_with(path, None, hints).map_err(|error| error.help(help))?;
            if file.format.needs_topology {
                return Err(Error::new("this file does not name its atoms").in_file(path).help(help));
            }
            let id = file.format.id_column;
            let mut atoms = file.frame(0, &with_column(wanted, id))?;
            ids = sort_by_column(&mut atoms, id, wanted);
            notices = file.take_notices();
            atoms
        };
        Ok(Self { path: path.to_owned(), wanted: wanted.clone(), atom_style, atoms, ids, notices })
    }

    /// Its atoms for a frame of `count` of them. If both have `ids`, the frame may hold only some.
    fn atoms_for(&self, count: usize, ids: &[f64]) -> Result<Cow<'_, Frame>> {
        let named = self.atoms.spheres.len();
        if named == count {
            return Ok(Cow::Borrowed(&self.atoms));
        }
        let rows: Vec<u32> = ids.iter().map_while(|&id| Some(rank(&self.ids, id)? as u32)).collect();
        if rows.len() < count {
            let path = self.path.display();
            return Err(Error::new(format!("this has {count} atoms, but the topology {path} has {named}"))
                .help("use a topology of exactly the atoms that were saved, with or without solvent"));
        }
        let mut some = self.atoms.clone();
        some.take_rows(&rows);
        Ok(Cow::Owned(some))
    }

    /// Puts the cell of a DCD or XTC `frame`, which does not say where it stands, around the centre of LAMMPS's box.
    pub fn place_cell(&self, frame: &mut Frame) {
        let (Some(cell), Some(own)) = (&mut frame.cell, self.atoms.cell.filter(|_| !self.ids.is_empty())) else {
            return;
        };
        let [diagonal, own_diagonal] = [cell.edges, own.edges].map(|edges| edges.iter().sum::<DVec3>());
        // XTC has reduced units as if they were nanometres.
        if diagonal.length() < 5.0 * own_diagonal.length() {
            cell.corner = own.corner + (own_diagonal - diagonal) / 2.0;
        }
    }

    /// Names the atoms of `frame`, after sorting them by the column `order` if it has one.
    pub fn apply(&mut self, frame: &mut Frame, wanted: &Wanted, order: Option<&str>) -> Result<()> {
        if self.wanted != *wanted {
            *self = Self::read(&self.path, self.atom_style.clone(), wanted)?;
        }
        let ids = sort_by_column(frame, order, wanted);
        let atoms = self.atoms_for(frame.spheres.len(), &ids)?;
        frame.in_angstrom |= atoms.in_angstrom && !self.ids.is_empty();
        if atoms.elements.is_some() {
            frame.elements = atoms.elements.clone();
            frame.elements_guessed = atoms.elements_guessed;
        }
        frame.types = atoms.types.clone().or(frame.types.take());
        frame.chains = atoms.chains.clone();
        frame.residues = atoms.residues.clone();
        frame.insertions = atoms.insertions.clone();
        frame.subunits = atoms.subunits.clone();
        frame.assemblies = atoms.assemblies.clone();
        frame.bonds.clone_from(&atoms.bonds);
        frame.bond_orders.clone_from(&atoms.bond_orders);
        frame.has_all_bonds = atoms.has_all_bonds;
        if atoms.elements.is_some() || atoms.types.is_some() {
            frame.has_numbered_species = false;
        }
        if frame.colors.is_empty() {
            frame.colors.clone_from(&atoms.colors);
        }
        if atoms.has_radius && !frame.has_radius {
            frame.has_radius = true;
            frame.doubtful_radius.clone_from(&atoms.doubtful_radius);
            frame.spheres.iter_mut().zip(&atoms.spheres).for_each(|(sphere, named)| sphere[3] = named[3]);
        }
        for name in atoms.column_names.iter().filter(|name| FLEETING.split(' ').all(|fleeting| fleeting != *name)) {
            if !frame.column_names.contains(name) {
                frame.column_names.push(name.clone());
                frame.columns.extend(atoms.columns.iter().find(|column| column.name == *name).cloned());
            }
        }
        Ok(())
    }
}

/// `wanted` and the column `name`.
pub(super) fn with_column(wanted: &Wanted, name: Option<&str>) -> Wanted {
    let mut more = wanted.clone();
    more.columns.extend(name.map(String::from));
    more
}

/// Puts the rows of a dump in the order of its column `name`, and gives that. The frame keeps it only if it is `wanted`.
fn sort_by_column(frame: &mut Frame, name: Option<&str>, wanted: &Wanted) -> Vec<f64> {
    let is_key = |column: &&Column| name.is_some_and(|name| column.name.eq_ignore_ascii_case(name));
    let Some(Column { values: keys, .. }) = frame.columns.iter().find(is_key) else { return Vec::new() };
    let order = order_by(keys);
    let sorted = parallel::mapped(&order, |&row| keys[row as usize]);
    frame.columns.retain(|column| wanted.has_column(&column.name));
    frame.take_rows(&order);
    sorted
}

/// The rows in the order of their `keys`.
pub(super) fn order_by(keys: &[f64]) -> Vec<u32> {
    order_of_run(keys).unwrap_or_else(|| {
        let mut rows: Vec<_> = keys.iter().copied().zip(0..).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        rows.into_iter().map(|(_, row)| row).collect()
    })
}

/// The place of `key` among the `sorted` ones, which is found at once if they are consecutive.
#[inline]
pub(super) fn rank(sorted: &[f64], key: f64) -> Option<usize> {
    let guess = (key - sorted.first()?) as usize;
    if sorted.get(guess) == Some(&key) { Some(guess) } else { sorted.binary_search_by(|own| own.total_cmp(&key)).ok() }
}

/// The rows in the order of their `keys`, if those are consecutive numbers, as ids mostly are.
fn order_of_run(keys: &[f64]) -> Option<Vec<u32>> {
    let first = keys.iter().copied().fold(f64::INFINITY, f64::min);
    let mut order = vec![u32::MAX; keys.len()];
    for (row, key) in (0..).zip(keys) {
        let rank = Some((key - first) as u32).filter(|&rank| f64::from(rank) == key - first)?;
        *order.get_mut(rank as usize)? = row;
    }
    (!order.contains(&u32::MAX)).then_some(order)
}
