//! The names and bonds of a trajectory's atoms, from another file.

use super::{Column, Frame, Trajectory, Wanted, psf};
use crate::{Error, Result, formats::input::Input};
use std::path::{Path, PathBuf};

/// Columns that belong to the topology's own moment.
const FLEETING: &str = "vx vy vz fx fy fz ix iy iz xu yu zu mux muy muz quatw quati quatj quatk";

/// A topology file and its atoms.
pub(super) struct Topology {
    path: PathBuf,
    /// What `atoms` was read with.
    wanted: Wanted,
    atoms: Frame,
}

impl Topology {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(path, &Wanted::default())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn read(path: &Path, wanted: &Wanted) -> Result<Self> {
        let mut input = Input::text(path)?;
        let atoms = if psf::is_psf(input.peek(256)?) {
            psf::read(&mut input, wanted).map_err(|error| error.in_file(path))?
        } else {
            let help = "a topology is a PDB, GRO, mmCIF, PSF, XYZ or LAMMPS dump file of the same atoms";
            let mut file = Trajectory::open(path, None).map_err(|error| error.help(help))?;
            if file.format.needs_topology {
                return Err(Error::new("this file does not name its atoms").in_file(path).help(help));
            }
            let id = file.format.id_column;
            let mut atoms = file.frame(0, &with_column(wanted, id))?;
            sort_by_column(&mut atoms, id, wanted);
            atoms
        };
        Ok(Self { path: path.to_owned(), wanted: wanted.clone(), atoms })
    }

    /// Names the atoms of `frame`, after sorting them by the column `order` if it has one.
    pub fn apply(&mut self, frame: &mut Frame, wanted: &Wanted, order: Option<&str>) -> Result<()> {
        if self.wanted != *wanted {
            *self = Self::read(&self.path, wanted)?;
        }
        let atoms = &self.atoms;
        let count = frame.spheres.len();
        if atoms.spheres.len() != count {
            let path = self.path.display();
            let named = atoms.spheres.len();
            return Err(Error::new(format!("this has {count} atoms, but the topology {path} has {named}"))
                .help("use a topology of exactly the atoms that were saved, with or without solvent"));
        }
        sort_by_column(frame, order, wanted);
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

/// Puts the rows of a dump in the order of its column `name`, which is then dropped unless it is `wanted`.
fn sort_by_column(frame: &mut Frame, name: Option<&str>, wanted: &Wanted) {
    let is_key = |column: &&Column| name.is_some_and(|name| column.name.eq_ignore_ascii_case(name));
    let Some(Column { values: keys, .. }) = frame.columns.iter().find(is_key) else { return };
    let order = order_of_run(keys).unwrap_or_else(|| {
        let mut rows: Vec<_> = keys.iter().copied().zip(0..).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        rows.into_iter().map(|(_, row)| row).collect()
    });
    frame.columns.retain(|column| wanted.has_column(&column.name));
    frame.take_rows(&order);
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
