//! Helices, strands and loops along the chains of proteins, and backbones with bases for nucleic acids.

mod bases;
mod detail;
mod forms;
mod path;
mod profile;
mod strips;
mod sweep;

use super::{Companion, Look, Told};
use crate::{
    Notice, Result,
    figure::{
        Context,
        model::Kept,
        polymers::{Monomer, Polymers},
    },
    parallel,
    scene::{Representation, Style},
    stage::Stage,
};
use detail::Detail;
use forms::Form;
use path::Path;
use profile::Profiles;
use strips::Strips;
use sweep::Piece;

/// How many residues one task draws.
const BATCH: usize = 64;
/// The radius of a ligand's sticks in ångström. The usual ones would be lost among the ribbons.
const LIGAND_STICK: f64 = 0.22;

/// An unbroken stretch of a chain.
struct Stretch<'a> {
    monomers: &'a [Monomer],
    is_kept: Vec<bool>,
    forms: Vec<Form>,
    path: Path,
}

pub(super) fn draw(look: &Look, kept: &Kept, _: &mut Told, stage: &mut Stage) -> Result<()> {
    let context = look.context;
    let polymers = context.polymers();
    if !has_chain(polymers) {
        return Ok(());
    }
    let atoms = polymers.atoms(context.frame);
    let stretches = stretches(context, kept);
    // What a selection holds may change in a movie, and the pieces of an assembly add up.
    let is_alone = context.strict && context.style.assembly.is_none();
    let shown = stretches.iter().flat_map(|stretch| &stretch.is_kept).filter(|&&is_kept| is_kept).count();
    let detail = Detail::of(if is_alone { shown } else { polymers.monomers.len() });
    let scale = context.style.radius_scale.unwrap_or(1.0) as f32;
    let profiles = Profiles::new(detail, scale);

    let batches = stretches.iter().flat_map(|stretch| {
        let count = stretch.monomers.len();
        (0..count).step_by(BATCH).map(move |start| (stretch, start..count.min(start + BATCH)))
    });
    let batches = parallel::each(batches, |(stretch, residues)| {
        let mut strips = Strips::default();
        for at in residues.filter(|&at| stretch.is_kept[at]) {
            let monomer = &stretch.monomers[at];
            let piece = Piece::new(stretch, at, &profiles, look);
            piece.sweep(detail, &mut strips);
            if stretch.forms[at] == Form::Nucleic {
                bases::draw(&atoms, monomer, stretch.path.at(at, 0.0).place, detail, scale, piece.color, &mut strips);
            }
            strips.finish_as(look.finish(monomer.guide));
        }
        strips
    });
    strips::add_part(batches, look, stage);
    Ok(())
}

/// Those that have a residue of which some atom is kept. Their paths do not depend on which.
fn stretches<'a>(context: &'a Context, kept: &Kept) -> Vec<Stretch<'a>> {
    let polymers = context.polymers();
    let atoms = polymers.atoms(context.frame);
    let goes_on = |last: &Monomer, next: &Monomer| {
        next.is_joined && atoms.place_near(next.guide, atoms.place(last.guide)) == atoms.place(next.guide)
    };
    let mut secondary = polymers.secondary(context.frame);
    let all = polymers.monomers.chunk_by(goes_on).filter_map(|own| Some((own, secondary.split_off(..own.len())?)));
    let stretches = parallel::each(all, |(monomers, secondary)| {
        let is_kept: Vec<_> = monomers.iter().map(|monomer| monomer.atoms.clone().any(|atom| kept.has(atom))).collect();
        is_kept.contains(&true).then(|| {
            let forms = forms::assign(&atoms, monomers, secondary);
            Stretch { monomers, is_kept, path: Path::new(&atoms, monomers, &forms), forms }
        })
    });
    stretches.into_iter().flatten().collect()
}

fn has_chain(polymers: &Polymers) -> bool {
    polymers.monomers.iter().any(|monomer| monomer.is_joined)
}

/// Whether an atom is drawn as part of a chain. A lone residue between caps is better shown by its atoms.
fn in_chains<'a>(context: &Context<'a>) -> impl Fn(usize) -> bool + Sync + use<'a> {
    let polymers = Some(context.polymers()).filter(|polymers| has_chain(polymers));
    move |atom| polymers.is_some_and(|polymers| polymers.kind(atom).is_some())
}

/// Leaves in `kept` only the atoms that the cartoon stands for, so that colour scales and legends see no others.
pub(super) fn narrow(context: &Context, kept: &mut Kept, notes: &mut Vec<Notice>) {
    if !has_chain(context.polymers()) {
        let text = "there is no chain of a protein or nucleic acid for a cartoon, so balls and sticks are drawn";
        notes.push(Notice::Note(text.to_owned()));
    }
    // The layer also draws the arrows of its ligands.
    if context.style.arrows.arrows.is_none() {
        let is_in_chain = in_chains(context);
        *kept = Kept::Only(parallel::tabulate(context.frame.spheres.len(), |atom| kept.has(atom) && is_in_chain(atom)));
    }
}

/// Ligands and ions as balls and sticks, and water too if nothing else is kept.
pub(super) fn companions(context: &Context, kept: &Kept) -> Result<Vec<Companion>> {
    let frame = context.frame;
    let count = frame.spheres.len();
    let is_in_chain = in_chains(context);
    let water = context.water();
    let is_water = |atom: usize| frame.residues.as_ref().is_some_and(|names| water[names.indices[atom] as usize]);
    let shows_water = parallel::count(count, |atom| kept.has(atom) && !is_water(atom)) == 0;
    let rest =
        parallel::tabulate(count, |atom| kept.has(atom) && !is_in_chain(atom) && (shows_water || !is_water(atom)));
    let stout = has_chain(context.polymers()).then(|| LIGAND_STICK * f64::from(context.spacing().angstrom));
    let bond_radius = context.style.bond_radius.or(stout);
    let style = Style { style: Some(Representation::BallAndStick), bond_radius, ..context.style.clone() };
    Ok(Vec::from_iter(rest.contains(&true).then_some(Companion { style, kept: Kept::Only(rest) })))
}

/// A letter for each residue of a protein, in the file's order: `H` for a helix, `E` for a strand and `C` for the rest.
pub(in crate::figure) fn secondary(context: &Context) -> String {
    context.polymers().letters(context.frame)
}
