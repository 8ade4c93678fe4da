//! The cells that each piece stands on, in the words that sets of places are made of.

use fixedbitset::Block;
use smallvec::{SmallVec, smallvec};

use crate::model::term::{PieceSet, PlaceSet};
use crate::model::words::ones;

const BITS: usize = Block::BITS as usize;

pub(super) struct Occupancy {
    /// Word `w` of piece `p` is at `w * stride + p`. The last piece is `empty`.
    words: SmallVec<[Block; 64]>,
    stride: usize,
}

/// The piece that a cell's column names, or `empty`, which comes after all `pieces`.
pub(super) fn piece_on(column: i64, pieces: usize) -> usize {
    (column as usize).wrapping_sub(1).min(pieces)
}

impl Occupancy {
    pub fn new(cells: &[i64], pieces: usize) -> Occupancy {
        let stride = pieces + 1;
        let mut words: SmallVec<_> = smallvec![0; cells.len().div_ceil(BITS) * stride];
        for (cells, words) in cells.chunks(BITS).zip(words.chunks_exact_mut(stride)) {
            for (bit, &column) in cells.iter().enumerate() {
                words[piece_on(column, pieces)] |= 1 << bit;
            }
        }
        Occupancy { words, stride }
    }

    fn union<'a>(&'a self, pieces: &'a PieceSet) -> impl Iterator<Item = Block> + 'a {
        self.words.chunks_exact(self.stride).map(|words| {
            let blocks = pieces.as_slice().iter().zip(words.chunks(BITS));
            blocks.fold(0, |union, (&block, words)| {
                ones(block).fold(union, |union, piece| union | words[piece])
            })
        })
    }

    /// The cells that hold one of `pieces`, in order.
    pub fn cells<'a>(&'a self, pieces: &'a PieceSet) -> impl Iterator<Item = usize> + 'a {
        self.union(pieces)
            .enumerate()
            .flat_map(|(n, word)| ones(word).map(move |bit| n * BITS + bit))
    }

    /// How many cells among `places` hold one of `pieces`.
    pub fn count(&self, pieces: &PieceSet, places: &PlaceSet) -> i64 {
        let words = self.union(pieces).zip(places.as_slice());
        words.map(|(word, places)| i64::from((word & places).count_ones())).sum()
    }
}
