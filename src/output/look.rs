//! The choices that turn a film into a picture.

use super::{degrain, shadow};
use crate::{
    Result,
    figure::Legend,
    load::Shot,
    overlay::{Annotations, Overlay},
    render::{Film, Grid, Planes, Tile, Window},
    scene::{self, Degrain, ToneMap, Transfer},
    stage::{Camera, Rgb},
};
use serde::{Deserialize, Serialize};

/// The width of an outline over the side of a square as large as the picture, and the least in pixels.
const OUTLINE_SHARE: f64 = 1.0 / 650.0;
const THINNEST_OUTLINE: f64 = 1.0;
const OUTLINE_COLOR: Rgb = Rgb::splat(0.006);

/// Everything beside the film that decides a picture's bytes.
///
/// Part files store it under these names, so a new field needs a default that changes nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// The x, y, width and height of the part of the film to show; by default all of it.
    pub crop: Option<[u32; 4]>,
    /// The curve from linear values to the codes of integer formats.
    pub transfer: Transfer,
    /// Stops by which integer formats are brightened.
    pub exposure: f32,
    /// The factor on the values of float formats, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radiance_scale: Option<f32>,
    /// How integer formats fit bright values in.
    pub tone_map: ToneMap,
    /// Whether the picture has alpha.
    pub transparent: bool,
    /// Whether it then shows the floor, and not just the shadows on it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub opaque_floor: bool,
    /// The share of its shorter side over which those fade out towards its border.
    #[serde(skip_serializing_if = "scene::Image::is_usual_fade")]
    pub shadow_fade: f32,
    /// Whether an EXR file gets layers of depth, normal, albedo and ids.
    pub layers: bool,
    /// Which formats the built-in noise filter works on.
    #[serde(skip_serializing_if = "is_off")]
    pub degrain: Degrain,
    /// Whether Open Image Denoise filters the colours.
    pub denoise: bool,
    /// Bits in a channel of a PNG or PPM file: 8 or 16.
    pub bit_depth: u8,
    /// The quality of a JPEG file, from 1 to 100.
    pub quality: u8,
    /// Drawn over integer formats.
    pub legends: Vec<Legend>,
    /// Drawn there too.
    #[serde(skip_serializing_if = "Overlay::is_empty")]
    pub overlay: Overlay,
    /// Drawn there under those, once [`Renderer::outline`](crate::render::Renderer::outline) has traced it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline: Option<Outline>,
    /// The pixels in an inch, for PNG, JPEG and EXR files to store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dpi: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Lines around shapes, and where one passes in front of another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    /// In pixels.
    pub width: f32,
    /// Linear RGB.
    pub color: [f32; 3],
}

impl Outline {
    fn new(image: &scene::Image) -> Self {
        let side = (f64::from(image.width) * f64::from(image.height)).sqrt();
        let width = image.outline_width.unwrap_or((side * OUTLINE_SHARE).max(THINNEST_OUTLINE));
        Self { width: width as f32, color: image.outline_color.map_or(OUTLINE_COLOR, Rgb::from).into() }
    }
}

impl Look {
    /// The look of a `shot` of a scene with this `[image]` table, with all that is written on it.
    pub fn of(image: &scene::Image, shot: &Shot) -> Self {
        Self::annotated(image, &shot.legends, &shot.annotations, &shot.camera)
    }

    /// The same from any `camera`.
    pub fn annotated(image: &scene::Image, legends: &[Legend], annotations: &Annotations, camera: &Camera) -> Self {
        Self { overlay: annotations.lay_out(camera, image.size()).0, ..Self::new(image, legends) }
    }

    /// The look that a scene's `[image]` table asks for, with no more written on it than colour bars.
    pub fn new(image: &scene::Image, legends: &[Legend]) -> Self {
        Self {
            crop: image.crop,
            transfer: image.transfer,
            exposure: image.exposure,
            radiance_scale: image.radiance_scale,
            tone_map: image.tone_map,
            transparent: image.transparent,
            opaque_floor: image.opaque_floor,
            shadow_fade: image.shadow_fade,
            layers: image.layers,
            degrain: if image.denoise && image.degrain == Degrain::Auto { Degrain::Off } else { image.degrain },
            denoise: image.denoise,
            bit_depth: image.bit_depth,
            quality: image.quality,
            legends: legends.to_vec(),
            overlay: Overlay::default(),
            outline: image.outline.then(|| Outline::new(image)),
            dpi: image.dpi,
            _non_exhaustive: (),
        }
    }

    /// What a film must record for it.
    pub fn planes(&self) -> Planes {
        Planes {
            alpha: self.transparent,
            shadow: self.transparent && !self.opaque_floor,
            layers: self.layers || self.denoise,
            centers: self.layers,
            guides: !is_off(&self.degrain),
            ..Planes::default()
        }
    }

    /// The same, less what `scene` has no use for.
    pub(crate) fn planes_for(&self, scene: &scene::Scene) -> Planes {
        let planes = self.planes();
        Planes { shadow: planes.shadow && scene.floor.is_some(), ..planes }
    }

    /// An empty film for a picture of `size`: its crop with the margin that the noise filters read, and its planes.
    pub fn film(&self, size: [u32; 2], tile: Tile) -> Result<Film> {
        self.film_with(size, tile, self.planes())
    }

    /// The same with other `planes`.
    pub(crate) fn film_with(&self, size: [u32; 2], tile: Tile, planes: Planes) -> Result<Film> {
        let margin = u32::max(u32::from(planes.guides) * degrain::REACH, u32::from(planes.shadow) * shadow::REACH);
        let mut window = Window::checked(self.window(), size)?.grown(margin, size);
        if planes.guides || planes.variance {
            // A block that the crop cut through would get another verdict than in the whole picture.
            window = Grid::aligned(window, size);
        }
        Ok(Film::new(size, Some(window), tile, planes)?.with_outline(self.outline.map(|outline| outline.width)))
    }

    /// Its crop, as a film takes it.
    pub fn window(&self) -> Option<Window> {
        self.crop.map(|[x, y, width, height]| Window { x, y, width, height })
    }
}

fn is_off(degrain: &Degrain) -> bool {
    *degrain == Degrain::Off
}

impl Default for Look {
    fn default() -> Self {
        Self::new(&scene::Image::default(), &[])
    }
}
