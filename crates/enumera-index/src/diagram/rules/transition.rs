//! How a state's rules change under a decision, with a lazily built table for each rule.
//!
//! A state lists the residuals of the rules that are under way. The rules that no decision has
//! touched yet are the same in most states, so they travel together as one *bundle*.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::capacity::Capacity;
use super::choices::Choices;
use super::recurring::Recurring;
use super::residual::{Change, Residuals};
use crate::plan::{Domains, Plan, StageId};
use crate::problem::{FALSE, Formula, FormulaNode, Int, MISSING, SiteProblem, TRUE};

pub struct Transitions<'a> {
    problem: &'a SiteProblem,
    pub residuals: Residuals<'a>,
    bundles: IndexSet<Box<[Formula]>, FxBuildHasher>,
    bundle_bytes: usize,
    /// The constraint that each formula is a residual of.
    constraints: Vec<Option<u32>>,
    /// See `Collector::strides`. With any, each outcome has a shift.
    pub(super) strides: Vec<Int>,
    pub(super) memo: Memo,
    pub(super) recurring: Recurring,
    pub(super) state: Loaded,
    /// How many outcomes it has worked out.
    pub worked_out: u64,
}

/// What has been worked out for the change at hand.
#[derive(Default)]
pub(super) struct Memo {
    pub labels: usize,
    /// For each bundle, what is left of it and the rules that the change takes out.
    pub opened: FxHashMap<u32, (u32, Vec<Formula>)>,
    /// For each formula, where its outcomes start, or `UNSEEN` or `UNTOUCHED`.
    pub first_outcomes: Vec<u32>,
    pub seen: Vec<Formula>,
    pub outcomes: Vec<Effect>,
    pub results: Vec<Formula>,
    pub shifts: Vec<Int>,
    needs_exact: FxHashMap<Formula, bool>,
}

pub(super) const UNSEEN: u32 = u32::MAX;
pub(super) const UNTOUCHED: u32 = u32::MAX - 1;

/// The state being expanded.
#[derive(Default)]
pub(super) struct Loaded {
    pub residuals: Vec<u32>,
    /// Whether the change has taken rules out of the bundle, and whether the label changes any.
    pub has_released: bool,
    pub has_changed: bool,
    pub label: u32,
    /// The residuals that the change touches, each with its first outcome, and what one label
    /// leaves of them.
    pub touched: Vec<(Formula, u32)>,
    pub fresh: Vec<Formula>,
    /// Where the touched ones are among the residuals, and the others once they are needed.
    pub gaps: Vec<usize>,
    pub untouched: Vec<u32>,
}

/// What a label does to one residual.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    Unknown,
    Broken,
    /// The residual stays as it is.
    Same,
    /// A range of `results`.
    Leaves(u32, u32),
}

