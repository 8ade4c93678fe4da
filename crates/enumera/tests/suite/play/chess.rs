//! The model of chess against cozy-chess.

use cozy_chess::Board;
use enumera::Format;

use super::{built_in, game};
use crate::random_model::Rng;

fn successors(board: &Board) -> Vec<Board> {
    let mut boards = Vec::new();
    board.generate_moves(|moves| {
        boards.extend(moves.into_iter().map(|made| {
            let mut next = board.clone();
            next.play_unchecked(made);
            next
        }));
        false
    });
    boards
}

#[test]
fn perft_agrees_with_cozy_chess_on_random_positions() {
    let (chess, rng) = (game(built_in("chess-game")), &mut Rng::new(1));
    let tangled = [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "4k3/2ppp1pp/8/1P1P1P1P/8/8/1p4p1/R3K2R b KQ - 0 1",
    ];
    let starts = [Board::default(), tangled[0].parse().unwrap(), tangled[1].parse().unwrap()];
    for trial in 0..90 {
        let mut board = starts[trial % 3].clone();
        for _ in 0..rng.below(2 * trial + 1) {
            board = Some(successors(&board))
                .filter(|next| !next.is_empty())
                .map_or(board, |next| rng.pick(&next));
        }
        let position = chess.space().parse(&board.to_string(), Format::Fen).unwrap();
        let next = successors(&board);
        let expected = [next.len(), next.iter().map(|board| successors(board).len()).sum()]
            .map(|count| count as u64);
        assert_eq!(chess.starting_at(&position).unwrap().perft(2).unwrap(), expected, "{board}");
        assert_eq!(chess.moves(&position).unwrap().len(), next.len(), "{board}");
    }
}
