//! Sizes past which a job is refused before any work is done.

use crate::{Error, Result};

/// The most shapes in one scene. An instanced shape counts once.
pub const MAX_SHAPES: u64 = 2_000_000_000;
/// The most pixels along either side of a picture.
pub const MAX_SIDE: u32 = 65_535;
/// The most samples in one pixel.
pub const MAX_SAMPLES: u32 = 1 << 30;
/// The most ray segments in one path.
pub const MAX_DEPTH: u32 = 100_000;
/// The most suns in a scene; each costs a shadow ray at every bounce.
pub const MAX_SUNS: usize = 64;
/// The memory that a sphere needs while it is read and its tree is built.
pub const BYTES_PER_SPHERE: u64 = 56;
/// The memory that a triangle needs while it is read and its tree is built.
pub const BYTES_PER_TRIANGLE: u64 = 100;

/// Refuses `count` shapes, named in the plural by `what`, if they pass [`MAX_SHAPES`] or the machine's memory.
pub fn check_shapes(count: u64, bytes_each: u64, what: &str) -> Result<()> {
    if count > MAX_SHAPES {
        let needed = gibibytes(count.saturating_mul(bytes_each));
        return Err(Error::new(format!("{count} {what} ({needed:.1} GiB) are more than the limit of {MAX_SHAPES}"))
            .help("check that the count is right, or split the data"));
    }
    check_memory(count.saturating_mul(bytes_each), &format!("{count} {what}"))
}

/// Refuses a need of `bytes` for `what` that the machine or the container cannot meet.
pub fn check_memory(bytes: u64, what: &str) -> Result<()> {
    // Asking the system costs more than a small job does.
    if bytes < 1 << 26 {
        return Ok(());
    }
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if total == 0 || bytes <= total {
        return Ok(());
    }
    let (needed, total) = (gibibytes(bytes), gibibytes(total));
    Err(Error::new(format!("{what} would need {needed:.1} GiB of memory, and there are {total:.1} GiB"))
        .help("make it smaller, or use a machine with more memory"))
}

fn gibibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 30)
}
