//! Aces against kings before the flop, beside a loop over the evaluator of `rs_poker`.

use enumera::{Limits, Model};
use rs_poker::core::{Card, Deck, FlatHand, Rankable};

use crate::Result;
use crate::timing::{Race, race, whole};

/// Of the 1,712,304 boards, the aces win so many twice over, and tie so many once.
const HALVES_OF_THE_POT: u64 = 2 * 1_388_072 + 6_538;

pub fn aces_against_kings() -> Result<Race> {
    let ours = || {
        let space = Model::built_in("showdown")?.limits(Limits::default().threads(1)).space()?;
        let shares = space.odds_by(&["winner"], &["dealt(['AsAh', 'KdKc'])"])?;
        Ok(u64::try_from(&shares.rows[0].1)?)
    };
    race(whole(HALVES_OF_THE_POT, ours), whole(HALVES_OF_THE_POT, by_a_loop))
}

fn by_a_loop() -> Result<u64> {
    let hands = [FlatHand::new_from_str("AsAh")?, FlatHand::new_from_str("KdKc")?];
    let dealt = Vec::from_iter(hands.iter().flat_map(|hand| hand.iter().copied()));
    let rest: Vec<Card> =
        Deck::default().into_iter().filter(|card| !dealt.contains(card)).collect();
    let rank =
        |hand: &[Card], [a, b, c, d, e]: [Card; 5]| [hand[0], hand[1], a, b, c, d, e][..].rank();
    let mut halves = 0;
    for a in 0..rest.len() {
        for b in 0..a {
            for c in 0..b {
                for d in 0..c {
                    for e in 0..d {
                        let table = [a, b, c, d, e].map(|card| rest[card]);
                        halves += (1 + rank(&dealt[..2], table).cmp(&rank(&dealt[2..], table))
                            as i8) as u64;
                    }
                }
            }
        }
    }
    Ok(halves)
}
