//! Positions as bitboards: the [`WordLayout`] with one word for each set of cells or cards, listed
//! word by word as the readers need it, and the ways between those words and the values of sites.

use std::ops::Range;

use crate::model::words::{WordLayout, ones};
use crate::problem::{DIGIT_BITS, Encoding, Holder};
use crate::{Column, Definition, Schema, Word};

/// The layout depends on the model alone, not on its order or symmetry.
#[derive(Debug)]
pub struct BitboardLayout {
    /// The bits that the widest word needs.
    pub bits: u32,
    /// The first words have a bit for each cell with this value.
    pub(super) boards: Vec<u32>,
    /// The next have a bit for each card in this pile. The columns are those of the bits.
    pub(super) piles: Vec<Vec<Option<usize>>>,
    /// The last are numbers: a column, and its least value.
    pub(super) numbers: Vec<(usize, i64)>,
    /// The word of each piece, and the field of each column after the cells.
    fields: WordLayout,
    /// Cards that are neighbours in a word and in a row: the word, the first bit and the columns.
    pub(super) card_runs: Vec<(usize, u32, Range<usize>)>,
    pub(super) cells: usize,
}

impl BitboardLayout {
    pub fn new(definition: &Definition) -> Self {
        let fields = WordLayout::with_word_size(definition, usize::MAX);
        let boards = (1..).zip(&fields.boards).filter_map(|(value, word)| word.and(Some(value)));
        let (boards, cells) = (Vec::from_iter(boards), fields.cells);
        let (mut piles, mut numbers) = (Vec::new(), Vec::new());
        let mut card_runs = Vec::<(usize, u32, Range<usize>)>::new();
        for (column, field) in (cells..).zip(&fields.numbers) {
            let (word, bit) = (field.word, field.shift);
            if field.mask != 1 {
                numbers.push((column, field.min));
                continue;
            }
            let pile = word - boards.len();
            piles.resize(piles.len().max(pile + 1), vec![None; fields.cards]);
            piles[pile][bit as usize] = Some(column);
            match card_runs.last_mut() {
                Some((own, first, run))
                    if (*own, *first + run.len() as u32, run.end) == (word, bit, column) =>
                {
                    run.end += 1
                }
                _ => card_runs.push((word, bit, column..column + 1)),
            }
        }
        let bits = fields.bits.iter().copied().fold(cells.max(fields.cards) as u32, u32::max);
        Self { bits, boards, piles, numbers, fields, card_runs, cells }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.first_number() + self.numbers.len()
    }

    #[inline]
    pub(super) fn first_number(&self) -> usize {
        self.boards.len() + self.piles.len()
    }

    /// What each word holds.
    pub fn names(&self, schema: &Schema) -> Vec<String> {
        let columns: Vec<_> = schema.columns().collect();
        let name = |column: usize, is_count: bool| match columns[column] {
            Column::Count { pile, piece } if is_count => {
                format!("{}:{}", schema.piles[pile], schema.pieces[piece].name)
            }
            Column::Count { pile, .. } => schema.piles[pile].clone(),
            Column::Cell(cell) => schema.cells[cell].clone(),
            Column::Var(var) => schema.vars[var].name.clone(),
            _ => unreachable!("there are no other columns"),
        };
        let boards =
            self.boards.iter().map(|&value| schema.pieces[value as usize - 1].name.clone());
        let piles = self.piles.iter().filter_map(|cards| cards.iter().find_map(|&column| column));
        let numbers = self.numbers.iter().map(|&(column, _)| name(column, true));
        boards.chain(piles.map(|column| name(column, false))).chain(numbers).collect()
    }

    /// The word and the bits that stand for a site's value, unless that sets none. Only for words
    /// of at most 128 bits.
    pub(super) fn spelling(
        &self,
        encoding: &Encoding,
        site: usize,
        value: u32,
    ) -> Option<(usize, u128)> {
        if site < self.cells {
            return Some((self.fields.boards[value.checked_sub(1)? as usize]?, 1 << site));
        }
        let (column, number) = match encoding.cards.get(site - self.cells) {
            Some(card) => (card.columns[value as usize]?, 1),
            None => {
                let number = encoding.number_at(site);
                (number.column, u64::from(value) << (DIGIT_BITS * (number.sites.end - 1 - site)))
            }
        };
        let field = &self.fields.numbers[column - self.cells];
        (number != 0).then_some((field.word, u128::from(number) << field.shift))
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
    pub(super) fn encode<W: Word>(
        &self,
        encoding: &Encoding,
        words: &[W],
        values: &mut [u32],
    ) -> bool {
        values.fill(0);
        self.read(words, |column, number| match encoding.holders[column] {
            Holder::Cell => std::mem::replace(&mut values[column], number as u32) == 0,
            holder => encoding.put(holder, number, values),
        }) && encoding.anchors.as_ref().is_none_or(|it| it.shorten(&mut values[..self.cells]))
    }

    #[inline]
    pub(super) fn decode<W: Word>(&self, encoding: &Encoding, values: &[u32], words: &mut [W]) {
        words.fill(W::narrow(0));
        let put = |(cell, number): (usize, u32)| {
            let word = number.checked_sub(1).and_then(|piece| self.fields.boards[piece as usize]);
            if let Some(word) = word {
                add(&mut words[word], 1 << cell);
            }
        };
        match &encoding.anchors {
            Some(anchors) => anchors.spread(values).for_each(put),
            None => values[..self.cells].iter().copied().enumerate().for_each(put),
        }
        let numbers = encoding.numbers.iter().map(|n| (n.column, n.decode(values).abs_diff(n.min)));
        for (column, number) in encoding.dealt(values).map(|column| (column, 1)).chain(numbers) {
            let field = &self.fields.numbers[column - self.cells];
            add(&mut words[field.word], u128::from(number) << field.shift);
        }
    }
}

#[inline(always)]
pub(super) fn add<W: Word>(word: &mut W, bits: u128) {
    *word = W::narrow(word.widen() | bits);
}
