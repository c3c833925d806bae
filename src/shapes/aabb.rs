//! Boxes along the axes, laid out so that a union is one maximum in lanes.

use crate::math::Bounds;
use glam::Vec3;

/// The negated lowest corner and the highest corner, each padded to four numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C, align(16))]
pub(crate) struct Aabb([f32; 8]);

impl Aabb {
    /// Past this, squares of coordinates are no longer finite.
    pub const RANGE: f32 = 1e18;
    pub const EMPTY: Self = Self([f32::NEG_INFINITY; 8]);

    #[inline]
    pub fn new(min: Vec3, max: Vec3) -> Self {
        Self([-min.x, -min.y, -min.z, 0.0, max.x, max.y, max.z, 0.0])
    }

    #[inline]
    pub fn point(point: Vec3) -> Self {
        Self::new(point, point)
    }

    /// The box within `half` of `center`; empty unless `half` is positive somewhere.
    #[inline]
    pub fn around(center: Vec3, half: Vec3) -> Self {
        if half.max_element() > 0.0 { Self::new(center - half, center + half) } else { Self::EMPTY }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| if self.0[i] > other.0[i] { self.0[i] } else { other.0[i] }))
    }

    #[inline]
    pub fn min(&self) -> Vec3 {
        -Vec3::from_slice(&self.0)
    }

    #[inline]
    pub fn max(&self) -> Vec3 {
        Vec3::from_slice(&self.0[4..])
    }

    #[inline]
    pub fn center(&self) -> Vec3 {
        (self.max() + self.min()) * 0.5
    }

    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max() - self.min()
    }

    /// Half its surface area.
    #[inline]
    pub fn area(&self) -> f32 {
        let Vec3 { x, y, z } = self.size();
        x * (y + z) + y * z
    }

    /// Whether it holds something, within range.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.0.iter().fold(true, |finite, side| finite & (side.abs() < Self::RANGE))
    }
}

impl From<Aabb> for Bounds {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min().into(), max: bounds.max().into() }
    }
}
