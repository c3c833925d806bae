//! The edges of the simulation cell.

use super::{
    Context,
    bonds::{in_cells, shift},
    data::center,
    model::Kept,
    palette,
    spacing::sample,
};
use crate::{
    Error, Result,
    formats::particles::{Frame, residues},
    scene::Style,
    stage::{Bounds, Material, Part, Rgb, Shapes, Stage, Sticks},
};
use glam::{DVec3, IVec3, UVec3};

/// The radius of an edge as a share of the cell's diagonal: about three pixels wide at 1080p.
const EDGE: f64 = 0.0014;
/// Particles that span less than this share of a cell's volume would be lost in it.
const LEAST_FILL: f64 = 0.05;
/// A layer of particles counts as at least this share of the cell thick.
const THINNEST: f64 = 0.1;
/// At each end of an axis, one particle in so many may be a stray.
const STRAY_SHARE: usize = 10;
/// Strays have stretched a box that is this many times the size of the other particles.
const STRETCHED: f64 = 6.0;

/// Whether the cell is a crystal's, or a simulation box that holds the particles and does not dwarf them.
pub(super) fn belongs_in_picture(&Context { frame, style, .. }: &Context) -> bool {
    if frame.is_crystal() {
        return true;
    }
    let Some(cell) = frame.cell.filter(|_| !frame.cell_is_crystal && style.assembly.is_none()) else { return false };
    let has_water = frame.residues.iter().flat_map(|labels| &labels.names).any(residues::is_water);
    let is_bare_protein = residues::polymers(frame).contains(&true) && (style.hide_water == Some(true) || !has_water);
    let place = |at: usize| in_cells(&cell, frame.origin + center(&frame.spheres[at]).as_dvec3() - cell.corner);
    let places: Vec<_> = sample(frame.spheres.len(), 1024).map(place).collect();
    let inside = places.iter().filter(|&&place| (place - 0.5).abs().cmple(DVec3::splat(0.55)).all()).count();
    let fill = Bounds::around(places.iter().copied()).size().max(DVec3::splat(THINNEST)).element_product();
    places.is_empty() || (!is_bare_protein && 2 * inside >= places.len() && fill >= LEAST_FILL)
}

/// Whether the cell is wrapped around a few particles that have escaped far from the rest.
pub(super) fn is_stretched_by_strays(frame: &Frame) -> bool {
    let count = frame.spheres.len();
    let Some(cell) = frame.cell.filter(|cell| cell.periodic.contains(&false) && count >= STRAY_SHARE) else {
        return false;
    };
    let place = |at: usize| center(&frame.spheres[at]).as_dvec3();
    let bulk = DVec3::from([0, 1, 2].map(|axis| {
        let mut along: Vec<_> = sample(count, 1024).map(|at| place(at)[axis]).collect();
        along.sort_by(f64::total_cmp);
        let strays = along.len() / STRAY_SHARE;
        along[along.len() - 1 - strays] - along[strays]
    }));
    (0..3).any(|axis| {
        let edge = cell.edges[axis][axis].abs();
        !cell.periodic[axis]
            && edge > STRETCHED * bulk.length()
            && Kept::All.bounds(count, |at| Bounds::around([place(at)])).size()[axis] > 0.9 * edge
    })
}

/// Adds the edges of the box around all periodic copies.
pub(super) fn draw(frame: &Frame, style: &Style, stage: &mut Stage) -> Result<()> {
    let cell = frame.cell.ok_or_else(|| Error::new("the file has no cell to draw").help("leave out `cell`"))?;
    let counts = UVec3::from(style.repeat.filter(|_| frame.originals.is_empty()).unwrap_or([1; 3])).as_ivec3();
    let corner = |bits: i32| shift(&cell, IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2) * counts);
    // In a flat cell, the edges along a side of no length and the second face are left out.
    let sides = (0..3).filter(|&axis| cell.edges[axis] != DVec3::ZERO).fold(0, |sides, axis| sides | 1 << axis);
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|side| [from, from | side]));
    let edges = edges.filter(|&[from, to]| from != to && to & !sides == 0);
    let ends = edges.map(|edge| edge.map(|bits| corner(bits).as_vec3())).collect();
    let radius = style.cell_radius.unwrap_or(EDGE * Bounds::around((0..8).map(corner)).size().length()) as f32;
    let material = stage.add_material(Material::diffuse(style.cell_color.map_or(palette::CELL, Rgb::from)));
    stage.parts.push(Part {
        origin: cell.corner,
        ..Part::new(Shapes::Sticks(Sticks { ends, radius, _non_exhaustive: () }), material)
    });
    Ok(())
}
