//! Positions as words of bits. Play keeps them in 64-bit words, and an indexer's bitboards are the
//! same layout with no limit to a word's size, so the two agree wherever everything fits 64 bits.
//!
//! First come the cells of each piece that may stand on the board, then the cards of each pile that
//! may hold any, and then a word for each other pile count and each var.
//!
//! **Frozen**: callers keep bitboards, and the keys in a solution file are made from these words.

use num_traits::PrimInt;

use crate::model::definition::Definition;

/// Where a pile count or a var is.
#[derive(Clone, Copy, Debug, Default)]
pub struct NumberField {
    pub word: usize,
    pub shift: u32,
    /// The field's bits, from its lowest. A card has one; any other number has its word to itself.
    pub mask: u64,
    pub min: i64,
    /// The largest value, less `min`.
    pub span: u64,
}

#[derive(Debug)]
pub struct WordLayout {
    pub cells: usize,
    pub cards: usize,
    /// The first word of each piece that may stand on the board.
    pub boards: Vec<Option<usize>>,
    /// For each column after the cells.
    pub numbers: Vec<NumberField>,
    /// How many bits each word uses.
    pub bits: Vec<u32>,
    /// Whether an indexer can read the words.
    pub is_narrow: bool,
}

impl NumberField {
    #[inline]
    pub fn offset(&self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & self.mask
    }
}

impl WordLayout {
    pub fn new(definition: &Definition) -> Self {
        Self::with_word_size(definition, 64)
    }

    /// A set of more than `size` cells or cards takes several words. The methods below are for 64.
    pub fn with_word_size(definition: &Definition, size: usize) -> Self {
        let schema = &definition.schema;
        let (cells, mut bits) = (schema.cells.len(), Vec::new());
        let is_card = |&piece: &usize| definition.supplies[piece].is_card(schema, piece);
        let cards = Vec::from_iter((0..schema.pieces.len()).filter(is_card));
        let mut add = |length: usize| {
            let first = bits.len();
            bits.extend((0..length).step_by(size).map(|start| (length - start).min(size) as u32));
            first
        };
        let supplies = definition.supplies.iter();
        let boards = supplies
            .map(|supply| supply.on.contains_any_in_range(..cells).then(|| add(cells)))
            .collect();
        let mut numbers = vec![NumberField::default(); schema.width() - cells];
        for pile in 0..schema.piles.len() {
            let mut first = None;
            for (card, &piece) in cards.iter().enumerate() {
                if let Some(column) = schema.slot_column(pile, piece) {
                    let word = *first.get_or_insert_with(|| add(cards.len())) + card / size;
                    numbers[column - cells] =
                        NumberField { word, shift: (card % size) as u32, mask: 1, min: 0, span: 1 };
                }
            }
        }
        let counts = definition.slot_limits.iter().map(|&limit| 0..=limit.max(0));
        let ranges = counts.chain((0..schema.vars.len()).map(|var| schema.var_range(var)));
        for (field, range) in numbers.iter_mut().zip(ranges).filter(|(field, _)| field.mask == 0) {
            let (min, span) = (*range.start(), range.end().abs_diff(*range.start()));
            *field = NumberField { word: bits.len(), shift: 0, mask: u64::MAX, min, span };
            bits.push(u64::BITS - span.leading_zeros());
        }
        let is_narrow = !bits.is_empty() && cells.max(cards.len()) <= 64;
        // A position needs a word even where there is nothing to say, so that lists have a length.
        bits.extend(bits.is_empty().then_some(0));
        Self { cells, cards: cards.len(), boards, numbers, bits, is_narrow }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.bits.len()
    }

    /// Visits each piece on the board with its cell.
    #[inline]
    pub fn for_each_piece(&self, words: &[u64], mut visit: impl FnMut(usize, usize)) {
        for (piece, first) in self.boards.iter().enumerate() {
            let Some(first) = *first else { continue };
            for (part, &word) in words[first..][..self.cells.div_ceil(64)].iter().enumerate() {
                ones(word).for_each(|bit| visit(piece, 64 * part + bit));
            }
        }
    }

    pub fn row(&self, words: &[u64]) -> Vec<i64> {
        let mut row = vec![0; self.cells];
        self.for_each_piece(words, |piece, cell| row[cell] = piece as i64 + 1);
        row.extend(
            self.numbers.iter().map(|field| field.min.wrapping_add_unsigned(field.offset(words))),
        );
        row
    }

    pub fn words(&self, row: &[i64]) -> Vec<u64> {
        let mut words = Vec::new();
        self.push(row, &mut words);
        words
    }

    /// Appends the row of a position of the space.
    pub fn push(&self, row: &[i64], words: &mut Vec<u64>) {
        let start = words.len();
        words.resize(start + self.width(), 0);
        let own = &mut words[start..];
        for (cell, &value) in row[..self.cells].iter().enumerate() {
            if let Some(first) =
                (value as usize).checked_sub(1).and_then(|piece| self.boards[piece])
            {
                own[first + cell / 64] |= 1 << (cell % 64);
            }
        }
        for (field, &number) in self.numbers.iter().zip(&row[self.cells..]) {
            own[field.word] |= number.abs_diff(field.min) << field.shift;
        }
    }
}

/// The numbers of the bits that are set, from the lowest up.
#[inline(always)]
pub fn ones<T: PrimInt>(mut word: T) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != T::zero()).then(|| word.trailing_zeros() as usize)?;
        word = word & (word - T::one());
        Some(lowest)
    })
}
