//! What is to be proven of a position, and which question to ask next.

use super::scale::{Bounds, MOST_PLIES, Scale, WIN, horizon};

/// Within so few moves, deepening alone is the quickest way.
const SHORT: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    /// Only a win or a loss within so many moves is wanted.
    pub depth: Option<u32>,
    pub needs_distance: bool,
    /// Only whether the position is worth this is wanted.
    pub goal: Option<i32>,
}

/// Two ways to ask, which take turns since either may be the much quicker one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// Iterative deepening, which finds a short win at once, and works with cycles.
    Deepening,
    /// Straight to the end of the game, and then for the distance by bisection.
    Unlimited,
}

impl Aim {
    pub fn reaching(goal: i32) -> Self {
        Self { depth: None, needs_distance: true, goal: Some(goal) }
    }

    pub fn is_met(self, scale: Scale, bounds: Bounds) -> bool {
        if let Some(goal) = self.goal {
            return bounds.answer(goal).is_some();
        }
        if bounds.exact().is_some() || scale == Scale::Points {
            return bounds.exact().is_some();
        }
        let is_beyond = self.depth.is_some_and(|depth| bounds.least_distance() > Some(depth));
        is_beyond || !self.needs_distance && self.verdict(bounds).is_some()
    }

    /// The verdict, if it is proven and within the depth. Draws have no distance, so they are not.
    pub fn verdict(self, bounds: Bounds) -> Option<crate::score::Verdict> {
        let farthest = WIN - bounds.low.max(-bounds.high).max(0);
        let is_within = |depth: u32| farthest < WIN && farthest as u32 <= depth;
        bounds.verdict().filter(|_| self.depth.is_none_or(is_within))
    }

    /// Whether nothing but deepening is worth trying.
    pub fn is_short(self, scale: Scale) -> bool {
        let depth = self.goal.map(|goal| horizon(goal) as u32).or(self.depth);
        scale == Scale::Verdicts && depth.is_some_and(|depth| depth <= SHORT)
    }

    /// `None` if the aim is met, or the lane can do no more for it.
    pub fn next_goal(self, lane: Lane, scale: Scale, bounds: Bounds) -> Option<i32> {
        let Bounds { low, high } = bounds;
        match (lane, scale) {
            _ if self.is_met(scale, bounds) => None,
            (Lane::Deepening, Scale::Points) => None,
            (Lane::Deepening, Scale::Verdicts) => {
                let asks_of_win = self.goal.map_or(high > 0 && high >= -low, |goal| goal > 0);
                Some(if asks_of_win { high } else { low + 1 })
                    .filter(|&it| horizon(it) < MOST_PLIES as i32)
            }
            (Lane::Unlimited, _) if self.is_short(scale) => None,
            (Lane::Unlimited, _) if self.goal.is_some() => self.goal,
            // As in MTD(f), each question goes just past the last bound, which was near the truth.
            (Lane::Unlimited, Scale::Points) if low == -WIN => Some(high.min(0)),
            (Lane::Unlimited, Scale::Points) if high == WIN => Some(low + 1),
            (Lane::Unlimited, Scale::Verdicts) if low <= 0 && high >= 0 => {
                Some(i32::from(high > 0))
            }
            (Lane::Unlimited, _) => Some(low + (high - low + 1) / 2),
        }
    }
}
