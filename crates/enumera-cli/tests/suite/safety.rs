//! No limit ends in an abort, and no output loses a file.

use crate::harness::{Folder, sh};

const LONG_EXPANSION: &str =
    "count tic-tac-toe --where 'sum(count(cross) * i % 7 for i in range(1000000)) > 0'";

#[test]
fn expansion_keeps_to_the_limits() {
    sh(&format!("enumera {LONG_EXPANSION} --max-memory 60M"))
        .refused(3, &["--max-memory", "expanding"]);
    sh(&format!("enumera {LONG_EXPANSION} --timeout 0.01")).refused(3, &["--timeout", "expanding"]);
}

#[test]
#[cfg(target_os = "linux")]
fn what_no_stage_reckons_is_stopped_too() {
    let folder = Folder::new();
    folder.write("old.svg", "<svg/>");
    let sheet = "enumera sample wide.toml -n 2000 --seed 1 --svg old.svg --threads 1";
    folder.write("wide.toml", "board = { files = 32, ranks = 32 }\npieces.stone = {}");
    folder.sh(&format!("{sheet} --max-memory 100M")).refused(3, &["--max-memory"]);
    folder.sh(&format!("ulimit -v 200000; {sheet}")).refused(3, &["ulimit -v"]);
    folder
        .sh(&format!("ulimit -d 60000; enumera {LONG_EXPANSION} --max-memory 1G"))
        .refused(3, &["ulimit -d", "expanding"]);
    folder
        .sh(&format!("ulimit -v 200000; enumera {LONG_EXPANSION} --max-memory 1G"))
        .refused(3, &["ulimit -v"]);
    assert_eq!(folder.read("old.svg").unwrap(), "<svg/>");
}

#[test]
fn an_estimate_that_would_find_nothing_is_not_offered() {
    let run = sh("enumera count queens --set n=20 --max-memory 3M");
    assert!(!run.err.contains("enumera estimate"), "{}", run.err);
    run.refused(3, &["--max-memory"]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("old.svg", "<svg/>");
    let write = "ulimit -f 1; enumera sample chess960 -n 9 --seed 1 --svg old.svg";
    folder.sh(write).refused(2, &["cannot write old.svg"]);
    assert_eq!(folder.sh("ls -A; cat old.svg").ok(), "old.svg\n<svg/>");
}

#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let folder = Folder::new();
    folder.sh("enumera models chess960 > m.toml; ln -s m.toml link; echo RNBQKBNR > list").ok();
    for target in ["m.toml", "./m.toml", "link"] {
        folder
            .sh(&format!("enumera show m.toml RNBQKBNR --force --svg {target}"))
            .refused(2, &["input"]);
    }
    #[cfg(target_os = "linux")]
    folder.sh("enumera show m.toml - --svg list < list").refused(2, &["input"]);
    assert_eq!(folder.sh("enumera rank m.toml - < list").ok(), "440\n");
}

#[test]
fn links_permissions_and_devices_stay_what_they_are() {
    let folder = Folder::new();
    let draw = "enumera show chess960 RNBQKBNR --svg";
    let picture = folder.sh(&format!("{draw} -")).ok();
    folder.sh("echo '<svg/>' > kept; chmod 640 kept; ln -s kept link; ln -s later dangling").ok();
    folder
        .sh(&format!(
            "umask 022; {draw} link; {draw} dangling; {draw} /dev/null; test -c /dev/null"
        ))
        .ok();
    let modes = folder.sh("ls -l dangling kept later link | cut -c1-10").lines();
    assert_eq!(
        (&modes[0][..1], &*modes[1], &*modes[2], &modes[3][..1]),
        ("l", "-rw-r-----", "-rw-r--r--", "l")
    );
    assert!(["kept", "later"].iter().all(|name| folder.read(name).unwrap() == picture));
    let appended = folder.sh(&format!("echo log > log; {draw} /dev/fd/3 3>> log; cat log")).ok();
    assert!(appended == format!("log\n{picture}"));
}

#[test]
fn escape_codes_are_shown_as_text() {
    let folder = Folder::new();
    let model = "board = { files = 2, ranks = 1 }\npieces.x = {}\n\
                 rules.few = \"count(x) < 2 # \\u001b[2J\\u009b\"\n\
                 moves.fill = \"put(x, a1) and put(x, b1)\"\nplay.start = \"2\"";
    folder.write("a\x1b[2J.toml", model);
    for call in [
        "rank a*.toml xx",
        "count a*.toml --where 'nothing'",
        "explain a*.toml xx",
        "explain a*.toml",
        "reach a*.toml",
        "count \"$(printf 'b\\033[2J')\"",
        "import deck \"$(printf 'b\\033[2J')\"",
        "show a*.toml 2 --svg \"$(printf 'no/\\033[2J')\"",
        "count a*.toml \"$(printf -- '--\\033[2J')\"",
    ] {
        let run = folder.sh(&format!("enumera {call}"));
        let said = format!("{}{}", run.out, run.err);
        assert!(!said.is_empty() && !said.contains(['\x1b', '\u{9b}']), "{run:?}");
    }
    folder.sh("enumera rank a*.toml xx").refused(1, &["\\u{1b}[2J"]);
}

#[test]
fn json_has_no_number_that_a_float_would_round() {
    let folder = Folder::new();
    folder.write("m.toml", "vars.n = { min = 9007199254740992, max = 9007199254740993 }");
    assert_eq!(
        folder.sh("enumera list m.toml --json").lines(),
        [r#"{"vars": {"n": 9007199254740992}}"#, r#"{"vars": {"n": "9007199254740993"}}"#]
    );
    assert_eq!(folder.sh("enumera list m.toml --json | enumera rank m.toml -").ok(), "0\n1\n");
    let bare = r#"enumera rank m.toml '{"vars": {"n": 9007199254740993}}'"#;
    assert_eq!(folder.sh(bare).ok(), "1\n");
    for command in ["count", "odds"] {
        let rows = folder.sh(&format!("enumera {command} m.toml --by '0 - n' --json")).ok();
        assert!(rows.contains(r#"["-9007199254740993"]"#), "{rows}");
    }
}
