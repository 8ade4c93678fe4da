//! Betza notation and `attacks`: against the definition, against a chess library, and the walk of
//! the evaluator against the lines that the compiler is given.

use std::collections::BTreeSet;
use std::sync::Arc;

use cozy_chess::{BitBoard, Color, Square};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{built_in, definition, values};
use crate::model::captures::lines;
use crate::model::evaluate::Evaluator;

fn model(moves: &str, keep: &str) -> String {
    format!(
        "players = ['white', 'black']
        board = {{ files = 7, ranks = 7, keep = '{keep}' }}
        pieces = {{ it.moves = '{moves}', wall.neutral = true }}"
    )
}

fn attacked(moves: &str, keep: &str, position: &str) -> String {
    let model = model(moves, keep);
    let mut cells = definition(&model, &[]).schema.cells.clone();
    cells.sort();
    let queries: Vec<String> = cells.iter().map(|cell| format!("attacks(it, {cell})")).collect();
    let hits = values(&model, position, &queries.iter().map(|q| &**q).collect::<Vec<_>>());
    let cells = cells.into_iter().zip(hits).filter(|(_, hit)| *hit == Some(1));
    cells.map(|(cell, _)| cell).collect::<Vec<_>>().join(" ")
}

#[test]
fn atoms_and_directions_from_d4() {
    for (moves, cells) in [
        ("W", "c4 d3 d5 e4"),
        ("F", "c3 c5 e3 e5"),
        ("D", "b4 d2 d6 f4"),
        ("A", "b2 b6 f2 f6"),
        ("H", "a4 d1 d7 g4"),
        ("G", "a1 a7 g1 g7"),
        ("N", "b3 b5 c2 c6 e2 e6 f3 f5"),
        ("C", "a3 a5 c1 c7 e1 e7 g3 g5"),
        ("Z", "a2 a6 b1 b7 f1 f7 g2 g6"),
        ("K", "c3 c4 c5 d3 d5 e3 e4 e5"),
        ("R2", "b4 c4 d2 d3 d5 d6 e4 f4"),
        ("fWW", "d5 d6 d7"),
        ("bB", "a1 b2 c3 e3 f2 g1"),
        ("mQ", ""),
        ("L", "a3 a5 c1 c7 e1 e7 g3 g5"),
        ("J", "a2 a6 b1 b7 f1 f7 g2 g6"),
        ("fW0", "d5 d6 d7"),
        ("fmWfceFifmnD", "c5 e5"),
        ("fmWfcF", "c5 e5"),
        ("mcfW", "d5"),
        ("WfF", "c4 c5 d3 d5 e4 e5"),
        ("fsW", "c4 d5 e4"),
        ("vW", "d3 d5"),
        ("rlW", "c4 e4"),
        ("lF", "c3 c5"),
        ("frF", "e5"),
        ("flbrF", "c5 e3"),
        ("fK", "c5 d5 e5"),
        ("fN", "c6 e6"),
        ("ffN", "c6 e6"),
        ("fsN", "b5 f5"),
        ("fhN", "b5 c6 e6 f5"),
        ("vN", "c2 c6 e2 e6"),
        ("sN", "b3 b5 f3 f5"),
        ("rhN", "e2 e6 f3 f5"),
        ("frN", "f5"),
        ("rfN", "e6"),
        ("fbN", "c2 c6 e2 e6"),
        ("hrN", "b5 c2 e6 f3"),
    ] {
        assert_eq!(attacked(moves, "board", "d4=white.it"), cells, "{moves}");
    }
    assert_eq!(attacked("frFfN", "board", "d4=black.it"), "c2 c3 e2");
    assert_eq!(attacked("NN", "board", "a1=white.it"), "b3 c2 c5 d7 e3 g4");
}

#[test]
fn pieces_and_holes_stop_riders_and_lame_leapers() {
    for (moves, keep, others, cells) in [
        ("vR", "board", "d6=wall d3=wall", "d3 d5 d6"),
        ("vR", "board - d6 - d3", "", "d5"),
        ("vD", "board - d5", "d3=wall", "d2 d6"),
        ("nN", "board - c4", "d5=wall e3=wall", "c2 e2 f3 f5"),
        ("nA", "board - c3", "e5=wall d5=wall", "b6 f2"),
        ("nD", "board", "d5=wall", "b4 d2 f4"),
        ("fhnZ", "board", "e4=wall c6=wall", "a6 f7"),
        ("pR", "board", "d5=wall e4=wall f4=wall", "d6 d7 f4"),
        ("pR", "board - d6 - e4", "d5=wall f4=wall", ""),
        ("mRcpWW", "board", "d5=wall e4=wall f4=wall", "d6 d7 f4"),
        ("gQ", "board", "d6=wall e5=wall c4=wall b4=wall a1=wall", "b4 d7 f6"),
        ("mRcgR", "board", "d5=wall", "d6"),
        ("fhnC", "board", "d6=wall e5=wall", "a5 g5"),
        ("vnH", "board", "d2=wall", "d7"),
        ("pB2", "board", "e5=wall b2=wall", "f6"),
    ] {
        assert_eq!(
            attacked(moves, keep, &format!("d4=white.it {others}")),
            cells,
            "{moves} {others}"
        );
    }
    assert_eq!(attacked("fnN", "board", "d4=black.it d3=wall"), "");
    assert_eq!(attacked("fnN", "board", "d4=black.it d5=wall"), "c2 e2");
}

