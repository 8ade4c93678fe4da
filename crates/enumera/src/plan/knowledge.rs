//! What the planner knows on a branch: the values still possible, and the rules still in doubt.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Question;
use crate::Result;
use crate::budget::Budget;
use crate::problem::bounds::Bounds;
use crate::problem::formula::{Formula, INFINITY, Int, Node};
use crate::problem::tally::TallyId;
use crate::problem::{Origin, Problem, SiteKind, Values};

#[derive(Clone, Debug)]
pub(crate) struct Knowledge {
    /// For each site. A plan allows no other value, so a rule that these settle needs no state.
    pub values: Vec<Values>,
    /// The sites that the forks on the way here have decided.
    pub known: FixedBitSet,
    pub(super) demands: Vec<Demand>,
    /// The tallies that the demands still read, sorted by id.
    pub(super) tallies: Vec<LiveTally>,
    /// For each site, the live tallies that it can change.
    pub(super) readers: Vec<Vec<usize>>,
}

/// One of the independent conditions that the rules have come apart into.
#[derive(Clone, Debug)]
pub(super) struct Demand {
    /// Indices into the live tallies.
    pub tallies: Vec<usize>,
    /// It only puts limits on one tally.
    pub is_linear: bool,
    pub is_implied: bool,
}

#[derive(Clone, Debug)]
pub(super) struct LiveTally {
    pub id: TallyId,
    /// How far it can rise before the rules no longer care how far.
    pub reach: Int,
    /// The most that its positive weights on undecided sites may add up to.
    pub headroom: Option<Int>,
}

impl Knowledge {
    /// `None` if the rules plainly cannot hold.
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Option<Self>> {
        let values = problem.sites.iter().map(|site| site.values.clone()).collect();
        Self::deduce(problem, values, FixedBitSet::with_capacity(problem.sites.len()), budget)
    }

    pub(super) fn learn(
        &self,
        problem: &Problem,
        question: Question,
        answer: u32,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (mut values, mut known) = (self.values.clone(), self.known.clone());
        let decided = match question {
            Question::Value(site) => Some((site, answer)),
            Question::Place { value, first, end } => {
                let site = answer.checked_sub(1).map(|offset| first + offset as usize);
                let mut last: Option<(Values, Values)> = None;
                for other in (first..end).filter(|&other| Some(other) != site) {
                    if last.as_ref().is_none_or(|(old, _)| *old != values[other]) {
                        let rest = values[other].iter().copied().filter(|&v| v != value).collect();
                        last = Some((values[other].clone(), rest));
                    }
                    values[other] =
                        last.as_ref().map_or_else(Values::default, |last| last.1.clone());
                }
                site.map(|site| (site, value))
            }
        };
        if let Some((site, value)) = decided {
            values[site] = values[site].iter().copied().filter(|&other| other == value).collect();
            known.insert(site);
        }
        Self::deduce(problem, values, known, budget)
    }

    fn deduce(
        problem: &Problem,
        mut values: Vec<Values>,
        known: FixedBitSet,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        loop {
            budget.check(problem.bytes())?;
            if values.iter().any(|values| values.is_empty()) {
                return Ok(None);
            }
            let mut reading = Reading { problem, values: &values, bounds: FxHashMap::default() };
            let Some(conditions) = reading.open_conditions() else { return Ok(None) };
            let mut narrowed = values.clone();
            let mut changed = false;
            for limit in conditions.iter().filter_map(|condition| condition.limit(problem)) {
                changed |= limit.prune(problem, &mut narrowed);
            }
            if !changed {
                let (demands, tallies) = reading.demands(&conditions, &known);
                let mut readers = vec![Vec::new(); values.len()];
                for (index, tally) in tallies.iter().enumerate() {
                    for (site, _) in problem.tallies.parts(tally.id) {
                        readers[site].push(index);
                    }
                }
                return Ok(Some(Self { values, known, demands, tallies, readers }));
            }
            values = narrowed;
        }
    }

    pub fn bytes(&self) -> usize {
        let reads: usize = self.readers.iter().map(Vec::len).sum();
        self.values.len() * 64 + reads * 8 + (self.demands.len() + self.tallies.len()) * 96
    }

