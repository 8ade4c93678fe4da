//! Chooses the sites of a model: one for each cell, each card, each other pile count and each var,
//! with a site for each digit where a number is wide.

use super::input::Input;
use crate::model::definition::Renaming;
use crate::model::schema::{Slot, VarValues};
use crate::problem::{Card, DIGIT_BITS, Encoding, Holder, NumberSites, Site, SiteKind, Values};

/// A pile count above this is decided by a chain, which costs two edges a state and not hundreds.
const LARGEST_PLAIN_COUNT: u64 = 32;
const LARGEST_CHAINED_COUNT: u64 = 1023;
const LARGEST_PLAIN_VAR: u64 = 255;

/// How the pieces with a single copy that live only in piles are decided.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cards {
    /// Each is a site, whose value is its pile.
    AsSites,
    /// Like any other piece, by a count for each pile.
    AsCounts,
}

impl Input<'_> {
    /// The sites of a space with no symmetry.
    pub fn encoding(&self) -> Encoding {
        self.encoding_under(&[])
    }

    /// Sites that `symmetries` permute: whatever they would send to a place that is barred is left
    /// out. They must keep the space.
    pub fn encoding_under(&self, symmetries: &[Renaming]) -> Encoding {
        encoding_with(self, Cards::AsSites, symmetries)
    }
}

pub(super) fn encoding_with(input: &Input, cards: Cards, symmetries: &[Renaming]) -> Encoding {
    let schema = &input.schema;
    let room = Room::new(input, symmetries);
    let mut encoding = Encoding {
        sites: Vec::new(),
        cells: schema.cells.len(),
        anchors: symmetries.is_empty().then(|| input.anchors()).flatten(),
        cards: Vec::new(),
        numbers: Vec::new(),
        holders: vec![Holder::Nothing; schema.width()],
    };
    let anchors = encoding.anchors.clone();
    for (cell, key) in input.hints.cell_keys.iter().copied().enumerate() {
        let allowed = (0..schema.pieces.len()).map(|piece| room.of(cell, piece).is_some());
        match anchors.as_ref().map(|anchors| &anchors.fillings[cell][1..]) {
            Some(own) => add_spot(
                &mut encoding,
                SiteKind::Cell,
                own.iter().map(|it| !it.is_empty()),
                [cell, key],
            ),
            None => add_spot(&mut encoding, SiteKind::Cell, allowed, [cell, key]),
        }
        encoding.holders[cell] = Holder::Cell;
    }
    let is_card = |piece: usize| cards == Cards::AsSites && room.is_card[piece];
    for piece in (0..schema.pieces.len()).filter(|&piece| is_card(piece)) {
        add_card(&mut encoding, input, &room, piece);
    }
    for (slot, &Slot { pile, piece }) in schema.slots.iter().enumerate() {
        let Some(most) = room.of(encoding.cells + pile, piece) else { continue };
        if !is_card(piece) {
            let chained = (LARGEST_PLAIN_COUNT + 1..=LARGEST_CHAINED_COUNT).contains(&most);
            let kind = if chained { SiteKind::Chain } else { SiteKind::Count };
            let scan_keys = [slot, piece * schema.piles.len() + pile];
            let whole = most <= LARGEST_CHAINED_COUNT;
            let column = encoding.cells + slot;
            add_number(&mut encoding, kind, column, (0, most), whole, scan_keys);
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
        add_number(
            &mut encoding,
            SiteKind::Var,
            schema.var_column(index),
            range,
            whole,
            [index; 2],
        );
    }
    encoding
}

fn add_spot(
    encoding: &mut Encoding,
    kind: SiteKind,
    allowed: impl Iterator<Item = bool>,
    scan_keys: [usize; 2],
) {
    let allowed: Vec<_> = std::iter::once(true).chain(allowed).collect();
    let values = (0..allowed.len() as u32).filter(|&value| allowed[value as usize]).collect();
    add_site(encoding, Site { kind, values, size: allowed.len(), scan_keys });
}

fn add_site(encoding: &mut Encoding, mut site: Site) {
    if let Some(last) = encoding.sites.last().filter(|last| last.values == site.values) {
        site.values = last.values.clone();
    }
    encoding.sites.push(site);
}

fn add_card(encoding: &mut Encoding, input: &Input, room: &Room, piece: usize) {
    let schema = &input.schema;
    let site = encoding.sites.len();
    let mut columns = vec![None];
    for pile in 0..schema.piles.len() {
        let column = room.of(encoding.cells + pile, piece).and(schema.slot_column(pile, piece));
        if let Some(column) = column {
            encoding.holders[column] = Holder::Card { site, value: pile as u32 + 1 };
        }
        columns.push(column);
    }
    let suit = schema.pieces[piece].card.map_or(0, |(_, suit)| suit + 1);
    let scan_keys = [piece, suit * schema.pieces.len() + piece];
    add_spot(encoding, SiteKind::Card, columns[1..].iter().map(Option::is_some), scan_keys);
    encoding.cards.push(Card { piece, columns });
}

fn add_number(
    encoding: &mut Encoding,
    kind: SiteKind,
    column: usize,
    (min, span): (i64, u64),
    whole: bool,
    scan_keys: [usize; 2],
) {
    let first = encoding.sites.len();
    let digits = if whole { 1 } else { span.ilog2() as usize / DIGIT_BITS + 1 };
    for digit in 0..digits {
        let largest = match digit {
            0 => span >> (DIGIT_BITS * (digits - 1)),
            _ => (1 << DIGIT_BITS) - 1,
        };
        let size = largest as usize + 1 + usize::from(kind == SiteKind::Chain);
        let values: Values = (0..size as u32).collect();
        add_site(encoding, Site { kind, values, size, scan_keys });
    }
    encoding.holders[column] = Holder::Number(encoding.numbers.len());
    encoding.numbers.push(NumberSites { column, min, span, sites: first..encoding.sites.len() });
}

/// How many of each piece each place can hold, on every image under the symmetries.
struct Room {
    pieces: usize,
    most: Vec<Option<u64>>,
    is_card: Vec<bool>,
}

impl Room {
    fn new(input: &Input, symmetries: &[Renaming]) -> Self {
        let schema = &input.schema;
        let (cells, pieces) = (schema.cells.len(), schema.pieces.len());
        let mut most = vec![None; (cells + schema.piles.len()) * pieces];
        let mut is_card = Vec::new();
        for (piece, supply) in input.supplies.iter().enumerate() {
            let on_board = supply.on.ones().take_while(|&place| place < cells);
            is_card.push(supply.is_card(schema, piece));
            on_board.for_each(|cell| most[cell * pieces + piece] = Some(1));
        }
        for (slot, &limit) in schema.slots.iter().zip(&input.hints.slot_limits) {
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
