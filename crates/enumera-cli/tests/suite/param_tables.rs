//! `--set` with several values.

use crate::harness::sh;

#[test]
fn a_row_is_the_values_and_then_the_usual_answer() {
    assert_eq!(sh("enumera count queens --set n=4..6").lines(), ["4\t2", "5\t10", "6\t4"]);
    let by = sh("enumera count dice --set sides=2 --set n=1,2 --by pips").lines();
    assert_eq!(by, ["1\t1\t1", "1\t2\t1", "2\t2\t1", "2\t3\t1", "2\t4\t1"]);
    for call in ["estimate queens --test 'has(queen, a1)' -n 50 --seed 1", "solve quixo"] {
        let name = if call.starts_with("solve") { "n=3" } else { "n=5" };
        let alone = sh(&format!("enumera {call} --set {name} | cut -f 2- | xargs")).ok();
        let (name, value) = name.split_once('=').unwrap();
        let row = sh(&format!("enumera {call} --set '{name}=[{value}]' | xargs")).ok();
        assert_eq!(row, format!("{value} {alone}"));
    }
}

#[test]
fn json_has_a_line_for_each_row() {
    let lines = sh("enumera count queens --set n=4,5 --json").lines();
    assert_eq!(
        lines,
        [r#"{"count": "2", "set": {"n": 4}}"#, r#"{"count": "10", "set": {"n": 5}}"#]
    );
}

#[test]
fn a_row_that_fails_is_named_and_the_others_are_printed() {
    assert_eq!(sh("enumera count queens --set n=4,0,5").fails(2, &["n=0: "]), "4\t2\n5\t10\n");
    let printed =
        sh("enumera count queens --set n=4,20..30 --timeout 2").fails(3, &["n=20: ", "n=21 on"]);
    assert_eq!(printed, "4\t2\n");
}

#[test]
fn what_makes_no_table_is_refused() {
    sh("enumera list queens --set n=4..6").refused(2, &["one value"]);
    sh("enumera solve quixo --set n=2,3 --out a.solution").refused(2, &["--out"]);
    sh("enumera count queens --set n=4..6 --set n=5").refused(2, &["twice"]);
}
