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
