//! The base of a nucleotide: a slab with the outline of its rings, on a stalk from the backbone.

use super::{
    detail::Detail,
    path::Station,
    profile::{Profile, direction},
    strips::Strips,
    sweep::cap,
};
use crate::{
    figure::polymers::{Monomer, NamedAtoms},
    stage::Rgb,
};
use glam::{Vec2, Vec3};
use std::f32::consts::PI;

/// The outlines of a purine and of a pyrimidine.
const RINGS: [&[&str]; 2] =
    [&["N9", "C8", "N7", "C5", "C6", "N1", "C2", "N3", "C4"], &["N1", "C2", "N3", "C4", "C5", "C6"]];
/// Half the thickness of a slab and the radius of its rim, in ångström.
const RIM: f32 = 0.3;
/// The radius of the stalk, which is thinner so that it ends inside the slab.
const STALK: f32 = 0.26;

/// Draws the base of `monomer` if it has one, joined to the backbone at `root`.
pub(super) fn draw(
    atoms: &NamedAtoms,
    monomer: &Monomer,
    root: Vec3,
    detail: Detail,
    scale: f32,
    color: Rgb,
    strips: &mut Strips,
) {
    let place = |name: &&str| Some(atoms.place_near(atoms.find(&monomer.atoms, name)?, root));
    let Some(mut outline) = RINGS.iter().find_map(|names| names.iter().map(place).collect::<Option<Vec<_>>>()) else {
        return;
    };
    let middle = outline.iter().sum::<Vec3>() / outline.len() as f32;
    let spokes = (0..outline.len()).map(|at| (outline[at] - middle).cross(outline[(at + 1) % outline.len()] - middle));
    let Some(normal) = spokes.sum::<Vec3>().try_normalize() else { return };
    outline.iter_mut().for_each(|corner| *corner -= (*corner - middle).project_onto_normalized(normal));
    slab(&outline, middle, normal, RIM * scale, detail, color, strips);

    // Pseudouridine is bonded to its sugar by another atom than the first.
    let sugar = place(&"C1'").unwrap_or(root);
    let nearer = |a: Vec3, &b: &Vec3| if a.distance_squared(sugar) <= b.distance_squared(sugar) { a } else { b };
    let tip = outline.iter().fold(outline[0], nearer);
    let detail = Detail { quarter: detail.quarter.div_ceil(2), ..detail };
    stalk([root, tip], &Profile::ellipse(Vec2::splat(STALK * scale), detail), color, strips);
}

/// All that lies within `rim` of a polygon, whose `outline` runs counter-clockwise about `normal`.
fn slab(outline: &[Vec3], middle: Vec3, normal: Vec3, rim: f32, detail: Detail, color: Rgb, strips: &mut Strips) {
    let corner = |at: usize| outline[at % outline.len()];
    // The corners, each with one or more directions away from the polygon.
    let mut spokes = Vec::new();
    for at in 1..=outline.len() {
        let [before, after] = [at - 1, at].map(|at| (corner(at + 1) - corner(at)).cross(normal).normalize_or_zero());
        let between = (before + after).normalize_or_zero();
        match before.cross(after).dot(normal) > 0.0 {
            true if detail.quarter > 3 => spokes.extend([before, between, after].map(|away| (corner(at), away))),
            true if detail.quarter > 2 => spokes.extend([before, after].map(|away| (corner(at), away))),
            _ => spokes.push((corner(at), between / between.dot(after).max(0.5))),
        }
    }
    let pole = |normal: Vec3| spokes.iter().map(move |_| (middle + rim * normal, normal));
    let steps = detail.quarter.max(2);
    strips.restart();
    strips.ring(pole(-normal), color);
    for step in 0..=steps {
        let latitude = match step {
            0 => Vec2::NEG_Y,
            _ if step == steps => Vec2::Y,
            _ => direction(PI * (step as f32 / steps as f32 - 0.5)),
        };
        let vertex = |&(corner, away): &(Vec3, Vec3)| {
            let outward = latitude.x * away + latitude.y * normal;
            (corner + rim * outward, outward.normalize_or_zero())
        };
        strips.ring(spokes.iter().map(vertex), color);
    }
    strips.ring(pole(normal), color);
}

fn stalk(ends: [Vec3; 2], profile: &Profile, color: Rgb, strips: &mut Strips) {
    let Some(tangent) = (ends[1] - ends[0]).try_normalize() else { return };
    let stations = ends.map(|place| Station { place, tangent, side: tangent.any_orthonormal_vector() });
    strips.restart();
    for station in stations {
        strips
            .ring(profile.points.iter().map(|&(place, normal)| (station.point(place), station.offset(normal))), color);
    }
    // Both ends are hidden, and closed for the sake of glass.
    for (station, sign) in stations.into_iter().zip([-1.0, 1.0]) {
        cap(profile, station, sign, 1, color, strips);
    }
}
