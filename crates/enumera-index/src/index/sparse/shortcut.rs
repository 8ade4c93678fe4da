//! Two common shapes of plan have a faster way on from the openers. Ties, and any branch of another
//! shape, go by stretches.

use super::openers::Openers;
use super::questions::BranchStart;
#[cfg(target_arch = "x86_64")]
use super::small_branches::SmallBranches;
use super::straight::Straights;
use super::survey::Survey;
use super::word_key::WordKey;
use crate::base::integer::Word;
use crate::index::Cpu;
use crate::index::cpu::{Bits, Job};
use crate::index::finding::Finding;
use crate::index::source::Unfused;

#[derive(Debug)]
pub(super) struct Shortcut {
    key: WordKey,
    way: ShortWay,
    width: usize,
    cpu: Cpu,
}

#[derive(Debug)]
enum ShortWay {
    Straight(Straights),
    #[cfg(target_arch = "x86_64")]
    Small(SmallBranches),
}

impl Shortcut {
    /// `None` unless it takes most positions.
    pub fn new(
        source: Unfused,
        survey: &Survey,
        openers: &Openers,
        starts: &[BranchStart],
    ) -> Option<Self> {
        let key = WordKey::new(source, &openers.questions)?;
        let count = |start: &BranchStart| source.tables.completions(survey.address(start.node));
        let takes_most = |takes: &dyn Fn(usize) -> bool| {
            let taken = (1..).zip(starts).filter(|own| takes(own.0)).map(|own| count(own.1));
            taken.fold(0, u64::saturating_add) > count(&starts[0]) / 2
        };
        let shortcut =
            |key, way| Self { key, way, width: source.words.len(), cpu: source.tables.cpu };
        let straights = Straights::new(source, survey, &key, starts);
        if takes_most(&|start| straights.takes(start)) {
            return Some(shortcut(key, ShortWay::Straight(straights)));
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(branches) = SmallBranches::new(source, survey, &key, starts)
            && takes_most(&|start| branches.takes(start))
        {
            return Some(shortcut(key, ShortWay::Small(branches)));
        }
        None
    }

    pub fn bytes(&self) -> usize {
        match &self.way {
            ShortWay::Straight(straights) => straights.bytes(),
            #[cfg(target_arch = "x86_64")]
            ShortWay::Small(branches) => branches.bytes(),
        }
    }

    pub fn name(&self) -> &'static str {
        match self.way {
            ShortWay::Straight(_) => "by arithmetic on fixed material",
            #[cfg(target_arch = "x86_64")]
            ShortWay::Small(_) => "by runs of steps on each branch",
        }
    }

    /// Gives the numbers of the positions that it does not take.
    #[inline]
    pub fn find<W: Word, F: Finding>(
        &self,
        openers: &Openers,
        words: &[W],
        found: &mut [F],
    ) -> Vec<usize> {
        self.cpu.run(TakeAll { shortcut: self, openers, words, found })
    }

    #[inline]
    pub fn find_one<W: Word, F: Finding>(&self, openers: &Openers, words: &[W]) -> Option<F> {
        let mut found = None;
        self.cpu.run(TakeOne { shortcut: self, openers, words, found: &mut found });
        found
    }

    #[inline(always)]
    fn take<W: Word, F: Finding, B: Bits>(
        &self,
        bits: B,
        openers: &Openers,
        words: &[W],
    ) -> Option<F> {
        let (start, member) = openers.untied(self.key.read(words)?)?;
        let index = match &self.way {
            _ if start == 0 => None,
            ShortWay::Straight(straights) => straights.rank(bits, start, member, words)?,
            #[cfg(target_arch = "x86_64")]
            ShortWay::Small(branches) => branches.rank(start, member, words)?,
        };
        Some(
            index.map_or(F::OUTSIDE, |index| {
                F::new(index, || (member as u32, openers.order as u32))
            }),
        )
    }
}

struct TakeAll<'a, W, F> {
    shortcut: &'a Shortcut,
    openers: &'a Openers,
    words: &'a [W],
    found: &'a mut [F],
}

impl<W: Word, F: Finding> Job for TakeAll<'_, W, F> {
    type Output = Vec<usize>;

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) -> Vec<usize> {
        let (Self { shortcut, openers, words, found }, mut left) = (self, Vec::new());
        #[cfg(target_arch = "x86_64")]
        if let ShortWay::Small(branches) = &shortcut.way {
            branches.find(&shortcut.key, openers, words, found, &mut left);
            return left;
        }
        for (item, words) in words.chunks_exact(shortcut.width).enumerate() {
            match shortcut.take(bits, openers, words) {
                Some(own) => found[item] = own,
                None => left.push(item),
            }
        }
        left
    }
}

struct TakeOne<'a, W, F> {
    shortcut: &'a Shortcut,
    openers: &'a Openers,
    words: &'a [W],
    found: &'a mut Option<F>,
}

impl<W: Word, F: Finding> Job for TakeOne<'_, W, F> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, bits: B) {
        *self.found = self.shortcut.take(bits, self.openers, self.words);
    }
}
