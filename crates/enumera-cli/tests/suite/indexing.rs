//! `rank`, `unrank`, `list` and `canonical`.

use serde_json::json;

use crate::harness::{Folder, sh};

#[test]
fn the_orthodox_array_has_index_440() {
    assert_eq!(sh("enumera unrank chess960 440").ok(), "RNBQKBNR\n");
    assert_eq!(sh("enumera rank chess960 RNBQKBNR ' RNBQKBNR '").ok(), "440\n440\n");
    assert_eq!(sh("enumera rank chess960 RNBQKBNR --json").ok(), "{\"index\": \"440\"}\n");
    assert_eq!(sh("enumera unrank chess960 440 --json").json()["board"]["e1"], "king");
}

#[test]
fn every_format_reads_back() {
    let big = "53644737765488792839237439999";
    let cases = [
        ("tinyhouse", "text", "27047657376671"),
        ("tinyhouse", "json", "123456789"),
        ("tinyhouse", "fen", "123456789"),
        ("endgame", "epd", "1234"),
        ("minishogi", "sfen", "123456789"),
        ("bridge", "pbn", big),
    ];
    for (model, format, index) in cases {
        let options = format!("{model} --format {format}");
        let script = format!("enumera unrank {options} 0 {index} | enumera rank {options} -");
        assert_eq!(sh(&script).lines(), ["0", index]);
    }
}

#[test]
fn json_positions_are_read_unless_another_format_is_named() {
    let unrank = "enumera unrank chess960 440 --json";
    assert_eq!(sh(&format!("{unrank} | enumera rank chess960 -")).ok(), "440\n");
    sh(&format!("{unrank} | enumera rank chess960 --format text -")).refused(1, &["line 1"]);
    sh(&format!("{unrank} --format fen")).refused(2, &["--json", "--format fen"]);
    sh("enumera unrank bridge 0 --format fen").refused(2, &[]);
}

#[test]
fn indices_may_have_digit_groups() {
    let grouped = sh("enumera unrank tinyhouse 1,000 1_000 '1 000'").ok();
    assert_eq!(grouped, sh("enumera list tinyhouse --from 1,000 --to 1_001").ok().repeat(3));
}

#[test]
fn a_bad_index_or_position_is_exit_1_after_the_earlier_results() {
    assert_eq!(
        sh("enumera unrank chess960 440 960 0").fails(1, &["argument 2", "960"]),
        "RNBQKBNR\n"
    );
    assert_eq!(sh("enumera unrank chess960 440 x 960").fails(1, &["argument 2"]), "RNBQKBNR\n");
    sh("enumera unrank chess960 -1").refused(1, &["-1"]);
    sh("enumera unrank chess960 340282366920938463463374607431768211456").refused(1, &[]);
    sh("enumera unrank chess960 --where False 0").refused(1, &[]);
    sh("enumera rank chess960 KRRBBNNQ").refused(1, &["king_between_rooks"]);
    sh("enumera canonical chess960 --up-to all KRRBBNNQ").refused(1, &["king_between_rooks"]);
    sh("enumera rank chess960 RNBQKBNR -").refused(2, &["standard input"]);
}

#[test]
fn a_list_is_in_index_order() {
    let ranks = sh("enumera list tinyhouse --from 5 --to 40000 | enumera rank tinyhouse -").lines();
    assert_eq!(ranks, Vec::from_iter((5..40000).map(|index| index.to_string())));
    assert_eq!(sh("enumera list chess960").lines().len(), 960);
    assert_eq!(sh("enumera list chess960 --from 960").ok(), "");
    assert_eq!(sh("enumera list chess960 --where False").ok(), "");
}

#[test]
fn shards_join_up_to_the_range() {
    for (range, parts) in [("", 7), ("--from 100 --to 103", 5)] {
        let list = format!("enumera list chess960 {range}");
        let shards = (1..=parts).map(|part| sh(&format!("{list} --shard {part}/{parts}")).ok());
        assert_eq!(shards.collect::<String>(), sh(&list).ok());
    }
    let half = "enumera list bridge --shard 2/2 | head -n 1 | enumera rank bridge -";
    assert_eq!(sh(half).ok(), "26822368882744396419618720000\n");
}

#[test]
fn a_bad_range_is_refused() {
    sh("enumera list chess960 --to 961").refused(1, &["--to 961", "960"]);
    sh("enumera list chess960 --from 961").refused(1, &["--from 961"]);
    sh("enumera list chess960 --from 5 --to 4").refused(2, &["--from 5"]);
    for shard in ["0/4", "5/4", "1/0", "3", "a/b"] {
        sh(&format!("enumera list chess960 --shard {shard}")).refused(2, &["K/N"]);
    }
}

#[test]
fn the_representative_is_the_unrank_of_the_rank() {
    let folder = Folder::new();
    folder.sh("enumera list tic-tac-toe > all").ok();
    let space = "tic-tac-toe --up-to all";
    let mut representatives = folder.sh(&format!("enumera canonical {space} - < all")).lines();
    let round_trip = format!("enumera rank {space} - < all | enumera unrank {space} -");
    assert_eq!(representatives, folder.sh(&round_trip).lines());
    representatives.sort();
    representatives.dedup();
    assert_eq!(representatives.len(), 765);
}

#[test]
fn canonical_json_has_the_class_size_and_the_way_there() {
    let class = |text| sh(&format!("enumera canonical chess960 --up-to all --json {text}")).json();
    let (one, other) = (class("RNBQKBNR"), class("RNBKQBNR"));
    assert_eq!(one["position"], other["position"]);
    assert_eq!(one["class_size"], "2");
    let moved = if one["position"]["board"]["e1"] == "king" { other } else { one };
    assert_eq!(moved["symmetry"]["cells"]["a1"], json!("h1"));
}
