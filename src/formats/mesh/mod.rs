//! Mesh files: OBJ, PLY, STL and glTF.

mod chunk;
pub(crate) mod companions;
mod gltf;
mod memory;
pub(crate) mod normals;
mod obj;
pub(crate) mod polygon;
pub(super) mod stl;
pub(crate) mod weld;

pub(crate) use memory::from_memory;

use super::{Format, detect::by_extension, input::Input, ply};
use crate::{
    Error, ErrorKind, Result, parallel,
    stage::{
        Bounds, Camera, ImageTexture, Light, Material, MaterialId, Materials, Part, Picture, Principled, Rgb, Shapes,
        Texture, Textured,
    },
};
use glam::DMat3;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// Every format of meshes. Of two whose signs show, the earlier is taken.
pub(super) const FORMATS: &[Format] = &[ply::FORMAT, gltf::FORMAT, stl::FORMAT, obj::FORMAT];

/// What a mesh file holds, in the file's own axes and unit.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Model {
    /// Its meshes and where their copies stand. Their material numbers index `materials`.
    pub parts: Vec<Part>,
    /// Its materials, with a sensible one for faces that name none.
    pub materials: Vec<Material>,
    /// The name of each of `materials`, or an empty one. There are none if the format has no names.
    pub material_names: Vec<String>,
    /// Its cameras.
    pub cameras: Vec<Camera>,
    /// The width over the height of each of `cameras`, where the file gives it.
    pub camera_aspects: Vec<Option<f64>>,
    /// Its lights.
    pub lights: Vec<Light>,
    /// Its animations. All else here is as it is at rest.
    pub animations: Vec<Clip>,
    /// The names of its variants of materials.
    pub variants: Vec<String>,
    /// The animations that play, if any do.
    pub(crate) motion: Option<Arc<gltf::Motion>>,
    /// Whether Blender wrote it, whose emission has another unit than its lights.
    pub(crate) is_from_blender: bool,
    /// Whether its faces are single-sided and mostly face one way, so that little is seen of it from behind.
    pub is_one_sided: bool,
    /// The other files that were read for it.
    pub companions: Vec<PathBuf>,
    /// What the user should know, such as the name of a missing texture.
    pub warnings: Vec<String>,
}

/// One animation of a glTF file.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Clip {
    /// Its name, or its number if it has none.
    pub name: String,
    /// The time of its last key.
    pub seconds: f64,
}

/// What to take of a glTF file, as the keys of `[[mesh]]` say it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Choice<'a> {
    pub animation: Option<&'a str>,
    pub variant: Option<&'a str>,
    /// Whether its opaque materials go without their textures, which are then not decoded.
    pub skips_pictures: bool,
}

/// Some of a model's parts and lights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subset {
    All,
    Resting,
    Moving,
}

impl Subset {
    /// Whether it has something that `moves`, or does not.
    pub fn has(self, moves: bool) -> bool {
        self != if moves { Self::Resting } else { Self::Moving }
    }
}

impl Choice<'_> {
    /// Refuses a name, for a model that has neither animations nor variants.
    pub fn check_is_plain(self) -> Result<()> {
        let animation = self.animation.filter(|name| !["all", "none"].contains(name));
        animation.map(|name| gltf::find("animation", name, &[])).transpose()?;
        self.variant.map(|name| gltf::find("variant", name, &[])).transpose().map(drop)
    }
}

/// Whether a file is of a format that has animations.
pub(crate) fn may_move(path: &Path) -> bool {
    super::detect(path).is_ok_and(|format| *format == gltf::FORMAT)
}

/// Whether a file may have cameras, and whether it may have lights. It takes far less time than reading it.
pub(crate) fn may_have_cameras_and_lights(path: &Path) -> [bool; 2] {
    let glance = may_move(path).then(|| gltf::glance::cameras_and_lights(path).ok());
    glance.flatten().unwrap_or_default()
}

/// Reads a mesh file, at rest. Its content decides the format, and failing that its extension.
pub fn read(path: &Path) -> Result<Model> {
    read_chosen(path, Choice::default())
}

