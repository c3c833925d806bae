//! The skin of the part of a grid that lies beyond a level.

use super::spline::Spline;
use crate::{
    figure::contour::{self, CUBES, Contour, POINTS, SIDE},
    parallel,
    stage::Mesh,
};
use glam::{IVec3, Vec3};

/// A coarse grid is divided until it has about this many steps along a side, but none into more than the second.
const FINE_STEPS: f64 = 100.0;
const MOST_DIVISIONS: f64 = 12.0;
/// If more of the box's faces than this lies beyond the level, the other side is the solid one.
const MOST_CAPPED: f64 = 0.75;

/// A level of a grid, on a lattice that divides the grid's steps.
pub(super) struct Solid<'a> {
    spline: Spline<'a>,
    level: f32,
    /// 1 if the values above the level are inside, and otherwise -1.
    sign: f32,
    divisions: IVec3,
    /// The last point of the lattice. One layer past each face counts as outside, which closes the solid there.
    last: IVec3,
}

/// Relative to the grid's corner.
pub(super) struct Skin {
    pub surface: Mesh,
    /// Where the grid's box cuts the solid.
    pub caps: Mesh,
}

impl<'a> Solid<'a> {
    /// The side that lies away from zero, unless that would fill the faces of the box and hide all else.
    pub fn new(spline: Spline<'a>, level: f32) -> Self {
        let grid = spline.grid;
        let volume = grid.matrix().determinant().abs() * grid.extent().as_dvec3().element_product();
        let fine_step = libm::cbrt(volume) / FINE_STEPS;
        let divisions =
            grid.steps.map(|step| (step.length() / fine_step - 0.1).ceil().clamp(1.0, MOST_DIVISIONS) as i32);
        let divisions = IVec3::from(divisions);
        let mut solid = Self { last: grid.extent() * divisions, spline, level, sign: level.signum(), divisions };
        if solid.share_of_faces_inside() > MOST_CAPPED {
            solid.sign = -solid.sign;
        }
        solid
    }

    pub fn skin(&self) -> Skin {
        let blocks = contour::between(IVec3::ZERO, (self.last + 1) / CUBES).map(|block| block * CUBES - 1);
        let skins = parallel::each(blocks, |first| self.skin_in(first));
        let (surfaces, caps) = skins.into_iter().flatten().map(|skin| (skin.surface, skin.caps)).unzip();
        Skin { surface: contour::join(surfaces), caps: contour::join(caps) }
    }

    /// Negative inside.
    fn height(&self, value: f32) -> f32 {
        (self.level - value) * self.sign
    }

    fn share_of_faces_inside(&self) -> f64 {
        let [nx, ny, nz] = self.spline.grid.size;
        let mut counts = [0.0; 2];
        for (row, values) in self.spline.values.chunks(nx).enumerate() {
            let is_in_face = [0, ny - 1].contains(&(row % ny)) || [0, nz - 1].contains(&(row / ny));
            for &value in values.iter().step_by(if is_in_face { 1 } else { nx - 1 }) {
                counts[usize::from(self.height(value) < 0.0)] += 1.0;
            }
        }
        counts[1] / (counts[0] + counts[1])
    }

    /// From the lattice to the grid's steps, within its box.
    fn in_steps(&self, place: Vec3) -> Vec3 {
        place.clamp(Vec3::ZERO, self.last.as_vec3()) / self.divisions.as_vec3()
    }

    fn is_beyond_box(&self, point: IVec3) -> bool {
        point.min_element() < 0 || point.cmpgt(self.last).any()
    }

    /// The heights of the block that starts at `first`, unless they surely have one sign.
    fn heights(&self, first: IVec3) -> Option<Vec<f32>> {
        let corners = [first, first + CUBES];
        let [low, high] = corners.map(|corner| self.in_steps(corner.as_vec3()));
        let are_inside = self.spline.bounds(low, high).map(|value| self.height(value) < 0.0);
        if are_inside == [false; 2] || are_inside == [true; 2] && !corners.into_iter().any(|it| self.is_beyond_box(it))
        {
            return None;
        }
        let taps: [[_; SIDE]; 3] = [0, 1, 2].map(|axis| {
            std::array::from_fn(|at| self.spline.taps(axis, self.in_steps((first + at as i32).as_vec3())[axis]))
        });
        let height = |point: IVec3| match self.is_beyond_box(first + point) {
            true => 1.0,
            false => self.height(self.spline.blend([0, 1, 2].map(|axis| &taps[axis][point[axis] as usize]))),
        };
        Some((0..POINTS).map(contour::point).map(height).collect())
    }

    fn skin_in(&self, first: IVec3) -> Option<Skin> {
        let Contour { vertices, triangles } = Contour::of(&self.heights(first)?);
        let matrix = self.spline.grid.matrix();
        let to_normal = matrix.inverse().transpose() * f64::from(-self.sign);
        let places: Vec<_> = vertices.iter().map(|crossing| self.in_steps(crossing.place(first))).collect();
        let positions: Vec<_> = places.iter().map(|place| (matrix * place.as_dvec3()).as_vec3()).collect();
        let normal = |&place: &Vec3| (to_normal * self.spline.gradient(place).as_dvec3()).normalize_or_zero().as_vec3();
        let is_in_cap = |&vertex: &u32| {
            vertices[vertex as usize].ends().into_iter().any(|end| self.is_beyond_box(first + contour::point(end)))
        };
        let mut surface = Mesh::default();
        let mut caps = Mesh::default();
        for mut triangle in triangles {
            if matrix.determinant() < 0.0 {
                triangle.swap(1, 2);
            }
            let [a, b, c] = triangle.map(|vertex| places[vertex as usize]);
            if a != b && b != c && c != a {
                if triangle.iter().any(is_in_cap) { &mut caps } else { &mut surface }.triangles.push(triangle);
            }
        }
        if !caps.triangles.is_empty() {
            caps.positions.clone_from(&positions);
        }
        if !surface.triangles.is_empty() {
            surface.normals = places.iter().map(normal).collect();
            surface.positions = positions;
        }
        Some(Skin { surface, caps })
    }
}
