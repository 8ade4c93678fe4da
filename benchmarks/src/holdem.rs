//! Hold'em deals up to suits, beside the crate `hand_indexer`. Both number a card
//! `4 * rank + suit`. It takes a list of cards, and Enumera a mask for each street.

use enumera::{Indexer, Model};
use hand_indexer::HandIndexer;

use crate::Result;
use crate::timing::{Calls, INPUTS, Race, ensure, in_batches, race};

const STREETS: [u8; 4] = [2, 3, 1, 1];
const RIVER: u32 = 3;

type Deal = [u8; 7];

/// Random deals, and their index on each side.
struct Deals {
    ours: Indexer,
    peer: HandIndexer,
    cards: Vec<Deal>,
    our_indices: Vec<u64>,
    peer_indices: Vec<u64>,
}

fn masks(deal: &Deal) -> [u64; 4] {
    let mut cards = deal.iter();
    STREETS.map(|size| cards.by_ref().take(size.into()).map(|card| 1 << card).sum())
}

impl Deals {
    fn new() -> Result<Deals> {
        let ours = Model::built_in("holdem")?.up_to("suits").space()?.indexer()?;
        let peer = HandIndexer::init(STREETS.len() as u32, STREETS.to_vec());
        ensure(ours.count() == peer.size(RIVER), "the two counts differ")?;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut deck: Vec<u8> = (0..52).collect();
        let mut deal = || {
            std::array::from_fn(|i| {
                deck.swap(i, rng.usize(i..52));
                deck[i]
            })
        };
        let cards: Vec<Deal> = (0..INPUTS).map(|_| deal()).collect();
        let our_indices = cards.iter().map(|deal| ours.rank_bitboards(&masks(deal)));
        Ok(Deals {
            our_indices: our_indices.collect::<enumera::Result<_>>()?,
            peer_indices: cards.iter().map(|deal| peer.get_index(deal)).collect(),
            ours,
            peer,
            cards,
        })
    }

    /// Each side's representatives, once the other side has put them in the classes of the deals.
    fn representatives(&self) -> Result<(Vec<u64>, Vec<Deal>)> {
        let (mut ours, mut peers) = (Vec::new(), Vec::new());
        for (&our_index, &peer_index) in self.our_indices.iter().zip(&self.peer_indices) {
            let (mut streets, mut deal) = ([0u64; 4], Deal::default());
            self.ours.unrank_bitboards(our_index, &mut streets)?;
            self.peer.get_hand(RIVER, peer_index, &mut deal);
            let cards = |mask: u64| (0..52).filter(move |card| mask >> card & 1 == 1);
            let listed: Vec<u8> = streets.into_iter().flat_map(cards).collect();
            let agree = listed.len() == deal.len()
                && self.peer.get_index(&listed) == peer_index
                && self.ours.rank_bitboards(&masks(&deal))? == our_index;
            ensure(agree, "the two sides have different classes")?;
            ours.extend(streets);
            peers.push(deal);
        }
        Ok((ours, peers))
    }
}

pub fn rank(calls: Calls) -> Result<Race> {
    let deals = Deals::new()?;
    deals.representatives()?;
    let words: Vec<_> = deals.cards.iter().flat_map(masks).collect();
    let ours = in_batches(&words, &deals.our_indices, |words, indices| match calls {
        Calls::Batched => Ok(deals.ours.rank_bitboards_batch(words, indices)?),
        Calls::Single => {
            for (words, index) in words.chunks_exact(STREETS.len()).zip(indices) {
                *index = deals.ours.rank_bitboards(words)?;
            }
            Ok(())
        }
    });
    let peer = in_batches(&deals.cards, &deals.peer_indices, |cards, indices| {
        cards.iter().zip(indices).for_each(|(deal, index)| *index = deals.peer.get_index(deal));
        Ok(())
    });
    race(ours, peer)
}

pub fn unrank() -> Result<Race> {
    let deals = Deals::new()?;
    let (words, cards) = deals.representatives()?;
    let ours = in_batches(&deals.our_indices, &words, |indices, words| {
        Ok(deals.ours.unrank_bitboards_batch(indices, words)?)
    });
    let peer = in_batches(&deals.peer_indices, &cards, |indices, cards| {
        indices
            .iter()
            .zip(cards)
            .for_each(|(&index, deal)| deals.peer.get_hand(RIVER, index, deal));
        Ok(())
    });
    race(ours, peer)
}
