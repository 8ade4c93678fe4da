//! What is left of a rule after a decision.
//!
//! In a residual, a tally stands for what the undecided sites will still add to it. A decision
//! moves its share into the constants, and whatever the bounds of the rest then settle is taken out.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::capacity::{Capacity, Rate};
use super::frontier::{FrontierGain, FrontierRules, SiteChange};
use super::simplifier::Simplifier;
use super::undecided::Undecided;
use crate::plan::{Domains, PoolStep};
use crate::problem::{
    Bounds, FALSE, Formula, FormulaNode, FrontierState, INFINITY, Int, SiteProblem, TRUE, TallyId,
    TallyParts,
};

pub(super) type Parts<T> = SmallVec<[T; 16]>;

/// The decision that residuals are taken after.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// All that the forks have decided, at once.
    Known(&'a Domains),
    /// The label is the site's value.
    Site(usize),
    /// The label is the number of pieces.
    Pool(&'a PoolStep),
    /// Nothing is decided, but every rule is read again.
    Review,
}

/// Works out residuals, and remembers them for the change at hand.
pub struct Residuals<'a> {
    pub(super) problem: &'a SiteProblem,
    pub formulas: Simplifier,
    pub undecided: Undecided,
    /// For each formula, bit `site % 128` of each site that it reads.
    pub(super) sites_read: Vec<u128>,
    /// These hold for one change.
    pub(super) frontier_rules: FrontierRules,
    bounds: FxHashMap<TallyId, Bounds>,
    stand_ins: FxHashMap<TallyId, Formula>,
    first_with_parts: FxHashMap<TallyParts, TallyId>,
    pub(super) touched: FxHashMap<Formula, bool>,
    pub(super) rates: FxHashMap<(TallyId, TallyId), Option<Rate>>,
    /// By the formula, the label and the condition of the capacity.
    results: FxHashMap<(Formula, u32, Formula), (Formula, Bounds)>,
    /// The capacity that the formula at hand is read under, with the room that the change leaves,
    /// and whether the change has used any of it.
    pub(super) under: Option<(Capacity, bool)>,
}

impl<'a> Residuals<'a> {
    pub fn new(problem: &'a SiteProblem) -> Self {
        let (sites_read, frontier_rules, bounds, stand_ins, first_with_parts, touched, results) =
            Default::default();
        let (formulas, undecided) = (Simplifier(problem.formulas.clone()), Undecided::new(problem));
        Self {
            problem,
            formulas,
            undecided,
            sites_read,
            frontier_rules,
            bounds,
            stand_ins,
            first_with_parts,
            touched,
            rates: FxHashMap::default(),
            results,
            under: None,
        }
    }

    /// The bounds of a formula while nothing is decided.
    pub fn bounds_at_first(&mut self, formula: Formula) -> Bounds {
        self.open_all();
        self.after(Change::Review, 0, formula).1
    }

    pub fn open_all(&mut self) {
        let Domains { values, known } = Domains::all(self.problem);
        self.undecided.set_sites(&values, &known);
    }

    pub fn bytes(&self) -> usize {
        self.formulas.bytes()
            + self.sites_read.capacity() * 16
            + self.touched.capacity() * 10
            + self.results.capacity() * 64
    }

    /// Call before each new change.
    pub fn forget(&mut self) {
        self.frontier_rules.forget();
        empty(&mut self.bounds);
        empty(&mut self.stand_ins);
        empty(&mut self.first_with_parts);
        empty(&mut self.touched);
        empty(&mut self.rates);
        empty(&mut self.results);
    }

