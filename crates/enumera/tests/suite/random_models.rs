//! Random models against brute force, with each planning strategy forced in turn.
//!
//! `ENUMERA_SEEDS=5000` tries more models, and `ENUMERA_SEEDS=17..18` only that of seed 17.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use enumera::{ErrorKind, Model};
use rayon::prelude::*;

use crate::agreement::Trial;
use crate::brute_force::{Census, Classes};
use crate::random_model::{Case, Rng, generate};
use crate::tunings::{self, Tuning};

const USUAL_SEEDS: Range<u64> = 0..300;

/// Each of these must appear in some model.
const CONSTRUCTS: &str = "keep =|cells =|edges =|number =|size =|[deck]|copies =|each =|each = {|\
    total =|on =|on = {|promoted_from|neutral|tags|nN|pR|NN|R2|fmWfcF|\"players\"|min =|min = -|\
    chosen|lex|layout|--set|--where|--without|lambda n|gap(|part0| // | % | ** | * | if | not in |\
    True|False|all(|any(|sum(|min(|max(|abs(|len(|range(|union(|has(|pos(|attacks(|empty|light|\
    dark|suits|card_ranks|in files|in ranks|diagonals|lines(|rank(|file(|x(c)|cell(|shift(|beside(|\
    around(|mirror|flip|rotate90|rotate180|transpose|shift_files|shift_ranks|lambda x, y|cycles|\
    interchange| // 1| // -1| % 1| % -1| // -2| % -3| // 2 // | % 2 % |subject == 16|subject == 34|\
    True if subject|1 if subject|1 // 0";

/// What a model turned out to be like.
#[derive(Default)]
struct Outcome {
    text: String,
    is_empty: bool,
    is_narrowed_by_rules: bool,
    has_classes: bool,
    has_fixed_positions: bool,
    breaks_a_symmetry: bool,
}

pub fn seeds() -> Range<u64> {
    seeds_or(USUAL_SEEDS)
}

pub fn seeds_or(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("ENUMERA_SEEDS") else { return usual };
    let (start, end) = text.split_once("..").unwrap_or(("0", &text));
    let number = |text: &str| text.parse().expect("ENUMERA_SEEDS is N or START..END");
    number(start)..number(end)
}

#[test]
fn random_models_agree_with_brute_force() {
    let results: Vec<_> = seeds().into_par_iter().map(try_seed).collect();
    let mut failures: Vec<_> = results.iter().filter_map(|result| result.as_ref().err()).collect();
    failures.sort_by_key(|failure| failure.len());
    if let Some(shortest) = failures.first() {
        let headlines: Vec<_> = failures.iter().filter_map(|text| text.lines().next()).collect();
        panic!("{} models fail:\n{}\n\n{shortest}", failures.len(), headlines.join("\n"));
    }
    if seeds() == USUAL_SEEDS {
        assert_variety(&results.into_iter().flatten().collect::<Vec<_>>());
    }
}

fn assert_variety(outcomes: &[Outcome]) {
    let is_missing = |construct: &&str| !outcomes.iter().any(|o| o.text.contains(construct));
    let missing: Vec<_> = CONSTRUCTS.split('|').filter(is_missing).collect();
    assert!(missing.is_empty(), "no model has any of {missing:?}");
    let share = |what: &str, percent: Range<usize>, has: fn(&Outcome) -> bool| {
        let found = 100 * outcomes.iter().filter(|&outcome| has(outcome)).count() / outcomes.len();
        assert!(percent.contains(&found), "{found}% of the models {what}");
    };
    share("are empty", 1..10, |o| o.is_empty);
    share("are narrowed by rules, but not empty", 65..100, |o| {
        o.is_narrowed_by_rules && !o.is_empty
    });
    share("have classes of several positions", 45..100, |o| o.has_classes);
    share("have positions that a symmetry fixes", 30..100, |o| o.has_fixed_positions);
    share("have classes on a graph with edges", 3..100, |o| {
        o.has_classes && o.text.contains("edges =")
    });
    share("break a symmetry", 5..30, |o| o.breaks_a_symmetry);
}

