//! Sizes past which a job is refused before any work is done.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(target_os = "linux")]
mod linux;

use crate::{Error, ErrorKind, Result};
#[cfg(target_os = "linux")]
use linux::memory_limits;

/// The most shapes in one scene. An instanced shape counts once.
pub const MAX_SHAPES: u64 = 2_000_000_000;
/// The most pixels along either side of a picture.
pub const MAX_SIDE: u32 = 65_535;
/// The most samples in one pixel.
pub const MAX_SAMPLES: u32 = 1 << 30;
/// The most ray segments in one path.
pub const MAX_DEPTH: u32 = 100_000;
/// The most frames in one run, or in a model's animation.
pub const MAX_FRAMES: usize = 10_000_000;
/// The most suns in a scene; each costs a shadow ray at every bounce.
pub const MAX_SUNS: usize = 64;
/// How many times its own size gzip data may unpack to. Real data stays far below, and a run of zeros far above.
pub const MAX_GZIP_RATIO: u64 = 200;
/// What gzip data may unpack to, however small it is.
pub const GZIP_GRACE_BYTES: u64 = 1 << 28;
/// The memory that a sphere needs while it is read and its tree is built.
pub const BYTES_PER_SPHERE: u64 = 56;
/// The memory that a triangle needs while it is read and its tree is built.
pub const BYTES_PER_TRIANGLE: u64 = 100;

/// What sets a limit on memory.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux tells of the others"))]
enum Bound {
    Machine,
    Cgroup,
    AddressSpace,
    Data,
}

/// One limit on the process's memory, in bytes.
struct MemoryLimit {
    bound: Bound,
    total: u64,
    /// What counts against it now.
    used: u64,
    /// The part of that which holds data. The rest is only reserved, as for the stacks of threads.
    filled: u64,
}

/// Refuses `count` shapes, named in the plural by `what`, if they pass [`MAX_SHAPES`] or the memory that the process
/// may use. Some of their bytes may be in memory already.
pub fn check_shapes(count: u64, bytes_each: u64, what: &str) -> Result<()> {
    let bytes = count.saturating_mul(bytes_each);
    if count > MAX_SHAPES {
        // A number that has saturated is not the true one.
        let shapes = match (count, bytes) {
            (u64::MAX, _) => format!("the {what}"),
            (_, u64::MAX) => format!("{count} {what}"),
            _ => format!("{count} {what} ({})", amount(bytes)),
        };
        return Err(Error::new(format!("{shapes} are more than the limit of {MAX_SHAPES}"))
            .with_kind(ErrorKind::Limit)
            .help("check that the count is right, or split the data"));
    }
    check(bytes, &format!("{count} {what}"), |limit| limit.used.saturating_sub(limit.filled))
}

/// Refuses a need of `bytes` more for `what` that the machine, the job's cgroup or `ulimit` does not leave.
pub fn check_memory(bytes: u64, what: &str) -> Result<()> {
    check(bytes, what, |limit| limit.used)
}

/// Leaves most of what `ulimit -v` allows to the job. Call it before any thread starts.
///
/// glibc reserves 64 MiB of address space for each thread, so on many cores the threads alone would use up the limit.
pub fn fit_allocator_to_ulimit() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(bytes) = linux::address_space() {
        crate::memory::limit_thread_heaps(bytes / 8);
    }
}

fn check(bytes: u64, what: &str, taken: impl Fn(&MemoryLimit) -> u64) -> Result<()> {
    // Asking the system costs more than a small job does.
    if bytes < 1 << 24 {
        return Ok(());
    }
    let left = |limit: &MemoryLimit| limit.total.saturating_sub(taken(limit));
    let Some(limit) = memory_limits().into_iter().min_by_key(left).filter(|limit| bytes > left(limit)) else {
        return Ok(());
    };
    let (source, remedy) = match limit.bound {
        Bound::Machine => ("this machine has", "use a machine with more memory"),
        Bound::Cgroup => ("this job's cgroup allows", "ask for more memory, as with Slurm's --mem"),
        Bound::AddressSpace => ("`ulimit -v` allows", "raise that limit"),
        Bound::Data => ("`ulimit -d` allows", "raise that limit"),
    };
    let [needed, left, total] = [bytes, left(&limit), limit.total].map(amount);
    Err(Error::new(format!("{what} would need {needed} of memory, and {left} are left of the {total} that {source}"))
        .with_kind(ErrorKind::Limit)
        .help(format!("make it smaller, or {remedy}")))
}

#[cfg(not(target_os = "linux"))]
fn memory_limits() -> Vec<MemoryLimit> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = system.total_memory();
    Vec::from_iter((total > 0).then_some(MemoryLimit { bound: Bound::Machine, total, used: 0, filled: 0 }))
}

pub(crate) fn amount(bytes: u64) -> String {
    if bytes < 1 << 30 {
        format!("{} MiB", bytes >> 20)
    } else {
        format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30))
    }
}
