//! How a state's rules change under a decision, with a lazily built table for each rule.
//!
//! A state lists the residuals of the rules that are under way. The rules that no decision has
//! touched yet are the same in most states, so they travel together as one *bundle*.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::residual::{Change, Residuals};
use crate::plan::knowledge::Knowledge;
use crate::problem::Problem;
use crate::problem::formula::{FALSE, Formula, Int, Node};

pub(super) struct Transitions<'a> {
    problem: &'a Problem,
    pub residuals: Residuals<'a>,
    bundles: IndexSet<Box<[Formula]>, FxBuildHasher>,
    bundle_bytes: usize,
    notes: Vec<Note>,
    /// The rest holds for one change, numbered `round`.
    round: u32,
    labels: usize,
    opened: FxHashMap<u32, (u32, Vec<Formula>)>,
    outcomes: Vec<Outcome>,
    results: Vec<Formula>,
    /// The state being expanded: the residuals that the change leaves alone, and the others with
    /// their first outcome.
    untouched: Vec<Formula>,
    touched: Vec<(Formula, usize)>,
    fresh: Vec<Formula>,
}

#[derive(Clone, Copy, Default)]
struct Note {
    round: u32,
    first_outcome: Option<u32>,
    /// The constraint that this is a residual of.
    constraint: Option<u32>,
}

#[derive(Clone, Copy)]
enum Outcome {
    Unknown,
    Broken,
    /// A range of `results`.
    Leaves(u32, u32),
}

