//! The different legal moves of a position, and the drawing of an outcome.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use num_bigint::BigInt;
use num_rational::BigRational;
use rustc_hash::FxBuildHasher;

use super::setup::Oracle;
use crate::Result;
use crate::base::budget::Budget;
use crate::base::random::Random;
use crate::expectation::value::Value;
use crate::moves::outcomes::Expander;
use crate::moves::packed::{ListedMove, Outcome, PackedGame};
use crate::moves::row_moves::{RowMove, RowOutcome};
use crate::score::Verdict;

pub struct Options<'a> {
    pub expander: Expander<'a>,
    width: usize,
    /// The listed moves that repeat no earlier one, each with a hash that equal moves share.
    distinct: Vec<(usize, u64)>,
}

impl<'a> Options<'a> {
    pub fn new(game: &'a PackedGame, budget: &'a Budget) -> Self {
        Self {
            expander: Expander::new(game, budget),
            width: game.layout.width(),
            distinct: Vec::new(),
        }
    }

    /// The result if the game is over. With `samples`, a large act of chance has only a few outcomes.
    #[inline]
    pub fn find(
        &mut self,
        words: &[u64],
        player: usize,
        samples: Option<Random>,
    ) -> Result<Option<Verdict>> {
        self.expander.list.samples = samples;
        let verdict = self.expander.expand(words, player)?;
        self.distinct.clear();
        let mut filter = [0u64; 16];
        for listed in 0..if verdict.is_some() { 0 } else { self.expander.list.moves.len() } {
            let hash = self.hash(listed);
            let (word, bit) = ((hash >> 60) as usize, 1 << (hash >> 54 & 63));
            let is_same =
                |&(other, theirs): &(usize, u64)| theirs == hash && self.are_same(other, listed);
            if filter[word] & bit == 0 || !self.distinct.iter().any(is_same) {
                filter[word] |= bit;
                self.distinct.push((listed, hash));
            }
        }
        Ok(verdict)
    }

    /// It depends only on which outcomes there are, since they may come in any order and repeat.
    #[inline]
    fn hash(&self, listed: usize) -> u64 {
        let list = &self.expander.list;
        let hashes = list.moves[listed].outcomes.clone().map(|outcome| {
            FxBuildHasher
                .hash_one((list.position(outcome, self.width), list.outcomes[outcome].points))
        });
        let (least, most) =
            hashes.fold((u64::MAX, 0), |(least, most), hash| (hash.min(least), hash.max(most)));
        (least ^ most.rotate_left(31)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    fn are_same(&self, one: usize, other: usize) -> bool {
        let list = &self.expander.list;
        let listed = |made: usize| {
            let outcomes = list.moves[made].outcomes.clone();
            (
                &list.outcomes[outcomes.clone()],
                &list.words[outcomes.start * self.width..outcomes.end * self.width],
            )
        };
        listed(one) == listed(other) || self.chances(one) == self.chances(other)
    }

    /// The chance of each different position and points, with who moves there.
    fn chances(&self, listed: usize) -> BTreeMap<(&[u64], i64, usize), BigRational> {
        let (list, mut chances) = (&self.expander.list, BTreeMap::<_, BigRational>::new());
        for at in list.moves[listed].outcomes.clone() {
            let Outcome { weight, total, points, player } = list.outcomes[at];
            *chances.entry((list.position(at, self.width), points, player)).or_default() +=
                self.expander.chance(weight, total);
        }
        chances
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.distinct.len()
    }

    /// Its place in the expander's list.
    #[inline]
    pub fn listed(&self, choice: usize) -> usize {
        self.distinct[choice].0
    }

    #[inline]
    pub fn get(&self, choice: usize) -> &ListedMove {
        &self.expander.list.moves[self.listed(choice)]
    }

    /// The position, and the rest, of an outcome in the expander's list.
    #[inline]
    pub fn outcome(&self, outcome: usize) -> (&[u64], Outcome) {
        (self.expander.list.position(outcome, self.width), self.expander.list.outcomes[outcome])
    }

    pub fn row_move(&self, choice: usize, mover: usize) -> RowMove {
        let outcome = |((words, points, player), chance)| RowOutcome {
            row: self.expander.game.layout.row(words),
            points,
            again: player == mover,
            chance,
        };
        let outcomes = self.chances(self.listed(choice)).into_iter().map(outcome).collect();
        RowMove { entry: self.get(choice).entry as usize, actions: Vec::new(), outcomes }
    }

    /// One outcome of a listed move, by its chance.
    #[inline]
    pub fn draw(&self, listed: usize, random: &mut Random) -> usize {
        let places = self.expander.list.moves[listed].outcomes.clone();
        let outcomes = &self.expander.list.outcomes[places.clone()];
        let total = outcomes[0].total;
        places.start
            + match outcomes {
                [_] => 0,
                _ if total != 0 && outcomes.iter().all(|it| it.total == total) => {
                    random.weighted(outcomes.iter().map(|it| it.weight), total)
                }
                _ => self.draw_among_unlike(outcomes, random),
            }
    }

    fn draw_among_unlike(&self, outcomes: &[Outcome], random: &mut Random) -> usize {
        let widen = |common: u64, it: &Outcome| {
            (common / num_integer::gcd(common, it.total))
                .checked_mul(it.total)
                .filter(|&all| all != 0)
        };
        if let Some(common) = outcomes.iter().try_fold(1, widen) {
            return random
                .weighted(outcomes.iter().map(|it| it.weight * (common / it.total)), common);
        }
        // A point of 128 random bits is fair to within a chance that no run can meet.
        let point = u128::from(random.word()) << 64 | u128::from(random.word());
        let mut left = BigRational::new(point.into(), BigInt::from(1) << 128);
        let is_passed = |it: &&Outcome| {
            left -= self.expander.chance(it.weight, it.total);
            left >= BigRational::default()
        };
        outcomes.iter().take_while(is_passed).count()
    }

    /// The moves that no other is surely better than, for the `mover`.
    pub fn best(&self, oracle: &Oracle, mover: usize) -> Result<Vec<usize>> {
        let choices = 0..self.len();
        match oracle {
            Oracle::Scores(score_of) => {
                let merit = |choice: usize| {
                    let (words, outcome) = self.outcome(self.get(choice).outcomes.start);
                    Ok(score_of(words)?.before(outcome.player == mover).merit())
                };
                let merits = choices.clone().map(merit).collect::<Result<Vec<_>>>()?;
                let best = merits.iter().max();
                Ok(choices.filter(|&choice| Some(&merits[choice]) == best).collect())
            }
            Oracle::Values(value_of) => {
                let worth = |choice: usize| {
                    let outcomes = self.get(choice).outcomes.clone().map(|at| {
                        let (words, Outcome { weight, total, points, player }) = self.outcome(at);
                        // Nothing needs the fraction in its lowest terms.
                        let chance = match total {
                            0 => self.expander.chance(weight, total),
                            _ => BigRational::new_raw(weight.into(), total.into()),
                        };
                        Ok((chance, points, player == mover, value_of(words)?))
                    });
                    Ok(Value::of_move(&outcomes.collect::<Result<Vec<_>>>()?))
                };
                let worths = choices.clone().map(worth).collect::<Result<Vec<_>>>()?;
                Ok(choices
                    .filter(|&it| !worths.iter().any(|other| worths[it].is_below(other)))
                    .collect())
            }
        }
    }
}
