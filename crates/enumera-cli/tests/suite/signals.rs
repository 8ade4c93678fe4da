//! A signal loses no work, and leaves nothing behind.

use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{Folder, Run, finish};

/// A counter that takes far longer to run up than any of these tests waits.
const ENDLESS: &str = r#"
params = { n = 1, step = 1 }
vars.v = { min = 0, max = "n" }
moves.up = "set(v, v + step)"
play = { start = "v=0", win = "v == n" }
"#;
const SOLVE: &str = "enumera solve m.toml --threads 1 --out f";
const OPTIONS: &str = "--set n=20000000 --set step=1";

fn await_file(folder: &Folder, pattern: &str) {
    folder.sh(&format!("until test -e {pattern}; do sleep 0.02; done")).ok();
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn end(child: Child, signal: Signal) -> Run {
    send(&child, signal);
    finish(child, "the command that was signalled")
}

#[test]
fn a_solve_saves_its_work_and_has_its_file_to_itself() {
    let folder = Folder::new();
    folder.write("m.toml", ENDLESS);
    let solve = folder.start(&format!("trap '' INT; exec {SOLVE} {OPTIONS}"));
    await_file(&folder, "f.checkpoint");
    folder.sh(&format!("{SOLVE} --force")).refused(2, &["another run is writing it"]);
    send(&solve, Signal::INT);
    end(solve, Signal::TERM).refused(143, &["f.checkpoint"]);
    assert_eq!(folder.sh("ls -A").ok(), "f.checkpoint\nm.toml\n");

    folder.sh(SOLVE).refused(2, &["f.checkpoint", "other options"]);
    folder.sh("ln f.checkpoint before").ok();
    let resumed = folder.start(&format!("exec {SOLVE} --set step=1 --set n=20000000"));
    // A checkpoint that is refused is never saved again, and the claim is given up.
    await_file(&folder, ".enumera-*");
    folder.sh("while test f.checkpoint -ef before && ls .enumera-*; do sleep 0.02; done");
    end(resumed, Signal::HUP).refused(129, &["will go on"]);

    folder.sh(&format!("rm before; {SOLVE} --force")).ok();
    assert_eq!(folder.sh("ls -A").ok(), "f\nm.toml\n");
}

#[test]
fn an_interrupted_write_leaves_no_hidden_file() {
    let folder = Folder::new();
    let interrupt = |signal| {
        // The output is open during a compile that takes far longer than this test.
        let child = folder.start("exec enumera compile queens --set n=16 --out f");
        await_file(&folder, ".enumera-*");
        assert_eq!(end(child, signal).code, None);
        folder.sh("ls -A").ok()
    };
    assert_eq!([Signal::TERM, Signal::HUP].map(interrupt), ["", ""]);
    assert!(interrupt(Signal::KILL).starts_with(".enumera-"));
    assert_eq!(folder.sh("enumera show chess960 RNBQKBNR --svg g; ls -A").ok(), "g\n");
}

#[test]
fn a_test_command_does_not_outlive_the_estimate() {
    for (signal, code) in [(Signal::TERM, 143), (Signal::HUP, 129)] {
        let folder = Folder::new();
        let estimate = "exec enumera estimate chess960 --seed 1 --test-cmd ': > ready; sleep 1000'";
        let child = folder.start(estimate);
        await_file(&folder, "ready");
        // The command shares standard error, which therefore ends only when it has.
        let run = end(child, signal);
        assert!(run.code == Some(code) && run.err.contains("interrupted after 0"), "{run:?}");
    }
}
