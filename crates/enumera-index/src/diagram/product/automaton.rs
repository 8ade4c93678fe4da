//! The minimal automaton that follows a few of the rules along a route. Its states are found forwards,
//! and then merged backwards a level at a time, as in Revuz's minimisation of acyclic automata.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::legs::Leg;
use super::table::{NO_STATE, StepTable};
use crate::Result;
use crate::diagram::level::Level;
use crate::diagram::rules::{Transitions, seen};
use crate::plan::{END, Plan};
use crate::problem::{Formula, FormulaNode, Int};

const EDGES_PER_CHECK: usize = 1 << 10;
/// Rules with more states than this are as hard as a whole problem, and gain nothing from a product.
const WIDEST: usize = 1 << 16;

/// It starts in state 1, and each of its states leads to an end.
pub(super) struct Automaton {
    pub tables: Vec<StepTable>,
    /// For each last state in turn, the numbers and values of its queries.
    pub answers: Vec<Vec<(usize, Int)>>,
}

/// An automaton as far as it has been found.
pub(super) struct Draft {
    level: Level<()>,
    pub tables: Vec<StepTable>,
    queries: Vec<usize>,
    is_guide: bool,
}

impl Automaton {
    pub fn bytes(&self) -> usize {
        self.tables.iter().map(StepTable::bytes).sum::<usize>() + 64 * self.answers.len()
    }

    pub fn width(&self) -> usize {
        self.tables.iter().map(|table| table.targets).max().unwrap_or(0)
    }
}

impl Draft {
    pub fn new(rules: &mut Transitions, cluster: &[Formula], is_guide: bool) -> Self {
        let queries = cluster.iter().filter_map(|&rule| match rules.residuals.formulas[rule] {
            FormulaNode::Query(number, _) => Some(number),
            _ => None,
        });
        let (mut queries, mut level) = (Vec::from_iter(queries), Level::default());
        queries.sort_unstable();
        level.insert(&[rules.bundle_of(cluster.to_vec())], || ());
        Self { level, tables: Vec::new(), queries, is_guide }
    }

    pub fn width(&self) -> usize {
        self.level.len()
    }

    pub fn bytes(&self) -> usize {
        self.level.bytes() + self.tables.iter().map(StepTable::bytes).sum::<usize>()
    }

    /// Takes the next step, unless it grows too wide. `check` is told how many bytes that holds.
    pub fn step(
        &mut self,
        rules: &mut Transitions,
        (plan, leg): (&Plan, &Leg),
        check: &dyn Fn(usize) -> Result<()>,
    ) -> Result<bool> {
        let choices = leg.choices(plan);
        rules.begin_before(plan, leg.here.next, choices.size);
        check(self.width().saturating_mul(4 * choices.labels.len()).saturating_add(rules.bytes()))?;
        let level = std::mem::take(&mut self.level);
        let (mut table, mut next) = (StepTable::new(level.len(), choices.labels.len()), Vec::new());
        let mut edges = 0usize;
        for number in 0..level.len() {
            let state = level.state(number);
            let bundle = rules.load(choices.change, state[0], &state[1..]);
            let needs_exact_value = self.is_guide && rules.loaded_needs_exact_value(&choices);
            for &nth in &leg.open {
                let label = choices.labels[nth];
                if (!self.is_guide || choices.suits(label, needs_exact_value))
                    && rules.decide(choices.change, seen(label))
                {
                    next.clear();
                    next.push(bundle);
                    rules.write(&mut next);
                    table.set(nth, number + 1, 1 + self.level.insert(&next, || ()));
                }
                edges += 1;
                if edges.is_multiple_of(EDGES_PER_CHECK) {
                    check(rules.bytes() + table.bytes() + self.level.bytes())?;
                }
            }
            if self.width() > WIDEST {
                return Ok(false);
            }
        }
        self.tables.push(table);
        Ok(true)
    }

    /// After the last step: merges the states that have the same future, and closes the labels that
    /// have none. `None` if nothing obeys its rules.
    pub fn finish(
        mut self,
        rules: &mut Transitions,
        plan: &Plan,
        legs: &mut [Leg],
    ) -> Option<Automaton> {
        rules.begin_before(plan, END, 0);
        let mut answers = IndexSet::<_, FxBuildHasher>::default();
        let ends = (0..self.level.len()).map(|number| {
            let state = self.level.state(number);
            let values = rules.finish(state[0], &state[1..]);
            values.map_or(NO_STATE, |values| 1 + answers.insert_full(values).0 as u32)
        });
        let mut classes = Vec::from_iter([NO_STATE].into_iter().chain(ends));
        for (table, leg) in self.tables.iter_mut().zip(legs).rev() {
            classes = merge(table, &classes, &mut leg.open);
        }
        let numbered = |values| self.queries.iter().copied().zip(values).collect();
        let answers = answers.into_iter().map(numbered).collect();
        (classes[1] != NO_STATE).then_some(Automaton { tables: self.tables, answers })
    }
}

/// Given the classes of a table's targets, rewrites it for those of its sources, and gives these.
fn merge(table: &mut StepTable, later: &[u32], open: &mut Vec<usize>) -> Vec<u32> {
    open.retain(|&nth| table.under(nth).iter().any(|&target| later[target as usize] != NO_STATE));
    let (mut futures, mut future) = (Level::default(), Vec::new());
    let classes = (0..table.sources).map(|source| {
        future.clear();
        future.extend(open.iter().map(|&nth| later[table.under(nth)[source] as usize]));
        let is_dead = future.iter().all(|&class| class == NO_STATE);
        if is_dead { NO_STATE } else { 1 + futures.insert(&future, || ()) as u32 }
    });
    let classes = Vec::from_iter(classes);
    *table = StepTable::new(futures.len(), table.next.len() / table.sources);
    for class in 0..futures.len() {
        for (&nth, &target) in open.iter().zip(futures.state(class)) {
            table.set(nth, class + 1, target as usize);
        }
    }
    classes
}
