//! Dice with faces of their own, held against a roll of every face.

use std::collections::BTreeMap;

use enumera::{BigUint, Model, Value};

use crate::tunings;

#[test]
fn a_value_weighs_as_often_as_it_is_listed() {
    let lists: [&[i64]; 5] =
        [&[0, 0, 1, 1, 1, 2], &[2, 4, 8], &[-3, 5, -3], &[7, 7], &[1000, 0, 0, 70_000]];
    for (first, second) in lists.iter().flat_map(|a| lists.iter().map(move |b| (a, b))) {
        let text = format!("vars = {{ a = {first:?}, b = {{ faces = {second:?}, number = 2 }} }}");
        let mut ways = BTreeMap::<_, BigUint>::new();
        for (a, b1) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
            for b2 in second.iter().filter(|&b2| b2 >= b1) {
                *ways.entry(vec![Value::Number(a + b1 - b2)]).or_default() += 1u32;
            }
        }
        let expected = Vec::from_iter(ways);
        for tuning in [tunings::DEFAULT, tunings::SITES, tunings::PLAIN] {
            let space = Model::from_toml(&text).tuning(tuning).space().unwrap();
            assert_eq!(
                space.odds_by(&["a + b1 - b2"], &["b2 >= b1"]).unwrap().rows,
                expected,
                "{text}"
            );
        }
        let values = |faces: &[i64]| std::collections::BTreeSet::from_iter(faces).len();
        let count = Model::from_toml(&text).space().unwrap().count().unwrap();
        assert_eq!(count, (values(first) * values(second).pow(2)).into(), "{text}");
    }
}

#[test]
fn named_faces_are_rolled_fairly() {
    let space = Model::from_toml("vars.die = { faces = ['blank', 'blank', 'hit'], number = 2 }")
        .space()
        .unwrap();
    assert_eq!(space.count().unwrap(), 4u32.into());
    assert_eq!(
        space.odds("all(d == 'hit' for d in die)", &[]).unwrap().chance().to_string(),
        "1/9"
    );
    let hits = space.sample(9000, 1).unwrap().iter().filter(|roll| roll.row() == [1, 1]).count();
    // 1,000 are expected, with a standard deviation of 30.
    assert!((880..1120).contains(&hits), "{hits}");
}

#[test]
fn wrong_faces_are_refused() {
    for (var, cause) in [
        ("[]", "at least one"),
        ("[1, 'hit']", "all numbers"),
        ("{ faces = [1], min = 0 }", "`faces` alone"),
    ] {
        let error = Model::from_toml(&format!("vars.die = {var}")).space().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
