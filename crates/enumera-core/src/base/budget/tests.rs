use std::fs;

use super::*;
use crate::base::machine::{Headroom, container_headroom};

#[test]
fn the_systems_caps_hold_whatever_the_limit() {
    for (process, container, fits, cap) in
        [(100 << 20, u64::MAX, 45, "ulimit -v"), (u64::MAX, 100 << 20, 80, "container")]
    {
        let budget = Budget::new(&Limits::default().max_memory(1 << 30));
        budget.memory.headroom.set(Headroom { process, process_cap: cap, container }).unwrap();
        assert_eq!(budget.check(fits << 20), Ok(()));
        let error = budget.check((fits + 5) << 20).unwrap_err();
        assert!(error.is_out_of_memory() && error.to_string().contains(cap), "{error}");
        assert!(error.is_transient());
    }
}

#[test]
fn a_quota_is_shared_with_the_other_processes_below_it() {
    let mount = tempfile::tempdir().unwrap();
    for (path, text) in [
        ("pod/memory.max", "1000\n"),
        ("pod/memory.stat", "anon 600\nfile 350\nshmem 50\n"),
        ("pod/own/memory.max", "max\n"),
        ("pod/own/memory.stat", "anon 10\n"),
        ("memory/memory.limit_in_bytes", "500\n"),
        ("memory/memory.stat", "rss 1\ntotal_cache 200\ntotal_rss 300\n"),
    ] {
        let path = mount.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let left = |groups| container_headroom(groups, mount.path());
    assert_eq!(left("0::/pod/own\n"), Some(350));
    // In a container of the first version, the mount is the group itself.
    assert_eq!(left("4:memory:/docker/abc\n1:cpu:/pod\n0::/\n"), Some(200));
    assert_eq!(left("0::/\n"), None);
}

#[test]
fn the_calls_of_one_run_share_its_time() {
    let limits = Limits::default().timeout(Duration::from_secs(1000)).for_one_run();
    let earlier = Budget { spent_before: Duration::from_secs(1001), ..Budget::new(&limits) };
    assert_eq!(Budget::new(&limits).check(0), Ok(()));
    assert!(earlier.check(0).is_err());
    assert_eq!(Budget::new(&limits).check(0).unwrap_err().setting(), Some(Setting::Timeout));
}

#[test]
fn threads_share_the_bytes_and_the_stop() {
    let budget = Budget::new(&Limits::default().max_memory(1000));
    let elsewhere = |bytes| {
        std::thread::scope(|scope| scope.spawn(|| budget.reserve(bytes).map(drop)).join().unwrap())
    };
    let own = budget.reserve(600).unwrap();
    assert!(elsewhere(600).unwrap_err().is_out_of_memory());
    drop(own);
    assert_eq!(elsewhere(600), Ok(()));
    budget.stop();
    assert!(budget.is_stopped() && elsewhere(0).unwrap_err().is_stop());
}

#[test]
fn an_attempt_ends_at_its_effort_and_leaves_the_budget_whole() {
    let budget = Budget::new(&Limits::default());
    let effort = Effort { checks: 3, ..Effort::BRIEF };
    let of_checks = |checks| budget.attempt(effort, |it| (0..checks).try_for_each(|_| it.check(0)));
    assert_eq!((of_checks(3), of_checks(4)), (Ok(Some(())), Ok(None)));
    assert_eq!(budget.check(0), Ok(()));
    assert!(!Error::effort_spent().is_out_of_memory());
}
