//! The solver for those who have a move generator of their own.

use crate::Result;
use crate::moves::expansion::{Ending, Expansion, Link, Mover};
use crate::score::Verdict;

/// A game of one or two players on the bitboards of an `Indexer`, as `u64` words.
/// See `Space::solve_with`.
pub trait MoveGenerator: Sync {
    /// Adds the position after each move. Those outside the space are dropped, so the model's rules
    /// can judge legality. They may repeat.
    fn moves(&self, position: &[u64], moves: &mut MoveList);

    /// The result for the player to move, if the game is over. With no legal move it is, and
    /// `None` then means a draw.
    fn result(&self, position: &[u64], has_moves: bool) -> Option<Verdict>;

    /// Adds every position from which a move leads here, and returns true. It may add any that are
    /// outside the space or finished. Without this, each ply looks at all open positions again.
    fn predecessors(&self, _position: &[u64], _moves: &mut MoveList) -> bool {
        false
    }

    /// Stands for these moves and results in a file, so change it whenever they change. Without a
    /// name a solve keeps no checkpoint and replaces no solution, since either may be another's.
    fn name(&self) -> Option<String> {
        None
    }
}

/// Takes the positions at the other ends of one position's moves.
pub struct MoveList<'a> {
    out: &'a mut Expansion,
    source: u16,
    width: usize,
}

impl MoveList<'_> {
    /// A move after which the other player is to move. It panics on the wrong number of words.
    pub fn push(&mut self, position: &[u64]) {
        self.add(position, false);
    }

    /// A move after which the same player is to move, as always in a puzzle.
    pub fn push_again(&mut self, position: &[u64]) {
        self.add(position, true);
    }

    fn add(&mut self, position: &[u64], again: bool) {
        assert_eq!(position.len(), self.width, "a position has the indexer's number of words");
        self.out.words.extend_from_slice(position);
        self.out.links.push(Link { source: self.source, again, entry: 0 });
    }
}

pub struct Generated<'a, G> {
    generator: &'a G,
    width: usize,
    goes_back: bool,
}

impl<'a, G: MoveGenerator> Generated<'a, G> {
    /// Asks about `any` position of the space, to learn whether the generator can go back.
    pub fn new(generator: &'a G, any: &[u64]) -> Self {
        let (width, out) = (any.len(), &mut Expansion::default());
        let goes_back = generator.predecessors(any, &mut MoveList { out, source: 0, width });
        Self { generator, width, goes_back }
    }
}

impl<G: MoveGenerator> Mover for Generated<'_, G> {
    fn forward(&self, positions: &[u64], _: bool, out: &mut Expansion) -> Result<()> {
        out.clear();
        for (source, position) in (0..).zip(positions.chunks(self.width)) {
            let [with_moves, when_stuck] =
                [true, false].map(|has_moves| self.generator.result(position, has_moves));
            let when_stuck = when_stuck.unwrap_or(Verdict::Draw);
            out.endings.push(Ending { with_moves, when_stuck });
            if with_moves != Some(when_stuck) {
                self.generator.moves(position, &mut MoveList { out, source, width: self.width });
            }
        }
        Ok(())
    }

    fn backward(&self, positions: &[u64], out: &mut Expansion) -> bool {
        out.clear();
        for (source, position) in (0..).zip(positions.chunks(self.width)) {
            self.generator.predecessors(position, &mut MoveList { out, source, width: self.width });
        }
        self.goes_back
    }
}
