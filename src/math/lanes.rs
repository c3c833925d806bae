//! Numbers and truth values in lanes, with the operators of their scalars.

use super::{Width, width::Isa};
use crate::math::shared;
use fearless_simd::prelude::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

/// An f32 in each lane.
#[derive(Clone, Copy)]
pub struct Float<W: Width>(pub(super) W::F);

/// A u32 in each lane. Arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Uint<W: Width>(pub(super) W::U);

/// A bool in each lane.
#[derive(Clone, Copy)]
pub struct Mask<W: Width>(pub(super) W::M);

/// Lanes of `T`, or one scalar that stands for the same value in every lane.
pub trait Operand<W: Width, T>: Copy {
    fn lanes(self, w: W) -> T;
}

/// What a mask can choose between, lane by lane.
pub trait Choice<W: Width>: Copy {
    fn choose(mask: Mask<W>, yes: Self, no: Self) -> Self;
}

macro_rules! number {
    ($Lanes:ident, $Raw:ident, $scalar:ty, $splat:ident, [$($Op:ident $op:ident),*]) => {
        impl<W: Width> Operand<W, $Lanes<W>> for $Lanes<W> {
            #[inline(always)]
            fn lanes(self, _: W) -> Self {
                self
            }
        }

        impl<W: Width> Operand<W, $Lanes<W>> for $scalar {
            #[inline(always)]
            fn lanes(self, w: W) -> $Lanes<W> {
                w.$splat(self)
            }
        }

        impl<W: Width> Choice<W> for $Lanes<W> {
            #[inline(always)]
            fn choose(mask: Mask<W>, yes: Self, no: Self) -> Self {
                Self(mask.0.select(yes.0, no.0))
            }
        }

        $(impl<W: Width, R: Operand<W, Self>> $Op<R> for $Lanes<W> {
            type Output = Self;
            #[inline(always)]
            fn $op(self, other: R) -> Self {
                Self($Op::$op(self.0, other.lanes(self.w()).0))
            }
        })*

        impl<W: Width> $Lanes<W> {
            #[inline(always)]
            pub fn w(self) -> W {
                W::new(self.0.token())
            }

            /// The first entries of `values`.
            #[inline(always)]
            pub fn load(w: W, values: &[$scalar]) -> Self {
                Self(W::$Raw::from_slice(w.isa(), &values[..W::LANES]))
            }

            #[inline(always)]
            pub fn store(self, values: &mut [$scalar]) {
                self.0.store_slice(&mut values[..W::LANES]);
            }

            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $scalar {
                self.0.as_slice()[lane]
            }

            /// `other` in the lanes of `mask`.
            #[inline(always)]
            pub fn replace(self, mask: Mask<W>, other: impl Operand<W, Self>) -> Self {
                mask.select(other.lanes(self.w()), self)
            }

            /// Zero outside `mask`.
            #[inline(always)]
            pub fn only(self, mask: Mask<W>) -> Self {
                mask.select(self, self.w().$splat(0 as $scalar))
            }

            /// The largest lane. No lane may be NaN.
            #[inline(always)]
            pub fn largest(self) -> $scalar {
                self.0.reduce_max()
            }

            number!(@compare lt simd_lt, le simd_le, gt simd_gt, ge simd_ge, eq simd_eq);
        }
    };
    (@compare $($name:ident $raw:ident),*) => {
        $(#[inline(always)]
        pub fn $name(self, other: impl Operand<W, Self>) -> Mask<W> {
            Mask(self.0.$raw(other.lanes(self.w()).0))
        })*
    };
}

number!(Float, F, f32, splat, [Add add, Sub sub, Mul mul, Div div]);
number!(Uint, U, u32, uint, [Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor]);

macro_rules! operators {
    ($($Op:ident<$Right:ty> for $Left:ty => $Output:ty: fn $op:ident($left:ident, $right:ident) $body:block)*) => {
        $(impl<W: Width> $Op<$Right> for $Left {
            type Output = $Output;
            #[inline(always)]
            fn $op(self, $right: $Right) -> $Output {
                let $left = self;
                $body
            }
        })*
    };
}
pub(super) use operators;

