//! How many lanes run together, and the few operations that `fearless_simd` lacks.

use super::{At, Float, Kernel, Mask, Uint, WAVE};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, prelude::*, u32x8};

/// The most lanes that any [`Width`] has.
pub const MAX_LANES: usize = 16;

/// One field of eight shapes or boxes: two `f32x4`, paired.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [f32; 8]);

/// An instruction set.
pub trait Isa: Simd {
    /// Whether a fused multiply-add is one instruction.
    const FUSES: bool = true;

    /// Runs `work` in the function that `K` has for this instruction set. A baseline needs none.
    #[inline(always)]
    fn enter<K: Kernel>(self, work: impl FnOnce()) {
        self.vectorize(work);
    }

    /// Starts loading a line into the cache, where the instruction set has a way to ask.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// The even lanes and the odd lanes of the low halves of the two, beside those of the high halves.
    #[inline(always)]
    fn deinterleave_halves(first: f32x8<Self>, second: f32x8<Self>) -> (f32x8<Self>, f32x8<Self>) {
        let (first, second) = (first.split(), second.split());
        let low = first.0.deinterleave(second.0);
        let high = first.1.deinterleave(second.1);
        (low.0.combine(high.0), low.1.combine(high.1))
    }

    /// Lane `i` of the result is lane `order[i] % 8` of `values`.
    #[inline(always)]
    fn permute(values: u32x8<Self>, order: u32x8<Self>) -> u32x8<Self> {
        values.swizzle_dyn(((order & 7) * 0x0404_0404 + 0x0302_0100).to_bytes())
    }

    /// As [`Uint::compress`].
    #[inline(always)]
    fn compress(values: u32x8<Self>, keep: mask32x8<Self>) -> u32x8<Self> {
        values.compress(keep)
    }
}

