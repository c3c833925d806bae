//! The convex hull of a few points, with flat faces of any number of sides.

use glam::{Vec2, Vec3};

/// Points within this share of the hull's size from a face lie in it.
const IN_FACE: f32 = 1e-3;
/// Points that are all within this share of a plane make one polygon, as a square-planar complex does.
const FLAT: f32 = 0.1;
/// The cosine of the angle between two faces under which their edge is drawn: about 10°.
const BENT: f32 = 0.985;

pub(super) struct Face {
    /// Counter-clockwise from outside.
    pub corners: Vec<usize>,
    pub normal: Vec3,
    /// All points that lie in it, as bits.
    members: u64,
}

/// The faces around at most 64 `points`: one if they lie in a plane, and none if on a line.
pub(super) fn faces(points: &[Vec3]) -> Vec<Face> {
    let count = points.len();
    let middle = points.iter().sum::<Vec3>() / count as f32;
    let size = points.iter().map(|point| point.distance(middle)).fold(0.0, f32::max);
    let points: Vec<_> = points.iter().map(|&point| (point - middle) / size).collect();
    let mut faces: Vec<Face> = Vec::new();
    let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    for [a, b, c] in triples {
        let triple = 1 << a | 1 << b | 1 << c;
        let across = (points[b] - points[a]).cross(points[c] - points[a]);
        if across.length() < 10.0 * IN_FACE || across.is_nan() || faces.iter().any(|face| triple & !face.members == 0) {
            continue;
        }
        let normal = across.normalize();
        let height = |at: usize| normal.dot(points[at] - points[a]);
        let [below, above] = [-1.0, 1.0].map(|side| (0..count).map(|at| side * height(at)).fold(0.0, f32::max));
        if below + above < 2.0 * FLAT {
            return vec![Face::new(&points, (0..count).collect(), normal)];
        }
        if below.min(above) < IN_FACE {
            let corners = (0..count).filter(|&at| height(at).abs() < IN_FACE).collect();
            let face = Face::new(&points, corners, if above < below { normal } else { -normal });
            faces.retain(|other| other.members & !face.members != 0);
            faces.push(face);
        }
    }
    faces
}

/// Each side of `faces` once, but for those between two that are nearly in one plane.
pub(super) fn edges(faces: &[Face]) -> Vec<[usize; 2]> {
    let mut edges = Vec::new();
    for (at, face) in faces.iter().enumerate() {
        for (side, &from) in face.corners.iter().enumerate() {
            let to = face.corners[(side + 1) % face.corners.len()];
            let ends = 1 << from | 1 << to;
            let beside = (0..faces.len()).find(|&other| other != at && ends & !faces[other].members == 0);
            if beside.is_none_or(|other| other > at && faces[other].normal.dot(face.normal) < BENT) {
                edges.push([from, to]);
            }
        }
    }
    edges
}

impl Face {
    fn new(points: &[Vec3], mut corners: Vec<usize>, normal: Vec3) -> Self {
        let middle = corners.iter().map(|&at| points[at]).sum::<Vec3>() / corners.len() as f32;
        let right = normal.any_orthonormal_vector();
        let up = normal.cross(right);
        let angle = |at: usize| Vec2::from([right, up].map(|axis| axis.dot(points[at] - middle))).to_angle();
        corners.sort_by(|&a, &b| angle(a).total_cmp(&angle(b)));
        let members = corners.iter().fold(0, |bits, &at| bits | 1 << at);
        // A point on a side or inside the face is no corner.
        let is_straight = |corners: &[usize], at: usize| {
            let [before, own, after] = [0, 1, 2].map(|step| points[corners[(at + step) % corners.len()]]);
            (own - before).cross(after - own).dot(normal) < IN_FACE
        };
        while let Some(at) = (0..corners.len()).find(|&at| corners.len() > 3 && is_straight(&corners, at)) {
            corners.remove((at + 1) % corners.len());
        }
        Self { members, corners, normal }
    }
}
