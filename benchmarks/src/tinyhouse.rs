//! Rank and unrank of tinyhouse, beside the hand-written index. The two number positions
//! differently, so both get the same positions, each with its own index.

use enumera::{Indexer, Model};

use crate::Result;
use crate::by_hand::{Index, Position};
use crate::timing::{Calls, INPUTS, Race, Round, Side, ensure, in_batches, race, random_indices};

/// Sixteen bitboards, eight counts in hand and the turn.
const WORDS: usize = 25;

/// Uniformly random positions for the hand-written index.
pub struct Yardstick {
    index: Index,
    positions: Vec<Position>,
    indices: Vec<u64>,
}

/// The same positions for Enumera.
struct Ours {
    indexer: Indexer,
    words: Vec<u16>,
    indices: Vec<u64>,
}

impl Yardstick {
    pub fn new() -> Result<Yardstick> {
        let index = Index::new()?;
        let indices = random_indices(index.count());
        let mut positions = vec![Position::default(); INPUTS];
        index.unrank_all(&indices, &mut positions);
        let yardstick = Yardstick { index, positions, indices };
        yardstick.rank()(Round::Check)?;
        Ok(yardstick)
    }

    fn rank(&self) -> impl Side {
        in_batches(&self.positions, &self.indices, |positions, indices| {
            self.index.rank_all(positions, indices);
            Ok(())
        })
    }

    pub fn unrank(&self) -> impl Side {
        in_batches(&self.indices, &self.positions, |indices, positions| {
            self.index.unrank_all(indices, positions);
            Ok(())
        })
    }
}

impl Ours {
    /// Ranking refuses what is outside the space, so this also checks the hand-written positions.
    fn new(peer: &Yardstick) -> Result<Ours> {
        let indexer = Model::built_in("tinyhouse")?.space()?.indexer()?;
        ensure(indexer.count() == peer.index.count(), "the two counts differ")?;
        let words = |p: &Position| {
            p.boards.into_iter().chain(p.hands.into_iter().chain([p.turn]).map(u16::from))
        };
        let words: Vec<_> = peer.positions.iter().flat_map(words).collect();
        let indices = words.chunks(WORDS).map(|words| indexer.rank_bitboards(words));
        Ok(Ours { indices: indices.collect::<enumera::Result<_>>()?, indexer, words })
    }
}

pub fn rank(calls: Calls) -> Result<Race> {
    let peer = Yardstick::new()?;
    let Ours { indexer, words, indices } = Ours::new(&peer)?;
    let ours = in_batches(&words, &indices, |words, indices| match calls {
        Calls::Batched => Ok(indexer.rank_bitboards_batch(words, indices)?),
        Calls::Single => {
            for (words, index) in words.chunks_exact(WORDS).zip(indices) {
                *index = indexer.rank_bitboards(words)?;
            }
            Ok(())
        }
    });
    race(ours, peer.rank())
}

pub fn unrank(calls: Calls) -> Result<Race> {
    let peer = Yardstick::new()?;
    let Ours { indexer, words, indices } = Ours::new(&peer)?;
    let ours = in_batches(&indices, &words, |indices, words| match calls {
        Calls::Batched => Ok(indexer.unrank_bitboards_batch(indices, words)?),
        Calls::Single => {
            for (&index, words) in indices.iter().zip(words.chunks_exact_mut(WORDS)) {
                indexer.unrank_bitboards(index, words)?;
            }
            Ok(())
        }
    });
    race(ours, peer.unrank())
}
