//! Which sites a model has, and how a position's row becomes their values and back.

use std::ops::Range;

use super::{Site, SiteKind, Values, sweeps};
use crate::integer::Integer;
use crate::model::definition::{Definition, Renaming};
use crate::model::schema::{Slot, VarValues};

/// A pile count above this is decided by a chain, which costs two edges a state and not hundreds.
const LARGEST_PLAIN_COUNT: u64 = 32;
const LARGEST_CHAINED_COUNT: u64 = 1023;
const LARGEST_PLAIN_VAR: u64 = 255;
/// Wider numbers are written in digits of this many bits, the most significant first.
pub(crate) const DIGIT_BITS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Encoding {
    pub sites: Vec<Site>,
    pub cells: usize,
    pub cards: Vec<Card>,
    /// Pile counts other than of cards, then vars.
    pub numbers: Vec<Number>,
    /// For each column, what holds it.
    pub holders: Vec<Holder>,
}

/// A piece with at most one copy that lives only in piles. Its site says which pile has it.
#[derive(Clone, Debug)]
pub(crate) struct Card {
    pub piece: usize,
    /// The column for each value of the site.
    pub columns: Vec<Option<usize>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub column: usize,
    pub min: i64,
    /// The largest value, less `min`.
    pub span: u64,
    /// One site, or one for each digit.
    pub sites: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Holder {
    Cell,
    Card {
        site: usize,
        value: u32,
    },
    Number(usize),
    /// A count that a symmetry shows to be always 0.
    Nothing,
}

impl Encoding {
    /// With `turn_cards`, cards become sites. Whatever `symmetries` would send to a place that is
    /// barred is left out, so that they permute the sites: they must keep the space.
    pub fn new(definition: &Definition, turn_cards: bool, symmetries: &[Renaming]) -> Self {
        let schema = &definition.schema;
        let room = Room::new(definition, symmetries);
        let mut encoding = Self {
            sites: Vec::new(),
            cells: schema.cells.len(),
            cards: Vec::new(),
            numbers: Vec::new(),
            holders: vec![Holder::Nothing; schema.width()],
        };
        for (cell, turn) in sweeps::across(schema).into_iter().enumerate() {
            let allowed = (0..schema.pieces.len()).map(|piece| room.of(cell, piece).is_some());
            encoding.add_spot(SiteKind::Cell, allowed, [cell, turn]);
            encoding.holders[cell] = Holder::Cell;
        }
        let is_card = |piece: usize| turn_cards && room.is_card[piece];
        for piece in (0..schema.pieces.len()).filter(|&piece| is_card(piece)) {
            encoding.add_card(definition, &room, piece);
        }
        for (slot, &Slot { pile, piece }) in schema.slots.iter().enumerate() {
            let Some(most) = room.of(encoding.cells + pile, piece) else { continue };
            if !is_card(piece) {
                let chained = (LARGEST_PLAIN_COUNT + 1..=LARGEST_CHAINED_COUNT).contains(&most);
                let kind = if chained { SiteKind::Chain } else { SiteKind::Count };
                let sweeps = [slot, piece * schema.piles.len() + pile];
                let whole = most <= LARGEST_CHAINED_COUNT;
                encoding.add_number(kind, encoding.cells + slot, (0, most), whole, sweeps);
            }
        }
        for (index, var) in schema.vars.iter().enumerate() {
            let names = schema.var_values(index).map_or(0, <[_]>::len) as u64;
            let (range, whole) = match var.values {
                VarValues::Range { min, max } => {
                    ((min, max.abs_diff(min)), max.abs_diff(min) <= LARGEST_PLAIN_VAR)
                }
                _ => ((0, names - 1), true),
            };
            encoding.add_number(SiteKind::Var, schema.var_column(index), range, whole, [index; 2]);
        }
        encoding
    }

    fn add_spot(
        &mut self,
        kind: SiteKind,
        allowed: impl Iterator<Item = bool>,
        sweeps: [usize; 2],
    ) {
        let allowed: Vec<_> = std::iter::once(true).chain(allowed).collect();
        let values = (0..allowed.len() as u32).filter(|&value| allowed[value as usize]).collect();
        self.add_site(Site { kind, values, size: allowed.len(), sweeps });
    }

