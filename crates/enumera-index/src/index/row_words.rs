//! Turns rows into bitboards and back, with no branch on a piece.

use super::bitboards::{BitboardLayout, add};
use crate::Word;
use crate::base::cpu::Bits;
use crate::base::integer::Integer;

impl BitboardLayout {
    /// Spells a row in words that are wide enough, where every piece on the board has a value below
    /// 256. False if they cannot hold it.
    #[inline(always)]
    pub(super) fn read_row<T: Integer, W: Word, B: Bits>(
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
        for (word, first, columns) in &self.card_runs {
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

    #[inline(always)]
    fn spread<W: Word, B: Bits>(&self, bits: B, words: &[W], values: &mut [[u8; 32]]) {
        for (&value, word) in self.boards.iter().zip(words) {
            for (part, values) in values.iter_mut().enumerate() {
                *values = bits.mark(*values, (word.widen() >> (32 * part)) as u32, value as u8);
            }
        }
    }

    /// The row of a position of the space.
    #[inline(always)]
    pub(super) fn write_row<T: Integer, W: Word, B: Bits>(
        &self,
        bits: B,
        words: &[W],
        row: &mut [T],
    ) {
        let mut values = [[0; 32]; 4];
        if self.cells <= 32 {
            self.spread(bits, words, &mut values[..1]);
        } else {
            self.spread(bits, words, &mut values[..W::BITS as usize / 32]);
        }
        let (cells, bytes) = (&mut row[..self.cells], values.as_flattened());
        let widen = |cells: &mut [T], bytes: &[u8]| {
            cells.iter_mut().zip(bytes).for_each(|(cell, &byte)| *cell = T::narrow(byte.into()));
        };
        if let Some(last) = cells.last_chunk_mut::<16>() {
            widen(last, &bytes[self.cells - 16..][..16]);
            let parts = cells.as_chunks_mut::<16>().0.iter_mut().zip(bytes.as_chunks::<16>().0);
            parts.for_each(|(cells, bytes)| widen(cells, bytes));
        } else {
            widen(cells, bytes);
        }
        for (word, first, columns) in &self.card_runs {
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

/// Gives 0 if every number is a byte.
#[inline(always)]
fn to_bytes<T: Integer>(numbers: &[T], bytes: &mut [u8]) -> i64 {
    let mut fits = true;
    for (byte, number) in bytes.iter_mut().zip(numbers) {
        (*byte, fits) = (number.widen() as u8, fits & (0..256).contains(&number.widen()));
    }
    i64::from(!fits)
}
