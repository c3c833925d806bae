//! What PDB, mmCIF and PSF share: named atoms in residues, alternate locations and stated bonds.

use super::{
    Frame, Labels, Wanted,
    builder::{BATCH, Builder, Rows},
    elements,
    labels::{Label, Names},
};
use crate::{Result, scene::RESIDUE_COLUMN};
use glam::{DAffine3, DMat4};
use std::{cmp::Reverse, collections::HashMap, iter, mem};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const COLUMNS: [&str; 4] = [RESIDUE_COLUMN, "occupancy", B_FACTOR, "charge"];
const B_FACTOR: &str = "b_factor";

/// One atom as a file gives it. A name that the file lacks is empty.
#[derive(Default)]
pub(super) struct Atom<'a> {
    pub position: [f64; 3],
    pub radius: f64,
    pub name: &'a [u8],
    pub residue: &'a [u8],
    pub chain: &'a [u8],
    pub subunit: &'a [u8],
    /// The residue's number and insertion code.
    pub sequence: [&'a [u8]; 2],
    /// Which of its alternate locations this is.
    pub alternate: &'a [u8],
    /// The element, if the file states one.
    pub element: Option<&'static str>,
    /// The element, if its mass or the way that its name is written gives it away.
    pub likely_element: Option<&'static str>,
    /// What the file's bonds call it.
    pub key: u64,
}

/// A frame of atoms being read.
pub(super) struct Molecule {
    builder: Builder,
    rows: Rows,
    skip_labels: bool,
    has_guesses: bool,
    keys: Vec<u64>,
    /// The atoms that have an insertion code, which are few, and their codes.
    insertions: Vec<(usize, u8)>,
    /// The first alternate location of each atom that has any.
    first_of_atom: HashMap<u64, u64>,
    /// The first alternate location and the name of each residue that has any.
    first_of_residue: HashMap<u64, (u64, u64)>,
}

/// One word for several names.
pub(super) fn key(names: &[&[u8]]) -> u64 {
    names.iter().fold(0, |seed, name| xxh3_64_with_seed(name, seed).wrapping_add(1))
}

/// The operator whose matrix has these rows, each ending in its translation.
pub(super) fn operator([x, y, z]: [[f64; 4]; 3]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose())
}

impl Molecule {
    pub fn new(wanted: &Wanted) -> Self {
        let builder = Builder::new(&COLUMNS, wanted);
        Self {
            rows: Rows::new(builder.kept.len(), 0),
            builder,
            skip_labels: wanted.skip_labels,
            has_guesses: false,
            keys: Vec::new(),
            insertions: Vec::new(),
            first_of_atom: HashMap::new(),
            first_of_residue: HashMap::new(),
        }
    }

    /// One that keeps the B-factors whether they are wanted or not, as those of a prediction give its colours.
    pub fn with_b_factors(wanted: &Wanted) -> Self {
        Self::new(&super::topology::with_column(wanted, Some(B_FACTOR)))
    }

    /// Adds `atom` unless it is a later alternate location. `value` gives residue number, occupancy,
    /// B-factor and charge for 0 to 3, and is asked only for those that are wanted.
    pub fn add(&mut self, atom: &Atom<'_>, value: impl Fn(usize) -> Option<f64>) -> Result<()> {
        if !atom.alternate.is_empty() && !self.is_first_location(atom) {
            return Ok(());
        }
        let [x, y, z] = atom.position;
        self.rows.spheres.push([x, y, z, atom.radius]);
        self.keys.push(atom.key);
        for (values, &column) in self.rows.columns.iter_mut().zip(&self.builder.kept) {
            let absent = if COLUMNS[column] == "charge" { 0.0 } else { f64::NAN };
            values.push(value(column).unwrap_or(absent));
        }
        if !self.skip_labels {
            self.has_guesses |= atom.element.is_none();
            let element = elements::of_atom(atom.element.or(atom.likely_element), atom.name, atom.residue);
            self.rows.label(Label::Element, element.as_bytes());
            self.rows.label(Label::Type, atom.name);
            self.rows.label(Label::Residue, atom.residue);
            self.rows.label(Label::Chain, atom.chain);
            self.rows.label(Label::Subunit, atom.subunit);
            self.insertions.extend(atom.sequence[1].first().map(|&code| (self.keys.len() - 1, code)));
        }
        if self.rows.spheres.len() == BATCH {
            let fresh = Rows::new(self.builder.kept.len(), BATCH as u64);
            self.builder.append(mem::replace(&mut self.rows, fresh))?;
        }
        Ok(())
    }

    /// The atoms so far.
    pub fn count(&self) -> usize {
        self.keys.len()
    }

    fn is_first_location(&mut self, atom: &Atom<'_>) -> bool {
        let [number, insertion] = atom.sequence;
        let alternate = key(&[atom.alternate]);
        let name = key(&[atom.residue]);
        let first = *self.first_of_residue.entry(key(&[atom.chain, number, insertion])).or_insert((alternate, name));
        // The alternative may be another amino acid altogether.
        (first.0 == alternate || first.1 == name)
            && *self.first_of_atom.entry(key(&[atom.chain, number, insertion, atom.name])).or_insert(alternate)
                == alternate
    }

    /// The frame, bonded where `links` join the keys of two atoms. A key that several atoms share bonds nothing.
    /// `orders` has one for each link, or none.
    pub fn finish(mut self, links: &[[u64; 2]], orders: &[u8]) -> Result<Frame> {
        let insertions = self.insertion_codes();
        self.builder.append(self.rows)?;
        let mut frame = Frame { in_angstrom: true, insertions, ..self.builder.finish() };
        if self.has_guesses {
            elements::mark_guessed(&mut frame);
        }
        let mut atoms: HashMap<u64, (u32, u32)> = links.as_flattened().iter().map(|&key| (key, (0, 0))).collect();
        for (index, key) in self.keys.iter().enumerate() {
            if let Some((last, count)) = atoms.get_mut(key) {
                *last = index as u32;
                *count += 1;
            }
        }
        let bond = |link: &[u64; 2]| match link.map(|key| atoms[&key]) {
            [(a, 1), (b, 1)] if a != b => Some([a.min(b), a.max(b)]),
            _ => None,
        };
        let ordered = links.iter().zip(orders.iter().chain(iter::repeat(&1)));
        let mut bonds: Vec<_> = ordered.filter_map(|(link, &order)| Some((bond(link)?, Reverse(order)))).collect();
        bonds.sort_unstable();
        bonds.dedup_by_key(|(ends, _)| *ends);
        frame.bonds = bonds.iter().map(|&(ends, _)| ends).collect();
        if bonds.iter().any(|(_, order)| order.0 > 1) {
            frame.bond_orders = bonds.iter().map(|(_, order)| order.0).collect();
        }
        Ok(frame)
    }

    fn insertion_codes(&self) -> Option<Labels> {
        self.insertions.first()?;
        let mut codes = Names::default();
        let mut coded = self.insertions.iter().peekable();
        for atom in 0..self.count() {
            codes.push(coded.next_if(|(own, _)| *own == atom).map(|&(_, code)| code).as_slice());
        }
        codes.finish()
    }
}
