//! `compile`, and saved indices in the place of models.

use crate::harness::{Folder, sh};

#[test]
fn a_saved_index_answers_as_its_model_and_options_do() {
    let (folder, options) = (Folder::new(), "tic-tac-toe --up-to all --where 'count(pieces) > 2'");
    assert_eq!(folder.sh(&format!("enumera compile {options} --out saved")).ok(), "");
    for command in [
        "info @",
        "list @",
        "sample @ -n 5 --seed 1",
        "explain @",
        "count @ --where 'count(pieces) < 5'",
    ] {
        let run = |model| folder.sh(&format!("enumera {}", command.replace('@', model))).ok();
        assert_eq!(run("saved"), run(options), "{command}");
    }
    folder.sh("head -c 500 saved > short; enumera count short").fails(2, &["short", "cut short"]);
}

#[test]
fn the_model_is_not_overwritten() {
    let folder = Folder::new();
    folder
        .sh("enumera models queens > q.toml; enumera compile q.toml --out q.toml")
        .fails(2, &["input"]);
    assert_eq!(folder.sh("enumera count q.toml").ok(), "92\n");
}

#[test]
fn info_names_the_path_and_what_bars_a_faster_one() {
    assert_eq!(sh("enumera info pentago --json").json()["rank_path"], "by runs of steps");
    let facts = sh("enumera info bridge").ok();
    assert!(
        facts.contains("rank\tstep by step") && facts.contains("does not fit 64 bits"),
        "{facts}"
    );
}

#[test]
fn the_best_plan_is_offered_and_a_saved_index_keeps_it() {
    let folder = Folder::new();
    let refused = folder.sh("enumera sample chess-game --seed 1 --max-memory 20M");
    assert_eq!(refused.code, Some(3));
    assert!(refused.err.contains("--best-plan"), "{}", refused.err);
    folder.sh("enumera compile chess-game --best-plan --out chess.index").ok();
    let samples = folder.sh("enumera sample chess-game --best-plan -n 3 --seed 1").lines();
    assert_eq!(samples.len(), 3);
    assert_eq!(folder.sh("enumera sample chess.index -n 3 --seed 1").lines(), samples);
    let solve = folder.sh("enumera solve tic-tac-toe --best-plan --out tic.solution");
    assert!(solve.code == Some(2) && solve.err.contains("--best-plan"), "{solve:?}");
}
