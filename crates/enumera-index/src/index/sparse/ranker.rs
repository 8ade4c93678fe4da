//! Ranks positions by stretches, several side by side, unless a shortcut takes them.

use super::codes::CodeReader;
use super::openers::Openers;
use super::rank_tables::write_stretches;
use super::shortcut::Shortcut;
use super::survey::Survey;
use super::travel::{Scratchpad, StretchTables, Traveller};
use super::{SpotSet, lanes_of};
use crate::base::integer::Word;
use crate::index::Cpu;
use crate::index::cpu::{Bits, Job};
use crate::index::finding::Finding;
use crate::index::source::{Hindrance, Unfused};

/// The scratchpads of more would not fit the first cache.
const LANES: usize = 16;
/// What a shortcut leaves of so many positions travels together.
const STAGE: usize = 1024;

#[derive(Debug)]
pub(in crate::index) struct SparseRanker<M> {
    width: usize,
    reader: CodeReader,
    openers: Openers,
    stretches: StretchTables<M>,
    shortcut: Option<Shortcut>,
    cpu: Cpu,
}

impl<M: SpotSet> SparseRanker<M> {
    pub fn new(source: Unfused) -> Result<Self, Hindrance> {
        let survey = &Survey::new::<M>(source.tables)?;
        let reader = CodeReader::new(source)?;
        let (openers, starts) = Openers::new(source, survey, &reader)?;
        let shortcut = (M::BITS == 64).then(|| Shortcut::new(source, survey, &openers, &starts));
        Ok(Self {
            width: source.words.len(),
            stretches: write_stretches(source, survey, &reader, &starts)?,
            shortcut: shortcut.flatten(),
            reader,
            openers,
            cpu: source.tables.cpu,
        })
    }

    pub fn bytes(&self) -> usize {
        self.stretches.bytes()
            + self.openers.bytes()
            + self.shortcut.as_ref().map_or(0, Shortcut::bytes)
    }

    /// For people.
    pub fn shortcut(&self) -> Option<&'static str> {
        self.shortcut.as_ref().map(Shortcut::name)
    }

    #[inline]
    pub fn find<W: Word, F: Finding>(&self, words: &[W], found: &mut [F]) {
        let Some(shortcut) = &self.shortcut else { return self.travel(words, found) };
        for (words, found) in words.chunks(STAGE * self.width).zip(found.chunks_mut(STAGE)) {
            let left = shortcut.find(&self.openers, words, found);
            let (mut others, mut their_found) =
                (Vec::with_capacity(left.len() * self.width), vec![F::OUTSIDE; left.len()]);
            left.iter().for_each(|item| {
                others.extend_from_slice(&words[item * self.width..][..self.width])
            });
            self.travel(&others, &mut their_found);
            left.into_iter().zip(their_found).for_each(|(item, own)| found[item] = own);
        }
    }

    #[inline]
    fn travel<W: Word, F: Finding>(&self, words: &[W], found: &mut [F]) {
        if found.len() < LANES / 2 {
            let positions = found.iter_mut().zip(words.chunks_exact(self.width));
            return positions.for_each(|(found, words)| *found = self.find_alone(words));
        }
        self.cpu.run(Travel { ranker: self, words, found });
    }

    #[inline]
    pub fn find_one<W: Word, F: Finding>(&self, words: &[W]) -> F {
        let quick = self.shortcut.as_ref().and_then(|own| own.find_one(&self.openers, words));
        quick.unwrap_or_else(|| self.find_alone(words))
    }

    #[inline(never)]
    fn find_alone<W: Word, F: Finding>(&self, words: &[W]) -> F {
        let mut found = F::OUTSIDE;
        self.cpu.run(TravelAlone { ranker: self, words, found: &mut found });
        found
    }
}

struct Travel<'a, M, W, F> {
    ranker: &'a SparseRanker<M>,
    words: &'a [W],
    found: &'a mut [F],
}

impl<M: SpotSet, W: Word, F: Finding> Job for Travel<'_, M, W, F> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { ranker, words, found } = self;
        let SparseRanker { stretches, width, .. } = ranker;
        let mut lanes = [(Traveller::default(), Scratchpad::blank()); LANES];
        for (words, found) in words.chunks(LANES * width).zip(found.chunks_mut(LANES)) {
            for ((own, pad), words) in lanes.iter_mut().zip(words.chunks_exact(*width)) {
                *own = stretches.start(&ranker.reader, &ranker.openers, words, pad);
            }
            // A bit for each lane that has steps left.
            let mut moving = 0u64;
            for (lane, (own, pad)) in lanes.iter_mut().enumerate().take(found.len()) {
                stretches.enter(own, pad);
                stretches.prefetch_jump(own);
                moving |= u64::from(own.is_moving()) << lane;
            }
            while moving != 0 {
                for lane in lanes_of::<LANES>(moving) {
                    let (own, pad) = &mut lanes[lane];
                    stretches.look(own, pad);
                }
                for lane in lanes_of::<LANES>(moving) {
                    let (own, pad) = &mut lanes[lane];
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

struct TravelAlone<'a, M, W, F> {
    ranker: &'a SparseRanker<M>,
    words: &'a [W],
    found: &'a mut F,
}

impl<M: SpotSet, W: Word, F: Finding> Job for TravelAlone<'_, M, W, F> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        let Self { ranker: SparseRanker { reader, openers, stretches, .. }, words, found } = self;
        let pad = &mut Scratchpad::blank();
        let own = &mut stretches.start(reader, openers, words, pad);
        stretches.enter(own, pad);
        while own.is_moving() {
            stretches.look(own, pad);
            stretches.follow(bits, own, pad);
        }
        *found = stretches.finding(own);
    }
}
