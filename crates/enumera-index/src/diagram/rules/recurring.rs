//! Remembers outcomes from one stage to a later one that does just the same to the groups.
//!
//! On a grid, a cell does to the frontier what the cell one rank before it did, and meets nearly the
//! same residuals. One look into a table then takes the place of making and sharing their formulas.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::frontier::{GroupsChange, SiteChange};
use super::residual::{Change, Residuals};
use crate::problem::{Formula, FormulaNode, Formulas};

/// A stage with fewer outcomes than this has nothing to gain.
const FEWEST_OUTCOMES: usize = 64;

#[derive(Default)]
pub(super) struct Recurring {
    /// What each label leaves of each residual that reads nothing but groups.
    known: IndexMap<GroupsChange, FxHashMap<(Formula, u32), Formula>, FxBuildHasher>,
    /// Which of those the stage at hand does, once it has asked often enough.
    current: Option<usize>,
    asked: usize,
    pub bytes: usize,
}

impl Recurring {
    /// Call before each new change.
    pub fn forget(&mut self) {
        (self.current, self.asked) = (None, 0);
    }

    /// Call before asking for this many outcomes.
    #[inline]
    pub fn expect(&mut self, residuals: &Residuals, change: Change, outcomes: usize) {
        let had_few = self.asked < FEWEST_OUTCOMES;
        self.asked += outcomes;
        if let (true, FEWEST_OUTCOMES.., Change::Site(site)) = (had_few, self.asked, change) {
            let change =
                SiteChange { site: Some(site), known: None, undecided: &residuals.undecided };
            self.current = GroupsChange::new(residuals.problem, change).map(|change| {
                let entry = self.known.entry(change);
                let number = entry.index();
                entry.or_default();
                number
            });
        }
    }

    #[inline]
    pub fn find(&self, key: (Formula, u32)) -> Option<Formula> {
        self.known[self.current?].get(&key).copied()
    }

    /// Keeps the one residual that is `left`, or that there is none, if it depends on groups alone.
    #[inline]
    pub fn note(&mut self, residuals: &Residuals, key: (Formula, u32), left: Formula) {
        let Some(current) = self.current else { return };
        let rule = only_rule(&residuals.formulas, key.0);
        if rule.is_some_and(|rule| residuals.problem.frontier_rules[rule].counts_groups()) {
            let table = &mut self.known[current];
            self.bytes -= 15 * table.capacity();
            table.insert(key, left);
            self.bytes += 15 * table.capacity();
        }
    }
}

/// The frontier rule, if the formula only bounds one.
fn only_rule(formulas: &Formulas, formula: Formula) -> Option<usize> {
    match formulas[formula] {
        FormulaNode::Frontier(ref state) => Some(state.rule as usize),
        FormulaNode::Within(operand, ..) | FormulaNode::Not(operand) => {
            only_rule(formulas, operand)
        }
        _ => None,
    }
}
