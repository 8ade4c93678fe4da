//! `estimate --test-cmd`, with programs that behave and programs that do not.

use crate::harness::{Folder, Run, sh};

/// Far more than a pipe holds.
const MANY: u32 = 50_000;
const ROOK_FIRST: &str = "sed 's/^[^R].*/0/; s/^R.*/1/'";

fn judged_by(command: &str, samples: u32, options: &str) -> Run {
    let folder = Folder::new();
    folder.write("judge", command);
    let estimate = format!("enumera estimate chess960 -n {samples} --seed 1 {options}");
    folder.sh(&format!("{estimate} --test-cmd \"$(cat judge)\""))
}

#[test]
fn honest_programs_agree_with_the_expression() {
    let expression = format!("enumera estimate chess960 -n {MANY} --seed 1 --test 'has(rook, a1)'");
    let expected = sh(&expression).ok();
    let programs = [
        ROOK_FIRST.to_owned(),
        format!("cat > all; {ROOK_FIRST} all"),
        format!("{ROOK_FIRST} | awk '{{ printf \" %s\\r\\n\", $0 }}'"),
        format!("printf %s \"$({ROOK_FIRST})\""),
        format!("{ROOK_FIRST}; sleep 1000"),
        "while read -r line; do case $line in R*) echo 1;; *) echo 0;; esac; done".to_owned(),
    ];
    for program in programs {
        assert_eq!(judged_by(&program, MANY, "").ok(), expected, "{program}");
    }
    assert_eq!(judged_by(ROOK_FIRST, MANY, "--threads 1").ok(), expected);
}

#[test]
fn the_program_starts_once_and_gets_the_samples_in_the_format() {
    let folder = Folder::new();
    let samples = "tinyhouse -n 5000 --seed 4 --format fen";
    let judge = "echo started >> seen; tee -a seen | sed s/.*/1/";
    let answer =
        folder.sh(&format!("enumera estimate {samples} --json --test-cmd '{judge}'")).json();
    assert_eq!(answer["accepted"], "5000");
    let expected = format!("started\n{}", sh(&format!("enumera sample {samples}")).ok());
    assert!(folder.read("seen").unwrap() == expected);
}

#[test]
fn a_faulty_program_gives_an_error_and_no_number() {
    let programs = [
        ("true", "after answering 0 of"),
        ("exit 7", "7"),
        ("no-such-program-here", "127"),
        ("kill -9 $$", "signal"),
        ("head -n 5 | sed s/.*/1/", "after answering 5 of"),
        ("sed 's/.*/1/; $d'", "stopped"),
        ("cat > /dev/null", "stopped"),
        ("sed s/.*/1/; exit 1", "failed"),
        ("sed s/.*/1/; echo 1", "more answers"),
        ("sed 's/.*/1/; p'", "more answers"),
        ("yes 1", "more answers"),
        ("cat", "0 or 1"),
        ("sed 's/.*/1/; 3s/1/2/'", "line 3"),
        ("sed s/.*//", "0 or 1"),
        ("yes 1 | tr -d '\\n'", "0 or 1"),
        ("printf '\\377\\n'; sleep 1000", "0 or 1"),
    ];
    for (program, cause) in programs {
        for samples in [10, MANY] {
            judged_by(program, samples, "").refused(2, &[cause]);
        }
    }
}

#[test]
fn answers_to_positions_that_were_never_read_do_not_count() {
    judged_by("sleep 1; yes 1 | head -n 10", 10, "").refused(2, &["test command"]);
}

#[test]
fn a_program_that_can_no_longer_answer_is_not_awaited() {
    for program in ["exec >&-; sleep 1000", "sleep 1000 & exit 0"] {
        judged_by(program, MANY, "").refused(2, &["after answering 0 of"]);
    }
}

#[test]
fn the_timeout_ends_a_program_that_never_reads() {
    judged_by("sleep 1000 | sleep 1000", MANY, "--timeout 1").refused(3, &["--timeout"]);
}

#[test]
fn under_a_symmetry_the_command_must_judge_a_class_alike() {
    let estimate = "enumera estimate tic-tac-toe --up-to all -n 500 --seed 1 --json";
    let by_command =
        |pattern: &str| sh(&format!("{estimate} --test-cmd 'awk \"{{ print /{pattern}/ }}\"'"));
    by_command("^X").refused(2, &["differs within a class"]);
    assert_eq!(by_command("X").json(), sh(&format!("{estimate} --test 'has(pieces)'")).json());
}
