//! Decides whether a branch should fork: on a var that switches rules, or on the cell of a single
//! piece that rules hang on, such as a king that may not be in check.

use super::Strategy;
use super::deductions::Deductions;
use super::route::{Route, RouteChooser};
use super::site_classes::SiteClasses;
use crate::plan::Question;
use crate::problem::{SiteKind, SiteProblem};
use crate::{Budget, Result};

pub(super) const MOST_VAR_BRANCHES: usize = 64;
pub(super) const MOST_BRANCHES: usize = 1 << 14;
const MOST_GATE_VALUES: usize = 16;
/// A route below this cost is not worth a fork.
const AFFORDABLE: u128 = 1 << 16;
/// What planning and starting a branch costs, in edges.
const BRANCH_COST: u128 = 1 << 10;
/// Where most of the rules outlive a fork, its branches repeat one another's work, and a smaller
/// gain than this is noise in the guess.
const MARGIN: u128 = 64;
const MOST_PIECES_TRIED: usize = 6;

pub(super) enum Choice {
    Fork(Question),
    Route(Route),
}

pub(super) struct ForkChooser<'a> {
    pub problem: &'a SiteProblem,
    pub strategy: Strategy,
    pub budget: &'a Budget,
}

impl ForkChooser<'_> {
    /// `branches` is the product of the numbers of answers at the forks on the way here.
    pub fn choose(&self, deductions: &Deductions, branches: usize) -> Result<Choice> {
        // A frontier rule would do its work again on every branch.
        if !self.problem.frontier_rules.is_empty() {
            let router =
                RouteChooser { problem: self.problem, deductions, decided: &deductions.known };
            return Ok(Choice::Route(router.choose(self.strategy)));
        }
        let is_gate = |&site: &usize| {
            let values = deductions.values[site].len();
            (2..=MOST_GATE_VALUES).contains(&values)
                && branches * values <= MOST_VAR_BRANCHES
                && deductions.is_gate(self.problem, site)
        };
        match self.problem.spots(SiteKind::Var).find(is_gate) {
            Some(site) if self.strategy != Strategy::Sites => {
                Ok(Choice::Fork(Question::Value(site)))
            }
            _ => Ok(self.weigh(deductions, branches)?.0),
        }
    }

    fn weigh(&self, deductions: &Deductions, branches: usize) -> Result<(Choice, u128)> {
        let router = RouteChooser { problem: self.problem, deductions, decided: &deductions.known };
        let route = router.choose(self.strategy);
        let is_forced = self.strategy == Strategy::Locate;
        let may_fork = matches!(self.strategy, Strategy::Best | Strategy::GoodEnough(_));
        if (is_forced || (may_fork && route.cost > AFFORDABLE.max(self.strategy.cheap())))
            && let Some((question, answers, typical)) = self.best_piece(deductions, branches)?
        {
            let each = self.weigh(&typical, branches * answers)?.1.saturating_add(BRANCH_COST);
            let cost = each.saturating_mul(answers as u128);
            let is_decisive = 2 * typical.tallies.len() <= deductions.tallies.len();
            let margin = if is_decisive { 1 } else { MARGIN };
            if is_forced || cost.saturating_mul(margin) < route.cost {
                return Ok((Choice::Fork(question), cost));
            }
        }
        let cost = route.cost;
        Ok((Choice::Route(route), cost))
    }

    /// The piece whose place settles the most tallies, how many places it has, and what is known
    /// on a typical one of them.
    fn best_piece(
        &self,
        deductions: &Deductions,
        branches: usize,
    ) -> Result<Option<(Question, usize, Deductions)>> {
        let mut best: Option<(Question, usize, Deductions)> = None;
        let singles = singles(self.problem, deductions).into_iter();
        let wanted = singles
            .filter(|&(_, rules_hang_on_it)| rules_hang_on_it || self.strategy == Strategy::Locate);
        for (question, _) in wanted.take(MOST_PIECES_TRIED) {
            let answers = question.answers(deductions);
            if branches * answers.len() > MOST_BRANCHES {
                continue;
            }
            // A little past the middle, which on a board with even sides is not an edge.
            let typical = answers.len() / 2 + answers.len().isqrt() / 2;
            for &answer in answers.iter().cycle().skip(typical).take(answers.len()) {
                let Some(learnt) = deductions.learn(self.problem, question, answer, self.budget)?
                else {
                    continue;
                };
                if best.as_ref().is_none_or(|best| learnt.tallies.len() < best.2.tallies.len()) {
                    best = Some((question, answers.len(), learnt));
                }
                break;
            }
        }
        Ok(best)
    }
}

/// The pieces that stand on at most one place, and whether rules hang on each.
pub(super) fn singles(problem: &SiteProblem, deductions: &Deductions) -> Vec<(Question, bool)> {
    let classes = SiteClasses::new(problem, deductions, &deductions.known);
    let singles = classes.by_piece().filter_map(|regions| {
        let (kind, value) = regions[0].piece;
        let sites = problem.spots(kind);
        let question = Question::Place { value, first: sites.start, end: sites.end };
        deductions.is_single(problem, sites, value).then(|| (question, classes.hangs_on(regions)))
    });
    singles.collect()
}