    /// What is left of `formula` after `change` with this label, and its bounds.
    pub fn after(&mut self, change: Change, label: u32, formula: Formula) -> (Formula, Bounds) {
        match self.formulas[formula] {
            FormulaNode::Constant(value) => return (formula, Bounds::exactly(value)),
            FormulaNode::Tally(tally) => {
                let added = self.added(change, label, tally);
                let bounds = self.rest(tally).plus(Bounds::exactly(added));
                let rest = self.stand_in(change, tally, formula);
                return self.unless_settled(bounds, |formulas| formulas.sum(added, [(1, rest)]));
            }
            FormulaNode::Frontier(_) => {
                let (gained, rest, bounds) = self.frontier_after(change, label, formula);
                let whole = bounds.plus(Bounds::exactly(gained));
                let sum = |it: &mut Simplifier| {
                    if gained == 0 { rest } else { it.sum(gained, [(1, rest)]) }
                };
                return self.unless_settled(whole, sum);
            }
            FormulaNode::Within(operand, low, high)
                if matches!(self.formulas[operand], FormulaNode::Frontier(_)) =>
            {
                let (gained, rest, bounds) = self.frontier_after(change, label, operand);
                let shift = |end: Int| if end.abs() >= INFINITY { end } else { end - gained };
                return self.within(rest, bounds, shift(low), shift(high));
            }
            _ => {}
        }
        let has_less_room = matches!(self.under, Some((_, true)));
        if self.formulas[formula].is_condition() && !has_less_room && !self.touches(change, formula)
        {
            return (formula, Bounds::CONDITION);
        }
        if let FormulaNode::Within(operand, low, high) = self.formulas[formula]
            && let FormulaNode::Tally(tally) = self.formulas[operand]
        {
            let (added, rest) = (self.added(change, label, tally), self.rest(tally));
            let shift =
                |end: Int| if end.abs() >= INFINITY { end } else { end.saturating_sub(added) };
            let operand = self.stand_in(change, tally, operand);
            return self.within(operand, rest, shift(low), shift(high));
        }
        let key = (formula, label, self.under.map_or(TRUE, |under| under.0.condition));
        if let Some(&result) = self.results.get(&key) {
            return result;
        }
        let result = if let Some(pushed) = self.formulas.pushed_into_branches(formula) {
            self.after(change, label, pushed)
        } else if let FormulaNode::If([condition, body, FALSE]) = self.formulas[formula]
            && let Some(capacity) = Capacity::of(&self.formulas, condition)
            && self.under.is_none()
        {
            self.after_under(change, label, capacity, body)
        } else {
            self.compound_after(change, label, formula)
        };
        self.results.insert(key, result);
        result
    }

    /// What a frontier rule gains, what is left of it, and the bounds of that.
    fn frontier_after(
        &mut self,
        change: Change,
        label: u32,
        frontier: Formula,
    ) -> (Int, Formula, Bounds) {
        let FormulaNode::Frontier(state) = &self.formulas[frontier] else { unreachable!() };
        let (site, known) = match change {
            Change::Site(site) => (Some(site), None),
            Change::Known(domains) => (None, Some(domains)),
            Change::Pool(_) | Change::Review => (None, None),
        };
        let site_change = SiteChange { site, known, undecided: &self.undecided };
        let FrontierGain { gained, rest } =
            self.frontier_rules.advance(self.problem, state, site_change, label);
        let Some(least) = rest else { return (gained.into(), FALSE, Bounds::exactly(0)) };
        let state = FrontierState { memory: self.frontier_rules.memory[..].into(), ..*state };
        let bounds = Bounds { low: least.into(), high: state.most.into() };
        (gained.into(), self.formulas.add(FormulaNode::Frontier(state)), bounds)
    }

    fn compound_after(
        &mut self,
        change: Change,
        label: u32,
        formula: Formula,
    ) -> (Formula, Bounds) {
        let node = self.formulas[formula].clone();
        let (mut parts, mut bounds) = (Parts::new(), Parts::new());
        for part in node.parts() {
            let (part, part_bounds) = self.after(change, label, part);
            if part_bounds.settles(&node) {
                return (part, part_bounds);
            }
            parts.push(part);
            bounds.push(part_bounds);
        }
        let whole = Bounds::of(&node, &bounds);
        match node {
            FormulaNode::Within(_, low, high) => {
                return self.within(parts[0], bounds[0], low, high);
            }
            FormulaNode::Max(_) => drop_outdone(&mut parts, &bounds, |part| (part.low, part.high)),
            FormulaNode::Min(_) => {
                drop_outdone(&mut parts, &bounds, |part| (!part.high, !part.low))
            }
            _ => {}
        }
        self.unless_settled(whole, |formulas| formulas.rebuild(&node, &parts))
    }

