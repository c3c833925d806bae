//! Marching cubes, on one block of a lattice at a time. Blocks that agree on the points that they share join exactly.

mod cases;

use crate::{parallel, stage::Mesh};
use cases::CASES;
use glam::{IVec3, Vec3};
use std::mem::take;

/// The cubes along each side of a block.
pub(super) const CUBES: i32 = 16;
/// The points along each side, and in all. x runs fastest.
pub(super) const SIDE: usize = CUBES as usize + 1;
pub(super) const POINTS: usize = SIDE * SIDE * SIDE;
const STRIDES: [usize; 3] = [1, SIDE, SIDE * SIDE];

/// Where the values of a block pass zero.
#[derive(Default)]
pub(super) struct Contour {
    pub vertices: Vec<Crossing>,
    /// Counter-clockwise from the side that is not negative.
    pub triangles: Vec<[u32; 3]>,
}

/// A place on an edge of the lattice.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The index of the edge's lower end.
    from: usize,
    axis: usize,
    /// How far along the edge it lies.
    share: f32,
}

impl Contour {
    /// Of a block's [`POINTS`] `values`.
    pub fn of(values: &[f32]) -> Self {
        let signs = |row: &[f32]| row.iter().rfold(0, |bits, &value| bits << 1 | u32::from(value < 0.0));
        let rows: Vec<u32> = values.chunks(SIDE).map(signs).collect();
        let cases = &*CASES;
        let mut contour = Self::default();
        let mut vertex_on = vec![[u16::MAX; 3]; POINTS];
        for row in (0..SIDE * (SIDE - 1)).filter(|row| row % SIDE < SIDE - 1) {
            let around = [0, 1, SIDE, SIDE + 1].map(|offset| rows[row + offset]);
            if around == [0; 4] || around == [(1 << SIDE) - 1; 4] {
                continue;
            }
            for x in 0..SIDE - 1 {
                let inside = around.iter().rfold(0, |bits, signs| bits << 2 | signs >> x & 3);
                for edges in &cases[inside as usize] {
                    let mut triangle = [0; 3];
                    for (vertex, edge) in triangle.iter_mut().zip(edges) {
                        let corner = usize::from(edge.corner);
                        let axis = usize::from(edge.axis);
                        let from = (row + (corner >> 1 & 1) + (corner >> 2) * SIDE) * SIDE + x + (corner & 1);
                        if vertex_on[from][axis] == u16::MAX {
                            vertex_on[from][axis] = contour.vertices.len() as u16;
                            let share = values[from] / (values[from] - values[from + STRIDES[axis]]);
                            contour.vertices.push(Crossing { from, axis, share });
                        }
                        *vertex = vertex_on[from][axis].into();
                    }
                    contour.triangles.push(triangle);
                }
            }
        }
        contour
    }
}

impl Crossing {
    /// The indices of the ends of its edge.
    #[inline]
    pub fn ends(self) -> [usize; 2] {
        [self.from, self.from + STRIDES[self.axis]]
    }

    /// Where it is on the lattice, in a block whose `first` point is given.
    #[inline]
    pub fn place(self, first: IVec3) -> Vec3 {
        (first + point(self.from)).as_vec3() + Vec3::AXES[self.axis] * self.share
    }
}

/// The point at `index`, from the first of its block.
#[inline]
pub(super) fn point(index: usize) -> IVec3 {
    IVec3::new((index % SIDE) as i32, (index / SIDE % SIDE) as i32, (index / (SIDE * SIDE)) as i32)
}

/// All whole points from `low` to `high`, with x running fastest.
pub(super) fn between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    let row = move |y, z| (low.x..=high.x).map(move |x| IVec3::new(x, y, z));
    (low.z..=high.z).flat_map(move |z| (low.y..=high.y).flat_map(move |y| row(y, z)))
}

/// The meshes of many blocks as one.
pub(super) fn join(mut meshes: Vec<Mesh>) -> Mesh {
    let mut count = 0;
    let firsts = meshes.iter_mut().map(|mesh| {
        let first = count;
        count += mesh.positions.len() as u32;
        (&mut mesh.triangles, first)
    });
    parallel::each(firsts, |(triangles, first)| triangles.as_flattened_mut().iter_mut().for_each(|it| *it += first));
    let mut column =
        |of: fn(&mut Mesh) -> &mut Vec<Vec3>| parallel::join(meshes.iter_mut().map(of).map(take).collect());
    Mesh {
        positions: column(|mesh| &mut mesh.positions),
        normals: column(|mesh| &mut mesh.normals),
        colors: column(|mesh| &mut mesh.colors),
        triangles: parallel::join(meshes.into_iter().map(|mesh| mesh.triangles).collect()),
        ..Mesh::default()
    }
}
