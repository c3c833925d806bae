//! What bounds a process's memory on Linux, from `/proc`.

use super::{Bound, MemoryLimit, cgroup};
use std::{fs, sync::LazyLock};

/// Each bound that is set, with its bytes.
static BOUNDS: LazyLock<Vec<(Bound, u64)>> = LazyLock::new(|| {
    let bounds = [
        (Bound::Machine, number(&read("/proc/meminfo"), "MemTotal:").map(|kibibytes| kibibytes << 10)),
        (Bound::Cgroup, cgroup::memory_limit(&read("/proc/self/cgroup"), &read("/proc/self/mountinfo"))),
        (Bound::AddressSpace, address_space()),
        (Bound::Data, number(&read("/proc/self/limits"), "Max data size")),
    ];
    bounds.into_iter().filter_map(|(bound, bytes)| Some((bound, bytes?))).collect()
});

/// The bytes that `ulimit -v` allows.
pub(super) fn address_space() -> Option<u64> {
    number(&read("/proc/self/limits"), "Max address space")
}

pub(super) fn memory_limits() -> Vec<MemoryLimit> {
    let status = read("/proc/self/status");
    let bytes_of = |name| number(&status, name).unwrap_or(0) << 10;
    let filled = bytes_of("RssAnon:");
    let limit = |&(bound, total): &(Bound, u64)| {
        let used = match bound {
            Bound::Machine | Bound::Cgroup => filled,
            Bound::AddressSpace => bytes_of("VmSize:"),
            Bound::Data => bytes_of("VmData:"),
        };
        MemoryLimit { bound, total, used, filled }
    };
    BOUNDS.iter().map(limit).collect()
}

fn read(path: &str) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The first word after `name` at the start of a line, unless it is one such as `unlimited`.
fn number(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
