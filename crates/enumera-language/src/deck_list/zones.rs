//! Which cards are in the deck.
//!
//! A card is where its own line says, or else where the heading above it says. That leaves the
//! empty line, with which many programs end the deck and many people merely group their cards.
//! Where it could do either, the list is refused until the size of the deck is given.

use super::cards::Card;
use super::headings::{Role, Zone};
use super::text::USUAL_SIZES;
use super::{Item, Line, mistake};
use crate::base::error::Setting;
use crate::{Error, ErrorKind, Result};

/// A last block with no heading is a sideboard only after a deck of this size.
pub(super) const WHOLE_DECK: u64 = 60;
const LARGEST_SIDEBOARD: u64 = 15;

/// What stands directly above some cards.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Lead {
    #[default]
    Nothing,
    Remark,
    Category,
    UnknownHeading,
    KnownHeading,
}

/// Cards on consecutive lines.
struct Block {
    line: usize,
    lead: Lead,
    follows_gap: bool,
    /// A card whose zone is `None` follows a sideboard after a gap, and may or may not be in it.
    cards: Vec<Card>,
}

/// The state of the walk down a list.
struct Walk {
    zone: Zone,
    tag: Option<String>,
    lead: Lead,
    follows_gap: bool,
    /// The last card under the heading of the zone, if there is one yet, and whether it names its zone.
    last_is_flagged: Option<bool>,
    /// The zone's cards are grouped under headings of their own.
    is_nested: bool,
    is_astray: bool,
}

/// Every card with its zone and its tags.
pub(super) fn place(lines: &[Line], size: Option<u64>) -> Result<Vec<Card>> {
    let mut blocks = blocks(lines);
    if let Some(size) = size {
        return first_cards(blocks.into_iter().flat_map(|block| block.cards), size);
    }
    settle(&mut blocks)?;
    Ok(blocks.into_iter().flat_map(|block| block.cards).collect())
}

fn blocks(lines: &[Line]) -> Vec<Block> {
    let (mut walk, mut blocks, mut is_in_block) = (Walk::entering(Zone::Deck), Vec::new(), false);
    walk.lead = Lead::Nothing;
    for (line, item) in lines {
        let Item::Card(card) = item else {
            walk.pass(item);
            is_in_block = false;
            continue;
        };
        if !std::mem::replace(&mut is_in_block, true) {
            walk.open_block(card);
            let (lead, follows_gap) =
                (std::mem::take(&mut walk.lead), std::mem::take(&mut walk.follows_gap));
            blocks.push(Block { line: *line, lead, follows_gap, cards: Vec::new() });
        }
        if let Some(block) = blocks.last_mut() {
            // A card that says where it belongs is as good as a heading.
            let is_sorted = card.has_categories && !card.tags.is_empty();
            if block.lead == Lead::Nothing && (is_sorted || card.zone == Some(Zone::Deck)) {
                block.lead = Lead::KnownHeading;
            }
            block.cards.push(walk.placed(card));
        }
    }
    blocks
}

impl Walk {
    fn entering(zone: Zone) -> Walk {
        let (tag, last_is_flagged, follows_gap, is_nested, is_astray) = Default::default();
        Walk {
            zone,
            tag,
            lead: Lead::KnownHeading,
            follows_gap,
            last_is_flagged,
            is_nested,
            is_astray,
        }
    }

    fn pass(&mut self, item: &Item) {
        let has_cards = self.last_is_flagged.is_some();
        if has_cards && self.zone.is_short() {
            self.zone = Zone::Deck;
        }
        match item {
            Item::Gap => {
                self.follows_gap = has_cards;
                if self.lead == Lead::Remark {
                    self.lead = Lead::Nothing;
                }
                // A heading may stand apart from its cards.
                if self.lead == Lead::Nothing {
                    self.tag = None;
                }
            }
            Item::Heading(heading) => {
                (self.lead, self.tag) = match &heading.role {
                    Role::Zone(zone) => return *self = Walk::entering(*zone),
                    Role::Type(tag) => (Lead::KnownHeading, Some(tag.clone())),
                    Role::Category => (Lead::Category, Some(heading.words.clone())),
                    Role::Unknown => (Lead::UnknownHeading, None),
                };
                self.is_nested |= !has_cards;
            }
            _ => {
                self.tag = None;
                if self.lead == Lead::Nothing && matches!(item, Item::Remark) {
                    self.lead = Lead::Remark;
                }
            }
        }
    }

    /// A sideboard may be followed by more of the deck, as where categories are sorted by name.
    fn open_block(&mut self, first: &Card) {
        let is_headed = self.lead != Lead::Nothing;
        if self.zone == Zone::Deck || !self.follows_gap || self.is_nested && is_headed {
            return;
        }
        let drops_flags = self.last_is_flagged == Some(true) && first.zone.is_none();
        let ends_tokens = self.zone == Zone::Tokens && self.lead == Lead::KnownHeading;
        if is_headed && (first.has_categories || drops_flags || ends_tokens) {
            (self.zone, self.is_astray) = (Zone::Deck, false);
        } else {
            self.is_astray = true;
        }
    }

