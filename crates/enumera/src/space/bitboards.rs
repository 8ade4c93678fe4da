//! Positions as bitboards: which word and bit stands for what.

use crate::integer::Word;
use crate::model::definition::Definition;
use crate::problem::encoding::{Encoding, Holder};

pub(super) struct Bitboards {
    pub words: Vec<Meaning>,
    /// The bits that the widest word needs.
    pub bits: u32,
    /// The word of each piece that may stand on the board.
    boards: Vec<usize>,
    /// For each column after the cells, its word, and its bit if it is a card's.
    places: Vec<(usize, Option<u32>)>,
    cells: usize,
}

pub(super) enum Meaning {
    /// A bit for each cell that has this value.
    Board {
        value: u32,
    },
    /// A bit for each card that is in this pile. The columns are those of the bits.
    Cards {
        pile: usize,
        columns: Vec<Option<usize>>,
    },
    Number {
        column: usize,
        min: i64,
    },
}

impl Bitboards {
    /// The layout depends on the model alone, not on its order or symmetry.
    pub fn new(definition: &Definition) -> Self {
        let schema = &definition.schema;
        let plain = Encoding::new(definition, true, &[]);
        let cells = plain.cells;
        let mut words = Vec::new();
        let mut boards = vec![usize::MAX; schema.pieces.len()];
        for (piece, supply) in definition.supplies.iter().enumerate() {
            if supply.on.contains_any_in_range(..cells) {
                boards[piece] = words.len();
                words.push(Meaning::Board { value: piece as u32 + 1 });
            }
        }
        let mut places = vec![(usize::MAX, None); schema.width() - cells];
        for pile in 0..schema.piles.len() {
            let columns: Vec<_> = plain.cards.iter().map(|card| card.columns[pile + 1]).collect();
            for (bit, column) in (0..).zip(&columns) {
                column.inspect(|column| places[column - cells] = (words.len(), Some(bit)));
            }
            if columns.iter().any(Option::is_some) {
                words.push(Meaning::Cards { pile, columns });
            }
        }
        for number in &plain.numbers {
            places[number.column - cells] = (words.len(), None);
            words.push(Meaning::Number { column: number.column, min: number.min });
        }
        let numbers = plain.numbers.iter().map(|number| u64::BITS - number.span.leading_zeros());
        let bits = numbers.fold(cells.max(plain.cards.len()) as u32, u32::max);
        Self { words, bits, boards, places, cells }
    }

    /// Calls `put` with each column that the words fill, and its number. False if `put` refuses
    /// one, or a bit means nothing.
    #[inline]
    pub fn read<W: Word>(&self, words: &[W], mut put: impl FnMut(usize, i64) -> bool) -> bool {
        self.words.iter().zip(words).all(|(meaning, word)| match meaning {
            Meaning::Board { value } => {
                ones(word.widen()).all(|cell| cell < self.cells && put(cell, (*value).into()))
            }
            Meaning::Cards { columns, .. } => ones(word.widen()).all(|card| {
                columns.get(card).copied().flatten().is_some_and(|column| put(column, 1))
            }),
            Meaning::Number { column, min } => {
                let number = u64::try_from(word.widen())
                    .ok()
                    .and_then(|word| min.checked_add_unsigned(word));
                number.is_some_and(|number| put(*column, number))
            }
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
        let mut add = |word: usize, bits: u128| words[word] = W::narrow(words[word].widen() | bits);
        for (cell, &value) in values[..self.cells].iter().enumerate().filter(|cell| *cell.1 != 0) {
            add(self.boards[value as usize - 1], 1 << cell);
        }
        let numbers = encoding.numbers.iter().map(|n| (n.column, n.decode(values).abs_diff(n.min)));
        for (column, number) in encoding.dealt(values).map(|column| (column, 1)).chain(numbers) {
            let (word, bit) = self.places[column - self.cells];
            add(word, u128::from(number) << bit.unwrap_or(0));
        }
    }
}

#[inline]
fn ones(mut word: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit as usize)
    })
}
