//! Says whether a change can alter a formula at all, so that most residuals are passed over.

use super::residual::{Change, Parts, Residuals};
use crate::problem::{Formula, FormulaNode};

impl Residuals<'_> {
    pub fn touches(&mut self, change: Change, formula: Formula) -> bool {
        match (change, &self.formulas[formula]) {
            (Change::Known(_) | Change::Review, _) => return true,
            (Change::Site(site), &FormulaNode::Tally(tally)) => {
                return self.problem.tallies.weights(tally, site).is_some();
            }
            (Change::Site(site), FormulaNode::Frontier(state)) => {
                return self.frontier_rules.reads(self.problem, state, site);
            }
            (Change::Pool(pool), &FormulaNode::Tally(tally)) => return pool.weight(tally) != 0,
            (_, &FormulaNode::Within(operand, ..)) => return self.touches(change, operand),
            _ => {}
        }
        if let Change::Site(site) = change
            && self.sites_read(formula) >> (site % 128) & 1 == 0
        {
            return false;
        }
        if let Some(&touched) = self.touched.get(&formula) {
            return touched;
        }
        let parts: Parts<Formula> = self.formulas[formula].parts().collect();
        let touched = parts.into_iter().any(|part| self.touches(change, part));
        self.touched.insert(formula, touched);
        touched
    }

    fn sites_read(&mut self, formula: Formula) -> u128 {
        while self.sites_read.len() <= formula.index() {
            let node = &self.formulas[Formula(self.sites_read.len() as u32)];
            self.sites_read.push(match *node {
                FormulaNode::Tally(tally) => {
                    self.problem.tallies.parts(tally).fold(0, |all, p| all | 1 << (p.0 % 128))
                }
                FormulaNode::Frontier(_) => u128::MAX,
                _ => node.parts().fold(0, |all, part| all | self.sites_read[part.index()]),
            });
        }
        self.sites_read[formula.index()]
    }
}
