//! Questions about values, against probing every position.

use std::collections::BTreeMap;

use enumera::{BigUint, ErrorKind, Limits, Model, Solution, SolveOptions, Value};

use super::{built_in, game};
use crate::tunings;

fn solved(model: Model) -> Solution {
    game(model).solve(&SolveOptions::default()).unwrap()
}

#[test]
fn every_name_is_what_probing_gives() {
    let folder = tempfile::tempdir().unwrap();
    let kalah = built_in("kalah").set("pits", 2).set("seeds", 2);
    let noughts = built_in("tic-tac-toe").up_to("all");
    let models =
        [noughts.clone().require("count(mark) > 5"), noughts.tuning(tunings::KEYED), kalah];
    for (number, model) in models.into_iter().enumerate() {
        let path = folder.path().join(number.to_string());
        let held = solved(model.clone());
        game(model).solve(&SolveOptions::default().out(&path)).unwrap();
        let stored = Solution::open(&path, Limits::default()).unwrap();
        let (all, mut expected) = (stored.positions(&[]).unwrap(), BTreeMap::<_, BigUint>::new());
        assert_eq!(all.count(), Ok(held.summary().count));
        for index in 0..held.summary().count {
            let position = all.get(index).unwrap();
            let score = held.probe(&position).unwrap();
            let best = held.moves(&position).unwrap().iter().filter(|it| it.1 == score).count();
            let distance = score.distance.map_or(Value::Missing, |it| Value::Number(it.into()));
            *expected.entry(format!("{} {distance} {best}", score.value)).or_default() += 1u32;
        }
        for solution in [&held, &stored] {
            let rows =
                solution.positions(&[]).unwrap().count_by(&["value", "distance", "best_moves"]);
            let rows = rows
                .unwrap()
                .into_iter()
                .map(|(it, count)| (format!("{} {} {}", it[0], it[1], it[2]), count));
            assert_eq!(BTreeMap::from_iter(rows), expected);
        }
        let samples = [held, stored]
            .map(|it| it.positions(&["value == 'win'"]).unwrap().sample(9, 1).unwrap());
        assert_eq!(samples[0], samples[1]);
    }
}

#[test]
fn a_question_that_could_mislead_is_refused() {
    let solution = solved(built_in("tic-tac-toe").up_to("all"));
    let count = |condition| solution.positions(&[condition]).and_then(|it| it.count());
    assert_eq!(count("has(cross, a1) and value == 'win'").unwrap_err().kind(), ErrorKind::Symmetry);
    assert_eq!(count("has(cross, b2) and count(mark) == 1 and value == 'draw'"), Ok(1));
    assert_eq!(count("distance >= 0 or distance < 0"), count("value != 'draw'"));
    assert!(count("distance").unwrap_err().to_string().contains("not a condition"));
}

#[test]
fn a_declared_name_hides_them() {
    let model = "vars.distance = { min = 0, max = 3 }\nmoves.on = 'set(distance, distance + 1)'
        play = { start = 'distance=0', win = 'distance == 3' }";
    let solution = solved(Model::from_toml(model));
    let last = solution.positions(&["distance == 3 and value == 'win'"]).unwrap().get(0).unwrap();
    assert_eq!(solution.probe(&last).unwrap().distance, Some(0));
}