impl<'a> Transitions<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (bundles, notes, opened, outcomes, results, untouched, touched, fresh) =
            Default::default();
        let residuals = Residuals::new(problem);
        Self {
            problem,
            residuals,
            bundles,
            bundle_bytes: 0,
            notes,
            round: 0,
            labels: 0,
            opened,
            outcomes,
            results,
            untouched,
            touched,
            fresh,
        }
    }

    pub fn bytes(&self) -> usize {
        self.residuals.bytes()
            + self.bundle_bytes
            + self.notes.capacity() * size_of::<Note>()
            + self.outcomes.capacity() * size_of::<Outcome>()
            + self.results.capacity() * size_of::<Formula>()
    }

    /// The bundle of all the rules at the start of a branch, unless one is broken.
    pub fn start(&mut self, knowledge: &Knowledge) -> Option<u32> {
        self.residuals.outlook.set_sites(knowledge, &knowledge.known);
        self.residuals.forget();
        let mut rules = Vec::new();
        for (index, rule) in self.problem.rules.iter().enumerate() {
            let (residual, _) = self.residuals.after(Change::Known(knowledge), 0, rule.formula);
            let first = rules.len();
            self.residuals.formulas.conjuncts(residual, &mut rules);
            rules[first..]
                .iter()
                .for_each(|&part| _ = self.note(part).constraint.get_or_insert(index as u32));
        }
        rules.sort_unstable();
        rules.dedup();
        (rules.first() != Some(&FALSE)).then(|| self.bundle(rules))
    }

    /// Starts on a new change, once the outlook is set.
    pub fn begin(&mut self, labels: usize) {
        self.residuals.forget();
        self.round += 1;
        self.labels = labels;
        self.opened.clear();
        self.outcomes.clear();
        self.results.clear();
    }

    /// Takes up a state, and gives the bundle of its successors.
    pub fn load(&mut self, change: Change, bundle: u32, residuals: &[u32]) -> u32 {
        self.untouched.clear();
        self.touched.clear();
        if !self.opened.contains_key(&bundle) {
            let rules = self.bundles[bundle as usize].iter();
            let (released, rest): (Vec<_>, _) =
                rules.partition(|&&rule| self.residuals.touches(change, rule));
            let rest = if released.is_empty() { bundle } else { self.bundle(rest) };
            self.opened.insert(bundle, (rest, released));
        }
        let (rest, released) = &self.opened[&bundle];
        let rest = *rest;
        self.fresh.clone_from(released);
        for at in 0..self.fresh.len() {
            self.sort_out(change, self.fresh[at]);
        }
        residuals.iter().for_each(|&residual| self.sort_out(change, Formula(residual)));
        rest
    }

    #[inline]
    fn sort_out(&mut self, change: Change, residual: Formula) {
        if self.note(residual).round != self.round {
            let first_outcome = self.residuals.touches(change, residual).then(|| {
                self.outcomes.resize(self.outcomes.len() + self.labels, Outcome::Unknown);
                (self.outcomes.len() - self.labels) as u32
            });
            let note = &mut self.notes[residual.index()];
            (note.round, note.first_outcome) = (self.round, first_outcome);
        }
        match self.notes[residual.index()].first_outcome {
            Some(first) => self.touched.push((residual, first as usize)),
            None => self.untouched.push(residual),
        }
    }

    /// Works out the loaded state's successor for `label`. False if that breaks a rule.
    #[inline]
    pub fn decide(&mut self, change: Change, label: u32) -> bool {
        self.fresh.clear();
        for at in 0..self.touched.len() {
            let (residual, first) = self.touched[at];
            let outcome = first + label as usize;
            if let Outcome::Unknown = self.outcomes[outcome] {
                self.outcomes[outcome] = self.work_out(change, label, residual);
            }
            let Outcome::Leaves(start, end) = self.outcomes[outcome] else { return false };
            for at in start..end {
                self.fresh.push(self.results[at as usize]);
            }
        }
        true
    }

    /// Appends the residuals of the successor that `decide` found, sorted and without repeats.
    #[inline]
    pub fn write(&mut self, state: &mut Vec<u32>) {
        self.fresh.sort_unstable();
        self.fresh.dedup();
        let mut old = &self.untouched[..];
        for &fresh in &self.fresh {
            while let Some((first, rest)) = old.split_first().filter(|(first, _)| **first <= fresh)
            {
                state.extend((*first != fresh).then_some(first.0));
                old = rest;
            }
            state.push(fresh.0);
        }
        state.extend(old.iter().map(|residual| residual.0));
    }

    #[inline(never)]
    fn work_out(&mut self, change: Change, label: u32, residual: Formula) -> Outcome {
        let (left, _) = self.residuals.after(change, label, residual);
        if left == FALSE {
            return Outcome::Broken;
        }
        let start = self.results.len();
        self.residuals.formulas.conjuncts(left, &mut self.results);
        let constraint = self.note(residual).constraint;
        for at in start..self.results.len() {
            let note = self.note(self.results[at]);
            note.constraint = note.constraint.or(constraint);
        }
        Outcome::Leaves(start as u32, self.results.len() as u32)
    }

    /// The values of the queries, once all is decided and the outlook is empty, or `None` if a
    /// rule is broken.
    pub fn finish(&mut self, bundle: u32, residuals: &[u32]) -> Option<Vec<Int>> {
        let mut answers = Vec::new();
        for rule in self.residuals_of(bundle, residuals).collect::<Vec<_>>() {
            let (left, _) = self.residuals.after(Change::Review, 0, rule);
            match self.residuals.formulas[left] {
                Node::Query(query, value) => {
                    answers.push((query, self.residuals.formulas.value(value)?))
                }
                Node::Constant(1) => {}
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
        Some(self.notes.get(residual.index())?.constraint? as usize)
    }

    fn bundle(&mut self, rules: Vec<Formula>) -> u32 {
        let bytes = 64 + size_of_val(&rules[..]);
        let (index, is_new) = self.bundles.insert_full(rules.into());
        self.bundle_bytes += if is_new { bytes } else { 0 };
        index as u32
    }

    #[inline]
    fn note(&mut self, formula: Formula) -> &mut Note {
        if self.notes.len() <= formula.index() {
            self.notes.resize(self.residuals.formulas.len(), Note::default());
        }
        &mut self.notes[formula.index()]
    }
}
