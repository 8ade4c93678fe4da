//! Rules that are read in the light of a limit.
//!
//! With two cards left to deal, a suit that has one cannot become a flush, and states that differ
//! only in that suit are alike. Intervals alone do not see this. So a rule with many thresholds is
//! rewritten as `rule if limit else 0`, and its tallies are bounded by what the limit has left.

use crate::problem::{Formula, Formulas, INFINITY, Int, TallyId};

/// A limit that is more than this many times a threshold seldom puts it out of reach.
const MOST_SLACK: Int = 4;
/// With fewer thresholds, a rule has too few residuals for it to pay.
pub(super) const FEWEST_THRESHOLDS: usize = 3;

/// A condition that allows a tally at most `room`.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub condition: Formula,
    pub tally: TallyId,
    pub room: Int,
}

/// The most that one tally can gain for what another does.
#[derive(Clone, Copy)]
pub struct Rate {
    gain: Int,
    cost: Int,
}

impl Capacity {
    pub fn of(formulas: &Formulas, condition: Formula) -> Option<Self> {
        let (tally, _, room) = formulas.limit(condition)?;
        (room < INFINITY).then_some(Self { condition, tally, room })
    }

    pub fn all_among(formulas: &Formulas, rules: &[Formula]) -> Vec<Self> {
        let capacities = rules.iter().filter_map(|&rule| Self::of(formulas, rule));
        capacities.filter(|capacity| capacity.room > 1).collect()
    }

    /// Whether a tally with this rate may soon be unable to reach `threshold`.
    pub fn is_tight(self, rate: Rate, threshold: Int) -> bool {
        rate.most_for(self.room) <= threshold.saturating_mul(MOST_SLACK)
    }
}

impl Rate {
    /// From what each open choice adds to the two tallies. `None` if the first can gain for nothing.
    pub fn of(mut choices: impl Iterator<Item = (Int, Int)>) -> Option<Self> {
        choices.try_fold(Rate { gain: 0, cost: 1 }, |best, (gain, cost)| match gain {
            ..=0 => Some(best),
            _ if cost <= 0 => None,
            _ if gain.checked_mul(best.cost)? > best.gain.checked_mul(cost)? => {
                Some(Rate { gain, cost })
            }
            _ => Some(best),
        })
    }

    pub fn most_for(self, room: Int) -> Int {
        room.checked_mul(self.gain).map_or(Int::MAX, |gain| gain / self.cost)
    }
}

/// The tallies that a formula compares with a number above 1, each with that number.
pub(super) fn thresholds_in(formulas: &Formulas, formula: Formula) -> Vec<(TallyId, Int)> {
    let reached = formulas.reach(&[formula], |part| formulas.limit(part).is_none());
    let limits = reached.into_iter().filter_map(|part| formulas.limit(part));
    let all =
        limits.map(|(tally, low, high)| (tally, if low > -INFINITY { low } else { high + 1 }));
    all.filter(|&(_, threshold)| threshold > 1).collect()
}
