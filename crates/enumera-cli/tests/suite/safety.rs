//! No limit ends in an abort, and no output loses a file.

use crate::harness::{Folder, sh};

const LONG_EXPANSION: &str =
    "count tic-tac-toe --where 'sum(count(cross) * i % 7 for i in range(1000000)) > 0'";

#[test]
fn expansion_keeps_to_the_limits() {
    sh(&format!("enumera {LONG_EXPANSION} --max-memory 60M"))
        .refused(3, &["--max-memory", "expanding"]);
    sh(&format!("enumera {LONG_EXPANSION} --timeout 0.01")).refused(3, &["--timeout", "expanding"]);
}

#[test]
#[cfg(target_os = "linux")]
fn what_no_stage_reckons_is_stopped_too() {
    let folder = Folder::new();
    folder.write("old.svg", "old");
    let sheet = "enumera sample wide.toml -n 2000 --seed 1 --svg old.svg --threads 1";
    folder.write("wide.toml", "board = { files = 32, ranks = 32 }\npieces.stone = {}");
    folder.sh(&format!("{sheet} --max-memory 100M")).refused(3, &["--max-memory"]);
    folder.sh(&format!("ulimit -v 200000; {sheet}")).refused(3, &["ulimit -v"]);
    folder
        .sh(&format!("ulimit -v 200000; enumera {LONG_EXPANSION} --max-memory 1G"))
        .refused(3, &["ulimit -v"]);
    assert_eq!(folder.read("old.svg").unwrap(), "old");
}

#[test]
fn an_estimate_that_would_find_nothing_is_not_offered() {
    let run = sh("enumera count queens --set n=20 --max-memory 3M");
    assert!(!run.err.contains("enumera estimate"), "{}", run.err);
    run.refused(3, &["--max-memory"]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("old.svg", "old");
    let write = "ulimit -f 1; enumera sample chess960 -n 9 --seed 1 --svg old.svg";
    folder.sh(write).refused(2, &["cannot write old.svg"]);
    assert_eq!(folder.sh("ls -A; cat old.svg").ok(), "old.svg\nold");
}

#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let folder = Folder::new();
    folder.sh("enumera models chess960 > m.toml; ln -s m.toml link; echo RNBQKBNR > list").ok();
    for target in ["m.toml", "./m.toml", "link"] {
        folder.sh(&format!("enumera show m.toml RNBQKBNR --svg {target}")).refused(2, &["input"]);
    }
    #[cfg(target_os = "linux")]
    folder.sh("enumera show m.toml - --svg list < list").refused(2, &["input"]);
    assert_eq!(folder.sh("enumera rank m.toml - < list").ok(), "440\n");
}

#[test]
fn links_permissions_and_devices_stay_what_they_are() {
    let folder = Folder::new();
    let draw = "enumera show chess960 RNBQKBNR --svg";
    let picture = folder.sh(&format!("{draw} -")).ok();
    folder.sh("echo old > kept; chmod 640 kept; ln -s kept link; ln -s later dangling").ok();
    folder
        .sh(&format!(
            "umask 022; {draw} link; {draw} dangling; {draw} /dev/null; test -c /dev/null"
        ))
        .ok();
    let modes = folder.sh("ls -l dangling kept later link | cut -c1-10").lines();
    assert_eq!(
        (&modes[0][..1], &*modes[1], &*modes[2], &modes[3][..1]),
        ("l", "-rw-r-----", "-rw-r--r--", "l")
    );
    assert!(["kept", "later"].iter().all(|name| folder.read(name).unwrap() == picture));
    let appended = folder.sh(&format!("echo log > log; {draw} /dev/fd/3 3>> log; cat log")).ok();
    assert!(appended == format!("log\n{picture}"));
}
