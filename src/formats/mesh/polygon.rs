//! Polygons and strips as triangles.

use crate::{Result, limits, parallel};
use earcut::Earcut;
use glam::{DVec3, Vec3};

/// Splits polygons, and keeps its buffers from one to the next.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 2]>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// Calls `add` with the corners of each of the `count - 2` triangles of a polygon, wound as it is.
    #[inline]
    pub fn split(&mut self, count: usize, corner: impl Fn(usize) -> Vec3, mut add: impl FnMut([usize; 3])) {
        match count {
            ..3 => {}
            3 => add([0, 1, 2]),
            4 => {
                let [a, b, c, d] = [0, 1, 2, 3].map(|at| corner(at).as_dvec3());
                // The halves face apart when their diagonal lies outside the quad.
                let is_outside = (b - a).cross(c - a).dot((c - a).cross(d - a)) < 0.0;
                let halves = if is_outside { [[1, 2, 3], [1, 3, 0]] } else { [[0, 1, 2], [0, 2, 3]] };
                halves.into_iter().for_each(add);
            }
            _ => self.clip_ears(count, &corner, &mut add),
        }
    }

    fn clip_ears(&mut self, count: usize, corner: &dyn Fn(usize) -> Vec3, add: &mut dyn FnMut([usize; 3])) {
        let first = corner(0).as_dvec3();
        let point = |at| corner(at).as_dvec3() - first;
        let normal: DVec3 = (2..count).map(|at| point(at - 1).cross(point(at))).sum();
        self.ears.clear();
        if normal.is_finite() && normal != DVec3::ZERO {
            // Dropping an axis rounds nothing, so corners that coincide, as at a bridge to a hole, still do.
            let axis = normal.abs().max_position();
            let flat = |point: DVec3| [point[(axis + 1) % 3], point[(axis + 2) % 3]];
            self.outline.clear();
            self.outline.extend((0..count).map(|at| flat(point(at))));
            self.earcut.earcut_slice(&self.outline, &[], &mut self.ears);
        }
        let ears = self.ears.as_chunks::<3>().0;
        if ears.is_empty() {
            return (2..count).for_each(|at| add([0, at - 1, at]));
        }
        for ear in ears.iter().take(count - 2) {
            let [a, b, c] = ear.map(|at| at as usize);
            let is_reversed = (point(b) - point(a)).cross(point(c) - point(a)).dot(normal) < 0.0;
            add(if is_reversed { [a, c, b] } else { [a, b, c] });
        }
        // Corners on a straight edge give no ear. Their triangles have no area, and still count.
        (ears.len()..count - 2).for_each(|_| add([0; 3]));
    }
}

/// The triangles of a strip of `count` corners, all wound as the first.
pub(crate) fn strip(count: usize) -> impl Iterator<Item = [usize; 3]> {
    (2..count).map(|at| if at % 2 == 0 { [at - 2, at - 1, at] } else { [at - 2, at, at - 1] })
}

/// Refuses more triangles with vertices of their own than can be numbered or held.
pub(crate) fn check_unshared(count: u64) -> Result<()> {
    limits::check_shapes(count, limits::BYTES_PER_TRIANGLE, "triangles")?;
    limits::check_shapes(3 * count, size_of::<Vec3>() as u64, "vertices")
}

/// `count` triangles that take their vertices in order, three each.
pub(crate) fn unshared(count: usize) -> Vec<[u32; 3]> {
    parallel::tabulate(count, |at| [0, 1, 2].map(|corner| 3 * at as u32 + corner))
}
