//! Names of atoms and residues, and the lines that lead to them.

use super::{
    Theme,
    bitmap::{self, Bitmap},
    cover,
    coverage::distance_to_segment,
    text,
};
use crate::stage::{Rgb, color::from_srgb8};
use glam::{DVec3, IVec2, Vec2, Vec4};
use serde::{Deserialize, Serialize};

/// The most labels in a picture.
pub(crate) const MOST_LABELS: usize = 100;
/// The size of their text, in ems.
const TEXT_SIZE: f32 = 0.9;
/// The most characters of one that are drawn.
const LONGEST: usize = 32;

/// A name for a place in the scene.
#[derive(Debug, Clone)]
pub(crate) struct Label {
    pub text: String,
    pub place: DVec3,
    /// That of the ball which is drawn there, or 0.
    pub radius: f64,
}

/// A label in the picture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct PlacedLabel {
    pub text: String,
    /// The middle of the text.
    pub center: [f32; 2],
    /// From the text to what it names, unless it stands right beside that.
    pub leader: Option<[[f32; 2]; 2]>,
}

/// A line with round ends. It is worked out row by row, as a bitmap of a long one would be large and mostly empty.
pub(super) struct Leader {
    ends: [Vec2; 2],
    radius: f32,
    color: Rgb,
    opacity: f32,
}

impl Label {
    pub(super) fn shown_text(&self) -> String {
        text::shortened(&self.text, LONGEST)
    }
}

/// Half the width and height of the box that `text` has to itself.
pub(super) fn half_size(text: &str, em: f32) -> Vec2 {
    Vec2::new(text::width(text, TEXT_SIZE * em) / 2.0 + 0.15 * em, 0.5 * em)
}

impl PlacedLabel {
    pub fn scale(&mut self, factor: f32) {
        let places = self.leader.iter_mut().flatten().chain([&mut self.center]);
        places.flatten().for_each(|coordinate| *coordinate *= factor);
    }

    /// Its text, and the place of that bitmap.
    pub fn draw(&self, em: f32, theme: Theme) -> (IVec2, Bitmap) {
        let text_em = TEXT_SIZE * em;
        let half = half_size(&self.text, em).ceil().as_ivec2() + bitmap::halo_room(em);
        let to_baseline = Vec2::new(-text::width(&self.text, text_em) / 2.0, text::HALF_CAPITAL * text_em);
        let letters = text::mask(&self.text, text_em).moved(half + to_baseline.round().as_ivec2());
        let corner = Vec2::from(self.center).round().as_ivec2() - half;
        (corner, Bitmap::with_halo(2 * half, em, theme.paper, &[(letters, theme.ink)]))
    }
}

/// The lines of `labels` with a dot at the end of each, over their halos.
pub(super) fn leaders(labels: &[PlacedLabel], em: f32, theme: Theme) -> Vec<Leader> {
    let radius = (0.028 * em).max(0.55);
    let layer = |wider: f32, color: [u8; 3], opacity: f32| {
        let lines = labels.iter().filter_map(|label| label.leader).map(|ends| ends.map(Vec2::from));
        let parts = lines.flat_map(move |[from, to]| [([from, to], radius), ([to, to], 3.0 * radius)]);
        parts.map(move |(ends, radius)| Leader { ends, radius: radius + wider, color: from_srgb8(color), opacity })
    };
    layer(radius, theme.paper, 0.6).chain(layer(0.0, theme.ink, 1.0)).collect()
}

impl Leader {
    /// Lays it over a `row` of linear, premultiplied pixels that starts at `start`.
    pub fn blend(&self, start: IVec2, row: &mut [Vec4]) {
        let [from, to] = self.ends;
        let reach = self.radius + 0.5;
        let low = from.min(to) - reach;
        let high = from.max(to) + reach;
        let y = start.y as f32 + 0.5;
        if y < low.y || y > high.y {
            return;
        }
        for x in (low.x as i32).max(start.x)..(high.x as i32 + 1).min(start.x + row.len() as i32) {
            let share = reach - distance_to_segment(Vec2::new(x as f32 + 0.5, y), self.ends);
            if share > 0.0 {
                cover(&mut row[(x - start.x) as usize], self.color, share.min(1.0) * self.opacity);
            }
        }
    }
}
