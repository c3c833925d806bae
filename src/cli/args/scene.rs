//! The flags that change a scene. Each is short for a `KEY=VALUE` override.

use super::{
    model::ModelArgs,
    overlay::OverlayArgs,
    steady::SteadyArgs,
    values::{color, numbers, positive, size},
    views::ViewsArgs,
};
use crate::{
    Result,
    job::Frames,
    limits::{MAX_DEPTH, MAX_SAMPLES},
    load::{self, Loader},
    scene::{Scene, assignment, suggest},
};
use clap::{ValueHint, value_parser};
use std::{fmt::Debug, path::PathBuf};

const STYLES: [&str; 7] = ["spheres", "ball-and-stick", "sticks", "cartoon", "surface", "polyhedra", "arrows"];

/// What to open.
#[derive(clap::Args)]
pub struct InputArgs {
    /// A scene file, a particle or mesh file, a series such as 'dump.*', or the name of a built-in scene
    #[arg(value_name = "INPUT")]
    pub path: PathBuf,
    /// The frame of a trajectory or an animation, counting from 0; -1 is the last
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub frame: Option<i64>,
    /// The file that names the atoms of an XTC or DCD trajectory or a dump, and gives their bonds
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    topology: Option<String>,
    /// The biological assembly to build
    #[arg(long, value_name = "ID")]
    assembly: Option<String>,
    /// Set any key of the scene, as in camera.vfov=30; it comes after all other flags
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

/// What to open, and how to show it.
#[derive(clap::Args)]
pub struct SceneArgs {
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    pub view: ViewArgs,
    #[command(flatten)]
    figure: FigureArgs,
    #[command(flatten)]
    steady: SteadyArgs,
    #[command(flatten)]
    overlay: OverlayArgs,
    #[command(flatten)]
    pub model: ModelArgs,
    #[command(flatten)]
    pub views: ViewsArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
struct PictureArgs {
    /// Pixels across and down
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Render only this window, from the top left; its pixels are those of the whole picture
    #[arg(long, value_name = "X,Y,W,H", value_parser = numbers::<u32, 4>)]
    crop: Option<[u32; 4]>,
    /// Paths in each pixel [default: the scene's; for a data file up to 64, as each region needs]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SAMPLES.into()))]
    samples: Option<u32>,
    /// Ray segments in a path
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH.into()))]
    max_depth: Option<u32>,
    /// Changes the noise, never the geometry
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    seed: Option<i64>,
    /// What a sample measures
    #[arg(long, value_name = "NAME", value_parser = ["path", "normals", "ao"])]
    integrator: Option<String>,
    /// Scale down samples brighter than this; it removes fireflies, and energy with them
    #[arg(long, value_name = "RADIANCE", value_parser = positive)]
    clamp: Option<f64>,
    /// Brighten by this many stops
    #[arg(long, value_name = "STOPS", allow_negative_numbers = true)]
    exposure: Option<f64>,
    /// How bright values are brought into range
    #[arg(long, alias = "tonemap", value_name = "NAME", value_parser = ["none", "filmic", "agx", "neutral"])]
    tone_map: Option<String>,
    /// The curve of integer formats
    #[arg(long, value_name = "CURVE", value_parser = ["srgb", "gamma2", "linear"])]
    transfer: Option<String>,
    /// Bits in a channel of PNG or PPM
    #[arg(long, value_name = "BITS", value_parser = ["8", "16"])]
    bit_depth: Option<String>,
    /// The quality of JPEG, from 1 to 100
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
    quality: Option<u8>,
    /// Leave the background out, in PNG or EXR
    #[arg(long)]
    transparent: bool,
    /// Add depth, normals, albedo and the ids of parts and materials to EXR
    #[arg(long)]
    layers: bool,
    /// Remove noise with the built-in filter [default: for a data file, in all formats but PFM and EXR]
    #[arg(long, overrides_with = "no_degrain")]
    degrain: bool,
    /// Leave the noise in, and give every pixel all its samples
    #[arg(long)]
    no_degrain: bool,
    /// Remove noise with Intel Open Image Denoise
    #[arg(long)]
    denoise: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "View")]
