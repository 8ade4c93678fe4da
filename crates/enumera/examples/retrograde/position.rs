//! A position as the bitboards that the indexer reads, and its moves.

use cozy_chess::{
    BitBoard, Square, get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves,
};
use enumera::Model;

/// The kinds in the order of the `endgame` model. Piece `2 * kind + side` is White's for side 0.
const LETTERS: &str = "KQRBN";
const PIECES: usize = 10;
const TURN: usize = PIECES;

/// A bitboard for each piece, then the side to move.
pub type Position = [u64; PIECES + 1];

/// How many there are of each piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Material([u32; PIECES]);

impl Material {
    pub fn parse(name: &str) -> Option<Material> {
        let (white, black) = name.split_once('v')?;
        let mut counts = [0; PIECES];
        for (side, letters) in [white, black].into_iter().enumerate() {
            for letter in letters.chars() {
                counts[2 * LETTERS.find(letter)? + side] += 1;
            }
        }
        (counts[..2] == [1, 1]).then_some(Material(counts))
    }

    pub fn of(position: &Position) -> Material {
        Material(std::array::from_fn(|piece| position[piece].count_ones()))
    }

    /// What one capture can leave.
    pub fn after_captures(self) -> impl Iterator<Item = Material> {
        (2..PIECES).filter(move |&piece| self.0[piece] > 0).map(move |piece| {
            let mut left = self;
            left.0[piece] -= 1;
            left
        })
    }

    /// The classes of legal positions with this material.
    pub fn model(self) -> enumera::Result<Model> {
        let mut model = Model::built_in("endgame")?.require("legal").up_to("all");
        for (kind, name) in (1..).zip(["queens", "rooks", "bishops", "knights"]) {
            for (side, player) in ["white", "black"].into_iter().enumerate() {
                model = model.set(&format!("{player}_{name}"), self.0[2 * kind + side].into());
            }
        }
        Ok(model)
    }
}

pub fn side_to_move(position: &Position) -> usize {
    position[TURN] as usize
}

fn army(position: &Position, side: usize) -> BitBoard {
    BitBoard((side..PIECES).step_by(2).fold(0, |all, piece| all | position[piece]))
}

/// Each man of a side: its piece, its square and the squares that it attacks.
fn men(position: &Position, side: usize) -> impl Iterator<Item = (usize, Square, BitBoard)> {
    let occupied = army(position, 0) | army(position, 1);
    (side..PIECES).step_by(2).flat_map(move |piece| {
        BitBoard(position[piece]).into_iter().map(move |square| {
            let attacks = match LETTERS.as_bytes()[piece / 2] {
                b'K' => get_king_moves(square),
                b'Q' => get_rook_moves(square, occupied) | get_bishop_moves(square, occupied),
                b'R' => get_rook_moves(square, occupied),
                b'B' => get_bishop_moves(square, occupied),
                _ => get_knight_moves(square),
            };
            (piece, square, attacks)
        })
    })
}

pub fn is_in_check(position: &Position, side: usize) -> bool {
    men(position, 1 - side).any(|(_, _, attacks)| attacks.0 & position[side] != 0)
}

/// The legal positions in which a man of `side` has gone to one of `targets` and the turn has passed.
fn steps(position: &Position, side: usize, targets: BitBoard) -> impl Iterator<Item = Position> {
    let stepped = men(position, side).flat_map(move |(piece, from, attacks)| {
        (attacks & targets).into_iter().map(move |to| {
            let mut next = *position;
            next[..PIECES].iter_mut().for_each(|board| *board &= !to.bitboard().0);
            next[piece] ^= from.bitboard().0 | to.bitboard().0;
            next[TURN] ^= 1;
            next
        })
    });
    stepped.filter(|next| !is_in_check(next, 1 - side_to_move(next)))
}

pub fn captures(position: &Position) -> impl Iterator<Item = Position> {
    let side = side_to_move(position);
    steps(position, side, army(position, 1 - side))
}

pub fn quiet_moves(position: &Position) -> impl Iterator<Item = Position> {
    steps(position, side_to_move(position), !(army(position, 0) | army(position, 1)))
}

/// The positions from which a quiet move leads here. Without pawns, every such move can be undone.
pub fn predecessors(position: &Position) -> impl Iterator<Item = Position> {
    steps(position, 1 - side_to_move(position), !(army(position, 0) | army(position, 1)))
}
