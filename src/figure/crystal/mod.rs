//! A crystal as crystallographers draw it: with the atoms on its cell's faces, edges and corners, and whole molecules.

mod groups;
mod ions;
mod lattice;
mod vacuum;

pub(super) use ions::ionic_radii;

use super::{Context, Known, error::AtKey, steady::Lattice, styles::Told};
use crate::{
    Error, Notice,
    formats::particles::{Cell, Frame},
    parallel,
    scene::{KeyError, Particles, Representation, Unit},
};
use glam::{DVec3, IVec3};
use groups::Group;
use std::collections::HashMap;
use vacuum::Extent;

/// An atom lies on a face if it is within this many ångström of it, as in a relaxed structure,
const ON_FACE: f64 = 0.1;
/// and within this share of the cell.
const ON_FACE_SHARE: f64 = 0.01;
/// Copies of more atoms than this in all stay instances. One more layer would not show.
const MOST_ATOMS: u64 = 2_000_000;

/// An atom, moved by whole cells.
#[derive(Clone, Copy)]
struct Image {
    atom: u32,
    step: IVec3,
}

/// Makes `frame` the whole block of `repeat` cells of a crystal, with what lies on the faces of that block.
pub(super) fn complete(frame: &mut Frame, given: &Particles, told: &mut Told) -> Result<(), KeyError> {
    let style = &given.style;
    if !style.complete_cell.unwrap_or(frame.is_unit_cell) || style.assembly.is_some() {
        return Ok(());
    }
    let no_cell = || Error::new("the file has no cell to complete").help("leave out `complete_cell`");
    let cell = frame.cell.ok_or_else(no_cell).at(&["complete_cell"])?;
    let counts = super::copies::cell_counts(frame, style)?;
    let copies = counts.as_u64vec3().element_product();
    if copies > 1 && copies * frame.spheres.len() as u64 > MOST_ATOMS {
        let note = format!(
            "the copies have over {MOST_ATOMS} atoms, so they are instances of one cell: their faces and \
             molecules are not completed, and selections and colours see that cell and apply to every copy"
        );
        told.notes.push(Notice::Note(note));
        return Ok(());
    }

    let mut lattice = Lattice::of_any(Some(cell), frame.origin);
    let angstrom = f64::from(style.unit.map_or(1.0, Unit::angstrom));
    let margin = lattice.shares(ON_FACE * angstrom).min(DVec3::splat(ON_FACE_SHARE));
    move_atoms(frame, &lattice, &|_, phase| -phase.floor());
    // An isosurface fills the cell as it is, and its atoms must lie in it.
    if given.steady.whole != Some(false) && frame.grid.is_none() {
        told.notes.extend(join_across_faces(frame, &mut lattice, angstrom, margin));
    }
    let fractions = fractions(frame, &lattice);
    let groups = match given.steady.whole {
        Some(false) => Vec::new(),
        _ => groups::find(&Context::new(frame, style, false, &Known::default()), has_sticks(given)),
    };
    let images = images(&fractions, &groups, &|place| lattice.steps_into(place, counts, margin).collect());

    let (bonds, bond_orders) = stated_bonds(frame, &fractions, &images);
    let rows = parallel::mapped(&images, |image| image.atom);
    frame.bonds.clear();
    frame.take_rows(&rows);
    move_atoms(frame, &lattice, &|at, _| images[at].step.as_dvec3());
    frame.bonds = bonds;
    frame.bond_orders = bond_orders;
    frame.originals = rows;
    frame.cell = Some(Cell { edges: [0, 1, 2].map(|axis| cell.edges[axis] * f64::from(counts[axis])), ..cell });
    frame.cell_is_crystal = true;
    Ok(())
}

/// Moves each atom by the `cells` that its row and its phase give.
fn move_atoms(frame: &mut Frame, lattice: &Lattice, cells: &(dyn Fn(usize, DVec3) -> DVec3 + Sync)) {
    parallel::update(&mut frame.spheres, |at, sphere| {
        *sphere = lattice.moved(sphere, cells(at, lattice.phase(sphere))).extend(sphere[3]).into();
    });
}

