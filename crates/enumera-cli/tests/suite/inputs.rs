//! Inputs as people have them. `tests/data/inputs/cases.toml` says how a case is written.

use std::path::Path;

use toml::{Table, Value};

use crate::harness::{Folder, Run};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/inputs");

fn run(arguments: &Value, input: &[u8]) -> Run {
    let words = arguments.as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    let (words, data) = (shlex::try_join(words).unwrap(), shlex::try_quote(DATA).unwrap());
    Folder::new().write("input", input).sh(&format!("(cd {data} && enumera {words}) < input"))
}

fn passes(case: &Table) -> Result<(), Run> {
    let text = |key: &str| case.get(key).map(|value| value.as_str().unwrap());
    let input = match text("stdin_file") {
        Some(name) => std::fs::read(Path::new(DATA).join(name)).unwrap(),
        None => text("stdin").unwrap_or_default().into(),
    };
    let ran = run(&case["args"], &input);
    let clean = case
        .get("like")
        .map(|like| run(like, text("like_stdin").unwrap_or_default().as_bytes()).ok());
    let refusal = case.get("exit").map_or(1, |code| code.as_integer().unwrap() as i32);
    let is_refused =
        text("names").is_some_and(|cause| ran.code == Some(refusal) && ran.err.contains(cause));
    let is_answered = match (text("reports"), text("prints"), clean) {
        (Some(report), ..) => ran.code == Some(1) && ran.out.contains(report),
        (_, Some(output), _) => ran.code == Some(0) && ran.out.contains(output),
        (.., clean) => ran.code == Some(0) && clean.as_ref() == Some(&ran.out),
    };
    let warns_rightly = text("warns").map_or(ran.err.is_empty(), |words| ran.err.contains(words));
    if is_refused || is_answered && warns_rightly { Ok(()) } else { Err(ran) }
}

fn check_all(file: &str) {
    let file: Table = std::fs::read_to_string(Path::new(DATA).join(file)).unwrap().parse().unwrap();
    let cases = file["case"].as_array().unwrap().iter().map(|case| case.as_table().unwrap());
    let failure = |case: &Table| Some(format!("{}: {:?}\n", case["about"], passes(case).err()?));
    let failures = String::from_iter(cases.filter_map(failure));
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn one_input_of_each_kind() {
    check_all("cases.toml");
}

#[test]
fn other_inputs_of_those_kinds() {
    check_all("variations.toml");
}

#[test]
fn start_positions_are_found_and_audited() {
    let folder = Folder::new();
    let report = folder.sh("enumera startpos chess960 --all | enumera audit chess960 -").ok();
    assert!(report.starts_with("960 distinct"), "{report}");
    for (space, id) in [("chess960", 959), ("chess960 --double", 500_000), ("capablanca", 4321)] {
        let fen = format!("$(enumera startpos {space} --id {id} --shredder)");
        assert_eq!(
            folder.sh(&format!("enumera startpos {space} --find \"{fen}\"")).ok(),
            format!("{id}\n")
        );
    }
}

#[test]
fn a_whole_pbn_file_has_numbered_boards_and_reads_back() {
    let folder = Folder::new();
    let file = folder.sh("enumera sample bridge -n 700 --seed 1 --pbn-file | tee deals.pbn").ok();
    let games: Vec<&str> = file.split_terminator("\n\n").collect();
    assert_eq!((games.len(), games[1].lines().count()), (700, 15));
    for (board, dealer, vulnerable) in [
        (1, "N", "None"),
        (4, "W", "All"),
        (7, "S", "All"),
        (14, "E", "None"),
        (16, "W", "EW"),
        (689, "N", "None"),
    ] {
        let tags =
            format!("[Dealer \"{dealer}\"]\n[Vulnerable \"{vulnerable}\"]\n[Deal \"{dealer}:");
        assert!(
            games[board - 1].contains(&tags)
                && games[board - 1].contains(&format!("[Board \"{board}\"]"))
        );
    }
    let deals = folder.sh("enumera sample bridge -n 700 --seed 1 --format pbn").ok();
    assert!(folder.sh("enumera canonical bridge --format pbn - < deals.pbn").ok() == deals);
}
