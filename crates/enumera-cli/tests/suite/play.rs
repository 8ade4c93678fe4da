//! `moves`, `perft`, `reach`, `solve`, `probe` and `--reachable`.

use serde_json::json;

use crate::harness::{Folder, sh};

#[test]
fn moves_have_a_name_a_change_and_a_position() {
    let lines = sh("enumera moves dobutsu").lines();
    assert!(lines.len() == 4 && lines.contains(&"capture\tforest.chick b2-b3, -sky.chick b3, +1 forest.chick in hand\tgle/1C1/3/ELG[C] b".into()), "{lines:?}");
    let first = sh("enumera moves tic-tac-toe --json | head -n 1").json();
    assert_eq!(
        first,
        json!({"move": "place", "text": "a1", "position": {"board": {"a1": "cross.mark"}}})
    );
    assert_eq!(sh("enumera moves tic-tac-toe --up-to all").lines().len(), 3);
    assert_eq!(sh("enumera moves tic-tac-toe --where 'has(mark, rank(1))'").lines().len(), 3);
    sh("enumera moves mating").refused(2, &["give a position"]);
    sh("enumera moves tic-tac-toe XXX/3/3").refused(1, &["turns"]);
    sh("enumera moves queens").refused(2, &["no [moves]"]);
    sh("enumera perft tic-tac-toe --depth 2 --up-to all").refused(2, &["--distinct"]);
}

#[test]
fn probe_needs_only_the_file() {
    let folder = Folder::new();
    folder.sh("enumera models sliding-puzzle > p.toml && enumera solve p.toml --out p.solution && rm p.toml").ok();
    let start = folder.sh("enumera probe p.solution --json").json();
    assert_eq!(
        (&start["value"], &start["distance"], &start["moves"][0]["distance"]),
        (&json!("win"), &json!(31), &json!(31))
    );
    assert_eq!(folder.sh("enumera probe p.solution --line --svg line.svg").lines().len(), 32);
    assert!(folder.read("line.svg").unwrap().starts_with("<svg"));
    assert_eq!(
        folder.sh("printf 'ABC/DEF/GH1\\nABC/DEF/G1H\\n' | enumera probe p.solution -").ok(),
        "win\t0\nwin\t1\n"
    );
    folder.sh("enumera probe p.solution BAC/DEF/GH1").refused(1, &["does not reach"]);
    folder.sh("enumera probe p.solution --line --svg p.solution").refused(2, &["p.solution"]);
    folder.sh("head -c 5000 p.solution > cut && enumera probe cut").refused(2, &["damaged"]);
    folder.sh("enumera solve tic-tac-toe --out no/such/folder").refused(2, &["cannot write"]);
}

#[test]
fn reachable_narrows_the_space_and_keeps_its_order() {
    let game = "connect-four --set width=3 --set height=4 --where 'has(red, a1)'";
    let (all, reached) = (
        sh(&format!("enumera list {game}")).lines(),
        sh(&format!("enumera list {game} --reachable")).lines(),
    );
    let mut rest = all.iter();
    assert!(
        reached.len() < all.len() && reached.iter().all(|line| rest.any(|other| other == line))
    );
    assert_eq!(
        sh(&format!("enumera count {game} --reachable")).ok(),
        format!("{}\n", reached.len())
    );
    let ranks =
        sh(&format!("enumera list {game} --reachable | enumera rank {game} --reachable -")).lines();
    assert_eq!(ranks, Vec::from_iter((0..reached.len()).map(|rank| rank.to_string())));
    assert_eq!(sh(&format!("enumera unrank {game} --reachable 7")).lines(), reached[7..8]);
    let mut drawn =
        sh(&format!("enumera sample {game} --reachable --seed 1 --distinct -n {}", reached.len()))
            .lines();
    drawn.sort_by_key(|line| reached.iter().position(|other| other == line));
    assert_eq!(drawn, reached);
    let stranger = all.iter().find(|line| !reached.contains(line)).unwrap();
    sh(&format!("enumera rank {game} --reachable {stranger}")).refused(1, &["does not reach"]);
    sh(&format!("enumera unrank {game} --reachable {}", reached.len()))
        .refused(1, &["out of range"]);
    let by =
        sh("enumera count tic-tac-toe --reachable --start 3/1X1/3 --by 'count(mark)' | head -n 3")
            .ok();
    assert_eq!(by, "1\t1\n2\t8\n3\t56\n");
}
