//! The colour bar, which is laid over the finished picture.

mod bitmap;
mod text;
mod ticks;

use super::palette;
use crate::{scene::ColorMap, stage::color::from_srgb8};
use bitmap::Bitmap;
use glam::{IVec2, Vec2, Vec4};
use serde::{Deserialize, Serialize};
use text::Text;

/// The largest size of text as a share of the picture's width and height. It keeps a bar within the frame's margin.
const TEXT_SHARE: Vec2 = Vec2::new(1.0 / 53.0, 1.0 / 30.0);
/// The smallest text that can be read, in pixels.
const SMALLEST_TEXT: f32 = 9.0;
/// How much of the picture the white panel behind a bar hides.
const PANEL_OPACITY: f32 = 0.92;
/// The most characters of a label that are drawn.
const LONGEST_LABEL: usize = 100;

/// A colour map and the numbers that it stands for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Legend {
    /// What the numbers measure.
    pub label: String,
    /// The numbers at the start and the end of the map.
    pub range: [f64; 2],
    /// The colours.
    pub map: ColorMap,
    /// In place of the map: a few whole numbers in rising order, each with its colour in sRGB.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<(i64, [u8; 3])>,
}

/// Legends drawn for a picture of one size, at its right edge.
pub struct Overlay {
    /// Each with the place of its top left corner.
    panels: Vec<(IVec2, Bitmap)>,
}

impl Overlay {
    /// Draws `legends` for a whole picture of this size. Equal ones are drawn once.
    pub fn new(legends: &[Legend], width: u32, height: u32) -> Self {
        let em = (Vec2::new(width as f32, height as f32) * TEXT_SHARE).min_element().max(SMALLEST_TEXT);
        let distinct = legends.iter().enumerate().filter(|&(at, legend)| !legends[..at].contains(legend));
        let mut left = width as i32 - (em / 2.0) as i32;
        let place = |(_, legend): (usize, &Legend)| {
            let panel = legend.panel(em, (0.42 * height as f32) as i32);
            left -= panel.size().x;
            (left > -panel.size().x).then(|| (IVec2::new(left, (height as i32 - panel.size().y) / 2), panel))
        };
        Self { panels: distinct.map_while(place).collect() }
    }

    /// Lays it over the pixel at `x`, `y` from the top left, which is linear RGBA with premultiplied alpha.
    #[inline]
    pub fn blend(&self, x: u32, y: u32, pixel: &mut Vec4) {
        for (corner, panel) in &self.panels {
            if let Some([r, g, b, alpha]) = panel.get(IVec2::new(x as i32, y as i32) - corner) {
                *pixel = pixel.lerp(from_srgb8([r, g, b]).extend(1.0), f32::from(alpha) / 255.0);
            }
        }
    }
}

impl Legend {
    /// From left to right: a bar `length` pixels tall, its ticks and their numbers, and the label on its side.
    fn panel(&self, em: f32, length: i32) -> Bitmap {
        let pixels = |ems: f32| (ems * em).round().max(1.0) as i32;
        let margin = pixels(0.6);
        let line = pixels(0.05);
        let length = length.max(pixels(3.0));
        let count = self.classes.len();
        let length = if count > 0 { pixels(1.2) * count as i32 } else { length };
        let [start, end] = if count > 0 { [0.0, count as f64] } else { self.range };
        let most = ((length as f32 / (1.6 * em)) as usize).clamp(3, 8);
        let ticks: Vec<_> = if count > 0 {
            self.classes
                .iter()
                .zip(0..)
                .map(|((class, _), at)| (f64::from(at) + 0.5, class.to_string().replace('-', "−")))
                .collect()
        } else {
            ticks::between(start.min(end), start.max(end), most)
        };
        let numbers: Vec<_> = ticks.iter().map(|(_, text)| Text::new(text, 0.9 * em)).collect();
        let label: String = self.label.chars().take(LONGEST_LABEL).collect();
        let label = Text::new(&label, em * (1.8 * length as f32 / Text::new(&label, em).width).min(1.0));

        let bar_right = margin + pixels(1.0);
        let numbers_left = bar_right + pixels(0.5);
        let numbers_right = numbers_left + numbers.iter().map(|text| text.width.ceil() as i32).max().unwrap_or(0);
        let label_width = if label.width > 0.0 { pixels(1.4) } else { 0 };
        let height = (length + pixels(0.8)).max(label.width.ceil() as i32) + 2 * margin;
        let mut bitmap =
            Bitmap::card(IVec2::new(numbers_right + label_width + margin, height), 0.4 * em, PANEL_OPACITY);

        let top = (height - length) / 2;
        bitmap.fill(IVec2::new(margin, top) - line, IVec2::new(bar_right, top + length) + line, bitmap::INK);
        for row in 0..length {
            let share = 1.0 - (f64::from(row) + 0.5) / f64::from(length);
            let class = self.classes.get((share * count as f64) as usize);
            let color = class.map_or_else(|| palette::mapped(self.map, share), |&(_, color)| color);
            bitmap.fill(IVec2::new(margin, top + row), IVec2::new(bar_right, top + row + 1), color);
        }
        for ((value, _), number) in ticks.iter().zip(&numbers) {
            // Ticks at the ends continue the frame.
            let y = top - line + ((end - value) / (end - start) * f64::from(length + line)).round() as i32;
            bitmap.fill(IVec2::new(bar_right, y), IVec2::new(bar_right + pixels(0.3), y + line), bitmap::INK);
            bitmap.write(number, IVec2::new(numbers_left, y + line / 2 + pixels(0.29)), IVec2::X);
        }
        let foot = Vec2::new((numbers_right + pixels(1.2)) as f32, (height as f32 + label.width) / 2.0);
        bitmap.write(&label, foot.as_ivec2(), IVec2::NEG_Y);
        bitmap
    }
}