pub(crate) fn read_chosen(path: &Path, choice: Choice) -> Result<Model> {
    let read = || {
        let mut input = Input::text(path)?;
        let length = input.remaining().unwrap_or(0);
        let head = input.peek(1 << 14)?;
        let format = FORMATS.iter().find(|format| format.starts(head, length)).or_else(|| by_extension(path));
        let Some((format, read)) = format.and_then(|format| Some((format, format.mesh_reader()?))) else {
            return Err(Error::new("this is not a mesh file of a known format")
                .with_kind(ErrorKind::Unsupported)
                .help("export it as glTF, OBJ, PLY or STL"));
        };
        let model = match *format == gltf::FORMAT {
            true => gltf::read(path, choice)?,
            false => choice.check_is_plain().and_then(|()| read(path))?,
        };
        checked(model, &format!("{} file", format.name))
    };
    read().map_err(|error| error.or_kind(ErrorKind::Data).in_file(path))
}

/// Refuses a model with no faces, and warns of those that cannot be drawn. `source` says what it came from.
fn checked(mut model: Model, source: &str) -> Result<Model> {
    if model.parts.iter().all(|part| part.shapes.count() == 0) {
        return Err(Error::new(format!("this {source} has no faces"))
            .help("points, lines and curves are not drawn: export the model as polygons, or a point cloud as PLY"));
    }
    if model.parts.iter().any(has_lost_vertices) {
        model.warnings.push("some vertices are not finite numbers, so their faces are left out".into());
    }
    Ok(model)
}

fn has_lost_vertices(part: &Part) -> bool {
    let Shapes::Mesh(mesh) = &part.shapes else { return false };
    let numbers: &[f32] = bytemuck::cast_slice(&mesh.positions);
    parallel::each(numbers.chunks(1 << 16), all_finite).contains(&false)
}

/// Whether no number is infinite or NaN. A fold has no early exit, so it runs in lanes.
pub(crate) fn all_finite(numbers: &[f32]) -> bool {
    numbers.iter().fold(true, |all, number| all & number.is_finite())
}

/// The materials of runs of triangles, each given as its material and its length.
fn materials_of(runs: &[(MaterialId, usize)]) -> Materials {
    let first = runs.first().map_or(0, |run| run.0);
    if runs.iter().all(|run| run.0 == first) {
        return Materials::Same(first);
    }
    Materials::Each(runs.iter().flat_map(|&(material, length)| std::iter::repeat_n(material, length)).collect())
}

/// The material of faces that name none: white under vertex or face colours, and otherwise a light grey.
pub(crate) fn plain_material(is_colored: bool) -> Material {
    plain_surface(is_colored).into()
}

/// The material of faces that have a picture and nothing else.
pub(crate) fn textured_material(picture: Arc<Picture>) -> Material {
    let color = Textured { value: Rgb::ONE, texture: Some(Texture::Image(ImageTexture::new(picture))) };
    Principled { color, ..Principled::default() }.into()
}

fn plain_surface(is_colored: bool) -> Principled {
    let color = if is_colored { Rgb::ONE } else { Rgb::new(0.56, 0.57, 0.6) };
    Principled { color: color.into(), roughness: 0.45.into(), ..Principled::default() }
}

impl Model {
    /// The frames of a movie of it, at `fps` in a second, from the start of its animation to the end.
    pub fn frame_count(&self, fps: f64) -> usize {
        self.motion.as_ref().map_or(1, |motion| motion.frame_count(fps))
    }

    /// How many triangles it shows, counting every copy and those of no area.
    pub fn triangles(&self) -> u64 {
        self.parts.iter().map(|part| part.shapes.count() as u64 * part.placements.len() as u64).sum()
    }

    /// The smallest box around the vertices that its faces use, in every copy.
    pub fn bounds(&self) -> Bounds {
        parallel::each(&self.parts, exact_bounds).into_iter().fold(Bounds::EMPTY, Bounds::union)
    }
}

fn exact_bounds(part: &Part) -> Bounds {
    let Shapes::Mesh(mesh) = &part.shapes else { return part.bounds() };
    let is_upright = |turn: DMat3| turn == DMat3::from_diagonal(turn.diagonal());
    if part.placements.iter().all(|copy| is_upright(copy.transform.matrix3)) {
        return part.bounds();
    }
    let mut is_used = vec![false; mesh.positions.len()];
    mesh.triangles.as_flattened().iter().for_each(|&at| is_used[at as usize] = true);
    let used = || mesh.positions.iter().zip(&is_used).filter(|(point, is_used)| **is_used && point.is_finite());
    let each = parallel::each(&part.placements, |copy| {
        Bounds::around(used().map(|(point, _)| copy.transform.transform_point3(part.origin + point.as_dvec3())))
    });
    each.into_iter().fold(Bounds::EMPTY, Bounds::union)
}
