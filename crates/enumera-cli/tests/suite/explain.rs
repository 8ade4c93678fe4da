//! `explain`.

use serde_json::{Value, json};

use crate::harness::{Folder, sh};

fn names(rules: &Value) -> Vec<&str> {
    rules.as_array().unwrap().iter().map(|rule| rule["rule"].as_str().unwrap()).collect()
}

#[test]
fn each_rule_has_the_count_that_it_leaves() {
    assert_eq!(
        sh("enumera explain chess960 --up-to all").lines(),
        [
            "(supplies and pile sizes)\t5040",
            "opposite_bishops\t2880",
            "king_between_rooks\t960",
            "(classes)\t480"
        ]
    );
    let answer = sh("enumera explain chess960 --without king_between_rooks --json").json();
    let steps =
        json!([{"rule": null, "count": "5040"}, {"rule": "opposite_bishops", "count": "2880"}]);
    assert_eq!(answer, json!({"steps": steps}));
}

#[test]
fn a_conflict_has_only_the_rules_that_it_needs() {
    let rules = "--where 'has(queen, c1)' --where 'has(king, a1)' --where 'has(knight, d1)'";
    let answer = sh(&format!("enumera explain chess960 {rules} --json")).json();
    assert_eq!(names(&answer["conflict"]), ["king_between_rooks", "has(king, a1)"]);
    assert_eq!(answer["minimal"], true);
    assert_eq!(answer["steps"][5]["count"], "0");
    let text = sh(&format!("enumera explain chess960 {rules}")).ok();
    let conflict =
        "  king_between_rooks: pos(rook, 0) < pos(king) < pos(rook, 1)\n  has(king, a1)\n";
    assert!(text.ends_with(&format!("conflict:\n{conflict}")), "{text}");
}

#[test]
fn supplies_and_pile_sizes_can_be_in_the_conflict() {
    let answer = sh("enumera explain chess960 --where 'count(queen) == 2' --json").json();
    assert!(names(&answer["conflict"]).contains(&"count(queen) == 2"));
    let folder = Folder::new();
    let pieces = "a = { total = 2 }\nb = { total = [0, 1] }\nc = { total = 2 }";
    folder.write("m.toml", format!("[piles]\nbag = {{ size = 3 }}\n[pieces]\n{pieces}"));
    let answer = folder.sh("enumera explain m.toml --json").json();
    let mut conflict = names(&answer["conflict"]);
    conflict.sort();
    assert_eq!(conflict, ["pieces.a.total", "pieces.c.total", "piles.bag.size"]);
}

#[test]
fn a_step_beyond_the_limits_keeps_the_other_rows() {
    let run = sh("enumera explain queens --set n=12 --where False --max-memory 4M");
    let rows = run.fails(3, &["diagonal"]);
    assert!(rows.contains("straight\t479001600\ndiagonal\t?\nFalse\t0\n"), "{rows}");
}

#[test]
fn a_position_has_all_that_it_breaks() {
    let answer: Value =
        serde_json::from_str(&sh("enumera explain chess960 KRRBQBNQ --json").ends(1)).unwrap();
    assert_eq!(
        names(&answer["broken"]),
        ["pieces.queen.total", "pieces.knight.total", "opposite_bishops", "king_between_rooks"]
    );
    let text = sh("enumera explain chess960 RBNBKQNR").ends(1);
    assert_eq!(text, "The position breaks:\n  opposite_bishops: count(bishop, light) == 1\n");
    assert_eq!(sh("enumera explain chess960 RNBQKBNR").ok(), "The position is in the space.\n");
    sh("enumera explain chess960 RNBQ?").refused(1, &[]);
}
