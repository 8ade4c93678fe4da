//! `sample` and `startpos`.

use std::collections::HashSet;

use crate::harness::sh;

#[test]
fn samples_are_the_librarys_for_any_threads() {
    let space = enumera::Model::built_in("tinyhouse").unwrap().space().unwrap();
    let expected = Vec::from_iter(space.sample(20_000, 7).unwrap().iter().map(|p| p.to_string()));
    for threads in [1, 2, 5] {
        let sample = format!("enumera sample tinyhouse -n 20,000 --seed 7 --threads {threads}");
        assert_eq!(sh(&sample).lines(), expected);
    }
    assert_eq!(sh("enumera sample tinyhouse --seed 7").lines(), expected[..1]);
    assert_eq!(sh("enumera sample tinyhouse --seed 7 -n 0").ok(), "");
}

#[test]
fn a_fresh_seed_is_reported_and_repeats_the_run() {
    let [first, second] = [(); 2].map(|()| sh("enumera sample tinyhouse -n 3"));
    assert_ne!(first.out, second.out);
    let seed = first.err.strip_prefix("seed: ").unwrap().trim();
    assert_eq!(sh(&format!("enumera sample tinyhouse -n 3 --seed {seed}")).ok(), first.out);
}

#[test]
fn distinct_skips_the_repeats_of_the_same_stream() {
    let mut stream = sh("enumera sample chess960 -n 30000 --seed 1").lines();
    let mut seen = HashSet::new();
    stream.retain(|line| seen.insert(line.clone()));
    assert_eq!(stream.len(), 960);
    assert_eq!(sh("enumera sample chess960 -n 960 --seed 1 --distinct").lines(), stream);
    sh("enumera sample chess960 -n 961 --seed 1 --distinct").refused(1, &["960"]);
}

#[test]
fn an_empty_space_has_nothing_to_sample() {
    sh("enumera sample chess960 --where False --seed 1").refused(1, &[]);
}

#[test]
fn start_positions_have_their_standard_numbers() {
    let orthodox = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    assert_eq!(sh("enumera startpos chess960 --id 518").lines(), [orthodox]);
    assert_eq!(
        sh("enumera startpos chess960 --id 0 --shredder").ok(),
        "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1\n"
    );
    let book = sh("enumera startpos chess960 --all").lines();
    assert_eq!((book.len(), book[518].as_str()), (960, orthodox));
    let drawn = sh("enumera startpos chess960 --seed 3 --json").json();
    assert_eq!(drawn["fen"], book[drawn["id"].as_str().unwrap().parse::<usize>().unwrap()]);
}

#[test]
fn double_start_positions_have_independent_sides() {
    let drawn = sh("enumera startpos chess960 --double -n 5 --seed 1").lines();
    assert_eq!(drawn.len(), 5);
    assert!(drawn.iter().any(|fen| !fen.contains(&fen[..8].to_uppercase())));
}

#[test]
fn startpos_refuses_what_it_cannot_do() {
    sh("enumera startpos chess960 --id 960").refused(1, &["960"]);
    sh("enumera startpos chess960 --id 1 --all").refused(2, &["--all"]);
    sh("enumera startpos tinyhouse --id 0").refused(2, &["rank"]);
}
