//! All that edition 1 may know of a model. No other file here sees a [`Definition`], and the
//! fingerprint takes an [`Input`] apart field by field, so nothing can move an index unhashed.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cell_order;
use crate::model::cosmetic::Cosmetic;
use crate::model::definition::{Order, RuleOrigin, Supply};
use crate::model::grid::Grid;
use crate::model::schema::Slot;
use crate::model::term::{Comparison, Term, TermId, Terms};
use crate::problem::Anchors;
use crate::{Definition, Schema};

pub struct Input<'a> {
    /// Without what only notations and pictures need.
    pub(super) schema: Schema,
    pub(super) order: Order,
    pub(super) layout: u32,
    pub(super) supplies: &'a [Supply],
    pub(super) terms: &'a Terms,
    pub(super) rules: Vec<TermId>,
    /// Only a count has any.
    pub(super) queries: Vec<TermId>,
    pub(super) hints: Hints,
    /// Follows from the rest, and is worked out once for all encodings.
    pub(super) anchors: OnceLock<Option<Arc<Anchors>>>,
}

/// What changes no position, but may steer the plan.
#[derive(PartialEq)]
pub(super) struct Hints {
    /// Each cell's key in the second scan, which on a graph follows the edges.
    pub cell_keys: Vec<usize>,
    /// The rules that were written as supplies and pile sizes.
    pub amounts: Range<usize>,
    pub slot_limits: Vec<i64>,
}

impl<'a> Input<'a> {
    pub fn new(definition: &'a Definition) -> Self {
        let (whole, rules) = (&*definition.schema, &definition.rules);
        let schema = Schema {
            players: whole.players.clone(),
            cells: whole.cells.clone(),
            grid: whole.grid.clone().map(|grid| Grid { is_hex: Cosmetic(false), ..grid }),
            pieces: whole.pieces.clone(),
            piles: whole.piles.clone(),
            slots: whole.slots.clone(),
            vars: whole.vars.clone(),
            ..Schema::default()
        };
        let count = |origin| rules.iter().filter(|rule| rule.origin == origin).count();
        let first_amount = count(RuleOrigin::Placement);
        let hints = Hints {
            cell_keys: cell_order::across(&schema, &whole.edges),
            amounts: first_amount..first_amount + count(RuleOrigin::Amount),
            slot_limits: definition.slot_limits.clone(),
        };
        Self {
            schema,
            order: definition.order,
            layout: definition.layout,
            supplies: &definition.supplies,
            terms: &definition.terms,
            rules: rules.iter().map(|rule| rule.term).collect(),
            queries: definition.queries.iter().map(|query| query.term).collect(),
            hints,
            anchors: OnceLock::new(),
        }
    }

    /// The same, with the hints that the rest implies: no edges, and each rule that could be a
    /// supply or a pile's size taken as one.
    pub(super) fn with_implied_hints(&self) -> Self {
        let (schema, supplies) = (&self.schema, self.supplies);
        let first = supplies.iter().filter(|supply| !supply.on.is_full()).count();
        let amounts: Vec<_> =
            self.rules[first..].iter().map_while(|&rule| self.as_amount(rule)).collect();
        let limit = |slot: &Slot| {
            let sizes =
                amounts.iter().filter(|(pile, _)| *pile == Some(slot.pile)).map(|size| size.1);
            sizes.chain(supplies[slot.piece].most).min().unwrap_or(0)
        };
        let hints = Hints {
            cell_keys: cell_order::across(schema, &[]),
            amounts: first..first + amounts.len(),
            slot_limits: schema.slots.iter().map(limit).collect(),
        };
        Self {
            schema: schema.clone(),
            rules: self.rules.clone(),
            queries: self.queries.clone(),
            hints,
            anchors: OnceLock::new(),
            ..*self
        }
    }

    /// The terms that `roots` reach, each with its number and after its parts.
    pub(super) fn needed_terms<'r>(
        &self,
        roots: impl Iterator<Item = &'r TermId>,
    ) -> impl Iterator<Item = (usize, &Term)> {
        let mut is_needed = vec![false; self.terms.len()];
        roots.for_each(|root| is_needed[root.index()] = true);
        for (index, term) in self.terms.iter().enumerate().rev() {
            if is_needed[index] {
                term.for_each_part(|part| is_needed[part.index()] = true);
            }
        }
        self.terms.iter().enumerate().filter(move |&(index, _)| is_needed[index])
    }

    /// The pile, if it is a pile's size, and the most that the rule allows.
    fn as_amount(&self, rule: TermId) -> Option<(Option<usize>, i64)> {
        let upper = match &self.terms[rule] {
            Term::All(ends) if ends.len() == 2 => ends[1],
            _ => rule,
        };
        let Term::Compare(Comparison::Equal | Comparison::LessOrEqual, count, most) =
            self.terms[upper]
        else {
            return None;
        };
        let (Term::Count(pieces, places), &Term::Constant(most)) =
            (&self.terms[count], &self.terms[most])
        else {
            return None;
        };
        let is_everything = pieces.ones().eq(0..self.supplies.len());
        let pile = places.minimum().and_then(|place| place.checked_sub(self.schema.cells.len()));
        if is_everything && places.count_ones(..) == 1 && pile.is_some() {
            return Some((pile, most));
        }
        let is_supplied = |piece| {
            self.supplies
                .get(piece)
                .and_then(|supply: &Supply| supply.most)
                .is_some_and(|own| own <= most)
        };
        (places.is_full() && pieces.ones().all(is_supplied)).then_some((None, most))
    }
}
