//! Acts of chance, as they are compiled.

use std::sync::OnceLock;

use super::expressions::Expression;
use super::layout::Column;
use crate::base::random::Random;
use crate::model::evaluate::prospect::MOST_RESULTS;
use crate::model::evaluate::sampling::draw_handful;

/// Of more dice, the ways to throw them do not fit 64 bits.
pub(super) const MOST_DICE: usize = 63;

pub(super) enum Chance {
    Lottery(Box<[Ticket]>),
    /// The handfuls for each number of dice are listed when they are first thrown.
    Roll {
        faces: Box<[Column]>,
        dice: Expression,
        handfuls: Box<[OnceLock<Option<Handfuls>>]>,
        next: usize,
    },
    /// For each piece its count in either pile. One that may not enter the second has none there.
    Deal {
        counts: Box<[(Column, Option<Column>)]>,
        amount: Expression,
        next: usize,
    },
}

pub(super) struct Ticket {
    pub weight: Expression,
    /// Whether its own steps can be carried out. If not, it is left out.
    pub is_possible: Expression,
    /// Its steps, and those after the act of chance.
    pub stage: usize,
}

/// Each way to take so many things of several kinds.
#[derive(Default)]
pub(super) struct Handfuls {
    /// For each handful, how many it has of each kind.
    counts: Vec<u8>,
    pub ways: Vec<u64>,
    pub total: u64,
}

impl Handfuls {
    /// `supplies` has how many there are of each kind, or is `None` for dice, which never run out.
    /// It fails if they are too many, or their ways are.
    pub fn new(kinds: usize, supplies: Option<&[u64]>, size: u64) -> Option<Self> {
        let mut all = Self::default();
        all.complete(&mut Vec::new(), kinds, supplies, size, 1)?;
        Some(all)
    }

    /// So many that are drawn fairly, and count alike.
    pub fn drawn(
        (count, mut random): (u64, Random),
        kinds: usize,
        supplies: Option<&[u64]>,
        size: u64,
    ) -> Option<Self> {
        u8::try_from(size).ok()?;
        let (mut handful, mut counts) =
            (vec![0; kinds], Vec::with_capacity(count as usize * kinds));
        for _ in 0..count {
            draw_handful(&mut random, supplies, size, &mut handful);
            counts.extend(handful.iter().map(|&count| count as u8));
        }
        Some(Self { counts, ways: vec![1; count as usize], total: count })
    }

    fn complete(
        &mut self,
        handful: &mut Vec<u8>,
        kinds: usize,
        supplies: Option<&[u64]>,
        left: u64,
        ways: u64,
    ) -> Option<()> {
        let kind = handful.len();
        if left == 0 {
            self.counts.extend(handful.iter().copied().chain(std::iter::repeat_n(0, kinds - kind)));
            self.ways.push(ways);
            self.total = self.total.checked_add(ways)?;
            return (self.ways.len() <= MOST_RESULTS).then_some(());
        }
        let (among, later) = match supplies {
            Some(supplies) => {
                (supplies[kind], supplies[kind + 1..].iter().copied().fold(0, u64::saturating_add))
            }
            None => (left, if kind + 1 < kinds { left } else { 0 }),
        };
        for count in (left.saturating_sub(later)..=left.min(among)).rev() {
            let choose = |ways: u128, taken: u64| {
                Some(ways.checked_mul((among - taken).into())? / u128::from(taken + 1))
            };
            let choices = u64::try_from((0..count).try_fold(1, choose)?).ok()?;
            handful.push(count as u8);
            self.complete(handful, kinds, supplies, left - count, ways.checked_mul(choices)?)?;
            handful.pop();
        }
        Some(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], u64)> {
        let kinds = self.counts.len() / self.ways.len().max(1);
        self.ways
            .iter()
            .enumerate()
            .map(move |(at, &ways)| (&self.counts[at * kinds..][..kinds], ways))
    }
}
