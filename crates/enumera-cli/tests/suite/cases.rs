//! The right answers of `data/`, except those with `seconds`, which the benchmark runs.

use serde_json::Value;

use crate::harness::sh;

fn has_all(output: &Value, wanted: &Value) -> bool {
    match wanted.as_object() {
        Some(keys) => {
            keys.iter().all(|(key, wanted)| output.get(key).is_some_and(|own| has_all(own, wanted)))
        }
        None => output == wanted,
    }
}

fn hold(cases: &str) {
    let file: toml::Table = cases.parse().unwrap();
    let quick = Vec::from_iter(
        file["case"].as_array().unwrap().iter().filter(|case| case.get("seconds").is_none()),
    );
    for case in &quick {
        let words = Vec::from_iter(
            case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()),
        );
        let (model, options) =
            (case["model"].as_str().unwrap(), shlex::try_join(words[1..].iter().copied()).unwrap());
        let file = format!("{}/tests/data/{model}", env!("CARGO_MANIFEST_DIR"));
        let model = shlex::try_quote(if model.ends_with(".toml") { &file } else { model }).unwrap();
        let output = sh(&format!("enumera {} {model} {options} --json", words[0])).json();
        assert!(
            has_all(&output, &serde_json::from_str(case["want"].as_str().unwrap()).unwrap()),
            "{case}: {output}"
        );
    }
    assert!(quick.len() > 5);
}

#[test]
fn the_quick_cases_of_games_hold() {
    hold(include_str!("../data/games.toml"));
}

#[test]
fn the_quick_cases_of_boards_hold() {
    hold(include_str!("../data/boards.toml"));
}

#[test]
fn the_quick_cases_of_hard_counts_hold() {
    hold(include_str!("../data/hard.toml"));
}