impl<'a> Transitions<'a> {
    pub fn new(problem: &'a SiteProblem, strides: Vec<Int>) -> Self {
        Self {
            problem,
            residuals: Residuals::new(problem),
            bundles: IndexSet::default(),
            bundle_bytes: 0,
            constraints: Vec::new(),
            strides,
            memo: Memo::default(),
            recurring: Recurring::default(),
            state: Loaded::default(),
            worked_out: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        let Memo { first_outcomes, seen, outcomes, results, shifts, .. } = &self.memo;
        self.residuals.bytes()
            + self.bundle_bytes
            + self.recurring.bytes
            + 8 * self.constraints.capacity()
            + 4 * (first_outcomes.capacity() + seen.capacity() + results.capacity())
            + outcomes.capacity() * size_of::<Effect>()
            + shifts.capacity() * size_of::<Int>()
    }

    /// The bundle of all the rules at the start of a branch, unless one is broken.
    pub fn start(&mut self, domains: &Domains) -> Option<u32> {
        self.residuals.undecided.set_sites(&domains.values, &domains.known);
        self.residuals.forget();
        let mut rules = Vec::new();
        for (index, rule) in self.problem.rules.iter().enumerate() {
            let (residual, _) = self.residuals.after(Change::Known(domains), 0, rule.formula);
            let first = rules.len();
            self.residuals.formulas.conjuncts(residual, &mut rules);
            rules[first..]
                .iter()
                .for_each(|&part| _ = self.constraint(part).get_or_insert(index as u32));
        }
        let capacities = Capacity::all_among(&self.residuals.formulas, &rules);
        for rule in &mut rules {
            let constraint = *self.constraint(*rule);
            *rule = self.residuals.under_best(&capacities, *rule);
            *self.constraint(*rule) = constraint;
        }
        (!rules.contains(&FALSE)).then(|| self.bundle_of(rules))
    }

    /// Starts on a new change, once `residuals.undecided` says what is left after it.
    pub fn begin(&mut self, labels: usize) {
        self.residuals.forget();
        self.recurring.forget();
        let memo = &mut self.memo;
        memo.seen.drain(..).for_each(|residual| memo.first_outcomes[residual.index()] = UNSEEN);
        memo.labels = labels;
        memo.opened.clear();
        memo.needs_exact.clear();
        memo.outcomes.clear();
        memo.results.clear();
        memo.shifts.clear();
    }

    /// The same, where the route from `next` on is undecided.
    pub fn begin_before(&mut self, plan: &Plan, next: StageId, labels: usize) {
        self.residuals.undecided.set_route(plan, next);
        self.begin(labels);
    }

    pub fn has_strides(&self) -> bool {
        !self.strides.is_empty()
    }

    /// The bundle that the change leaves, and the rules that it takes out.
    #[inline]
    pub fn open(&mut self, change: Change, bundle: u32) -> &(u32, Vec<Formula>) {
        if !self.memo.opened.contains_key(&bundle) {
            let rules = self.bundles[bundle as usize].iter();
            let (released, rest): (Vec<_>, _) =
                rules.partition(|&&rule| self.residuals.touches(change, rule));
            let rest = if released.is_empty() { bundle } else { self.bundle(rest) };
            self.memo.opened.insert(bundle, (rest, released));
        }
        &self.memo.opened[&bundle]
    }

    /// Whether the step may defer its cell, but a local tally of `residual` weighs a late piece there.
    pub fn needs_exact_value(&mut self, choices: &Choices, residual: Formula) -> bool {
        let (Some((deferred, _)), Change::Site(site)) = (choices.deferred, choices.change) else {
            return false;
        };
        if let Some(&known) = self.memo.needs_exact.get(&residual) {
            return known;
        }
        let needs_exact_value = match self.residuals.formulas[residual].clone() {
            FormulaNode::Tally(tally) => deferred.is_local_at(&self.problem.tallies, tally, site),
            node => node.parts().any(|part| {
                self.residuals.touches(choices.change, part)
                    && self.needs_exact_value(choices, part)
            }),
        };
        self.memo.needs_exact.insert(residual, needs_exact_value);
        needs_exact_value
    }

    /// Appends what is left of `residual` and gives its shift, unless the label breaks it.
    pub fn outcome(
        &mut self,
        change: Change,
        label: u32,
        residual: Formula,
        results: &mut Vec<Formula>,
    ) -> Option<Int> {
        self.recurring.expect(&self.residuals, change, 1);
        if let Some(left) = self.recurring.find((residual, label)) {
            return self.known_outcome(left, results);
        }
        self.worked_out += 1;
        let (mut left, _) = self.residuals.after(change, label, residual);
        if left == FALSE {
            self.recurring.note(&self.residuals, (residual, label), FALSE);
            return None;
        }
        let (formulas, mut shift) = (&mut self.residuals.formulas, 0);
        if let FormulaNode::Query(query, value) = formulas[left]
            && let Some(&stride) = self.strides.get(query).filter(|&&stride| stride != 0)
            && let FormulaNode::Constant(first) | FormulaNode::Sum(first, _) = formulas[value]
            && ![0, MISSING].contains(&first)
        {
            let (constant, parts) = formulas.flatten(0, [(1, value)]);
            let rest = formulas.sum(0, parts);
            left = formulas.add(FormulaNode::Query(query, rest));
            shift = constant.wrapping_mul(stride);
        }
        let start = results.len();
        self.residuals.formulas.conjuncts(left, results);
        results[start..].iter().for_each(|&result| self.inherit(residual, result));
        if results.len() <= start + 1 {
            let only = results.get(start).copied().unwrap_or(TRUE);
            self.recurring.note(&self.residuals, (residual, label), only);
        }
        Some(shift)
    }

    /// The same, where all that is `left` is known.
    #[inline]
    pub fn known_outcome(&mut self, left: Formula, results: &mut Vec<Formula>) -> Option<Int> {
        self.worked_out += 1;
        results.extend(Some(left).filter(|&left| left != TRUE && left != FALSE));
        (left != FALSE).then_some(0)
    }

    /// The values of the queries, once all is decided, or `None` if a
    /// rule is broken.
    pub fn finish(&mut self, bundle: u32, residuals: &[u32]) -> Option<Vec<Int>> {
        let mut answers = Vec::new();
        for rule in self.residuals_of(bundle, residuals).collect::<Vec<_>>() {
            let (left, _) = self.residuals.after(Change::Review, 0, rule);
            match self.residuals.formulas[left] {
                FormulaNode::Query(query, value) => {
                    answers.push((query, self.residuals.formulas.value(value)?))
                }
                FormulaNode::Constant(1) => {}
                _ => return None,
            }
        }
        answers.sort_unstable();
        Some(answers.into_iter().map(|answer| answer.1).collect())
    }

    pub fn residuals_of(&self, bundle: u32, residuals: &[u32]) -> impl Iterator<Item = Formula> {
        self.bundles[bundle as usize].iter().copied().chain(residuals.iter().copied().map(Formula))
    }

    pub fn constraint_of(&self, residual: Formula) -> Option<usize> {
        Some((*self.constraints.get(residual.index())?)? as usize)
    }

    pub fn bundle_of(&mut self, mut rules: Vec<Formula>) -> u32 {
        rules.sort_unstable();
        rules.dedup();
        self.bundle(rules)
    }

    /// `heir` is what has become of `residual`.
    pub fn inherit(&mut self, residual: Formula, heir: Formula) {
        let constraint = *self.constraint(residual);
        let own = self.constraint(heir);
        *own = own.or(constraint);
    }

    fn bundle(&mut self, rules: Vec<Formula>) -> u32 {
        let bytes = 64 + size_of_val(&rules[..]);
        let (index, is_new) = self.bundles.insert_full(rules.into());
        self.bundle_bytes += if is_new { bytes } else { 0 };
        index as u32
    }

    #[inline]
    fn constraint(&mut self, formula: Formula) -> &mut Option<u32> {
        if self.constraints.len() <= formula.index() {
            self.constraints.resize(self.residuals.formulas.len(), None);
        }
        &mut self.constraints[formula.index()]
    }
}
