//! The conditions that the rules come apart into, and bounds propagation for the simplest of them:
//! a limit on one tally rules out each value that would break it whatever the other sites hold.

use crate::problem::{Bounds, Formula, INFINITY, Int, SiteKind, SiteProblem, TallyId, Values};

/// A formula that must come out as `holds`.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub formula: Formula,
    pub holds: bool,
    pub is_implied: bool,
}

/// A tally that must lie inside a range, or outside it.
pub(super) struct Limit {
    pub tally: TallyId,
    pub range: (Int, Int),
    pub inside: bool,
}

impl Condition {
    pub fn limit(&self, problem: &SiteProblem) -> Option<Limit> {
        let (tally, low, high) = problem.formulas.limit(self.formula)?;
        Some(match (self.holds, low <= -INFINITY, high >= INFINITY) {
            (false, true, _) => Limit { tally, range: (high + 1, INFINITY), inside: true },
            (false, _, true) => Limit { tally, range: (-INFINITY, low - 1), inside: true },
            _ => Limit { tally, range: (low, high), inside: self.holds },
        })
    }
}

impl Limit {
    /// Drops each value that would break the limit whatever the other sites hold.
    pub fn prune(&self, problem: &SiteProblem, values: &mut [Values]) -> bool {
        let total = Bounds::of_tally(&problem.tallies, self.tally, |site| Some(&values[site]));
        let mut changed = false;
        // Neighbouring sites are mostly alike: their weights, their values, and those that stay.
        let mut last: Option<(&[Int], Values, Option<Values>)> = None;
        for (site, weights) in problem.tallies.parts(self.tally) {
            if problem.sites[site].kind == SiteKind::Chain {
                continue;
            }
            last =
                last.filter(|l| std::ptr::eq(l.0, weights) && Values::ptr_eq(&l.1, &values[site]));
            let own = &values[site];
            let last =
                last.get_or_insert_with(|| (weights, own.clone(), self.fewer(total, weights, own)));
            if let Some(fewer) = &last.2 {
                (values[site], changed) = (fewer.clone(), true);
            }
        }
        changed
    }

    /// The values of one site that the limit allows, unless it allows all.
    fn fewer(&self, total: Bounds, weights: &[Int], values: &Values) -> Option<Values> {
        let own = Bounds::spanning(values.iter().map(|&value| weights[value as usize]));
        let others = total.plus(Bounds { low: -own.low, high: -own.high });
        let is_possible = |value: &u32| {
            let sum = others.plus(Bounds::exactly(weights[*value as usize]));
            sum.within(self.range.0, self.range.1).value() != Some((!self.inside).into())
        };
        (!values.iter().all(is_possible))
            .then(|| values.iter().copied().filter(is_possible).collect())
    }
}