    fn add_site(&mut self, mut site: Site) {
        if let Some(last) = self.sites.last().filter(|last| last.values == site.values) {
            site.values = last.values.clone();
        }
        self.sites.push(site);
    }

    fn add_card(&mut self, definition: &Definition, room: &Room, piece: usize) {
        let schema = &definition.schema;
        let site = self.sites.len();
        let mut columns = vec![None];
        for pile in 0..schema.piles.len() {
            let column = room.of(self.cells + pile, piece).and(schema.slot_column(pile, piece));
            if let Some(column) = column {
                self.holders[column] = Holder::Card { site, value: pile as u32 + 1 };
            }
            columns.push(column);
        }
        let suit = schema.pieces[piece].card.map_or(0, |(_, suit)| suit + 1);
        let sweeps = [piece, suit * schema.pieces.len() + piece];
        self.add_spot(SiteKind::Card, columns[1..].iter().map(Option::is_some), sweeps);
        self.cards.push(Card { piece, columns });
    }

    fn add_number(
        &mut self,
        kind: SiteKind,
        column: usize,
        (min, span): (i64, u64),
        whole: bool,
        sweeps: [usize; 2],
    ) {
        let first = self.sites.len();
        let digits = if whole { 1 } else { span.ilog2() as usize / DIGIT_BITS + 1 };
        for digit in 0..digits {
            let largest = match digit {
                0 => span >> (DIGIT_BITS * (digits - 1)),
                _ => (1 << DIGIT_BITS) - 1,
            };
            let size = largest as usize + 1 + usize::from(kind == SiteKind::Chain);
            let values: Values = (0..size as u32).collect();
            self.add_site(Site { kind, values, size, sweeps });
        }
        self.holders[column] = Holder::Number(self.numbers.len());
        self.numbers.push(Number { column, min, span, sites: first..self.sites.len() });
    }

    /// Fills `values` from `row`. False if the sites cannot hold it, and so it is outside the space.
    #[inline]
    pub fn encode<T: Integer>(&self, row: &[T], values: &mut [u32]) -> bool {
        let mut fits = true;
        if let Some(cell) = self.sites[..self.cells].first() {
            for (value, number) in values.iter_mut().zip(&row[..self.cells]) {
                fits &= (number.widen() as u64) < cell.size as u64;
                *value = number.widen() as u32;
            }
        }
        values[self.cells..self.cells + self.cards.len()].fill(0);
        for (&holder, number) in self.holders[self.cells..].iter().zip(&row[self.cells..]) {
            let number = number.widen();
            fits &=
                (number != T::TOO_WIDE || !T::CAN_BE_TOO_WIDE) && self.put(holder, number, values);
        }
        fits
    }

    /// Enters one column after the cells, where the cards started out undealt.
    #[inline]
    pub fn put(&self, holder: Holder, number: i64, values: &mut [u32]) -> bool {
        match holder {
            Holder::Number(index) => self.numbers[index].encode(number, values),
            _ if number == 0 => true,
            Holder::Card { site, value } => {
                std::mem::replace(&mut values[site], value) == 0 && number == 1
            }
            Holder::Cell | Holder::Nothing => false,
        }
    }

    #[inline]
    pub fn decode<T: Integer>(&self, values: &[u32], row: &mut [T]) {
        let (cells, rest) = row.split_at_mut(self.cells);
        cells.iter_mut().zip(values).for_each(|(cell, &value)| *cell = T::narrow(value.into()));
        rest.fill(T::narrow(0));
        self.dealt(values).for_each(|column| row[column] = T::narrow(1));
        self.numbers
            .iter()
            .for_each(|number| row[number.column] = T::narrow(number.decode(values)));
    }

    /// The column of each card that is in a pile.
    #[inline]
    pub fn dealt(&self, values: &[u32]) -> impl Iterator<Item = usize> {
        self.cards
            .iter()
            .zip(&values[self.cells..])
            .filter_map(|(card, &value)| card.columns[value as usize])
    }

    /// Brings `row` up to date with one site that held `old`, and may since have changed again.
    #[inline]
    pub fn update(&self, site: usize, old: u32, values: &[u32], row: &mut [i64]) {
        if site < self.cells {
            row[site] = values[site].into();
        } else if let Some(card) = self.cards.get(site - self.cells) {
            card.columns[old as usize].inspect(|&column| row[column] = 0);
            card.columns[values[site] as usize].inspect(|&column| row[column] = 1);
        } else {
            let number = self.number_at(site);
            row[number.column] = number.decode(values);
        }
    }

