//! The triangles of surfaces, and what they measure.

use crate::Drawn;
use spherule::{
    glam::{DVec3, Vec3},
    stage::{Mesh, Part, Shapes},
};
use std::collections::HashMap;

/// The parts that are meshes.
pub fn meshes(drawn: &Drawn) -> Vec<(&Part, &Mesh)> {
    drawn
        .stage
        .parts
        .iter()
        .filter_map(|part| if let Shapes::Mesh(mesh) = &part.shapes { Some((part, mesh)) } else { None })
        .collect()
}

pub fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.positions[corner as usize]))
}

pub fn area(mesh: &Mesh) -> f64 {
    corners(mesh).map(|[a, b, c]| (b - a).as_dvec3().cross((c - a).into()).length() / 2.0).sum()
}

/// What the meshes enclose together, which is negative if they face inward. They must be closed: each edge is gone along
/// as often in one direction as in the other.
#[track_caller]
pub fn closed_volume<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> f64 {
    let mut balances = HashMap::<_, i32>::new();
    let mut volume = 0.0;
    for [a, b, c] in meshes.into_iter().flat_map(corners) {
        volume += DVec3::from(a).dot(DVec3::from(b).cross(c.into())) / 6.0;
        for edge in [[a, b], [b, c], [c, a]] {
            let [from, to] = edge.map(|end| (end + 0.0).to_array().map(f32::to_bits));
            *balances.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    assert_eq!(balances.values().filter(|&&balance| balance != 0).count(), 0, "edges are open");
    volume
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found / expected - 1.0).abs() <= share, "{found}, expected {expected}");
}
