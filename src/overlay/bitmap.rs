//! Small sRGB pictures, and the antialiased shapes that are painted on them.

use super::{Pen, cover};
use crate::stage::color::from_srgb8;
use glam::{IVec2, Vec2, Vec4};
use zeno::{Command, PathBuilder};

/// How much of the picture a card hides.
const CARD_OPACITY: f32 = 0.92;
/// How far a halo reaches, in ems.
const HALO: f32 = 0.1;

/// sRGB pixels with straight alpha, top row first.
pub(super) struct Bitmap {
    size: IVec2,
    pixels: Vec<[u8; 4]>,
}

/// How much of each pixel a shape covers.
#[derive(Clone)]
pub(super) struct Mask {
    corner: IVec2,
    width: i32,
    shares: Vec<u8>,
}

impl Mask {
    pub fn of(path: &[Command]) -> Self {
        let (shares, bounds) = zeno::Mask::new(path).render();
        Self { corner: IVec2::new(bounds.left, bounds.top), width: bounds.width as i32, shares }
    }

    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        let mut path = Vec::new();
        for corner in corners {
            match path.is_empty() {
                true => path.move_to(corner.to_array()),
                false => path.line_to(corner.to_array()),
            };
        }
        Self::of(path.close())
    }

    /// The ellipse with the half axes `u` and `v`.
    pub fn ellipse(center: Vec2, u: Vec2, v: Vec2) -> Self {
        const CORNERS: u8 = 64;
        Self::polygon((0..CORNERS).map(|corner| {
            let (sin, cos) = libm::sincosf(std::f32::consts::TAU * f32::from(corner) / f32::from(CORNERS));
            center + u * cos + v * sin
        }))
    }

    pub fn disc(center: Vec2, radius: f32) -> Self {
        Self::ellipse(center, Vec2::X * radius, Vec2::Y * radius)
    }

    pub fn moved(mut self, by: IVec2) -> Self {
        self.corner += by;
        self
    }

    /// Each pixel's place, and the share of it that is covered.
    pub fn pixels(&self) -> impl Iterator<Item = (IVec2, f32)> {
        let place = |at: i32| self.corner + IVec2::new(at % self.width, at / self.width);
        self.shares.iter().zip(0..).map(move |(&share, at)| (place(at), f32::from(share) / 255.0))
    }
}

/// The pixels to leave around what gets a halo.
pub(super) fn halo_room(em: f32) -> i32 {
    (HALO * em).ceil() as i32 + 1
}

/// A length of `ems` in whole pixels, and at least one.
pub(super) fn pixels(ems: f32, em: f32) -> i32 {
    (ems * em).round().max(1.0) as i32
}

impl Bitmap {
    /// A card of `paper` with round corners.
    pub fn card(size: IVec2, em: f32, [r, g, b]: [u8; 3]) -> Self {
        let corner_radius = 0.4 * em;
        let half = size.as_vec2() / 2.0;
        let pixel = |x: i32, y: i32| {
            let past_corner = (IVec2::new(x, y).as_vec2() + 0.5 - half).abs() - (half - corner_radius);
            let cover = corner_radius + 0.5 - past_corner.max(Vec2::ZERO).length();
            [r, g, b, (255.0 * CARD_OPACITY * cover.clamp(0.0, 1.0)) as u8]
        };
        Self { size, pixels: (0..size.y).flat_map(|y| (0..size.x).map(move |x| pixel(x, y))).collect() }
    }

    /// Coloured `shapes`, the last on top, in a halo of `paper` that lets them be read on anything.
    pub fn with_halo(size: IVec2, em: f32, [r, g, b]: [u8; 3], shapes: &[(Mask, [u8; 3])]) -> Self {
        let pen = Pen::new(1.0 + 2.0 * (HALO * em).max(1.0));
        let mut halo = vec![0; size.x as usize * size.y as usize];
        for (mask, _) in shapes {
            // The pen from a full pixel between full ones adds nothing to theirs, but for that pixel.
            let is_full = |at: i32| mask.shares.get(at as usize) == Some(&255);
            let is_inner = |at: i32| [0, -1, 1, -mask.width, mask.width].into_iter().all(|step| is_full(at + step));
            for ((place, _), _) in mask.pixels().zip(0..).filter(|&((_, share), at)| share > 0.3 && !is_inner(at)) {
                pen.stamp(&mut halo, size, place);
            }
        }
        let mut bitmap = Self { size, pixels: halo.into_iter().map(|alpha| [r, g, b, alpha]).collect() };
        shapes.iter().for_each(|(mask, color)| bitmap.draw(mask, *color));
        bitmap
    }

    /// Paints the box from `min` up to `max`.
    pub fn fill(&mut self, min: IVec2, max: IVec2, color: [u8; 3]) {
        for at in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| IVec2::new(x, y))) {
            self.paint(at, color, 1.0);
        }
    }

    pub fn draw(&mut self, mask: &Mask, color: [u8; 3]) {
        self.draw_along(mask, IVec2::ZERO, IVec2::X, color);
    }

    /// Paints `mask` with its origin at `start` and its x axis in the unit `direction`.
    pub fn draw_along(&mut self, mask: &Mask, start: IVec2, direction: IVec2, color: [u8; 3]) {
        for (at, share) in mask.pixels() {
            self.paint(start + direction * at.x + direction.perp() * at.y, color, share);
        }
    }

    /// Lays it over a `row` of linear, premultiplied pixels that starts at `start`.
    pub fn blend(&self, start: IVec2, row: &mut [Vec4]) {
        if !(0..self.size.y).contains(&start.y) {
            return;
        }
        let own = self.pixels[start.y as usize * self.size.x as usize..][..self.size.x as usize].iter();
        let under = row.iter_mut().skip((-start.x).max(0) as usize);
        for (pixel, &[r, g, b, alpha]) in under.zip(own.skip(start.x.max(0) as usize)) {
            cover(pixel, from_srgb8([r, g, b]), f32::from(alpha) / 255.0);
        }
    }

    /// Mixing encoded values keeps thin dark strokes from looking pale.
    fn paint(&mut self, at: IVec2, [r, g, b]: [u8; 3], share: f32) {
        if at.cmplt(IVec2::ZERO).any() || at.cmpge(self.size).any() {
            return;
        }
        let pixel = &mut self.pixels[at.y as usize * self.size.x as usize + at.x as usize];
        for (old, new) in pixel.iter_mut().zip([r, g, b, 255]) {
            *old = (f32::from(*old) * (1.0 - share) + f32::from(new) * share).round() as u8;
        }
    }
}
