//! The first six dimensions of Sobol's sequence. Each number has its bits reversed, as scrambling takes it.

use crate::math::{Uint, Width};

/// For two dimensions, what each bit of the index flips. The polynomials and first numbers are Joe and Kuo's.
pub(super) const PIXEL_COLUMNS: [[u32; 32]; 2] = [columns(0b111, &[1, 3]), columns(0b1011, &[1, 3, 1])];
pub(super) const LENS_COLUMNS: [[u32; 32]; 2] = [columns(0b1101, &[1, 1, 1]), columns(0b10011, &[1, 1, 3, 3])];

const fn columns(polynomial: u32, first: &[u32]) -> [u32; 32] {
    let mut columns = [0; 32];
    let degree = first.len();
    let mut bit = 0;
    while bit < 32 {
        if bit < degree {
            columns[bit] = first[bit].reverse_bits() >> (31 - bit);
        } else {
            columns[bit] = columns[bit - degree] << degree;
            let mut back = 1;
            while back <= degree {
                columns[bit] ^= columns[bit - back] * (polynomial >> (degree - back) & 1);
                back += 1;
            }
        }
        bit += 1;
    }
    columns
}

/// The first two dimensions.
#[inline(always)]
pub(super) fn first_pair<W: Width>(index: Uint<W>) -> [Uint<W>; 2] {
    // The second matrix is Pascal's triangle modulo 2, which five shifts apply.
    let mut second = index;
    for (shift, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0xffff)] {
        second = second ^ (second >> shift & mask);
    }
    [index, second]
}

#[inline(always)]
pub(super) fn later_pair<W: Width>(mut index: Uint<W>, columns: &[[u32; 32]; 2]) -> [Uint<W>; 2] {
    let mut pair = [index.w().uint(0); 2];
    let bits = 32 - index.largest().leading_zeros() as usize;
    for (first, second) in columns[0][..bits].iter().zip(&columns[1]) {
        let is_set = (index & 1).eq(1);
        pair = [pair[0].replace(is_set, pair[0] ^ *first), pair[1].replace(is_set, pair[1] ^ *second)];
        index = index >> 1;
    }
    pair
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::baseline;
    use std::collections::HashMap;

    #[test]
    fn the_six_dimensions_are_stratified_together() {
        let mut counts = HashMap::new();
        for index in (0..4096).map(|index| baseline().uint(index)) {
            let pairs = [first_pair(index), later_pair(index, &PIXEL_COLUMNS), later_pair(index, &LENS_COLUMNS)];
            *counts.entry(pairs.map(|pair| pair.map(|number| number.lane(0) & 1))).or_insert(0) += 1;
        }
        assert_eq!(counts.into_values().collect::<Vec<_>>(), [64; 64]);
    }
}
