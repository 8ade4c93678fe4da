//! What some games have come to, in whole numbers that add up in any order.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use super::setup::{Answers, End, Setup};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// For each seat.
    pub wins: Vec<u64>,
    pub draws: u64,
    pub losses: u64,
    pub unfinished: u64,
    /// How many of the games that have ended had each length.
    pub lengths: BTreeMap<u64, u64>,
    /// For each seat.
    pub points: Vec<Moments>,
    /// The sum over all moves of how many were legal.
    pub choices: u128,
    /// How often each entry of `[moves]` was made.
    pub entries: Vec<u64>,
    pub first_moves: Vec<FirstMove>,
    #[serde(with = "indexmap::map::serde_seq")]
    pub by: indexmap::IndexMap<Answers, u64>,
    #[serde(with = "indexmap::map::serde_seq")]
    pub visits: indexmap::IndexMap<Answers, Moments>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct FirstMove {
    pub games: u64,
    /// Of the player who made it.
    pub wins: u64,
    pub draws: u64,
}

/// The sum of a number over all games, and that of its square.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    #[serde(with = "decimal")]
    pub sum: BigInt,
    #[serde(with = "decimal")]
    pub squares: BigInt,
}

mod decimal {
    use num_bigint::BigInt;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &BigInt, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigInt, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl Moments {
    pub fn add(&mut self, number: i128, times: u64) {
        if number != 0 {
            self.sum += BigInt::from(number) * times;
            self.squares += BigInt::from(number) * number * times;
        }
    }

    fn merge(&mut self, other: Moments) {
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

impl Tally {
    pub fn new(setup: &Setup, first_moves: usize) -> Tally {
        Tally {
            wins: vec![0; setup.players.len()],
            points: vec![Moments::default(); setup.players.len()],
            entries: vec![0; setup.rules().entries.len()],
            first_moves: vec![FirstMove::default(); first_moves],
            ..Tally::default()
        }
    }

    pub fn games(&self) -> u64 {
        self.wins.iter().sum::<u64>() + self.draws + self.losses + self.unfinished
    }

    pub fn bytes(&self) -> usize {
        256 * (self.by.len() + self.visits.len()) + 32 * self.lengths.len()
    }

    pub fn add_ends(&mut self, end: End, games: u64) {
        *match end {
            End::WonBy(winner) => &mut self.wins[winner],
            End::Drawn => &mut self.draws,
            End::Lost => &mut self.losses,
            End::Unfinished => &mut self.unfinished,
        } += games;
    }

    pub fn add_lengths(&mut self, end: End, length: u64, games: u64) {
        if end != End::Unfinished {
            *self.lengths.entry(length).or_default() += games;
        }
    }

    #[inline]
    pub fn add_moves(&mut self, entry: usize, moves: u64) {
        self.entries[entry] += moves;
    }

    pub fn add_points(&mut self, points: &[i128]) {
        self.points.iter_mut().zip(points).for_each(|(all, &own)| all.add(own, 1));
    }

    pub fn add_first_moves(&mut self, choice: usize, mover: usize, end: End, games: u64) {
        if let Some(first) = self.first_moves.get_mut(choice) {
            first.games += games;
            first.wins += if end == End::WonBy(mover) { games } else { 0 };
            first.draws += if end == End::Drawn { games } else { 0 };
        }
    }

    pub fn add_final(&mut self, answers: Answers) {
        *self.by.entry(answers).or_default() += 1;
    }

    /// How often one game has met each value.
    pub fn add_visits(&mut self, visits: impl IntoIterator<Item = (Answers, u64)>) {
        for (answers, times) in visits {
            self.visits.entry(answers).or_default().add(times.into(), 1);
        }
    }

    /// The other must be of the same setup.
    pub fn merge(&mut self, other: Tally) {
        let add = |all: &mut [u64], more: &[u64]| {
            all.iter_mut().zip(more).for_each(|(all, more)| *all += more)
        };
        add(&mut self.wins, &other.wins);
        add(&mut self.entries, &other.entries);
        self.draws += other.draws;
        self.losses += other.losses;
        self.unfinished += other.unfinished;
        self.choices += other.choices;
        other
            .lengths
            .into_iter()
            .for_each(|(length, games)| *self.lengths.entry(length).or_default() += games);
        self.points.iter_mut().zip(other.points).for_each(|(all, more)| all.merge(more));
        for (all, more) in self.first_moves.iter_mut().zip(other.first_moves) {
            *all = FirstMove {
                games: all.games + more.games,
                wins: all.wins + more.wins,
                draws: all.draws + more.draws,
            };
        }
        other
            .by
            .into_iter()
            .for_each(|(answers, games)| *self.by.entry(answers).or_default() += games);
        other
            .visits
            .into_iter()
            .for_each(|(answers, more)| self.visits.entry(answers).or_default().merge(more));
    }
}