#[test]
fn a_target_may_be_anybodys_piece_or_a_vacant_cell() {
    let queries = [
        "attacks(white, white)",
        "attacks(white, black)",
        "attacks(pieces, empty)",
        "attacks(it, wall)",
    ];
    let found =
        values(&model("W", "board"), "a1=white.it a2=white.it b3=black.it c1=wall", &queries);
    assert_eq!(found, [1, 0, 1, 0].map(Some));
}

fn random_row(rng: &mut ChaCha8Rng, cells: usize, pieces: u32) -> Vec<i64> {
    let percent = 5 + rng.next_u32() % 50;
    let cell = |_| if rng.next_u32() % 100 < percent { 1 + rng.next_u32() % pieces } else { 0 };
    (0..cells).map(cell).map(i64::from).collect()
}

#[test]
fn chess_attacks_match_cozy_chess() {
    let mut queries: Vec<String> =
        (0..128).map(|n| format!("attacks(players[{}], board[{}])", n / 64, n % 64)).collect();
    queries.push("legal".into());
    let chess = definition(&built_in("chess"), &queries.iter().map(|q| &**q).collect::<Vec<_>>());
    let evaluator = Evaluator::new(Arc::new(chess));
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for round in 0..500 {
        let mut row = random_row(&mut rng, 64, 12);
        let holding = |wanted: &dyn Fn(i64) -> bool| -> BitBoard {
            Square::ALL.into_iter().filter(|&square| wanted(row[square as usize])).collect()
        };
        let occupied = holding(&|code| code != 0);
        let kings = [1, 2].map(|king| holding(&|code| code == king));
        let mut attacked = [BitBoard::EMPTY; 2];
        for square in occupied {
            let piece = row[square as usize] as usize - 1;
            let straight = cozy_chess::get_rook_moves(square, occupied);
            let diagonal = cozy_chess::get_bishop_moves(square, occupied);
            attacked[piece % 2] |= match piece / 2 {
                0 => cozy_chess::get_king_moves(square),
                1 => straight | diagonal,
                2 => straight,
                3 => diagonal,
                4 => cozy_chess::get_knight_moves(square),
                _ => cozy_chess::get_pawn_attacks(square, Color::index(piece % 2)),
            };
        }
        let turn = round % 2;
        row.push(turn as i64);
        for query in 0..128 {
            let expected = attacked[query / 64].has(Square::index(query % 64));
            assert_eq!(evaluator.query(query, &row), Some(expected.into()), "{row:?} {query}");
        }
        let legal = attacked[turn].is_disjoint(kings[1 - turn]);
        assert_eq!(evaluator.query(128, &row), Some(legal.into()), "{row:?}");
    }
}

#[test]
fn lines_agree_with_the_evaluator() {
    let queries: Vec<String> = (0..46).map(|cell| format!("attacks(it, board[{cell}])")).collect();
    let queries: Vec<&str> = queries.iter().map(|q| &**q).collect();
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for moves in ["Q", "pQ", "fpR3", "NN", "fhnNnZ", "nAnD", "B2fsC", "gQ", "nCnHnG", "nNNpDD"] {
        let read = Arc::new(definition(&model(moves, "board - c3 - e4 - a7"), &queries));
        let evaluator = Evaluator::new(Arc::clone(&read));
        for _ in 0..40 {
            let row = random_row(&mut rng, 46, 3);
            let mut expected = BTreeSet::new();
            for from in (0..46).filter(|&cell| row[cell] != 0) {
                for capture in &read.supplies[row[from] as usize - 1].captures {
                    lines(read.schema.grid.as_ref().unwrap(), from, capture, |target, between| {
                        let blockers = between.iter().filter(|&&cell| row[cell] != 0).count();
                        let (hops, hurdle) = capture.gait.hurdle(between);
                        let is_open = blockers == usize::from(hops)
                            && hurdle.is_none_or(|cell| row[cell] != 0);
                        expected.extend(is_open.then_some(target));
                    });
                }
            }
            let found = (0..46).filter(|&cell| evaluator.query(cell, &row) == Some(1));
            assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{moves} {row:?}");
        }
    }
}
