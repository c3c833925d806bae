//! The size of vector that sets the scale of arrows, in a frame and in a movie.

use crate::math::to_digits;
use serde::{Deserialize, Serialize};

/// One vector in this many may be longer than a long one.
const RARE_VECTORS: usize = 100;
/// One frame in this many may have longer ones than the scale is made for.
const RARE_FRAMES: u32 = 10;
/// Of fewer vectors than [`RARE_VECTORS`], the longest is wild if it is this many times the next.
const WILD: f64 = 20.0;

/// The size of a long vector to two digits, and in how many frames it was that, in rising order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::figure) struct Magnitudes(Vec<(f64, u32)>);

impl Magnitudes {
    /// Of one frame, from the `sizes` of those vectors that have one.
    pub fn of_frame(mut sizes: Vec<f64>) -> Self {
        let count = sizes.len();
        let mut ranked = |longer: usize| *sizes.select_nth_unstable_by(count - 1 - longer, f64::total_cmp).1;
        let long = match count {
            0 => return Self::default(),
            3..RARE_VECTORS if ranked(0) > WILD * ranked(1) => ranked(1),
            _ => ranked(count / RARE_VECTORS),
        };
        Self(vec![(to_digits(long, 2), 1)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the frames of `other`.
    pub fn widen(&mut self, other: &Self) {
        for &(size, frames) in &other.0 {
            match self.0.binary_search_by(|own| own.0.total_cmp(&size)) {
                Ok(at) => self.0[at].1 += frames,
                Err(at) => self.0.insert(at, (size, frames)),
            }
        }
    }

    /// The size of a long vector in all but the most violent frames.
    pub fn long(&self) -> Option<f64> {
        let mut left_out = self.0.iter().map(|&(_, frames)| frames).sum::<u32>() / RARE_FRAMES;
        let is_rare = |&&(_, frames): &&(f64, u32)| left_out.checked_sub(frames).map(|left| left_out = left).is_some();
        self.0.iter().rev().skip_while(is_rare).map(|&(size, _)| size).next()
    }
}
