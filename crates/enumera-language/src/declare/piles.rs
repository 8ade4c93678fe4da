//! The `[piles]` section.

use super::Amount;
use crate::base::allowance::MAX_PILES;
use crate::base::fault::{Fault, Outcome, Span};
use crate::expand::names::Meaning;
use crate::expand::{Phase, Scope};
use crate::text::document::{Entry, Name, Node};

/// An entry, which may stand for several piles.
pub(super) struct PileEntry<'d> {
    name: &'d Name<'d>,
    size: Option<&'d Node<'d>>,
    number: Option<&'d Node<'d>>,
}

pub(super) struct DeclaredPile<'d> {
    /// The key of its entry.
    pub key: &'d str,
    pub span: Span,
    pub size: Option<Amount>,
}

/// Claims the names. The piles get their numbers in [`read`].
pub(super) fn declare<'d>(
    scope: &mut Scope<'_>,
    entries: &'d [Entry<'d>],
) -> Outcome<Vec<PileEntry<'d>>> {
    let declare_one = |Entry { key, value }: &'d Entry<'d>| {
        scope.declare(key, Meaning::NumberedPiles(0..0))?;
        let [size, number] = value.fields("a pile", ["size", "number"])?;
        Ok(PileEntry { name: key, size, number })
    };
    entries.iter().map(declare_one).collect()
}

pub(super) fn read<'d>(
    scope: &mut Scope<'_>,
    entries: &[PileEntry<'d>],
) -> Outcome<Vec<DeclaredPile<'d>>> {
    // Sets of places change their width with the piles, so the schema gets them all at once.
    let mut names = Vec::new();
    let mut ends = Vec::new();
    for &PileEntry { name, number, .. } in entries {
        let first = names.len();
        let count = number.map_or(Ok(1), |number| scope.at_least(1, number, "`number`"))?;
        if count > (MAX_PILES - first) as i64 {
            let message = format!("the model has more piles than the limit of {MAX_PILES}");
            return Err(Fault::limit(message).at(number.map_or(name.span, |number| number.span)));
        }
        let meaning = if number.is_some() {
            for ordinal in 1..=count {
                let text = format!("{}{ordinal}", name.text);
                scope.declare(
                    &Name { text: text.as_str().into(), span: name.span },
                    Meaning::Pile(names.len()),
                )?;
                names.push(text);
            }
            Meaning::NumberedPiles(first..names.len())
        } else {
            names.push(name.text.to_string());
            Meaning::Pile(first)
        };
        if let Some(claimed) = scope.meaning_mut(&name.text) {
            *claimed = meaning;
        }
        ends.push(names.len());
    }
    scope.schema.piles = names;
    scope.advance(Phase::Piles);

    let mut piles = Vec::new();
    for (entry, end) in entries.iter().zip(ends) {
        let size = entry.size.map(|size| Amount::read(scope, size)).transpose()?;
        piles.resize_with(end, || DeclaredPile {
            key: &entry.name.text,
            span: entry.name.span,
            size,
        });
    }
    let fixed =
        |pile: &DeclaredPile| pile.size.filter(|size| size.min == size.max).map(|size| size.min);
    scope.schema.pile_sizes.0 = piles.iter().map(fixed).collect();
    Ok(piles)
}
