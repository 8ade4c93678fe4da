//! Every position of random games, as cozy-chess plays them, is within the bound.
//!
//! `ENUMERA_GAMES=100000` plays more of them.

use cozy_chess::{Board, Color, File, Move, Piece, Rank, Square, get_pawn_attacks};
use enumera::{Format, Space};
use rayon::prelude::*;

use crate::random_model::Rng;
use crate::round_trips::built_in;

const USUAL_GAMES: u64 = 400;
const MOST_PLIES: usize = 160;
/// In the model's order.
const KINDS: [Piece; 6] =
    [Piece::King, Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Pawn];

/// What the games must break to be worth playing: two rules made one unit too strict, and limits on
/// promotions and on the two rights.
const EDGES: [&str; 5] = [
    "all(lost(p) >= 1 or promoted(p) == 0 for p in players)",
    "promoted(white) < 4",
    "opposed > 8 - captures - lost(white) - lost(black) or captures == 0",
    "en_passant == 0",
    "white_short + black_long < 2 or captures == 0",
];

fn row(board: &Board) -> Vec<i64> {
    let value = |square| {
        let kind = KINDS.iter().position(|&kind| board.piece_on(square) == Some(kind))?;
        Some(1 + 2 * kind as i64 + board.color_on(square)? as i64)
    };
    let mut row = Vec::from_iter(Square::ALL.map(|square| value(square).unwrap_or(0)));
    let mover = board.side_to_move();
    row.push(mover as i64);
    for rights in Color::ALL.map(|color| board.castle_rights(color)) {
        row.extend([rights.short, rights.long].map(|right| i64::from(right.is_some())));
    }
    let has_taker = |&file: &File| {
        let passed = Square::new(file, Rank::Sixth.relative_to(mover));
        !(get_pawn_attacks(passed, !mover) & board.colored_pieces(mover, Piece::Pawn)).is_empty()
    };
    row.push(board.en_passant().filter(has_taker).map_or(0, |file| file as i64 + 1));
    row
}

/// Each game has its own taste for pawn moves and for captures by pawns and by pieces.
fn play(seed: u64, mut visit: impl FnMut(&Board)) {
    let (mut board, rng) = (Board::default(), &mut Rng::new(seed));
    let [push, pawn_takes, piece_takes] =
        [[2, 10, 60], [4, 60, 400], [0, 1, 20]].map(|weights| rng.pick(&weights));
    for _ in 0..MOST_PLIES {
        let (mut chosen, mut total) = (None::<Move>, 0);
        board.generate_moves(|moves| {
            for made in moves {
                let takes = board.colors(!board.side_to_move()).has(made.to);
                let weight = match (moves.piece, takes) {
                    (Piece::Pawn, true) => pawn_takes,
                    (Piece::Pawn, false) => push,
                    (_, true) => piece_takes,
                    (_, false) => 1,
                };
                total += weight;
                if weight > 0 && rng.below(total) < weight {
                    chosen = Some(made);
                }
            }
            false
        });
        let Some(made) = chosen else { return };
        board.play_unchecked(made);
        visit(&board);
    }
}

fn holds(space: &Space, board: &Board) -> enumera::Result<()> {
    space.check(&space.position(&row(board))?)
}

#[test]
fn every_position_of_random_games_is_within_the_bound() {
    let games = std::env::var("ENUMERA_GAMES").map_or(USUAL_GAMES, |text| text.parse().unwrap());
    let space = built_in("chess-bound").model().clone().require("legal").space().unwrap();
    let within = |seed| {
        let mut positions = 0;
        play(seed, |board| {
            holds(&space, board).unwrap_or_else(|error| panic!("{board}: {error}"));
            positions += 1;
        });
        positions
    };
    let positions: u64 = (0..games).into_par_iter().map(within).sum();
    println!("{positions} positions of {games} games");
    assert!(positions > 100 * games);
}

#[test]
fn the_bound_is_counted_indexed_and_sampled() {
    let space = built_in("chess-bound").model().clone().best_plan().space().unwrap();
    let mut positions = space.sample(100, 1).unwrap();
    // From a program for this one problem.
    assert_eq!(
        space.count().unwrap().to_string(),
        "4665287717375145946825162619058775618852840122"
    );
    for seed in 0..4 {
        play(seed, |board| positions.push(space.parse(&board.to_string(), Format::Fen).unwrap()));
    }
    for position in positions {
        space.check(&position).unwrap();
        assert_eq!(space.unrank(space.rank(&position).unwrap()).unwrap().row(), position.row());
    }
}

#[test]
fn the_games_are_rich_enough() {
    let space = built_in("chess-bound");
    for edge in EDGES {
        let stricter = space.model().clone().require(edge).space().unwrap();
        let breaks = |seed| {
            let mut is_broken = false;
            play(seed, |board| is_broken |= holds(&stricter, board).is_err());
            is_broken
        };
        assert!((0..USUAL_GAMES).any(breaks), "no game breaks `{edge}`");
    }
}

#[test]
fn rows_are_those_of_the_fen() {
    let space = built_in("chess-bound");
    (0..4).for_each(|seed| {
        play(seed, |board| {
            let read = space.parse(&board.to_string(), Format::Fen).unwrap();
            assert_eq!(read.row(), row(board), "{board}");
        })
    });
}
