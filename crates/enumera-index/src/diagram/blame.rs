//! Names the rule that grew the states, when a limit is reached.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::rules::Transitions;
use crate::model::definition::RuleOrigin;
use crate::plan::{Planner, Stage};
use crate::problem::{FormulaNode, Origin, SiteProblem};
use crate::{Definition, Error, ErrorKind};

const STATES_SAMPLED: usize = 256;

/// The culprit is the rule with the most different residuals, weighed by how many tallies it has:
/// a rule that tells all cells apart does its harm by ruling out pools, even once it is settled.
pub(super) fn blame(
    error: Error,
    stage: &Stage,
    states: impl FnOnce(usize) -> Vec<Vec<u32>>,
    rules: &Transitions,
    planner: &dyn Planner,
    definition: &Definition,
) -> Error {
    if error.kind() != ErrorKind::Limit {
        return error;
    }
    // Classes are counted before they are indexed, so the rules alone have been seen to fit.
    if planner.is_of_classes() {
        return error.continued(" while telling the classes apart");
    }
    let problem = planner.plan().problem;
    let header = if let Stage::Route(here) = stage { here.pools.len() } else { 0 };
    let mut variety = vec![FxHashSet::default(); problem.rules.len()];
    for state in states(STATES_SAMPLED) {
        let mut parts = BTreeMap::<usize, Vec<_>>::new();
        if let Some((&bundle, rest)) = state.split_first() {
            for residual in rules.residuals_of(bundle, &rest[header..]) {
                if let Some(constraint) = rules.constraint_of(residual) {
                    parts.entry(constraint).or_default().push(residual);
                }
            }
        }
        parts.into_iter().for_each(|(constraint, parts)| _ = variety[constraint].insert(parts));
    }
    blame_widest(
        error,
        variety.iter().map(FxHashSet::len).enumerate().collect(),
        problem,
        definition,
    )
}

/// The same, given some constraints, each with how many different residuals it has.
pub(super) fn blame_widest(
    error: Error,
    widths: Vec<(usize, usize)>,
    problem: &SiteProblem,
    definition: &Definition,
) -> Error {
    if error.kind() != ErrorKind::Limit {
        return error;
    }
    let mut most = BTreeMap::<usize, usize>::new();
    for (constraint, width) in widths {
        most.entry(constraint).and_modify(|most| *most = width.max(*most)).or_insert(width);
    }
    let suspects = most.into_iter().filter(|(constraint, _)| {
        matches!(problem.rules[*constraint].origin, Origin::Rule(_) | Origin::Query(_))
    });
    let culprit = suspects
        .max_by_key(|(constraint, width)| (width + 1).isqrt() * tallies(problem, *constraint));
    match culprit.map(|(constraint, _)| problem.rules[constraint].origin) {
        Some(Origin::Rule(rule)) => {
            let rule = &definition.rules[rule];
            let error = error.continued(&format!("; the rule `{}` grew the states most", rule.name));
            let can_be_dropped = matches!(rule.origin, RuleOrigin::Declared | RuleOrigin::Added);
            if can_be_dropped {
                error.continued(". Raise the limit, or leave the rule out and estimate how many positions pass it")
            } else {
                error.continued(". Raise the limit, or try fewer pieces or fewer rules that tell cells apart")
            }
            .blaming(&rule.name)
        }
        Some(Origin::Query(query)) => error.continued(&format!(
            "; the expression `{}` grew the states most. Raise the limit, or count by something coarser",
            definition.queries[query].text
        )),
        _ => error.continued(". Raise the limit, or try a smaller model"),
    }
}

fn tallies(problem: &SiteProblem, constraint: usize) -> usize {
    let weight = |formula| match problem.formulas[formula] {
        FormulaNode::Tally(_) => 1,
        FormulaNode::Frontier(_) => problem.sites.len(),
        _ => 0,
    };
    problem
        .formulas
        .within_reach(&[problem.rules[constraint].formula])
        .into_iter()
        .map(weight)
        .sum()
}
