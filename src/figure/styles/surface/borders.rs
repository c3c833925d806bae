//! Paints a block's triangles by their atoms, and cuts them where the paint changes.

use super::field::{Field, Vertex};
use crate::stage::{MaterialId, Mesh, Rgb};

/// What an atom's part of the surface looks like.
#[derive(Clone, Copy, PartialEq, bytemuck::Zeroable)]
pub(super) struct Paint {
    pub color: Rgb,
    pub material: MaterialId,
}

/// Triangles and the material of each.
#[derive(Default)]
pub(super) struct Painted {
    pub mesh: Mesh,
    pub materials: Vec<MaterialId>,
}

impl Painted {
    /// `paints` has one for each atom. Unless borders `are_sharp`, colours blend across a triangle.
    pub fn new(field: &Field, vertices: &[Vertex], triangles: &[[u32; 3]], paints: &[Paint], are_sharp: bool) -> Self {
        let mut painted = Self::default();
        for &vertex in vertices {
            painted.add_vertex(vertex, paints[vertex.atom]);
        }
        for &triangle in triangles {
            let corners = triangle.map(|corner| vertices[corner as usize]);
            let own = corners.map(|corner| paints[corner.atom]);
            if !are_sharp || own == [own[0]; 3] {
                painted.add_polygon(&triangle, own[0]);
                continue;
            }
            let borders: [_; 3] = std::array::from_fn(|from| {
                let to = (from + 1) % 3;
                (own[from] != own[to]).then(|| border(field, corners[from], corners[to]))
            });
            let middle = match borders {
                [Some(a), Some(b), Some(c)] => Some(blend(blend(a, b, 0.5), c, 1.0 / 3.0)),
                _ => None,
            };
            // Each run of corners with one paint makes a polygon, which starts at the border before it.
            for first in 0..3 {
                let Some(before) = borders[(first + 2) % 3] else { continue };
                let last = if borders[first].is_some() { first } else { (first + 1) % 3 };
                let mut polygon = vec![triangle[first]];
                polygon.extend((last != first).then_some(triangle[last]));
                let added = borders[last].into_iter().chain(middle).chain([before]);
                polygon.extend(added.map(|vertex| painted.add_vertex(vertex, own[first])));
                painted.add_polygon(&polygon, own[first]);
            }
        }
        painted
    }

    fn add_vertex(&mut self, vertex: Vertex, paint: Paint) -> u32 {
        self.mesh.positions.push(vertex.position);
        self.mesh.normals.push(vertex.normal);
        self.mesh.colors.push(paint.color);
        self.mesh.positions.len() as u32 - 1
    }

    fn add_polygon(&mut self, corners: &[u32], paint: Paint) {
        for pair in corners[1..].windows(2) {
            self.mesh.triangles.push([corners[0], pair[0], pair[1]]);
            self.materials.push(paint.material);
        }
    }
}

/// The point between two vertices that is as near to the atom of one as to that of the other.
fn border(field: &Field, one: Vertex, other: Vertex) -> Vertex {
    // The triangle on the other side must get the same bits.
    let [from, to] = if one.atom < other.atom { [one, other] } else { [other, one] };
    let [start, end] = [from, to].map(|it| (field.gap(from.atom, it.position) - field.gap(to.atom, it.position)).abs());
    blend(from, to, (start / (start + end).max(f32::MIN_POSITIVE)).clamp(0.02, 0.98))
}

fn blend(from: Vertex, to: Vertex, share: f32) -> Vertex {
    Vertex { position: from.position.lerp(to.position, share), normal: from.normal.lerp(to.normal, share), ..from }
}
