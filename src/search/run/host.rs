//! What a run takes from its machine: the clock, threads and memory. A browser has its own clock, one
//! thread, and no files, so that opening one is an ordinary error.

use std::sync::{Mutex, OnceLock};
#[cfg(not(target_family = "wasm"))]
pub(crate) use std::time::Instant;

#[cfg(target_family = "wasm")]
pub(crate) use web_time::Instant;

use super::Stop;

/// Code that starts threads asks this first, which leaves it out of the web page.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// The same for code that saves a checkpoint or spills to disk.
pub(crate) const HAS_FILES: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// And for code that talks to other ranks, which only MPI and the tests can start.
pub(super) const HAS_RANKS: bool = cfg!(any(feature = "mpi", test));

/// The threads to use, if `wanted` are asked for, or else all cores.
pub(super) fn threads(wanted: Option<usize>) -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    wanted.filter(|_| HAS_THREADS).unwrap_or_else(|| *CORES.get_or_init(cores))
}

/// Threads that start on first use, so that small searches never pay for them.
#[derive(Debug, Default)]
pub(super) struct Pool(OnceLock<rayon::ThreadPool>);

impl Pool {
    pub fn install<T: Send>(
        &self,
        threads: usize,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, Stop> {
        if !HAS_THREADS {
            return Ok(work());
        }
        if let Some(pool) = self.0.get() {
            return Ok(pool.install(work));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Stop::Limit(format!("cannot start the threads: {error}")))?;
        Ok(self.0.get_or_init(|| pool).install(work))
    }
}

/// What this process can still take. Asking costs more than a tiny search, and those come in loops, so
/// a reading serves for a few milliseconds.
pub(super) fn free_memory() -> u64 {
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    // Never waits: a child of `fork` may find the lock held for good.
    let Ok(mut last) = LAST.try_lock() else { return read_free_memory() };
    let fresh = last.filter(|(taken, _)| taken.elapsed().as_millis() < 20);
    last.insert(fresh.unwrap_or_else(|| (Instant::now(), read_free_memory()))).1
}

/// The least that the machine, the container and the process's own limits leave.
#[cfg(target_os = "linux")]
fn read_free_memory() -> u64 {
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

/// A page has four gigabytes of addresses, and its allocator gives none back.
#[cfg(target_family = "wasm")]
fn read_free_memory() -> u64 {
    2 << 30
}

/// Half of all there is: macOS keeps little free, and makes room on demand. `sysinfo` would need
/// Apple's frameworks to link, which a build on another system lacks.
#[cfg(target_os = "macos")]
fn read_free_memory() -> u64 {
    use sysctl::{Ctl, Sysctl};
    let total = Ctl::new("hw.memsize").and_then(|size| size.value_string());
    total.ok().and_then(|total| total.parse().ok()).unwrap_or(8 << 30) / 2
}

#[cfg(not(any(target_os = "linux", target_os = "macos", target_family = "wasm")))]
fn read_free_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    system.available_memory().max(system.total_memory() / 4)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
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
}
