//! Finds, on all threads, the outcomes that need no new formula.
//!
//! Only one thread may make formulas. But a frontier rule meets the same memories at stage after
//! stage, so most of its outcomes only have to be looked up, and that is mostly waiting for memory.

use super::choices::{Choices, seen};
use super::frontier::{FrontierGain, FrontierRules, SiteChange};
use super::residual::Change;
use super::transition::Transitions;
use crate::base::parallel;
use crate::model::words::ones;
use crate::problem::{FALSE, Formula, FormulaNode, FrontierState, TRUE};

/// Some residuals, each with a bit for each label of the step that it is wanted for.
pub type Wanted = [(Formula, u128)];

/// The fewest residuals that a thread takes at a time.
const SHARE: usize = 256;

impl Transitions<'_> {
    /// For each wanted label of each residual in turn, all that is left of it, if that is known.
    /// A residual that the step does not touch has `None`.
    pub fn foresee(
        &mut self,
        choices: &Choices,
        wanted: &Wanted,
        threads: usize,
    ) -> Vec<Option<Formula>> {
        let Change::Site(site) = choices.change else { return Vec::new() };
        if self.residuals.problem.frontier_rules.is_empty() {
            return Vec::new();
        }
        self.recurring.expect(&self.residuals, choices.change, wanted.len());
        let (problem, formulas) = (self.residuals.problem, &*self.residuals.formulas);
        let change =
            SiteChange { site: Some(site), known: None, undecided: &self.residuals.undecided };
        // This is for a frontier rule that is itself the condition.
        let look_up = |rules: &mut FrontierRules, residual: Formula, label: u32| {
            let FormulaNode::Frontier(state @ FrontierState { most: 1, .. }) = &formulas[residual]
            else {
                return None;
            };
            match rules
                .reads(problem, state, site)
                .then(|| rules.advance(problem, state, change, label))?
            {
                FrontierGain::FAILED => Some(FALSE),
                FrontierGain::HOLDS => Some(TRUE),
                FrontierGain::OPEN => {
                    let state = FrontierState { memory: rules.memory[..].into(), ..*state };
                    formulas.find(&FormulaNode::Frontier(state))
                }
                _ => None,
            }
        };
        let (recurring, labels) = (&self.recurring, &choices.labels);
        let size = SHARE.max(wanted.len().div_ceil(4 * threads));
        let mut found = vec![Vec::new(); wanted.len().div_ceil(size)];
        parallel::for_each(wanted.chunks(size).zip(&mut found), threads, |(wanted, found)| {
            let (mut rules, mut own) = (FrontierRules::default(), Vec::new());
            for &(residual, wanted) in wanted {
                own.extend(ones(wanted).map(|nth| seen(labels[nth])).map(|label| {
                    recurring
                        .find((residual, label))
                        .or_else(|| look_up(&mut rules, residual, label))
                }));
            }
            *found = own;
        });
        found.concat()
    }
}
