//! Where round shapes are, and how narrow.

use super::Aabb;
use glam::Vec3;

/// A box that is moved along a segment, and holds shapes as narrow as `width`.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub ends: [Vec3; 2],
    half: Vec3,
    pub width: f32,
}

impl Sweep {
    pub fn of_ball(ends: [Vec3; 2], radius: f32) -> Self {
        Self { ends, half: Vec3::splat(radius.abs()), width: 2.0 * radius.abs() }
    }

    pub fn of_box(bounds: &Aabb, width: f32) -> Self {
        Self { ends: [bounds.center(); 2], half: bounds.size() / 2.0, width }
    }

    /// A box around the piece with this `index` of `count` equal ones.
    pub fn piece(&self, index: usize, count: usize) -> Aabb {
        let [from, to] = [index, index + 1].map(|end| self.ends[0].lerp(self.ends[1], end as f32 / count as f32));
        Aabb::new(from.min(to) - self.half, from.max(to) + self.half)
    }
}
