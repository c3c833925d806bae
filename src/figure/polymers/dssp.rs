//! Secondary structure from hydrogen bonds, after Kabsch and Sander, "Dictionary of Protein Secondary Structure".

use super::{Assignment, Monomer, NamedAtoms, hydrogen_bonds::HydrogenBonds, ladders};
use crate::formats::particles::Structure;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Loop,
    Bridge,
    Strand,
    Alpha,
    ThreeTen,
    Pi,
}

/// Each kind of helix, the residues that its bonds span, and the states that it replaces, in the order of precedence.
const HELICES: [(State, usize, &[State]); 3] = [
    (State::Alpha, 4, &[State::Loop, State::Bridge, State::Strand]),
    (State::ThreeTen, 3, &[State::Loop]),
    (State::Pi, 5, &[State::Loop, State::Alpha]),
];

pub(super) fn assign(atoms: &NamedAtoms, monomers: &[Monomer]) -> Vec<Assignment> {
    let bonds = HydrogenBonds::of(atoms, monomers);
    let mut states = vec![State::Loop; monomers.len()];
    for ladder in ladders::find(&bonds) {
        let state = if ladder.is_lone_bridge() { State::Bridge } else { State::Strand };
        for at in ladder.strands().into_iter().flatten() {
            if states[at] != State::Strand {
                states[at] = state;
            }
        }
    }
    for (helix, span, replaced) in HELICES {
        let is_turn = |at: usize| bonds.is_unbroken(at, at + span) && bonds.has(at, at + span);
        for start in (1..states.len()).filter(|&at| is_turn(at - 1) && is_turn(at)) {
            let turn = &mut states[start..start + span];
            if turn.iter().all(|state| *state == helix || replaced.contains(state)) {
                turn.fill(helix);
            }
        }
    }
    let structure = |state: State| match state {
        State::Loop | State::Bridge => Structure::Coil,
        State::Strand => Structure::Strand,
        State::Alpha | State::ThreeTen | State::Pi => Structure::Helix,
    };
    states.into_iter().map(|state| Assignment { structure: structure(state), is_first: false }).collect()
}
