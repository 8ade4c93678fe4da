//! The direct evaluator: judges one position from the model's terms, with no diagram.
//!
//! It shares nothing with the compiler but the parsed model, so each checks the other. A position
//! is first turned into one set of cells for each piece, which makes a count a few machine words.

mod attacks;
mod board;
pub mod dice;
mod occupancy;
pub mod prospect;
pub mod sampling;
pub mod steps;

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::definition::Definition;
use super::term::{PieceSet, PlaceSet, Term, TermId};
use occupancy::Occupancy;
use steps::{StepFault, StepMeter};

use rustc_hash::FxHashMap;

/// Judges rows of [`Schema::columns`](crate::Schema::columns) whose values the schema can name.
///
/// A row may break any supply. Arithmetic then saturates, which it never does on other rows.
#[derive(Clone, Debug)]
pub struct Evaluator(Arc<EvaluatorTables>);

#[derive(Debug)]
struct EvaluatorTables {
    definition: Arc<Definition>,
    /// For each term that several others use, its place in a position's memo.
    memo_places: Vec<Option<u32>>,
    memo_len: usize,
    /// The column for `pile * (pieces + 1) + piece`, if that piece may enter that pile.
    slot_columns: Vec<Option<u32>>,
}

impl Evaluator {
    pub fn new(definition: Arc<Definition>) -> Evaluator {
        let mut uses = vec![0u8; definition.terms.len()];
        let mut note = |term: TermId| uses[term.index()] = uses[term.index()].saturating_add(1);
        definition.terms.iter().for_each(|term| term.for_each_part(&mut note));
        definition.rules.iter().for_each(|rule| note(rule.term));
        let mut memo_len = 0;
        let memo_places = definition.terms.iter().zip(uses).map(|(term, uses)| {
            (uses > 1 && !matches!(term, Term::Constant(_) | Term::Var(_))).then(|| {
                memo_len += 1;
                memo_len as u32 - 1
            })
        });
        let memo_places = memo_places.collect();
        let memo_len = if definition.game.is_some() { 0 } else { memo_len };

        let schema = &definition.schema;
        let stride = schema.pieces.len() + 1;
        let mut slot_columns = vec![None; schema.piles.len() * stride];
        for (slot, column) in schema.slots.iter().zip(schema.cells.len() as u32..) {
            slot_columns[slot.pile * stride + slot.piece] = Some(column);
        }
        Evaluator(Arc::new(EvaluatorTables { definition, memo_places, memo_len, slot_columns }))
    }

    /// For several questions about one position.
    pub fn trial<'a>(&'a self, row: &'a [i64]) -> Trial<'a> {
        Trial::new(&self.0, row)
    }

    /// The rules that a position breaks, as indices into the definition's.
    pub fn broken_rules(&self, row: &[i64]) -> Vec<usize> {
        let mut trial = Trial::new(&self.0, row);
        let rules = &self.0.definition.rules;
        (0..rules.len()).filter(|&rule| !trial.holds(rules[rule].term)).collect()
    }

    pub fn first_broken(&self, row: &[i64]) -> Option<usize> {
        let mut trial = Trial::new(&self.0, row);
        self.0.definition.rules.iter().position(|rule| !trial.holds(rule.term))
    }

    /// The value of one of the definition's queries. `None` is missing.
    pub fn query(&self, query: usize, row: &[i64]) -> Option<i64> {
        Trial::new(&self.0, row).value(self.0.definition.queries[query].term)
    }
}

/// The judging of one position.
pub struct Trial<'a> {
    model: &'a EvaluatorTables,
    row: &'a [i64],
    occupancy: Occupancy,
    /// The values of shared terms, once found.
    memo: SmallVec<[Option<Option<i64>>; 32]>,
    /// Serves a game instead, which has many shared terms and needs few on any one position.
    sparse_memo: FxHashMap<u32, Option<i64>>,
    is_stuck: bool,
    pub meter: Option<&'a StepMeter<'a>>,
    /// The step of a `can` could not be followed, so every answer since is void.
    pub fault: Option<StepFault>,
}

impl<'a> Trial<'a> {
    fn new(model: &'a EvaluatorTables, row: &'a [i64]) -> Self {
        let schema = &model.definition.schema;
        let occupancy = Occupancy::new(&row[..schema.cells.len()], schema.pieces.len());
        let (memo, sparse_memo) = (smallvec![None; model.memo_len], FxHashMap::default());
        Trial {
            model,
            row,
            occupancy,
            memo,
            sparse_memo,
            is_stuck: false,
            meter: None,
            fault: None,
        }
    }

    pub fn assume_stuck(&mut self, is_stuck: bool) {
        self.is_stuck = is_stuck;
        self.sparse_memo.clear();
    }

    pub fn holds(&mut self, condition: TermId) -> bool {
        self.value(condition) == Some(1)
    }

    pub fn value(&mut self, id: TermId) -> Option<i64> {
        let term = &self.model.definition.terms[id];
        let Some(place) = self.model.memo_places[id.index()] else { return self.compute(term) };
        let known = self.memo.get(place as usize).copied();
        known.unwrap_or_else(|| self.sparse_memo.get(&place).copied()).unwrap_or_else(|| {
            let value = self.compute(term);
            match self.memo.get_mut(place as usize) {
                Some(entry) => *entry = Some(value),
                None => _ = self.sparse_memo.insert(place, value),
            }
            value
        })
    }

    fn compute(&mut self, term: &Term) -> Option<i64> {
        Some(match term {
            Term::Count(pieces, places) => self.count(pieces, places),
            Term::Pos { pieces, nth } => self.occupancy.cells(pieces).nth(*nth)? as i64,
            Term::Attacks { attackers, target } => {
                attacks::any(&self.model.definition, self.row, &self.occupancy, attackers, target)
                    .into()
            }
            Term::Groups(term) => {
                let schema = &self.model.definition.schema;
                board::measure_groups(term, &self.row[..schema.cells.len()], schema.pieces.len())
            }
            Term::Whole(piece) => {
                let schema = &self.model.definition.schema;
                board::is_whole(schema, &self.row[..schema.cells.len()], *piece).into()
            }
            Term::Var(var) => self.row[self.model.definition.schema.var_column(*var)],
            Term::Can(step) => self.can(*step).into(),
            Term::Stuck => self.is_stuck.into(),
            _ => term.arithmetic(|part| self.value(part))?,
        })
    }

    fn count(&self, pieces: &PieceSet, places: &PlaceSet) -> i64 {
        let schema = &self.model.definition.schema;
        let mut count = self.occupancy.count(pieces, places);
        let piles = self.model.slot_columns.chunks_exact(schema.pieces.len() + 1);
        for (columns, _) in piles.zip(schema.cells.len()..).filter(|&(_, place)| places[place]) {
            for column in pieces.ones().filter_map(|piece| columns[piece]) {
                count = count.saturating_add(self.row[column as usize]);
            }
        }
        count
    }
}
