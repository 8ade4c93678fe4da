//! How much more memory the system would let this process have. Only Linux is asked.

use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;

/// A cap that makes an allocation fail.
struct ProcessCap {
    name: &'static str,
    bytes: u64,
    /// The line of `/proc/self/status` that counts against it.
    usage: &'static str,
}

fn process_caps() -> impl Iterator<Item = ProcessCap> {
    #[cfg(target_os = "linux")]
    let [address_space, data] = {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current)
    };
    #[cfg(not(target_os = "linux"))]
    let [address_space, data] = [None; 2];
    [
        ("the address space (`ulimit -v`)", address_space, "VmSize:"),
        ("the process's data (`ulimit -d`)", data, "VmData:"),
    ]
    .into_iter()
    .filter_map(|(name, bytes, usage)| Some(ProcessCap { name, bytes: bytes?, usage }))
}

/// The lower of the caps that `ulimit -v` and `ulimit -d` set.
pub fn process_cap() -> Option<u64> {
    process_caps().map(|cap| cap.bytes).min()
}

/// The threads to use where the caller has not said. Under a cap, each would take a large share of
/// it for its heap.
pub(super) fn usual_threads() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| match process_cap() {
        Some(_) => 1,
        None => std::thread::available_parallelism().map_or(1, NonZero::get),
    });
    rayon::current_thread_index().map_or(*CORES, |_| rayon::current_num_threads().min(*CORES))
}

/// Bytes that are still free under each cap, or `u64::MAX` where there is none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Headroom {
    /// Passing this fails an allocation.
    pub process: u64,
    /// Which cap that is.
    pub process_cap: &'static str,
    /// Passing this has the process killed.
    pub container: u64,
}

impl Headroom {
    /// Asks the system, which takes some hundred microseconds.
    pub fn measure() -> Headroom {
        let left = |cap: &ProcessCap| cap.bytes.saturating_sub(own_bytes(cap.usage).unwrap_or(0));
        let tightest = process_caps().map(|cap| (left(&cap), cap.name)).min();
        let (process, process_cap) = tightest.unwrap_or((u64::MAX, ""));
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let container = container_headroom(&groups, Path::new("/sys/fs/cgroup"));
        Headroom { process, process_cap, container: container.unwrap_or(u64::MAX) }
    }
}

/// A figure of `/proc/self/status`.
pub(super) fn own_bytes(key: &str) -> Option<u64> {
    Some(figure(&fs::read_to_string("/proc/self/status").ok()?, key)? << 10)
}

/// The number after `key`, in lines of a key and a number.
fn figure(table: &str, key: &str) -> Option<u64> {
    let mut words = table.split_whitespace().skip_while(|&word| word != key);
    words.nth(1)?.parse().ok()
}

/// The least that any quota over this process leaves. `groups` is the text of `/proc/self/cgroup`.
///
/// A quota is often set on a group further up, and then all the processes below that share it. Pages
/// of files are left out, since the system drops them before it kills anything.
pub(super) fn container_headroom(groups: &str, mount: &Path) -> Option<u64> {
    /// The first version of control groups writes "no quota" as a number near 2^63.
    const NO_QUOTA: u64 = 1 << 62;
    let of_line = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, quota, kept) = match controllers {
            "" => (mount.to_owned(), "memory.max", ["anon", "shmem"]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mount.join("memory"), "memory.limit_in_bytes", ["total_rss", "total_shmem"])
            }
            _ => return None,
        };
        let left_in = |group: &Path| {
            let read = |name| fs::read_to_string(root.join(group).join(name)).ok();
            let quota = read(quota)?.trim().parse().ok().filter(|&bytes: &u64| bytes < NO_QUOTA)?;
            let usage = read("memory.stat")?;
            Some(quota.saturating_sub(kept.iter().filter_map(|key| figure(&usage, key)).sum()))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(left_in).min()
    };
    groups.lines().filter_map(of_line).min()
}
