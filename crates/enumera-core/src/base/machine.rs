//! How much more memory the system would let this process have.

/// The cap on this process's address space, which `ulimit -v` sets.
#[doc(hidden)]
pub fn address_space_cap() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    None
}

/// Bytes that are still free under each cap, or `u64::MAX` where there is none.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Headroom {
    /// Passing this fails an allocation.
    pub address_space: u64,
    /// Passing this has the process killed.
    pub container: u64,
}

impl Headroom {
    /// Asks the system, which takes some hundred microseconds.
    pub fn measure() -> Headroom {
        Self::ask().unwrap_or(Headroom { address_space: u64::MAX, container: u64::MAX })
    }

    #[cfg(target_os = "linux")]
    fn ask() -> Option<Headroom> {
        use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

        let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        let process = system.process(own)?;
        // Without a quota, the total is the machine's, beyond which there may be swap.
        let quota = process.cgroup_limits().filter(|it| it.total_memory < system.total_memory());
        Some(Headroom {
            address_space: address_space_cap()
                .map_or(u64::MAX, |cap| cap.saturating_sub(process.virtual_memory())),
            container: quota.map_or(u64::MAX, |it| it.total_memory.saturating_sub(it.rss)),
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn ask() -> Option<Headroom> {
        None
    }
}
