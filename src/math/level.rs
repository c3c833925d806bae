//! The instruction sets that kernels are compiled for.

use super::{Width, width::Eight};
use crate::{Error, Result};
use fearless_simd::Level;

/// An instruction set that this CPU has. Every level gives the same bytes.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel {
    name: &'static str,
    level: Level,
}

/// Work that is written once for every [`Width`].
pub trait Task {
    type Output;
    fn run<W: Width>(self, w: W) -> Self::Output;
}

impl SimdLevel {
    /// Every level that this CPU has, from the baseline to the fastest.
    pub fn available() -> Vec<Self> {
        let baseline = Level::baseline();
        #[cfg(target_arch = "x86_64")]
        let levels = [
            ("sse2", baseline.as_sse2().map(Level::Sse2)),
            ("avx2", Level::new().as_avx2().map(Level::Avx2)),
            ("avx512", Level::new().as_avx512().map(Level::Avx512)),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [(if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }, Some(baseline))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// The level called `name`; `auto` is the fastest and `baseline` the one that every CPU has.
    pub fn named(name: &str) -> Result<Self> {
        let levels = Self::available();
        let found = match name.to_ascii_lowercase().as_str() {
            "auto" => levels.last(),
            "baseline" => levels.first(),
            name => levels.iter().find(|level| level.name == name),
        };
        found.copied().ok_or_else(|| {
            let names: Vec<_> = levels.iter().map(|level| level.name).collect();
            Error::new(format!("this CPU has no SIMD level called `{name}`"))
                .help(format!("use auto, baseline, {}", names.join(", ")))
        })
    }

    /// Its name, such as `avx2`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Runs `task` at this level's width.
    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(isa) => task.run(super::width::x86::Sixteen::new(isa)),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(isa) => task.run(Eight::new(isa)),
            _ => task.run(baseline()),
        }
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::named("auto").expect("every CPU has a baseline")
    }
}

/// The width that every CPU of this architecture has.
pub fn baseline() -> impl Width {
    #[cfg(target_arch = "x86_64")]
    let isa = Level::baseline().as_sse2().expect("x86-64 includes SSE2");
    #[cfg(target_arch = "aarch64")]
    let isa = Level::baseline().as_neon().expect("AArch64 includes NEON");
    #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
    let isa = fearless_simd::Fallback::new();
    Eight::new(isa)
}
