//! The words that select by themselves.

use crate::{
    Error, Result,
    figure::{Context, classes::ResidueClass, data::Kind, water},
    formats::particles::Labels,
    parallel,
    scene::expression::Class,
};

/// Martini's beads come last.
const BACKBONE: &str = "N CA C O P OP1 OP2 O1P O2P O5' C5' C4' C3' O3' O5* C5* C4* C3* O3* BB BB1 BB2 BB3";
/// The hydrogens on a backbone and the atoms that end it, which are no side chain either.
const ON_BACKBONE: &str = "H HN H1 H2 H3 HT1 HT2 HT3 HA HA1 HA2 HA3 OXT HXT OT1 OT2 OC1 OC2 OP3 O3P H3' H4' H5' H5'' \
    HO3' HO5' H3T H5T";

pub(super) fn members(context: &Context, class: Class) -> Result<Vec<bool>> {
    let frame = context.frame;
    match class {
        Class::All | Class::None => Ok(vec![class == Class::All; frame.spheres.len()]),
        Class::Protein => of_residues(context, &[ResidueClass::Protein]),
        Class::Nucleic => of_residues(context, &[ResidueClass::Nucleic]),
        Class::Ion => of_residues(context, &[ResidueClass::Ion]),
        Class::Ligand => of_residues(context, &[ResidueClass::Ligand]),
        Class::Water => water::members(context),
        Class::Hydrogen | Class::Heavy => {
            Ok(by_name(Kind::Element.require(frame)?, &|name| ["H", "D"].contains(&name) == (class == Class::Hydrogen)))
        }
        Class::Backbone | Class::Sidechain => {
            let is_in = |names: &str, name: &str| names.split(' ').any(|own| own.eq_ignore_ascii_case(name));
            let is_wanted = |name: &str| match class {
                Class::Backbone => is_in(BACKBONE, name),
                _ => !is_in(BACKBONE, name) && !is_in(ON_BACKBONE, name),
            };
            let polymer = of_residues(context, &[ResidueClass::Protein, ResidueClass::Nucleic])?;
            let mut matches = by_name(Kind::Type.require(frame)?, &is_wanted);
            parallel::update(&mut matches, |at, holds| *holds &= polymer[at]);
            Ok(matches)
        }
    }
}

fn by_name(labels: &Labels, holds: &dyn Fn(&str) -> bool) -> Vec<bool> {
    let holds: Vec<bool> = labels.names.iter().map(|name| holds(name)).collect();
    parallel::mapped(&labels.indices, |&name| holds[name as usize])
}

fn of_residues(context: &Context, wanted: &[ResidueClass]) -> Result<Vec<bool>> {
    let residues = context.residues().filter(|_| context.frame.residues.is_some()).ok_or_else(|| {
        Error::new("the file does not name its residues")
            .help("select by `element` or `type`, or name the atoms with --topology")
    })?;
    let mut matches = vec![false; context.frame.spheres.len()];
    for (atoms, class) in residues.iter().zip(context.classes()) {
        matches[atoms].fill(wanted.contains(class));
    }
    Ok(matches)
}
