//! Whether a residue is part of a protein or a nucleic acid, or is water, an ion or a ligand.

use super::{Context, elements::Atoms, polymers::Polymer, residues::Residues};
use crate::{formats::particles::residues, parallel};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ResidueClass {
    Protein,
    Nucleic,
    Water,
    /// A metal or a halogen by itself.
    Ion,
    Ligand,
}

pub(super) fn of_residues(context: &Context) -> Vec<ResidueClass> {
    let frame = context.frame;
    let Some((all, names)) = context.residues().zip(frame.residues.as_ref()) else {
        return vec![ResidueClass::Ligand; context.residues().map_or(0, Residues::count)];
    };
    let by_name = |((name, is_polymer), &is_water): ((&String, bool), &bool)| match () {
        _ if is_water => ResidueClass::Water,
        _ if is_polymer && residues::is_nucleotide(name) => ResidueClass::Nucleic,
        _ if is_polymer => ResidueClass::Protein,
        _ if residues::is_ion(name) => ResidueClass::Ion,
        _ => ResidueClass::Ligand,
    };
    let by_name: Vec<_> = names.names.iter().zip(residues::polymers(frame)).zip(context.water()).map(by_name).collect();
    let polymers = by_name.contains(&ResidueClass::Ligand).then(|| context.polymers());
    let elements = frame.elements.as_ref().map(Atoms::new);
    let is_ionic = |atom: usize| {
        let element = elements.as_ref().map(|elements| elements.of(atom));
        element.is_some_and(|element| element.is_metal || ["F", "Cl", "Br", "I"].contains(&element.symbol))
    };
    let class = |residue: usize| {
        let atoms = all.atoms(residue);
        match by_name[names.indices[atoms.start] as usize] {
            // `I` is inosine or iodide.
            ResidueClass::Ligand | ResidueClass::Nucleic if atoms.len() == 1 && is_ionic(atoms.start) => {
                ResidueClass::Ion
            }
            // Some names of ions are also codes of ligands.
            ResidueClass::Ion if atoms.len() > 1 && !atoms.clone().all(is_ionic) => ResidueClass::Ligand,
            // A modified residue is known by its place in a chain.
            ResidueClass::Ligand => match polymers.and_then(|polymers| polymers.kind(atoms.start)) {
                Some(Polymer::Protein) => ResidueClass::Protein,
                Some(Polymer::Nucleic) => ResidueClass::Nucleic,
                None => ResidueClass::Ligand,
            },
            class => class,
        }
    };
    parallel::map(all.count(), |run| run.map(class).collect::<Vec<_>>()).concat()
}
