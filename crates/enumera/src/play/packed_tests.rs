//! The packed moves against the interpreter's, along random games.

use std::collections::{BTreeMap, BTreeSet};

use enumera_play::moves::packed::{Images, MoveList};
use num_rational::BigRational;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::{Game, Model, Verdict};

/// The chance of each position with its points.
type Outcomes = BTreeMap<(Vec<i64>, i64), BigRational>;

/// Holds the two against each other on so many positions, of which none may be declined.
fn compare(name: &str, game: &Game, positions: usize) {
    let (interpreter, packed) = (game.interpreter(), game.packed().unwrap());
    let (layout, schema, group) =
        (&packed.layout, &interpreter.definition.schema, game.space().group());
    let images = Images::new(layout, schema, group);
    let (mut random, mut list) = (ChaCha8Rng::from_seed([1; 32]), MoveList::default());
    let start = match game.starts().unwrap().pop() {
        Some(start) => start,
        None => game.space().sample(1, 1).unwrap().remove(0),
    };
    let mut row = start.row().to_vec();
    for _ in 0..positions {
        let (words, player) = (layout.pack(&row), interpreter.turn(&row).unwrap());
        let place = format!("{name}: {}", interpreter.describe_row(&row));
        assert_eq!((layout.row(&words), packed.player(&words).unwrap()), (row.clone(), player));
        let mut key = words.clone();
        images.canonical(&words, &mut key);
        let image = |member| layout.pack(&group.member(member).apply(schema, &row).unwrap());
        assert_eq!(Some(key), (0..group.order()).map(image).min(), "{place}");

        let (verdict, moves) = interpreter.moves(&row).unwrap();
        packed.list_moves(&words, player, &mut list).expect(&place);
        let is_stuck = list.moves.is_empty();
        let ending = packed.ending(&words, player, is_stuck).expect(&place);
        assert_eq!(ending.or(is_stuck.then_some(Verdict::Draw)), verdict, "{place}");
        if verdict.is_some() {
            for (owner, score) in interpreter.scores(&row).unwrap().into_iter().enumerate() {
                assert_eq!(
                    packed.score(&words, player, is_stuck, owner).unwrap(),
                    score,
                    "{place}"
                );
            }
            row = start.row().to_vec();
            continue;
        }
        let found = BTreeSet::from_iter(list.moves.iter().map(|made| {
            let mut outcomes = Outcomes::new();
            for at in made.outcomes.clone() {
                let (own, row) = (list.outcomes[at], layout.row(list.position(at, layout.width())));
                assert_eq!(own.player, interpreter.turn(&row).unwrap(), "{place}");
                *outcomes.entry((row, own.points)).or_default() +=
                    BigRational::new(own.weight.into(), own.total.into());
            }
            (made.entry as usize, outcomes)
        }));
        let expected = BTreeSet::from_iter(moves.iter().map(|made| {
            let outcomes =
                made.outcomes.iter().map(|it| ((it.row.clone(), it.points), it.chance.clone()));
            (made.entry, outcomes.collect())
        }));
        assert_eq!(found, expected, "{place}");
        let outcomes = &moves[random.next_u32() as usize % moves.len()].outcomes;
        row = outcomes[random.next_u32() as usize % outcomes.len()].row.clone();
    }
}

#[test]
fn the_built_in_games_have_the_moves_of_the_interpreter() {
    let mut games = 0;
    for name in Model::built_in_names() {
        let model = Model::built_in(name).unwrap();
        if !model.source().contains("[moves]") && !model.source().contains("moves.") {
            continue;
        }
        let has_symmetry = model.source().contains("symmetry");
        let space = if has_symmetry { model.up_to("all") } else { model }.space().unwrap();
        let Ok(game) = space.game() else { continue };
        compare(name, &game, 80);
        games += 1;
    }
    assert!(games >= 12);
}
