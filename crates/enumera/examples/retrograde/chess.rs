//! Moves on the model's bitboards. The model's rules drop those that leave a king in check, and
//! the captures undone that the material does not allow.

use cozy_chess::{BitBoard, get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves};
use enumera::{MoveGenerator, MoveList, Verdict};

/// Piece `2 * kind + side` is White's for side 0, and the kinds are K, Q, R, B and N.
const PIECES: usize = 10;
const TURN: usize = PIECES;

pub struct Chess;

fn army(position: &[u64], side: usize) -> u64 {
    (side..PIECES).step_by(2).fold(0, |all, piece| all | position[piece])
}

/// Each man of a side: its piece, its square and the squares that it attacks.
fn men(position: &[u64], side: usize) -> impl Iterator<Item = (usize, u64, u64)> {
    let occupied = BitBoard(army(position, 0) | army(position, 1));
    (side..PIECES).step_by(2).flat_map(move |piece| {
        BitBoard(position[piece]).into_iter().map(move |square| {
            let attacks = match piece / 2 {
                0 => get_king_moves(square),
                1 => get_rook_moves(square, occupied) | get_bishop_moves(square, occupied),
                2 => get_rook_moves(square, occupied),
                3 => get_bishop_moves(square, occupied),
                _ => get_knight_moves(square),
            };
            (piece, square.bitboard().0, attacks.0)
        })
    })
}

/// The position after each step of a man of `side` to one of `targets`, and the square left.
fn steps(
    position: &[u64],
    side: usize,
    targets: u64,
) -> impl Iterator<Item = ([u64; PIECES + 1], u64)> {
    men(position, side).flat_map(move |(piece, from, attacks)| {
        BitBoard(attacks & targets).into_iter().map(move |to| {
            let mut next = std::array::from_fn(|word| position[word] & !to.bitboard().0);
            next[piece] ^= from | to.bitboard().0;
            next[TURN] = position[TURN] ^ 1;
            (next, from)
        })
    })
}

impl MoveGenerator for Chess {
    fn moves(&self, position: &[u64], moves: &mut MoveList) {
        let side = position[TURN] as usize;
        steps(position, side, !army(position, side)).for_each(|(next, _)| moves.push(&next));
    }

    fn result(&self, position: &[u64], has_moves: bool) -> Option<Verdict> {
        let side = position[TURN] as usize;
        let is_in_check =
            || men(position, 1 - side).any(|(_, _, attacks)| attacks & position[side] != 0);
        (!has_moves && is_in_check()).then_some(Verdict::Loss)
    }

    fn predecessors(&self, position: &[u64], moves: &mut MoveList) -> bool {
        let side = position[TURN] as usize;
        for (earlier, left) in steps(position, 1 - side, !(army(position, 0) | army(position, 1))) {
            moves.push(&earlier);
            for captured in (side + 2..PIECES).step_by(2) {
                let mut earlier = earlier;
                earlier[captured] |= left;
                moves.push(&earlier);
            }
        }
        true
    }
}
