//! Points, directions and colours in lanes.

use super::{
    Float, Mask, Width,
    lanes::{Choice, operators},
};
use crate::math::shared;
use std::ops::{Add, Mul, Neg, Sub};

/// A point, a direction or a colour in each lane.
#[derive(Clone, Copy)]
pub struct Vector<W: Width> {
    pub x: Float<W>,
    pub y: Float<W>,
    pub z: Float<W>,
}

/// Three perpendicular unit vectors.
#[derive(Clone, Copy)]
pub struct Basis<W: Width> {
    tangent: Vector<W>,
    bitangent: Vector<W>,
    pub normal: Vector<W>,
}

operators! {
    Add<Vector<W>> for Vector<W> => Vector<W>: fn add(a, b) { shared!(W, Vector::new(a.x + b.x, a.y + b.y, a.z + b.z)) }
    Sub<Vector<W>> for Vector<W> => Vector<W>: fn sub(a, b) { shared!(W, Vector::new(a.x - b.x, a.y - b.y, a.z - b.z)) }
    Mul<Vector<W>> for Vector<W> => Vector<W>: fn mul(a, b) { shared!(W, Vector::new(a.x * b.x, a.y * b.y, a.z * b.z)) }
    Mul<Float<W>> for Vector<W> => Vector<W>: fn mul(a, b) { a * Vector::all(b) }
    Mul<f32> for Vector<W> => Vector<W>: fn mul(a, b) { a * a.x.w().splat(b) }
}

impl<W: Width> Neg for Vector<W> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<W: Width> Choice<W> for Vector<W> {
    #[inline(always)]
    fn choose(mask: Mask<W>, yes: Self, no: Self) -> Self {
        shared!(W, Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y), mask.select(yes.z, no.z)))
    }
}

impl<W: Width> Vector<W> {
    #[inline(always)]
    pub fn new(x: Float<W>, y: Float<W>, z: Float<W>) -> Self {
        Self { x, y, z }
    }

    /// `value` in all three components.
    #[inline(always)]
    pub fn all(value: Float<W>) -> Self {
        Self::new(value, value, value)
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(w: W, value: glam::Vec3) -> Self {
        Self::new(w.splat(value.x), w.splat(value.y), w.splat(value.z))
    }

    /// A gathered row as a vector and its fourth number.
    #[inline(always)]
    pub fn from_row([x, y, z, fourth]: [Float<W>; 4]) -> (Self, Float<W>) {
        (Self::new(x, y, z), fourth)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Float<W> {
        shared!(W, self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z)))
    }

    /// `self · other + term`.
    #[inline(always)]
    pub fn dot_add(self, other: Self, term: Float<W>) -> Float<W> {
        shared!(W, self.x.mul_add(other.x, self.y.mul_add(other.y, self.z.mul_add(other.z, term))))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        shared!(
            W,
            Self::new(
                self.y.mul_add(other.z, -(self.z * other.y)),
                self.z.mul_add(other.x, -(self.x * other.z)),
                self.x.mul_add(other.y, -(self.y * other.x)),
            )
        )
    }

    /// As [`Self::cross`], but right to a rounding or two even if the two are nearly parallel.
    #[inline(always)]
    pub fn precise_cross(self, other: Self) -> Self {
        shared!(W, {
            let ahead = Self::new(self.z, self.x, self.y);
            let behind = Self::new(other.y, other.z, other.x);
            let product = ahead * behind;
            // A fused multiply-add gives exactly what rounding took from each product.
            let lost = Self::new(
                ahead.x.mul_add(behind.x, -product.x),
                ahead.y.mul_add(behind.y, -product.y),
                ahead.z.mul_add(behind.z, -product.z),
            );
            self.cross(other) - lost
        })
    }

    /// `self + direction * distance`.
    #[inline(always)]
    pub fn along(self, direction: Self, distance: Float<W>) -> Self {
        shared!(W, {
            let Self { x, y, z } = direction;
            Self::new(x.mul_add(distance, self.x), y.mul_add(distance, self.y), z.mul_add(distance, self.z))
        })
    }

    /// From `self` at 0 to `other` at 1.
    #[inline(always)]
    pub fn lerp(self, other: Self, share: Float<W>) -> Self {
        self.along(other - self, share)
    }

    #[inline(always)]
    pub fn length_squared(self) -> Float<W> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Float<W> {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        shared!(W, self * (1.0 / self.length()))
    }

    /// Takes the rounding errors out of a vector that is nearly of unit length, by a step of Newton's method.
    #[inline(always)]
    pub fn renormalized(self) -> Self {
        self * self.length_squared().mul_add(-0.5, 1.5)
    }

    /// This direction after a mirror with the unit `normal`.
    #[inline(always)]
    pub fn reflected(self, normal: Self) -> Self {
        self.along(normal, self.dot(normal) * -2.0)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        shared!(W, Self::new(self.x.abs(), self.y.abs(), self.z.abs()))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        shared!(W, Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z)))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        shared!(W, Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z)))
    }

    #[inline(always)]
    pub fn max_component(self) -> Float<W> {
        shared!(W, self.x.max(self.y).max(self.z))
    }

    #[inline(always)]
    pub fn min_component(self) -> Float<W> {
        shared!(W, self.x.min(self.y).min(self.z))
    }

    /// `1 / self`, with a large finite number in place of infinity.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        shared!(W, {
            let Self { x, y, z } = self.abs().max(Self::all(self.x.w().splat(1e-18)));
            Self::new(1.0 / x.copysign(self.x), 1.0 / y.copysign(self.y), 1.0 / z.copysign(self.z))
        })
    }

    /// Zero outside `mask`.
    #[inline(always)]
    pub fn only(self, mask: Mask<W>) -> Self {
        shared!(W, Self::new(self.x.only(mask), self.y.only(mask), self.z.only(mask)))
    }

    /// The opposite vector in the lanes of `mask`.
    #[inline(always)]
    pub fn flipped(self, mask: Mask<W>) -> Self {
        mask.select(-self, self)
    }

    /// The product with a matrix.
    #[inline(always)]
    pub fn transformed(self, matrix: &glam::Mat3) -> Self {
        shared!(W, {
            let w = self.x.w();
            let x = Self::splat(w, matrix.x_axis);
            let y = Self::splat(w, matrix.y_axis);
            let z = Self::splat(w, matrix.z_axis);
            (x * self.x).along(y, self.y).along(z, self.z)
        })
    }
}

impl<W: Width> Basis<W> {
    /// A basis whose z is the unit `normal`, after Duff and others, "Building an Orthonormal Basis, Revisited".
    #[inline(always)]
    pub fn around(normal: Vector<W>) -> Self {
        shared!(W, {
            let Vector { x, y, z } = normal;
            let sign = z.w().splat(1.0).copysign(z);
            let scale = -1.0 / (sign + z);
            let mixed = x * y * scale;
            let signed_x = sign * x;
            let tangent = Vector::new((signed_x * x).mul_add(scale, 1.0), sign * mixed, -signed_x);
            Self { tangent, bitangent: Vector::new(mixed, (y * y).mul_add(scale, sign), -y), normal }
        })
    }

    #[inline(always)]
    pub fn to_world(self, local: Vector<W>) -> Vector<W> {
        shared!(W, (self.tangent * local.x).along(self.bitangent, local.y).along(self.normal, local.z))
    }

    #[inline(always)]
    pub fn to_local(self, world: Vector<W>) -> Vector<W> {
        shared!(W, Vector::new(self.tangent.dot(world), self.bitangent.dot(world), self.normal.dot(world)))
    }
}
