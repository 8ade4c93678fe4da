//! The value of a position as it is kept, and as users see it.

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::numbers::{Bounds, Mean};
use crate::model::game::{GameRules, Objective};
use crate::score::Verdict;

/// What best play is worth to the player to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expectation {
    /// The chance to win, the points still to come, or the least mean cost. That cost is infinite if
    /// no way to play is sure to win.
    pub expected: f64,
    /// A proven bound: the true value is at most this far from `expected`.
    pub error: f64,
    /// The true value, if it was asked for and is finite.
    pub exact: Option<BigRational>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub bounds: Bounds,
    pub exact: Option<BigRational>,
}

/// What the players of a game strive for.
#[derive(Clone, Copy)]
pub struct Goal {
    pub objective: Objective,
    pub has_opponent: bool,
    pub has_chance: bool,
}

impl Goal {
    pub fn of(rules: &GameRules) -> Goal {
        let (objective, has_chance) = (rules.objective, rules.has_chance);
        Goal { objective, has_opponent: rules.sides.len() > 1, has_chance }
    }

    /// The value of a game that is over, other than one of points. `None` is hopeless.
    pub fn of_verdict(self, verdict: Verdict) -> Option<i128> {
        match (self.objective, verdict) {
            (Objective::Cost, _) => (verdict == Verdict::Win).then_some(0),
            (_, Verdict::Win) => Some(1),
            (_, Verdict::Loss) if self.has_opponent => Some(-1),
            _ => Some(0),
        }
    }

    pub fn expectation(self, value: &Value) -> Expectation {
        if value.bounds.is_hopeless() {
            return Expectation { expected: f64::INFINITY, error: 0.0, exact: None };
        }
        let is_lead = self.objective == Objective::Win && self.has_opponent;
        let exact = value.exact.as_ref().map(|exact| match self.objective {
            Objective::Cost => -exact,
            _ if is_lead => (exact + BigRational::one()) / BigRational::from_integer(2.into()),
            _ => exact.clone(),
        });
        let bounds = match (&exact, self.objective) {
            (Some(exact), _) => Bounds::around(exact),
            (_, Objective::Cost) => value.bounds.negated_unless(false),
            (_, Objective::Points) => value.bounds,
            (_, Objective::Win) => {
                let Bounds { low, high } = value.bounds.plus(is_lead.into());
                let whole = if is_lead { 2.0 } else { 1.0 };
                Bounds { low: low / whole, high: high / whole }
                    .within(Bounds { low: 0.0, high: 1.0 })
            }
        };
        let nearest = exact.as_ref().and_then(num_traits::ToPrimitive::to_f64);
        // Adding 0 takes the sign off a zero.
        let expected = nearest.unwrap_or(bounds.low.midpoint(bounds.high)) + 0.0;
        let error = (expected - bounds.low).max(bounds.high - expected);
        Expectation { expected, error: if error > 0.0 { error.next_up() } else { 0.0 }, exact }
    }
}

impl Value {
    pub const HOPELESS: Value = Value { bounds: Bounds::HOPELESS, exact: None };

    pub fn exactly(exact: BigRational) -> Value {
        Value { bounds: Bounds::around(&exact), exact: Some(exact) }
    }

    /// The worth of a move, from the chance, the points, `again` and the value of each outcome.
    pub fn of_move(outcomes: &[(BigRational, i64, bool, Value)]) -> Value {
        if outcomes.iter().any(|(.., value)| value.bounds.is_hopeless()) {
            return Value::HOPELESS;
        }
        let exact =
            outcomes.iter().try_fold(BigRational::zero(), |sum, (chance, points, again, value)| {
                let later = value.exact.as_ref().map(|it| if *again { it.clone() } else { -it })?;
                Some(sum + chance * (later + BigRational::from_integer((*points).into())))
            });
        let terms = outcomes.iter().map(|(chance, points, again, value)| {
            let chance = num_traits::ToPrimitive::to_f64(chance).unwrap_or(0.0);
            (chance, *points, value.bounds.negated_unless(*again))
        });
        exact.map_or_else(|| Value { bounds: mean(terms), exact: None }, Value::exactly)
    }

    /// Whether it is surely worse than another.
    pub fn is_below(&self, other: &Value) -> bool {
        match (&self.exact, &other.exact) {
            (Some(own), Some(other)) => own < other,
            _ => self.bounds.high < other.bounds.low,
        }
    }

    /// A total order, by the best guess of each.
    pub fn compare(&self, other: &Value) -> std::cmp::Ordering {
        let middle = |value: &Value| value.bounds.low + value.bounds.high + 0.0;
        match (&self.exact, &other.exact) {
            (Some(own), Some(other)) => own.cmp(other),
            _ => middle(self).total_cmp(&middle(other)),
        }
    }
}

/// The mean of points plus values, each with its chance. Where all are alike, nothing is rounded.
#[inline(always)]
pub fn mean(terms: impl Iterator<Item = (f64, i64, Bounds)> + Clone) -> Bounds {
    let mut rest = terms.clone().map(|(_, points, value)| (points, value));
    let Some(first) = rest.next() else { return Bounds::HOPELESS };
    if rest.all(|term| term == first) {
        return first.1.plus(first.0);
    }
    let (mut mean, mut is_hopeless) = (Mean::default(), false);
    for (chance, points, value) in terms {
        mean.add_with_points(chance, points, value);
        is_hopeless |= value.is_hopeless();
    }
    if is_hopeless { Bounds::HOPELESS } else { mean.bounds() }
}