/// A failure is told with the seed, the step that failed and the model.
fn try_seed(seed: u64) -> Result<Outcome, String> {
    let mut step = String::from("generating");
    let mut text = String::new();
    let result = catch_unwind(AssertUnwindSafe(|| {
        let case = generate(seed);
        text = case.recipe.to_string();
        check(&case, &mut Rng::new(seed), &mut step)
    }));
    result.map_err(|panic| {
        let literal = panic.downcast_ref::<&str>().copied();
        let message = panic.downcast_ref::<String>().map(String::as_str).or(literal);
        format!("seed {seed}, {step}: {}\n\n{text}", message.unwrap_or("a panic"))
    })
}

fn check(case: &Case, rng: &mut Rng, step: &mut String) -> Outcome {
    *step = "brute force".into();
    let census = Census::take(case, rng);
    let mut outcome = Outcome {
        text: case.recipe.to_string(),
        is_empty: census.members.is_empty(),
        is_narrowed_by_rules: census.members.len() < case.candidates.stocked.len(),
        ..Outcome::default()
    };
    let mut run = Run { case, census: &census, rng, step };
    run.every_tuning(None, &census.singletons());
    for (up_to, group) in &case.groups {
        let classes = census.classes(group);
        let order = classes.group.len() as u64;
        outcome.has_classes |= classes.sizes.iter().any(|&size| size > 1);
        outcome.has_fixed_positions |= classes.sizes.iter().any(|&size| size < order);
        let holds = classes.group.len() == group.len();
        if holds {
            run.every_tuning(Some(up_to), &classes);
        } else {
            outcome.breaks_a_symmetry = true;
            run.refuses(up_to);
        }
        if up_to == "all" && holds {
            let space = run.model(Some("preserved"), tunings::DEFAULT).space().unwrap();
            assert_eq!(space.count().unwrap(), classes.sizes.len().into(), "count");
        } else if up_to == "all" {
            run.every_tuning(Some("preserved"), &classes);
        }
    }
    outcome
}

struct Run<'a> {
    case: &'a Case,
    census: &'a Census,
    rng: &'a mut Rng,
    step: &'a mut String,
}

impl Run<'_> {
    fn model(&mut self, up_to: Option<&str>, tuning: Tuning) -> Model {
        *self.step = format!("{tuning:?}, up to {}", up_to.unwrap_or("nothing"));
        let model = self.case.recipe.model().tuning(tuning);
        up_to.into_iter().fold(model, Model::up_to)
    }

    fn every_tuning(&mut self, up_to: Option<&str>, classes: &Classes) {
        let mut order_with = |tuning| {
            let space = self.model(up_to, tuning).space().unwrap_or_else(|error| panic!("{error}"));
            let order = Trial::new(self.case, self.census, classes, &space).run(self.rng);
            if self.case.recipe.is_lex && up_to.is_none() {
                assert!(order.is_sorted(), "the order is not lexicographic");
            }
            order
        };
        let usual = order_with(tunings::DEFAULT);
        for &tuning in &tunings::ALL[1..] {
            let order = order_with(tuning);
            if tuning.strategy == tunings::DEFAULT.strategy {
                assert!(order == usual, "the order differs from the usual one");
            }
        }
        let nth = self.rng.below(12) as u8;
        let product = tunings::product(nth);
        for tuning in [product, self.rng.pick(&[tunings::opening(nth), tunings::CASES])] {
            let space = self.model(up_to, tuning).best_plan().space().unwrap();
            let trial = Trial::new(self.case, self.census, classes, &space);
            if tuning == product && up_to.is_none() {
                trial.run(self.rng);
            } else {
                trial.counts_by();
            }
        }
    }

    fn refuses(&mut self, up_to: &str) {
        for tuning in tunings::ALL {
            let error = self.model(Some(up_to), tuning).space().expect_err("a broken symmetry");
            assert_eq!(error.kind(), ErrorKind::Symmetry, "{error}");
            assert_eq!(error.setting(), Some(enumera::Setting::UpToPreserved), "{error}");
        }
    }
}
