//! A round, antialiased pen for masks of one byte a pixel.

use glam::IVec2;

/// A disc, as the share of each pixel around its centre that it covers.
pub(crate) struct Pen {
    reach: i32,
    shares: Vec<u8>,
}

impl Pen {
    /// One that draws a line `width` pixels wide when it is stamped along a row.
    pub fn new(width: f32) -> Self {
        let reach = (width / 2.0 - 0.5).ceil().max(0.0) as i32;
        let share =
            |x: i32, y: i32| (width / 2.0 + 0.5 - IVec2::new(x, y).as_vec2().length()).clamp(0.0, width.min(1.0));
        let row = |y| (-reach..=reach).map(move |x| (255.0 * share(x, y)).round() as u8);
        Self { reach, shares: (-reach..=reach).flat_map(row).collect() }
    }

    /// The same with a share of its ink.
    pub fn faded(&self, strength: f32) -> Self {
        Self { shares: self.shares.iter().map(|&share| (f32::from(share) * strength) as u8).collect(), ..*self }
    }

    /// How many pixels it marks on each side of its centre.
    pub fn reach(&self) -> i32 {
        self.reach
    }

    /// Raises a `mask` of `size` to the disc around `at`, which may lie outside it.
    pub fn stamp(&self, mask: &mut [u8], size: IVec2, at: IVec2) {
        let corner = at - self.reach;
        let low = corner.max(IVec2::ZERO);
        let high = (at + self.reach + 1).min(size);
        if low.x >= high.x {
            return;
        }
        for y in low.y..high.y {
            let shares = &self.shares[((y - corner.y) * (2 * self.reach + 1) + low.x - corner.x) as usize..];
            let row = &mut mask[y as usize * size.x as usize..][low.x as usize..high.x as usize];
            row.iter_mut().zip(shares).for_each(|(old, &share)| *old = share.max(*old));
        }
    }
}
