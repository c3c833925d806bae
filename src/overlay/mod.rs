//! What is drawn over the finished picture: colour bars, a legend, a tripod, a scale bar, text and labels.
//!
//! [`Annotations`] are in the scene's coordinates and serve any camera and size. An [`Overlay`] is what they come to in
//! one picture. Part files store that, so it can be painted with no scene.

mod annotations;
mod bitmap;
mod caption;
mod clock;
mod color_bar;
mod coverage;
mod key;
mod label;
mod panels;
mod pen;
mod placement;
mod scale_bar;
mod text;
mod theme;
mod ticks;
mod tripod;
mod view;

pub use annotations::Annotations;
pub(crate) use annotations::Settled;
pub(crate) use clock::{Clock, Timing};
pub(crate) use coverage::Stroke;
pub(crate) use key::Key;
pub(crate) use label::{Label, MOST_LABELS};
pub(crate) use panels::Insets;
pub(crate) use pen::Pen;
pub(crate) use scale_bar::Ruler;
use theme::Theme;
pub(crate) use view::pixel_size;

use crate::figure::Legend;
use bitmap::Bitmap;
use caption::Caption;
use glam::{IVec2, UVec2, Vec3, Vec4};
use label::{Leader, PlacedLabel};
use scale_bar::ScaleBar;
use serde::{Deserialize, Serialize};

/// The annotations of one picture, in its pixels. The default has none, and leaves colour bars as they are by themselves.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overlay {
    /// The height of text from ascent to descent, which all else is measured in. At 0, nothing is drawn.
    em: Option<f32>,
    theme: Theme,
    keys: Vec<Key>,
    captions: Vec<Caption>,
    /// The x, y and z axes as the camera sees them: to the right, upward and towards it.
    tripod: Option<[[f32; 3]; 3]>,
    scale_bar: Option<ScaleBar>,
    labels: Vec<PlacedLabel>,
}

/// An overlay that is ready to be laid over rows of pixels.
#[derive(Default)]
pub struct Painted {
    leaders: Vec<Leader>,
    /// Each with the place of its top left corner.
    bitmaps: Vec<(IVec2, Bitmap)>,
}

impl Overlay {
    /// Whether it adds nothing to the colour bars.
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Suits it to a picture that is `factor` times as large.
    pub(crate) fn scale(&mut self, factor: f32) {
        self.em = self.em.map(|em| em * factor);
        self.scale_bar.iter_mut().for_each(|bar| bar.pixels *= factor);
        self.labels.iter_mut().for_each(|label| label.scale(factor));
    }

    /// Draws it and the colour bars `legends` for a whole picture of this size.
    #[doc(hidden)]
    pub fn paint(&self, legends: &[Legend], size: [u32; 2]) -> Painted {
        let size = UVec2::from(size).as_ivec2();
        let em = self.em.unwrap_or_else(|| color_bar::usual_em(size));
        if em == 0.0 {
            return Painted::default();
        }
        let labels = self.labels.iter().map(|label| label.draw(em, self.theme));
        let panels = self.panels(legends, size, em).into_iter().map(|panel| (panel.area.min, (panel.draw)()));
        Painted { leaders: label::leaders(&self.labels, em, self.theme), bitmaps: labels.chain(panels).collect() }
    }
}

impl Painted {
    /// Lays it over a `row` of linear RGBA with premultiplied alpha, whose first pixel is at `x`, `y` from the top left.
    pub fn blend(&self, x: u32, y: u32, row: &mut [Vec4]) {
        let start = UVec2::new(x, y).as_ivec2();
        self.leaders.iter().for_each(|leader| leader.blend(start, row));
        self.bitmaps.iter().for_each(|(corner, bitmap)| bitmap.blend(start - corner, row));
    }
}

/// Covers a share of a premultiplied `pixel` with a linear `color`.
#[inline]
pub(crate) fn cover(pixel: &mut Vec4, color: Vec3, share: f32) {
    *pixel = pixel.lerp(color.extend(1.0), share);
}