pub struct ViewArgs {
    /// The side to look from: three-quarter, isometric, front, back, left, right, top, bottom, or an axis such as -x
    #[arg(long, value_name = "SIDE", allow_hyphen_values = true)]
    view: Option<String>,
    /// Degrees around the up axis
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    azimuth: Option<f64>,
    /// Degrees above the horizon
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    elevation: Option<f64>,
    /// Magnify by this factor
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    zoom: Option<f64>,
    /// How directions map to pixels
    #[arg(long, value_name = "NAME", value_parser = ["perspective", "orthographic", "angular"])]
    projection: Option<String>,
    /// The direction that is up: an axis such as z or -y, or X,Y,Z
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    up: Option<String>,
    /// Circle the subject once, in a movie of N frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub turntable: Option<u32>,
    /// The colour behind the subject: a name, #rrggbb, or linear R,G,B from 0 to 1; the lighting stays
    #[arg(long, value_name = "COLOR", value_parser = color)]
    background: Option<String>,
    /// Light the scene with this HDR or EXR panorama
    #[arg(long, alias = "environment", value_name = "FILE", value_hint = ValueHint::FilePath)]
    env: Option<String>,
    /// Turn the panorama around the up axis
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    env_rotation: Option<f64>,
    /// A factor on the panorama's light
    #[arg(long, value_name = "FACTOR")]
    env_strength: Option<f64>,
    /// Put a floor under the subject
    #[arg(long)]
    floor: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Particles")]
struct FigureArgs {
    /// What stands for atoms and bonds
    #[arg(long, value_name = "NAME", value_parser = STYLES, conflicts_with = "show")]
    style: Option<String>,
    /// Draw a selection, or all, in this style; may be repeated
    #[arg(long, value_name = "STYLE[:EXPR]", value_parser = shown)]
    show: Vec<toml::Value>,
    /// Keep only this selection, such as 'protein and chain A' or 'z > 10'; several must all hold
    #[arg(long, value_name = "EXPR")]
    select: Vec<String>,
    /// Leave out this selection; may be repeated
    #[arg(long, value_name = "EXPR")]
    hide: Vec<String>,
    /// Frame this selection, and leave out what would hide it
    #[arg(long, value_name = "EXPR")]
    focus: Option<String>,
    /// element, type, chain, residue, rainbow, secondary, plddt, x, y, z, radius, speed, force, or a column that `info` lists
    #[arg(long, alias = "colour-by", value_name = "NAME")]
    color_by: Option<String>,
    /// viridis, plasma, inferno, magma, cividis, turbo, blue-red or purple-orange
    #[arg(long, alias = "colormap", value_name = "NAME")]
    color_map: Option<String>,
    /// The numbers at the ends of the colour map
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = numbers::<f64, 2>)]
    color_range: Option<[f64; 2]>,
    /// Leave out the colour bar
    #[arg(long)]
    no_color_bar: bool,
    /// One radius for all particles
    #[arg(long, value_name = "LENGTH", value_parser = positive)]
    radius: Option<f64>,
    /// A factor on every radius
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    radius_scale: Option<f64>,
    /// How much the style hides of what lies behind it, up to 1; with several, that of surfaces and polyhedra
    #[arg(long, value_name = "SHARE", value_parser = positive)]
    opacity: Option<f64>,
    /// Draw a vector at each particle: velocity, force, or the stem of three columns
    #[arg(long, value_name = "NAME")]
    arrows: Option<String>,
    /// The level of a grid's isosurface, with both signs if the grid has both
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true)]
    iso: Option<f64>,
    /// Keep only these types
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    types: Vec<String>,
    /// Keep only these elements
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    elements: Vec<String>,
    /// Keep only these chains
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    chains: Vec<String>,
    /// Leave out water
    #[arg(long)]
    hide_water: bool,
    /// Cut through the middle, and leave out the side that this normal points to; may be repeated
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<f64, 3>)]
    cut: Vec<[f64; 3]>,
    /// Draw the edges of the cell
    #[arg(long, overrides_with = "no_cell")]
    cell: bool,
    /// Leave out the edges of the cell
    #[arg(long)]
    no_cell: bool,
    /// Periodic copies along each edge of the cell
    #[arg(long, value_name = "AxBxC", value_parser = numbers::<u32, 3>)]
    repeat: Option<[u32; 3]>,
}

