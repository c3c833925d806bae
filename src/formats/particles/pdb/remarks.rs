//! Biological assemblies from REMARK 350.

use crate::formats::{
    input::Line,
    particles::{Assembly, AssemblyUnit, molecule::operator},
    text,
};

/// The assemblies read so far.
#[derive(Default)]
pub(super) struct Assemblies {
    all: Vec<Assembly>,
    /// The rows so far of an unfinished operator.
    rows: Vec<[f64; 4]>,
    broken_line: Option<u64>,
}

impl Assemblies {
    /// Takes in one remark of any number.
    pub fn read(&mut self, line: Line<'_>) {
        // Old entries put their name and a line number after column 72.
        let remark = line.text[6..line.text.len().min(72)].trim_ascii_start();
        if text::after(remark, "350 ").is_some_and(|rest| self.read_350(rest.trim_ascii()).is_none()) {
            self.broken_line.get_or_insert(line.number);
        }
    }

    fn read_350(&mut self, remark: &[u8]) -> Option<()> {
        let names = |list: &[u8]| -> Vec<String> {
            list.split(|byte| b", ".contains(byte)).filter(|name| !name.is_empty()).map(text::printable).collect()
        };
        if let Some(id) = text::after(remark, "BIOMOLECULE:") {
            self.all.push(Assembly { id: names(id).into_iter().next()?, units: Vec::new() });
        } else if let Some(chains) = text::after(remark, "APPLY THE FOLLOWING TO CHAINS:") {
            if self.all.is_empty() {
                self.all.push(Assembly { id: "1".into(), units: Vec::new() });
            }
            self.all.last_mut()?.units.push(AssemblyUnit { members: names(chains), operators: Vec::new() });
        } else if let Some(chains) = text::after(remark, "AND CHAINS:") {
            self.unit()?.members.extend(names(chains));
        } else if let Some([row @ b'1'..=b'3', rest @ ..]) = text::after(remark, "BIOMT") {
            let numbers = text::finite_numbers(text::words(rest).skip(1).take(4))?;
            self.rows.push(numbers.try_into().ok().filter(|_| usize::from(row - b'1') == self.rows.len())?);
            if let Ok(rows) = <[[f64; 4]; 3]>::try_from(&self.rows[..]) {
                self.rows.clear();
                self.unit()?.operators.push(operator(rows));
            }
        }
        Some(())
    }

    fn unit(&mut self) -> Option<&mut AssemblyUnit> {
        self.all.last_mut()?.units.last_mut()
    }

    /// Why there are none, if a remark could not be read.
    pub fn warning(&self) -> Option<String> {
        let place = self.broken_line.map(|line| format!("at line {line}"));
        let place = place.or_else(|| (!self.rows.is_empty()).then(|| "in its last operator".into()))?;
        Some(format!("REMARK 350 is malformed {place}, so the assemblies are left out"))
    }

    /// Those that have operators.
    pub fn whole(&self) -> Vec<Assembly> {
        let has_operators = |assembly: &&Assembly| assembly.units.iter().any(|unit| !unit.operators.is_empty());
        self.all.iter().filter(has_operators).filter(|_| self.warning().is_none()).cloned().collect()
    }
}
