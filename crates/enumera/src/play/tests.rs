//! The circuit's two directions and its proofs of symmetry on the built-in games, and the cache of ranks.

use rustc_hash::FxHashSet;

use super::fit::ByIndex;
use crate::Model;
use enumera_play::moves::expansion::{BATCH, Expansion};
use enumera_play::moves::legal::LegalMoves;
use enumera_play::moves::symmetry::is_proved;
use enumera_play::numbering::Numbering;

const GAMES: [&str; 11] = [
    "connect-four",
    "dobutsu",
    "kalah",
    "mating",
    "onitama-game",
    "othello",
    "peg-solitaire",
    "quixo",
    "sliding-puzzle",
    "tic-tac-toe",
    "tinyhouse",
];

fn model(name: &str) -> Model {
    let model = Model::built_in(name).unwrap();
    if name == "othello" { model.set("n", 4) } else { model }
}

#[test]
fn forward_and_backward_moves_agree() {
    for name in GAMES {
        let game = model(name).space().unwrap().game().unwrap();
        let (interpreter, mover, width) =
            (game.interpreter(), &game.compiled().unwrap().mover, game.width());
        let samples = game.space().sample(4 * BATCH, 1).unwrap();
        let in_play =
            samples.iter().filter(|position| interpreter.objection(position.row()).is_none());
        let positions = Vec::from_iter(
            in_play.take(60).flat_map(|position| interpreter.layout.words(position.row())),
        );
        let ends = |moves: &Expansion| -> FxHashSet<_> {
            moves
                .links
                .iter()
                .zip(moves.words.chunks(width))
                .map(|(link, words)| (link.source, link.again, words.to_vec()))
                .collect()
        };
        let own = |source: u16| &positions[usize::from(source) * width..][..width];
        let (mut legal, mut back, mut checked) = (LegalMoves::default(), Expansion::default(), 0);

        legal.find(&**mover, &positions, width).unwrap();
        for (source, again, next) in ends(&legal.moves) {
            assert!(mover.backward(&next, &mut back), "{name} cannot go back");
            assert!(
                ends(&back).contains(&(0, again, own(source).to_vec())),
                "{name} lacks a backward move"
            );
            checked += 1;
        }
        mover.backward(&positions, &mut back);
        for (source, again, earlier) in ends(&back) {
            let row = interpreter.layout.row(&earlier);
            if interpreter.objection(&row).is_none()
                && let (None, moves) = interpreter.moves(&row).unwrap()
            {
                let target = interpreter.layout.row(own(source));
                assert!(
                    moves
                        .iter()
                        .flat_map(|made| &made.outcomes)
                        .any(|it| it.row == target && it.again == again),
                    "{name} has a false backward move"
                );
                checked += 1;
            }
        }
        assert!(checked > 20, "{name}");
    }
}

#[test]
fn the_symmetries_of_the_built_in_games_are_proved_from_their_steps() {
    for name in GAMES.into_iter().filter(|name| model(name).source().contains("symmetry")) {
        let game = model(name).up_to("all").space().unwrap().game().unwrap();
        assert!(is_proved(game.interpreter(), &game.space().group().generators), "{name}");
    }
}

#[test]
fn a_rank_cache_gives_the_ranks_of_the_index() {
    let text = "players = ['white', 'black']
        board = { files = 3, ranks = 3 }
        pieces = { king.each = 1, man.each = { white = [0, 2], black = 0 } }
        vars.turn = 'players'
        symmetry.mirror.board = 'mirror'
        moves.pass = '[]'";
    let game = Model::from_toml(text).up_to("all").space().unwrap().game().unwrap();
    let (numbering, width) = (Box::new(ByIndex(game.space().indexer().unwrap())), game.width());
    let rank_cache = game.rank_cache(&*numbering, true, &game.budget()).unwrap().unwrap();
    let mut members = Vec::new();
    numbering.positions(&Vec::from_iter((0..numbering.len()).step_by(7)), &mut members).unwrap();
    // One bit more or less leads to other positions, and out of the space in every way.
    let mut words = members.clone();
    for (member, at) in
        members.chunks(width).flat_map(|own| (0..10 * width).map(move |at| (own, at)))
    {
        words.extend((0..width).map(|word| member[word] ^ u64::from(word == at / 10) << (at % 10)));
    }
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    numbering.find(&words, width, &mut expected).unwrap();
    for _ in ["learning", "knowing"] {
        rank_cache.find(&*numbering, &words, &mut found, &mut Default::default()).unwrap();
        assert_eq!(found, expected);
    }
}
