//! The fast path for boards of up to nine files whose pieces are ASCII letters.
//!
//! Whether a square is vacant is a coin toss, so the general code spends its time on mispredicted
//! branches. Here every square and every byte takes the same steps, with tables in place of
//! choices. Reading only recognises good text, and leaves the rest for the general code to explain.

use std::hint::select_unpredictable;

use super::spelling::Spelling;

/// Stands for a square that was not kept. No row has such a column.
pub(super) const HOLE: u32 = u32::MAX;

/// Every run has one digit.
const LONGEST_RUN: usize = 9;
/// Room for the squares, with one more after each rank for its `/`.
const SPOTS: usize = 128;

pub(super) struct ShortBoard {
    files: usize,
    ranks: usize,
    /// The cell on each square, in the order of writing.
    squares: Vec<u32>,
    /// Each cell's spot.
    spots: Vec<u8>,
    /// For each digit and then each piece, its bytes and how many of them count.
    tokens: Vec<([u8; 4], usize)>,
    /// For each byte, by the marks around it.
    steps: Box<[[BoardStep; 4]; 256]>,
}

/// What a byte means. A mark means nothing itself, since its letter accounts for it.
#[derive(Clone, Copy, Default)]
struct BoardStep {
    value: u16,
    spots: u8,
    bytes: u8,
}

impl ShortBoard {
    pub fn new(files: usize, squares: &[u32], spelling: &Spelling) -> Option<ShortBoard> {
        let ranks = squares.len() / files;
        if files > LONGEST_RUN || ranks * (files + 1) > SPOTS {
            return None;
        }
        let mut steps = Box::new([[BoardStep::default(); 4]; 256]);
        steps[usize::from(b'/')] = [BoardStep { value: 0, spots: 1, bytes: 1 }; 4];
        for run in 1..=9 {
            steps[usize::from(b'0' + run)] = [BoardStep { value: 0, spots: run, bytes: 1 }; 4];
        }
        let mut tokens: Vec<_> = (b'0'..=b'9').map(|digit| ([digit, 0, 0, 0], 1)).collect();
        for (value, token) in (1..).zip(spelling.tokens()) {
            let letter = token.trim_matches(['+', '~']);
            let &[letter] = letter.as_bytes() else { return None };
            let marks = 2 * usize::from(token.starts_with('+')) + usize::from(token.ends_with('~'));
            steps[usize::from(letter)][marks] =
                BoardStep { value, spots: 1, bytes: token.len() as u8 };
            let mut bytes = [0; 4];
            bytes[..token.len()].copy_from_slice(token.as_bytes());
            tokens.push((bytes, token.len()));
        }
        let mut spots: Vec<(u32, u8)> = Vec::new();
        for (square, &cell) in squares.iter().enumerate().filter(|&(_, &it)| it != HOLE) {
            spots.push((cell, (square + square / files) as u8));
        }
        spots.sort_unstable();
        let spots = spots.into_iter().map(|(_, spot)| spot).collect();
        Some(ShortBoard { files, ranks, squares: squares.to_vec(), spots, tokens, steps })
    }

    pub fn write(&self, row: &[i64], out: &mut String) {
        let mut text = [0; 3 * SPOTS + 4];
        let mut length = 0;
        for rank in self.squares.chunks_exact(self.files) {
            let (mut run, mut run_start) = (0, length);
            for &cell in rank {
                let value = row.get(cell as usize).copied().unwrap_or(0) as usize;
                let is_vacant = value == 0;
                // A vacant square writes the length of its run so far over the last one's.
                run = select_unpredictable(is_vacant, run + 1, 0);
                let start = select_unpredictable(is_vacant, run_start, length);
                let (bytes, used) =
                    self.tokens[select_unpredictable(is_vacant, run, LONGEST_RUN + value)];
                text[start..start + 4].copy_from_slice(&bytes);
                length = start + used;
                run_start = select_unpredictable(is_vacant, run_start, length);
            }
            text[length] = b'/';
            length += 1;
        }
        out.push_str(str::from_utf8(&text[..length - 1]).expect("the tokens are ASCII"));
    }

    /// Reads ranks that end at a space, a `[` or the end, and returns how many bytes they take.
    /// With `None`, the general code must read the text.
    pub fn read(&self, text: &[u8], row: &mut [i64]) -> Option<usize> {
        let length = memchr::memchr2(b' ', b'[', text).unwrap_or(text.len());
        let mut values = [0; SPOTS];
        let (mut spot, mut explained, mut pieces, mut next_slash) = (0, 0, 0, self.files);
        let (mut previous, mut is_good) = (0, true);
        for (at, &byte) in text[..length].iter().enumerate() {
            let marks =
                2 * usize::from(previous == b'+') + usize::from(text.get(at + 1) == Some(&b'~'));
            let step = self.steps[usize::from(byte)][marks];
            let is_slash = byte == b'/';
            is_good &= !(is_slash & (spot != next_slash));
            is_good &= !(byte.is_ascii_digit() & previous.is_ascii_digit());
            next_slash += usize::from(is_slash) * (self.files + 1);
            values[spot % SPOTS] = step.value;
            pieces += usize::from(step.value != 0);
            spot += usize::from(step.spots);
            explained += usize::from(step.bytes);
            previous = byte;
        }
        let end = self.ranks * (self.files + 1) - 1;
        if !is_good || explained != length || spot != end || next_slash != end {
            return None;
        }
        for (cell, &spot) in row.iter_mut().zip(&self.spots) {
            *cell = i64::from(values[usize::from(spot) % SPOTS]);
            pieces -= usize::from(*cell != 0);
        }
        // Any piece left over stands on a hole.
        (pieces == 0).then_some(length)
    }
}
