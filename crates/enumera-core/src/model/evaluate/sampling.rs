//! For playing a game whose acts of chance have too many outcomes to list, such as a deal of five cards.
//!
//! Such an act stands for a few outcomes that are drawn fairly and count alike. To draw one of those is
//! to draw fairly from all. That there are several lets the usual checks find a choice that chance has
//! left, or a later step that fails.

use crate::base::random::Random;

/// The most outcomes of one move that are listed in full.
const MOST_LISTED: u64 = 128;
const SAMPLES: u64 = 8;

/// How many outcomes to draw, unless all `outcomes` are to be listed. Earlier acts of chance in the
/// move have had `spread` together.
#[inline]
pub fn samples_for(spread: u64, outcomes: u64) -> Option<u64> {
    (spread.saturating_mul(outcomes) > MOST_LISTED && outcomes > 1)
        .then(|| SAMPLES.div_ceil(spread))
}

/// At least the number of different handfuls, or some number above what is ever listed.
#[inline]
pub fn handfuls_at_most(kinds: usize, size: u64) -> u64 {
    let (mut handfuls, others) = (1, (kinds as u64).saturating_sub(1));
    for taken in 1..=size.min(others) {
        handfuls = (size.max(others).saturating_add(taken)).saturating_mul(handfuls) / taken;
        if handfuls > MOST_LISTED {
            break;
        }
    }
    handfuls
}

/// Fills `handful` with how many of each kind are drawn: from `supplies`, or else as the faces of dice.
pub fn draw_handful(random: &mut Random, supplies: Option<&[u64]>, size: u64, handful: &mut [u64]) {
    handful.fill(0);
    let total =
        supplies.map_or(0, |all| all.iter().fold(0, |sum: u64, &it| sum.saturating_add(it)));
    for drawn in 0..size {
        let kind = match supplies {
            Some(all) => random
                .weighted(all.iter().zip(&*handful).map(|(had, gone)| had - gone), total - drawn),
            None => random.below(handful.len() as u64) as usize,
        };
        handful[kind] += 1;
    }
}
