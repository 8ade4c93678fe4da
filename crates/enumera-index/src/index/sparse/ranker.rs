//! Ranks positions by stretches, several side by side, unless a shortcut takes them.

use super::SpotSet;
use super::codes::CodeReader;
use super::prefix_table::PrefixTable;
use super::rank_tables::write_stretches;
use super::routes::Routes;
use super::scripts::Scripts;
use super::shortcut::Shortcut;
use super::stretches::{RankState, Scratchpad, StretchTables};
use crate::base::cpu::{Bits, Cpu, with_bits};
use crate::index::finding::RankResult;
use crate::index::source::{Source, Unsupported};
use crate::model::words::ones;
use crate::{Result, Word};

/// The scratchpads of more would not fit the first cache.
const LANES: usize = 16;
/// A shortcut is tried on so many positions, and then those that it has left are ranked together.
const STAGE: usize = 1024;

#[derive(Debug)]
pub struct SparseRanker<M> {
    width: usize,
    reader: CodeReader,
    prefix: PrefixTable,
    stretches: StretchTables<M>,
    shortcut: Option<Shortcut>,
    cpu: Cpu,
}

impl<M: SpotSet> SparseRanker<M> {
    pub fn new(source: Source) -> Result<Self, Unsupported> {
        let scripts = &Scripts::new::<M>(source.tables)?;
        let reader = CodeReader::new(source)?;
        let (prefix, starts) = PrefixTable::new(source, scripts, &reader)?;
        let stretches = write_stretches(source, scripts, &reader, &starts)?;
        let routes = |key: &_| Routes::new(source, scripts, (key, &reader), &stretches, &starts);
        let shortcut =
            (M::BITS == 64).then(|| Shortcut::new(source, scripts, &prefix, &starts, routes));
        Ok(Self {
            width: source.words.len(),
            stretches,
            shortcut: shortcut.flatten(),
            reader,
            prefix,
            cpu: source.tables.cpu,
        })
    }

    pub fn bytes(&self) -> usize {
        self.stretches.bytes()
            + self.prefix.bytes()
            + self.shortcut.as_ref().map_or(0, Shortcut::bytes)
    }

    /// For people.
    pub fn shortcut(&self) -> Option<&'static str> {
        self.shortcut.as_ref().map(Shortcut::name)
    }

    #[inline]
    pub fn find<W: Word, F: RankResult>(&self, words: &[W], found: &mut [F]) {
        let Some(shortcut) = self.shortcut.as_ref().filter(|_| M::BITS == 64) else {
            return self.find_by_stretches(words, found);
        };
        if found.len() < LANES {
            let positions = found.iter_mut().zip(words.chunks_exact(self.width));
            return positions.for_each(|(found, words)| *found = self.find_one(words));
        }
        for (words, found) in words.chunks(STAGE * self.width).zip(found.chunks_mut(STAGE)) {
            let left = shortcut.find(&self.prefix, &self.stretches, words, found);
            let mut others = Vec::with_capacity(left.len() * self.width);
            let mut their_found = vec![F::OUTSIDE; left.len()];
            left.iter().for_each(|item| {
                others.extend_from_slice(&words[item * self.width..][..self.width])
            });
            self.find_by_stretches(&others, &mut their_found);
            left.into_iter().zip(their_found).for_each(|(item, own)| found[item] = own);
        }
    }

    #[inline]
    fn find_by_stretches<W: Word, F: RankResult>(&self, words: &[W], found: &mut [F]) {
        if found.len() < LANES / 2 {
            let positions = found.iter_mut().zip(words.chunks_exact(self.width));
            return positions.for_each(|(found, words)| *found = self.find_alone(words));
        }
        with_bits!(self.cpu, |bits| self.find_together(bits, words, found))
    }

    #[inline]
    pub fn find_one<W: Word, F: RankResult>(&self, words: &[W]) -> F {
        let quick = self.shortcut.as_ref().and_then(|own| own.find_one(&self.prefix, words));
        quick.unwrap_or_else(|| self.find_alone(words))
    }

    #[inline(never)]
    fn find_alone<W: Word, F: RankResult>(&self, words: &[W]) -> F {
        let mut found = F::OUTSIDE;
        with_bits!(self.cpu, |bits| {
            let Self { reader, prefix, stretches, .. } = self;
            let pad = &mut Scratchpad::blank();
            let own = &mut stretches.start(reader, prefix, words, pad);
            stretches.enter(own, pad);
            while own.is_moving() {
                stretches.look(own, pad);
                stretches.follow(bits, own, pad);
            }
            found = stretches.finding(own);
        });
        found
    }

    #[inline(always)]
    fn find_together<W: Word, F: RankResult, B: Bits>(
        &self,
        bits: B,
        words: &[W],
        found: &mut [F],
    ) {
        let Self { stretches, width, .. } = self;
        let mut lanes = [(RankState::default(), Scratchpad::blank()); LANES];
        for (words, found) in words.chunks(LANES * width).zip(found.chunks_mut(LANES)) {
            for ((own, pad), words) in lanes.iter_mut().zip(words.chunks_exact(*width)) {
                *own = stretches.start(&self.reader, &self.prefix, words, pad);
            }
            // A bit for each lane that has steps left.
            let mut moving = 0u64;
            for (lane, (own, pad)) in lanes.iter_mut().enumerate().take(found.len()) {
                stretches.enter(own, pad);
                stretches.prefetch_jump(own);
                moving |= u64::from(own.is_moving()) << lane;
            }
            while moving != 0 {
                for lane in ones(moving) {
                    let (own, pad) = &mut lanes[lane % LANES];
                    stretches.look(own, pad);
                }
                for lane in ones(moving) {
                    let (own, pad) = &mut lanes[lane % LANES];
                    stretches.follow(bits, own, pad);
                    stretches.prefetch_jump(own);
                    moving ^= u64::from(!own.is_moving()) << lane;
                }
            }
            found
                .iter_mut()
                .zip(&lanes)
                .for_each(|(found, lane)| *found = stretches.finding(&lane.0));
        }
    }
}
