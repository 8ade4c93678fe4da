//! How a state's rules change under a decision, with a lazily built table for each rule.
//!
//! A state lists the residuals of the rules that are under way. The rules that no decision has
//! touched yet are the same in most states, so they travel together as one *bundle*.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::capacity::Capacity;
use super::choices::Choices;
use super::residual::{Change, Residuals};
use crate::plan::{Domains, Plan, StageId};
use crate::problem::{FALSE, Formula, FormulaNode, Int, MISSING, SiteProblem};

pub struct Transitions<'a> {
    problem: &'a SiteProblem,
    pub residuals: Residuals<'a>,
    bundles: IndexSet<Box<[Formula]>, FxBuildHasher>,
    bundle_bytes: usize,
    /// The constraint that each formula is a residual of.
    constraints: Vec<Option<u32>>,
    /// The rest holds for one change.
    labels: usize,
    opened: FxHashMap<u32, (u32, Vec<Formula>)>,
    /// For each formula, where its outcomes start, or `UNSEEN` or `UNTOUCHED`.
    first_outcomes: Vec<u32>,
    seen: Vec<Formula>,
    outcomes: Vec<Effect>,
    results: Vec<Formula>,
    /// See [`Collector::strides`](super::collector::Collector::strides). With any, each outcome has a shift.
    strides: Vec<Int>,
    shifts: Vec<Int>,
    state: Loaded,
    needs_exact: FxHashMap<Formula, bool>,
    /// How many outcomes it has worked out.
    pub worked_out: u64,
}

const UNSEEN: u32 = u32::MAX;
const UNTOUCHED: u32 = u32::MAX - 1;

/// The state being expanded.
#[derive(Default)]
struct Loaded {
    residuals: Vec<u32>,
    /// Whether the change has taken rules out of the bundle, and whether the label changes any.
    has_released: bool,
    has_changed: bool,
    label: u32,
    /// The residuals that the change touches, each with its first outcome, and what one label
    /// leaves of them.
    touched: Vec<(Formula, u32)>,
    fresh: Vec<Formula>,
    /// Where the touched ones are among the residuals, and the others once they are needed.
    gaps: Vec<usize>,
    untouched: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Effect {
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
            labels: 0,
            opened: FxHashMap::default(),
            first_outcomes: Vec::new(),
            seen: Vec::new(),
            outcomes: Vec::new(),
            results: Vec::new(),
            strides,
            shifts: Vec::new(),
            state: Loaded::default(),
            needs_exact: FxHashMap::default(),
            worked_out: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.residuals.bytes()
            + self.bundle_bytes
            + (2 * self.constraints.capacity()
                + self.first_outcomes.capacity()
                + self.seen.capacity())
                * 4
            + self.outcomes.capacity() * size_of::<Effect>()
            + self.shifts.capacity() * size_of::<Int>()
            + self.results.capacity() * size_of::<Formula>()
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
        rules.sort_unstable();
        rules.dedup();
        (rules.first() != Some(&FALSE)).then(|| self.bundle(rules))
    }

    /// Starts on a new change, once the undecided is set.
    pub fn begin(&mut self, labels: usize) {
        self.residuals.forget();
        self.seen.drain(..).for_each(|residual| self.first_outcomes[residual.index()] = UNSEEN);
        self.labels = labels;
        self.opened.clear();
        self.needs_exact.clear();
        self.outcomes.clear();
        self.results.clear();
        self.shifts.clear();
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
        if !self.opened.contains_key(&bundle) {
            let rules = self.bundles[bundle as usize].iter();
            let (released, rest): (Vec<_>, _) =
                rules.partition(|&&rule| self.residuals.touches(change, rule));
            let rest = if released.is_empty() { bundle } else { self.bundle(rest) };
            self.opened.insert(bundle, (rest, released));
        }
        &self.opened[&bundle]
    }

    /// Whether the step sifts its cell, and a local tally of `residual` weighs a late value there.
    pub fn needs_exact_value(&mut self, choices: &Choices, residual: Formula) -> bool {
        let (Some((deferred, _)), Change::Site(site)) = (choices.deferred, choices.change) else {
            return false;
        };
        if let Some(&known) = self.needs_exact.get(&residual) {
            return known;
        }
        let needs_exact_value = match self.residuals.formulas[residual].clone() {
            FormulaNode::Tally(tally) => deferred.is_local_at(&self.problem.tallies, tally, site),
            node => node.parts().any(|part| {
                self.residuals.touches(choices.change, part)
                    && self.needs_exact_value(choices, part)
            }),
        };
        self.needs_exact.insert(residual, needs_exact_value);
        needs_exact_value
    }

    pub fn loaded_needs_exact_value(&mut self, choices: &Choices) -> bool {
        choices.deferred.is_some()
            && (0..self.state.touched.len())
                .any(|at| self.needs_exact_value(choices, self.state.touched[at].0))
    }