operators! {
    Add<Float<W>> for f32 => Float<W>: fn add(a, b) { b + a }
    Sub<Float<W>> for f32 => Float<W>: fn sub(a, b) { b.w().splat(a) - b }
    Mul<Float<W>> for f32 => Float<W>: fn mul(a, b) { b * a }
    Div<Float<W>> for f32 => Float<W>: fn div(a, b) { b.w().splat(a) / b }
    Shl<u32> for Uint<W> => Uint<W>: fn shl(a, b) { Uint(a.0 << b) }
    Shr<u32> for Uint<W> => Uint<W>: fn shr(a, b) { Uint(a.0 >> b) }
    Shr<Uint<W>> for Uint<W> => Uint<W>: fn shr(a, b) { Uint(a.0 >> b.0) }
    BitAnd<Mask<W>> for Mask<W> => Mask<W>: fn bitand(a, b) { Mask(a.0 & b.0) }
    BitOr<Mask<W>> for Mask<W> => Mask<W>: fn bitor(a, b) { Mask(a.0 | b.0) }
    BitXor<Mask<W>> for Mask<W> => Mask<W>: fn bitxor(a, b) { Mask(a.0 ^ b.0) }
}

impl<W: Width> Neg for Float<W> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<W: Width> Not for Mask<W> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<W: Width> Float<W> {
    /// `self * factor + term`, rounded once.
    #[inline(always)]
    pub fn mul_add(self, factor: impl Operand<W, Self>, term: impl Operand<W, Self>) -> Self {
        /// Emulating the single rounding takes too much code to repeat at every use.
        #[inline(never)]
        fn emulate<W: Width>(a: W::F, b: W::F, c: W::F) -> W::F {
            a.mul_add_precise(b, c)
        }
        let factor = factor.lanes(self.w()).0;
        let term = term.lanes(self.w()).0;
        Self(if W::Isa::FUSES { self.0.mul_add_precise(factor, term) } else { emulate::<W>(self.0, factor, term) })
    }

    /// `self * factor + term`, rounded once or twice, whichever is faster. No result may depend on which.
    #[inline(always)]
    pub fn mul_add_roughly(self, factor: Self, term: Self) -> Self {
        Self(self.0.mul_add(factor.0, term.0))
    }

    /// `self` if it is less than `other`; so `other` if either is NaN, as x86 has it.
    #[inline(always)]
    pub fn min(self, other: impl Operand<W, Self>) -> Self {
        let other = other.lanes(self.w());
        if cfg!(target_arch = "x86_64") { Self(self.0.min(other.0)) } else { self.lt(other).select(self, other) }
    }

    /// `self` if it is greater than `other`; so `other` if either is NaN.
    #[inline(always)]
    pub fn max(self, other: impl Operand<W, Self>) -> Self {
        let other = other.lanes(self.w());
        if cfg!(target_arch = "x86_64") { Self(self.0.max(other.0)) } else { self.gt(other).select(self, other) }
    }

    /// NaN gives `low`.
    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    pub fn floor(self) -> Self {
        shared!(W, Self(self.0.floor()))
    }

    #[inline(always)]
    pub fn squared(self) -> Self {
        self * self
    }

    /// `1 - self²`, and 0 in place of a negative.
    #[inline(always)]
    pub fn complement_squared(self) -> Self {
        (-self).mul_add(self, 1.0).max(0.0)
    }

    /// From `self` at 0 to `other` at 1.
    #[inline(always)]
    pub fn lerp(self, other: impl Operand<W, Self>, share: Self) -> Self {
        (other.lanes(self.w()) - self).mul_add(share, self)
    }

    #[inline(always)]
    pub fn bits(self) -> Uint<W> {
        Uint(self.0.to_bits())
    }

    /// The whole part in two's complement. It must fit an i32, since CPUs disagree on the rest.
    #[inline(always)]
    pub fn to_whole(self) -> Uint<W> {
        Uint(self.0.to_int::<W::I>().cast_unsigned())
    }
}

impl<W: Width> Uint<W> {
    /// The f32 with these bits.
    #[inline(always)]
    pub fn as_float(self) -> Float<W> {
        Float(W::F::from_bits(self.0))
    }

    /// The value, read as an i32.
    #[inline(always)]
    pub fn to_float(self) -> Float<W> {
        Float(self.0.cast_signed().to_float())
    }

