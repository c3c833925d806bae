//! The normals, tangents, UVs, colours and opacities of meshes, blended across triangles.

use super::{Features, set::Set};
use crate::{
    bvh::Rays,
    math::{Float, PREFETCH_AHEAD, Uint, Vector, Width, kernel},
    shading::Points,
    shapes::Triangle,
    stage::Mesh,
};

/// More triangles than this seldom stay in a core's own cache.
const WARM_TRIANGLES: usize = 1 << 15;

/// All the meshes as one, without the positions, which are in the leaves.
pub(super) struct Vertices(Mesh);

impl Vertices {
    /// None if the vertices have nothing that the world uses.
    pub fn new(mut mesh: Mesh, features: &mut Features) -> Option<Self> {
        mesh.uvs.resize(if features.pictured { mesh.positions.len() } else { 0 }, [0.0; 2]);
        mesh.uvs.shrink_to_fit();
        if !features.pictured {
            mesh.second_uvs = Vec::new();
            mesh.tangents = Vec::new();
        }
        mesh.positions = Vec::new();
        features.smooth |= !mesh.normals.is_empty();
        features.tinted |= !mesh.colors.is_empty();
        (mesh.normals.len() + mesh.uvs.len() + mesh.colors.len() + mesh.opacities.len() > 0).then_some(Self(mesh))
    }

    /// Completes the points on triangles, whose UVs so far are the weights of the second and third corners.
    pub fn blend<W: Width>(&self, w: W, triangles: &Set<Triangle>, rays: &Rays, points: &mut Points) {
        let mesh = &self.0;
        let is_cold = mesh.triangles.len() > WARM_TRIANGLES;
        kernel!(w, {
            for at in w.groups(rays.count) {
                if is_cold && let Some((slots, _)) = triangles.hits(rays, w.at(at.index() + PREFETCH_AHEAD)) {
                    slots.gather(&triangles.sources).prefetch(&mesh.triangles);
                }
                let Some((slots, mine)) = triangles.hits(rays, at) else { continue };
                let row = |&[a, b, c]: &[u32; 3]| [a, b, c, 0].map(f32::from_bits);
                let [a, b, c, _] = slots.gather(&triangles.sources).gather_row(&mesh.triangles, row);
                let corners = Corners {
                    indices: [a.bits(), b.bits(), c.bits()],
                    weights: [points.uv[0].get(at), points.uv[1].get(at)],
                };
                let edges = [points.tangents[0].get(at), points.tangents[1].get(at)];
                if !mesh.normals.is_empty() {
                    let (normal, changes) = corners.blend(&mesh.normals, |n| [n.x, n.y, n.z, 0.0]);
                    let usable = mine & normal.length_squared().gt(1e-20);
                    let slant = normal.dot(points.normal.get(at));
                    let scale = (1.0 / normal.length()).copysign(slant);
                    points.shading_normal.set_where(at, usable, normal * scale);
                    let bulge = (corners.bulge(edges, changes) * scale).max(0.0) / (slant * scale).max(0.3);
                    points.bulge.set_where(at, usable, bulge);
                }
                if !mesh.colors.is_empty() {
                    let (color, _) = corners.blend(&mesh.colors, |color| [color.x, color.y, color.z, 0.0]);
                    points.color.set_where(at, mine, points.color.get(at) * color);
                }
                if !mesh.opacities.is_empty() {
                    points.opacity.set_where(at, mine, corners.blend(&mesh.opacities, |&it| [it; 4]).0.x);
                }
                if !mesh.uvs.is_empty() {
                    let (uv, [first, second]) = corners.blend(&mesh.uvs, |&[u, v]| [u, v, 0.0, 0.0]);
                    points.uv[0].set_where(at, mine, uv.x);
                    points.uv[1].set_where(at, mine, uv.y);
                    // Solve for the directions of u and v from how they change along the two edges.
                    let per_area = 1.0 / (first.x * second.y - first.y * second.x);
                    points.tangents[0].set_where(at, mine, (edges[0] * second.y - edges[1] * first.y) * per_area);
                    points.tangents[1].set_where(at, mine, (edges[1] * first.x - edges[0] * second.x) * per_area);
                }
                if !mesh.second_uvs.is_empty() {
                    let (uv, _) = corners.blend(&mesh.second_uvs, |&[u, v]| [u, v, 0.0, 0.0]);
                    points.second_uv[0].set_where(at, mine, uv.x);
                    points.second_uv[1].set_where(at, mine, uv.y);
                }
                if !mesh.tangents.is_empty() {
                    let (tangent, _) = corners.blend(&mesh.tangents, |tangent| tangent.to_array());
                    let sign = corners.indices[0].gather_row(&mesh.tangents, |tangent| tangent.to_array())[3];
                    let bitangent = points.shading_normal.get(at).flipped(!points.front(at)).cross(tangent);
                    let usable = mine & bitangent.length_squared().gt(1e-8);
                    points.tangents[0].set_where(at, usable, tangent);
                    points.tangents[1].set_where(at, usable, bitangent.flipped(sign.lt(0.0)));
                }
            }
        });
    }
}

struct Corners<W: Width> {
    indices: [Uint<W>; 3],
    weights: [Float<W>; 2],
}

impl<W: Width> Corners<W> {
    /// The weighted mean of the point's depths under the tangent planes of the corners, from how the normal `changes`
    /// along the `edges`. It is negative where the surface is concave.
    #[inline(always)]
    fn bulge(&self, edges: [Vector<W>; 2], changes: [Vector<W>; 2]) -> Float<W> {
        let [u, v] = self.weights;
        let from_corner = edges[0].dot(changes[0]).mul_add(u, edges[1].dot(changes[1]) * v);
        let opposite = (edges[1] - edges[0]).dot(changes[1] - changes[0]);
        from_corner.mul_add(1.0 - u - v, opposite * u * v)
    }

    /// The blend of a column's values, and how it changes along the two edges.
    #[inline(always)]
    fn blend<T>(&self, column: &[T], row: impl Fn(&T) -> [f32; 4] + Copy) -> (Vector<W>, [Vector<W>; 2]) {
        let corner = Vector::from_row(self.indices[0].gather_row(column, row)).0;
        let first = Vector::from_row(self.indices[1].gather_row(column, row)).0 - corner;
        let second = Vector::from_row(self.indices[2].gather_row(column, row)).0 - corner;
        (corner.along(first, self.weights[0]).along(second, self.weights[1]), [first, second])
    }
}
