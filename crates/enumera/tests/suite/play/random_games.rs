//! Random games against the naive solver: by circuit and by evaluator, by index and by key, with
//! and without backward moves, and up to symmetry.

use std::collections::{BTreeMap, HashMap, HashSet};

use enumera::{BigUint, ErrorKind, Game, Model, Position, SolveOptions, Value, Verdict};
use rayon::prelude::*;

use super::naive::{self, NaiveSolution};
use super::{deep_game, game, random_game};
use crate::tunings::{self, Tuning};

/// The usual circuit and index, the portable circuit, the evaluator alone, and keys.
const TUNINGS: [Tuning; 4] = [tunings::DEFAULT, tunings::PORTABLE, tunings::PLAIN, tunings::KEYED];

#[derive(Default)]
struct Seen {
    positions: usize,
    longest: u32,
    has_cycle: bool,
    symmetric: usize,
    refused: usize,
}

#[test]
fn random_games_agree_with_a_naive_solver() {
    let seeds = std::env::var("ENUMERA_SEEDS").map_or(200, |seeds| seeds.parse().unwrap());
    let seen: Vec<Seen> = (0..seeds)
        .into_par_iter()
        .map(|seed| {
            let text = [deep_game::generate, random_game::generate][seed as usize % 2](seed / 2);
            std::panic::catch_unwind(|| check(&text))
                .unwrap_or_else(|_| panic!("seed {seed}:\n{text}"))
        })
        .collect();
    let many = |wanted: fn(&Seen) -> bool| {
        seen.iter().filter(|seen| wanted(seen)).count() as u64 * 100 / seeds
    };
    let shares = [
        many(|seen| seen.positions > 100),
        many(|seen| seen.longest > 5),
        many(|seen| seen.has_cycle),
        many(|seen| seen.symmetric > 0),
        many(|seen| seen.refused > 0),
    ];
    assert!(
        shares.iter().zip([30, 33, 40, 40, 3]).all(|(share, least)| *share >= least),
        "the games are too dull: {shares:?}"
    );
}

fn check(text: &str) -> Seen {
    let (model, mut seen) = (Model::from_toml(text), Seen::default());
    let plain = game(model.clone());
    let starts = match plain.starts() {
        Ok(starts) => starts,
        Err(error) => {
            assert!(error.to_string().contains("`start_where`"), "{error}");
            return seen;
        }
    };
    let in_play = plain.space().list(..).unwrap().filter(|position| plain.result(position).is_ok());
    let (reached, all) = (naive::solve(&plain, starts), naive::solve(&plain, in_play.collect()));
    seen.positions = reached.positions.len();
    seen.longest = all.scores.iter().filter_map(|score| score.1).max().unwrap_or(0);
    seen.has_cycle = all.has_cycle();
    for tuning in TUNINGS {
        let own = game(model.clone().tuning(tuning));
        assert_eq!(
            (own.perft(3).unwrap(), own.perft_distinct(3).unwrap()),
            reached.perft(3),
            "{tuning:?}"
        );
        check_search(&own, &reached, false).unwrap();
        if tuning == tunings::DEFAULT {
            check_search(&own, &all, true).unwrap();
        }
    }
    for (tuning, naive, is_all) in [
        (tunings::DEFAULT, &reached, false),
        (tunings::DEFAULT, &all, true),
        (tunings::KEYED, &reached, false),
    ] {
        match check_search(&game(model.clone().up_to("all").tuning(tuning)), naive, is_all) {
            Ok(()) => seen.symmetric += 1,
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Symmetry, "{error}");
                // A move for one side of the board only, or steps in the order of the cells.
                let lopsided = ["s in [0]", "for c in board]"];
                assert!(
                    lopsided.iter().any(|words| text.contains(words))
                        && error.to_string().contains("`mirror`")
                        || text.contains("pos("),
                    "{error}"
                );
                seen.refused += 1;
            }
        }
    }
    check_conditions(&model, &reached);
    seen
}

fn check_search(game: &Game, naive: &NaiveSolution, is_all: bool) -> enumera::Result<()> {
    let space = game.space();
    let mut classes = HashMap::<Position, usize>::new();
    for (number, position) in naive.positions.iter().enumerate() {
        classes.entry(space.canonical(position)?.position).or_insert(number);
    }
    if !is_all {
        let reach = game.reach()?;
        let at = |depth| {
            classes.values().filter(|&&number| naive.depths[number] == depth).count() as u64
        };
        assert_eq!(reach.by_depth(), Vec::from_iter((0..).map(at).take_while(|&count| count > 0)));
        assert_eq!(
            game.reach_within(1)?.by_depth(),
            &reach.by_depth()[..reach.by_depth().len().min(2)]
        );
    }
    if space.schema().players().len() > 2 {
        assert!(
            game.solve(&SolveOptions::default()).unwrap_err().to_string().contains("two players")
        );
        return Ok(());
    }
    let solution =
        game.solve(&if is_all { SolveOptions::default().all() } else { SolveOptions::default() })?;
    for (position, &expected) in naive.positions.iter().zip(&naive.scores) {
        let score = solution.probe(position)?;
        assert_eq!((score.value, score.distance), expected, "{position}");
    }
    let with = |verdict| {
        classes.values().filter(|&&number| naive.scores[number].0 == verdict).count() as u64
    };
    let summary = solution.summary();
    assert_eq!(
        [summary.wins, summary.draws, summary.losses],
        [Verdict::Win, Verdict::Draw, Verdict::Loss].map(with)
    );
    assert_eq!(
        summary.moves,
        classes.values().map(|&number| naive.moves[number].len() as u64).sum::<u64>()
    );
    Ok(())
}

/// An added condition forbids no move, and what it leaves keeps the order of its own space.
fn check_conditions(model: &Model, naive: &NaiveSolution) {
    let reached: HashSet<&Position> = naive.positions.iter().collect();
    for tuning in [tunings::DEFAULT, tunings::KEYED] {
        let game = game(model.clone().require("has(stone, board) or v == 1").tuning(tuning));
        let (space, reach) = (game.space(), game.reach().unwrap());
        let expected =
            Vec::from_iter(space.list(..).unwrap().filter(|position| reached.contains(position)));
        let indices = Vec::from_iter((0..reach.count()).map(BigUint::from));
        let (mut positions, mut ranks) = (Vec::new(), Vec::new());
        reach.unrank_many(&indices, &mut positions).unwrap();
        reach.rank_many(&expected, &mut ranks).unwrap();
        assert_eq!((&positions, ranks), (&expected, indices));
        let mut rows = BTreeMap::<Vec<Value>, BigUint>::new();
        expected.iter().for_each(|position| {
            *rows.entry(vec![position.var("v").unwrap()]).or_default() += 1u32
        });
        assert_eq!(reach.count_by(&["v"]).unwrap(), Vec::from_iter(rows));
    }
}
