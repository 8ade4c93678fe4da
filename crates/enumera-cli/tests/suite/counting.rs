//! `count`, `info` and `models`.

use serde_json::json;

use crate::harness::{Folder, number, sh};

#[test]
fn a_count_is_plain_digits_or_json() {
    assert_eq!(sh("enumera count tinyhouse").ok(), "27047657376672\n");
    assert_eq!(sh("enumera count chess960 --json").ok(), "{\"count\": \"960\"}\n");
    assert_eq!(sh("enumera count chess960 --where 'has(king, a1)'").ok(), "0\n");
}

#[test]
fn rows_are_sorted_values_then_the_count() {
    let by = "count tinyhouse --where 'turn == white' --by 'count(pieces, board)'";
    let rows = sh(&format!("enumera {by}")).lines();
    assert_eq!(rows.len(), 9);
    assert_eq!([&rows[0], &rows[8]], ["2\t19440", "10\t5687899176960"]);
}

#[test]
fn values_are_numbers_names_or_missing() {
    let folder = Folder::new();
    folder.write(
        "m.toml",
        "[board]\nfiles = 1\n[pieces]\nstone = {}\n[vars]\nphase = ['drop', 'move']",
    );
    let count = "enumera count m.toml --by 'pos(stone)' --by 'has(stone)' --by phase";
    let rows = ["-\t0\tdrop\t1", "-\t0\tmove\t1", "0\t1\tdrop\t1", "0\t1\tmove\t1"];
    assert_eq!(folder.sh(count).lines(), rows);
    let answer = folder.sh(&format!("{count} --json")).json();
    assert_eq!(answer["count"], "4");
    assert_eq!(answer["by"], json!(["pos(stone)", "has(stone)", "phase"]));
    assert_eq!(answer["rows"][1], json!({"values": [null, 0, "move"], "count": "1"}));
}

#[test]
fn rows_of_classes_need_an_expression_that_the_symmetries_keep() {
    let count = "enumera count tic-tac-toe --up-to all --by";
    assert_eq!(sh(&format!("{count} 'count(mark)'")).lines()[..3], ["0\t1", "1\t3", "2\t12"]);
    sh(&format!("{count} 'has(mark, a1)'")).refused(2, &["has(mark, a1)"]);
}

#[test]
fn info_describes_the_index() {
    let info = sh("enumera info chess960 --up-to all --json").json();
    assert_eq!(number(&info["count"]), 480u32.into());
    assert_eq!([&info["bits"], &info["group_order"], &info["layout"]], [9, 2, 1]);
    assert!(info["nodes"].as_u64() > Some(0) && info["memory"].as_u64() > Some(0));
    let rows = sh("enumera info chess960 --up-to all").lines();
    assert!(rows.contains(&"count\t480".to_owned()));
    assert!(rows.contains(&format!("fingerprint\t{}", info["fingerprint"].as_str().unwrap())));
}

#[test]
fn a_built_in_model_can_be_saved_and_then_a_file_wins() {
    let models = sh("enumera models").lines();
    assert!(models.contains(&"chess960\tBack ranks of Fischer random chess.".to_owned()));
    assert_eq!(sh("enumera models --json").json().as_array().unwrap().len(), models.len());
    let source = sh("enumera models chess960 --json").json();
    assert_eq!(
        source["source"].as_str().unwrap().trim(),
        sh("enumera models chess960").ok().trim()
    );
    assert_eq!(sh("enumera models chess960 > tinyhouse; enumera count tinyhouse").ok(), "960\n");
    sh("enumera models tinyhose").refused(2, &["tinyhouse"]);
}
