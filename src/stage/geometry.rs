//! Shapes, one by one and in bulk. A shape of no size, or with a coordinate that is not finite, is never hit.

use super::{MaterialId, Rgb};
use glam::{BVec3, DAffine3, DVec3, Vec3};
use rayon::prelude::*;

/// A sphere.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sphere {
    /// Its centre when the shutter opens.
    pub center: DVec3,
    /// Negative turns the normals inward.
    pub radius: f64,
    /// How far it moves before the shutter closes.
    pub motion: DVec3,
    /// What it is made of.
    pub material: MaterialId,
}

/// A parallelogram whose front faces `u × v`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quad {
    /// The corner at UV (0, 0).
    pub corner: DVec3,
    /// The edge to UV (1, 0).
    pub u: DVec3,
    /// The edge to UV (0, 1).
    pub v: DVec3,
    /// What it is made of.
    pub material: MaterialId,
}

/// Bulk geometry, stored once however many copies of it there are.
#[derive(Debug, Clone)]
pub struct Part {
    /// The shapes, relative to `origin`.
    pub shapes: Shapes,
    /// Added to every position before a placement, so that f32 keeps the detail of data far from zero.
    pub origin: DVec3,
    /// The material of each shape.
    pub materials: Materials,
    /// An sRGB colour for each shape, which multiplies its material's; or empty.
    pub colors: Vec<[u8; 3]>,
    /// One for each copy.
    pub placements: Vec<Placement>,
}

/// Many shapes of one kind.
#[derive(Debug, Clone)]
pub enum Shapes {
    /// Spheres.
    Cloud(Cloud),
    /// Capsules.
    Sticks(Sticks),
    /// Triangles.
    Mesh(Mesh),
}

/// Rows of x, y, z and radius.
pub type Cloud = Vec<[f32; 4]>;

/// Capsules of one radius.
#[derive(Debug, Clone, Default)]
pub struct Sticks {
    /// The centres of each capsule's two caps.
    pub ends: Vec<[Vec3; 2]>,
    /// Their radius.
    pub radius: f32,
}

/// Triangles, counter-clockwise from the front. Each optional column is empty or as long as `positions`.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// Three indices into `positions` for each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// Shading normals. Without them, or where they are zero, triangles are flat.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with v upward.
    pub uvs: Vec<[f32; 2]>,
    /// Linear colours, which multiply the material's.
    pub colors: Vec<Rgb>,
    /// From 0 to 1, for materials with [`vertex_opacity`](super::Principled::vertex_opacity).
    pub opacities: Vec<f32>,
}

/// The materials of a part's shapes.
#[derive(Debug, Clone, PartialEq)]
pub enum Materials {
    /// One for all.
    Same(MaterialId),
    /// One for each shape.
    Each(Vec<MaterialId>),
}

/// Where one copy of a part stands.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Placement {
    /// It may scale unevenly and mirror; fronts stay fronts.
    pub transform: DAffine3,
    /// Replaces the part's materials in this copy.
    pub material: Option<MaterialId>,
}

/// A region of fog or smoke that scatters alike in all directions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Volume {
    /// Its form before `transform`.
    pub shape: VolumeShape,
    /// Places the unit shape.
    pub transform: DAffine3,
    /// Collisions per unit of length.
    pub density: f64,
    /// The share of light that a collision scatters.
    pub color: Rgb,
}

/// The unit shapes of volumes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VolumeShape {
    /// Radius 1 around the origin.
    Sphere,
    /// From -1 to 1 along each axis.
    Box,
}

/// A box along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Sphere {
    /// A sphere at rest.
    pub fn new(center: DVec3, radius: f64, material: MaterialId) -> Self {
        Self { center, radius, motion: DVec3::ZERO, material }
    }

    /// A box around it while the shutter is open.
    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.center, self.center + self.motion]).widened(self.radius.abs())
    }
}

impl Quad {
    /// A box around it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around([DVec3::ZERO, self.u, self.v, self.u + self.v].map(|edge| self.corner + edge))
    }
}