/// `STYLE` or `STYLE:EXPR` as an entry of `particles.show`.
fn shown(text: &str) -> Result<toml::Value, String> {
    let (style, select) = text.split_once(':').map_or((text, None), |(style, select)| (style, Some(select)));
    let style = style.trim().to_lowercase();
    if !STYLES.contains(&style.as_str()) {
        return Err(format!("write STYLE or STYLE:EXPR, as in sticks:ligand; {}", suggest(&style, STYLES)));
    }
    let keys = [("style", style.as_str())].into_iter().chain(select.map(|select| ("select", select.trim())));
    Ok(toml::Table::from_iter(keys.map(|(key, text)| (key.into(), text.into()))).into())
}

/// One selection of several.
fn joined(selections: &[String], keyword: &str) -> Option<String> {
    match selections {
        [] | [_] => selections.first().cloned(),
        _ => Some(format!("({})", selections.join(&format!(") {keyword} (")))),
    }
}

/// An override for a number or a list of numbers, which Rust and TOML write alike.
pub(super) fn number(key: &str, value: Option<impl Debug>) -> Option<String> {
    value.map(|value| format!("{key}={value:?}"))
}

/// An override whose value is read as `--set` reads it.
pub(super) fn typed(key: &str, value: Option<impl AsRef<str>>) -> Option<String> {
    value.map(|value| format!("{key}={}", value.as_ref()))
}

/// An override for text that must stay text.
pub(super) fn text(key: &str, value: Option<impl AsRef<str>>) -> Option<String> {
    value.map(|value| assignment(key, value.as_ref()))
}

pub(super) fn list(key: &str, items: impl IntoIterator<Item = toml::Value>) -> Option<String> {
    let items: Vec<_> = items.into_iter().collect();
    (!items.is_empty()).then(|| format!("{key}={}", toml::Value::Array(items)))
}

impl InputArgs {
    /// A frame that counts from the end gets its number here, as only the files know their length.
    pub fn with_frame_numbered(&self, mut scene: Scene) -> Result<Scene> {
        if let Some(frame) = self.frame.filter(|&frame| frame < 0 && scene.animation.frame == 0) {
            scene.animation.frame = Frames::index(frame, Loader::new(scene.clone())?.frame_count()?)?;
        }
        Ok(scene)
    }

    fn overrides(&self) -> impl Iterator<Item = String> {
        let own = [
            number("animation.frame", self.frame.map(|frame| frame.max(0))),
            text("particles.topology", self.topology.as_ref()),
            text("particles.assembly", self.assembly.as_ref()),
        ];
        own.into_iter().flatten().chain(self.set.clone())
    }
}

impl SceneArgs {
    /// The scene with `defaults` applied, and then every flag.
    pub fn open(&self, defaults: impl IntoIterator<Item = String>) -> Result<Scene> {
        let overrides: Vec<_> = defaults.into_iter().chain(self.overrides()).collect();
        self.input.with_frame_numbered(load::open(&self.input.path, &overrides)?)
    }

    /// Whether a flag may make what is drawn differ from what the file has.
    pub fn changes_what_is_drawn(&self) -> bool {
        let flags = [self.figure.overrides(), self.steady.overrides(), self.model.overrides()];
        !self.input.set.is_empty() || flags.iter().flatten().any(Option::is_some)
    }

