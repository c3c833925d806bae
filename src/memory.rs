//! Large buffers on huge pages, and freed memory back to the system.
//!
//! With 4 KiB pages, faults take a third of the time to load and build a large scene, and walking
//! its tree misses the TLB at most steps. Many Linux systems give huge pages only when asked.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;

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

/// The system's allocator, with huge pages for every large block: also those of decoders from other crates.
///
/// The library leaves the choice of an allocator to its user, so it asks for its own large buffers itself.
pub struct HugePageAllocator;

// SAFETY: every call goes to `System` as it came, and the advice changes no byte of the block that it returns.
unsafe impl GlobalAlloc for HugePageAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advise_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advise_huge_pages(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        advise_huge_pages(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn advise_huge_pages(block: *mut u8, bytes: usize) -> *mut u8 {
    if bytes >= HUGE_PAGE && !block.is_null() {
        // Advice for part of a block's mapping would split it, and it could then grow only by being copied.
        // glibc maps one word more than it was asked for.
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes no byte of any page, and fails for pages that are not mapped.
        unsafe {
            let before = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(before).cast(), before + bytes + size_of::<usize>(), libc::MADV_HUGEPAGE);
        }
    }
    block
}

fn prefer_huge_pages<T>(mut vector: Vec<T>) -> Vec<T> {
    advise_huge_pages(vector.as_mut_ptr().cast(), vector.capacity() * size_of::<T>());
    vector
}
