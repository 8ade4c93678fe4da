//! `runs`, held against the runs of every line.

use std::collections::BTreeMap;

use enumera::Model;

#[test]
fn each_line_has_its_own_runs_and_no_others() {
    let model = Model::from_toml("board = { files = 6, ranks = 1 }\npieces.ink = {}");
    let mut lines = BTreeMap::<Vec<usize>, Vec<Vec<i64>>>::new();
    for position in model.space().unwrap().list(..).unwrap() {
        let runs =
            position.row().split(|&cell| cell == 0).map(<[_]>::len).filter(|&length| length > 0);
        lines.entry(runs.collect()).or_default().push(position.row().to_vec());
    }
    lines.extend([vec![7], vec![3, 3], vec![i64::MAX as usize, 1]].map(|runs| (runs, Vec::new())));
    lines.insert(vec![0], vec![vec![0; 6]]);
    for (runs, rows) in lines {
        let space =
            model.clone().require(&format!("runs(ink, board) == {runs:?}")).space().unwrap();
        assert_eq!(space.count().unwrap(), rows.len().into(), "{runs:?}");
        assert!(rows.iter().all(|row| space.check(&space.position(row).unwrap()).is_ok()));
        let others = model.clone().require(&format!("runs(ink, board) not in [{runs:?}]"));
        assert_eq!(others.space().unwrap().count().unwrap(), (64 - rows.len()).into(), "{runs:?}");
    }
}

#[test]
fn runs_are_only_compared_with_constant_lengths() {
    let space = Model::built_in("queens").unwrap().space().unwrap();
    for wrong in [
        "runs(queen, rank(1))",
        "runs(queen, rank(1)) == 1",
        "runs(queen, a1) == [count(queen)]",
        "runs(queen, a1) == [1, 0]",
    ] {
        assert!(space.count_by(&[wrong]).is_err(), "{wrong}");
    }
}
