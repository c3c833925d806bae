//! Elementary functions as series in lanes, since those of the system differ between machines.

use super::{Float, Vector, Width};
use crate::math::shared;
use std::f32::consts::{LN_2, LOG2_E, SQRT_2, TAU};

impl<W: Width> Float<W> {
    /// The polynomial whose coefficients, highest power first, are given.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = self.w().splat(coefficients[0]);
        for coefficient in &coefficients[1..] {
            sum = sum.mul_add(self, *coefficient);
        }
        sum
    }

    /// The nearest whole number, and the same in the low bits of the second value. Good below 2²².
    #[inline(always)]
    fn round(self) -> (Self, super::Uint<W>) {
        const SHIFT: f32 = 12_582_912.0;
        let shifted = self + SHIFT;
        (shifted - SHIFT, shifted.bits())
    }

    /// The linear value of an sRGB code from 0 to 255, to a few millionths of it. White is exactly 1.
    #[inline(always)]
    pub fn decode_srgb(self) -> Self {
        shared!(W, {
            let base = (self - 255.0).mul_add(1.0 / (255.0 * 1.055), 1.0);
            // A minimax fit to the power 0.4, which is far smoother as a function of the root.
            let fit = [
                0.146_199_29,
                0.250_639_35,
                0.210_953_12,
                0.060_948_823,
                0.047_989_95,
                -0.078_475_15,
                0.800_049_3,
                1.0,
            ];
            self.gt(10.0).select(base.squared() * (base.sqrt() - 1.0).polynomial(fit), self * (1.0 / (255.0 * 12.92)))
        })
    }

    /// The sine and cosine of an angle in whole turns.
    #[inline(always)]
    pub fn sin_cos_turns(self) -> (Self, Self) {
        shared!(W, {
            let (quarters, quadrant) = (self * 4.0).round();
            let angle = quarters.mul_add(-0.25, self) * TAU;
            let square = angle.squared();
            let sin = angle * square.polynomial([1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0]);
            let cos = square.polynomial([1.0 / 40320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0]);
            let even = (quadrant & 1).eq(0);
            let sin_sign = (quadrant & 2) << 30;
            let cos_sign = ((quadrant + 1) & 2) << 30;
            ((even.select(sin, cos).bits() ^ sin_sign).as_float(), (even.select(cos, sin).bits() ^ cos_sign).as_float())
        })
    }

    /// The angle of the point (`x`, `self`) in whole turns, from -1/2 to 1/2.
    #[inline(always)]
    pub fn atan2_turns(self, x: Self) -> Self {
        shared!(W, {
            let low = self.abs().min(x.abs());
            let high = self.abs().max(x.abs()).max(f32::MIN_POSITIVE);
            // Past tan(π/8), measure from the diagonal, where the series converges quickly again.
            let steep = low.gt(high * (SQRT_2 - 1.0));
            let slope = steep.select(low - high, low) / steep.select(low + high, high);
            let series = [-1.0 / 15.0, 1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 1.0 / 5.0, -1.0 / 3.0, 1.0];
            let angle = (slope * slope.squared().polynomial(series)).mul_add(1.0 / TAU, x.w().splat(0.125).only(steep));
            let angle = angle.replace(self.abs().gt(x.abs()), 0.25 - angle);
            angle.replace(x.lt(0.0), 0.5 - angle).copysign(self)
        })
    }

    /// `e` to this power; 0 below -87.
    #[inline(always)]
    pub fn exp(self) -> Self {
        shared!(W, {
            let (whole, exponent) = (self.clamp(-87.0, 87.0) * LOG2_E).round();
            let rest = whole.mul_add(-LN_2, self.clamp(-87.0, 87.0));
            let series = rest.polynomial([1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
            (series * ((exponent + 127) << 23).as_float()).only(self.ge(-87.0))
        })
    }

    /// The natural logarithm of a positive, normal number.
    #[inline(always)]
    pub fn ln(self) -> Self {
        shared!(W, {
            // Split off a power of two so that the rest lies between √½ and √2.
            let biased = (self.bits() + (1f32.to_bits() - (SQRT_2 / 2.0).to_bits())) >> 23;
            let rest = (self.bits() - ((biased - 127) << 23)).as_float();
            let ratio = (rest - 1.0) / (rest + 1.0);
            let series = ratio * ratio.squared().polynomial([2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
            (biased - 127).to_float().mul_add(LN_2, series)
        })
    }
}

impl<W: Width> Vector<W> {
    #[inline(always)]
    pub fn exp(self) -> Self {
        Self::new(self.x.exp(), self.y.exp(), self.z.exp())
    }

    /// The angle from +y, as a share of half a turn.
    #[inline(always)]
    pub fn colatitude(self) -> Float<W> {
        self.x.mul_add(self.x, self.z.squared()).sqrt().atan2_turns(self.y) * 2.0
    }
}

/// A uniform point of the unit disc, from two uniform numbers.
#[inline(always)]
pub fn disc_point<W: Width>([area, turn]: [Float<W>; 2]) -> (Float<W>, Float<W>) {
    let radius = area.sqrt();
    let (sin, cos) = turn.sin_cos_turns();
    (radius * cos, radius * sin)
}

/// A uniform point of the unit sphere's cap from z = 1 down to `1 - height`, from two uniform numbers.
#[inline(always)]
pub fn sphere_point<W: Width>([area, turn]: [Float<W>; 2], height: Float<W>) -> Vector<W> {
    shared!(W, {
        // Working with the drop from the pole keeps a narrow cap precise.
        let drop = area * height;
        let (x, y) = disc_point([drop * (2.0 - drop), turn]);
        Vector::new(x, y, 1.0 - drop)
    })
}

#[cfg(test)]
mod tests {
    use crate::math::{Width, baseline};
    use std::f64::consts::TAU;

    #[test]
    fn series_agree_with_f64() {
        let w = baseline();
        for step in -2000..=2000 {
            let x = step as f32 * 0.001_37;
            let lanes = w.splat(x);
            let exact = f64::from(x);
            let close =
                |found: f32, exact: f64, bound: f64| assert!((f64::from(found) - exact).abs() <= bound, "at {x}");
            let (sin, cos) = lanes.sin_cos_turns();
            close(sin.lane(0), (exact * TAU).sin(), 2e-7);
            close(cos.lane(0), (exact * TAU).cos(), 2e-7);
            close(lanes.exp().lane(0), exact.exp(), 4e-7 * exact.exp());
            close(lanes.exp().ln().lane(0), exact, 6e-7);
            for other in [-1.0, 0.0, 0.3] {
                close(lanes.atan2_turns(w.splat(other)).lane(0), exact.atan2(other.into()) / TAU, 1e-7);
            }
        }
        assert_eq!(w.splat(f32::NEG_INFINITY).exp().lane(0), 0.0);
    }

    #[test]
    fn every_srgb_code_decodes_as_the_standard_says() {
        let decoded = |code: u8| f64::from(baseline().splat(code.into()).decode_srgb().lane(0));
        for code in 0..=255 {
            let encoded = f64::from(code) / 255.0;
            let exact = if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
            assert!((decoded(code) - exact).abs() <= 4e-6 * exact, "{code}");
        }
        assert_eq!(decoded(255), 1.0);
    }
}
