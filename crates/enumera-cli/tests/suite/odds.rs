//! `odds`, `heatmap`, `import`, `--weighted` and `sample --test`.

use serde_json::{Value, json};

use crate::harness::{Folder, number, sh};

fn has_all_of(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (_, Value::Object(wanted)) => wanted.iter().all(|(key, it)| has_all_of(&found[key], it)),
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| has_all_of(a, b))
        }
        _ => found == wanted,
    }
}

#[test]
fn the_known_chances_hold() {
    let cases: toml::Table = include_str!("../data/odds.toml").parse().unwrap();
    for case in cases["case"].as_array().unwrap() {
        let mut words =
            Vec::from_iter(case["args"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
        words.insert(1, case["model"].as_str().unwrap());
        let command = format!("enumera {} --json", shlex::try_join(words).unwrap());
        let (found, wanted) =
            (sh(&command).json(), case["want"].as_str().unwrap().parse().unwrap());
        assert!(has_all_of(&found, &wanted), "{command}: {found}");
    }
}

#[test]
fn a_chance_is_a_fraction_a_percentage_and_one_in_so_many() {
    assert_eq!(sh("enumera odds magic 'has(bolt)'").ok(), "38962/97527\t39.95%\t1 in 2.503\n");
    assert_eq!(sh("enumera odds dice 'pips == 30'").ok(), "1/7776\t0.01286%\t1 in 7776\n");
    assert_eq!(sh("enumera odds dice 'pips == 4'").ok(), "0/1\t0%\tnever\n");
    assert_eq!(sh("enumera odds dice 'pips > 4' --json").json()["chance"], "1/1");
    let table =
        sh("enumera odds dice --set n=1 --set sides=2 --by '[pips, pips > 1]' --json").json();
    assert_eq!(table["rows"][1], json!({"values": [[2, 1]], "ways": "1", "chance": "1/2"}));
    assert_eq!(table["mean"], Value::Null);
}

#[test]
fn wrong_questions_are_refused() {
    sh("enumera odds magic").refused(2, &["EVENT"]);
    sh("enumera odds magic 'count(bolt)'").refused(2, &["a condition"]);
    sh("enumera odds magic 'has(bolt)' --given 'has(swamp)' --given 'count(other) == 7'")
        .refused(2, &["`count(other) == 7` empties"]);
    sh("enumera heatmap minesweeper a1").refused(2, &["a set of pieces"]);
    for command in ["count --weighted", "sample --weighted --seed 1", "odds --by 'count(ace)'"] {
        sh(&format!("enumera {command} holdem --up-to all")).refused(2, &["--up-to"]);
    }
}

#[test]
fn a_count_takes_copies_as_one_unless_it_is_weighted() {
    assert_eq!(sh("enumera count magic --by 'has(bolt)'").ok(), "0\t36\n1\t74\n");
    assert_eq!(
        sh("enumera count magic --by 'has(bolt)' --weighted").ok(),
        "0\t231917400\n1\t154289520\n"
    );
    sh("enumera count holdem --by 'has(ace, hole)'").ok();
}

#[test]
fn a_test_filters_the_weighted_stream_which_an_estimate_judges_too() {
    let (sample, test) = ("enumera sample magic --weighted --seed 4", "--test 'has(bolt)'");
    let mut hands = sh(&format!("{sample} -n 1000")).lines();
    hands.retain(|hand| hand.contains("bolt"));
    assert_eq!(sh(&format!("{sample} -n 200 {test} --threads 3")).lines(), hands[..200]);
    assert_eq!(sh(&format!("{sample} -n 3 {test} --svg sheet.svg")).lines(), hands[..3]);
    for judge in [test, "--test-cmd \"awk '{ print /bolt/ }'\""] {
        let found =
            sh(&format!("enumera estimate magic --weighted --seed 4 -n 1000 {judge} --json"))
                .json();
        assert_eq!(
            [&found["accepted"], &found["count"]].map(number),
            [hands.len(), 386_206_920].map(Into::into)
        );
    }
    sh("enumera sample bridge --seed 1 --test 'count(spades, north) == 13' --timeout 1")
        .refused(3, &["--timeout"]);
}

#[test]
fn a_heat_map_is_written_and_a_deck_is_imported() {
    let folder = Folder::new();
    assert!(folder.sh("enumera heatmap minesweeper mine --svg map.svg").ok().contains("██100"));
    assert_eq!(folder.read("map.svg"), Some(sh("enumera heatmap minesweeper mine --svg -").ok()));

    folder.write("list.txt", "4 Lightning Bolt (M10) 146\n56 Mountain\n\nSideboard\n3 Duress\n");
    let made = folder.sh("enumera import deck - < list.txt > deck.toml");
    assert_eq!(made.err, "60 cards in the deck; 3 set aside (sideboard)\n");
    let chance = folder.sh("enumera odds deck.toml 'has(lightning_bolt)' --json");
    assert_eq!(chance.json()["chance"], "38962/97527");
    assert!(sh("enumera import deck --help").ok().contains("has(lightning_bolt)"));
    folder
        .write("bad.txt", "4 Bolt\nShock\n")
        .sh("enumera import deck bad.txt")
        .refused(2, &["bad.txt: line 2"]);
    sh("enumera import deck absent.txt").refused(2, &["absent.txt"]);
}