    /// The number that a site after the spots is, or is a digit of.
    #[inline]
    pub fn number_at(&self, site: usize) -> &Number {
        &self.numbers[self.numbers.partition_point(|number| number.sites.end <= site)]
    }
}

/// Visits the spots that are not vacant. They are found in vector code, with no branch for each.
#[inline(always)]
pub(crate) fn for_each_occupied(spots: &[u32], mut visit: impl FnMut(usize, u32)) {
    for (part, values) in spots.chunks(64).enumerate() {
        let mut flags = [0u8; 64];
        flags.iter_mut().zip(values).for_each(|(flag, &value)| *flag = u8::from(value != 0));
        // The multiplication gathers the low bits of eight bytes in the top one.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut occupied =
            flags.as_chunks().0.iter().rev().fold(0, |high, eight| high << 8 | gather(eight));
        while occupied != 0 {
            let spot = occupied.trailing_zeros() as usize;
            visit(64 * part + spot, values[spot]);
            occupied &= occupied - 1;
        }
    }
}

impl Number {
    #[inline]
    fn encode(&self, number: i64, values: &mut [u32]) -> bool {
        let mut rest = number.wrapping_sub(self.min) as u64;
        let fits = number >= self.min && rest <= self.span;
        for value in values[self.sites.start + 1..self.sites.end].iter_mut().rev() {
            *value = rest as u32 % (1 << DIGIT_BITS);
            rest >>= DIGIT_BITS;
        }
        values[self.sites.start] = rest as u32;
        fits
    }

    #[inline]
    pub fn decode(&self, values: &[u32]) -> i64 {
        let digits = values[self.sites.clone()].iter();
        let offset = digits.fold(0, |high, &digit| (high << DIGIT_BITS) + u64::from(digit));
        self.min.wrapping_add_unsigned(offset)
    }
}

/// How many of each piece each place can hold, on every image under the symmetries.
struct Room {
    pieces: usize,
    most: Vec<Option<u64>>,
    is_card: Vec<bool>,
}

impl Room {
    fn new(definition: &Definition, symmetries: &[Renaming]) -> Self {
        let schema = &definition.schema;
        let (cells, pieces) = (schema.cells.len(), schema.pieces.len());
        let mut most = vec![None; (cells + schema.piles.len()) * pieces];
        let mut is_card = Vec::new();
        for (piece, supply) in definition.supplies.iter().enumerate() {
            let mut on_board = supply.on.ones().take_while(|&place| place < cells).peekable();
            is_card.push(on_board.peek().is_none() && supply.most.is_some_and(|most| most <= 1));
            on_board.for_each(|cell| most[cell * pieces + piece] = Some(1));
        }
        for (slot, &limit) in schema.slots.iter().zip(&definition.slot_limits) {
            most[(cells + slot.pile) * pieces + slot.piece] = Some(limit.max(0) as u64);
        }
        spread_least(&mut is_card, symmetries, |renaming, piece| renaming.pieces[piece]);
        spread_least(&mut most, symmetries, |renaming, index| {
            let (place, piece) = (index / pieces, index % pieces);
            let place = match place.checked_sub(cells) {
                None => renaming.cells[place],
                Some(pile) => cells + renaming.piles[pile],
            };
            place * pieces + renaming.pieces[piece]
        });
        Self { pieces, most, is_card }
    }

    fn of(&self, place: usize, piece: usize) -> Option<u64> {
        self.most[place * self.pieces + piece]
    }
}

/// Gives every item the least value in its orbit.
fn spread_least<T: Copy + Ord>(
    items: &mut [T],
    symmetries: &[Renaming],
    image: impl Fn(&Renaming, usize) -> usize,
) {
    let mut pending: Vec<_> = (0..items.len()).filter(|_| !symmetries.is_empty()).collect();
    while let Some(item) = pending.pop() {
        for renaming in symmetries {
            let other = image(renaming, item);
            if items[item] < items[other] {
                items[other] = items[item];
                pending.push(other);
            }
        }
    }
}
