//! The rules read with interval arithmetic, and nothing cleverer: the diagram must be able to drop
//! whatever the planner has ignored.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::limit::{Condition, Limit};
use crate::problem::{
    Bounds, Formula, FormulaNode, INFINITY, Int, Origin, SiteProblem, TallyId, Values,
};

/// One of the independent conditions that the rules have come apart into.
#[derive(Clone, Debug)]
pub(super) struct Demand {
    /// Indices into the live tallies.
    pub tallies: Vec<usize>,
    /// It only puts limits on one tally.
    pub is_linear: bool,
    pub is_implied: bool,
}

/// A tally that some rule in doubt still reads.
#[derive(Clone, Debug)]
pub(super) struct LiveTally {
    pub id: TallyId,
    /// How far it can rise before the rules no longer care how far.
    pub reach: Int,
    /// The most that its positive weights on undecided sites may add up to.
    pub headroom: Option<Int>,
}

pub(super) struct RuleScan<'a> {
    problem: &'a SiteProblem,
    values: &'a [Values],
    bounds: FxHashMap<Formula, Bounds>,
}

impl<'a> RuleScan<'a> {
    pub fn new(problem: &'a SiteProblem, values: &'a [Values]) -> Self {
        Self { problem, values, bounds: FxHashMap::default() }
    }

    fn bounds(&mut self, formula: Formula) -> Bounds {
        if let Some(&bounds) = self.bounds.get(&formula) {
            return bounds;
        }
        let node = &self.problem.formulas[formula];
        let bounds = if let FormulaNode::Tally(tally) = node {
            Bounds::of_tally(&self.problem.tallies, *tally, |site| Some(&self.values[site]))
        } else {
            let mut parts = smallvec::SmallVec::<[Bounds; 4]>::new();
            for part in node.parts() {
                parts.push(self.bounds(part));
                if parts[parts.len() - 1].settles(node) {
                    break;
                }
            }
            Bounds::of(node, &parts)
        };
        self.bounds.insert(formula, bounds);
        bounds
    }

    /// The parts of an unsettled formula that can still change it.
    fn open_parts(&mut self, formula: Formula) -> Vec<Formula> {
        let mut parts: Vec<_> = self.problem.formulas[formula].parts().collect();
        if let FormulaNode::If([condition, then, otherwise]) = self.problem.formulas[formula]
            && let Some(value) = self.bounds(condition).value()
        {
            parts = vec![if value == 0 { otherwise } else { then }];
        }
        parts.retain(|&part| self.bounds(part).value().is_none());
        parts
    }

    /// `None` if a rule is settled against us.
    pub fn open_conditions(&mut self) -> Option<Vec<Condition>> {
        let mut conditions = Vec::new();
        let mut seen = FxHashSet::default();
        for rule in &self.problem.rules {
            match self.bounds(rule.formula).value() {
                Some(0) => return None,
                Some(_) => continue,
                None => {}
            }
            let mut pending = vec![(rule.formula, true)];
            while let Some((formula, holds)) = pending.pop() {
                if !seen.insert((formula, holds)) {
                    continue;
                }
                let parts = self.open_parts(formula);
                match (&self.problem.formulas[formula], holds, parts.len()) {
                    (FormulaNode::Not(_), ..) => pending.push((parts[0], !holds)),
                    (FormulaNode::All(_), true, _)
                    | (FormulaNode::Any(_), false, _)
                    | (FormulaNode::All(_) | FormulaNode::Any(_), _, 1) => {
                        pending.extend(parts.into_iter().map(|part| (part, holds)));
                    }
                    (&FormulaNode::If([condition, ..]), _, 1) if parts[0] != condition => {
                        pending.push((parts[0], holds));
                    }
                    _ => conditions.push(Condition {
                        formula,
                        holds,
                        is_implied: rule.origin == Origin::Implied,
                    }),
                }
            }
        }
        Some(conditions)
    }

    pub fn demands(
        &mut self,
        conditions: &[Condition],
        known: &FixedBitSet,
    ) -> (Vec<Demand>, Vec<LiveTally>) {
        let mut live = std::collections::BTreeMap::<TallyId, LiveTally>::new();
        let mut reads = Vec::new();
        for condition in conditions {
            let mut tallies = Vec::new();
            let mut seen = FxHashSet::default();
            let mut pending = vec![condition.formula];
            while let Some(parent) = pending.pop() {
                for part in self.open_parts(parent) {
                    if let FormulaNode::Tally(id) = self.problem.formulas[part] {
                        let reach = self.reach(parent, part);
                        let tally =
                            live.entry(id).or_insert(LiveTally { id, reach, headroom: None });
                        tally.reach = tally.reach.max(reach);
                        tallies.push(id);
                    } else if seen.insert(part) {
                        pending.push(part);
                    }
                }
            }
            let limit = condition.limit(self.problem);
            if let Some(Limit { tally, range: (_, high), inside: true }) = limit
                && let Some(live) = live.get_mut(&tally).filter(|_| high < INFINITY)
            {
                let headroom = high.saturating_sub(self.floor(tally, known));
                live.headroom = Some(live.headroom.map_or(headroom, |old| old.min(headroom)));
            }
            reads.push((tallies, limit.is_some(), condition.is_implied));
        }
        let live: Vec<_> = live.into_values().collect();
        let demands = reads.into_iter().map(|(ids, is_linear, is_implied)| {
            let mut tallies: Vec<_> =
                ids.iter().map(|&id| live.partition_point(|t| t.id < id)).collect();
            tallies.sort_unstable();
            tallies.dedup();
            Demand { tallies, is_linear, is_implied }
        });
        (demands.collect(), live)
    }

    fn reach(&mut self, parent: Formula, tally: Formula) -> Int {
        let bounds = self.bounds(tally);
        let last_of_interest = match self.problem.formulas[parent] {
            FormulaNode::Within(_, low, high) if high >= bounds.high => low,
            FormulaNode::Within(_, _, high) => high.max(bounds.low + 1),
            _ => bounds.high,
        };
        last_of_interest.saturating_sub(bounds.low)
    }

    /// The least that a tally can be without its positive weights on undecided sites.
    fn floor(&self, tally: TallyId, known: &FixedBitSet) -> Int {
        let least = self.problem.tallies.parts(tally).map(|(site, weights)| {
            let least = self.values[site].iter().map(|&value| weights[value as usize]).min();
            least.map_or(0, |least| if known[site] { least } else { least.min(0) })
        });
        least.fold(0, Int::saturating_add)
    }
}
