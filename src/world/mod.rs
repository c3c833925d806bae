//! A stage compiled for tracing.

mod compile;
mod cut_outs;
mod emitters;
mod floor;
mod ids;
mod instances;
mod media;
mod naming;
mod pools;
mod scale;
mod set;
mod shared;
mod surfaces;
#[cfg(test)]
mod tests;
mod trace;
mod translucent;
mod vertices;

pub(crate) use cut_outs::Filter;
pub(crate) use floor::Floor;
pub use ids::IdNames;
pub(crate) use media::Samplers;
pub use shared::SharedStage;
pub(crate) use trace::Tracer;

use crate::{
    math::{Mask, Uint, Width},
    shading::{
        Materials, Space,
        lights::{LampSets, Sky},
    },
    shapes::{Aabb, Family, Giant, MovingSphere, Obstacle, PerList, Quad, ShapeList, Sweep},
    stage::{Bounds, Light, MaterialId, Rgb},
};
use ids::{Ids, Objects};
use instances::Instances;
use media::Media;
use set::Set;
use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Arc, OnceLock},
};
use vertices::Vertices;

/// A stage compiled for tracing: f32 lanes in trees. It depends on neither camera nor settings.
pub struct World {
    pub(crate) space: Space,
    bounds: Bounds,
    /// Between them, they hold every shape and volume.
    pub(crate) obstacles: Vec<Obstacle>,
    /// That of a shared stage comes first. Shapes and instances are numbered on from one to the next.
    geometries: Vec<Arc<Geometry>>,
    pub(crate) materials: Materials,
    pub(crate) media: Media,
    /// A collision in a medium counts as a hit on the shape with this number plus the medium's.
    pub(crate) first_medium: u32,
    pub(crate) lamps: Arc<LampSets>,
    pub(crate) suns: Vec<Light>,
    pub(crate) sky: Sky,
    pub(crate) backdrop: Option<Rgb>,
    pub(crate) features: Features,
    pub(crate) floor: Option<Floor>,
    /// The stage's materials, which those of the media follow.
    material_count: MaterialId,
    material_names: BTreeMap<MaterialId, String>,
    ids: OnceLock<Ids>,
}

/// What a world uses. Rendering skips the work for all else.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    /// The union of the flags in the [`MaterialTag`](crate::shading::MaterialTag)s of the materials that shapes have.
    materials: u32,
    /// Shading normals, from vertices or from maps.
    pub smooth: bool,
    /// Colours of shapes or of vertices.
    pub tinted: bool,
    /// Opacities of vertices.
    faded: bool,
    pub moving: bool,
    /// Textures that need UVs.
    pictured: bool,
    pub instanced: bool,
    /// Parts with an [`opacity`](crate::stage::Part::opacity).
    pub translucent: bool,
    /// The most stack entries that a ray needs in any tree.
    depth: usize,
}

/// The shapes, kind by kind. Their numbers rise in this order.
struct Geometry {
    quads: Set<Quad>,
    giants: Set<Giant>,
    moving_spheres: Set<MovingSphere>,
    lists: PerList<Sets>,
    /// The planes of the triangles that let light in where the camera is behind them; none if there are too many.
    shell_planes: Option<Vec<glam::Vec4>>,
    vertices: Option<Vertices>,
    instances: Option<Instances>,
    /// About the width of the narrowest sphere or stick in those.
    width_in_instances: Option<f32>,
    /// That of all its parts.
    opacity: f32,
    /// The numbers of its shapes.
    numbers: Range<u32>,
    objects: Objects,
}

struct Sets;

impl Family for Sets {
    type Of<L: ShapeList> = Set<L::Shape>;
}

/// Runs `$body` with each set of shapes.
macro_rules! for_each_set {
    ($geometry:expr, $set:ident => $body:expr) => {
        for_each_set!(@ $geometry, $set, $body, quads giants moving_spheres);
        $crate::shapes::for_each_list!(L => {
            let $set = <L as $crate::shapes::Listed>::of(&$geometry.lists);
            $body
        })
    };
    (@ $geometry:expr, $set:ident, $body:expr, $($kind:ident)*) => {
        $({
            let $set = &$geometry.$kind;
            $body;
        })*
    };
}
use for_each_set;

impl Features {
    /// Whether some shape's material has any of these bits in its tag.
    #[inline(always)]
    pub fn uses(&self, bits: u32) -> bool {
        self.materials & bits != 0
    }
}

impl World {
    /// A box around every shape and volume, in the scene's coordinates. It may be larger by a rounding of f32.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Boxes that hold all that a ray can meet, about `most` for each tree.
    pub(crate) fn cover(&self, most: usize) -> Vec<Aabb> {
        let mut boxes = self.media.cover(most);
        for geometry in &self.geometries {
            for_each_set!(geometry, set => boxes.extend(set.bvh.cover(most)));
            boxes.extend(geometry.instances.iter().flat_map(|instances| instances.cover(geometry, most)));
        }
        boxes
    }

    /// As [`Self::cover`], for spheres and sticks alone, and with their widths.
    pub(crate) fn sweeps(&self, most: usize) -> Vec<Sweep> {
        let mut sweeps = Vec::new();
        for geometry in &self.geometries {
            for_each_set!(geometry, set => sweeps.extend(set.bvh.sweeps(most)));
            if let Some((instances, width)) = geometry.instances.as_ref().zip(geometry.width_in_instances) {
                sweeps.extend(instances.cover(geometry, most).iter().map(|bounds| Sweep::of_box(bounds, width)));
            }
        }
        sweeps
    }

    /// The lanes whose shape is flat.
    #[inline(always)]
    pub(crate) fn is_flat<W: Width>(&self, shape: Uint<W>) -> Mask<W> {
        let mut is_flat = shape.w().mask(false);
        for geometry in &self.geometries {
            for_each_set!(geometry, set => is_flat = is_flat | set.is_flat(shape));
        }
        is_flat
    }

    /// The number, from 1, of the sphere, quad, mesh or instance that a ray hit; 0 for none.
    pub(crate) fn object(&self, shape: u32, instance: u32) -> u32 {
        let mut object = self.geometries.iter().find_map(|geometry| geometry.instances.as_ref()?.object(instance));
        for geometry in &self.geometries {
            for_each_set!(geometry, set => object = object.or_else(|| set.object(shape)));
        }
        object.unwrap_or(0)
    }
}
