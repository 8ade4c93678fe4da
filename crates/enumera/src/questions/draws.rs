//! A position with no board as independent *draws*, and terms as sums to which each draw adds.
//!
//! A var is one draw, and the piles are read in one of two ways: see [`Unit`]. The size of a pile is
//! then a rule like any other.

use std::collections::BTreeMap;

use crate::BigUint;
use crate::model::definition::Definition;
use crate::model::term::{Term, TermId};
use crate::model::weights::Weights;
use crate::questions::Allowance;
use crate::questions::linear::{Conjunct, counted_columns};

/// A var or a pile count with more values is left to the other plans.
const MOST_VALUES: i64 = 1 << 14;

/// What a draw of the piles is.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// A die, which picks a face, or a copy of a piece, which picks a pile or stays out. That suits
    /// sums of counts, such as the pips.
    Copy,
    /// How many of one piece a pile has. That suits sums of what each count is, such as how many
    /// faces show.
    Count,
}

/// What a term depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    Nothing,
    OneDraw(usize),
    /// It is a sum over the draws.
    Additive,
    Tangled,
}

/// Some draws that are alike.
pub struct Draw {
    pub copies: i64,
    /// For each outcome, how many ways lead to it.
    pub ways: Vec<BigUint>,
}

/// A term as a constant, and what the outcomes of some draws add to it.
#[derive(Default)]
pub struct Addends {
    pub constant: i128,
    pub by_draw: BTreeMap<usize, Vec<i128>>,
}

pub struct Draws<'a> {
    definition: &'a Definition,
    /// The vars come first.
    pub all: Vec<Draw>,
    /// By term.
    pub reads: Vec<Reads>,
    /// By term: its one value if it reads nothing, and its value for each outcome if it reads one draw.
    pub values: Vec<Vec<i64>>,
    /// By column of a pile count, the draw and the outcome that add one to it.
    sources: Vec<Option<(usize, usize)>>,
    /// The pile counts that share some dice or copies. Their ways leave out how those can be mixed.
    pub mixed: Vec<usize>,
    unit: Unit,
}

/// By term.
pub fn classify(definition: &Definition, terms: &[TermId], unit: Unit) -> Vec<Reads> {
    let mut reads = vec![Reads::Nothing; definition.terms.len()];
    for &id in terms {
        let term = &definition.terms[id];
        let mut own = match term {
            Term::Var(var) => Reads::OneDraw(*var),
            Term::Count(pieces, places) => {
                let mut columns = counted_columns(definition, pieces, places);
                match (unit, columns.next(), columns.next()) {
                    (Unit::Count, Some(only), None) => {
                        Reads::OneDraw(definition.schema.vars.len() + only)
                    }
                    _ => Reads::Additive,
                }
            }
            _ => Reads::Nothing,
        };
        term.for_each_part(|part| {
            own = match (own, reads[part.index()]) {
                (Reads::Tangled, _) | (_, Reads::Tangled) => Reads::Tangled,
                (own, Reads::Nothing) => own,
                (Reads::Nothing, draw @ Reads::OneDraw(_)) => draw,
                (Reads::OneDraw(a), Reads::OneDraw(b)) if a == b => own,
                _ if matches!(term, Term::Sum(..)) => Reads::Additive,
                _ => Reads::Tangled,
            }
        });
        reads[id.index()] = own;
    }
    reads
}

