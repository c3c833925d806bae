//! Whether a residue is part of a protein or a nucleic acid, or is water, an ion or a ligand.

use super::{Context, data::center, elements::Atoms, residues::Residues};
use crate::{formats::particles::residues, parallel};

/// The longest bond from one residue of a chain to the next, in ångström.
const LONGEST_LINK: f32 = 2.0;
/// The atom that is bonded to the next residue, the one that the last is bonded to, and one between them.
const BACKBONES: [(ResidueClass, [&[&str]; 3]); 2] = [
    (ResidueClass::Protein, [&["C"], &["N"], &["CA"]]),
    (ResidueClass::Nucleic, [&["O3'", "O3*"], &["P"], &["C4'", "C4*"]]),
];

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
            ResidueClass::Ligand => by_links(context, all, residue).unwrap_or(ResidueClass::Ligand),
            class => class,
        }
    };
    parallel::map(all.count(), |run| run.map(class).collect::<Vec<_>>()).concat()
}

/// The class of a modified residue: it has a backbone, and that is bonded to the residue before or after it.
fn by_links(context: &Context, all: &Residues, residue: usize) -> Option<ResidueClass> {
    let frame = context.frame;
    let names = frame.types.as_ref()?;
    let find = |residue: usize, wanted: &[&str]| {
        let atom =
            all.atoms(residue).find(|&atom| wanted.contains(&names.names[names.indices[atom] as usize].as_str()));
        atom.map(|atom| center(&frame.spheres[atom]))
    };
    let is_link = |(_, [out, into, middle]): &(ResidueClass, [&[&str]; 3])| {
        let joins_next = |first: usize| {
            let ends = find(first, out).zip(find(first + 1, into));
            ends.is_some_and(|(from, to)| from.distance(to) < LONGEST_LINK * context.spacing().angstrom)
        };
        find(residue, middle).is_some()
            && (residue > 0 && joins_next(residue - 1) || residue + 1 < all.count() && joins_next(residue))
    };
    BACKBONES.into_iter().find(is_link).map(|(class, _)| class)
}
