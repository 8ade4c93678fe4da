//! Simplifies residuals further than constant folding does, so that more states are equal.
//!
//! Edition 1 must not see these rewrites, as the shape of its formulas decides the plan. They may
//! improve without moving an index, as long as they settle whatever a planner's bounds do.

use std::ops::{Deref, DerefMut};

use crate::problem::{FALSE, Formula, FormulaNode, Formulas, TRUE};

/// The problem's formulas, and the residuals made of them. Its `rebuild`, `choose` and `conjuncts`
/// take the place of those of [`Formulas`].
pub struct Simplifier(pub Formulas);

impl Deref for Simplifier {
    type Target = Formulas;

    fn deref(&self) -> &Formulas {
        &self.0
    }
}

impl DerefMut for Simplifier {
    fn deref_mut(&mut self) -> &mut Formulas {
        &mut self.0
    }
}

impl Simplifier {
    /// `node` with each part replaced by the next of `parts`, and simplified again.
    pub fn rebuild(&mut self, node: &FormulaNode, parts: &[Formula]) -> Formula {
        match node {
            FormulaNode::If(_) => self.choose(parts[0], parts[1], parts[2]),
            _ => self.0.rebuild(node, parts),
        }
    }

    /// A choice between two conditions becomes "all" or "any" where one of them is settled.
    pub fn choose(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Formula {
        let is_truth = |part: Formula| part <= TRUE || self[part].is_condition();
        let is_open = condition > TRUE && then != otherwise;
        let can_join = is_open && is_truth(then) && is_truth(otherwise);
        match (then, otherwise) {
            (TRUE, _) if can_join => self.any(&[condition, otherwise]),
            (_, FALSE) if can_join => self.all(&[condition, then]),
            (FALSE, _) | (_, TRUE) if can_join => {
                let opposite = self.not(condition);
                self.choose(opposite, otherwise, then)
            }
            _ => Formulas::choose(self, condition, then, otherwise),
        }
    }

    /// `body if condition else 0`, kept in that form so that the body is read under the condition.
    pub fn provided(&mut self, condition: Formula, body: Formula) -> Formula {
        provided(self, condition, body)
    }

    /// A comparison of a choice as a choice of comparisons, most of which are then settled.
    pub fn pushed_into_branches(&mut self, comparison: Formula) -> Option<Formula> {
        let FormulaNode::Within(operand, low, high) = self[comparison] else { return None };
        let FormulaNode::If([condition, then, otherwise]) = self[operand] else { return None };
        let [then, otherwise] = [then, otherwise].map(|branch| self.within(branch, low, high));
        Some(self.choose(condition, then, otherwise))
    }

    /// Appends conditions that all hold just when `condition` does. It also takes apart what
    /// [`provided`](Self::provided) has made.
    pub fn conjuncts(&mut self, condition: Formula, out: &mut Vec<Formula>) {
        self.conjuncts_by(condition, out, |formulas, whole, pending| {
            let FormulaNode::If([condition, body, FALSE]) = formulas[whole] else {
                return formulas.split(whole, pending);
            };
            if formulas.limit(body).is_some() {
                pending.extend([condition, body]);
            } else if matches!(formulas[body], FormulaNode::All(_)) {
                let parts: Vec<_> = formulas[body].parts().collect();
                pending.extend(parts.into_iter().map(|part| provided(formulas, condition, part)));
            } else {
                return false;
            }
            true
        });
    }
}

fn provided(formulas: &mut Formulas, condition: Formula, body: Formula) -> Formula {
    if body == TRUE { condition } else { formulas.choose(condition, body, FALSE) }
}
