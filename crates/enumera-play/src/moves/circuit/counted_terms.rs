//! Reads off a rule's terms whether it only counts, and what bounds it sets.

use indexmap::IndexMap;

use crate::model::definition::Definition;
use crate::model::term::{Comparison, Term, TermId};

/// Gathers what each count of a term covers. False if it reads anything else, or a part of a piece's cells.
pub(super) fn find_counts(
    definition: &Definition,
    term: TermId,
    found: &mut IndexMap<TermId, Vec<bool>>,
) -> bool {
    let (schema, cells) = (&definition.schema, definition.schema.cells.len());
    match &definition.terms[term] {
        Term::Count(pieces, places) if !pieces.contains(definition.supplies.len()) => {
            let on_board = definition.supplies.iter().enumerate().map(|(piece, supply)| {
                let own = || supply.on.ones().take_while(|&cell| cell < cells);
                let covers = pieces[piece] && own().any(|cell| places[cell]);
                (!covers || own().all(|cell| places[cell])).then_some(covers)
            });
            let in_piles = schema
                .slots
                .iter()
                .map(|slot| Some(places[cells + slot.pile] && pieces[slot.piece]));
            on_board
                .chain(in_piles)
                .collect::<Option<_>>()
                .map(|covers| found.insert(term, covers))
                .is_some()
        }
        whole @ (Term::Constant(_)
        | Term::Sum(..)
        | Term::Compare(..)
        | Term::Not(_)
        | Term::All(_)
        | Term::Any(_)
        | Term::Min(_)
        | Term::Max(_)
        | Term::Abs(_)) => {
            let mut only_counts = true;
            whole.for_each_part(|part| only_counts &= find_counts(definition, part, found));
            only_counts
        }
        _ => false,
    }
}

/// A term that the condition holds against a constant, with the least and the most that it may be.
pub(super) fn bounds_of(
    definition: &Definition,
    condition: TermId,
) -> Option<(TermId, [Option<i128>; 2])> {
    let Term::Compare(comparison, left, right) = definition.terms[condition] else { return None };
    let (term, bound, is_upper) = match (&definition.terms[left], &definition.terms[right]) {
        (_, &Term::Constant(bound)) => (left, i128::from(bound), true),
        (&Term::Constant(bound), _) => (right, i128::from(bound), false),
        _ => return None,
    };
    let slack = i128::from(comparison == Comparison::Less);
    match comparison {
        Comparison::NotEqual => None,
        Comparison::Equal => Some((term, [Some(bound); 2])),
        _ if is_upper => Some((term, [None, Some(bound - slack)])),
        _ => Some((term, [Some(bound + slack), None])),
    }
}
