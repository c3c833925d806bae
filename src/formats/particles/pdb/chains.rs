//! Names for chains that only TER records part.

use crate::formats::particles::{Frame, Labels, residues};
use std::{iter, ops::Range};

/// Calls the stretches of atoms before each of `ends` A, B and so on, if there are several and the file names none.
pub(super) fn name(frame: &mut Frame, ends: &[usize]) {
    let Some(Labels { names, indices }) = frame.residues.as_ref().filter(|_| frame.chains.is_none()) else { return };
    // Some programs end every water and ion with a TER.
    let has_polymer = names.iter().any(residues::is_polymer);
    let is_link = |name: &String| if has_polymer { residues::is_polymer(name) } else { !residues::is_water(name) };
    let is_link: Vec<_> = names.iter().map(is_link).collect();
    let is_chain =
        |atoms: &Range<usize>| atoms.len() > 1 && indices[atoms.clone()].iter().any(|&at| is_link[at as usize]);
    let starts = iter::once(0).chain(ends.iter().copied());
    let stretches = starts.zip(ends.iter().copied().chain([indices.len()])).map(|(start, end)| start..end);
    let stretches: Vec<_> = stretches.filter(is_chain).collect();
    if stretches.len() < 2 {
        return;
    }
    let mut chains = Labels {
        names: (0..stretches.len()).map(letters).collect(),
        indices: vec![stretches.len() as u32; indices.len()],
    };
    if stretches.iter().map(Range::len).sum::<usize>() < indices.len() {
        chains.names.push(String::new());
    }
    (0..).zip(stretches).for_each(|(chain, atoms)| chains.indices[atoms].fill(chain));
    frame.chains = Some(chains);
}

/// A to Z, then AA, AB and so on.
fn letters(number: usize) -> String {
    let before = if number < 26 { String::new() } else { letters(number / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (number % 26) as u8))
}
