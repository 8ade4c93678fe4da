//! A position's weight as a product with one factor for each column.
//!
//! With t of a lot's n copies placed, k more can be chosen in C(n - t, k) ways. With t dice of a pile
//! rolled, k more can be mixed in among them in C(t + k, k) ways.

use num_integer::binomial;
use num_traits::One;

use crate::BigUint;
use crate::model::definition::Definition;
use crate::model::term::PieceSet;
use crate::model::weights::Weights;
use crate::questions::linear::{Addend, Linear};

pub struct Dealing<'a> {
    definition: &'a Definition,
    weights: &'a Weights,
    /// For each lot, what stands for one of its copies on a cell.
    on_cells: Vec<PieceSet>,
    /// A lot of one copy has the factor 1 throughout, and is left out of these two.
    lot_of_piece: Vec<Option<usize>>,
    lot_of_slot: Vec<Option<usize>>,
}

impl<'a> Dealing<'a> {
    pub fn new(definition: &'a Definition, weights: &'a Weights) -> Self {
        let schema = &definition.schema;
        let (mut lot_of_piece, mut lot_of_slot) =
            (vec![None; schema.pieces.len()], vec![None; schema.slots.len()]);
        let mut on_cells =
            vec![PieceSet::with_capacity(schema.pieces.len() + 1); weights.lots.len()];
        for (number, lot) in weights.lots.iter().enumerate().filter(|lot| lot.1.copies > 1) {
            let first_parts = lot.pieces.iter().flat_map(|&piece| schema.first_parts(piece));
            for piece in lot.pieces.iter().copied().chain(first_parts) {
                lot_of_piece[piece] = Some(number);
                on_cells[number].insert(piece);
            }
            for &slot in &lot.slots {
                lot_of_slot[slot] = Some(number);
            }
        }
        Self { definition, weights, on_cells, lot_of_piece, lot_of_slot }
    }

    /// For each lot, the number of its copies that lie in the columns that `are_chosen`.
    pub fn totals(&self, are_chosen: &[bool]) -> Vec<Linear<'_>> {
        let cells = self.definition.schema.cells.len();
        let mut totals = Vec::new();
        for (lot, pieces) in self.weights.lots.iter().zip(&self.on_cells) {
            let is_on_board = pieces
                .ones()
                .any(|piece| self.definition.supplies[piece].on.contains_any_in_range(..cells));
            let on_board = (0..cells).filter(|_| is_on_board).map(|column| (column, Some(pieces)));
            let in_piles =
                lot.slots.iter().filter(|_| lot.copies > 1).map(|slot| (cells + slot, None));
            let addends = on_board.chain(in_piles).filter(|own| are_chosen[own.0]);
            let addends =
                addends.map(|(column, pieces)| Addend { column, weight: 1, pieces }).collect();
            totals.push(Linear { addends, low: 0, high: lot.copies.into() });
        }
        totals
    }

    /// The lot that a column takes from, where it is so far above its least number, and how many.
    fn takes(&self, column: usize, offset: i64) -> Option<(usize, i64)> {
        match column.checked_sub(self.definition.schema.cells.len()) {
            _ if offset == 0 => None,
            Some(slot) => Some(((*self.lot_of_slot.get(slot)?)?, offset)),
            None => Some((self.lot_of_piece[offset as usize - 1]?, 1)),
        }
    }

    /// The column's factor as a binomial coefficient. `placed` says how much of a lot is in the
    /// columns before it.
    pub fn factor(&self, column: usize, offset: i64, placed: impl Fn(usize) -> i64) -> (i64, i64) {
        let schema = &self.definition.schema;
        if let Some(var) = column.checked_sub(schema.var_column(0)) {
            let value = schema.var_range(var).start() + offset;
            let repeats = |faces: &[i64]| {
                faces.partition_point(|&it| it <= value) - faces.partition_point(|&it| it < value)
            };
            return (self.weights.faces.get(&var).map_or(1, |faces| repeats(faces) as i64), 1);
        }
        let Some((number, taken)) = self.takes(column, offset) else { return (0, 0) };
        let lot = &self.weights.lots[number];
        (if lot.is_dice() { placed(number) + taken } else { lot.copies - placed(number) }, taken)
    }

    /// The weight of a position of the space, given how far each column is above its least number.
    pub fn weight(&self, offsets: impl Iterator<Item = i64>) -> BigUint {
        let (mut placed, mut weight) = (vec![0; self.weights.lots.len()], BigUint::one());
        for (column, offset) in offsets.enumerate() {
            let factor = self.factor(column, offset, |lot| placed[lot]);
            if !is_one(factor) {
                weight *= ways(factor);
            }
            if let Some((lot, taken)) = self.takes(column, offset) {
                placed[lot] += taken;
            }
        }
        weight
    }
}

pub fn is_one((n, k): (i64, i64)) -> bool {
    k == 0 || k == n
}

pub fn ways((n, k): (i64, i64)) -> BigUint {
    binomial(BigUint::from(n.max(0) as u64), BigUint::from(k as u64))
}