    /// Whether the rules allow `value` on at most one of `sites`, of which several could hold it.
    pub(super) fn is_single(
        &self,
        problem: &Problem,
        sites: std::ops::Range<usize>,
        value: u32,
    ) -> bool {
        let holders: Vec<_> = sites.filter(|&site| self.values[site].contains(&value)).collect();
        let [first, _, ..] = holders[..] else { return false };
        self.readers[first].iter().map(|&live| &self.tallies[live]).any(|tally| {
            tally.headroom.is_some_and(|headroom| {
                holders.iter().all(|&site| {
                    let weights = problem.tallies.weights(tally.id, site);
                    !self.known[site] && weights.is_some_and(|w| w[value as usize] > headroom / 2)
                })
            })
        })
    }

    /// Whether the var at `site` is tied to cells or cards by more than a sum.
    pub(super) fn is_gate(&self, problem: &Problem, site: usize) -> bool {
        let reads_spots = |&live: &usize| {
            problem.tallies.parts(self.tallies[live].id).any(|p| problem.sites[p.0].kind.is_spot())
        };
        self.demands.iter().filter(|demand| !demand.is_linear).any(|demand| {
            self.readers[site].iter().any(|live| demand.tallies.binary_search(live).is_ok())
                && demand.tallies.iter().any(reads_spots)
        })
    }
}

/// A formula that must come out as `holds`.
#[derive(Clone, Copy)]
struct Condition {
    formula: Formula,
    holds: bool,
    is_implied: bool,
}

/// A tally that must lie inside a range, or outside it.
struct Limit {
    tally: TallyId,
    range: (Int, Int),
    inside: bool,
}

impl Condition {
    fn limit(&self, problem: &Problem) -> Option<Limit> {
        let Node::Within(operand, low, high) = problem.formulas[self.formula] else { return None };
        let Node::Tally(tally) = problem.formulas[operand] else { return None };
        Some(match (self.holds, low <= -INFINITY, high >= INFINITY) {
            (false, true, _) => Limit { tally, range: (high + 1, INFINITY), inside: true },
            (false, _, true) => Limit { tally, range: (-INFINITY, low - 1), inside: true },
            _ => Limit { tally, range: (low, high), inside: self.holds },
        })
    }
}

impl Limit {
    /// Drops each value that would break the limit whatever the other sites hold.
    fn prune(&self, problem: &Problem, values: &mut [Values]) -> bool {
        let total = problem.tallies.bounds(self.tally, |site| Some(&values[site]));
        let mut changed = false;
        for (site, weights) in problem.tallies.parts(self.tally) {
            let own = Bounds::spanning(values[site].iter().map(|&value| weights[value as usize]));
            let others = total.plus(Bounds { low: -own.low, high: -own.high });
            let is_possible = |value: &u32| {
                let sum = others.plus(Bounds::exactly(weights[*value as usize]));
                sum.within(self.range.0, self.range.1).value() != Some((!self.inside).into())
            };
            if problem.sites[site].kind != SiteKind::Chain && !values[site].iter().all(is_possible)
            {
                values[site] = values[site].iter().copied().filter(is_possible).collect();
                changed = true;
            }
        }
        changed
    }
}

/// The rules read with interval arithmetic, and nothing cleverer: the diagram must be able to
/// drop whatever the planner has ignored.
struct Reading<'a> {
    problem: &'a Problem,
    values: &'a [Values],
    bounds: FxHashMap<Formula, Bounds>,
}

impl Reading<'_> {
    fn bounds(&mut self, formula: Formula) -> Bounds {
        if let Some(&bounds) = self.bounds.get(&formula) {
            return bounds;
        }
        let node = &self.problem.formulas[formula];
        let bounds = if let Node::Tally(tally) = node {
            self.problem.tallies.bounds(*tally, |site| Some(&self.values[site]))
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
        if let Node::If([condition, then, otherwise]) = self.problem.formulas[formula]
            && let Some(value) = self.bounds(condition).value()
        {
            parts = vec![if value == 0 { otherwise } else { then }];
        }
        parts.retain(|&part| self.bounds(part).value().is_none());
        parts
    }

    /// `None` if a rule is settled against us.
    fn open_conditions(&mut self) -> Option<Vec<Condition>> {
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
                    (Node::Not(_), ..) => pending.push((parts[0], !holds)),
                    (Node::All(_), true, _)
                    | (Node::Any(_), false, _)
                    | (Node::All(_) | Node::Any(_), _, 1) => {
                        pending.extend(parts.into_iter().map(|part| (part, holds)));
                    }
                    (&Node::If([condition, ..]), _, 1) if parts[0] != condition => {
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

    fn demands(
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
                    if let Node::Tally(id) = self.problem.formulas[part] {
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
            Node::Within(_, low, high) if high >= bounds.high => low,
            Node::Within(_, _, high) => high.max(bounds.low + 1),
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
