//! Rank by arithmetic alone, where the prefix leaves nothing to choose but the cells of a fixed set
//! of pieces and some free numbers. That is a tablebase's index, and needs no walk.

use super::prefix::BranchStart;
use super::scripts::{ScriptStep, Scripts};
use super::word_key::WordKey;
use crate::Word;
use crate::base::cpu::Bits;
use crate::index::source::Source;
use crate::index::subsets::Subsets;
use crate::plan::Question;

#[derive(Debug)]
pub(super) struct FixedMaterial {
    /// For each start.
    branches: Vec<Option<FixedBranch>>,
    members: Vec<MemberImages>,
    boards: usize,
    subsets: Subsets,
}

#[derive(Debug)]
struct MemberImages {
    /// The bit of each cell's image, and 0 for what `trailing_zeros` makes of no cell.
    cells: [u64; 65],
    sources: [u8; 64],
}

/// A branch whose index is a mixed-radix number, with a digit for each pool and number.
#[derive(Debug, Default)]
struct FixedBranch {
    offset: u64,
    /// The cells that the pools may have.
    free: u64,
    /// How many pieces there are, and how many free cells they leave.
    pieces: u32,
    vacancies: u32,
    pools: Vec<FixedPool>,
    numbers: Vec<FreeNumber>,
}

#[derive(Debug)]
struct FixedPool {
    word: usize,
    pieces: u32,
    cells: u64,
    scale: u64,
}

#[derive(Debug)]
struct FreeNumber {
    word: usize,
    least: u64,
    values: u64,
    scale: u64,
}

impl FixedMaterial {
    pub fn new(source: Source, scripts: &Scripts, key: &WordKey, starts: &[BranchStart]) -> Self {
        let branches = starts.iter().map(|start| FixedBranch::new(source, scripts, key, start));
        let branches: Vec<_> = std::iter::once(None).chain(branches).collect();
        let members = key.cells.iter().zip(&key.sources).map(|(cells, &sources)| MemberImages {
            cells: std::array::from_fn(|cell| cells.get(cell).map_or(0, |image| 1 << image)),
            sources,
        });
        let pools = branches.iter().flatten().flat_map(|branch| &branch.pools);
        let subsets = Subsets::new(pools.map(|pool| (64, pool.pieces as usize)));
        Self { members: members.collect(), boards: source.words.boards.len(), subsets, branches }
    }

    pub fn takes(&self, start: usize) -> bool {
        self.branches[start].is_some()
    }

    pub fn bytes(&self) -> usize {
        let steps = |own: &FixedBranch| size_of_val(&own.pools[..]) + size_of_val(&own.numbers[..]);
        self.branches.iter().flatten().map(steps).sum::<usize>()
            + size_of_val(&self.branches[..])
            + size_of_val(&self.members[..])
    }

    /// `None` if the start has more to choose, and `Some(None)` for a position outside the space.
    #[inline(always)]
    pub fn rank<W: Word, B: Bits>(
        &self,
        bits: B,
        start: usize,
        member: usize,
        words: &[W],
    ) -> Option<Option<u64>> {
        let (branch, images) = (self.branches[start].as_ref()?, &self.members[member]);
        let word = |number: usize| words[usize::from(images.sources[number % 64])].widen();
        let (mut index, mut free) = (branch.offset, branch.free);
        for pool in &branch.pools {
            let (mut rest, open) = (word(pool.word) as u64, pool.cells & free);
            let mut pieces = images.cells[rest.trailing_zeros() as usize];
            let number = if pool.pieces == 1 {
                (open & pieces.wrapping_sub(1)).count_ones().into()
            } else {
                for _ in 1..pool.pieces {
                    rest &= rest.wrapping_sub(1);
                    pieces |= images.cells[rest.trailing_zeros() as usize];
                }
                self.subsets.rank_mask(bits.extract(pieces, open), pool.pieces)
            };
            // The arithmetic can wrap only for a position that is refused.
            (index, free) =
                (index.wrapping_add(number.wrapping_mul(pool.scale)), free ^ pieces & open);
        }
        // Every piece has found a free cell, and the words have no other bit.
        let pieces: u32 = words[..self.boards].iter().map(|word| word.widen().count_ones()).sum();
        let mut fits = (free.count_ones() == branch.vacancies) & (pieces == branch.pieces);
        for number in &branch.numbers {
            let value = word(number.word).wrapping_sub(number.least.into());
            fits &= value < number.values.into();
            index = index.wrapping_add((value as u64).wrapping_mul(number.scale));
        }
        Some(fits.then_some(index))
    }
}

impl FixedBranch {
    fn new(source: Source, scripts: &Scripts, key: &WordKey, start: &BranchStart) -> Option<Self> {
        let Source { tables, encoding, words, .. } = source;
        let (mut read, taken) = (key.words_read(start)?, start.taken as u64);
        let (free, pieces) = (!taken, taken.count_ones());
        let mut branch = Self { offset: start.offset, free, pieces, ..Self::default() };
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
                    let scale = scale * tables.completions(node.child(0));
                    let (least, values) = (label.into(), node.labels as u64);
                    branch.numbers.push(FreeNumber { word, least, values, scale });
                    read |= 1 << word;
                }
                _ if node.labels > 1 => return None,
                step if label == 0 => branch.free &= !(scripts.asked_by(step) as u64),
                ScriptStep::Pool { value, sites } => {
                    let word = source.pool_word(value, sites)?.0;
                    if read >> word & 1 != 0 {
                        return None;
                    }
                    branch.pools.push(FixedPool {
                        word,
                        pieces: label,
                        cells: sites as u64,
                        scale,
                    });
                    (branch.pieces, read) = (branch.pieces + label, read | 1 << word);
                    scale *= tables.ways(node, 0);
                }
                _ => return None,
            }
            at = child;
        }
        let placed = branch.pieces - taken.count_ones();
        branch.vacancies = branch.free.count_ones().checked_sub(placed)?;
        (words.first_number()..words.len()).all(|word| read >> word & 1 == 1).then_some(branch)
    }
}