/// A number of lanes on an instruction set. A value of this type proves that the CPU has that set.
pub trait Width: Copy + Send + Sync + 'static {
    type Isa: Isa;
    type F: SimdFloat<Self::Isa, Element = f32, Mask = Self::M, Bits = Self::U> + SimdCvtFloat<Self::I>;
    type U: SimdInt<Self::Isa, Element = u32, Mask = Self::M, Signed = Self::I>;
    type I: SimdInt<Self::Isa, Element = i32, Mask = Self::M, Unsigned = Self::U> + SimdCvtTruncate<Self::F>;
    type M: SimdMask<Self::Isa> + Select<Self::F> + Select<Self::U>;
    const LANES: usize;

    fn new(isa: Self::Isa) -> Self;
    fn isa(self) -> Self::Isa;

    /// Four vectors from a row of four numbers for each lane.
    fn transpose(self, row: impl Fn(usize) -> [f32; 4]) -> [Float<Self>; 4];

    /// Eight vectors from a row of eight numbers for each lane.
    fn transpose_eights<'a>(self, row: impl Fn(usize) -> &'a [f32; 8]) -> [Float<Self>; 8];

    /// Entry `index % 16` of two rows.
    fn look_up(self, rows: [&Row; 2], index: Uint<Self>) -> Float<Self>;

    /// As [`Uint::compress`].
    #[inline(always)]
    fn compress(values: Self::U, keep: Self::M) -> Self::U {
        values.compress(keep)
    }

    /// The width at which one ray meets the eight shapes of a leaf.
    #[inline(always)]
    fn eight(self) -> Eight<Self::Isa> {
        Eight(self.isa())
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Float<Self> {
        Float(Self::F::splat(self.isa(), value))
    }

    #[inline(always)]
    fn uint(self, value: u32) -> Uint<Self> {
        Uint(Self::U::splat(self.isa(), value))
    }

    #[inline(always)]
    fn mask(self, value: bool) -> Mask<Self> {
        Mask(Self::M::splat(self.isa(), value))
    }

    /// 0, 1, 2 and so on.
    #[inline(always)]
    fn lane_numbers(self) -> Uint<Self> {
        Uint::load(self, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }

    /// The lanes that start at entry `index` of a column.
    #[inline(always)]
    fn at(self, index: usize) -> At<Self> {
        At { w: self, index: index.min(WAVE) }
    }

    /// The groups of lanes that cover the first `length` entries of a column.
    #[inline(always)]
    fn groups(self, length: usize) -> impl Iterator<Item = At<Self>> {
        (0..length.min(WAVE).div_ceil(Self::LANES)).map(move |group| self.at(group * Self::LANES))
    }
}

/// Eight lanes: one register with AVX2, and two `f32x4` with NEON and SSE.
#[derive(Clone, Copy)]
pub struct Eight<S>(S);

impl<S: Isa> Width for Eight<S> {
    type Isa = S;
    type F = f32x8<S>;
    type U = u32x8<S>;
    type I = i32x8<S>;
    type M = mask32x8<S>;
    const LANES: usize = 8;

    #[inline(always)]
    fn new(isa: S) -> Self {
        Self(isa)
    }

    #[inline(always)]
    fn isa(self) -> S {
        self.0
    }

    #[inline(always)]
    fn transpose(self, row: impl Fn(usize) -> [f32; 4]) -> [Float<Self>; 4] {
        let mut parts = [self.splat(0.0).0; 4];
        for (lane, part) in parts.iter_mut().enumerate() {
            *part = self.join(row(lane), row(lane + 4));
        }
        // Shuffles are cheapest within the halves.
        let [a, b, c, d] = deal(parts, S::deinterleave_halves);
        [Float(a), Float(b), Float(c), Float(d)]
    }

    #[inline(always)]
    fn transpose_eights<'a>(self, row: impl Fn(usize) -> &'a [f32; 8]) -> [Float<Self>; 8] {
        let [a, b, c, d] = self.transpose(
            #[inline(always)]
            |lane| row(lane).as_chunks().0[0],
        );
        let [e, f, g, h] = self.transpose(
            #[inline(always)]
            |lane| row(lane).as_chunks().0[1],
        );
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn look_up(self, [low, high]: [&Row; 2], index: Uint<Self>) -> Float<Self> {
        let low = self.row(low).bits().permute(index);
        let high = self.row(high).bits().permute(index);
        (index & 8).eq(0).select(low, high).as_float()
    }

    #[inline(always)]
    fn compress(values: u32x8<S>, keep: mask32x8<S>) -> u32x8<S> {
        S::compress(values, keep)
    }
}

/// Deals the numbers of `parts` out in turn, like cards.
#[inline(always)]
fn deal<F: Copy, const N: usize>(mut parts: [F; N], deinterleave: impl Fn(F, F) -> (F, F)) -> [F; N] {
    for _ in 0..N.ilog2() {
        let before = parts;
        for pair in 0..N / 2 {
            (parts[pair], parts[pair + N / 2]) = deinterleave(before[2 * pair], before[2 * pair + 1]);
        }
    }
    parts
}

impl<S: Isa> Eight<S> {
    #[inline(always)]
    fn join(self, low: [f32; 4], high: [f32; 4]) -> f32x8<S> {
        f32x4::load_array(self.0, low).combine(f32x4::load_array(self.0, high))
    }

    #[inline(always)]
    pub fn row(self, row: &Row) -> Float<Self> {
        Float::load(self, &row.0)
    }
}

impl<S: Isa> Uint<Eight<S>> {
    /// Lane `i` of the result is lane `order[i] % 8`.
    #[inline(always)]
    pub fn permute(self, order: Self) -> Self {
        Self(S::permute(self.0, order.0))
    }

    /// The lanes in rising order, by a bitonic network.
    #[inline(always)]
    pub fn sorted(mut self) -> Self {
        let lanes = self.w().lane_numbers();
        for (partner, higher) in [(1, 1), (3, 2), (1, 1), (7, 4), (2, 2), (1, 1)] {
            let other = self.permute(lanes ^ partner);
            self = (lanes & higher).eq(0).select(self.min(other), self.max(other));
        }
        self
    }
}

#[cfg(target_arch = "aarch64")]
impl Isa for fearless_simd::Neon {}

#[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
impl Isa for fearless_simd::Fallback {}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use super::*;
    use fearless_simd::{Avx2, Avx512, Sse2, f32x16, i32x16, kernel, mask32x16, u32x16};
    use std::arch::x86_64::{
        __m256, __m256i, __m512i, _MM_HINT_T0, _mm_prefetch, _mm256_permutevar8x32_epi32, _mm256_shuffle_ps,
        _mm512_permutexvar_epi32,
    };

    impl Isa for Sse2 {
        const FUSES: bool = false;
    }

    impl Isa for Avx2 {
        #[inline(always)]
        fn enter<K: Kernel>(self, work: impl FnOnce()) {
            K::avx2(self, work);
        }

        #[inline(always)]
        fn prefetch(self, address: *const u8) {
            prefetch_line(self, address.cast());
        }

        #[inline(always)]
        fn permute(values: u32x8<Self>, order: u32x8<Self>) -> u32x8<Self> {
            permute_8(values.simd, values.into(), order.into()).simd_into(values.simd)
        }

        #[inline(always)]
        fn deinterleave_halves(first: f32x8<Self>, second: f32x8<Self>) -> (f32x8<Self>, f32x8<Self>) {
            let [even, odd] = shuffle_halves(first.simd, first.into(), second.into());
            (even.simd_into(first.simd), odd.simd_into(first.simd))
        }

        /// The library's own also clears the other lanes, which no caller needs.
        #[inline(always)]
        fn compress(values: u32x8<Self>, keep: mask32x8<Self>) -> u32x8<Self> {
            let order = KEPT_LANES.0[keep.to_bitmask() as usize % 256];
            Self::permute(values, u32x8::load_array(values.simd, order))
        }
    }

    /// For each mask of eight lanes, the numbers of those that it keeps.
    #[repr(align(32))]
    struct KeptLanes([[u32; 8]; 256]);

    const KEPT_LANES: &KeptLanes = &{
        let mut table = [[0; 8]; 256];
        let mut entry = 0;
        while entry < 256 * 8 {
            let (mask, lane) = (entry / 8, entry % 8);
            // The next lane that is kept overwrites one that is not.
            table[mask][(mask & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
            entry += 1;
        }
        KeptLanes(table)
    };

    #[inline(always)]
    fn narrowed(isa: Avx512) -> Avx2 {
        isa.level().as_avx2().expect("AVX-512 includes AVX2")
    }

    impl Isa for Avx512 {
        #[inline(always)]
        fn enter<K: Kernel>(self, work: impl FnOnce()) {
            K::avx512(self, work);
        }

        #[inline(always)]
        fn prefetch(self, address: *const u8) {
            narrowed(self).prefetch(address);
        }

        #[inline(always)]
        fn permute(values: u32x8<Self>, order: u32x8<Self>) -> u32x8<Self> {
            permute_8(narrowed(values.simd), values.into(), order.into()).simd_into(values.simd)
        }
    }

    kernel!(
        #[inline(always)]
        fn permute_8(_avx2: Avx2, values: __m256i, order: __m256i) -> __m256i {
            _mm256_permutevar8x32_epi32(values, order)
        }
    );

    kernel!(
        #[inline(always)]
        fn shuffle_halves(_avx2: Avx2, first: __m256, second: __m256) -> [__m256; 2] {
            [_mm256_shuffle_ps::<0x88>(first, second), _mm256_shuffle_ps::<0xdd>(first, second)]
        }
    );

    kernel!(
        #[inline(always)]
        fn permute_16(_avx512: Avx512, values: __m512i, order: __m512i) -> __m512i {
            _mm512_permutexvar_epi32(order, values)
        }
    );

    kernel!(
        #[inline(always)]
        fn prefetch_line(_avx2: Avx2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );

    /// Sixteen lanes, for rays with AVX-512.
    #[derive(Clone, Copy)]
    pub struct Sixteen(Avx512);

    impl Width for Sixteen {
        type Isa = Avx512;
        type F = f32x16<Avx512>;
        type U = u32x16<Avx512>;
        type I = i32x16<Avx512>;
        type M = mask32x16<Avx512>;
        const LANES: usize = 16;

        #[inline(always)]
        fn new(isa: Avx512) -> Self {
            Self(isa)
        }

        #[inline(always)]
        fn isa(self) -> Avx512 {
            self.0
        }

        #[inline(always)]
        fn transpose(self, row: impl Fn(usize) -> [f32; 4]) -> [Float<Self>; 4] {
            let eight = self.eight();
            let mut parts = [self.splat(0.0).0; 4];
            for (lane, part) in (0..).step_by(4).zip(&mut parts) {
                *part = eight.join(row(lane), row(lane + 1)).combine(eight.join(row(lane + 2), row(lane + 3)));
            }
            deal(parts, f32x16::deinterleave).map(Float)
        }

        #[inline(always)]
        fn transpose_eights<'a>(self, row: impl Fn(usize) -> &'a [f32; 8]) -> [Float<Self>; 8] {
            let eight = self.eight();
            let mut parts = [self.splat(0.0).0; 8];
            for (pair, part) in parts.iter_mut().enumerate() {
                *part = Float::load(eight, row(2 * pair)).0.combine(Float::load(eight, row(2 * pair + 1)).0);
            }
            deal(parts, f32x16::deinterleave).map(Float)
        }

        #[inline(always)]
        fn look_up(self, [low, high]: [&Row; 2], index: Uint<Self>) -> Float<Self> {
            let table = self.eight().row(low).0.combine(self.eight().row(high).0).to_bits();
            Uint::<Self>(permute_16(self.0, table.into(), index.0.into()).simd_into(self.0)).as_float()
        }
    }
}
