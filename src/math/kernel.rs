//! The functions in which lane code runs with its instruction set.

use super::{Isa, Width};

/// One use of [`kernel!`]. Its functions are declared there, so a profile names the place.
pub trait Kernel {
    #[cfg(target_arch = "x86_64")]
    fn avx2(isa: fearless_simd::Avx2, work: impl FnOnce());

    #[cfg(target_arch = "x86_64")]
    fn avx512(isa: fearless_simd::Avx512, work: impl FnOnce());
}

/// Compiles `$body` as a function of its own with the instruction set of the [`Width`] `$w`.
///
/// Lane code is only fast inside such a kernel, so whatever it calls is `#[inline(always)]`.
macro_rules! kernel {
    ($w:expr, $body:expr) => {{
        struct Here;
        impl $crate::math::Kernel for Here {
            fearless_simd::kernel!(
                #[inline(always)]
                fn avx2(isa: Avx2, work: impl FnOnce()) {
                    work();
                }
            );
            fearless_simd::kernel!(
                #[inline(always)]
                fn avx512(isa: Avx512, work: impl FnOnce()) {
                    work();
                }
            );
        }
        $crate::math::run(
            Here,
            $w,
            #[inline(always)]
            move || $body,
        )
    }};
}
pub(crate) use kernel;

#[inline(always)]
pub(crate) fn run<K: Kernel, W: Width, T>(_: K, w: W, work: impl FnOnce() -> T) -> T {
    let mut result = None;
    let slot = &mut result;
    w.isa().enter::<K>(
        #[inline(always)]
        move || *slot = Some(work()),
    );
    result.expect("the kernel has run")
}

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
