//! Names for chains that only TER records part.

use crate::formats::particles::{Frame, Labels, residues};
use std::{iter, ops::Range};

/// A polymer within a named chain has this many residues. Fewer are a ligand, such as a free amino acid.
const LEAST_RESIDUES: usize = 3;

/// Calls the stretches of atoms before each of `ends` A, B and so on, if the file does not tell them apart.
pub(super) fn name(frame: &mut Frame, ends: &[usize]) {
    if ends.is_empty() {
        return;
    }
    let starts = iter::once(0).chain(ends.iter().copied());
    let stretches = starts.zip(ends.iter().copied().chain([frame.spheres.len()])).map(|(start, end)| start..end);
    if frame.chains.is_none() {
        frame.chains = of_unnamed(frame, stretches.collect());
    } else if let Some(chains) = of_one_name(frame, stretches.collect()) {
        // Assemblies refer to the file's own names.
        frame.subunits = frame.chains.replace(chains);
        // So do helices and strands, which could be in any of the chains.
        frame.proteins.segments = Default::default();
    }
}

fn of_unnamed(frame: &Frame, mut stretches: Vec<Range<usize>>) -> Option<Labels> {
    let Labels { names, indices } = frame.residues.as_ref()?;
    // Some programs end every water and ion with a TER.
    let mut is_link = residues::polymers(frame);
    if !is_link.contains(&true) {
        is_link = names.iter().map(|name| !residues::is_water(name)).collect();
    }
    stretches.retain(|atoms| atoms.len() > 1 && indices[atoms.clone()].iter().any(|&at| is_link[at as usize]));
    if stretches.len() < 2 {
        return None;
    }
    let mut chains = Labels {
        names: (0..stretches.len()).map(letters).collect(),
        indices: vec![stretches.len() as u32; indices.len()],
    };
    if stretches.iter().map(Range::len).sum::<usize>() < indices.len() {
        chains.names.push(String::new());
    }
    (0..).zip(stretches).for_each(|(chain, atoms)| chains.indices[atoms].fill(chain));
    Some(chains)
}

/// The chains, if there are several polymers and all have one name. What else has it goes with the polymer before.
fn of_one_name(frame: &Frame, mut stretches: Vec<Range<usize>>) -> Option<Labels> {
    let own = frame.chains.as_ref()?;
    let residues = frame.residues.as_ref()?;
    let types = frame.types.as_ref()?;
    let is_link = residues::polymers(frame);
    let links = |atoms: Range<usize>| atoms.filter(|&at| is_link[residues.indices[at] as usize]);
    let mut named = links(0..frame.spheres.len()).map(|at| own.indices[at]);
    let shared = named.next().filter(|&first| named.all(|chain| chain == first))?;
    let is_backbone: Vec<_> = types.names.iter().map(|name| ["CA", "BB", "P"].contains(&name.as_str())).collect();
    stretches.retain(|atoms| {
        links(atoms.clone()).filter(|&at| is_backbone[types.indices[at] as usize]).count() >= LEAST_RESIDUES
    });
    if stretches.len() < 2 {
        return None;
    }
    let mut chains = own.clone();
    let mut free = (0..).map(letters).filter(|name| *name == own.names[shared as usize] || !own.names.contains(name));
    chains.names[shared as usize] = free.next()?;
    for (at, stretch) in stretches.iter().enumerate().skip(1) {
        let end = stretches.get(at + 1).map_or(chains.indices.len(), |next| next.start);
        let index = chains.names.len() as u32;
        chains.indices[stretch.start..end].iter_mut().filter(|it| **it == shared).for_each(|it| *it = index);
        chains.names.push(free.next()?);
    }
    Some(chains)
}

/// A to Z, then AA, AB and so on.
fn letters(number: usize) -> String {
    let before = if number < 26 { String::new() } else { letters(number / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (number % 26) as u8))
}
