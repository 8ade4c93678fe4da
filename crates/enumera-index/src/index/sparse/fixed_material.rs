//! Rank by arithmetic alone, where the prefix leaves nothing to choose but the cells of a fixed set
//! of pieces and some free numbers. That is a tablebase's index, and needs no walk.

use std::hint::select_unpredictable as select;

use indexmap::IndexSet;

use super::columns::{Batch, ColumnRank, choices};
use super::prefix::BranchStart;
use super::scripts::{ScriptStep, Scripts};
use super::word_key::WordKey;
use crate::base::cpu::item;
use crate::index::source::Source;
use crate::index::subsets::Subsets;
use crate::plan::Question;

/// The cells of a pool, and what its number is worth in the index.
type Digit = (u64, u64);
/// For a pool that a branch does not have.
const NO_DIGIT: Digit = (0, 0);

#[derive(Debug)]
pub(super) struct FixedMaterial {
    /// For each start.
    branches: Vec<FixedBranch>,
    material: Material,
    /// One for each pool and then each number. Branches share such lists.
    digits: Vec<Digit>,
    /// For each member and cell, the bit of its image. The last is 0, for no cell.
    cells: Vec<[u64; 65]>,
    /// See [`WordKey::sources`], and a bit for each word that some member moves.
    sources: Vec<[u8; 64]>,
    moved: u64,
    boards: usize,
    subsets: Subsets,
}

/// A branch whose index is a mixed-radix number, with a digit for each pool and number.
#[derive(Clone, Copy, Debug, Default)]
struct FixedBranch {
    offset: u64,
    /// The cells that the pools may have.
    free: u64,
    /// One more than there are pieces, or 0 if the branch has other material or more to choose.
    pieces: u32,
    first_digit: u32,
}

#[derive(Clone, Debug, Default)]
struct Material {
    /// Each word, and how many pieces it has.
    pools: Vec<(usize, u32)>,
    /// Each word, its least value, and how many values it has.
    numbers: Vec<(usize, u64, u64)>,
}

impl Material {
    /// The `digits` of `other` in their places here. `None` unless it only lacks some pools.
    fn spread(&self, other: &Self, digits: Vec<Digit>) -> Option<Vec<Digit>> {
        let (mut pools, mut digits) = (other.pools.iter().peekable(), digits.into_iter());
        let own = self.pools.iter().map(|pool| pools.next_if_eq(&pool).and_then(|_| digits.next()));
        let mut spread = Vec::from_iter(own.map(|digit| digit.unwrap_or(NO_DIGIT)));
        spread.extend(digits);
        (pools.next().is_none() && self.numbers == other.numbers).then_some(spread)
    }
}

impl FixedMaterial {
    pub fn new(source: Source, scripts: &Scripts, key: &WordKey, starts: &[BranchStart]) -> Self {
        let found = Vec::from_iter(starts.iter().map(|it| branch_of(source, scripts, key, it)));
        // Some branches have fewer pools, since the prefix has placed more of their pieces.
        let all = found.iter().flatten().map(|own| &own.1);
        let material = all.max_by_key(|own| own.pools.len()).cloned().unwrap_or_default();
        let length = material.pools.len() + material.numbers.len();
        let mut lists = IndexSet::<_>::from_iter([vec![NO_DIGIT; length]]);
        let branches = found.into_iter().map(|found| {
            let (branch, own, digits) = found?;
            let list = lists.insert_full(material.spread(&own, digits)?).0;
            Some(FixedBranch { first_digit: (list * length) as u32, ..branch })
        });
        let branches = branches.map(Option::unwrap_or_default);
        let branches = std::iter::once(FixedBranch::default()).chain(branches).collect();
        let bits =
            |cells: &Vec<usize>| std::array::from_fn(|it| cells.get(it).map_or(0, |to| 1 << to));
        Self {
            branches,
            digits: lists.into_iter().flatten().collect(),
            cells: key.cells.iter().map(bits).collect(),
            sources: key.sources.clone(),
            moved: (0..64)
                .map(|word| u64::from(key.sources.iter().any(|it| it[word] != word as u8)) << word)
                .sum(),
            boards: source.words.boards.len(),
            subsets: Subsets::new(material.pools.iter().map(|pool| (64, pool.1 as usize))),
            material,
        }
    }

    pub fn takes(&self, start: usize) -> bool {
        self.branches[start].pieces > 0
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.branches[..])
            + size_of_val(&self.digits[..])
            + size_of_val(&self.cells[..])
    }

    /// In each lane, the word that its member sends to `word`.
    #[inline(always)]
    fn arriving<const N: usize>(&self, batch: &Batch<N>, word: usize) -> [u64; N] {
        if self.moved >> word & 1 == 0 {
            return batch.words[word];
        }
        let source = |lane: usize| self.sources[batch.members[lane] as usize][word];
        std::array::from_fn(|lane| batch.words[usize::from(source(lane))][lane])
    }
}

