//! Simplifies a whole problem by what its sites' values already settle, for the planner of counts.

use rustc_hash::FxHashMap;

use super::residual::{Change, Residuals};
use super::simplifier::Simplifier;
use crate::problem::{
    Bounds, FALSE, Formula, FormulaNode, INFINITY, Int, Requirement, SiteProblem, TRUE,
};

/// The most formulas times values to work out for one condition.
const MOST_TRIED: Int = 256;

/// It has a rule for each condition, so `not any` reads as `all` does. `None` if a rule is broken.
pub fn simplified(problem: SiteProblem) -> Option<SiteProblem> {
    let (mut residuals, mut rules) = (Residuals::new(&problem), Vec::new());
    residuals.open_all();

    for &Requirement { formula, origin } in &problem.rules {
        let (left, mut parts) = (residuals.after(Change::Review, 0, formula).0, Vec::new());
        residuals.formulas.conjuncts(left, &mut parts);
        for part in parts {
            let formula = as_limit(&problem, &mut residuals, part)
                .unwrap_or_else(|| as_choice(&mut residuals.formulas, part));
            rules.extend((formula != TRUE).then_some(Requirement { formula, origin }));
        }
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

/// A condition on one tally, such as `n % 4 != 0`, as the range that it allows, if that has no gap.
fn as_limit(
    problem: &SiteProblem,
    residuals: &mut Residuals,
    condition: Formula,
) -> Option<Formula> {
    let formulas = &mut residuals.formulas;
    if !formulas[condition].is_condition() || formulas.limit(condition).is_some() {
        return None;
    }
    let parts = formulas.within_reach(&[condition]);
    let is_leaf = |&&part: &&Formula| {
        matches!(formulas[part], FormulaNode::Tally(_) | FormulaNode::Frontier(_))
    };
    let [&leaf] = Vec::from_iter(parts.iter().filter(is_leaf))[..] else { return None };
    let FormulaNode::Tally(tally) = formulas[leaf] else { return None };
    let Bounds { low, high } = residuals.undecided.bounds(problem, tally);
    let is_on_spots = problem.tallies.parts(tally).all(|part| problem.sites[part.0].kind.is_spot());
    if !is_on_spots || high.saturating_sub(low).saturating_mul(parts.len() as Int) > MOST_TRIED {
        return None;
    }
    let allowed = Vec::from_iter((low..=high).filter(|&value| {
        let mut known = FxHashMap::from_iter([(leaf, formulas.constant(value))]);
        for &part in parts.iter().filter(|&&part| part != leaf) {
            let node = formulas[part].clone();
            let values = Vec::from_iter(node.parts().map(|own| known[&own]));
            known.insert(part, formulas.rebuild(&node, &values));
        }
        known[&condition] == TRUE
    }));
    let (&first, &last) = (allowed.first()?, allowed.last()?);
    let ends =
        (if first == low { -INFINITY } else { first }, if last == high { INFINITY } else { last });
    (last - first + 1 == allowed.len() as Int).then(|| formulas.within(leaf, ends.0, ends.1))
}