impl Volume {
    /// A box around it.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }.transformed(&self.transform)
    }
}

impl Mesh {
    /// Adds the triangles of `other`. A column that only one has is filled, for the other, with what changes nothing.
    pub fn append(&mut self, mut other: Self) {
        fn append_column<T: Clone>(all: &mut Vec<T>, mut more: Vec<T>, [before, after]: [usize; 2], neutral: T) {
            if !(all.is_empty() && more.is_empty()) {
                all.resize(before, neutral.clone());
                all.append(&mut more);
                all.resize(after, neutral);
            }
        }
        let lengths @ [before, _] = [self.positions.len(), self.positions.len() + other.positions.len()];
        if before == 0 {
            *self = other;
            return;
        }
        other.triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner += before as u32);
        append_column(&mut self.normals, other.normals, lengths, Vec3::ZERO);
        append_column(&mut self.uvs, other.uvs, lengths, [0.0; 2]);
        append_column(&mut self.colors, other.colors, lengths, Rgb::ONE);
        append_column(&mut self.opacities, other.opacities, lengths, 1.0);
        self.positions.append(&mut other.positions);
        self.triangles.append(&mut other.triangles);
    }
}

impl Part {
    /// One copy of `shapes`, where they are.
    pub fn new(shapes: Shapes, material: MaterialId) -> Self {
        let (materials, placements) = (Materials::Same(material), vec![Placement::default()]);
        Self { shapes, origin: DVec3::ZERO, materials, colors: Vec::new(), placements }
    }

    /// A box around all its copies.
    pub fn bounds(&self) -> Bounds {
        let local = self.shapes.bounds();
        let shift = DAffine3::from_translation(self.origin);
        self.placements
            .iter()
            .map(|copy| local.transformed(&(copy.transform * shift)))
            .fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Shapes {
    /// How many shapes there are.
    pub fn count(&self) -> usize {
        match self {
            Self::Cloud(cloud) => cloud.len(),
            Self::Sticks(sticks) => sticks.ends.len(),
            Self::Mesh(mesh) => mesh.triangles.len(),
        }
    }

    /// A box around the shape at `index`.
    #[inline]
    pub fn bounds_of(&self, index: usize) -> Bounds {
        match self {
            Self::Cloud(cloud) => {
                let [x, y, z, radius] = cloud[index].map(f64::from);
                Bounds::around([DVec3::new(x, y, z)]).widened(radius.abs())
            }
            Self::Sticks(sticks) => Bounds::around(sticks.ends[index].map(DVec3::from)).widened(sticks.radius.into()),
            Self::Mesh(mesh) => Bounds::around(mesh.triangles[index].map(|at| mesh.positions[at as usize].into())),
        }
    }

    /// A box around them all.
    pub fn bounds(&self) -> Bounds {
        let each = (0..self.count()).into_par_iter().with_min_len(1 << 14).map(|index| self.bounds_of(index));
        each.filter(Bounds::is_finite).reduce(|| Bounds::EMPTY, Bounds::union)
    }
}

impl Materials {
    /// The material of the shape at `index`.
    #[inline]
    pub fn of(&self, index: usize) -> MaterialId {
        match self {
            Self::Same(material) => *material,
            Self::Each(materials) => materials[index],
        }
    }

    /// Every material number, to look through.
    pub fn as_slice(&self) -> &[MaterialId] {
        match self {
            Self::Same(material) => std::slice::from_ref(material),
            Self::Each(materials) => materials,
        }
    }
}

impl Bounds {
    /// The box around nothing.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The smallest box that holds `points`.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// This box with `margin` added on every side.
    #[inline]
    pub fn widened(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether it holds something and has an end.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Its middle.
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// Its extent along each axis.
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Its eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    /// A box around this one after `transform`.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if !self.is_finite() {
            return Self::EMPTY;
        }
        Self::around(self.corners().map(|corner| transform.transform_point3(corner)))
    }
}
