//! The system's allocator: what happens when it refuses, and glibc's settings.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

/// Ends with status 3 where Rust would abort. A search claims its tables first, but reading a problem
/// does not, and a limit such as `ulimit -d` also counts the allocator's waste.
struct StopsWhenRefused;

#[global_allocator]
static ALLOCATOR: StopsWhenRefused = StopsWhenRefused;

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        let _ = std::io::stderr().write_all(b"wantam: out of memory: the system allows no more\n");
        signal_hook::low_level::exit(3);
    }
    block
}

// SAFETY: every call goes to `System` as it came, and its result comes back unchanged.
unsafe impl GlobalAlloc for StopsWhenRefused {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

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

/// Keeps the resident size near `bytes`. A search counts only what it holds, but each thread's arena
/// also keeps what has been freed there, which can come to several times as much.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn stay_near(bytes: u64) {
    use std::time::Duration;

    /// Threads fill less than this faster than a watcher can look, so they share one arena.
    const SMALL: u64 = 256 << 20;

    if bytes < SMALL {
        // SAFETY: `mallopt` only sets a limit, and no other thread has started.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
    let pause = Duration::from_millis((bytes >> 25).clamp(2, 200));
    let watch = move || -> Option<()> {
        let mut most = bytes;
        loop {
            std::thread::sleep(pause);
            if resident_bytes()? > most {
                // SAFETY: `malloc_trim` only gives free pages back, under the arenas' locks.
                unsafe { libc::malloc_trim(0) };
                // What is left is in use, so trimming again at once would only cost time.
                most = bytes.max(resident_bytes()? + bytes / 16);
            }
        }
    };
    // Without the watcher a run only holds more.
    let _ = std::thread::Builder::new().spawn(watch);
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn stay_near(_bytes: u64) {}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}
