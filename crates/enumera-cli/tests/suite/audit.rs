//! `audit`.

use serde_json::{Value, json};

use crate::harness::{Folder, sh};

/// Chess960 without its first array, and with four more lines.
fn flawed_list() -> Folder {
    let folder = Folder::new();
    let extra = "printf '# more\\nRNBQKBNR\\nKRRBBNNQ\\n\\377\\nRNBQ?\\n'";
    folder.sh(&format!("{{ enumera list chess960 --from 1; {extra}; }} > list")).ok();
    folder
}

#[test]
fn a_whole_list_passes_in_any_order() {
    let run = sh("enumera sample chess960 -n 960 --distinct --seed 1 | enumera audit chess960 -");
    assert_eq!(run.ok(), "960 distinct, 0 duplicates, 0 outside, 0 unreadable, 0 missing\n");
}

#[test]
fn every_flaw_is_found_with_its_line() {
    let report = flawed_list().sh("enumera audit chess960 list").ends(1);
    let lines: Vec<&str> = report.lines().collect();
    assert_eq!(lines[0], "line 961: duplicate of line 440");
    assert!(lines[1].starts_with("line 962: ") && lines[1].contains("king_between_rooks"));
    assert!(lines[2].starts_with("line 963: unreadable") && lines[2].contains("UTF-8"));
    assert!(lines[3].starts_with("line 964: unreadable"));
    assert_eq!(
        lines[4],
        format!("missing: {} (index 0)", sh("enumera unrank chess960 0").ok().trim())
    );
    assert_eq!(lines[5..], ["959 distinct, 1 duplicates, 1 outside, 2 unreadable, 1 missing"]);
}

#[test]
fn the_json_report_has_the_same() {
    let report = flawed_list().sh("enumera audit chess960 list --json").ends(1);
    let report: Value = serde_json::from_str(&report).unwrap();
    let findings = &report["findings"];
    assert_eq!(findings[0], json!({"kind": "duplicate", "line": 961, "of": 440}));
    assert_eq!(findings[1]["rule"], "king_between_rooks");
    assert_eq!(findings[4]["position"], sh("enumera unrank chess960 0 --json").json());
    assert_eq!([&report["unreadable"], &report["missing"]], ["2", "1"]);
    let clean = sh("enumera list chess960 | enumera audit chess960 - --json").json();
    assert_eq!(clean["findings"], json!([]));
}

#[test]
fn two_members_of_a_class_are_duplicates() {
    let report =
        sh("printf 'RNBQKBNR\\nRNBKQBNR\\n' | enumera audit chess960 --up-to all -").ends(1);
    assert_eq!(
        report,
        "line 2: duplicate of the class of line 1\n\
         1 distinct, 1 duplicates, 0 outside, 0 unreadable, 479 missing\n"
    );
}

#[test]
fn many_missing_are_only_counted() {
    let last = "53644737765488792839237439999";
    let report =
        sh(&format!("enumera unrank bridge {last} 0 {last} | enumera audit bridge -")).ends(1);
    assert!(report.starts_with("line 3: duplicate of line 1\n2 distinct"));
    assert!(report.ends_with(" 53644737765488792839237439998 missing\n"));
    let listed = sh("enumera audit chess960 /dev/null --max-missing 960").ends(1);
    assert_eq!(listed.lines().filter(|line| line.starts_with("missing: ")).count(), 960);
}

#[test]
fn classes_need_no_index_to_be_audited() {
    let space = "necklace --set n=64 --up-to rotate --max-memory 20M";
    let (dark, light) = ("D".repeat(63), "L");
    let list = format!("printf '{dark}{light}\\n{light}{dark}\\n'");
    let report = sh(&format!("{list} | enumera audit {space} -")).ends(1);
    assert!(report.starts_with("line 2: duplicate of the class of line 1\n1 distinct"), "{report}");
}

#[test]
fn a_list_that_cannot_be_read_or_remembered_is_an_error() {
    sh("enumera audit chess960 absent.txt").refused(2, &["absent.txt"]);
    sh("enumera audit chess960 .").refused(2, &["directory"]);
    let endless = "enumera list necklace --set n=40 | enumera audit necklace --set n=40 -";
    sh(&format!("{endless} --max-memory 8M")).refused(3, &["--max-memory"]);
}

#[test]
fn a_space_that_is_slow_to_count_is_counted_only_for_a_list_that_may_be_whole() {
    let list = "echo 4k3/8/8/8/8/8/8/R3K3 w | enumera audit chess --where legal -";
    assert_eq!(
        sh(&format!("{list} --json")).ends(1).split(", ").last(),
        Some("\"missing\": null}\n")
    );
    sh(&format!("{list} --count-missing --timeout 0.2")).refused(3, &["--timeout"]);
}

#[test]
fn positions_that_differ_in_rights_are_no_duplicates() {
    let rights = ["KQ -", "QK - 3 9", "Q -", "- -", "-"];
    let list = rights.map(|rights| format!("4k3/8/8/8/8/8/8/R3K2R w {rights}\n"));
    let out = Folder::new().write("list", list.concat()).sh("enumera audit chess list").ends(1);
    let found =
        "line 2: duplicate of line 1\nline 5: duplicate of line 4\n3 distinct, 2 duplicates";
    assert!(out.starts_with(found), "{out}");
}