    fn placed(&mut self, card: &Card) -> Card {
        self.last_is_flagged = Some(card.zone.is_some());
        let mut card = card.clone();
        // As a category, `Tokens` holds the cards that make them. A token's set is such as `tm10`.
        let is_token = card.set.as_ref().is_some_and(|set| set.len() > 3 && set.starts_with('t'));
        let is_category = matches!(self.zone, Zone::Tokens | Zone::ExtraDeck | Zone::Outside);
        if is_category && card.has_categories && !is_token {
            card.zone = card.zone.or(Some(Zone::Deck));
            card.tags.extend((self.zone == Zone::Tokens).then(|| "tokens".to_owned()));
        }
        card.zone = card.zone.or(Some(self.zone).filter(|_| !self.is_astray));
        card.tags.extend(self.tag.clone());
        card
    }
}

/// How many cards of a block are or may be in the deck.
fn open_copies(block: &Block) -> u64 {
    let open = block.cards.iter().filter(|card| matches!(card.zone, None | Some(Zone::Deck)));
    open.map(|card| card.copies).sum()
}

/// Decides what the empty lines mean, or says that it cannot.
fn settle(blocks: &mut [Block]) -> Result<()> {
    let set_aside = |block: &mut Block, zone: Option<Zone>| {
        for card in block.cards.iter_mut().filter(|card| card.zone == zone) {
            card.zone = Some(Zone::Sideboard);
        }
    };
    let is_astray = |block: &Block| block.cards.iter().any(|card| card.zone.is_none());
    if let Some(first) = blocks.iter().position(is_astray) {
        let deck: u64 = blocks.iter().filter(|it| !is_astray(it)).map(open_copies).sum();
        if !USUAL_SIZES.contains(&deck) {
            return Err(ambiguous(blocks, first));
        }
        blocks.iter_mut().for_each(|block| set_aside(block, None));
    }

    let Some(last) = blocks.iter().rposition(|block| open_copies(block) > 0) else { return Ok(()) };
    let before: u64 = blocks[..last].iter().map(open_copies).sum();
    let fits = before == WHOLE_DECK && open_copies(&blocks[last]) <= LARGEST_SIDEBOARD;
    let mut later = blocks[last..].iter().flat_map(|block| &block.cards);
    let has_sideboard = later.any(|card| card.zone == Some(Zone::Sideboard));
    let is_end = last + 1 == blocks.len();
    let is_unknown = |block: &Block| block.lead == Lead::UnknownHeading && open_copies(block) > 0;
    if let Some(unknown) = blocks.iter().position(is_unknown) {
        if !(fits && last == 1 && is_end && is_unknown(&blocks[last])) {
            let message = "the heading above this card is unknown, so the deck may or may not have it; \
                           write `Deck` or `Sideboard` there, or give the size of the deck";
            return Err(mistake(blocks[unknown].line, message).about(Setting::DeckSize));
        }
        set_aside(&mut blocks[last], Some(Zone::Deck));
        return Ok(());
    }
    if before == 0 || !blocks[last].follows_gap || has_sideboard {
        return Ok(());
    }
    let is_only_lead = blocks[1..last].iter().all(|block| block.lead == Lead::Nothing);
    match blocks[last].lead {
        Lead::Nothing if is_end && fits => set_aside(&mut blocks[last], Some(Zone::Deck)),
        Lead::Nothing if is_end || fits => return Err(ambiguous(blocks, last)),
        Lead::Remark | Lead::Category if fits && is_only_lead => {
            return Err(ambiguous(blocks, last));
        }
        _ => {}
    }
    Ok(())
}

fn ambiguous(blocks: &[Block], at: usize) -> Error {
    let (before, all): (u64, u64) =
        (blocks[..at].iter().map(open_copies).sum(), blocks.iter().map(open_copies).sum());
    let message = format!(
        "the empty line above may end the deck, or only group its cards; give the size of the \
         deck, which is {before} if it ends there and {all} if it goes on"
    );
    mistake(blocks[at].line, message).about(Setting::DeckSize)
}

/// The deck is the first `size` cards that nothing sets aside.
fn first_cards(cards: impl Iterator<Item = Card>, size: u64) -> Result<Vec<Card>> {
    let (mut placed, mut left) = (Vec::new(), size);
    for card in cards {
        if card.zone.is_some_and(|zone| zone != Zone::Deck) {
            placed.push(card);
            continue;
        }
        let drawn = card.copies.min(left);
        left -= drawn;
        for (copies, zone) in [(drawn, Zone::Deck), (card.copies - drawn, Zone::Sideboard)] {
            placed.extend((copies > 0).then(|| Card { copies, zone: Some(zone), ..card.clone() }));
        }
    }
    if left > 0 {
        let message = format!(
            "the deck is to have {size} cards, but the list has only {} for it",
            size - left
        );
        return Err(Error::new(ErrorKind::Model, message).about(Setting::DeckSize));
    }
    Ok(placed)
}
