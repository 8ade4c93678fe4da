//! Two common shapes of plan have a faster rank after the prefix. A position that the prefix leaves
//! with several members of the group, and any branch of another shape, goes by stretches.

use super::fixed_material::FixedMaterial;
use super::prefix::BranchStart;
use super::prefix_table::PrefixTable;
use super::scripts::Scripts;
#[cfg(target_arch = "x86_64")]
use super::small_branches::SmallBranches;
use super::word_key::WordKey;
use crate::Word;
use crate::base::cpu::{Bits, Cpu, with_bits};
use crate::index::finding::RankResult;
use crate::index::source::Source;

#[derive(Debug)]
pub(super) struct Shortcut {
    key: WordKey,
    kind: ShortcutKind,
    width: usize,
    cpu: Cpu,
}

#[derive(Debug)]
enum ShortcutKind {
    Fixed(FixedMaterial),
    #[cfg(target_arch = "x86_64")]
    Small(SmallBranches),
}

impl Shortcut {
    /// `None` unless it takes most positions.
    pub fn new(
        source: Source,
        scripts: &Scripts,
        prefix: &PrefixTable,
        starts: &[BranchStart],
    ) -> Option<Self> {
        let key = WordKey::new(source, &prefix.questions)?;
        let count = |start: &BranchStart| source.tables.completions(scripts.address(start.node));
        let takes_most = |takes: &dyn Fn(usize) -> bool| {
            let taken = (1..).zip(starts).filter(|own| takes(own.0)).map(|own| count(own.1));
            taken.fold(0, u64::saturating_add) > count(&starts[0]) / 2
        };
        let shortcut =
            |key, kind| Self { key, kind, width: source.words.len(), cpu: source.tables.cpu };
        let branches = FixedMaterial::new(source, scripts, &key, starts);
        if takes_most(&|start| branches.takes(start)) {
            return Some(shortcut(key, ShortcutKind::Fixed(branches)));
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(branches) = SmallBranches::new(source, scripts, &key, starts)
            && takes_most(&|start| branches.takes(start))
        {
            return Some(shortcut(key, ShortcutKind::Small(branches)));
        }
        None
    }

    pub fn bytes(&self) -> usize {
        match &self.kind {
            ShortcutKind::Fixed(branches) => branches.bytes(),
            #[cfg(target_arch = "x86_64")]
            ShortcutKind::Small(branches) => branches.bytes(),
        }
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            ShortcutKind::Fixed(_) => "by arithmetic on fixed material",
            #[cfg(target_arch = "x86_64")]
            ShortcutKind::Small(_) => "by runs of steps on each branch",
        }
    }

    /// Gives the numbers of the positions that it does not take.
    #[inline]
    pub fn find<W: Word, F: RankResult>(
        &self,
        prefix: &PrefixTable,
        words: &[W],
        found: &mut [F],
    ) -> Vec<usize> {
        let mut left = Vec::new();
        with_bits!(self.cpu, |bits| {
            #[cfg(target_arch = "x86_64")]
            if let ShortcutKind::Small(branches) = &self.kind {
                return branches.find(&self.key, prefix, words, found, &mut left);
            }
            for (item, words) in words.chunks_exact(self.width).enumerate() {
                match self.take(bits, prefix, words) {
                    Some(own) => found[item] = own,
                    None => left.push(item),
                }
            }
        });
        left
    }

    #[inline]
    pub fn find_one<W: Word, F: RankResult>(&self, prefix: &PrefixTable, words: &[W]) -> Option<F> {
        with_bits!(self.cpu, |bits| self.take(bits, prefix, words))
    }

    #[inline(always)]
    fn take<W: Word, F: RankResult, B: Bits>(
        &self,
        bits: B,
        prefix: &PrefixTable,
        words: &[W],
    ) -> Option<F> {
        let (start, member) = prefix.sole_member(self.key.read(words)?)?;
        let index = match &self.kind {
            _ if start == 0 => None,
            ShortcutKind::Fixed(branches) => branches.rank(bits, start, member, words)?,
            #[cfg(target_arch = "x86_64")]
            ShortcutKind::Small(branches) => branches.rank(start, member, words)?,
        };
        Some(F::of(index, || (member as u32, prefix.order as u32)))
    }
}
