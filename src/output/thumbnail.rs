//! A small picture of a film that is still being rendered.

use super::{Look, tone::Tone};
use crate::render::Film;
use glam::Vec4;

/// A thumbnail's pixel averages at most this many of the film's along each side, whatever the film's size.
const TAPS: u32 = 4;

/// Rows of 8-bit RGB, in the film's shape and no larger than `most` across and down. Transparency shows as a checker.
pub fn thumbnail(film: &Film, look: &Look, most: [u32; 2]) -> Vec<Vec<[u8; 3]>> {
    let window = look.window().unwrap_or(film.window());
    let shrink = (window.width as f32 / most[0] as f32).max(window.height as f32 / most[1] as f32).max(1.0);
    let [width, height] = [window.width, window.height].map(|side| ((side as f32 / shrink).round() as u32).max(1));
    let taps = |at: u32, of: u32, side: u32| {
        (0..TAPS).map(move |tap| (u64::from(at * TAPS + tap) * u64::from(side) / u64::from(of * TAPS)) as u32)
    };
    let mean = |x: u32, y: u32| {
        let places = taps(y, height, window.height).flat_map(|y| taps(x, width, window.width).map(move |x| (x, y)));
        let pixels = places.map(|(x, y)| film.pixel(window.x + x, window.y + y)).filter(|pixel| pixel.samples() > 0);
        let (sum, count) =
            pixels.fold((Vec4::ZERO, 0.0), |(sum, count), it| (sum + it.color().extend(it.alpha()), count + 1.0));
        if count > 0.0 { sum / count } else { Vec4::W }
    };
    let tone = Tone::new(&Look { transparent: false, bit_depth: 8, ..look.clone() });
    let rows = (0..height).map(|y| {
        let mut row: Vec<_> = (0..width).map(|x| mean(x, y)).collect();
        tone.expose(&mut row);
        for (x, pixel) in (0..).zip(&mut row) {
            *pixel += (1.0 - pixel.w) * if (x / 4 + y / 4) % 2 == 0 { 0.3 } else { 0.5 };
        }
        let mut codes = vec![[0; 3]; row.len()];
        tone.quantize(&row, codes.as_flattened_mut());
        codes
    });
    rows.collect()
}
