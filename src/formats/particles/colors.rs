//! Whether a file's colours run to 1, 255 or 65535.

use super::ColorScale;

/// One channel in so many may be wild without changing the scale.
const WILD: usize = 100;
/// Colours that stay below this share of white may be on another scale, such as percent.
const DIM: f64 = 0.4;

/// What the channels seen so far are like.
#[derive(Default)]
pub(crate) struct Channels {
    above_zero: usize,
    above_two: usize,
    above_byte: usize,
    has_fractions: bool,
    brightest: f64,
}

impl Channels {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let one = |value: f64| Self {
            above_zero: usize::from(value > 0.0),
            above_two: usize::from(value >= 2.0),
            above_byte: usize::from(value >= 256.0),
            has_fractions: value > 0.0 && value < 1.0,
            brightest: value,
        };
        values.map(one).fold(Self::default(), Self::and)
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            above_zero: self.above_zero + other.above_zero,
            above_two: self.above_two + other.above_two,
            above_byte: self.above_byte + other.above_byte,
            has_fractions: self.has_fractions | other.has_fractions,
            brightest: self.brightest.max(other.brightest),
        }
    }

    /// The likeliest scale. Channels of an integer type do not run to 1.
    pub fn scale(&self, are_integers: bool) -> ColorScale {
        let wild = (self.above_zero / WILD).max(usize::from(self.above_zero >= 6));
        let white = if !are_integers && self.above_two <= if self.has_fractions { wild } else { 0 } {
            1.0
        } else if self.above_byte <= wild {
            255.0
        } else {
            65535.0
        };
        let is_doubtful = self.brightest > 1.01 * white || white > 1.0 && self.brightest < DIM * white;
        ColorScale { white: white as f32, is_doubtful }
    }
}
