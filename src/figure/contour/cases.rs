//! The triangles in a cube for each pattern of corners that are inside.
//!
//! They are derived face by face, so two cubes always agree on the face that they share, and the surface has no holes.

use std::sync::LazyLock;

/// An edge of the cube: its lower corner, whose bits are x, y and z, and its axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Edge {
    pub corner: u8,
    pub axis: u8,
}

/// By the bits of the corners that are inside. Triangles are counter-clockwise from outside.
pub(super) static CASES: LazyLock<Vec<Vec<[Edge; 3]>>> = LazyLock::new(|| (0..=u8::MAX).map(triangles).collect());

impl Edge {
    fn between(one: u8, other: u8) -> Self {
        Self { corner: one.min(other), axis: (one ^ other).trailing_zeros() as u8 }
    }

    fn shares_face(self, other: Self) -> bool {
        (0..3).any(|axis| axis != self.axis && axis != other.axis && (self.corner ^ other.corner) >> axis & 1 == 0)
    }
}

fn triangles(inside: u8) -> Vec<[Edge; 3]> {
    let mut segments = segments(inside);
    let mut triangles = Vec::new();
    while let Some([first, mut next]) = segments.pop() {
        let mut polygon = vec![first];
        while let Some(at) = segments.iter().position(|segment| segment[0] == next) {
            polygon.push(next);
            next = segments.swap_remove(at)[1];
        }
        // A diagonal within a face could be the neighbour's too.
        let count = polygon.len();
        let flat_diagonals = |&apex: &usize| {
            (2..count - 1).filter(|far| polygon[apex].shares_face(polygon[(apex + far) % count])).count()
        };
        let apex = (0..count).min_by_key(flat_diagonals).unwrap_or(0);
        polygon.rotate_left(apex);
        triangles.extend(polygon[1..].windows(2).map(|pair| [polygon[0], pair[0], pair[1]]));
    }
    triangles
}

/// The lines that cut off the inside corners of each face.
fn segments(inside: u8) -> Vec<[Edge; 2]> {
    let mut segments = Vec::new();
    for (axis, is_upper) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
        let [across, up] = [1, 2].map(|later| 1 << ((axis + later) % 3));
        let corners =
            if is_upper { [0, across, across | up, up].map(|it| it | 1 << axis) } else { [0, up, across | up, across] };
        let is_inside = |at: usize| inside >> corners[at % 4] & 1 == 1;
        let edge_after = |at: usize| Edge::between(corners[at % 4], corners[(at + 1) % 4]);
        for entry in (0..4).filter(|&at| !is_inside(at) && is_inside(at + 1)) {
            let exit = (entry + 1..entry + 4).find(|&at| !is_inside(at + 1));
            segments.extend(exit.map(|exit| [edge_after(entry), edge_after(exit)]));
        }
    }
    segments
}
