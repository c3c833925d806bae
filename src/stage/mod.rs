//! A scene with every file read and every name resolved: plain data, ready to compile.

mod camera;
mod check;
pub mod color;
mod geometry;
mod light;
mod material;
mod parameters;
mod picture;

pub use crate::{
    math::Bounds,
    shapes::{Form, Shapes, types::*},
    world::SharedStage,
};
pub use camera::{Camera, FieldOfView, Projection};
pub(crate) use check::CheckedPictures;
pub use color::Rgb;
pub use geometry::{Materials, Names, Part, Placement, Quad, Sphere, Volume, VolumeShape};
pub use light::{Background, Light, Mapping};
pub use material::{Culling, ImageTexture, Material, MaterialId, Principled, Texture, Textured, Wrap};
pub(crate) use parameters::{Parameter, UNBOUNDED_PARAMETER, with_parameters};
pub(crate) use picture::PerPicture;
pub use picture::{Picture, Texels};
use std::{collections::BTreeMap, sync::Arc};

/// Everything that light can meet. Lengths are in the user's own unit.
#[derive(Debug, Clone, Default)]
pub struct Stage {
    /// What every [`MaterialId`] indexes.
    pub materials: Vec<Material>,
    /// What scenes and files call the materials that have a name. They never change the picture.
    pub material_names: BTreeMap<MaterialId, String>,
    /// Spheres placed one by one, in full precision.
    pub spheres: Vec<Sphere>,
    /// Parallelograms.
    pub quads: Vec<Quad>,
    /// Which of those is the floor, whose front faces up. A film with [`Planes::shadow`](crate::render::Planes::shadow)
    /// shows only the shadows on it.
    pub floor: Option<usize>,
    /// Bulk geometry and where its copies stand.
    pub parts: Vec<Part>,
    /// Fog and smoke. Volumes may overlap each other and anything else.
    pub volumes: Vec<Volume>,
    /// Lights that have no surface.
    pub lights: Vec<Light>,
    /// The light from far away.
    pub background: Background,
    /// What the camera sees in place of the background, which still lights the scene.
    pub backdrop: Option<Rgb>,
    /// More shapes and lights, which other stages have too: what stands still in a movie.
    pub shared: Option<Arc<SharedStage>>,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Stage {
    /// Adds a material and returns the number by which shapes refer to it.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        (self.materials.len() - 1) as MaterialId
    }

    /// Gives one `name` to the parts from `first_part` on, and to the unnamed materials from `first_material` on.
    pub(crate) fn name_from(&mut self, first_part: usize, first_material: usize, name: &str) {
        self.parts[first_part..].iter_mut().for_each(|part| part.names = Names::Whole(name.into()));
        for material in first_material..self.materials.len() {
            self.material_names.entry(material as MaterialId).or_insert_with(|| name.into());
        }
    }

    /// Puts the materials of `other` before its own. Its shapes keep theirs.
    pub(crate) fn prepend_materials(&mut self, other: &Self) {
        let others = &other.materials;
        if others.is_empty() {
            return;
        }
        self.materials.splice(..0, others.iter().cloned());
        let shift = |material: &mut MaterialId| *material += others.len() as MaterialId;
        for (mut material, name) in std::mem::replace(&mut self.material_names, other.material_names.clone()) {
            shift(&mut material);
            self.material_names.insert(material, name);
        }
        self.spheres.iter_mut().for_each(|sphere| shift(&mut sphere.material));
        self.quads.iter_mut().for_each(|quad| shift(&mut quad.material));
        for part in &mut self.parts {
            match &mut part.materials {
                Materials::Same(material) => shift(material),
                Materials::Each(materials) => crate::parallel::update(materials, |_, material| shift(material)),
            }
            part.placements.iter_mut().flat_map(|copy| &mut copy.material).for_each(shift);
        }
    }

    /// A box around every shape and volume.
    pub fn bounds(&self) -> Bounds {
        let spheres = self.spheres.iter().map(Sphere::bounds);
        let quads = self.quads.iter().map(Quad::bounds);
        let parts = self.parts.iter().map(Part::bounds);
        let volumes = self.volumes.iter().map(Volume::bounds);
        let shared = self.shared.iter().map(|shared| shared.stage().bounds());
        spheres.chain(quads).chain(parts).chain(volumes).chain(shared).fold(Bounds::EMPTY, Bounds::union)
    }
}
