//! The Linux calls that the standard library lacks.
#![allow(unsafe_code, reason = "foreign calls")]

use std::{io::Error, mem, time::Duration};

fn cpu_seconds(clock: libc::clockid_t) -> f64 {
    // SAFETY: zero is a valid `timespec`, and the call writes only to it.
    let time = unsafe {
        let mut time = mem::zeroed();
        libc::clock_gettime(clock, &mut time);
        time
    };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

pub fn thread_cpu_seconds() -> f64 {
    cpu_seconds(libc::CLOCK_THREAD_CPUTIME_ID)
}

pub fn process_cpu_seconds() -> f64 {
    cpu_seconds(libc::CLOCK_PROCESS_CPUTIME_ID)
}

/// Keeps this thread, and those that it starts, on the core where it is.
pub fn stay_on_this_core() {
    // SAFETY: zero is the empty set, `CPU_SET` checks its index, and the size is the set's.
    let status = unsafe {
        let mut cores = mem::zeroed();
        libc::CPU_SET(libc::sched_getcpu() as usize, &mut cores);
        libc::sched_setaffinity(0, size_of_val(&cores), &cores)
    };
    assert_eq!(status, 0, "cannot pin a thread: {}", Error::last_os_error());
}

/// Sets the time slice of this thread and of those that it starts, and adds to their niceness.
///
/// Kernels before 6.12 ignore the slice.
pub fn schedule(slice: Duration, nicer: i32) {
    // SAFETY: zero is a valid `sched_attr`, and the kernel reads only as many bytes of it as `size` says.
    let status = unsafe {
        let attributes = libc::sched_attr {
            size: size_of::<libc::sched_attr>() as u32,
            sched_nice: (libc::getpriority(libc::PRIO_PROCESS, 0) + nicer).min(19),
            sched_runtime: slice.as_nanos() as u64,
            ..mem::zeroed()
        };
        libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0)
    };
    assert_eq!(status, 0, "cannot set the time slice: {}", Error::last_os_error());
}