    /// Takes up a state, and gives the bundle of its successors.
    pub fn load(&mut self, change: Change, bundle: u32, residuals: &[u32]) -> u32 {
        self.open(change, bundle);
        let (rest, released) = &self.opened[&bundle];
        let (rest, state) = (*rest, &mut self.state);
        state.has_released = !released.is_empty();
        state.fresh.clone_from(released);
        state.residuals.clear();
        state.residuals.extend_from_slice(residuals);
        state.touched.clear();
        state.gaps.clear();
        state.untouched.clear();
        self.first_outcomes.resize(self.residuals.formulas.len(), UNSEEN);
        while let Some(rule) = self.state.fresh.pop() {
            self.sort_out(change, rule);
        }
        // A mask first, since a branch on each residual would mispredict at every touched one.
        for (part, some) in residuals.chunks(64).enumerate() {
            let is_due = |own: &u32| u64::from(self.first_outcomes[*own as usize] != UNTOUCHED);
            let mut due = some.iter().rev().fold(0, |later, own| 2 * later + is_due(own));
            while due != 0 {
                let at = due.trailing_zeros() as usize;
                if self.sort_out(change, Formula(some[at])) {
                    self.state.gaps.push(64 * part + at);
                }
                due &= due - 1;
            }
        }
        rest
    }

    /// Whether the change touches `residual`.
    #[inline(always)]
    fn sort_out(&mut self, change: Change, residual: Formula) -> bool {
        let first = &mut self.first_outcomes[residual.index()];
        if *first == UNSEEN {
            self.seen.push(residual);
            *first = UNTOUCHED;
            if self.residuals.touches(change, residual) {
                *first = self.outcomes.len() as u32;
                self.outcomes.resize(self.outcomes.len() + self.labels, Effect::Unknown);
                if !self.strides.is_empty() {
                    self.shifts.resize(self.outcomes.len(), 0);
                }
            }
        }
        if *first != UNTOUCHED {
            self.state.touched.push((residual, *first));
        }
        *first != UNTOUCHED
    }

    /// Works out the loaded state's successor for `label`. False if that breaks a rule.
    #[inline]
    pub fn decide(&mut self, change: Change, label: u32) -> bool {
        (self.state.label, self.state.has_changed) = (label, self.state.has_released);
        for at in 0..self.state.touched.len() {
            let (residual, first) = self.state.touched[at];
            let outcome = (first + label) as usize;
            if let Effect::Unknown = self.outcomes[outcome] {
                self.outcomes[outcome] = self.work_out(change, label, residual, outcome);
            }
            match self.outcomes[outcome] {
                Effect::Broken => return false,
                outcome => self.state.has_changed |= !matches!(outcome, Effect::Same),
            }
        }
        true
    }

    /// What the label that `decide` took has added to the queries that have strides.
    #[inline]
    pub fn shift(&self) -> Int {
        if self.strides.is_empty() {
            return 0;
        }
        let outcomes = self.state.touched.iter().map(|touched| touched.1 + self.state.label);
        outcomes.fold(0, |sum, outcome| sum.wrapping_add(self.shifts[outcome as usize]))
    }

    /// Appends the residuals of the successor that `decide` found, sorted and without repeats.
    #[inline]
    pub fn write(&mut self, successor: &mut Vec<u32>) {
        let Loaded { residuals, has_changed, label, touched, fresh, gaps, untouched, .. } =
            &mut self.state;
        // A vacant cell mostly changes nothing.
        if !*has_changed {
            return successor.extend_from_slice(residuals);
        }
        if untouched.is_empty() {
            let mut start = 0;
            for &gap in gaps.iter().chain([&residuals.len()]) {
                untouched.extend_from_slice(&residuals[start..gap]);
                start = gap + 1;
            }
        }
        fresh.clear();
        for &(residual, first) in touched.iter() {
            match self.outcomes[(first + *label) as usize] {
                Effect::Leaves(start, end) => {
                    (start..end).for_each(|at| fresh.push(self.results[at as usize]))
                }
                _ => fresh.push(residual),
            }
        }
        fresh.sort_unstable();
        fresh.dedup();
        let mut old = &untouched[..];
        for &Formula(fresh) in fresh.iter() {
            let (less, rest) = old.split_at(old.partition_point(|&own| own < fresh));
            successor.extend_from_slice(less);
            successor.push(fresh);
            old = rest.strip_prefix(&[fresh]).unwrap_or(rest);
        }
        successor.extend_from_slice(old);
    }

    #[inline(never)]
    fn work_out(
        &mut self,
        change: Change,
        label: u32,
        residual: Formula,
        outcome: usize,
    ) -> Effect {
        let mut results = std::mem::take(&mut self.results);
        let start = results.len();
        let shift = self.outcome(change, label, residual, &mut results);
        self.results = results;
        let Some(shift) = shift else { return Effect::Broken };
        if shift != 0 {
            self.shifts[outcome] = shift;
        }
        if self.results[start..] == [residual] {
            self.results.truncate(start);
            return Effect::Same;
        }
        Effect::Leaves(start as u32, self.results.len() as u32)
    }

    /// Appends what is left of `residual` and gives its shift, unless the label breaks it.
    pub fn outcome(
        &mut self,
        change: Change,
        label: u32,
        residual: Formula,
        results: &mut Vec<Formula>,
    ) -> Option<Int> {
        self.worked_out += 1;
        let (mut left, _) = self.residuals.after(change, label, residual);
        if left == FALSE {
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
        Some(shift)
    }

    /// The values of the queries, once all is decided and the undecided is empty, or `None` if a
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
