//! Lowers a model's terms to formulas over tallies, as a compiler lowers a syntax tree.
//!
//! Each count of pieces becomes a tally, `attacks` becomes conditions on the cells of each line,
//! and shapes and groups become frontier rules. A term may have no value, as the place of a piece
//! that is off the board has none, so each is lowered to two formulas: its value, and whether it is
//! present. A few rules that the others imply are added, since they show dead ends sooner.

mod attacks;
mod counts;
mod groups;
mod shapes;

use rustc_hash::FxHashMap;

use super::input::Input;
use crate::model::definition::Renaming;
use crate::model::term::{Comparison, Term, TermId};
use crate::problem::{
    Encoding, Formula, FormulaNode, INFINITY, Int, MISSING, Origin, SiteKind, SiteProblem, TRUE,
    TallyDraft, TallyId,
};
use crate::{Budget, Result};

pub struct Lowering<'a> {
    input: &'a Input<'a>,
    budget: &'a Budget,
    encoding: &'a Encoding,
    pub problem: SiteProblem,
    /// Terms are read on the image of the position under the inverse of this.
    back: Option<Renaming>,
    lowered: FxHashMap<TermId, Lowered>,
}

#[derive(Clone, Copy)]
struct Lowered {
    value: Formula,
    present: Formula,
}

/// The problem of all the rules and queries of a model, on the sites of `encoding`.
pub fn lower(input: &Input, encoding: &Encoding, budget: &Budget) -> Result<SiteProblem> {
    let mut lowering = Lowering::with_rules(input, encoding, budget, |_| true)?;
    for query in 0..input.queries.len() {
        let value = lowering.query(query)?;
        let formula = lowering.problem.formulas.add(FormulaNode::Query(query, value));
        lowering.problem.require(formula, Origin::Query(query));
    }
    Ok(lowering.problem)
}

impl<'a> Lowering<'a> {
    pub fn with_rules(
        input: &'a Input<'a>,
        encoding: &'a Encoding,
        budget: &'a Budget,
        keep: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let problem = SiteProblem { sites: encoding.sites.clone(), ..SiteProblem::default() };
        let lowered = FxHashMap::default();
        let mut lowering = Self { input, budget, encoding, problem, back: None, lowered };
        let mut amounts = Vec::new();
        for (index, rule) in input.rules.iter().enumerate().filter(|rule| keep(rule.0)) {
            let formula = lowering.condition(*rule)?;
            lowering.problem.require(formula, Origin::Rule(index));
            if let Some((tally, low, high)) = lowering.problem.formulas.limit(formula)
                && input.hints.amounts.contains(&index)
            {
                let operand = lowering.problem.formulas.add(FormulaNode::Tally(tally));
                amounts.push(SupplyRule { operand, tally, low, high });
            }
        }
        lowering.bound_numbers(&amounts);
        lowering.demand_room(SiteKind::Cell, &amounts);
        lowering.demand_room(SiteKind::Card, &amounts);
        lowering.demand_whole_pieces(&amounts);
        Ok(lowering)
    }

    /// From now on, reads terms on the image of the position under `renaming`.
    pub fn look_through(&mut self, renaming: &Renaming) {
        self.back = Some(renaming.inverse());
        self.lowered.clear();
    }

    pub fn condition(&mut self, term: TermId) -> Result<Formula> {
        Ok(self.term(term)?.value)
    }

    /// Appends conditions that all hold just when `condition` does.
    pub fn conjuncts(&mut self, condition: Formula, out: &mut Vec<Formula>) {
        self.problem.formulas.conjuncts(condition, out);
    }

    pub fn some_fails(&mut self, conditions: &[Formula]) -> Formula {
        let all_hold = self.problem.formulas.all(conditions);
        self.problem.formulas.not(all_hold)
    }

    pub fn query(&mut self, query: usize) -> Result<Formula> {
        let Lowered { value, present } = self.term(self.input.queries[query])?;
        let missing = self.problem.formulas.constant(MISSING);
        Ok(self.problem.formulas.choose(present, value, missing))
    }

    fn term(&mut self, id: TermId) -> Result<Lowered> {
        if let Some(&lowered) = self.lowered.get(&id) {
            return Ok(lowered);
        }
        self.budget.check(self.problem.bytes())?;
        let term = &self.input.terms[id];
        let mut ids = Vec::new();
        term.for_each_part(|part| ids.push(part));
        let mut parts = Vec::with_capacity(ids.len());
        for part in ids {
            parts.push(self.term(part)?);
        }
        let lowered = self.combine(term, &parts)?;
        self.lowered.insert(id, lowered);
        Ok(lowered)
    }

