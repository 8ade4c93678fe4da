//! What a search proves of a position, and what the caller may ask of it.

use enumera_play::search::{Aim, Scale, Task};

use super::moves::Move;
use crate::{Error, Score, Verdict};

/// What [`Game::best`](crate::Game::best) proves. By default: the value and the distance, however
/// long that takes.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct BestOptions {
    pub(super) depth: Option<u32>,
    pub(super) skips_distance: bool,
}

/// What is proven of a position, for the player to move. Nothing in it is a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Proof {
    /// `None` is unknown. With a depth, a win or a loss is known exactly if it comes within that,
    /// and a draw only if the game is over.
    pub value: Option<Verdict>,
    /// The moves (plies) to the end of a win or a loss.
    pub distance: Option<u32>,
    /// Within so many moves, neither player can force a win. A draw and a finished game have none.
    pub depth: Option<u32>,
    /// In the place of all those: the points still to come, less the other player's, or the least
    /// cost of a puzzle. `None` if that is unknown, or the goal is out of reach.
    pub expected: Option<i64>,
}

/// The answer of [`Game::best`](crate::Game::best).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Best {
    /// The value of the position.
    pub proof: Proof,
    /// A move that keeps it, unless the game is over or the value is unknown.
    pub best_move: Option<Move>,
    /// Best play to the end, where there is a distance or a number of points.
    pub line: Vec<Move>,
    /// The limit or the interruption that has ended the search early. All the rest still holds.
    pub stopped: Option<Error>,
}

/// The answer of [`Search::prove`](crate::Search::prove).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Proofs {
    /// One for each position.
    pub proofs: Vec<Proof>,
    /// As in [`Best`].
    pub stopped: Option<Error>,
}

impl BestOptions {
    /// Looks only for a win or a loss within so many moves (plies).
    pub fn depth(self, moves: u32) -> Self {
        Self { depth: Some(moves), ..self }
    }

    /// Proves the value alone, which is faster.
    pub fn no_distance(self) -> Self {
        Self { skips_distance: true, ..self }
    }

    pub(super) fn aim(self) -> Aim {
        Aim { depth: self.depth, needs_distance: !self.skips_distance, goal: None }
    }

    /// Leaves out what was not asked for, so that the answer does not depend on what else was met.
    pub(super) fn proof(self, scale: Scale, task: &Task) -> Proof {
        if scale == Scale::Points {
            return Proof { expected: task.bounds.exact().map(i64::from), ..Proof::default() };
        }
        let value =
            if task.is_over { task.bounds.verdict() } else { self.aim().verdict(task.bounds) };
        let score = task.bounds.score().filter(|_| value.is_some() && !self.skips_distance);
        let safe = task.bounds.least_distance().map_or(self.depth, |least| least.checked_sub(1));
        let depth = safe.filter(|_| !task.is_over).map(|safe| safe.min(self.depth.unwrap_or(safe)));
        Proof { value, distance: score.and_then(|score| score.distance), depth, expected: None }
    }
}

impl From<Score> for Proof {
    fn from(Score { value, distance, .. }: Score) -> Proof {
        let depth = distance.and_then(|distance| distance.checked_sub(1));
        Proof { value: Some(value), distance, depth, expected: None }
    }
}

impl Proof {
    /// Tallies equal results, but for their `depth`: wins first and the quickest first, then draws,
    /// losses and the unknown. Points go from the most to the least.
    pub fn tally(proofs: impl IntoIterator<Item = Proof>) -> Vec<(Proof, u64)> {
        let mut counts = rustc_hash::FxHashMap::<Proof, u64>::default();
        for proof in proofs {
            *counts.entry(Proof { depth: None, ..proof }).or_default() += 1;
        }
        let mut rows = Vec::from_iter(counts);
        rows.sort_by_key(|(it, _)| {
            (std::cmp::Reverse((it.value, it.expected)), it.distance.is_none(), it.distance)
        });
        rows
    }
}
