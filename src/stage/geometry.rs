//! Shapes, one by one and in bulk. A shape of no size, or with a coordinate that is not finite, is never hit.

use super::{Bounds, MaterialId, Rgb, Shapes};
use glam::{DAffine3, DVec3};
use std::sync::Arc;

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
    #[doc(hidden)]
    pub _non_exhaustive: (),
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
    /// Below 1, the picture is this share of the one with the part, and the rest of the one without. So only its nearest
    /// surface shows, and what lies behind that is fully lit. Parts of one opacity come and go together, and show
    /// through those of a lower one. A part that glows is always opaque.
    pub opacity: f32,
    /// What its file calls it.
    pub names: Names,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// The names of a part's objects, for the layer of parts. They never change the picture.
///
/// Copies of one name are told apart there, as `Wheel`, `Wheel.1` and so on.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Names {
    /// It has none.
    #[default]
    None,
    /// One for all its copies, and for every other part of this name, as a table of particles has.
    Whole(Arc<str>),
    /// One for each placement, as glTF names its nodes.
    Copies(Vec<Arc<str>>),
    /// The first shape of each run and its name, in order from shape 0, as OBJ names its objects.
    Runs(Vec<(u32, Arc<str>)>),
}

/// The materials of a part's shapes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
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
    #[doc(hidden)]
    pub _non_exhaustive: (),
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
#[non_exhaustive]
pub enum VolumeShape {
    /// Radius 1 around the origin.
    Sphere,
    /// From -1 to 1 along each axis.
    Box,
}

impl Sphere {
    /// A sphere at rest.
    pub fn new(center: DVec3, radius: f64, material: MaterialId) -> Self {
        Self { center, radius, motion: DVec3::ZERO, material, _non_exhaustive: () }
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

impl Part {
    /// One copy of `shapes`, where they are.
    pub fn new(shapes: Shapes, material: MaterialId) -> Self {
        let materials = Materials::Same(material);
        let placements = vec![Placement::default()];
        Self {
            shapes,
            origin: DVec3::ZERO,
            materials,
            colors: Vec::new(),
            placements,
            names: Names::None,
            opacity: 1.0,
            _non_exhaustive: (),
        }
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

impl Names {
    /// Each name, in order.
    pub(crate) fn all(&self) -> Vec<&str> {
        match self {
            Self::None => Vec::new(),
            Self::Whole(name) => vec![name],
            Self::Copies(names) => names.iter().map(|name| &**name).collect(),
            Self::Runs(runs) => runs.iter().map(|(_, name)| &**name).collect(),
        }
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