/// The phases of atoms that have been wrapped.
fn fractions(frame: &Frame, lattice: &Lattice) -> Vec<DVec3> {
    // Rounding leaves an atom that was very far away anywhere.
    parallel::mapped(&frame.spheres, |sphere| lattice.phase(sphere).clamp(DVec3::ZERO, DVec3::ONE))
}

/// Along each edge with a vacuum, puts the atoms in one piece and ends the period of `lattice`. Says so if that shows.
fn join_across_faces(frame: &mut Frame, lattice: &mut Lattice, angstrom: f64, margin: DVec3) -> Option<Notice> {
    let fractions = fractions(frame, lattice);
    let least_gap = lattice.shares(vacuum::LEAST_WIDTH * angstrom);
    let mut edges = Vec::new();
    for axis in 0..3 {
        let extent = Extent::find(&fractions, axis, least_gap[axis], margin[axis]);
        let Some(extent) = extent.filter(|it| lattice.periodic.test(axis) && it.reaches_a_face(margin[axis])) else {
            continue;
        };
        move_atoms(frame, lattice, &|at, _| DVec3::AXES[axis] * extent.step(fractions[at][axis]));
        lattice.periodic.set(axis, false);
        edges.push(["a", "b", "c"][axis]);
    }
    let chosen = format!("the cell has a vacuum along {}, so the atoms are kept in one piece there", edges.join(", "));
    (!edges.is_empty()).then(|| Notice::guess(chosen, "`whole = false`"))
}

fn has_sticks(given: &Particles) -> bool {
    let own = given.style.style;
    let mut styles = given.show.iter().map(|show| show.style.style.or(own)).chain(given.show.is_empty().then_some(own));
    styles.any(|style| {
        matches!(style, Some(Representation::BallAndStick | Representation::Sticks | Representation::Polyhedra))
    })
}

/// What is drawn: a molecule wherever `steps_in` puts its middle, and any other group or atom wherever it puts an atom.
fn images(fractions: &[DVec3], groups: &[Group], steps_in: &dyn Fn(DVec3) -> Vec<IVec3>) -> Vec<Image> {
    let mut is_alone = vec![true; fractions.len()];
    let mut found = Vec::new();
    for Group { members, goes_by_middle } in groups {
        let places = members.iter().map(|&(atom, step)| fractions[atom as usize] + step.as_dvec3());
        let mut steps = match goes_by_middle {
            true => steps_in(places.sum::<DVec3>() / members.len() as f64),
            false => places.flat_map(steps_in).collect(),
        };
        steps.sort_unstable_by_key(IVec3::to_array);
        steps.dedup();
        for &(atom, own) in members {
            is_alone[atom as usize] = false;
            found.extend(steps.iter().map(|&step| (step, Image { atom, step: step + own })));
        }
    }
    for (atom, &place) in (0..).zip(fractions).filter(|&(atom, _)| is_alone[atom as usize]) {
        found.extend(steps_in(place).into_iter().map(|step| (step, Image { atom, step })));
    }
    // Each copy keeps the file's order, by which residues are known.
    found.sort_unstable_by_key(|(copy, image)| (copy.to_array(), image.atom));
    found.into_iter().map(|(_, image)| image).collect()
}

/// The file's bonds among `images`, and their orders.
fn stated_bonds(frame: &Frame, fractions: &[DVec3], images: &[Image]) -> (Vec<[u32; 2]>, Vec<u8>) {
    if frame.bonds.is_empty() {
        return Default::default();
    }
    let rows: HashMap<_, _> = images.iter().map(|image| (image.atom, image.step)).zip(0..).collect();
    let mut from_atom = vec![Vec::new(); fractions.len()];
    frame.bonds.iter().enumerate().for_each(|(bond, &[first, _])| from_atom[first as usize].push(bond));
    let mut bonds = Vec::new();
    let mut orders = Vec::new();
    for (row, image) in (0..).zip(images) {
        for &bond in &from_atom[image.atom as usize] {
            let [a, b] = frame.bonds[bond];
            let step = (fractions[a as usize] - fractions[b as usize]).round().as_ivec3();
            if let Some(&other) = rows.get(&(b, image.step + step)) {
                bonds.push([row, other]);
                orders.extend(frame.bond_orders.get(bond));
            }
        }
    }
    (bonds, orders)
}
