//! A small sRGB picture with boxes and antialiased text.

use super::text::Text;
use glam::IVec2;

/// The colour of text and lines.
pub(super) const INK: [u8; 3] = [24; 3];

/// sRGB pixels with straight alpha, top row first.
pub(super) struct Bitmap {
    size: IVec2,
    pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// A white card with round corners.
    pub fn card(size: IVec2, corner_radius: f32, opacity: f32) -> Self {
        let half = size.as_vec2() / 2.0;
        let pixel = |x: i32, y: i32| {
            let past_corner = (IVec2::new(x, y).as_vec2() + 0.5 - half).abs() - (half - corner_radius);
            let cover = corner_radius + 0.5 - past_corner.max(glam::Vec2::ZERO).length();
            [255, 255, 255, (255.0 * opacity * cover.clamp(0.0, 1.0)) as u8]
        };
        Self { size, pixels: (0..size.y).flat_map(|y| (0..size.x).map(move |x| pixel(x, y))).collect() }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    #[inline]
    pub fn get(&self, at: IVec2) -> Option<[u8; 4]> {
        self.index(at).map(|index| self.pixels[index])
    }

    /// Paints the box from `min` up to `max`.
    pub fn fill(&mut self, min: IVec2, max: IVec2, color: [u8; 3]) {
        for at in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| IVec2::new(x, y))) {
            self.paint(at, color, 1.0);
        }
    }

    /// Writes `text` on a baseline that runs from `start` in the unit `direction`.
    pub fn write(&mut self, text: &Text, start: IVec2, direction: IVec2) {
        for (at, cover) in text.pixels() {
            self.paint(start + direction * at.x + direction.perp() * at.y, INK, cover);
        }
    }

    /// Mixing encoded values keeps thin dark strokes from looking pale.
    fn paint(&mut self, at: IVec2, [r, g, b]: [u8; 3], cover: f32) {
        let Some(index) = self.index(at) else { return };
        for (old, new) in self.pixels[index].iter_mut().zip([r, g, b, 255]) {
            *old = (f32::from(*old) * (1.0 - cover) + f32::from(new) * cover).round() as u8;
        }
    }

    #[inline]
    fn index(&self, at: IVec2) -> Option<usize> {
        let is_inside = at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all();
        is_inside.then(|| at.y as usize * self.size.x as usize + at.x as usize)
    }
}