    #[inline(never)]
    fn combine(&mut self, term: &Term, parts: &[Lowered]) -> Result<Lowered> {
        let (values, present): (Vec<_>, Vec<_>) =
            parts.iter().map(|p| (p.value, p.present)).unzip();
        let formulas = &mut self.problem.formulas;
        let mut all_present = formulas.all(&present);
        let value = match term {
            Term::Constant(value) => formulas.constant((*value).into()),
            Term::Count(pieces, places) => self.count(pieces, places.ones()),
            Term::Pos { pieces, nth } => return self.position(pieces, *nth as Int),
            Term::Attacks { attackers, target } => self.attacks(attackers, target)?,
            Term::Groups(term) => self.groups(term),
            // One frontier rule sees to all the shapes.
            Term::Whole(_) => TRUE,
            Term::Var(var) => self.var(*var),
            Term::Sum(constant, weighted) => {
                let weights = weighted.iter().map(|part| Int::from(part.0));
                self.problem.sum((*constant).into(), weights.zip(values))
            }
            Term::Product(..) => formulas.product(values[0], values[1]),
            Term::Quotient(_, divisor) => formulas.quotient(values[0], (*divisor).into()),
            Term::Remainder(_, divisor) => formulas.remainder(values[0], (*divisor).into()),
            Term::Min(_) => formulas.extreme(&values, Int::min, FormulaNode::Min),
            Term::Max(_) => formulas.extreme(&values, Int::max, FormulaNode::Max),
            Term::Abs(_) => {
                let negated = formulas.sum(0, [(-1, values[0])]);
                formulas.extreme(&[values[0], negated], Int::max, FormulaNode::Max)
            }
            Term::If { .. } => {
                all_present = formulas.choose(values[0], present[1], present[2]);
                formulas.choose(values[0], values[1], values[2])
            }
            Term::Compare(comparison, ..) => {
                let holds = self.compare(*comparison, values[0], values[1]);
                let present = std::mem::replace(&mut all_present, TRUE);
                self.problem.formulas.all(&[holds, present])
            }
            Term::Not(_) => formulas.not(values[0]),
            Term::All(_) => formulas.all(&values),
            Term::Any(_) => formulas.any(&values),
            Term::Can(_) | Term::Stuck => unreachable!("no rule or query speaks of play"),
        };
        Ok(Lowered { value, present: all_present })
    }

    pub fn compare(&mut self, comparison: Comparison, a: Formula, b: Formula) -> Formula {
        let difference = self.problem.sum(0, [(1, a), (-1, b)]);
        let formulas = &mut self.problem.formulas;
        match comparison {
            Comparison::Less => formulas.within(difference, -INFINITY, -1),
            Comparison::LessOrEqual => formulas.within(difference, -INFINITY, 0),
            Comparison::Equal => formulas.within(difference, 0, 0),
            Comparison::NotEqual => {
                let equal = formulas.within(difference, 0, 0);
                formulas.not(equal)
            }
        }
    }

    /// Digits and chains can spell more than their number may be.
    fn bound_numbers(&mut self, amounts: &[SupplyRule]) {
        for number in &self.encoding.numbers {
            let first = number.sites.start;
            let is_bounded = match self.encoding.sites[first].kind {
                SiteKind::Chain => amounts.iter().any(|amount| {
                    let weights = self.problem.tallies.weights(amount.tally, first);
                    weights.is_some_and(|weights| weights[weights.len() - 1] > amount.high)
                }),
                _ => number.sites.len() == 1,
            };
            if !is_bounded {
                let mut draft = TallyDraft::default();
                self.add_number(number, &mut draft);
                let offset = self.problem.finish(draft);
                let formula = self.problem.formulas.within(offset, -INFINITY, number.span.into());
                self.problem.require(formula, Origin::Engine);
            }
        }
    }

    /// On a crowded board each exact amount may still have room when all together have none.
    fn demand_room(&mut self, kind: SiteKind, amounts: &[SupplyRule]) {
        let spots = self.problem.spots(kind);
        let lies_within = |tally| self.problem.tallies.parts(tally).all(|p| spots.contains(&p.0));
        let exact: Vec<_> =
            amounts.iter().filter(|a| a.low == a.high && lies_within(a.tally)).collect();
        let needed: Int = exact.iter().map(|amount| amount.low).sum();
        if exact.len() > 1 && 2 * needed > spots.len() as Int {
            let total = self.problem.sum(0, exact.iter().map(|amount| (1, amount.operand)));
            let formula = self.problem.formulas.within(total, needed, INFINITY);
            self.problem.require(formula, Origin::Implied);
        }
    }
}

/// A supply or pile size.
struct SupplyRule {
    operand: Formula,
    tally: TallyId,
    low: Int,
    high: Int,
}
