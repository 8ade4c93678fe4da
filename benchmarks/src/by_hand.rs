//! A tinyhouse index as a solver's author would write it, for this game and no other.
//!
//! The lowest bit is the turn. The rest picks one of the 55,000 ways to split the material between
//! the players, the board and the hands, and then, in mixed radix, the squares of each bitboard
//! among those still free. Nothing is checked, and nothing branches but the search for the split.

use std::arch::x86_64::{_pdep_u32, _pdep_u64, _pext_u32};

use crate::Result;
use crate::timing::ensure;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    /// White's and then Black's king, wazirs, ferzes, horses, pawns and three promoted pawns.
    pub boards: [u16; 16],
    /// White's and then Black's wazirs, ferzes, horses and pawns.
    pub hands: [u8; 8],
    pub turn: u8,
}

/// An unrolled loop over the bitboards and the squares open to each. Pawns go first, while all eight
/// of their squares are free.
macro_rules! each_board {
    (|$board:ident, $squares:ident| $body:block) => {
        each_board!($board, $squares, $body, 0x0ff0: 8 9);
        each_board!($board, $squares, $body, 0xffff: 0 1 2 3 4 5 6 7 10 11 12 13 14 15);
    };
    ($board:ident, $squares:ident, $body:block, $mask:literal: $($number:literal)*) => {$(
        let ($board, $squares): (usize, u32) = ($number, $mask);
        $body
    )*};
}

/// A guide entry covers so few indices that most lie in the split that it names.
const GUIDE_SHIFT: u32 = 27;

/// Weights for a family's counts on the board and in White's hand; Black's hand has the rest.
const PLAIN_WEIGHTS: [usize; 3] = [1, 3, 9];
/// No two ways to pick up to two of these have the same sum.
const PAWN_WEIGHTS: [usize; 9] = [1, 3, 7, 12, 20, 30, 44, 65, 80];

#[derive(Clone, Copy, Default)]
struct Material {
    /// Two bits for each bitboard.
    counts: u32,
    /// Four bits for each count in hand.
    hands: u32,
}

const KINGS: Material = Material { counts: 0b0101, hands: 0 };

pub struct Index {
    /// Where each split starts, then the end of the last.
    starts: Vec<u64>,
    /// A split's material in two halves, as one table of it all would not stay in the cache.
    plain_material: Vec<Material>,
    pawn_material: Vec<Material>,
    guide: Vec<u16>,
    /// A family's number among its 10 or 55 splits, by weighted sum.
    plain_numbers: [u8; 256],
    pawn_numbers: [u8; 256],
    /// `C(n, k)` and its reciprocal, at `4 * n + k`.
    choose: [(u64, u64); 128],
    /// A subset's number among those of its size, in colex order.
    subset_numbers: Box<[u8; 1 << 16]>,
    subsets: [[u16; 256]; 4],
}

/// Every way to share two pieces among `places`.
fn shares(places: usize) -> Vec<Vec<usize>> {
    let share = |a, b| (0..places).map(|p| usize::from(p == a) + usize::from(p == b)).collect();
    (0..places).flat_map(|a| (a..places).map(move |b| share(a, b))).collect()
}

fn numbers(shares: &[Vec<usize>], weights: &[usize]) -> [u8; 256] {
    let mut numbers = [0; 256];
    for (number, share) in shares.iter().enumerate() {
        numbers[share.iter().zip(weights).map(|(n, w)| n * w).sum::<usize>()] = number as u8;
    }
    numbers
}

impl Material {
    fn with_family(mut self, family: usize, share: &[usize]) -> Material {
        let (on_board, in_hand) = share.split_at(share.len() - 2);
        for (i, &count) in on_board.iter().enumerate() {
            self.counts |= (count as u32) << (2 * (2 + 2 * family + i));
        }
        self.hands |= ((in_hand[0] | in_hand[1] << 4) as u32) << (8 * family);
        self
    }

    fn count(self, board: usize) -> usize {
        (self.counts >> (2 * board) & 3) as usize
    }
}

#[expect(unused_assignments, reason = "the last turn of an unrolled loop")]
impl Index {
    pub fn new() -> Result<Index> {
        let is_supported = is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("bmi2");
        ensure(is_supported, "the hand-written index needs POPCNT and BMI2")?;
        let (plain, pawns) = (shares(4), shares(10));
        let plain_material = |n: usize| {
            let material = Material::default().with_family(0, &plain[n % 10]);
            material.with_family(1, &plain[n / 10 % 10]).with_family(2, &plain[n / 100])
        };
        let mut index = Index {
            starts: Vec::new(),
            plain_material: (0..1000).map(plain_material).collect(),
            pawn_material: pawns.iter().map(|share| KINGS.with_family(3, share)).collect(),
            guide: Vec::new(),
            plain_numbers: numbers(&plain, &PLAIN_WEIGHTS),
            pawn_numbers: numbers(&pawns, &PAWN_WEIGHTS),
            choose: [(0, 0); 128],
            subset_numbers: Box::new([0; 1 << 16]),
            subsets: [[0; 256]; 4],
        };
        for k in 0..=2 {
            let subsets = (0..=u16::MAX).filter(|subset| subset.count_ones() as usize == k);
            for (number, subset) in subsets.enumerate() {
                index.subset_numbers[subset as usize] = number as u8;
                index.subsets[k][number] = subset;
            }
            for n in 2..=16 {
                let ways = [1, n, n * (n - 1) / 2][k] as u64;
                index.choose[4 * n + k] = (ways, (1u64 << 63).div_ceil(ways));
            }
        }

        let mut start = 0;
        for split in 0..pawns.len() * 1000 {
            index.starts.push(start);
            start += index.placements(index.material(split));
            index.guide.resize(((start - 1) >> GUIDE_SHIFT) as usize + 1, split as u16);
        }
        index.starts.push(start);
        Ok(index)
    }

