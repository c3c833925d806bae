//! Finding atoms by the ids that other sections call them.

use super::sections::Table;
use crate::{
    Error, Result,
    formats::particles::topology::{order_by, rank},
    parallel,
};

/// The ids of the atoms in rising order, and the row of each.
pub(super) struct Ids {
    sorted: Vec<f64>,
    rows: Vec<u32>,
}

impl Ids {
    pub fn new(ids: &[f64]) -> Result<Self> {
        let rows = order_by(ids);
        let sorted = parallel::mapped(&rows, |&row| ids[row as usize]);
        match sorted.windows(2).find(|two| two[0] == two[1]) {
            Some(two) => Err(Error::new(format!("two atoms have the id {}", two[0])).help("give each its own")),
            None => Ok(Self { sorted, rows }),
        }
    }

    /// The atom that each row of `table` names in its `column`.
    pub fn atoms_in(&self, table: &Table, column: usize) -> Result<Vec<u32>> {
        let atom = |row: usize| rank(&self.sorted, table.value(row, column)).map_or(u32::MAX, |rank| self.rows[rank]);
        let atoms = parallel::tabulate(table.rows(), atom);
        let Some(row) = atoms.iter().position(|&atom| atom == u32::MAX) else { return Ok(atoms) };
        let id = table.value(row, column);
        Err(Error::new(format!("row {} of the {} names atom {id}, which the Atoms section lacks", row + 1, table.what))
            .at_line(table.line + row as u64)
            .help("remove the row, and lower the count in the header"))
    }
}
