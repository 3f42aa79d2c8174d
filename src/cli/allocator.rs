//! Settings of the system's allocator.

/// Keeps freed memory for the next step of a sweep. By default glibc hands it back and faults it in
/// again, which costs a sweep on two threads about a fifth of its time.
pub(super) fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` only sets thresholds, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}
