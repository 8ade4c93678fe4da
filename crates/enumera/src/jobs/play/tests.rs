//! The circuit's two directions, and its proofs of symmetry, on the built-in games.

use rustc_hash::FxHashSet;

use super::expansion::{BATCH, Expansion};
use super::legal_moves::LegalMoves;
use super::symmetry::is_proved;
use crate::Model;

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
        let (referee, mover, width) =
            (game.referee(), &game.machinery().unwrap().mover, game.width());
        let samples = game.space().sample(4 * BATCH, 1).unwrap();
        let in_play = samples.iter().filter(|position| referee.objection(position.row()).is_none());
        let positions = Vec::from_iter(
            in_play.take(60).flat_map(|position| referee.layout.words(position.row())),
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
            let row = referee.layout.row(&earlier);
            if referee.objection(&row).is_none()
                && let (None, moves) = referee.moves(&row).unwrap()
            {
                let target = referee.layout.row(own(source));
                assert!(
                    moves.iter().any(|made| made.row == target && made.again == again),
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
    for name in GAMES {
        let game = model(name).up_to("all").space().unwrap().game().unwrap();
        assert!(is_proved(game.referee(), &game.space().group().generators), "{name}");
    }
}
