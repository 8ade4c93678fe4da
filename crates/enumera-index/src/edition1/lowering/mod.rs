//! From a model's terms to formulas over tallies.

mod attacks;
mod groups;
mod shapes;

use rustc_hash::FxHashMap;

use super::input::Input;
use crate::model::definition::Renaming;
use crate::model::term::{Comparison, PieceSet, Term, TermId};
use crate::problem::{
    DIGIT_BITS, Encoding, FALSE, Formula, FormulaNode, Holder, INFINITY, Int, MISSING, NumberSites,
    Origin, Requirement, SiteKind, SiteProblem, TRUE, TallyDraft, TallyId, Values, WeightsId,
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
        lowering.problem.rules.push(Requirement { formula, origin: Origin::Query(query) });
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
            lowering.problem.rules.push(Requirement { formula, origin: Origin::Rule(index) });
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
            // One machine sees to all the shapes.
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

    /// How many of `pieces` are in `places`.
    pub(super) fn count(
        &mut self,
        pieces: &PieceSet,
        places: impl Iterator<Item = usize>,
    ) -> Formula {
        let (cells, empty) = (self.encoding.cells, self.input.schema.pieces.len());
        let counts_empty = pieces.contains(empty);
        let back = self.back.as_ref();
        let mut chosen = vec![false; empty];
        for piece in pieces.ones().filter(|&piece| piece != empty) {
            chosen[back.map_or(piece, |back| back.pieces[piece])] = true;
        }
        let (mut on_board, mut piles): (Vec<_>, Vec<_>) = places.partition(|&place| place < cells);
        on_board.iter_mut().for_each(|cell| *cell = back.map_or(*cell, |back| back.cells[*cell]));
        piles
            .iter_mut()
            .for_each(|pile| *pile = back.map_or(*pile - cells, |b| b.piles[*pile - cells]));
        on_board.sort_unstable();

        // Counting `empty` is counting the cells, less those with a piece that is not counted.
        let on_cells = self.count_on_cells(&on_board, |piece| chosen[piece] != counts_empty);
        let (constant, sign) = if counts_empty { (on_board.len() as Int, -1) } else { (0, 1) };
        let mut draft = TallyDraft::default();
        for pile in piles {
            for piece in (0..empty).filter(|&piece| chosen[piece]) {
                let column = self.input.schema.slot_column(pile, piece);
                match column.map(|column| self.encoding.holders[column]) {
                    Some(Holder::Card { site, value }) => {
                        let values = 0..self.encoding.sites[site].size as u32;
                        draft.add(site, values.map(|other| Int::from(other == value)));
                    }
                    Some(Holder::Number(index)) => {
                        self.add_number(&self.encoding.numbers[index], &mut draft)
                    }
                    _ => {}
                }
            }
        }
        let in_piles = self.problem.finish(draft);
        self.problem.sum(constant, [(sign, on_cells), (1, in_piles)])
    }

    fn count_on_cells(&mut self, cells: &[usize], is_counted: impl Fn(usize) -> bool) -> Formula {
        if let Some(anchors) = &self.encoding.anchors {
            return self.count_at_anchors(anchors, cells, is_counted);
        }
        let mut last: Option<(&Values, Option<WeightsId>)> = None;
        let mut parts = Vec::with_capacity(cells.len());
        for &cell in cells {
            let site = &self.encoding.sites[cell];
            if !last.is_some_and(|(values, _)| Values::ptr_eq(values, &site.values)) {
                let mut weights = vec![0; site.size];
                for &value in &site.values[1..] {
                    weights[value as usize] = is_counted(value as usize - 1).into();
                }
                last = Some((&site.values, self.problem.tallies.share(&weights)));
            }
            parts.extend(last.and_then(|(_, weights)| Some((cell, weights?))));
        }
        self.problem.tally(parts)
    }

    fn add_number(&self, number: &NumberSites, draft: &mut TallyDraft) {
        for (digit, site) in number.sites.clone().rev().enumerate() {
            let values = 0..self.encoding.sites[site].size;
            draft.add(site, values.map(|value| (value as Int) << (DIGIT_BITS * digit)));
        }
    }

    fn var(&mut self, var: usize) -> Formula {
        let source = self.back.as_ref().map_or(var, |back| back.vars[var]);
        let first_var = self.encoding.numbers.len() - self.input.schema.vars.len();
        let number = &self.encoding.numbers[first_var + source];
        let mut draft = TallyDraft::default();
        match self.back.as_ref().map(|back| &back.values[var]).filter(|back| !back.is_empty()) {
            Some(back) => {
                let mut renamed = vec![0; back.len()];
                back.iter().enumerate().for_each(|(value, &source)| renamed[source] = value as Int);
                draft.add(number.sites.start, renamed.into_iter());
            }
            None => self.add_number(number, &mut draft),
        }
        let offset = self.problem.finish(draft);
        self.problem.sum(number.min.into(), [(1, offset)])
    }

    /// The cell of piece `nth` is the number of prefixes of the board with at most `nth` pieces.
    fn position(&mut self, pieces: &PieceSet, nth: Int) -> Result<Lowered> {
        let mut prefixes = Vec::new();
        for length in 1..=self.encoding.cells {
            let seen = self.count(pieces, 0..length);
            prefixes.push((1, self.problem.formulas.within(seen, -INFINITY, nth)));
            self.budget.check(self.problem.bytes())?;
        }
        let formulas = &mut self.problem.formulas;
        let present = prefixes.pop().map_or(FALSE, |(_, whole)| formulas.not(whole));
        Ok(Lowered { value: formulas.sum(0, prefixes), present })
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
                self.problem.rules.push(Requirement { formula, origin: Origin::Engine });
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
            self.problem.rules.push(Requirement { formula, origin: Origin::Implied });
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