impl<const N: usize> ColumnRank<N> for &FixedMaterial {
    #[inline(always)]
    fn rank(&mut self, batch: &mut Batch<N>) -> [u64; N] {
        let ([mut index, mut free, mut excess], mut first_digits) = ([[0; N]; 3], [0; N]);
        for lane in 0..N {
            let branch = &self.branches[batch.starts[lane] as usize];
            (index[lane], free[lane], first_digits[lane]) =
                (branch.offset, branch.free, branch.first_digit);
            excess[lane] = u64::from(branch.pieces).wrapping_sub(1);
            batch.is_left[lane] |= (branch.pieces == 0) & (batch.starts[lane] != 0);
        }
        // The words have no bit but those of the pieces, and every piece finds a free cell.
        for column in &batch.words[..self.boards] {
            let lanes = excess.iter_mut().zip(column);
            lanes
                .for_each(|(excess, word)| *excess = excess.wrapping_sub(word.count_ones().into()));
        }
        // SAFETY: each list has a digit for every pool and number.
        let digit = |lane: usize, nth: usize| *unsafe {
            item(&self.digits, first_digits[lane] as usize + nth)
        };
        for (nth, &(word, count)) in self.material.pools.iter().enumerate() {
            let (mut rest, [mut pieces, mut open, mut scales]) =
                (self.arriving(batch, word), [[0; N]; 3]);
            for _ in 0..count {
                for lane in 0..N {
                    // SAFETY: a member is below the order of the group.
                    let cells = unsafe { item(&self.cells, batch.members[lane] as usize) };
                    pieces[lane] |= cells[rest[lane].trailing_zeros() as usize];
                    rest[lane] &= rest[lane].wrapping_sub(1);
                }
            }
            for lane in 0..N {
                let (cells, scale) = digit(lane, nth);
                (open[lane], scales[lane]) = (cells & free[lane], scale);
            }
            let numbers = choices(&self.subsets, pieces, &open);
            for lane in 0..N {
                let placed = (pieces[lane] & open[lane]).count_ones();
                excess[lane] |= u64::from((placed != count) & (scales[lane] != 0));
                free[lane] &= !pieces[lane];
                // The arithmetic can wrap only for a position that is refused.
                index[lane] = index[lane].wrapping_add(numbers[lane].wrapping_mul(scales[lane]));
            }
        }
        for (nth, &(word, least, values)) in
            (self.material.pools.len()..).zip(&self.material.numbers)
        {
            for (lane, value) in self.arriving(batch, word).into_iter().enumerate() {
                let value = value.wrapping_sub(least);
                excess[lane] |= u64::from(value >= values);
                index[lane] = index[lane].wrapping_add(value.wrapping_mul(digit(lane, nth).1));
            }
        }
        std::array::from_fn(|lane| select(excess[lane] == 0, index[lane], u64::MAX))
    }
}

/// With its material and its digits. `None` if the start has more to choose.
fn branch_of(
    source: Source,
    scripts: &Scripts,
    key: &WordKey,
    start: &BranchStart,
) -> Option<(FixedBranch, Material, Vec<Digit>)> {
    let Source { tables, encoding, words, .. } = source;
    let (mut read, taken) = (key.words_read(start)?, start.taken as u64);
    let (free, pieces) = (!taken, taken.count_ones() + 1);
    let mut branch = FixedBranch { offset: start.offset, free, pieces, first_digit: 0 };
    let (mut material, mut of_pools, mut of_numbers) =
        (Material::default(), Vec::new(), Vec::new());
    let (mut at, mut scale) = (start.node, 1);
    while let node = scripts.node(at)
        && node.labels > 0
    {
        let (child, label) = (scripts.child(node, 0), node.label(0));
        match scripts.script(at).step {
            ScriptStep::Ask(Question::Value(site)) if site >= tables.spots => {
                if !(0..node.labels).all(|edge| node.child(edge) == node.child(0)) {
                    return None;
                }
                let word = words.spelling(encoding, site, 1)?.0;
                material.numbers.push((word, label.into(), node.labels as u64));
                of_numbers.push((0, scale * tables.completions(node.child(0))));
                read |= 1 << word;
            }
            _ if node.labels > 1 => return None,
            step if label == 0 => branch.free &= !(scripts.asked_by(step) as u64),
            ScriptStep::Pool { value, sites } => {
                let word = source.pool_word(value, sites)?.0;
                if read >> word & 1 != 0 {
                    return None;
                }
                material.pools.push((word, label));
                of_pools.push((sites as u64, scale));
                (branch.pieces, read) = (branch.pieces + label, read | 1 << word);
                scale *= tables.ways(node, 0);
            }
            _ => return None,
        }
        at = child;
    }
    let has_all = (words.first_number()..words.len()).all(|word| read >> word & 1 == 1);
    has_all.then(|| (branch, material, [of_pools, of_numbers].concat()))
}
