//! The elements of atoms in memory.

use crate::{
    data::{Meaning, Points},
    formats::particles::{
        Frame, Labels,
        elements::{self, Numbers, UNKNOWN, VIRTUAL},
        hints::Hints,
        labels::Names,
    },
    parallel,
};

/// Atoms that are named within residues get their elements as in a PDB file, and all others as in a table.
pub(super) fn settle_elements(frame: &mut Frame, points: &Points, hints: &Hints) {
    let has = |meaning| points.columns.iter().any(|column| column.0 == meaning);
    let names = frame.elements.iter().flat_map(|elements| &elements.names);
    let stated: Vec<_> = names.clone().map(|name| stated_element(name)).collect();
    let are_symbols = names.clone().zip(&stated).all(|(name, symbol)| name.is_empty() || symbol.is_some());
    let has_gaps = stated.is_empty() || stated.contains(&None);
    if frame.types.is_some() && are_symbols && (has(Meaning::Residues) || has(Meaning::Elements) && has_gaps) {
        frame.elements = elements_of_atoms(frame, &stated);
        if has_gaps {
            elements::mark_guessed(frame);
        }
    } else if has(Meaning::Elements) && are_symbols {
        let symbols: Vec<_> = stated.iter().map(|symbol| symbol.unwrap_or(UNKNOWN)).collect();
        frame.elements = frame.elements.take().map(|elements| elements.renamed(&symbols));
    } else {
        elements::settle(frame, Numbers::Types, hints);
    }
}

fn stated_element(name: &str) -> Option<&'static str> {
    match name.parse() {
        Ok(0) => Some(UNKNOWN),
        Ok(number) => elements::of_number(number),
        Err(_) if name == VIRTUAL => Some(VIRTUAL),
        Err(_) => elements::symbol(name.as_bytes()),
    }
}

/// `stated` has an entry for each name among the frame's elements.
fn elements_of_atoms(frame: &Frame, stated: &[Option<&'static str>]) -> Option<Labels> {
    fn name(labels: &Option<Labels>, at: usize) -> &[u8] {
        labels.as_ref().map_or(b"", |labels| labels.names[labels.indices[at] as usize].as_bytes())
    }
    let runs = parallel::map(frame.spheres.len(), |run| {
        let mut symbols = Names::default();
        for at in run {
            let known = frame.elements.as_ref().and_then(|elements| stated[elements.indices[at] as usize]);
            symbols.push(elements::of_atom(known, name(&frame.types, at), name(&frame.residues, at)).as_bytes());
        }
        symbols
    });
    let mut all = Names::default();
    runs.iter().for_each(|run| all.append(run));
    all.finish()
}
