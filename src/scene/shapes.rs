//! Shapes, files of shapes, and where they stand.

use super::{Adjustment, Color, MaterialRef, Transform, Vector, is_default, one};
use super::{Name, Style, text::Keys};
use crate::{
    data::{Frames, Grid, ParticleData, Points, Triangles},
    stage::{self, Bounds, MaterialId, Stage},
};
use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

/// An entry of a table such as `[[sphere]]`, which spells out one surface.
pub(crate) trait ShapeEntry: Keys {
    fn material(&self) -> &Option<MaterialRef>;

    /// Its transform, if it has the keys of one.
    fn transform(&self) -> Option<&Transform> {
        None
    }

    fn add_to(&self, stage: &mut Stage, material: MaterialId);
}

/// A sphere.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sphere {
    /// Its centre when the shutter opens.
    pub center: Vector,
    /// Negative turns the normals inward.
    pub radius: f64,
    /// How far it moves before the shutter closes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub motion: Vector,
    /// What it is made of; by default diffuse grey.
    pub material: Option<MaterialRef>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A parallelogram whose front faces `cross(u, v)`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quad {
    /// The corner at UV (0, 0).
    pub corner: Vector,
    /// The edge to UV (1, 0).
    pub u: Vector,
    /// The edge to UV (0, 1).
    pub v: Vector,
    /// What it is made of; by default diffuse grey.
    pub material: Option<MaterialRef>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A box of six quads that face outward.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cuboid {
    /// One corner.
    pub min: Vector,
    /// The opposite corner.
    pub max: Vector,
    /// Moves it from there.
    #[serde(flatten)]
    pub transform: Transform,
    /// What it is made of; by default diffuse grey.
    pub material: Option<MaterialRef>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Fog or smoke of even density, in a sphere (`center` and `radius`) or a box (`min` and `max`).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Volume {
    /// The centre of a sphere.
    pub center: Option<Vector>,
    /// The radius of a sphere.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub radius: Option<f64>,
    /// One corner of a box.
    pub min: Option<Vector>,
    /// The opposite corner.
    pub max: Option<Vector>,
    /// Moves it from there.
    #[serde(flatten)]
    pub transform: Transform,
    /// Collisions per unit of length.
    #[serde(default = "one")]
    #[schemars(range(min = 0))]
    pub density: f64,
    /// The share of light that a collision scatters.
    #[serde(default = "Color::white")]
    pub color: Color,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// An OBJ, PLY, STL or glTF file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    /// The file.
    pub file: PathBuf,
    /// What takes the place of `file`, which is then empty.
    #[serde(skip)]
    pub data: Option<Arc<Triangles>>,
    /// True computes normals where the file has none, and false drops the file's; by default they are used.
    pub smooth: Option<bool>,
    /// Replaces the file's materials and colours.
    pub material: Option<MaterialRef>,
    /// Replaces those of the file's materials that have these names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub materials: BTreeMap<String, MaterialRef>,
    /// Changes some keys of those that have these names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub adjust: BTreeMap<String, Adjustment>,
    /// The variant of a glTF file whose materials are used.
    pub variant: Option<Name>,
    /// The animation of a glTF file that plays: a name or number, `all` or `none`. By default, each that moves
    /// nothing an earlier one moves.
    pub animation: Option<Name>,
    /// Adds the lights of a glTF file to the scene.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lights: bool,
    /// The irradiance that one lux of those lights gives; 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0))]
    pub light_scale: Option<f64>,
    /// Shows the backs of a glTF file's single-sided faces.
    #[serde(default, skip_serializing_if = "is_default")]
    pub double_sided: bool,
    /// Where it stands.
    #[serde(flatten)]
    pub transform: Transform,
    /// Draws one copy for each entry, in place of the one. Copies cost next to no memory.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instances: Vec<Instance>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A particle or molecule file, and how it is drawn.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Particles {
    /// The file.
    pub file: PathBuf,
    /// What takes the place of `file`, which is then empty.
    #[serde(skip)]
    pub data: Option<ParticleData>,
    /// The file that names the atoms of an XTC or DCD trajectory.
    pub topology: Option<PathBuf>,
    /// Always shows this frame, counting from 0; by default it follows the animation.
    pub frame: Option<usize>,
    /// What the particles are made of.
    pub material: Option<MaterialRef>,
    /// Where they stand.
    #[serde(flatten)]
    pub transform: Transform,
    /// How they are drawn.
    #[serde(flatten)]
    pub style: Style,
    /// Several styles, each of some of them, in place of one `style`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub show: Vec<super::Show>,
    /// Frames these particles, and leaves out what would hide them.
    pub focus: Option<super::Expression>,
    /// What is done to each frame before it is drawn.
    #[serde(flatten)]
    pub steady: super::Steady,
    /// How the file's grid of numbers is drawn.
    #[serde(flatten)]
    pub isosurface: super::Isosurface,
    /// Which of them are named on the picture.
    #[serde(flatten)]
    pub labelling: super::Labelling,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// One copy of a mesh.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    /// Applies after the mesh's own.
    #[serde(flatten)]
    pub transform: Transform,
    /// Replaces the mesh's material.
    pub material: Option<MaterialRef>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A plane under the subject, square to the camera's `up`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Floor {
    /// Where it lies along `up`; by default at the subject's lowest point.
    pub height: Option<f64>,
    /// What it is made of; by default diffuse light grey.
    pub material: Option<MaterialRef>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Sphere {
    /// A sphere at rest.
    pub fn new(center: Vector, radius: f64, material: impl Into<MaterialRef>) -> Self {
        Self { center, radius, motion: [0.0; 3], material: Some(material.into()), _non_exhaustive: () }
    }
}

impl Quad {
    /// The parallelogram with edges `u` and `v` from `corner`.
    pub fn new(corner: Vector, u: Vector, v: Vector, material: impl Into<MaterialRef>) -> Self {
        Self { corner, u, v, material: Some(material.into()), _non_exhaustive: () }
    }
}

impl Cuboid {
    /// A box along the axes.
    pub fn new(min: Vector, max: Vector, material: impl Into<MaterialRef>) -> Self {
        Self { min, max, transform: Transform::default(), material: Some(material.into()), _non_exhaustive: () }
    }
}

impl ShapeEntry for Sphere {
    fn material(&self) -> &Option<MaterialRef> {
        &self.material
    }

    fn add_to(&self, stage: &mut Stage, material: MaterialId) {
        let Self { center, radius, motion, .. } = *self;
        stage.spheres.push(stage::Sphere {
            center: center.into(),
            radius,
            motion: motion.into(),
            material,
            _non_exhaustive: (),
        });
    }
}

impl ShapeEntry for Quad {
    fn material(&self) -> &Option<MaterialRef> {
        &self.material
    }

    fn add_to(&self, stage: &mut Stage, material: MaterialId) {
        stage.quads.push(stage::Quad { corner: self.corner.into(), u: self.u.into(), v: self.v.into(), material });
    }
}

impl ShapeEntry for Cuboid {
    fn material(&self) -> &Option<MaterialRef> {
        &self.material
    }

    fn transform(&self) -> Option<&Transform> {
        Some(&self.transform)
    }

    fn add_to(&self, stage: &mut Stage, material: MaterialId) {
        stage.quads.extend(faces(self, material));
    }
}

/// The sides of a box, facing outward, and on the upright ones with v upward.
fn faces(cuboid: &Cuboid, material: MaterialId) -> [stage::Quad; 6] {
    let bounds = Bounds::around([cuboid.min.into(), cuboid.max.into()]);
    let [x, y, z] = DVec3::AXES.map(|axis| axis * bounds.size());
    let transform = cuboid.transform.affine();
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    [(z, x, y), (x + z, -z, y), (x, -x, y), (DVec3::ZERO, z, y), (y + z, x, -z), (DVec3::ZERO, x, z)].map(
        |(start, u, v)| {
            let (start, u) = if is_mirrored { (start + u, -u) } else { (start, u) };
            let [u, v] = [u, v].map(|edge| transform.transform_vector3(edge));
            stage::Quad { corner: transform.transform_point3(bounds.min + start), u, v, material }
        },
    )
}

impl Volume {
    /// A ball of fog.
    pub fn sphere(center: Vector, radius: f64, density: f64, color: impl Into<Color>) -> Self {
        let center = Some(center);
        let radius = Some(radius);
        let transform = Transform::default();
        Self { center, radius, min: None, max: None, transform, density, color: color.into(), _non_exhaustive: () }
    }
}

impl Mesh {
    /// The file as it is.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }
}

impl Particles {
    /// The file in the default look.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// The names that may be numeric columns, which a reader must not skip.
    pub fn columns(&self) -> Vec<String> {
        let styled = self.styles().flat_map(|style| style.columns()).collect();
        let focus = self.focus.iter().flat_map(|focus| [focus.columns(), vec![super::RESIDUE_COLUMN.into()]].concat());
        [styled, focus.collect(), self.steady.columns(), self.labelling.columns()].concat()
    }

    /// The keys of the table, and then those of each `show` over them.
    pub(crate) fn styles(&self) -> impl Iterator<Item = Style> {
        [self.style.clone()].into_iter().chain(self.show.iter().map(|show| show.over(&self.style)))
    }

    /// The files that it names.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let own = match &self.data {
            None => std::slice::from_ref(&self.file),
            Some(ParticleData::Files(files)) => files,
            Some(_) => &[],
        };
        own.iter().chain(&self.topology)
    }
}

impl From<Triangles> for Mesh {
    fn from(triangles: Triangles) -> Self {
        Self { data: Some(triangles.into()), ..Self::default() }
    }
}

impl From<ParticleData> for Particles {
    fn from(data: ParticleData) -> Self {
        Self { data: Some(data), ..Self::default() }
    }
}

impl From<Points> for Particles {
    fn from(points: Points) -> Self {
        ParticleData::from(points).into()
    }
}

impl From<Grid> for Particles {
    fn from(grid: Grid) -> Self {
        Points::from(grid).into()
    }
}

impl From<Frames> for Particles {
    fn from(frames: Frames) -> Self {
        ParticleData::from(frames).into()
    }
}
