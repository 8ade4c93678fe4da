//! `complete`, `puzzle` and `--clues`.

use crate::harness::{Folder, sh};

const SMALL: &str = "sudoku --set w=2 --set h=2";

#[test]
fn complete_prints_a_word_and_then_the_positions() {
    assert_eq!(sh("enumera complete queens --set n=3").lines(), ["none"]);
    assert_eq!(
        sh("enumera complete queens --set n=4 --clues=-Q??????????????").lines(),
        ["one", "1Q2/3Q/Q3/2Q1"]
    );
    let several = sh("enumera complete queens --set n=4 --json").json();
    assert_eq!(
        (&several["solutions"], several["positions"].as_array().unwrap().len()),
        (&"several".into(), 2)
    );
    assert_eq!(sh("enumera complete nonogram").lines()[0], "one");
}

#[test]
fn each_line_of_clues_gets_a_line_until_one_is_wrong() {
    let folder = Folder::new();
    folder.write("clues", "1234341221434???\r\n\r\n11??????????????\r\n123\r\n");
    let run = folder.sh(&format!("enumera complete {SMALL} - < clues"));
    assert_eq!(run.fails(1, &["line 4", "3 symbols"]), "one\t1234/3412/2143/4321\nnone\t\n");
    folder.write("table", "id,quiz\n1,0034341221434321\n");
    assert_eq!(
        folder.sh(&format!("enumera complete {SMALL} --column quiz - < table")).ok(),
        "one\t1234/3412/2143/4321\n"
    );
}

#[test]
fn puzzles_have_one_completion_whatever_the_threads() {
    let folder = Folder::new();
    let make = format!("enumera puzzle {SMALL} -n 20 --seed 1");
    let puzzles = folder.sh(&format!("{make} --threads 1 | tee puzzles")).ok();
    assert_eq!(folder.sh(&format!("{make} --threads 3 --svg sheet.svg")).ok(), puzzles);
    assert!(folder.read("sheet.svg").unwrap().starts_with("<svg"));
    assert_eq!(
        folder.sh(&format!("enumera complete {SMALL} - < puzzles | cut -f 1 | uniq")).ok(),
        "one\n"
    );
    assert!(folder.sh("sort -u puzzles").lines().len() > 15);
    sh("enumera puzzle dice --seed 1").refused(2, &["no [board]"]);
    sh("enumera puzzle queens --set n=3 --seed 1").refused(1, &["empty"]);
}

#[test]
fn a_saved_index_keeps_its_clues() {
    let script = format!(
        "enumera compile {SMALL} --clues '1234/????/????/????' --out a.index > /dev/null && enumera count a.index"
    );
    assert_eq!(sh(&script).ok(), "12\n");
}

#[test]
fn an_index_that_is_out_of_reach_names_complete() {
    // The advice is tried within a time of its own, which a busy machine may use up.
    let is_named = |command: &str| {
        let run = sh(&format!("enumera {command} sudoku --max-memory 16M"));
        assert_eq!(run.code, Some(3), "{run:?}");
        run.err.contains("`enumera complete`")
    };
    for command in ["list", "sample --seed 1"] {
        assert!((0..5).any(|_| is_named(command)), "{command}");
    }
}
