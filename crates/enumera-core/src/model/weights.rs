//! The weight of a position: the number of ways to lay it out with every copy told apart.
//!
//! A lot of n copies, with k1, k2, ... in each place with each owner and form and r left out, gives
//! the factor n! / (k1! k2! ... r!). A pile of dice gives (k1 + k2 + ...)! / (k1! k2! ...). A var
//! gives the number of its faces that show its value.

use super::definition::{DeclaredAmount, Definition, Faces};
use super::schema::Slot;
use crate::base::names::quoted;
use crate::{Error, ErrorKind, Result};

pub struct Weights {
    pub lots: Vec<Lot>,
    /// For each pile, the least and the most that it holds, if it has a size.
    pub pile_sizes: Vec<Option<(i64, i64)>>,
    pub faces: Faces,
}

/// Copies that are alike until they are told apart, or the dice of one pile.
pub struct Lot {
    /// None for dice.
    pub pieces: Vec<usize>,
    /// The slots that its copies may lie in.
    pub slots: Vec<usize>,
    pub least: i64,
    pub copies: i64,
}

impl Lot {
    pub fn is_dice(&self) -> bool {
        self.pieces.is_empty()
    }
}

impl Weights {
    /// Fails for a model whose positions have no weight.
    pub fn new(definition: &Definition) -> Result<Self> {
        let schema = &definition.schema;
        let mut pile_sizes = vec![None; schema.piles.len()];
        let mut own_amounts = vec![0; schema.pieces.len()];
        let mut lot_of = vec![None; schema.pieces.len()];
        let mut supplies = Vec::new();
        for amount in &definition.amounts {
            match amount.pile {
                Some(pile) => pile_sizes[pile] = Some((amount.min, amount.max)),
                None => supplies.push(amount),
            }
        }
        // The amount of a promoted form is a mere rule where its base has one.
        supplies.sort_by_key(|amount| schema.pieces[amount.pieces[0]].promoted_from.is_some());
        let mut lots = Vec::new();
        for &DeclaredAmount { ref pieces, min, max, .. } in supplies {
            let kind = &schema.pieces[pieces[0]].kind;
            for &piece in pieces.iter().filter(|&&piece| schema.pieces[piece].kind == *kind) {
                own_amounts[piece] += 1;
                if own_amounts[piece] > 1 {
                    return Err(no_weight(format!(
                        "{} has both `each` and `total`, so it is unclear how many copies there \
                         are. Keep one, and write the other as a rule",
                        quoted(kind)
                    )));
                }
            }
            if lot_of[pieces[0]].is_none() {
                pieces.iter().for_each(|&piece| lot_of[piece] = Some(lots.len()));
                lots.push(Lot {
                    pieces: pieces.clone(),
                    slots: Vec::new(),
                    least: min,
                    copies: max,
                });
            }
        }

        let mut slots = 0..0;
        for in_pile in schema.slots.chunk_by(|a, b| a.pile == b.pile) {
            slots = slots.end..slots.end + in_pile.len();
            let open = slots.clone().filter(|&slot| definition.slot_limits[slot] > 0);
            let find =
                |has_amount| in_pile.iter().find(|it| lot_of[it.piece].is_some() == has_amount);
            match (find(true), find(false)) {
                (Some(dealt), Some(die)) => {
                    let [dealt, die] = [dealt, die].map(|it| quoted(&schema.pieces[it.piece].kind));
                    return Err(no_weight(format!(
                        "the pile {} mixes {dealt}, which has an amount and is dealt, with {die}, \
                         which has none and is rolled like a die. Give each an amount, or keep \
                         them to piles of their own with `on`",
                        quoted(&schema.piles[in_pile[0].pile])
                    )));
                }
                (None, _) => {
                    let (least, copies) = pile_sizes[in_pile[0].pile].unwrap_or_default();
                    lots.push(Lot { pieces: Vec::new(), slots: open.collect(), least, copies });
                }
                _ => open.for_each(|slot| {
                    lot_of[schema.slots[slot].piece].inspect(|&lot| lots[lot].slots.push(slot));
                }),
            }
        }
        Ok(Self { lots, pile_sizes, faces: definition.faces.clone() })
    }

    /// Whether the amounts alone show that all positions weigh the same.
    pub fn is_even(&self, definition: &Definition) -> bool {
        self.lots.iter().all(|lot| is_even(lot, definition)) && self.has_fair_dice()
    }

    /// Whether some hands are likelier than others. A pile of any size that takes pieces from the
    /// board is a reserve, and no hand.
    pub fn has_uneven_hands(&self, definition: &Definition) -> bool {
        let schema = &definition.schema;
        let is_dealt = |&slot: &usize| {
            let Slot { pile, piece } = schema.slots[slot];
            self.pile_sizes[pile].is_some_and(|(least, most)| least == most)
                || !definition.supplies[piece].on.contains_any_in_range(..schema.cells.len())
                    && schema.parts_of(piece).is_empty()
        };
        !self.has_fair_dice()
            || self
                .lots
                .iter()
                .any(|lot| lot.slots.iter().any(is_dealt) && !is_even(lot, definition))
    }

    /// Whether each var has all its values on equally many faces.
    fn has_fair_dice(&self) -> bool {
        self.faces.values().all(|faces| {
            let mut repeats = faces.chunk_by(|a, b| a == b).map(<[_]>::len);
            let first = repeats.next();
            repeats.all(|own| Some(own) == first)
        })
    }
}

fn is_even(lot: &Lot, definition: &Definition) -> bool {
    let lie_apart = lot.slots.iter().all(|&slot| definition.slot_limits[slot] <= 1);
    lot.copies <= 1 || lot.least == lot.copies && lie_apart
}

fn no_weight(cause: String) -> Error {
    Error::new(ErrorKind::Model, format!("this model's positions have no weight: {cause}"))
}
