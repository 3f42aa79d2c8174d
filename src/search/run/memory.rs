//! The memory allowance. Whatever can grow large is claimed here before it is allocated, so a
//! search stops by itself and is never killed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::Stop;

/// Claims this small always fit the default allowance, so small searches skip asking the system.
const SURELY_FREE: u64 = 8 << 20;

#[derive(Debug, Default)]
pub(super) struct Ledger {
    allowance: OnceLock<u64>,
    claimed: AtomicU64,
}

impl Ledger {
    pub fn with_allowance(bytes: u64) -> Self {
        Self { allowance: bytes.into(), claimed: AtomicU64::new(0) }
    }

    fn allowance(&self) -> u64 {
        *self.allowance.get_or_init(|| (free_memory() / 5 * 4).max(SURELY_FREE))
    }

    pub fn left(&self) -> u64 {
        self.allowance().saturating_sub(self.claimed.load(Relaxed))
    }

    /// Claims `bytes`, if the allowance also holds `spare(total)` more.
    fn claim(&self, bytes: u64, spare: fn(u64) -> u64) -> Result<(), Stop> {
        let fits = |total: u64| {
            let total = total.saturating_add(spare(total));
            (total <= SURELY_FREE && self.allowance.get().is_none()) || total <= self.allowance()
        };
        let claim = |old: u64| old.checked_add(bytes).filter(|&total| fits(total));
        self.claimed.fetch_update(Relaxed, Relaxed, claim).map(drop).map_err(|old| Stop::Memory {
            needed: old.saturating_add(bytes),
            allowed: self.allowance(),
        })
    }
}

/// A claim on the allowance, given back when dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    ledger: Arc<Ledger>,
    bytes: u64,
}

impl Reservation {
    pub(super) fn new(ledger: &Arc<Ledger>, bytes: u64) -> Result<Self, Stop> {
        ledger.claim(bytes, |_| 0)?;
        Ok(Self { ledger: Arc::clone(ledger), bytes })
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Gives back up to `bytes` of the claim.
    pub fn release(&mut self, bytes: u64) {
        let bytes = bytes.min(self.bytes);
        self.ledger.claimed.fetch_sub(bytes, Relaxed);
        self.bytes -= bytes;
    }

    /// Grows or shrinks the claim to `bytes`.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Stop> {
        self.resize_leaving(bytes, |_| 0)
    }

    /// The same for what a search can do without. It leaves room for what it cannot.
    pub fn resize_if_spare(&mut self, bytes: u64) -> bool {
        self.resize_leaving(bytes, |total| total / 8).is_ok()
    }

    fn resize_leaving(&mut self, bytes: u64, spare: fn(u64) -> u64) -> Result<(), Stop> {
        if bytes > self.bytes {
            self.ledger.claim(bytes - self.bytes, spare)?;
            self.bytes = bytes;
        }
        self.release(self.bytes - bytes);
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.release(self.bytes);
    }
}

/// What this process can still take: the least that the machine, its container and its own
/// limits leave.
#[cfg(target_os = "linux")]
fn free_memory() -> u64 {
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let field = |path: &str, label: &str| number_after(label, &read(path));
    let mut bounds = vec![field("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10)];
    // Each thread's stack and allocator arena take address space that no claim covers.
    for (limit, used, spare) in
        [("Max address space", "VmSize:", 256), ("Max data size", "VmData:", 32)]
    {
        let used = (field("/proc/self/status", used).unwrap_or(0) << 10) + (spare << 20);
        bounds.push(field("/proc/self/limits", limit).map(|limit| limit.saturating_sub(used)));
    }
    bounds.push(free_in_container(read));
    bounds.into_iter().flatten().min().unwrap_or(4 << 30)
}

/// The least that this process's control groups, and those above them, leave.
#[cfg(target_os = "linux")]
fn free_in_container(read: impl Fn(&str) -> String) -> Option<u64> {
    let mut bounds = Vec::new();
    for line in read("/proc/self/cgroup").lines() {
        let (root, limits, used): (_, &[&str], _) = match line.split(':').nth(1) {
            // Past `memory.high` a process is not killed, but it is slowed to a crawl.
            Some("") => ("/sys/fs/cgroup", &["memory.max", "memory.high"], "anon "),
            Some("memory") => ("/sys/fs/cgroup/memory", &["memory.limit_in_bytes"], "total_rss "),
            _ => continue,
        };
        for group in std::path::Path::new(line.splitn(3, ':').last().unwrap_or("/")).ancestors() {
            let folder = format!("{root}{}", group.display());
            let used = number_after(used, &read(&format!("{folder}/memory.stat"))).unwrap_or(0);
            let limits = limits
                .iter()
                .filter_map(|limit| number_after("", &read(&format!("{folder}/{limit}"))));
            bounds.extend(limits.map(|limit| limit.saturating_sub(used)));
        }
    }
    bounds.into_iter().min()
}

#[cfg(target_os = "linux")]
fn number_after(label: &str, text: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(not(target_os = "linux"))]
fn free_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    system.available_memory().max(system.total_memory() / 4)
}

/// A size for people, such as "1.5 GB". Units are powers of 1024, as in `--memory`.
pub(crate) fn format_bytes(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["bytes", "KB", "MB", "GB", "TB", "PB", "EB"];
    let unit = (bytes.max(1).ilog2() / 10) as usize;
    let value = bytes as f64 / (1u64 << (10 * unit)) as f64;
    let decimals = usize::from(unit > 0 && value < 100.0);
    format!("{value:.decimals$} {}", UNITS[unit])
}

#[cfg(test)]
mod tests {
    use crate::search::{Run, Stop};

    #[test]
    #[cfg(target_os = "linux")]
    fn the_tightest_limit_of_any_control_group_holds() {
        let read = |path: &str| match path {
            "/proc/self/cgroup" => "0::/jobs/7\n",
            "/sys/fs/cgroup/jobs/7/memory.max" => "9000\n",
            "/sys/fs/cgroup/jobs/7/memory.high" => "max\n",
            "/sys/fs/cgroup/jobs/memory.high" => "5000\n",
            "/sys/fs/cgroup/jobs/memory.stat" => "anon 1000\nfile 3000\n",
            _ => "",
        };
        assert_eq!(super::free_in_container(|path| read(path).into()), Some(4000));
    }

    #[test]
    fn claims_past_the_allowance_are_refused_until_others_are_dropped() {
        let run = Run::new().memory(100);
        let first = run.reserve(70).unwrap();
        assert_eq!(run.reserve(40).unwrap_err(), Stop::Memory { needed: 110, allowed: 100 });
        drop(first);
        assert!(run.reserve(100).is_ok());
    }
}
