//! What the commands print for games of chance, points and costs. The values are held among the cases.

use serde_json::json;

use crate::harness::{Folder, sh};

const TOSS: &str = r#"
vars = { at = { min = 0, max = 2 } }
[moves]
walk = "[cost(3), set(at, 2)] if at == 0 else []"
toss = "[cost(1), chance(set(at, 2), set(at, 0))] if at == 0 else []"
fall = "[cost(1), chance(set(at, 2), set(at, 1))] if at == 0 else []"
[play]
start = "at=0"
win = "at == 2"
"#;

#[test]
fn probe_gives_each_move_its_cost_and_none_to_one_that_may_never_win() {
    let folder = Folder::new();
    folder.write("toss.toml", TOSS).sh("enumera solve toss.toml --out s").ok();
    let found = folder.sh("enumera probe s --exact --json").json();
    let moves = found["moves"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(moves.map(|made| json!([made["move"], made["expected"]]))),
        [json!(["toss", 2]), json!(["walk", 3]), json!(["fall", null])]
    );
    assert_eq!(found["exact"], "2/1");
    folder.sh("enumera probe s --line").refused(2, &["chance"]);
}

#[test]
fn a_solution_answers_questions_about_expected_values() {
    let folder = Folder::new();
    folder.sh("enumera solve pig --set goal=4 --out s").ok();
    let count = |condition: &str| -> u64 {
        folder.sh(&format!("enumera count s --where '{condition}'")).ok().trim().parse().unwrap()
    };
    assert_eq!(count("expected > 0.85") + count("expected <= 0.85"), 48);
    let listed = folder.sh("enumera list s --where 'expected > 0.85'").lines();
    assert_eq!(listed.len() as u64, count("expected > 0.85"));
    let found = folder.sh(&format!("enumera probe s '{}' --json", listed[0])).json();
    assert!(found["expected"].as_f64().unwrap() > 0.85);
}

#[test]
fn a_playtest_depends_on_its_seed_and_not_on_the_threads() {
    for game in ["connect-four", "pig --set goal=10"] {
        let run = |more: &str| sh(&format!("enumera playtest {game} -n 3000 --json {more}")).json();
        assert_eq!(run("--seed 1 --threads 1"), run("--seed 1 --threads 2"));
        assert_ne!(run("--seed 1")["wins"], run("--seed 2")["wins"]);
    }
}

#[test]
fn options_that_do_not_fit_are_refused() {
    sh("enumera playtest tic-tac-toe --players random,random,random").refused(2, &["seats for 2"]);
    sh("enumera playtest tic-tac-toe --players clever").refused(2, &["ahead"]);
    sh("enumera playtest tic-tac-toe --where 'has(cross, b2)'").refused(2, &["--rule"]);
    sh("enumera heatmap tic-tac-toe cross").refused(2, &["playtest", "--positions"]);
    sh("enumera heatmap tic-tac-toe cross --positions").ok();
    sh("enumera solve pig --error 0").refused(3, &["--error"]);
}
