//! The `[image]` and `[render]` tables.

use super::{Color, Corner, Text, is_default, labels::Texts};
use crate::limits::{MAX_DEPTH, MAX_SAMPLES, MAX_SIDE};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const SHADOW_FADE: f32 = 0.08;

/// The picture's size and look.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Image {
    /// Pixels across.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    pub width: u32,
    /// Pixels down.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    pub height: u32,
    /// The window to render: x and y from the top left, width and height.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crop: Option<[u32; 4]>,
    /// The curve from radiance to the codes of an integer format.
    pub transfer: Transfer,
    /// Brightens the picture by this many stops.
    #[schemars(range(min = -100, max = 100))]
    pub exposure: f32,
    /// A factor on the values of PFM and EXR files; 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub radiance_scale: Option<f32>,
    /// How radiance above 1 is brought into range.
    pub tone_map: ToneMap,
    /// What the camera sees in place of the background, which still lights the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backdrop: Option<Color>,
    /// Leaves the background out, and records coverage as alpha.
    pub transparent: bool,
    /// Draws the floor of a transparent picture, in place of only the shadows on it.
    #[serde(skip_serializing_if = "is_default")]
    pub opaque_floor: bool,
    /// Those shadows fade out towards the picture's border, over this share of its shorter side.
    #[serde(skip_serializing_if = "Image::is_usual_fade")]
    #[schemars(range(min = 0, max = 0.5))]
    pub shadow_fade: f32,
    /// Adds layers of depth, normal, albedo and ids to an EXR file.
    #[serde(skip_serializing_if = "is_default")]
    pub layers: bool,
    /// Removes noise with the built-in filter.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "DegrainKey")]
    pub degrain: Degrain,
    /// Removes noise with Open Image Denoise.
    #[serde(skip_serializing_if = "is_default")]
    pub denoise: bool,
    /// Bits in each channel of a PNG or PPM file: 8 or 16.
    #[schemars(extend("enum" = [8, 16]))]
    pub bit_depth: u8,
    /// The quality of a JPEG file.
    #[schemars(range(min = 1, max = 100))]
    pub quality: u8,
    /// Pixels in an inch of print. It is stored in the file, and sets the size of text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 65535))]
    pub dpi: Option<f64>,
    /// Draws a tripod of the x, y and z axes.
    #[serde(skip_serializing_if = "is_default")]
    pub axes: bool,
    /// Draws a scale bar.
    #[serde(skip_serializing_if = "is_default")]
    pub scale_bar: bool,
    /// The length that the scale bar stands for; by default a round one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub scale_bar_length: Option<f64>,
    /// What the unit of length is called; by default what the file says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale_bar_unit: Option<String>,
    /// Text in the corners, with `{frame}`, `{step}` and `{time}` filled in.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "Texts::list")]
    #[schemars(with = "Texts")]
    pub text: Vec<Text>,
    /// Where text stands unless it says otherwise.
    #[serde(skip_serializing_if = "is_default")]
    pub text_corner: Corner,
    /// The colour of text and lines; by default dark or light, to suit the background.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text_color: Option<Color>,
    /// The size of text: in points with `dpi`, and otherwise in pixels. By default 8 points, or a share of the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 10000))]
    pub font_size: Option<f64>,
    /// The time of one step, which gives `{time}` in place of the file's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub time_step: Option<f64>,
    /// What the unit of `{time}` is called; by default what the file says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_unit: Option<String>,
    /// Draws lines around shapes, and where one passes in front of another.
    #[serde(skip_serializing_if = "is_default")]
    pub outline: bool,
    /// The width of those lines in pixels; by default a share of the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0.25, max = 100))]
    pub outline_width: Option<f64>,
    /// Their colour; by default nearly black.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline_color: Option<Color>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Which pictures the built-in noise filter works on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(from = "DegrainKey", into = "DegrainKey")]
#[non_exhaustive]
pub enum Degrain {
    /// None.
    #[default]
    Off,
    /// All.
    On,
    /// Those in integer formats, unless `denoise` is set. PFM and EXR stay raw.
    Auto,
}