impl<'a> Draws<'a> {
    /// Each draw keeps to those `conjuncts` that read it alone. `None` if a number may be missing, a
    /// draw has no outcome, or the piles do not suit the unit.
    pub fn new(
        (definition, weights): (&'a Definition, Option<&Weights>),
        (terms, reads, unit): (&[TermId], Vec<Reads>, Unit),
        conjuncts: &[Conjunct],
        allowance: &mut Allowance,
    ) -> Option<Self> {
        let schema = &definition.schema;
        let values = vec![Vec::new(); reads.len()];
        let sources = vec![None; schema.slots.len()];
        let mut draws =
            Self { definition, all: Vec::new(), reads, values, sources, mixed: Vec::new(), unit };
        for var in 0..schema.vars.len() {
            let range = schema.var_range(var);
            range.end().checked_sub(*range.start()).filter(|&span| span < MOST_VALUES)?;
            allowance.spend(20 * range.clone().count() as u64)?;
            let faces = weights.and_then(|weights| weights.faces.get(&var));
            let mut ways = vec![u64::from(faces.is_none()); range.clone().count()];
            for face in faces.into_iter().flat_map(|faces| faces.iter()) {
                ways[(face - range.start()) as usize] += 1;
            }
            draws.all.push(Draw { copies: 1, ways: ways.into_iter().map(Into::into).collect() });
        }
        match unit {
            Unit::Copy if schema.slots.is_empty() => {}
            Unit::Copy => draws.add_copies(weights?)?,
            Unit::Count => draws.add_counts(weights, allowance)?,
        }
        for &term in terms {
            draws.values[term.index()] = draws.evaluate(term, allowance)?;
        }
        for conjunct in conjuncts {
            if let Reads::OneDraw(draw) = draws.reads[conjunct.term.index()] {
                let outcomes =
                    draws.all[draw].ways.iter_mut().zip(&draws.values[conjunct.term.index()]);
                for (ways, _) in outcomes.filter(|outcome| (*outcome.1 == 1) != conjunct.holds) {
                    *ways = BigUint::ZERO;
                }
            }
        }
        draws.all.iter().all(|draw| draw.possible().next().is_some()).then_some(draws)
    }

    fn add_copies(&mut self, weights: &Weights) -> Option<()> {
        for lot in weights.lots.iter().filter(|lot| lot.copies > 0) {
            let may_stay_out = lot.least < lot.copies;
            if may_stay_out && lot.is_dice() {
                return None;
            }
            for (outcome, &slot) in lot.slots.iter().enumerate() {
                self.sources[slot] = Some((self.all.len(), outcome));
            }
            let ways = vec![1u32.into(); lot.slots.len() + usize::from(may_stay_out)];
            self.all.push(Draw { copies: lot.copies, ways });
        }
        Some(())
    }

    /// Only one lot may spread over several counts, and it must be dice or be dealt whole.
    fn add_counts(&mut self, weights: Option<&Weights>, allowance: &mut Allowance) -> Option<()> {
        let first = self.all.len();
        for &most in &self.definition.slot_limits {
            allowance.spend(200 * Some(most).filter(|&most| most < MOST_VALUES)? as u64)?;
            self.all.push(Draw { copies: 1, ways: vec![1u32.into(); most as usize + 1] });
        }
        for lot in weights.iter().flat_map(|weights| &weights.lots).filter(|lot| lot.copies > 1) {
            match lot.slots[..] {
                [slot] if !lot.is_dice() => {
                    let ways = &mut self.all[first + slot].ways;
                    for taken in 1..ways.len() {
                        let left = (lot.copies - taken as i64 + 1).max(0) as u64;
                        ways[taken] = &ways[taken - 1] * left / taken;
                        allowance.spend(ways[taken].bits() / 8)?;
                    }
                }
                [] | [_] => {}
                _ if self.mixed.is_empty() && (lot.is_dice() || lot.least == lot.copies) => {
                    self.mixed.extend(lot.slots.iter().map(|slot| first + slot));
                }
                _ => return None,
            }
        }
        Some(())
    }

    /// The `values` of a term, given those of its parts.
    fn evaluate(&self, id: TermId, allowance: &mut Allowance) -> Option<Vec<i64>> {
        let term = &self.definition.terms[id];
        let outcomes = match (term, self.reads[id.index()]) {
            (Term::Var(var), _) => return Some(self.definition.schema.var_range(*var).collect()),
            (Term::Count(..), Reads::OneDraw(draw)) => {
                allowance.spend(self.all[draw].ways.len() as u64)?;
                return Some((0..self.all[draw].ways.len() as i64).collect());
            }
            (_, Reads::OneDraw(draw)) => self.all[draw].ways.len(),
            (_, Reads::Nothing) => 1,
            _ => 0,
        };
        term.for_each_part(|_| allowance.0 = allowance.0.saturating_sub(5 * outcomes as u64));
        allowance.spend(20)?;
        let value = |outcome: usize| {
            term.arithmetic(|part| {
                let values = &self.values[part.index()];
                values.get(outcome).or(values.first()).copied()
            })
        };
        (0..outcomes).map(value).collect()
    }

    /// Of a term that is not tangled.
    pub fn addends(&self, term: TermId, allowance: &mut Allowance) -> Option<Addends> {
        let mut addends = Addends::default();
        self.add(&mut addends, 1, term, allowance).map(|()| addends)
    }

    fn add(
        &self,
        sum: &mut Addends,
        weight: i128,
        id: TermId,
        allowance: &mut Allowance,
    ) -> Option<()> {
        let mut gain = |draw: usize, outcome: usize, value: i64| {
            let blank = || vec![0; self.all[draw].ways.len()];
            let own = &mut sum.by_draw.entry(draw).or_insert_with(blank)[outcome];
            *own = own.checked_add(weight.checked_mul(value.into())?)?;
            allowance.spend(20)
        };
        let values = &self.values[id.index()];
        let (constant, parts) = match (&self.definition.terms[id], self.reads[id.index()]) {
            (_, Reads::OneDraw(draw)) => {
                return (0..values.len()).try_for_each(|nth| gain(draw, nth, values[nth]));
            }
            (Term::Count(pieces, places), _) if self.unit == Unit::Count => {
                let columns = counted_columns(self.definition, pieces, places);
                return columns.map(|it| self.definition.schema.vars.len() + it).try_for_each(
                    |draw| {
                        (1..self.all[draw].ways.len())
                            .try_for_each(|nth| gain(draw, nth, nth as i64))
                    },
                );
            }
            (Term::Count(pieces, places), _) => {
                let columns = counted_columns(self.definition, pieces, places);
                let mut sources = columns.filter_map(|column| self.sources[column]);
                return sources.try_for_each(|(draw, outcome)| gain(draw, outcome, 1));
            }
            (Term::Sum(constant, parts), Reads::Additive) => (*constant, &parts[..]),
            _ => (*values.first()?, &[][..]),
        };
        sum.constant = sum.constant.checked_add(weight.checked_mul(constant.into())?)?;
        parts.iter().try_for_each(|&(factor, part)| {
            allowance.spend(20)?;
            self.add(sum, weight.checked_mul(factor.into())?, part, allowance)
        })
    }

    /// The least and the most that a sum can be.
    pub fn range(&self, addends: &Addends) -> Option<(i128, i128)> {
        let mut ends = (addends.constant, addends.constant);
        for (&draw, gains) in &addends.by_draw {
            let (least, most) = self.all[draw].ends(gains);
            let copies = i128::from(self.all[draw].copies);
            ends.0 = ends.0.checked_add(least.checked_mul(copies)?)?;
            ends.1 = ends.1.checked_add(most.checked_mul(copies)?)?;
        }
        Some(ends)
    }
}

impl Draw {
    /// The outcomes that some way leads to.
    pub fn possible(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.ways.len()).filter(|&outcome| self.ways[outcome] != BigUint::ZERO)
    }

    /// The least and the most that one copy adds.
    pub fn ends(&self, gains: &[i128]) -> (i128, i128) {
        let gains = self.possible().map(|outcome| gains[outcome]);
        (gains.clone().min().unwrap_or(0), gains.max().unwrap_or(0))
    }
}
