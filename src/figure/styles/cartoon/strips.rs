//! A mesh that is built ring by ring.

use crate::{
    figure::styles::Look,
    stage::{Materials, Mesh, Part, Rgb, Shapes, Stage},
};
use glam::Vec3;

/// Triangles between closed rings of vertices, in ångström.
#[derive(Default)]
pub(super) struct Strips {
    mesh: Mesh,
    /// The first vertex of the last ring, unless a new strip is to start.
    last_ring: Option<u32>,
    /// The end of each run of triangles, and its index into the finishes.
    finishes: Vec<(usize, usize)>,
}

impl Strips {
    /// Ends a strip, so that the next ring is joined to none.
    pub fn restart(&mut self) {
        self.last_ring = None;
    }

    /// Adds a ring of places and normals, counter-clockwise as seen from the next, and joins it to the one before.
    pub fn ring(&mut self, vertices: impl Iterator<Item = (Vec3, Vec3)>, color: Rgb) {
        let Mesh { positions, normals, colors, triangles, .. } = &mut self.mesh;
        let own = positions.len() as u32;
        for (place, normal) in vertices {
            positions.push(place);
            normals.push(normal);
        }
        colors.resize(positions.len(), color);
        let Some(last) = self.last_ring.replace(own) else { return };
        let count = own - last;
        for (at, next) in (0..count).zip((1..count).chain([0])) {
            for corners in [[last + at, last + next, own + next], [last + at, own + next, own + at]] {
                let [a, b, c] = corners.map(|corner| positions[corner as usize]);
                // A ring that closes a strip is all in one place.
                if a != b && b != c {
                    triangles.push(corners);
                }
            }
        }
    }

    /// Gives a `finish` to the triangles that have none yet.
    pub fn finish_as(&mut self, finish: usize) {
        self.finishes.push((self.mesh.triangles.len(), finish));
    }
}

/// Puts all `batches` on the stage as one part.
pub(super) fn add_part(batches: Vec<Strips>, look: &Look, stage: &mut Stage) {
    let vertices = batches.iter().map(|batch| batch.mesh.positions.len()).sum();
    let triangles = batches.iter().map(|batch| batch.mesh.triangles.len()).sum();
    if triangles == 0 {
        return;
    }
    let ids: Vec<_> = look.finishes().into_iter().map(|finish| stage.add_material(finish)).collect();
    let angstrom = look.context.spacing().angstrom;
    let mut materials = Vec::new();
    let mut mesh = Mesh { triangles: Vec::with_capacity(triangles), ..Mesh::default() };
    [&mut mesh.positions, &mut mesh.normals, &mut mesh.colors].into_iter().for_each(|it| it.reserve_exact(vertices));
    for batch in batches {
        for (end, finish) in batch.finishes.into_iter().filter(|_| ids.len() > 1) {
            materials.resize(mesh.triangles.len() + end, ids[finish]);
        }
        let first = mesh.positions.len() as u32;
        mesh.triangles.extend(batch.mesh.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        mesh.positions.extend(batch.mesh.positions.iter().map(|&place| place * angstrom));
        mesh.normals.extend(batch.mesh.normals);
        mesh.colors.extend(batch.mesh.colors);
    }
    let materials = if materials.is_empty() { Materials::Same(ids[0]) } else { Materials::Each(materials) };
    stage.parts.push(Part { origin: look.context.frame.origin, materials, ..Part::new(Shapes::Mesh(mesh), ids[0]) });
}
