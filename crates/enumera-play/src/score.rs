//! How a position stands for the player to move.

use std::fmt;

/// The result for the player to move. It displays in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// The other player can force a win.
    Loss,
    /// Neither can. In a puzzle, the goal cannot be reached.
    Draw,
    /// The player to move can force a win.
    Win,
}

/// The result of best play, and how long it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Score {
    /// Who wins.
    pub value: Verdict,
    /// The moves (plies) to the end of the game. A draw has none, and neither has anything in
    /// a solution without distances.
    pub distance: Option<u32>,
}

impl Verdict {
    /// The result of one player of a game of points. Several with the most have drawn.
    #[doc(hidden)]
    pub fn by_points<T: Ord>(points: &[T], player: usize) -> Verdict {
        match points.iter().filter(|&other| *other >= points[player]).count() {
            1 => Verdict::Win,
            _ if points.iter().all(|other| *other <= points[player]) => Verdict::Draw,
            _ => Verdict::Loss,
        }
    }

    /// The same result, for whoever made the move that led here.
    #[inline]
    pub fn before(self, again: bool) -> Verdict {
        match (self, again) {
            (Verdict::Win, false) => Verdict::Loss,
            (Verdict::Loss, false) => Verdict::Win,
            _ => self,
        }
    }
}

impl Score {
    #[doc(hidden)]
    pub fn new(value: Verdict, distance: Option<u32>) -> Score {
        Score { value, distance }
    }

    #[doc(hidden)]
    pub fn keeping_distance(self, has_distance: bool) -> Score {
        Score { distance: self.distance.filter(|_| has_distance), ..self }
    }

    /// The score of a move that leads here, counting that move.
    pub fn before(self, again: bool) -> Score {
        Score {
            value: self.value.before(again),
            distance: self.distance.map(|distance| distance + 1),
        }
    }

    /// Greater for what the player prefers.
    pub fn merit(self) -> (Verdict, i64) {
        let distance = i64::from(self.distance.unwrap_or(0));
        (self.value, if self.value == Verdict::Win { -distance } else { distance })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["loss", "draw", "win"][*self as usize])
    }
}
