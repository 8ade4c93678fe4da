//! Random games against the naive solver: as bounds and as fractions, packed and interpreted, and up
//! to the swap of the players.

use enumera::{BigRational, ErrorKind, Limits, Model, PlaytestOptions, SolveOptions};
use num_traits::Zero;
use rayon::prelude::*;

use super::naive::{Link, Table, whole};
use super::random_game::{Kind, Shape, generate};
use super::{assert_holds, game};
use crate::tunings;

/// Checks the games of some seeds, and gives how many in a hundred have each trait.
fn for_seeds<const N: usize>(
    usual: u64,
    squares: usize,
    check: fn(&str, Shape) -> [bool; N],
) -> [usize; N] {
    let seeds = std::env::var("ENUMERA_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap());
    let check = |seed| {
        let shape = Shape::of(seed, squares);
        let text = generate(seed, shape);
        std::panic::catch_unwind(|| check(&text, shape))
            .unwrap_or_else(|_| panic!("seed {seed}:\n{text}"))
    };
    let traits: Vec<_> = (0..seeds).into_par_iter().map(check).collect();
    std::array::from_fn(|at| traits.iter().filter(|own| own[at]).count() * 100 / traits.len())
}

/// The first player's lead in `score`, as the generator has written it.
fn lead(text: &str, shape: Shape, table: &Table, at: usize) -> i64 {
    let Some((_, rest)) = text.split_once("score = '[") else { return 0 };
    let scores = Vec::from_iter(
        rest[..rest.find(']').unwrap()].split(", ").map(|it| it.parse::<i64>().unwrap()),
    );
    let own = scores[*table.positions[at].row().last().unwrap() as usize - shape.squares];
    match (shape.players, table.is_first[at]) {
        (1, _) => own,
        (_, true) => own - 1,
        (_, false) => 1 - own,
    }
}

#[test]
fn the_bounds_hold_the_values_of_a_naive_solver() {
    let shares = for_seeds(240, 6, |text, shape| {
        let (model, all) = (Model::from_toml(text), SolveOptions::default().all());
        let plain = game(model.clone());
        let table = Table::new(&plain);
        let Some(truths) = table.solve(&plain, |at| lead(text, shape, &table, at)) else {
            for options in [all.clone(), all.exact()] {
                let error = plain.solve_expected(&options).unwrap_err();
                assert!(
                    error.kind() == ErrorKind::Model && error.to_string().contains("for ever"),
                    "{error}"
                );
            }
            return [true, false, false];
        };
        let mut models = vec![model.clone(), model.clone().tuning(tunings::PLAIN)];
        models.extend((shape.players == 2).then(|| model.up_to("all")));
        for own in models.into_iter().map(game) {
            let exact = own.solve_expected(&all.clone().exact()).unwrap();
            let bounded = [1e-9, 1e-3, 1e-14]
                .map(|error| (own.solve_expected(&all.clone().error(error)).unwrap(), error));
            for (position, truth) in table.positions.iter().zip(&truths) {
                assert_eq!(exact.probe(position).unwrap().exact, *truth, "{position}");
                let best = exact.moves(position).unwrap().into_iter().next();
                assert!(best.is_none_or(|(_, value)| value.exact == *truth), "{position}");
                for (solution, error) in &bounded {
                    assert_holds(
                        &solution.probe(position).unwrap(),
                        truth.as_ref(),
                        if shape.has_chance { *error } else { 0.0 },
                    );
                }
            }
        }
        [false, truths.contains(&None), truths.iter().flatten().any(|it| it.denom().bits() > 50)]
    });
    assert!(
        shares.iter().zip([2, 5, 8]).all(|(share, least)| *share >= least),
        "the games are too dull: {shares:?}"
    );
}

#[test]
fn larger_games_agree_with_their_fractions_on_any_threads() {
    let [solved] = for_seeds(60, 24, |text, shape| {
        let solve = |threads, options: SolveOptions| {
            game(Model::from_toml(text).limits(Limits::default().threads(threads)))
                .solve_expected(&options.all())
        };
        let Ok(exact) = solve(1, SolveOptions::default().exact()) else {
            return [shape.kind != Kind::Gains];
        };
        let [one, three] = [1, 3].map(|threads| solve(threads, SolveOptions::default()).unwrap());
        let check = |position, truth: enumera::Expectation| {
            assert_holds(&one.probe(&position).unwrap(), truth.exact.as_ref(), 1e-9);
            assert_eq!(one.probe(&position), three.probe(&position));
        };
        exact.for_each(check).unwrap();
        [true]
    });
    assert!(solved >= 80, "{solved}");
}

#[test]
fn exact_playtests_agree_with_a_naive_chain() {
    let [endless] = for_seeds(90, 6, |text, shape| {
        let own = game(Model::from_toml(text));
        if shape.kind == Kind::Gains && shape.players == 2 {
            // A cycle with points has no end of leads.
            return [false];
        }
        let (table, report) = (Table::new(&own), own.playtest(&PlaytestOptions::exact()).unwrap());
        let start = table.positions.iter().position(|it| *it == own.starts().unwrap()[0]).unwrap();
        let mean = |points: &dyn Fn(&Link) -> BigRational, ends: &dyn Fn(usize) -> bool| {
            let alike = |moves: &Vec<Vec<Link>>| {
                Vec::from_iter(
                    moves
                        .iter()
                        .flatten()
                        .map(|it| (&it.0 / whole(moves.len() as i64), it.1, points(it))),
                )
            };
            let chain = Vec::from_iter(table.moves.iter().map(alike));
            let ends = Vec::from_iter(
                (0..chain.len()).map(|at| whole((chain[at].is_empty() && ends(at)).into())),
            );
            Table::value_chain(&Vec::from_iter(chain.iter().map(|links| &links[..])), &ends)
                .map(|mut all| all.remove(start))
        };
        let ends = mean(&|_| whole(0), &|_| true).unwrap();
        assert_eq!(report.unfinished.exact, Some(whole(1) - &ends));
        if shape.kind != Kind::Gains {
            let first_wins = |at: usize| {
                let wanted =
                    if table.is_first[at] { enumera::Verdict::Win } else { enumera::Verdict::Loss };
                own.result(&table.positions[at]).unwrap() == Some(wanted)
            };
            assert_eq!(report.wins[0].1.exact, mean(&|_| whole(0), &first_wins));
        }
        if let Some(length) = mean(&|_| whole(1), &|_| false) {
            assert_eq!(report.length.unwrap().mean.exact, Some(length));
            let points = mean(&|link| link.2.clone(), &|_| false);
            match shape.kind {
                Kind::Costs => assert_eq!(report.cost.unwrap().exact.map(|cost| -cost), points),
                Kind::Gains => assert_eq!(report.points[0].1.exact, points),
                _ => {}
            }
        }
        [!report.unfinished.exact.unwrap().is_zero()]
    });
    assert!(endless >= 3, "{endless}");
}
