//! The colour bar.

use super::{
    Theme,
    bitmap::{self, Bitmap},
    panels::Drawing,
    text, ticks,
};
use crate::figure::Legend;
use glam::{IVec2, Vec2};

/// The largest size of text as a share of the picture's width and height.
const TEXT_SHARE: Vec2 = Vec2::new(1.0 / 53.0, 1.0 / 30.0);
/// The smallest text that can be read, in pixels.
const SMALLEST_TEXT: f32 = 9.0;
/// The bar's length over the picture's height.
const LENGTH_SHARE: f32 = 0.42;
/// The most characters of a label that are drawn.
const LONGEST_LABEL: usize = 100;

/// The size of text in a picture that has nothing but colour bars on it.
pub(super) fn usual_em(size: IVec2) -> f32 {
    (size.as_vec2() * TEXT_SHARE).min_element().max(SMALLEST_TEXT)
}

/// From left to right: the bar, its ticks and their numbers, and the label on its side.
pub(super) fn drawing(legend: &Legend, em: f32, picture_height: i32, theme: Theme) -> Drawing<'_> {
    let pixels = move |ems: f32| bitmap::pixels(ems, em);
    let margin = pixels(0.6);
    let line = pixels(0.05);
    let count = legend.classes.len();
    let usual_length = ((LENGTH_SHARE * picture_height as f32) as i32).max(pixels(3.0));
    let length = if count > 0 { pixels(1.2) * count as i32 } else { usual_length };
    let [start, end] = if count > 0 { [0.0, count as f64] } else { legend.range };
    let most = ((length as f32 / (1.6 * em)) as usize).clamp(3, 8);
    let ticks: Vec<_> = if count > 0 {
        let classes = legend.classes.iter().zip(0..);
        classes.map(|((class, _), at)| (f64::from(at) + 0.5, class.to_string().replace('-', "−"))).collect()
    } else {
        ticks::between(start.min(end), start.max(end), most)
    };
    let number_em = 0.9 * em;
    let label: String = legend.label.chars().take(LONGEST_LABEL).collect();
    let label_em = em * (1.8 * length as f32 / text::width(&label, em)).min(1.0);
    let label_length = text::width(&label, label_em);

    let bar_right = margin + pixels(1.0);
    let numbers_left = bar_right + pixels(0.5);
    let widest = ticks.iter().map(|(_, number)| text::width(number, number_em).ceil() as i32).max();
    let numbers_right = numbers_left + widest.unwrap_or(0);
    let label_width = if label_length > 0.0 { pixels(1.4) } else { 0 };
    let height = (length + pixels(0.8)).max(label_length.ceil() as i32) + 2 * margin;
    let size = IVec2::new(numbers_right + label_width + margin, height);
    Drawing::new(size, move || {
        let mut bitmap = Bitmap::card(size, em, theme.paper);
        let top = (height - length) / 2;
        bitmap.fill(IVec2::new(margin, top) - line, IVec2::new(bar_right, top + length) + line, theme.ink);
        for row in 0..length {
            let color = legend.color_at(1.0 - (f64::from(row) + 0.5) / f64::from(length));
            bitmap.fill(IVec2::new(margin, top + row), IVec2::new(bar_right, top + row + 1), color);
        }
        for (value, number) in &ticks {
            // Ticks at the ends continue the frame.
            let y = top - line + ((end - value) / (end - start) * f64::from(length + line)).round() as i32;
            bitmap.fill(IVec2::new(bar_right, y), IVec2::new(bar_right + pixels(0.3), y + line), theme.ink);
            let baseline = IVec2::new(numbers_left, y + line / 2 + pixels(0.29));
            bitmap.draw(&text::mask(number, number_em).moved(baseline), theme.ink);
        }
        let foot = Vec2::new((numbers_right + pixels(1.2)) as f32, (height as f32 + label_length) / 2.0);
        bitmap.draw_along(&text::mask(&label, label_em), foot.as_ivec2(), IVec2::NEG_Y, theme.ink);
        bitmap
    })
}
