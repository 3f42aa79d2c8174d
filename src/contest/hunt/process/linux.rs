//! What Linux offers beyond Unix. Elsewhere there is no `/proc`, and each answer is "nothing".

use std::fs::File;
use std::os::fd::OwnedFd;
use std::time::Duration;

use libc::pid_t;

/// A process tree is followed no further than this.
const MAX_THREADS: usize = 4096;

fn numbers<T: std::str::FromStr>(path: &str) -> Vec<T> {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// The main thread's children: orphans are handed to that thread.
pub(super) fn orphans() -> Vec<pid_t> {
    numbers(&format!("/proc/self/task/{}/children", std::process::id()))
}

/// A process and its descendants, and the folders of all their threads.
fn family(root: pid_t) -> (Vec<pid_t>, Vec<String>) {
    let (mut processes, mut threads, mut next) = (vec![root], Vec::new(), 0);
    while let Some(pid) = processes.get(next).filter(|_| threads.len() < MAX_THREADS) {
        for thread in std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten()
        {
            let folder = thread.path().display().to_string();
            processes.extend(numbers::<pid_t>(&format!("{folder}/children")));
            threads.push(folder);
        }
        next += 1;
    }
    (processes, threads)
}

pub(super) fn resident_bytes(root: pid_t) -> u64 {
    let pages = |pid: &pid_t| numbers::<u64>(&format!("/proc/{pid}/statm")).get(1).copied();
    // SAFETY: it takes no pointers.
    let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    family(root).0.iter().filter_map(pages).sum::<u64>() * page_bytes
}

/// The longest that any of its threads has waited for a core.
pub(super) fn time_queued(root: pid_t) -> Duration {
    let waited = |folder: &String| numbers::<u64>(&format!("{folder}/schedstat")).get(1).copied();
    Duration::from_nanos(family(root).1.iter().filter_map(waited).max().unwrap_or(0))
}

#[cfg(target_os = "linux")]
mod calls {
    use std::os::fd::FromRawFd;

    use super::{File, OwnedFd, pid_t};

    pub fn adopt_orphans() {
        // SAFETY: this request takes no pointers.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
    }

    pub fn bell(pid: pid_t) -> Option<OwnedFd> {
        // SAFETY: it takes no pointers, and a descriptor it returns is new and ours.
        unsafe {
            let descriptor = libc::syscall(libc::SYS_pidfd_open, pid, 0);
            (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as i32))
        }
    }

    pub fn file_in_memory() -> Option<File> {
        // SAFETY: the name ends in a zero byte, and a descriptor it returns is new and ours.
        unsafe {
            let descriptor = libc::memfd_create(c"wantam".as_ptr(), libc::MFD_CLOEXEC);
            (descriptor >= 0).then(|| File::from_raw_fd(descriptor))
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod calls {
    use super::{File, OwnedFd, pid_t};

    pub fn adopt_orphans() {}

    pub fn bell(_: pid_t) -> Option<OwnedFd> {
        None
    }

    pub fn file_in_memory() -> Option<File> {
        None
    }
}

pub(super) use calls::{adopt_orphans, bell, file_in_memory};
