//! Positions as bitboards: which word and bit stands for what.

use std::ops::Range;

use super::cpu::Bits;
use crate::base::integer::{Integer, Word};
use crate::model::definition::Definition;
use crate::problem::encoding::{DIGIT_BITS, Encoding, Holder};

/// The layout depends on the model alone, not on its order or symmetry.
#[derive(Debug)]
pub(crate) struct BitboardLayout {
    /// The bits that the widest word needs.
    pub bits: u32,
    /// The first words have a bit for each cell with this value.
    pub boards: Vec<u32>,
    /// The next have a bit for each card in this pile. The columns are those of the bits.
    pub piles: Vec<Vec<Option<usize>>>,
    /// The last are numbers: a column, and its least value.
    pub numbers: Vec<(usize, i64)>,
    /// The word of each piece that may stand on the board.
    board_words: Vec<Option<usize>>,
    /// For each column after the cells, its word, and its bit if it is a card's.
    places: Vec<(usize, Option<u32>)>,
    /// Cards that are neighbours in a word and in a row: the word, the first bit and the columns.
    stretches: Vec<(usize, u32, Range<usize>)>,
    cells: usize,
}

impl BitboardLayout {
    /// `plain` has cards as sites, and no symmetry.
    pub fn new(definition: &Definition, plain: &Encoding) -> Self {
        let schema = &definition.schema;
        let cells = plain.cells;
        let (mut boards, mut piles, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        let mut board_words = vec![None; schema.pieces.len()];
        for (piece, supply) in definition.supplies.iter().enumerate() {
            if supply.on.contains_any_in_range(..cells) {
                board_words[piece] = Some(boards.len());
                boards.push(piece as u32 + 1);
            }
        }
        let mut places = vec![(usize::MAX, None); schema.width() - cells];
        let mut stretches = Vec::<(usize, u32, Range<usize>)>::new();
        for pile in 0..schema.piles.len() {
            let word = boards.len() + piles.len();
            let columns: Vec<_> = plain.cards.iter().map(|card| card.columns[pile + 1]).collect();
            for (bit, column) in (0..).zip(&columns).filter_map(|(bit, c)| Some((bit, (*c)?))) {
                places[column - cells] = (word, Some(bit));
                match stretches.last_mut() {
                    Some((own, first, run))
                        if (*own, *first + run.len() as u32, run.end) == (word, bit, column) =>
                    {
                        run.end += 1
                    }
                    _ => stretches.push((word, bit, column..column + 1)),
                }
            }
            if columns.iter().any(Option::is_some) {
                piles.push(columns);
            }
        }
        for number in &plain.numbers {
            places[number.column - cells] = (boards.len() + piles.len() + numbers.len(), None);
            numbers.push((number.column, number.min));
        }
        let widths = plain.numbers.iter().map(|number| u64::BITS - number.span.leading_zeros());
        let bits = widths.fold(cells.max(plain.cards.len()) as u32, u32::max);
        Self { bits, boards, piles, numbers, board_words, places, stretches, cells }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.first_number() + self.numbers.len()
    }

    #[inline]
    pub fn first_number(&self) -> usize {
        self.boards.len() + self.piles.len()
    }

    /// The word and the bits that stand for a site's value, unless that sets none. Only for words
    /// of at most 128 bits.
    pub fn spelling(&self, encoding: &Encoding, site: usize, value: u32) -> Option<(usize, u128)> {
        if site < self.cells {
            return Some((self.board_words[value.checked_sub(1)? as usize]?, 1 << site));
        }
        let (column, number) = match encoding.cards.get(site - self.cells) {
            Some(card) => (card.columns[value as usize]?, 1),
            None => {
                let number = encoding.number_at(site);
                (number.column, u64::from(value) << (DIGIT_BITS * (number.sites.end - 1 - site)))
            }
        };
        let (word, bit) = self.places[column - self.cells];
        (number != 0).then_some((word, u128::from(number) << bit.unwrap_or(0)))
    }

    /// Calls `put` with each column that the words fill, and its number. False if `put` refuses
    /// one, or a bit means nothing.
    #[inline]
    pub fn read<W: Word>(&self, words: &[W], mut put: impl FnMut(usize, i64) -> bool) -> bool {
        let mut words = words.iter().map(|word| word.widen());
        self.boards.iter().zip(&mut words).all(|(&value, word)| {
            ones(word).all(|cell| cell < self.cells && put(cell, value.into()))
        }) && self.piles.iter().zip(&mut words).all(|(columns, word)| {
            ones(word).all(|card| columns.get(card).copied().flatten().is_some_and(|c| put(c, 1)))
        }) && self.numbers.iter().zip(words).all(|(&(column, min), word)| {
            let number = u64::try_from(word).ok().and_then(|word| min.checked_add_unsigned(word));
            number.is_some_and(|number| put(column, number))
        })
    }

    /// False if the sites cannot hold the words, and so they are outside the space.
    #[inline]
    pub fn encode<W: Word>(&self, encoding: &Encoding, words: &[W], values: &mut [u32]) -> bool {
        values.fill(0);
        self.read(words, |column, number| match encoding.holders[column] {
            Holder::Cell => std::mem::replace(&mut values[column], number as u32) == 0,
            holder => encoding.put(holder, number, values),
        })
    }

    #[inline]
    pub fn decode<W: Word>(&self, encoding: &Encoding, values: &[u32], words: &mut [W]) {
        words.fill(W::narrow(0));
        for (cell, &value) in values[..self.cells].iter().enumerate().filter(|cell| *cell.1 != 0) {
            self.board_words[value as usize - 1].inspect(|&word| add(&mut words[word], 1 << cell));
        }
        let numbers = encoding.numbers.iter().map(|n| (n.column, n.decode(values).abs_diff(n.min)));
        for (column, number) in encoding.dealt(values).map(|column| (column, 1)).chain(numbers) {
            let (word, bit) = self.places[column - self.cells];
            add(&mut words[word], u128::from(number) << bit.unwrap_or(0));
        }
    }

    /// Spells a row in words that are wide enough, where every piece on the board has a value below
    /// 256. False if they cannot hold it.
    #[inline(always)]
    pub(super) fn pack<T: Integer, W: Word, B: Bits>(
        &self,
        bits: B,
        row: &[T],
        words: &mut [W],
    ) -> bool {
        let (spots, numbers) = words.split_at_mut(self.first_number());
        let (boards, piles) = spots.split_at_mut(self.boards.len());
        let mut excess = 0;
        if self.cells > 0 {
            let mut values = [[0; 32]; 4];
            let cells = &row[..self.cells];
            let bytes = values.as_flattened_mut();
            // Pieces of a constant length compile to vector code with no loop for the rest.
            if let Some(last) = cells.last_chunk::<16>() {
                let parts = cells.as_chunks::<16>().0.iter().zip((0..).step_by(16));
                for (part, first) in parts.chain([(last, self.cells - 16)]) {
                    excess |= to_bytes(part, &mut bytes[first..first + 16]);
                }
            } else {
                excess |= to_bytes(cells, bytes);
            }
            let parts = &values[..W::BITS as usize / 32];
            let holding = |value: u8| {
                let mut cells = 0;
                for (part, values) in parts.iter().enumerate() {
                    cells |= u128::from(bits.matches(values, value)) << (32 * part);
                }
                cells
            };
            let mut known = holding(0);
            for (word, &value) in boards.iter_mut().zip(&self.boards) {
                *word = W::narrow(holding(value as u8));
                known |= word.widen();
            }
            excess |= i64::from(known != u128::MAX >> (128 - W::BITS));
        }
        piles.iter_mut().for_each(|word| *word = W::narrow(0));
        for (word, first, columns) in &self.stretches {
            let mut cards = W::narrow(0);
            for (part, numbers) in row[columns.clone()].chunks(64).enumerate() {
                let mut own = 0;
                for (bit, number) in numbers.iter().enumerate() {
                    own |= (number.widen() as u64) << bit;
                    excess |= number.widen() >> 1;
                }
                add(&mut cards, u128::from(own) << (64 * part));
            }
            add(&mut spots[*word], cards.widen() << first);
        }
        let mut fits = excess == 0;
        for (word, &(column, min)) in numbers.iter_mut().zip(&self.numbers) {
            let number = row[column].widen();
            fits &= number >= min && (number != T::TOO_WIDE || !T::CAN_BE_TOO_WIDE);
            *word = W::narrow((number.wrapping_sub(min) as u64).into());
        }
        fits
    }

    /// The row of a position of the space.
    #[inline(always)]
    pub fn unpack<T: Integer, W: Word>(&self, words: &[W], row: &mut [T]) {
        // Sixteen cells side by side, which compiles to vector code with no branch on a piece.
        for (part, cells) in row[..self.cells].chunks_mut(16).enumerate() {
            let mut values = [0u16; 16];
            for (&value, word) in self.boards.iter().zip(words) {
                let bits = (word.widen() >> (16 * part)) as u16;
                for (cell, own) in values.iter_mut().enumerate() {
                    *own |= u16::from(bits & 1 << cell != 0).wrapping_neg() & value as u16;
                }
            }
            cells.iter_mut().zip(values).for_each(|(cell, value)| *cell = T::narrow(value.into()));
        }
        for (word, first, columns) in &self.stretches {
            for (part, numbers) in row[columns.clone()].chunks_mut(64).enumerate() {
                let cards = (words[*word].widen() >> (*first as usize + 64 * part)) as u64;
                for (bit, number) in numbers.iter_mut().enumerate() {
                    *number = T::narrow((cards >> bit & 1) as i64);
                }
            }
        }
        for (&(column, min), &word) in self.numbers.iter().zip(&words[self.first_number()..]) {
            row[column] = T::narrow(min.wrapping_add_unsigned(word.widen() as u64));
        }
    }
}

#[inline(always)]
pub(super) fn add<W: Word>(word: &mut W, bits: u128) {
    *word = W::narrow(word.widen() | bits);
}

/// Gives 0 if every number is a byte.
#[inline(always)]
fn to_bytes<T: Integer>(numbers: &[T], bytes: &mut [u8]) -> i64 {
    let mut excess = 0;
    for (byte, number) in bytes.iter_mut().zip(numbers) {
        (*byte, excess) = (number.widen() as u8, excess | number.widen() >> 8);
    }
    excess
}

#[inline]
fn ones(mut word: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit as usize)
    })
}
