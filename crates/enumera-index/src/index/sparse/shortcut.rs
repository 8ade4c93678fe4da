//! Three common shapes of plan have a faster rank after the prefix. A position that the prefix leaves
//! with several members of the group, and any branch of another shape, goes by stretches.

use super::SpotSet;
use super::columns::{self, LANES};
use super::fixed_material::FixedMaterial;
use super::prefix::BranchStart;
use super::prefix_table::PrefixTable;
use super::routes::Routes;
use super::scripts::Scripts;
#[cfg(target_arch = "x86_64")]
use super::small_branches::SmallBranches;
use super::stretches::StretchTables;
use super::word_key::WordKey;
use crate::Word;
use crate::base::cpu::Cpu;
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
    Routes(Routes),
}

impl Shortcut {
    /// `None` unless it takes most positions.
    pub fn new(
        source: Source,
        scripts: &Scripts,
        prefix: &PrefixTable,
        starts: &[BranchStart],
        routes: impl FnOnce(&WordKey) -> Option<Routes>,
    ) -> Option<Self> {
        let key = WordKey::new(source, &prefix.questions)
            .filter(|_| source.words.len() <= columns::MOST_WORDS)?;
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
        // Without an instruction that counts bits, columns take longer than stretches.
        let routes = (source.tables.cpu != Cpu::Portable).then(|| routes(&key))??;
        takes_most(&|start| routes.takes(start))
            .then(|| shortcut(key, ShortcutKind::Routes(routes)))
    }

    pub fn bytes(&self) -> usize {
        match &self.kind {
            ShortcutKind::Fixed(branches) => branches.bytes(),
            #[cfg(target_arch = "x86_64")]
            ShortcutKind::Small(branches) => branches.bytes(),
            ShortcutKind::Routes(routes) => routes.bytes(),
        }
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            ShortcutKind::Fixed(_) => "by arithmetic on fixed material",
            #[cfg(target_arch = "x86_64")]
            ShortcutKind::Small(_) => "by runs of steps on each branch",
            ShortcutKind::Routes(_) => "piece by piece, in columns",
        }
    }

    /// Gives the numbers of the positions that it does not take.
    #[inline]
    pub fn find<M: SpotSet, W: Word, F: RankResult>(
        &self,
        prefix: &PrefixTable,
        tables: &StretchTables<M>,
        words: &[W],
        found: &mut [F],
    ) -> Vec<usize> {
        let (mut left, reading) = (Vec::new(), (&self.key, prefix, self.width));
        match &self.kind {
            ShortcutKind::Fixed(fixed) => self.cpu.with_widest_vectors(
                #[inline(always)]
                || columns::find::<LANES, W, F>(reading, fixed, words, found, |it| left.push(it)),
            ),
            #[cfg(target_arch = "x86_64")]
            ShortcutKind::Small(branches) => self.cpu.vectorised(
                #[inline(always)]
                || branches.find(&self.key, prefix, words, found, &mut left),
            ),
            ShortcutKind::Routes(routes) => self.cpu.with_widest_vectors(
                #[inline(always)]
                || columns::find(reading, routes.with(tables), words, found, |it| left.push(it)),
            ),
        }
        left
    }

    #[inline]
    pub fn find_one<W: Word, F: RankResult>(&self, prefix: &PrefixTable, words: &[W]) -> Option<F> {
        match &self.kind {
            ShortcutKind::Fixed(fixed) => self.cpu.vectorised(
                #[inline(always)]
                || {
                    let (reading, mut found, mut is_left) =
                        ((&self.key, prefix, self.width), [F::OUTSIDE], false);
                    columns::find::<1, W, F>(reading, fixed, words, &mut found, |_| is_left = true);
                    (!is_left).then_some(found[0])
                },
            ),
            #[cfg(target_arch = "x86_64")]
            ShortcutKind::Small(branches) => self.cpu.vectorised(
                #[inline(always)]
                || {
                    let (start, member) = prefix.sole_member(self.key.read(words)?)?;
                    let index =
                        if start == 0 { None } else { branches.rank(start, member, words)? };
                    Some(F::of(index, || (member as u32, prefix.order as u32)))
                },
            ),
            ShortcutKind::Routes(_) => None,
        }
    }
}