    /// Every flag that was given, in the order in which they apply.
    pub fn overrides(&self) -> impl Iterator<Item = String> {
        let flags = [
            self.picture.overrides(),
            self.view.overrides(),
            self.figure.overrides(),
            self.steady.overrides(),
            self.overlay.overrides(),
            self.model.overrides(),
            self.views.overrides(),
        ];
        flags.into_iter().flatten().flatten().chain(self.input.overrides())
    }
}

impl PictureArgs {
    fn overrides(&self) -> Vec<Option<String>> {
        vec![
            number("image.width", self.size.map(|[width, _]| width)),
            number("image.height", self.size.map(|[_, height]| height)),
            number("image.crop", self.crop),
            number("render.samples", self.samples),
            number("render.max_depth", self.max_depth),
            number("render.seed", self.seed),
            text("render.integrator", self.integrator.as_ref()),
            number("render.clamp", self.clamp),
            number("image.exposure", self.exposure),
            text("image.tone_map", self.tone_map.as_ref()),
            text("image.transfer", self.transfer.as_ref()),
            typed("image.bit_depth", self.bit_depth.as_ref()),
            number("image.quality", self.quality),
            typed("image.transparent", self.transparent.then_some("true")),
            typed("image.layers", self.layers.then_some("true")),
            number("image.degrain", (self.degrain || self.no_degrain).then_some(self.degrain)),
            typed("image.denoise", self.denoise.then_some("true")),
        ]
    }
}

impl ViewArgs {
    fn overrides(&self) -> Vec<Option<String>> {
        vec![
            text("camera.view", self.view.as_ref().map(|side| side.to_lowercase())),
            number("camera.azimuth", self.azimuth),
            number("camera.elevation", self.elevation),
            number("camera.zoom", self.zoom),
            text("camera.projection", self.projection.as_ref()),
            typed("camera.up", self.up.as_ref().map(|axis| axis.to_lowercase())),
            number("animation.frames", self.turntable),
            number("animation.turntable", self.turntable.map(|_| 360)),
            typed("image.backdrop", self.background.as_ref()),
            text("background.type", self.env.as_ref().map(|_| "image")),
            text("background.file", self.env.as_ref()),
            text("background.mapping", self.env.as_ref().map(|_| "equirectangular")),
            number("background.rotation", self.env_rotation),
            number("background.strength", self.env_strength),
            self.floor.then(|| "floor+={}".into()),
        ]
    }
}

impl FigureArgs {
    fn overrides(&self) -> Vec<Option<String>> {
        let names = |key, names: &[String]| list(key, names.iter().map(|name| name.trim().into()));
        let plane = |normal: &[f64; 3]| toml::Table::from_iter([("normal".into(), normal.to_vec().into())]).into();
        vec![
            text("particles.style", self.style.as_ref()),
            self.style.as_ref().map(|_| "particles.show=[]".into()),
            list("particles.show", self.show.clone()),
            text("particles.select", joined(&self.select, "and")),
            text("particles.hide", joined(&self.hide, "or")),
            text("particles.focus", self.focus.as_ref()),
            text("particles.color_by", self.color_by.as_ref()),
            text("particles.color_map", self.color_map.as_ref()),
            number("particles.color_range", self.color_range),
            typed("particles.color_bar", self.no_color_bar.then_some("false")),
            number("particles.radius", self.radius),
            number("particles.radius_scale", self.radius_scale),
            number("particles.opacity", self.opacity),
            text("particles.arrows", self.arrows.as_ref()),
            number("particles.iso", self.iso),
            names("particles.select.types", &self.types),
            names("particles.select.elements", &self.elements),
            names("particles.select.chains", &self.chains),
            typed("particles.hide_water", self.hide_water.then_some("true")),
            list("particles.cut", self.cut.iter().map(plane)),
            number("particles.cell", (self.cell || self.no_cell).then_some(self.cell)),
            number("particles.repeat", self.repeat),
        ]
    }
}