    #[inline]
    fn material(&self, split: usize) -> Material {
        let (plain, pawns) = (self.plain_material[split % 1000], self.pawn_material[split / 1000]);
        Material { counts: plain.counts | pawns.counts, hands: plain.hands | pawns.hands }
    }

    #[inline]
    fn split(&self, index: u64) -> usize {
        let index = index >> 1;
        let mut split = self.guide[(index >> GUIDE_SHIFT) as usize] as usize;
        split += usize::from(self.starts[split + 1] <= index);
        while self.starts[split + 1] <= index {
            split += 1;
        }
        split
    }

    fn placements(&self, material: Material) -> u64 {
        let (mut ways, mut placed) = (1, 0);
        each_board!(|board, squares| {
            let free = squares.count_ones() as usize - placed;
            ways *= self.choose[4 * free + material.count(board)].0;
            placed += material.count(board);
        });
        ways
    }

    pub fn count(&self) -> u64 {
        2 * self.starts[self.starts.len() - 1]
    }

    pub fn rank_all(&self, positions: &[Position], indices: &mut [u64]) {
        #[target_feature(enable = "popcnt,bmi1,bmi2")]
        fn run(index: &Index, positions: &[Position], indices: &mut [u64]) {
            for (position, slot) in positions.iter().zip(indices) {
                *slot = index.rank(position);
            }
        }
        // SAFETY: `new` found the features, and every processor with BMI2 has BMI1.
        unsafe { run(self, positions, indices) }
    }

    pub fn unrank_all(&self, indices: &[u64], positions: &mut [Position]) {
        #[target_feature(enable = "popcnt,bmi1,bmi2")]
        fn run(index: &Index, indices: &[u64], positions: &mut [Position]) {
            // Finding a run of splits first lets their cache misses overlap.
            let mut splits = [0; 64];
            for (indices, positions) in indices.chunks(64).zip(positions.chunks_mut(64)) {
                for (&number, split) in indices.iter().zip(&mut splits) {
                    *split = index.split(number);
                }
                for ((&number, &split), position) in indices.iter().zip(&splits).zip(positions) {
                    index.unrank(number, split, position);
                }
            }
        }
        // SAFETY: as in `rank_all`.
        unsafe { run(self, indices, positions) }
    }

    #[inline]
    #[target_feature(enable = "popcnt,bmi1,bmi2")]
    fn rank(&self, position: &Position) -> u64 {
        let mut counts = [0; 16];
        for (count, board) in counts.iter_mut().zip(&position.boards) {
            *count = board.count_ones() as usize;
        }
        let plain = |family: usize| {
            let [white, black, hand] = PLAIN_WEIGHTS;
            let key = white * counts[2 + 2 * family]
                + black * counts[3 + 2 * family]
                + hand * position.hands[2 * family] as usize;
            self.plain_numbers[key & 255] as usize
        };
        let mut key = PAWN_WEIGHTS[8] * position.hands[6] as usize;
        for form in 0..8 {
            key += PAWN_WEIGHTS[form] * counts[8 + form];
        }
        let pawns = self.pawn_numbers[key & 255];
        let split = plain(0) + 10 * plain(1) + 100 * plain(2) + 1000 * pawns as usize;

        let (mut index, mut scale, mut taken) = (0, 1, 0);
        each_board!(|board, squares| {
            let (pieces, free) = (u32::from(position.boards[board]), squares & !taken);
            index +=
                scale * u64::from(self.subset_numbers[_pext_u32(pieces, free) as u16 as usize]);
            scale *= self.choose[4 * free.count_ones() as usize + counts[board]].0;
            taken |= pieces;
        });
        2 * (self.starts[split] + index) + u64::from(position.turn)
    }

    #[inline]
    #[target_feature(enable = "popcnt,bmi1,bmi2")]
    fn unrank(&self, index: u64, split: usize, position: &mut Position) {
        position.turn = (index & 1) as u8;
        let material = self.material(split);
        let hands = _pdep_u64(material.hands.into(), 0x0f0f_0f0f_0f0f_0f0f);
        position.hands = hands.to_le_bytes();

        // Counting the pieces placed, not the free squares, keeps the radices off the critical path.
        let (mut rest, mut taken, mut placed) = ((index >> 1) - self.starts[split], 0, 0);
        each_board!(|board, squares| {
            let count = material.count(board);
            let free = squares.count_ones() as usize - placed;
            let (ways, reciprocal) = self.choose[(4 * free + count) & 127];
            let quotient = ((u128::from(2 * rest) * u128::from(reciprocal)) >> 64) as u64;
            let subset = self.subsets[count][(rest - quotient * ways) as u8 as usize];
            let pieces = _pdep_u32(subset.into(), squares & !taken);
            position.boards[board] = pieces as u16;
            (rest, taken, placed) = (quotient, taken | pieces, placed + count);
        });
    }
}
