//! `estimate --test`.

use std::time::Duration;

use enumera::{BigUint, Estimate};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;

use crate::harness::{Folder, finish, number, sh};

fn estimate(arguments: &str) -> Value {
    sh(&format!("enumera estimate {arguments} --seed 1 --json")).json()
}

#[test]
fn the_interval_covers_the_legal_tinyhouse_positions() {
    let answer = estimate("tinyhouse --test legal");
    let (low, high) = (number(&answer["low"]), number(&answer["high"]));
    assert!((&low..=&high).contains(&&10_280_499_562_052u64.into()), "{answer}");
    assert!((high - low) * 50u32 < number(&answer["estimate"]));
    assert_eq!(answer["samples"], "100000");
}

#[test]
fn it_judges_the_seeds_samples_whatever_the_threads() {
    let samples = sh("enumera sample chess960 -n 70001 --seed 1").lines();
    let expected = samples.iter().filter(|array| array.starts_with('R')).count();
    for threads in [1, 3] {
        let answer =
            estimate(&format!("chess960 --test 'has(rook, a1)' -n 70001 --threads {threads}"));
        assert_eq!(answer["accepted"], expected.to_string());
    }
}

/// With none of 100 passing, the upper end solves (1 - p)^100 = 0.025: p = 0.0362166926...
#[test]
fn none_or_all_may_pass_beyond_the_range_of_floats() {
    let count = BigUint::from(2u32).pow(1024) * 100u32;
    let folder = Folder::new();
    let model =
        "[board]\nfiles = 32\nranks = 32\n[pieces]\nstone = {}\n[vars]\nv = { min = 1, max = 100 }";
    folder.write("m.toml", model);
    let run =
        |test| folder.sh(&format!("enumera estimate m.toml --test {test} -n 100 --seed 1 --json"));
    let (none, all) = (run("False").json(), run("True").json());
    assert_eq!([&none["estimate"], &none["low"]], ["0", "0"]);
    assert_eq!(number(&none["high"]) * 1_000_000_000u32 / &count, 36_216_692u32.into());
    assert_eq!([number(&all["estimate"]), number(&all["high"])], [count.clone(), count.clone()]);
    assert_eq!(number(&all["low"]), count - number(&none["high"]));
}

#[test]
fn more_confidence_widens_the_interval() {
    let [usual, sure] = ["0.95", "0.999"]
        .map(|level| estimate(&format!("tinyhouse --test legal -n 1000 --confidence {level}")));
    assert_eq!(usual["estimate"], sure["estimate"]);
    assert!(number(&sure["low"]) < number(&usual["low"]));
    assert!(number(&sure["high"]) > number(&usual["high"]));
}

#[test]
fn classes_need_a_test_that_the_symmetries_keep() {
    let answer = estimate("tic-tac-toe --up-to all --test 'count(mark) == 2' --confidence 0.9999");
    assert!((number(&answer["low"])..=number(&answer["high"])).contains(&12u32.into()));
    sh("enumera estimate tic-tac-toe --up-to all --test 'has(mark, a1)'").refused(2, &["class"]);
}

#[test]
fn samples_show_that_a_test_differs_within_a_class_where_a_proof_is_too_hard() {
    let lopsided = "attacks(white.pieces, black.pieces) and not attacks(black.queen, white.pieces)";
    let classes =
        "endgame --set white_bishops=2 --set white_knights=2 --set black_queens=1 --up-to all";
    sh(&format!("enumera estimate {classes} --test '{lopsided} and pos(rook) < 32'"))
        .refused(2, &["class"]);
}

#[test]
fn a_wrong_call_gives_no_number() {
    let cases = [
        ("", "--test"),
        ("--test True --test-cmd cat", "--test-cmd"),
        ("--test 'count(king)'", "condition"),
        ("--test True -n 0", "-n"),
        ("--test True --confidence 95", "between 0 and 1"),
        ("--test True --confidence 1", "between 0 and 1"),
    ];
    for (arguments, cause) in cases {
        sh(&format!("enumera estimate chess960 {arguments}")).refused(2, &[cause]);
    }
    sh("enumera estimate chess960 --where False --test True").refused(1, &[]);
    for (accepted, samples, confidence) in [(2, 1, 0.9), (0, 0, 0.9), (1, 2, f64::NAN)] {
        assert!(Estimate::new(&BigUint::ZERO, accepted, samples, confidence).is_err());
    }
}

#[test]
fn the_timeout_ends_the_sampling() {
    let endless = "enumera estimate chess960 --test True -n 1,000,000,000,000,000";
    sh(&format!("{endless} --timeout 0.5")).refused(3, &["--timeout"]);
}

#[test]
fn ctrl_c_prints_the_estimate_of_a_prefix_of_the_stream() {
    for judge in ["--test 'has(rook, a1)'", "--test-cmd \"sed 's/^[^R].*/0/; s/^R.*/1/'\""] {
        let script =
            format!("exec enumera estimate chess960 {judge} -n 1000000000000 --seed 1 --json");
        // Nothing shows when sampling has begun, so a signal that came too soon is sent later.
        let run = (0..8).find_map(|attempt| {
            let folder = Folder::new();
            let child = folder.start(&script);
            std::thread::sleep(Duration::from_millis(200 << attempt));
            kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
            Some(finish(child, &script)).filter(|run| !run.out.is_empty())
        });
        let run = run.unwrap();
        assert!(run.code == Some(130) && run.err.starts_with("interrupted after"), "{run:?}");
        let partial: Value = serde_json::from_str(&run.out).unwrap();
        let samples = number(&partial["samples"]);
        assert_eq!(partial, estimate(&format!("chess960 --test 'has(rook, a1)' -n {samples}")));
    }
}
