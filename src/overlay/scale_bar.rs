//! The scale bar.

use super::{
    Theme,
    bitmap::{self, Bitmap, Mask},
    panels::Drawing,
    text, ticks,
    view::View,
};
use glam::{DVec3, IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// The longest bar that is chosen, in ems. The shortest is 0.4 of that.
const LONGEST: f32 = 7.0;
const THICKNESS: f32 = 0.17;
/// The most characters of a unit that are drawn.
const LONGEST_UNIT: usize = 32;

/// What a scale bar measures.
#[derive(Debug, Clone)]
pub(crate) struct Ruler {
    pub unit: String,
    /// The length of that unit in the scene.
    pub scale: f64,
    /// How many of them the bar spans, if the user has said so.
    pub length: Option<f64>,
    /// The bar is true at the depth of this point.
    pub subject: DVec3,
}

/// A bar and the length that it stands for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ScaleBar {
    pub pixels: f32,
    pub text: String,
}

impl Ruler {
    pub(super) fn bar(&self, view: &View, em: f32) -> ScaleBar {
        let pixels_per_unit = self.scale * view.pixels_per_length_near(self.subject);
        let length = self.length.unwrap_or_else(|| ticks::round_down(f64::from(LONGEST * em) / pixels_per_unit));
        ScaleBar { pixels: (length * pixels_per_unit) as f32, text: self.text(length) }
    }

    /// A bar that takes as much room as any camera's.
    pub(super) fn widest_bar(&self) -> ScaleBar {
        ScaleBar { pixels: 0.0, text: self.text(self.length.unwrap_or(5e-10)) }
    }

    fn text(&self, length: f64) -> String {
        format!("{} {}", ticks::number(length), text::shortened(&self.unit, LONGEST_UNIT)).trim_end().to_owned()
    }
}

impl ScaleBar {
    /// The bar at the bottom right, under its text.
    pub fn drawing(&self, em: f32, theme: Theme) -> Drawing<'_> {
        let room = bitmap::halo_room(em);
        let thickness = bitmap::pixels(THICKNESS, em).max(2);
        let text_width = text::width(&self.text, em);
        let used = self.pixels.max(text_width);
        let size = IVec2::new(used.max(LONGEST * em).ceil() as i32, bitmap::pixels(1.15, em) + thickness) + 2 * room;
        Drawing::new(size, move || {
            let right = (size.x - room) as f32 - ((used - self.pixels) / 2.0).floor();
            let left = right - self.pixels;
            let bottom = (size.y - room) as f32;
            let top = bottom - thickness as f32;
            let bar = Mask::polygon([[left, top], [right, top], [right, bottom], [left, bottom]].map(Vec2::from));
            let baseline = Vec2::new((left + right - text_width) / 2.0, top - 0.33 * em).round().as_ivec2();
            let shapes = [(bar, theme.ink), (text::mask(&self.text, em).moved(baseline), theme.ink)];
            Bitmap::with_halo(size, em, theme.paper, &shapes)
        })
    }
}
