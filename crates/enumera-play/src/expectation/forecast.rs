//! A lower bound on the positions that play reaches, from random games.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::classes::Classes;
use crate::Result;
use crate::base::budget::Budget;
use crate::base::random::Random;
use crate::moves::outcomes::Expander;
use crate::numbering::meetings::Meetings;

/// Four times the games can show sixteen times the positions.
const GAMES: [usize; 4] = [1 << 10, 1 << 12, 1 << 14, 1 << 16];
const PLIES: usize = 96;
/// The games stop once they have met so many outcomes each.
const MOST_OUTCOMES: usize = 1 << 10;

/// More games are played only while so few meet that there could be more than `most` positions.
pub fn reaches_at_least(
    classes: Classes,
    roots: &[u64],
    most: u64,
    budget: &Budget,
) -> Result<u64> {
    let mut at_least = 0;
    for games in GAMES {
        at_least = shown_by(games, classes, roots, budget)?.max(at_least);
        let ceiling = Meetings::most_shown(games as u64);
        if at_least > most || at_least < ceiling / 2 || ceiling > 2 * most {
            break;
        }
    }
    Ok(at_least)
}

/// Every outcome of a position is taken alike, since that spreads the games more widely than their chances.
fn shown_by(count: usize, classes: Classes, roots: &[u64], budget: &Budget) -> Result<u64> {
    let (width, mut random) = (classes.game.layout.width(), Random::new(0));
    let mut pick = |len: usize| random.below(len as u64) as usize;
    let starts = (0..count).flat_map(|_| &roots[pick(roots.len() / width) * width..][..width]);
    let (mut games, mut expander) =
        (Vec::from_iter(starts.copied()), Expander::new(classes.game, budget));
    let (mut meetings, mut at_least, mut outcomes) = (Meetings::default(), 0, 0);
    for _ in 0..PLIES {
        let (mut next, mut key) = (Vec::new(), vec![0; width]);
        for words in games.chunks(width) {
            if expander.expand(words, classes.game.player(words)?)?.is_none() {
                let list = &expander.list;
                let made = &list.moves[pick(list.moves.len())].outcomes;
                classes.canonical(list.position(made.start + pick(made.len()), width), &mut key);
                next.extend(&key);
                outcomes += list.outcomes.len();
            }
        }
        games = next;
        at_least =
            meetings.add(games.chunks(width).map(|key| FxBuildHasher.hash_one(key))).max(at_least);
        budget.check(0)?;
        if outcomes > count * MOST_OUTCOMES {
            break;
        }
    }
    Ok(at_least)
}
