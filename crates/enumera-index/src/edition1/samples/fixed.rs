//! The positions that one member of the group fixes, as a problem of their own.
//!
//! Such a position is settled by the first site of each cycle, so each cycle becomes one site
//! that weighs as much as all of its own. Cycles that are alike then form pools as cells do.

use super::fixed_frontier::on_cycles;
use crate::edition1::input::Input;
use crate::edition1::lowering::lower;
use crate::problem::{
    Action, Encoding, Formula, FormulaNode, Requirement, Site, SiteProblem, TallyDraft,
};
use crate::{Budget, Result};

/// How a whole position follows from the values of its cycles.
#[derive(Default)]
pub struct Fixed {
    /// For each site, its cycle, and its value for each value of the cycle's first site.
    followers: Vec<(usize, Vec<u32>)>,
    /// Or else the sites of the problem, where those are its own.
    anchored: Option<Encoding>,
}

impl Fixed {
    /// `whole` is the problem of `input` that the group acts on.
    pub fn new(
        input: &Input,
        whole: &SiteProblem,
        action: &Action,
        member: u32,
        budget: &Budget,
    ) -> Result<(Self, SiteProblem)> {
        // The identity fixes every position, and shapes have far fewer states at their anchors.
        if member == 0 && input.schema.has_shapes() {
            let encoding = input.encoding();
            let problem = lower(input, &encoding, budget)?;
            return Ok((Self { anchored: Some(encoding), ..Self::default() }, problem));
        }
        let mut followers = vec![(usize::MAX, Vec::new()); whole.sites.len()];
        let mut problem = SiteProblem::default();
        for (first, site) in whole.sites.iter().enumerate() {
            let (mut at, mut values) = (first, Vec::from_iter(0..site.size as u32));
            while followers[at].0 == usize::MAX {
                let next = values.iter().map(|&value| action.renamed(member, at, value)).collect();
                followers[at] = (problem.sites.len(), std::mem::replace(&mut values, next));
                at = action.target(member, at);
            }
            if followers[first].0 == problem.sites.len() {
                let returns =
                    site.values.iter().copied().filter(|&value| values[value as usize] == value);
                problem.sites.push(Site { values: returns.collect(), ..site.clone() });
            }
        }
        let fixed = Self { followers, anchored: None };
        let mut rewritten = vec![None; whole.formulas.len()];
        for &rule in &whole.rules {
            let formula =
                fixed.rewrite(whole, rule.formula, &mut problem, &mut rewritten, budget)?;
            problem.rules.push(Requirement { formula, ..rule });
        }
        Ok((fixed, problem))
    }

    fn rewrite(
        &self,
        whole: &SiteProblem,
        formula: Formula,
        problem: &mut SiteProblem,
        rewritten: &mut [Option<Formula>],
        budget: &Budget,
    ) -> Result<Formula> {
        if let Some(new) = rewritten[formula.index()] {
            return Ok(new);
        }
        let node = &whole.formulas[formula];
        let new = if let FormulaNode::Tally(tally) = *node {
            budget.check(whole.bytes() + problem.bytes())?;
            let mut draft = TallyDraft::default();
            for (site, weights) in whole.tallies.parts(tally) {
                let (cycle, values) = &self.followers[site];
                draft.add(*cycle, values.iter().map(|&value| weights[value as usize]));
            }
            problem.finish(draft)
        } else if let FormulaNode::Frontier(state) = node {
            let frontier = &whole.frontier_rules[state.rule as usize];
            problem.frontier(on_cycles(frontier, &self.followers, &problem.sites))
        } else {
            let mut parts = Vec::new();
            for part in node.parts() {
                parts.push(self.rewrite(whole, part, problem, rewritten, budget)?);
            }
            problem.formulas.rebuild(node, &parts)
        };
        Ok(*rewritten[formula.index()].insert(new))
    }

    /// The values of the `whole` position's sites from those of its cycles. `row` is scratch.
    pub fn expand(&self, cycles: &[u32], whole: &Encoding, row: &mut [i64], values: &mut [u32]) {
        if let Some(own) = &self.anchored {
            own.decode(cycles, row);
            whole.encode(row, values);
        }
        for (value, (cycle, own)) in values.iter_mut().zip(&self.followers) {
            *value = own[cycles[*cycle] as usize];
        }
    }
}
