//! Results as numbers, so that one search serves games that are won and games of points.
//!
//! A win in `d` moves is `WIN - d`, a loss in `d` is its opposite, and a draw is 0. The search only
//! ever asks whether a position is worth at least some *goal*. The goal `WIN - 5` thus asks for a win
//! within five moves, and the goal 1 for a win at all. Neither answer depends on the path to the
//! position, so both may be kept whatever repeats.

use crate::score::{Score, Verdict};

pub const WIN: i32 = 1 << 30;
/// No distance, and no sum of points, may be larger.
pub const LARGEST: i32 = WIN / 2;
/// No line is followed further.
pub const MOST_PLIES: u32 = 1000;

/// What is proven of a position's worth for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i32,
    pub high: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Verdicts,
    /// The points still to come, less the other player's.
    Points,
}

/// What a move adds to the position that it leads to.
#[derive(Clone, Copy)]
pub struct Edge {
    pub again: bool,
    pub points: i32,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { low: -WIN, high: WIN };

    pub fn exactly(worth: i32) -> Self {
        Self { low: worth, high: worth }
    }

    /// What the answer to a question shows: a lower bound if it reaches the goal, or else an upper.
    #[inline(always)]
    pub fn answered(goal: i32, bound: i32) -> Self {
        if bound >= goal { Self { low: bound, high: WIN } } else { Self { low: -WIN, high: bound } }
    }

    #[inline(always)]
    pub fn and(self, other: Bounds) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The bound that tells whether the goal is reached, if one does.
    #[inline(always)]
    pub fn answer(self, goal: i32) -> Option<i32> {
        if self.low >= goal { Some(self.low) } else { (self.high < goal).then_some(self.high) }
    }

    pub fn exact(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn verdict(self) -> Option<Verdict> {
        match (self.low.signum(), self.high.signum()) {
            (1, _) => Some(Verdict::Win),
            (_, -1) => Some(Verdict::Loss),
            (0, 0) => Some(Verdict::Draw),
            _ => None,
        }
    }

    pub fn score(self) -> Option<Score> {
        let worth = self.exact()?;
        let distance = (worth != 0).then(|| (WIN - worth.abs()) as u32);
        Some(Score { value: self.verdict()?, distance })
    }

    /// The least distance that a win for either player could still have. `None` for a draw.
    pub fn least_distance(self) -> Option<u32> {
        let nearest = self.high.max(-self.low);
        (nearest > 0).then(|| (WIN - nearest) as u32)
    }
}

pub fn worth_of(verdict: Verdict) -> i32 {
    match verdict {
        Verdict::Win => WIN,
        Verdict::Draw => 0,
        Verdict::Loss => -WIN,
    }
}

/// Within how many moves the win or the loss must come that a goal asks about.
#[inline(always)]
pub fn horizon(goal: i32) -> i32 {
    if goal > 0 { WIN - goal } else { WIN + goal - 1 }
}

impl Scale {
    /// The worth of a move, from that of the position after it. It holds for bounds too.
    #[inline(always)]
    pub fn before(self, worth: i32, edge: Edge) -> i32 {
        let own = if edge.again { worth } else { -worth };
        match self {
            Scale::Verdicts => own - own.signum(),
            Scale::Points => own + edge.points,
        }
    }

    /// The worth of the position after a move, from that of the move.
    pub fn after(self, worth: i32, edge: Edge) -> i32 {
        self.goal_after(worth, edge) - i32::from(!edge.again)
    }

    /// The question about the position after a move that settles whether the move reaches `goal`.
    #[inline(always)]
    pub fn goal_after(self, goal: i32, edge: Edge) -> i32 {
        let own = match self {
            Scale::Verdicts => goal + i32::from(goal > 1) - i32::from(goal < 0),
            Scale::Points => goal - edge.points,
        };
        if edge.again { own } else { 1 - own }
    }
}