    #[inline(always)]
    pub fn min(self, other: impl Operand<W, Self>) -> Self {
        Self(self.0.min(other.lanes(self.w()).0))
    }

    #[inline(always)]
    pub fn max(self, other: impl Operand<W, Self>) -> Self {
        Self(self.0.max(other.lanes(self.w()).0))
    }

    #[inline(always)]
    pub fn signed_min(self, other: Self) -> Self {
        Self(self.0.cast_signed().min(other.0.cast_signed()).cast_unsigned())
    }

    #[inline(always)]
    pub fn signed_max(self, other: Self) -> Self {
        Self(self.0.cast_signed().max(other.0.cast_signed()).cast_unsigned())
    }

    #[inline(always)]
    pub fn signed_le(self, other: Self) -> Mask<W> {
        Mask(self.0.cast_signed().simd_le(other.0.cast_signed()))
    }

    #[inline(always)]
    pub fn smallest(self) -> u32 {
        self.0.reduce_min()
    }

    #[inline(always)]
    pub fn reverse_bits(self) -> Self {
        shared!(W, Self(self.0.reverse_bits()))
    }

    /// The lanes whose highest bit is clear.
    #[inline(always)]
    pub fn top_bit_clear(self) -> Mask<W> {
        Mask(self.0.cast_signed().simd_ge(0))
    }

    /// The lanes of `keep`, moved to the front. What follows them depends on the instruction set.
    #[inline(always)]
    pub fn compress(self, keep: Mask<W>) -> Self {
        shared!(W, Self(W::compress(self.0, keep.0)))
    }

    /// Whether all lanes are equal, as they often are for the samples of one pixel.
    #[inline(always)]
    pub fn is_uniform(self) -> bool {
        !(!self.eq(self.lane(0))).any()
    }

    /// Each lane's entry of `table`. An index past the end gives the last.
    #[inline(always)]
    pub fn gather(self, table: &[u32]) -> Self {
        self.gather_with(table, |entry| *entry)
    }

    /// The same for the `word` of each entry.
    #[inline(always)]
    pub fn gather_with<T>(self, table: &[T], word: impl Fn(&T) -> u32) -> Self {
        shared!(W, {
            let last = table.len().checked_sub(1).expect("the table is not empty");
            if last == 0 || self.is_uniform() {
                return self.w().uint(word(&table[(self.lane(0) as usize).min(last)]));
            }
            let mut entries = [0; super::MAX_LANES];
            for (lane, entry) in entries.iter_mut().enumerate().take(W::LANES) {
                *entry = word(&table[(self.lane(lane) as usize).min(last)]);
            }
            Self::load(self.w(), &entries)
        })
    }

    /// Asks the cache for each lane's entry of `table`.
    #[inline(always)]
    pub fn prefetch<T>(self, table: &[T]) {
        for lane in 0..W::LANES {
            self.w().isa().prefetch(table.as_ptr().wrapping_add(self.lane(lane) as usize).cast());
        }
    }

    /// The four numbers that `row` picks from each lane's entry of `table`. An index past the end gives the last.
    #[inline(always)]
    pub fn gather_row<T>(self, table: &[T], row: impl Fn(&T) -> [f32; 4]) -> [Float<W>; 4] {
        let w = self.w();
        let last = table.len().checked_sub(1).expect("the table is not empty");
        if last == 0 || self.is_uniform() {
            let [a, b, c, d] = row(&table[(self.lane(0) as usize).min(last)]);
            return [w.splat(a), w.splat(b), w.splat(c), w.splat(d)];
        }
        let index = self.min(last as u32);
        w.transpose(
            #[inline(always)]
            |lane| row(&table[index.lane(lane) as usize]),
        )
    }
}

impl<W: Width> Mask<W> {
    #[inline(always)]
    pub fn select<T: Choice<W>>(self, yes: T, no: T) -> T {
        T::choose(self, yes, no)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }

    /// Bit `i` is lane `i`.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.to_bitmask() as u32
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.bits().count_ones() as usize
    }

    /// The numbers of the true lanes.
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> + Clone {
        let mut bits = self.bits();
        std::iter::from_fn(move || {
            let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lane
        })
    }
}
