//! What the Masses and Atom Type Labels sections say of each type.

use super::sections::{next_row, uncommented};
use crate::{
    Result,
    formats::{
        input::Input,
        particles::{
            Column, Frame, Wanted,
            elements::{self, Numbers, UNKNOWN},
            hints::Hints,
            masses,
        },
        text::{self, expected},
    },
    parallel,
};
use std::collections::HashMap;

const MASS: &str = "mass";

#[derive(Default)]
pub(super) struct Types {
    /// The label of each number.
    labels: HashMap<String, String>,
    /// By number or label: the mass, and the first word of the comment after it.
    masses: HashMap<String, (f64, String)>,
}

/// Gives `add` the two words of each row of a section, and the first word of its comment.
fn read_pairs(input: &mut Input, what: &str, mut add: impl FnMut(String, &[u8], &[u8]) -> Option<()>) -> Result<()> {
    while let Some(line) = next_row(input)? {
        let (row, comment) = uncommented(line.text);
        let mut words = text::words(row);
        let comment = text::words(comment).next().unwrap_or_default();
        let added = words.next().zip(words.next()).and_then(|(key, value)| add(text::printable(key), value, comment));
        added.ok_or_else(|| expected(what, line.text).at_line(line.number))?;
    }
    Ok(())
}

impl Types {
    pub fn read_masses(&mut self, input: &mut Input) -> Result<()> {
        read_pairs(input, "a type and its mass", |key, mass, comment| {
            self.masses.insert(key, (text::number(mass)?, text::printable(comment)));
            Some(())
        })
    }

    pub fn read_labels(&mut self, input: &mut Input) -> Result<()> {
        read_pairs(input, "a type and its label", |key, label, _| {
            self.labels.insert(key, text::printable(label));
            Some(())
        })
    }

    fn label<'a>(&'a self, name: &'a str) -> &'a str {
        self.labels.get(name).map_or(name, String::as_str)
    }

    /// Names the types of `frame` by their labels, and gives it their masses and elements.
    pub fn apply(&self, frame: &mut Frame, wanted: &Wanted) {
        let Some(types) = frame.types.take() else { return };
        let own = types.names.clone();
        let types = types.renamed(&own.iter().map(|name| self.label(name)).collect::<Vec<_>>());
        let mut keys: Vec<_> = self.masses.keys().collect();
        keys.sort();
        let by_label: HashMap<_, _> = keys.into_iter().map(|key| (self.label(key), &self.masses[key])).collect();
        let stated: Vec<_> = types.names.iter().map(|name| by_label.get(name.as_str())).collect();
        let mut by_mass = None;
        if !self.masses.is_empty() && !frame.column_names.iter().any(|name| name == MASS) {
            frame.column_names.push(MASS.into());
            if wanted.has_column(MASS) {
                let mass = |&index: &u32| stated[index as usize].map_or(f64::NAN, |(mass, _)| *mass);
                frame.columns.push(Column { name: MASS.into(), values: parallel::mapped(&types.indices, mass) });
            }
            let element = |(label, stated): (&String, &Option<&&(f64, String)>)| {
                stated.map_or(UNKNOWN, |(mass, comment)| masses::element_of_type(*mass, [comment, label]))
            };
            let symbols: Vec<_> = types.names.iter().zip(&stated).map(element).collect();
            by_mass = (!frame.has_radius && !wanted.skip_labels).then(|| types.clone().renamed(&symbols));
        }
        frame.types = Some(types).filter(|_| !wanted.skip_labels);
        by_mass.into_iter().for_each(|by_mass| masses::adopt(frame, by_mass));
        elements::settle(frame, Numbers::Types, &Hints::default());
    }
}
