//! A problem without what its sites' values already settle.

use super::residual::{Change, Residuals};
use super::simplifier::Simplifier;
use crate::problem::formula::{FALSE, Formula, FormulaNode};
use crate::problem::{Requirement, SiteProblem};

/// It has a rule for each condition, so `not any` reads as `all` does. `None` if a rule is broken.
pub(crate) fn simplified(problem: SiteProblem) -> Option<SiteProblem> {
    let (mut residuals, mut rules) = (Residuals::new(&problem), Vec::new());
    residuals.open_all();

    for &Requirement { formula, origin } in &problem.rules {
        let (left, mut parts) = (residuals.after(Change::Review, 0, formula).0, Vec::new());
        residuals.formulas.conjuncts(left, &mut parts);
        let formulas = &mut residuals.formulas;
        rules.extend(
            parts
                .into_iter()
                .map(|part| Requirement { formula: as_choice(formulas, part), origin }),
        );
    }
    let formulas = residuals.formulas.0;
    rules.iter().all(|rule| rule.formula != FALSE).then(|| SiteProblem {
        formulas,
        rules,
        ..problem
    })
}

/// "Not all" as "some not".
fn as_choice(formulas: &mut Simplifier, condition: Formula) -> Formula {
    let FormulaNode::Not(inner) = formulas[condition] else { return condition };
    let FormulaNode::All(parts) = formulas[inner].clone() else { return condition };
    let parts = Vec::from_iter(parts.iter().map(|&part| formulas.not(part)));
    formulas.any(&parts)
}
