//! One molecule being read.

use crate::{
    Result,
    formats::particles::{
        AROMATIC, Frame, Wanted,
        builder::{Builder, MAX_LENGTH, Rows},
        elements::{self, UNKNOWN},
        labels::Label,
    },
};

#[derive(Default)]
pub(super) struct Record {
    rows: Rows,
    pub charges: Vec<f64>,
    /// Whether a line of charges has been read, which sets aside those beside the atoms.
    pub has_charge_line: bool,
    bonds: Vec<[u32; 2]>,
    orders: Vec<u8>,
}

impl Record {
    pub fn count(&self) -> usize {
        self.charges.len()
    }

    /// Adds an atom, unless its place is not finite. Groups and wildcards, such as `R1` and `*`, have no element.
    pub fn add_atom(&mut self, [x, y, z]: [f64; 3], symbol: &[u8], charge: f64) -> Option<()> {
        [x, y, z].iter().all(|value| value.abs() <= MAX_LENGTH).then_some(())?;
        let element = if symbol == b"T" { "H" } else { elements::symbol(symbol).unwrap_or(UNKNOWN) };
        self.rows.spheres.push([x, y, z, 0.0]);
        self.rows.label(Label::Element, element.as_bytes());
        self.charges.push(charge);
        Some(())
    }

    /// Adds a bond of the file's `kind`, unless an end is no atom. The kinds of queries and complexes are single.
    pub fn add_bond(&mut self, [a, b]: [usize; 2], kind: u64) -> Option<()> {
        (a.max(b) < self.count() && a != b).then_some(())?;
        self.bonds.push([a.min(b) as u32, a.max(b) as u32]);
        self.orders.push(match kind {
            2 | 3 => kind as u8,
            4 => AROMATIC,
            _ => 1,
        });
        Some(())
    }

    pub fn lacks_coordinates(&self) -> bool {
        self.count() > 1 && self.rows.spheres.iter().all(|sphere| *sphere == self.rows.spheres[0])
    }

    pub fn finish(mut self, wanted: &Wanted) -> Result<Frame> {
        // A drawing has a scale of its own.
        let in_angstrom = self.rows.spheres.iter().any(|sphere| sphere[2] != 0.0);
        let mut builder = Builder::new(&["charge"], wanted);
        self.rows.columns = vec![self.charges];
        builder.append(self.rows)?;
        let has_all_bonds = !self.bonds.is_empty();
        Ok(Frame { in_angstrom, has_all_bonds, bonds: self.bonds, bond_orders: self.orders, ..builder.finish() })
    }
}
