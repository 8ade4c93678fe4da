//! The numbers that a list states must be those of its cards. If not, a line was lost or misread.

use super::cards::Card;
use super::headings::{Role, Zone};
use super::{Item, Line, mistake};
use crate::Result;
use crate::base::names::quoted;

/// Programs count either the cards or the lines under a heading.
pub(super) fn check_headings(lines: &[Line]) -> Result<()> {
    for (at, (line, item)) in lines.iter().enumerate() {
        let Item::Heading(heading) = item else { continue };
        let Some(stated) = heading.number else { continue };
        let is_zone = matches!(heading.role, Role::Zone(_));
        // The cards and the lines: of all, and of those that no flag of their own sets aside.
        let (mut all, mut unflagged, mut is_right) = ([0; 2], [0; 2], false);
        for (_, item) in &lines[at + 1..] {
            match item {
                Item::Card(card) => {
                    all = [all[0] + card.copies, all[1] + 1];
                    if matches!(card.zone, None | Some(Zone::Deck)) {
                        unflagged = [unflagged[0] + card.copies, unflagged[1] + 1];
                    }
                }
                Item::Heading(next) if !is_zone || matches!(next.role, Role::Zone(_)) => break,
                // The heading may reach only as far as this break.
                _ => {
                    is_right |= all[1] > 0 && (all.contains(&stated) || unflagged.contains(&stated))
                }
            }
        }
        if !(is_right || all.contains(&stated) || unflagged.contains(&stated)) {
            let (words, [cards, _]) = (quoted(&heading.words), all);
            let message = format!(
                "the heading {words} says {stated}, but {cards} cards follow it; mend the number, \
                 or if this is a card write `{stated}x` before its name"
            );
            return Err(mistake(*line, message));
        }
    }
    Ok(())
}

/// A total may be of one zone, of the deck with others, or of the cards since the last total.
pub(super) fn check_totals(lines: &[Line], cards: &[Card]) -> Result<()> {
    let of = |zone: Zone| cards.iter().filter(|it| it.zone == Some(zone)).map(|it| it.copies).sum();
    let [deck, commander, side]: [u64; 3] = [Zone::Deck, Zone::Commander, Zone::Sideboard].map(of);
    let all = cards.iter().map(|card| card.copies).sum();
    let sums =
        [all, cards.len() as u64, deck, deck + commander, deck + side, deck + commander + side];
    let mut since = 0;
    for (line, item) in lines {
        match *item {
            Item::Card(ref card) => since += card.copies,
            Item::Total(stated) => {
                if !sums.contains(&stated) && stated != since && stated != side {
                    let message = format!(
                        "the total is {stated}, but the deck has {deck} cards and the list {all}"
                    );
                    return Err(mistake(*line, message));
                }
                since = 0;
            }
            _ => {}
        }
    }
    Ok(())
}
