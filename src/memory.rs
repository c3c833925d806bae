//! Large buffers on huge pages, and freed memory back to the system.
//!
//! With 4 KiB pages, faults take a third of the time to load and build a large scene, and walking
//! its tree misses the TLB at most steps. Many Linux systems give huge pages only when asked.

#![allow(unsafe_code)]

/// An empty vector with room for `capacity` items, on huge pages if it is large.
pub(crate) fn with_capacity<T>(capacity: usize) -> Vec<T> {
    prefer_huge_pages(Vec::with_capacity(capacity))
}

/// `length` zeros, on huge pages if they are many. No page is touched yet.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(length: usize) -> Vec<T> {
    prefer_huge_pages(bytemuck::zeroed_vec(length))
}

/// Gives back the pages of many small blocks that were just freed, which glibc would keep.
pub(crate) fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer and touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Keeps the heaps that glibc reserves for threads within `bytes` of address space together.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn limit_thread_heaps(bytes: u64) {
    const HEAP_BYTES: u64 = 64 << 20;
    let heaps = (bytes / HEAP_BYTES).clamp(1, 1024) as libc::c_int;
    // SAFETY: it takes no pointer, and only sets how many heaps later threads may make.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, heaps) };
}

fn prefer_huge_pages<T>(vector: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = vector.as_ptr().addr();
        let first = start.next_multiple_of(HUGE_PAGE);
        let end = start + vector.capacity() * size_of::<T>();
        if first + HUGE_PAGE <= end {
            let pages = vector.as_ptr().with_addr(first).cast_mut().cast();
            // SAFETY: the range lies inside the vector's allocation, and this advice changes no byte of it.
            unsafe { libc::madvise(pages, (end - first) / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE) };
        }
    }
    vector
}
