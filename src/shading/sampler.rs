//! The random numbers of a sample. They depend on the seed, the pixel, the sample's index and their use alone.
//!
//! Pairs are Sobol points, shuffled and scrambled as in Burley, "Practical Hash-based Owen Scrambling".

use super::sobol::{LENS_COLUMNS, PIXEL_COLUMNS, first_pair, later_pair};
use crate::math::shared;
use crate::math::{Float, Mask, Uint, Width};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// What a number is used for. Each use at each bounce is independent of all others.
#[derive(Clone, Copy)]
pub(crate) enum Dimension {
    Pixel,
    Lens,
    Time,
    Direction,
    Lobe,
    Roulette,
    /// A point on the light source with this number.
    Light(u32),
    /// A stretch of the way down the light tree.
    LightChoice(u32),
    /// A shape of the instance that the light tree picked.
    LightMember,
    /// Passing through cut-outs, for the shadow ray to this light source or for the path itself.
    Opacity(Option<u32>),
    /// The free path in the volume with this number.
    FreePath(u32),
    /// Which translucent parts the path meets.
    Translucency,
}

/// Reseeds a worker's `generator` for a pixel, and draws the key of all that pixel's samples.
#[inline]
pub(crate) fn pixel_key(generator: &mut Pcg64Mcg, seed: u64, x: u32, y: u32) -> u32 {
    let place = (u64::from(y) << 32 | u64::from(x)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let state = u128::from(seed.wrapping_mul(0xd134_2543_de82_ef95)) << 64 ^ u128::from(place) << 32 ^ 0x2545_f491;
    *generator = Pcg64Mcg::from_seed(state.to_le_bytes());
    generator.next_u32()
}

/// The sample in each lane, at one bounce.
#[derive(Clone, Copy)]
pub(crate) struct Sampler<W: Width> {
    pub key: Uint<W>,
    /// The sample's index in its pixel, with its bits reversed.
    pub reversed_index: Uint<W>,
    pub bounce: u32,
}

impl<W: Width> Sampler<W> {
    /// Two numbers in `0..1` that are stratified, together, over the samples of a pixel.
    #[inline(always)]
    pub fn pair(self, dimension: Dimension) -> [Float<W>; 2] {
        shared!(W, {
            let seed = self.seed(dimension);
            // The pairs that matter most are six dimensions of one sequence, and so are stratified together too.
            // Every other pair is the first two dimensions, in an order of its own.
            let [first, second] = match (dimension, self.bounce) {
                (Dimension::Direction, 1) => first_pair(self.reversed_index.reverse_bits()),
                (Dimension::Pixel, _) => later_pair(self.reversed_index.reverse_bits(), &PIXEL_COLUMNS),
                (Dimension::Lens, _) => later_pair(self.reversed_index.reverse_bits(), &LENS_COLUMNS),
                _ => first_pair(scramble(self.reversed_index, seed).reverse_bits()),
            };
            let x = scramble(first, mix(seed ^ 0x9c8f_2d3b));
            let y = scramble(second, mix(seed ^ 0x6c50_b47d));
            [unit(x.reverse_bits()), unit(y.reverse_bits())]
        })
    }

    /// One number in `0..1`, stratified over the samples of a pixel.
    #[inline(always)]
    pub fn single(self, dimension: Dimension) -> Float<W> {
        self.pair(dimension)[0]
    }

    /// Holds for one of each two samples in a row. Both halves stay well spread over the pixel and the first bounce.
    #[inline(always)]
    pub fn coin(self, dimension: Dimension) -> Mask<W> {
        /// Of all sums of an index's first eight bits, this one has least to do with the leading digits of those points.
        const SUMMED: u32 = 0b1011_0101;
        let mut sum = self.reversed_index.reverse_bits() & SUMMED;
        for shift in [4, 2, 1] {
            sum = sum ^ sum >> shift;
        }
        ((sum ^ self.seed(dimension)) & 1).eq(1)
    }

    /// Random bits that are not stratified.
    #[inline(always)]
    pub fn bits(self, dimension: Dimension) -> Uint<W> {
        mix(self.seed(dimension) ^ self.reversed_index)
    }

    #[inline(always)]
    fn seed(self, dimension: Dimension) -> Uint<W> {
        let (kind, number): (u32, u32) = match dimension {
            Dimension::Pixel => (0, 0),
            Dimension::Lens => (1, 0),
            Dimension::Time => (2, 0),
            Dimension::Direction => (3, 0),
            Dimension::Lobe => (4, 0),
            Dimension::Roulette => (5, 0),
            Dimension::Light(source) => (6, source),
            Dimension::LightChoice(stretch) => (7, stretch),
            Dimension::Opacity(source) => (8, source.map_or(0, |source| source + 1)),
            Dimension::FreePath(volume) => (9, volume),
            Dimension::LightMember => (10, 0),
            Dimension::Translucency => (11, 0),
        };
        mix(self.key
            + (self.bounce * 16 + kind).wrapping_mul(0x9e37_79b9).wrapping_add(number.wrapping_mul(0x7f4a_7c15)))
    }
}

/// A number in `0..1` for each `subject`, from random `bits`.
#[inline(always)]
pub(crate) fn hashed<W: Width>(bits: Uint<W>, subject: Uint<W>) -> Float<W> {
    unit(mix(bits + mix(subject)))
}

/// Takes the second of two things with the chance `second`, and stretches `random` to be used again.
#[inline(always)]
pub(super) fn choose<W: Width>(random: &mut Float<W>, second: Float<W>) -> Mask<W> {
    shared!(W, {
        let first = 1.0 - second;
        let taken = random.ge(first);
        *random = ((*random - first.only(taken)) / taken.select(second, first)).clamp(0.0, 1.0 - f32::EPSILON / 2.0);
        taken
    })
}

/// Flips each bit by a hash of the bits below it. The constants are Vegdahl's.
#[inline(always)]
fn scramble<W: Width>(bits: Uint<W>, seed: Uint<W>) -> Uint<W> {
    let bits = ((bits ^ (bits * 0x3d20_adea)) + seed) * (seed >> 16 | 1);
    let bits = bits ^ (bits * 0x0552_6c56);
    bits ^ (bits * 0x53a2_2864)
}

/// A hash in which every bit depends on every other. The constants are Wellons's.
#[inline(always)]
pub(super) fn mix<W: Width>(bits: Uint<W>) -> Uint<W> {
    shared!(W, {
        let bits = (bits ^ bits >> 16) * 0x7feb_352d;
        let bits = (bits ^ bits >> 15) * 0x846c_a68b;
        bits ^ bits >> 16
    })
}

#[inline(always)]
fn unit<W: Width>(bits: Uint<W>) -> Float<W> {
    (bits >> 8).to_float() * (1.0 / 16_777_216.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::baseline;
    use std::collections::HashSet;

    #[test]
    fn the_first_sample_is_uniform_over_pixels() {
        let w = baseline();
        let mut counts = [0.0; 256];
        for key in 0..1 << 16 {
            let sampler = Sampler { key: w.uint(key), reversed_index: w.uint(0), bounce: 0 };
            let [x, y] = sampler.pair(Dimension::Pixel).map(|number| (number.lane(0) * 16.0) as usize);
            counts[16 * y + x] += 1.0;
        }
        crate::shading::harness::chi_square(&counts, &[256.0; 256]);
    }

    #[test]
    fn pixels_have_distinct_keys_under_any_seed() {
        let generator = &mut Pcg64Mcg::new(0);
        for seed in [0, 1, 3139, 2_242_583_619, u64::MAX] {
            let keys: HashSet<_> = (0..4000).map(|at| pixel_key(generator, seed, at % 4, at / 4)).collect();
            assert_eq!(keys.len(), 4000);
        }
    }

    #[test]
    fn any_power_of_two_of_pairs_fills_every_grid_once() {
        let w = baseline();
        for key in [0, 1, 0xdead_beef] {
            let point = |index: u32| {
                let sampler = Sampler { key: w.uint(key), reversed_index: w.uint(index.reverse_bits()), bounce: 2 };
                sampler.pair(Dimension::Direction).map(|number| number.lane(0))
            };
            for columns in [1, 2, 4, 8, 16, 32, 64] {
                let cell = |[x, y]: [f32; 2]| ((x * columns as f32) as u32, (y * (64 / columns) as f32) as u32);
                assert_eq!((64..128).map(point).map(cell).collect::<HashSet<_>>().len(), 64);
            }
        }
    }
}
