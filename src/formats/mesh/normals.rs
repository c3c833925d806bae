//! Normals for a mesh that has none.

use crate::{parallel, stage::Mesh};
use glam::Vec3;
use rayon::prelude::*;

/// The mean normal of the triangles around each vertex, weighted by their angles there.
///
/// Vertices with the same `identity` count as one, since STL files and UV seams repeat them.
pub(crate) fn smooth(mesh: &Mesh, identity: &(dyn Fn(usize) -> [u32; 3] + Sync)) -> Vec<Vec3> {
    let mut sorted = parallel::tabulate(mesh.positions.len(), |vertex| {
        let [a, b, c] = identity(vertex);
        [a, b, c, vertex as u32]
    });
    sorted.par_sort_unstable();
    let mut twin = vec![0; sorted.len()];
    for same in sorted.chunk_by(|a, b| a[..3] == b[..3]) {
        same.iter().for_each(|&[.., vertex]| twin[vertex as usize] = same[0][3] as usize);
    }
    let weighted = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return [Vec3::ZERO; 3] };
        [(b - a, c - a), (c - b, a - b), (a - c, b - c)].map(|(u, v)| (normal * u.angle_between(v)).as_vec3())
    };
    let mut sums = vec![Vec3::ZERO; twin.len()];
    for batch in mesh.triangles.chunks(1 << 20) {
        let shares = parallel::mapped(batch, weighted);
        for (&vertex, share) in batch.as_flattened().iter().zip(shares.as_flattened()) {
            sums[twin[vertex as usize]] += share;
        }
    }
    parallel::mapped(&twin, |&vertex| sums[vertex].normalize_or_zero())
}
