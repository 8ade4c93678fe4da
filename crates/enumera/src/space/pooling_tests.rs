//! Questions about alike vars as piles of dice, against a look at every position.

use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::model::definition::Definition;
use crate::model::weights::Weights;
use crate::questions::pooling::pooled;
use crate::questions::{Allowance, Question, Summary};
use crate::tuning::{Rival, Tuning};
use crate::{Model, Space};

const DICE: [&str; 3] = ["min = 1, max = 3", "faces = [0, 0, 1, 3]", "faces = [-2, 0, 1]"];
/// Each reads all the dice of `D` alike.
const NUMBERS: [&str; 12] = [
    "sum(D)",
    "max(D) - min(D)",
    "sorted(D)[1]",
    "max([lone, 0] + [-d for d in D])",
    "min([d * d - d for d in D] + [d % 2 + 1 for d in D])",
    "sum(any(d == v for d in D) for v in range(-2, 4))",
    "max(sum(d == v for d in D) for v in range(-2, 4))",
    "all(d != 1 for d in D) + 2 * (lone == 1 or any(d > 0 for d in D))",
    "lone * sum(d > 0 for d in D) + lone",
    "sum(x > 0 for x in a) - sum(d for d in D) // 2",
    "sum(min(sum(x == v for x in a), sum(x == v for x in b)) for v in range(4))",
    "(sum(D) if lone == 2 else max(D))",
];
const RULES: [&str; 5] = [
    "True",
    "all(d != 1 for d in D)",
    "sum(D) > lone",
    "lone != 1 and max(D) > 0",
    "not any(d < 0 for d in D)",
];

fn pooled_for(space: &Space, expressions: &[&str], is_weighted: bool) -> Option<Definition> {
    let definition = Arc::new(space.read_with(expressions).unwrap());
    let weights = is_weighted.then(|| Weights::new(&definition).unwrap());
    pooled(&Question { definition, weights, summary: Summary::Table }, &mut Allowance(u64::MAX))
}

#[test]
fn pooled_dice_give_the_same_tables() {
    let (mut random, mut piles) = (ChaCha8Rng::from_seed([3; 32]), [0; 3]);
    let mut pick = |choices: &[&str]| {
        let (choice, dice) =
            (random.next_u32() as usize, ["a", "b"][random.next_u32() as usize % 2]);
        choices[choice % choices.len()].replace('D', dice)
    };
    for round in 0..120 {
        let text = format!(
            "vars.a = {{ {}, number = 4 }}\nvars.lone = [0, 1, 1, 2]\nvars.b = {{ {}, number = 4 }}\nrules.r = '{}'",
            pick(&DICE),
            pick(&DICE),
            pick(&RULES)
        );
        let expressions = [pick(&NUMBERS), pick(&NUMBERS), pick(&NUMBERS)];
        let (expressions, is_weighted) =
            (expressions.each_ref().map(String::as_str), round % 2 == 0);
        let space = Model::from_toml(&text).space().unwrap();
        let Some(pooled) = pooled_for(&space, &expressions, is_weighted) else { continue };
        piles[pooled.schema.piles.len()] += 1;
        let tuning = Tuning { rival: Some(Rival::Evaluation), ..Tuning::DEFAULT };
        let twin = Model::from_toml(&text).tuning(tuning).space().unwrap();
        let ask = if is_weighted { Space::weighted_count_by } else { Space::count_by };
        // Any method may get the pooled question.
        let rivals = [
            None,
            Some(Rival::Enumeration),
            Some(Rival::Convolution),
            Some(Rival::PowersOfCounts),
            Some(Rival::Listing),
        ];
        let tuning = Tuning { rival: rivals[round % 5], may_fall_back: true, ..Tuning::DEFAULT };
        let found = Model::from_toml(&text).tuning(tuning).space().unwrap().weigh_by(pooled);
        assert_eq!(found, ask(&twin, &expressions), "{expressions:?} in\n{text}");
    }
    assert!(piles[1] > 15 && piles[2] > 15, "{piles:?}");
}

#[test]
fn vars_that_a_term_tells_apart_stay_vars() {
    let space = Model::from_toml("vars.d = { min = 1, max = 6, number = 6 }").space().unwrap();
    let kept = |also: &str| {
        let shown = "sum(any(x == v for x in d) for v in range(1, 7))";
        pooled_for(&space, &[shown, also], false).map(|it| it.schema.vars.len())
    };
    assert_eq!(kept("sum(d)"), Some(0));
    assert_eq!(kept("d1"), Some(1));
    assert_eq!(kept("sum(d) + d2"), Some(1));
    assert_eq!(kept("d1 * d6"), Some(2));
    assert_eq!(kept("d1 < d2 < d3"), None);
    // Interval arithmetic on six counts would pass 64 bits.
    assert_eq!(kept("sum(x * 2 ** 57 for x in d)"), None);
}
