//! Vectors of lanes, and the few functions they need.
//!
//! Every operation here rounds alike on every CPU, and no lane depends on another, so a result
//! never depends on the instruction set or on how many lanes run together.

mod bounds;
mod column;
mod functions;
mod lanes;
mod level;
mod median;
mod vector;
mod width;

pub use bounds::Bounds;
pub(crate) use column::{At, Column, Column3, WAVE};
pub(crate) use functions::{disc_point, sphere_point};
pub(crate) use lanes::{Float, Mask, Uint};
pub use level::SimdLevel;
pub(crate) use level::Task;
pub(crate) use level::baseline;
pub(crate) use median::median;
pub(crate) use vector::{Basis, Vector};
pub(crate) use width::{Eight, Isa, MAX_LANES, Row, Width};

/// Half the spacing of f32 at 1: the most that one rounding changes a value by, relatively.
pub(crate) const ROUNDING: f32 = f32::EPSILON / 2.0;

/// Compiles `$body` as a function of its own with the instruction set of the [`Width`] `$w`.
///
/// Lane code is only fast inside such a kernel, so whatever it calls is `#[inline(always)]`.
macro_rules! kernel {
    ($w:expr, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $crate::math::Width::isa($w),
            #[inline(always)]
            move || $body,
        )
    };
}
pub(crate) use kernel;

/// Lane code that the baseline of x86 compiles once, and not again in each kernel that uses it.
///
/// That level emulates much of every operation, and would otherwise be a quarter of the crate's code.
macro_rules! shared {
    ($W:ty, $body:expr) => {
        if <<$W as $crate::math::Width>::Isa as $crate::math::Isa>::FUSES {
            $body
        } else {
            $crate::math::call(
                #[inline(always)]
                move || $body,
            )
        }
    };
}
pub(crate) use shared;

#[inline(never)]
pub(crate) fn call<T>(work: impl FnOnce() -> T) -> T {
    work()
}
