//! Children on Unix. Each leads a process group, which is killed as a whole.
//!
//! Two things cover what that misses. On Linux, a process that leaves its group is adopted when
//! its parent dies, and killed then. And a guard process kills the live groups if we are killed.

use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use libc::pid_t;

use super::{Ending, linux};
use crate::search::lock;

/// Judges allow deep recursion; the usual 8 MB would crash right programs.
const STACK_BYTES: libc::rlim_t = 256 << 20;

pub(super) struct Keeper {
    /// The live groups, with 0 in free places, in memory shared with the guard.
    groups: memmap2::MmapRaw,
    /// The guard acts when this closes.
    lifeline: Option<PipeWriter>,
    guard: pid_t,
    /// The children that are no program's. Locked while the others are killed.
    spared: Mutex<Vec<pid_t>>,
}

pub(super) struct Child<'a> {
    keeper: &'a Keeper,
    /// Our place among the groups, until the child is reaped.
    place: Option<&'a AtomicI32>,
    pid: pid_t,
    /// Readable once the child has ended, where the system has such a thing.
    bell: Option<OwnedFd>,
}

impl Keeper {
    /// Ready for `most` children at a time.
    pub fn new(most: usize) -> io::Result<Self> {
        set_inherited_limits();
        linux::adopt_orphans();
        let backing = file()?;
        backing.set_len((most * size_of::<AtomicI32>()) as u64)?;
        let (alarm, lifeline) = io::pipe()?;
        let groups = memmap2::MmapRaw::map_raw(&backing)?;
        let mut keeper = Self { groups, lifeline: None, guard: 0, spared: Mutex::default() };
        // SAFETY: the forked copy makes only async-signal-safe calls, and never returns.
        keeper.guard = unsafe {
            let guard = libc::fork();
            if guard == 0 {
                libc::setsid();
                for descriptor in [0, 1, 2, lifeline.as_raw_fd()] {
                    libc::close(descriptor);
                }
                let mut byte = 0u8;
                while libc::read(alarm.as_raw_fd(), (&raw mut byte).cast(), 1) < 0
                    && was_interrupted()
                {}
                let live = keeper.groups().iter().map(|group| group.load(SeqCst));
                live.filter(|&group| group > 0).for_each(|group| kill(-group));
                libc::_exit(0);
            }
            guard
        };
        if keeper.guard < 0 {
            return Err(io::Error::last_os_error());
        }
        keeper.lifeline = Some(lifeline);
        keeper.spared = linux::orphans().into();
        Ok(keeper)
    }

    fn groups(&self) -> &[AtomicI32] {
        let length = self.groups.len() / size_of::<AtomicI32>();
        // SAFETY: the mapping is page-aligned, lives as long as `self`, and is used only atomically.
        unsafe { std::slice::from_raw_parts(self.groups.as_mut_ptr().cast(), length) }
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child<'_>> {
        let claim = |place: &&AtomicI32| place.compare_exchange(0, -1, SeqCst, SeqCst).is_ok();
        let place = self.groups().iter().cycle().find(claim).ok_or(io::ErrorKind::OutOfMemory)?;
        let spawned = command.process_group(0).spawn().map(|child| child.id() as pid_t);
        place.store(*spawned.as_ref().unwrap_or(&0), SeqCst);
        spawned.map(|pid| Child { keeper: self, place: Some(place), pid, bell: linux::bell(pid) })
    }

    /// Kills what finished programs have left behind. Each death may leave more orphans.
    fn kill_orphans(&self) {
        let spared = lock(&self.spared);
        let is_at_work = |pid: pid_t| {
            // SAFETY: it takes no pointers.
            let group = unsafe { libc::getpgid(pid) };
            group > 0 && self.groups().iter().any(|live| live.load(SeqCst) == group)
        };
        for _ in 0..1000 {
            let mut orphans = linux::orphans();
            orphans.retain(|&pid| !spared.contains(&pid) && !is_at_work(pid));
            if orphans.is_empty() {
                return;
            }
            orphans.iter().for_each(|&pid| kill(pid));
            for pid in orphans {
                reap(pid);
            }
        }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        if self.lifeline.take().is_some() {
            reap(self.guard);
        }
    }
}

impl Child<'_> {
    /// Waits without reaping, so that the group's number stays ours to kill.
    pub fn has_ended_within(&mut self, time: Duration) -> bool {
        if let Some(bell) = &self.bell {
            let mut waited =
                libc::pollfd { fd: bell.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: it is given one valid entry.
            return unsafe { libc::poll(&mut waited, 1, time.as_millis() as i32) } > 0;
        }
        let start = Instant::now();
        while start.elapsed() < time {
            // SAFETY: `siginfo_t` is plain data, and `waitid` only writes to it.
            let has_ended = unsafe {
                let mut info = std::mem::zeroed::<libc::siginfo_t>();
                let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
                libc::waitid(libc::P_PID, self.pid as libc::id_t, &mut info, flags);
                info.si_signo != 0
            };
            if has_ended {
                return true;
            }
            std::thread::sleep(start.elapsed() / 8 + Duration::from_micros(100));
        }
        false
    }

    pub fn memory(&self) -> u64 {
        linux::resident_bytes(self.pid)
    }

    pub fn time_queued(&self) -> Duration {
        linux::time_queued(self.pid)
    }

    /// Kills whatever is left. Returns how the child ended, and its peak memory if known.
    pub fn end(&mut self) -> (Ending, u64) {
        let Some(place) = self.place.take() else { return (Ending::Abandoned, 0) };
        kill(-self.pid);
        kill(self.pid);
        place.store(0, SeqCst);
        let (status, peak) = reap(self.pid);
        self.keeper.kill_orphans();
        // SAFETY: `rusage` is plain data, and `getrusage` only writes to it.
        let own_peak = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            libc::getrusage(libc::RUSAGE_SELF, &mut usage);
            usage.ru_maxrss
        };
        // A child's peak starts from ours, so it says something only when it is higher.
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        let peak = if peak > own_peak + (1 << 20) / unit { (peak * unit) as u64 } else { 0 };
        if libc::WIFSIGNALED(status) {
            return (Ending::Signalled(libc::WTERMSIG(status)), peak);
        }
        (Ending::Exited(libc::WEXITSTATUS(status)), peak)
    }
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

fn kill(target: pid_t) {
    // SAFETY: it takes no pointers.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

/// Returns the wait status and the peak memory.
fn reap(pid: pid_t) -> (i32, libc::c_long) {
    // SAFETY: `rusage` is plain data, and `wait4` only writes to the two locals.
    unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        while libc::wait4(pid, &mut status, 0, &mut usage) < 0 && was_interrupted() {}
        (status, usage.ru_maxrss)
    }
}

fn was_interrupted() -> bool {
    io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
}

/// A large stack and no core files. They are set on this process, since setting them between
/// fork and exec would rule out the fast way to start a child.
fn set_inherited_limits() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: each call only reads or writes the local. A refusal leaves the limit as it was.
    unsafe {
        // If whoever started us ignores this signal, children vanish with their exit statuses.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::setrlimit(libc::RLIMIT_CORE, &limit);
        if libc::getrlimit(libc::RLIMIT_STACK, &mut limit) == 0 {
            limit.rlim_cur = STACK_BYTES.min(limit.rlim_max);
            libc::setrlimit(libc::RLIMIT_STACK, &limit);
        }
    }
}

/// A file with no name.
pub(super) fn file() -> io::Result<File> {
    linux::file_in_memory().map_or_else(tempfile::tempfile, Ok)
}

pub(in crate::contest::hunt) fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), Into::into)
}