    /// An end that cannot be passed is dropped, so that states which differ only there merge.
    fn within(
        &mut self,
        operand: Formula,
        bounds: Bounds,
        low: Int,
        high: Int,
    ) -> (Formula, Bounds) {
        let low = if low <= bounds.low { -INFINITY } else { low };
        let high = if high >= bounds.high { INFINITY } else { high };
        self.unless_settled(bounds.within(low, high), |formulas| {
            formulas.within(operand, low, high)
        })
    }

    fn unless_settled(
        &mut self,
        bounds: Bounds,
        build: impl FnOnce(&mut Simplifier) -> Formula,
    ) -> (Formula, Bounds) {
        let formula = match bounds.value() {
            Some(value) => self.formulas.constant(value),
            None => build(&mut self.formulas),
        };
        (formula, self.formulas.value(formula).map_or(bounds, Bounds::exactly))
    }

    /// One tally for all that differ only on decided sites, so that states which hold them merge:
    /// the rest of a rook's line is the same wherever the rook stood.
    fn stand_in(&mut self, change: Change, tally: TallyId, formula: Formula) -> Formula {
        if !matches!(change, Change::Site(_)) {
            return formula;
        }
        *self.stand_ins.entry(tally).or_insert_with(|| {
            let Some(parts) = self.undecided.open_parts(self.problem, tally) else {
                return formula;
            };
            // Pool steps know only the tallies that the rules read, and may yet follow a block.
            let exact = self.problem.tallies.find(&parts);
            let exact =
                exact.filter(|&it| self.undecided.is_route() && !self.undecided.is_pooled(it));
            let other =
                exact.unwrap_or_else(|| *self.first_with_parts.entry(parts).or_insert(tally));
            self.formulas.add(FormulaNode::Tally(other))
        })
    }

    fn rest(&mut self, tally: TallyId) -> Bounds {
        let mut bounds =
            *self.bounds.entry(tally).or_insert_with(|| self.undecided.bounds(self.problem, tally));
        if let Some((capacity, _)) = self.under
            && let Some(rate) = self.rate(tally, capacity.tally)
        {
            bounds.high = rate.most_for(capacity.room).min(bounds.high).max(bounds.low);
        }
        bounds
    }

    pub(super) fn added(&self, change: Change, label: u32, tally: TallyId) -> Int {
        let tallies = &self.problem.tallies;
        match change {
            Change::Known(domains) => {
                let weights = domains.known.ones().filter_map(|site| {
                    Some(tallies.weights(tally, site)?[domains.values[site][0] as usize])
                });
                weights.fold(0, Int::saturating_add)
            }
            Change::Site(site) => {
                tallies.weights(tally, site).map_or(0, |weights| weights[label as usize])
            }
            Change::Pool(pool) => pool.weight(tally).saturating_mul(label.into()),
            Change::Review => 0,
        }
    }
}

/// Keeps the parts that can still be the greatest. `ends` gives a part's least and greatest.
fn drop_outdone(
    parts: &mut Parts<Formula>,
    bounds: &[Bounds],
    ends: impl Fn(&Bounds) -> (Int, Int),
) {
    let Some((leader, floor)) = bounds.iter().map(&ends).enumerate().max_by_key(|part| part.1)
    else {
        return;
    };
    let mut keep =
        bounds.iter().enumerate().map(|(at, part)| at == leader || ends(part).1 > floor.0);
    parts.retain(|_| keep.next() == Some(true));
}

/// Clearing a table costs as much as its capacity, which one large stage would leave to all.
fn empty<K, V>(table: &mut FxHashMap<K, V>) {
    if table.capacity() > 8 * table.len() + 256 {
        *table = FxHashMap::default();
    }
    table.clear();
}
