//! What a user describes: plain data, its TOML form and its validation.
//!
//! Every field is a key of the scene file. Lists are named in the plural here and in the singular there.

mod adjustment;
mod arrows;
mod built_in;
mod camera;
mod color;
pub(crate) mod components;
mod ellipsoids;
pub(crate) mod expression;
pub(crate) mod fault;
mod isosurface;
mod labels;
mod lighting;
mod material;
mod selection;
mod settings;
mod shapes;
mod show;
mod steady;
mod style;
mod text;
mod transform;
mod validate;
mod views;

pub use adjustment::Adjustment;
pub use arrows::Arrows;
pub(crate) use built_in::{BUILT_IN_FOLDER, built_in_picture};
pub use built_in::{BUILT_INS, BuiltIn};
pub use camera::{Animation, Axis, Camera, Keyframe, Projection, Up, View};
pub use color::Color;
pub use ellipsoids::Ellipsoids;
pub use expression::Expression;
pub(crate) use fault::{KeyError, suggest};
pub use isosurface::Isosurface;
pub use labels::{Corner, Labelling, Text};
pub use lighting::{Background, Light, Mapping};
pub use material::{Amount, Channel, Material, MaterialRef, Paint, Principled, Texture, Wrap};
pub use selection::Selection;
pub use settings::{Degrain, Image, Integrator, Render, ToneMap, Transfer};
pub(crate) use shapes::ShapeEntry;
pub use shapes::{Cuboid, Floor, Instance, Mesh, Particles, Quad, Sphere, Volume};
pub use show::Show;
pub use steady::Steady;
pub(crate) use steady::{ID_COLUMN, IMAGE_COLUMNS};
pub use style::{ColorMap, Columns, Cut, Name, Override, Representation, Style, Unit};
pub(crate) use style::{DISORDER_COLUMN, MAGNITUDES, MOLECULE_COLUMNS, RESIDUE_COLUMN};
pub use text::{Source, assignment, json_schema};
pub use transform::{Scale, Transform};
pub use views::Views;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A point or a direction: x, y and z.
pub type Vector = [f64; 3];

/// A scene. Axes are right-handed, and lengths are in any one unit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// The picture's size and look.
    pub image: Image,
    /// How paths are traced.
    pub render: Render,
    /// Where the picture is taken from.
    pub camera: Camera,
    /// The light from far away.
    pub background: Background,
    /// Which frame a still shows, and how long a movie is.
    #[serde(skip_serializing_if = "is_default")]
    pub animation: Animation,
    /// Where the camera is at some frames of a movie, in rising order.
    #[serde(rename = "keyframe", skip_serializing_if = "Vec::is_empty")]
    pub keyframes: Vec<Keyframe>,
    /// Many cameras for the still's frame, in place of a movie's frames.
    #[serde(skip_serializing_if = "is_default")]
    pub views: Views,
    /// Materials that shapes refer to by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub materials: BTreeMap<String, Material>,
    /// A plane under the subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<Floor>,
    /// Lights that have no surface.
    #[serde(rename = "light", skip_serializing_if = "Vec::is_empty")]
    pub lights: Vec<Light>,
    /// Particle and molecule files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub particles: Vec<Particles>,
    /// Mesh files.
    #[serde(rename = "mesh", skip_serializing_if = "Vec::is_empty")]
    pub meshes: Vec<Mesh>,
    /// Fog and smoke.
    #[serde(rename = "volume", skip_serializing_if = "Vec::is_empty")]
    pub volumes: Vec<Volume>,
    /// Parallelograms.
    #[serde(rename = "quad", skip_serializing_if = "Vec::is_empty")]
    pub quads: Vec<Quad>,
    /// Boxes.
    #[serde(rename = "box", skip_serializing_if = "Vec::is_empty")]
    pub boxes: Vec<Cuboid>,
    /// Spheres.
    #[serde(rename = "sphere", skip_serializing_if = "Vec::is_empty")]
    pub spheres: Vec<Sphere>,
    /// The text that it was read from, for errors to quote.
    #[doc(hidden)]
    #[serde(skip)]
    pub source: Source,
}

impl Scene {
    /// Whether any of its particles or meshes are given by their `data`, which no scene file can hold.
    pub(crate) fn has_data_in_memory(&self) -> bool {
        self.particles.iter().any(|given| given.data.is_some()) || self.meshes.iter().any(|mesh| mesh.data.is_some())
    }

    /// Whether it has a turntable or keyframes.
    pub(crate) fn moves_camera(&self) -> bool {
        self.animation.turntable != 0.0 || !self.keyframes.is_empty()
    }

    /// Whether its numbered pictures are views of one frame.
    pub(crate) fn has_views(&self) -> bool {
        self.views.source_count() > 0
    }

    pub(crate) fn has_focus(&self) -> bool {
        self.particles.iter().any(|given| given.focus.is_some())
    }

    /// The tables that spell out surfaces, each with its key.
    pub(crate) fn shape_tables(&self) -> Vec<(&'static str, Vec<&dyn ShapeEntry>)> {
        fn entries(table: &[impl ShapeEntry]) -> Vec<&dyn ShapeEntry> {
            table.iter().map(|entry| entry as &dyn ShapeEntry).collect()
        }
        // Every field is named, so that a new table does not compile until it is listed.
        #[rustfmt::skip]
        let Self {
            spheres, quads, boxes,
            image: _, render: _, camera: _, background: _, animation: _, keyframes: _, materials: _, floor: _, lights: _,
            views: _, particles: _, meshes: _, volumes: _, source: _,
        } = self;
        vec![("sphere", entries(spheres)), ("quad", entries(quads)), ("box", entries(boxes))]
    }
}

/// The schema of a number that may be infinite.
#[derive(JsonSchema)]
#[schemars(extend("format" = "limit"))]
struct Limit(#[expect(dead_code)] f64);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> f64 {
    1.0
}