/// Which pictures the built-in noise filter works on.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum DegrainKey {
    /// All or none.
    Always(bool),
    /// Those in integer formats, unless `denoise` is set.
    Named(Auto),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Auto {
    Auto,
}

impl From<DegrainKey> for Degrain {
    fn from(key: DegrainKey) -> Self {
        match key {
            DegrainKey::Always(false) => Self::Off,
            DegrainKey::Always(true) => Self::On,
            DegrainKey::Named(Auto::Auto) => Self::Auto,
        }
    }
}

impl From<Degrain> for DegrainKey {
    fn from(degrain: Degrain) -> Self {
        match degrain {
            Degrain::Auto => Self::Named(Auto::Auto),
            _ => Self::Always(degrain == Degrain::On),
        }
    }
}

/// A curve from radiance to codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Transfer {
    /// What displays expect.
    #[default]
    Srgb,
    /// The square root, as in the Ray Tracing books.
    Gamma2,
    /// No curve.
    Linear,
}

/// A way to bring radiance above 1 into range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ToneMap {
    /// It clips.
    #[default]
    None,
    /// Highlights roll off.
    Filmic,
    /// AgX: bright colours fade to white, as on film.
    Agx,
    /// Khronos PBR Neutral: base colours stay true, and only highlights are compressed.
    Neutral,
}

/// How paths are traced.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Render {
    /// Paths in each pixel.
    #[schemars(range(min = 1, max = MAX_SAMPLES))]
    pub samples: u32,
    /// With `degrain`, stops each region once the filter makes it as clean as `samples` would without. An override
    /// of `samples` drops it.
    #[serde(skip_serializing_if = "is_default")]
    pub adaptive: bool,
    /// Ray segments in a path: 1 sees only lights and sky, 2 adds direct light.
    #[schemars(range(min = 1, max = MAX_DEPTH))]
    pub max_depth: u32,
    /// Raises `max_depth` to this if light passes through any material. An override of `max_depth` drops it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = MAX_DEPTH))]
    pub glass_depth: Option<u32>,
    /// Changes the noise, never the geometry.
    pub seed: u64,
    /// What a sample measures.
    pub integrator: Integrator,
    /// If false, every sample goes through its pixel's centre.
    pub antialias: bool,
    /// Scales down any sample brighter than this. It removes fireflies, and energy with them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub clamp: Option<f64>,
    /// Makes glossy surfaces matt for light that has scattered widely. It removes sparkle, and is slightly biased.
    #[serde(skip_serializing_if = "is_default")]
    pub regularize: bool,
    /// Shapes farther than this do not darken the `ao` integrator; by default all do.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub ao_distance: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What a sample measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Integrator {
    /// Radiance.
    #[default]
    Path,
    /// `(normal + 1) / 2`.
    Normals,
    /// Ambient occlusion: the share of directions that are open.
    Ao,
}

impl Image {
    pub(crate) fn is_usual_fade(fade: &f32) -> bool {
        *fade == SHADOW_FADE
    }

    /// The width and height of the whole picture.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }
}

impl Default for Image {
    fn default() -> Self {
        Self {
            width: 400,
            height: 225,
            crop: None,
            transfer: Transfer::Srgb,
            exposure: 0.0,
            tone_map: ToneMap::None,
            backdrop: None,
            transparent: false,
            opaque_floor: false,
            radiance_scale: None,
            shadow_fade: SHADOW_FADE,
            layers: false,
            degrain: Degrain::Off,
            denoise: false,
            bit_depth: 8,
            quality: 92,
            dpi: None,
            axes: false,
            scale_bar: false,
            scale_bar_length: None,
            scale_bar_unit: None,
            text: Vec::new(),
            text_corner: Corner::TopLeft,
            text_color: None,
            font_size: None,
            time_step: None,
            time_unit: None,
            outline: false,
            outline_width: None,
            outline_color: None,
            _non_exhaustive: (),
        }
    }
}

impl Default for Render {
    fn default() -> Self {
        Self {
            samples: 64,
            adaptive: false,
            max_depth: 50,
            glass_depth: None,
            seed: 0,
            integrator: Integrator::Path,
            antialias: true,
            clamp: None,
            regularize: false,
            ao_distance: None,
            _non_exhaustive: (),
        }
    }
}
