//! A bridge deal as PBN writes it: the first seat, then four hands clockwise, each as spades,
//! hearts, diamonds and clubs with dots between.

use std::borrow::Cow;

use super::lookup::{barred, for_each_held};
use super::{Codec, Unsupported, pbn_file, unreadable};
use crate::base::names::quoted;
use crate::{Result, Schema};

const SEATS: [&str; 4] = ["north", "east", "south", "west"];
const SUITS: [&str; 4] = ["spades", "hearts", "diamonds", "clubs"];
const RANKS: &str = "AKQJT98765432";

pub(super) struct Pbn {
    /// By suit and rank, in the order of writing.
    cards: [[Option<PbnCard>; RANKS.len()]; SUITS.len()],
    /// By seat and suit, the rank and column of each card that may be there.
    holdings: [[Vec<(usize, usize)>; SUITS.len()]; SEATS.len()],
}

#[derive(Clone, Copy)]
struct PbnCard {
    piece: usize,
    /// Its count at each seat that it may enter.
    columns: [Option<usize>; SEATS.len()],
}

impl Pbn {
    pub fn new(schema: &Schema) -> Result<Pbn, Unsupported> {
        let deck = schema.deck.as_ref().ok_or("it has no deck")?;
        let piles = SEATS.map(|seat| schema.piles().position(|pile| pile == seat));
        if piles.contains(&None) || schema.piles.len() != SEATS.len() {
            return Err("its piles are not north, east, south and west".to_owned());
        }
        if !schema.cells.is_empty() {
            return Err("it has a board".to_owned());
        }
        if let Some(var) = schema.vars().next() {
            return Err(format!("a deal has no field for var {var}"));
        }
        let mut cards = [[None; RANKS.len()]; SUITS.len()];
        for (piece, about) in schema.pieces.iter().enumerate() {
            let (rank, suit) = about.card.ok_or_else(|| format!("{} is no card", about.name))?;
            let ((rank_name, symbol), (suit_name, _)) = (&deck.ranks[rank], &deck.suits[suit]);
            let suit = SUITS.iter().position(|suit| suit == suit_name);
            let suit = suit.ok_or_else(|| format!("bridge has no suit {suit_name}"))?;
            let rank = match take_rank(symbol) {
                Some((rank, "")) => rank,
                _ => return Err(format!("the symbol of {rank_name} is not one of {RANKS}")),
            };
            let columns = piles.map(|pile| schema.slot_column(pile?, piece));
            if cards[suit][rank].replace(PbnCard { piece, columns }).is_some() {
                return Err(format!("two card ranks have the symbol {}", quoted(symbol)));
            }
        }
        let holding = |seat: usize, cards: &[Option<PbnCard>]| {
            let column = |rank: usize| Some((rank, cards[rank]?.columns[seat]?));
            (0..RANKS.len()).filter_map(column).collect()
        };
        let holdings = std::array::from_fn(|seat| cards.each_ref().map(|suit| holding(seat, suit)));
        Ok(Pbn { cards, holdings })
    }

    fn read_hand(&self, schema: &Schema, seat: usize, hand: &str, row: &mut [i64]) -> Result<()> {
        let (name, suits) = (SEATS[seat], hand.split('.').count());
        if suits != SUITS.len() {
            let hand = quoted(hand);
            return Err(unreadable(format!("{name}'s hand {hand} needs four suits, not {suits}")));
        }
        for (suit, mut ranks) in hand.split('.').enumerate().filter(|&(_, ranks)| ranks != "-") {
            while !ranks.is_empty() {
                let card = take_rank(ranks);
                let card = card.and_then(|(rank, rest)| Some((self.cards[suit][rank]?, rest)));
                let (card, rest) = card.ok_or_else(|| {
                    let rank = quoted(&ranks.chars().take(1).collect::<String>());
                    unreadable(format!("{name} has {rank} of {}, which is no card", SUITS[suit]))
                })?;
                if card.copies(row) > 0 {
                    let card = &schema.pieces[card.piece].name;
                    return Err(unreadable(format!("{card} is dealt twice")));
                }
                row[card.columns[seat].ok_or_else(|| barred(schema, card.piece, name))?] = 1;
                ranks = rest;
            }
        }
        Ok(())
    }
}

impl PbnCard {
    fn copies(&self, row: &[i64]) -> i64 {
        self.columns.iter().flatten().fold(0, |sum, &column| row[column].saturating_add(sum))
    }
}

/// The place in `RANKS` of the rank that `text` starts with, and what follows.
fn take_rank(text: &str) -> Option<(usize, &str)> {
    let (symbol, length) = match text.as_bytes() {
        [b'1', b'0', ..] => (b'T', 2),
        bytes => (bytes.first()?.to_ascii_uppercase(), 1),
    };
    Some((RANKS.bytes().position(|rank| rank == symbol)?, &text[length..]))
}

impl Codec for Pbn {
    fn read(&self, schema: &Schema, text: &str, row: &mut [i64]) -> Result<()> {
        let is_bare = !text.contains(['[', '{', ';', '%', '\n']);
        let deal = &if is_bare { Cow::from(text) } else { pbn_file::only_deal(text)?.into() };
        let (first, hands) = pbn_file::split_seat(deal).ok_or_else(|| {
            unreadable(format!(
                "a deal starts with `N:`, `E:`, `S:` or `W:`, unlike {}",
                quoted(deal)
            ))
        })?;
        let count = hands.split_whitespace().count();
        if count != SEATS.len() {
            return Err(unreadable(format!("a deal has four hands, not {count}")));
        }
        for (seat, hand) in (first..).zip(hands.split_whitespace()).filter(|&(_, it)| it != "-") {
            self.read_hand(schema, seat % SEATS.len(), hand, row)?;
        }
        Ok(())
    }

    fn write(&self, schema: &Schema, row: &[i64], out: &mut String) -> Result<()> {
        if let Some(card) = self.cards.iter().flatten().flatten().find(|card| card.copies(row) > 1)
        {
            let name = &schema.pieces[card.piece].name;
            return Err(unreadable(format!(
                "PBN cannot hold this position: {name} is dealt twice"
            )));
        }
        for (seat, suits) in self.holdings.iter().enumerate() {
            out.push_str(if seat == 0 { "N:" } else { " " });
            for (suit, holding) in suits.iter().enumerate() {
                if suit > 0 {
                    out.push('.');
                }
                for_each_held(holding, row, |rank, _| out.push(char::from(RANKS.as_bytes()[rank])));
            }
        }
        Ok(())
    }
}
