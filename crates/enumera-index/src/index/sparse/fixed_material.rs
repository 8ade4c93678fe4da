//! Rank by arithmetic alone, where the prefix leaves nothing to choose but the cells of a fixed set
//! of pieces and some free numbers. That is a tablebase's index, and needs no walk.

use indexmap::IndexSet;

use super::prefix::BranchStart;
use super::scripts::{ScriptStep, Scripts};
use super::word_key::{Taker, WordKey};
use crate::Word;
use crate::base::cpu::Bits;
use crate::index::finding::RankResult;
use crate::index::source::Source;
use crate::index::subsets::Subsets;
use crate::plan::Question;

/// So many positions with the same digits go side by side, and share the work of reading those.
const LANES: usize = 8;

#[derive(Debug)]
pub(super) struct FixedMaterial {
    /// For each start.
    branches: Vec<Option<FixedBranch>>,
    /// Branches that differ only in the places of the kings share theirs.
    digits: Vec<Digits>,
    width: usize,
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

#[derive(Clone, Copy, Debug)]
struct FixedBranch {
    offset: u64,
    /// The cells that the pools may have.
    free: u64,
    digits: u32,
}

/// The index within a branch is a mixed-radix number, with a digit for each pool and number.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
struct Digits {
    /// How many pieces there are, and how many free cells they leave.
    pieces: u32,
    vacancies: u32,
    pools: Vec<FixedPool>,
    numbers: Vec<FreeNumber>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct FixedPool {
    word: usize,
    pieces: u32,
    cells: u64,
    scale: u64,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct FreeNumber {
    word: usize,
    least: u64,
    values: u64,
    scale: u64,
}

impl FixedMaterial {
    pub fn new(source: Source, scripts: &Scripts, key: &WordKey, starts: &[BranchStart]) -> Self {
        let mut digits = IndexSet::new();
        let branches = starts.iter().map(|start| {
            let (own, free) = Digits::new(source, scripts, key, start)?;
            Some(FixedBranch {
                offset: start.offset,
                free,
                digits: digits.insert_full(own).0 as u32,
            })
        });
        let branches: Vec<_> = std::iter::once(None).chain(branches).collect();
        let members = key.cells.iter().zip(&key.sources).map(|(cells, &sources)| MemberImages {
            cells: std::array::from_fn(|cell| cells.get(cell).map_or(0, |image| 1 << image)),
            sources,
        });
        let pools = digits.iter().flat_map(|digits| &digits.pools);
        let subsets = Subsets::new(pools.map(|pool| (64, pool.pieces as usize)));
        Self {
            branches,
            digits: digits.into_iter().collect(),
            width: source.words.len(),
            members: members.collect(),
            boards: source.words.boards.len(),
            subsets,
        }
    }

    #[inline(always)]
    pub fn takes(&self, start: usize) -> bool {
        self.branches[start].is_some()
    }

    pub fn bytes(&self) -> usize {
        let steps = |own: &Digits| size_of_val(&own.pools[..]) + size_of_val(&own.numbers[..]);
        self.digits.iter().map(steps).sum::<usize>()
            + size_of_val(&self.branches[..])
            + size_of_val(&self.members[..])
    }

    /// Ranks some of the positions, whose starts it [takes](Self::takes).
    #[inline(always)]
    pub fn find<W: Word, F: RankResult>(
        &self,
        bits: impl Bits,
        takers: &[Taker],
        words: &[W],
        found: &mut [F],
    ) {
        let order = self.members.len() as u32;
        let mut keep = |taker: &Taker, index| {
            found[taker.item] = F::of(index, || (taker.member as u32, order));
        };
        for some in takers.chunks(LANES) {
            match some.first_chunk::<LANES>().and_then(|all| self.rank(bits, all, words)) {
                Some(indices) => some.iter().zip(indices).for_each(|(own, index)| keep(own, index)),
                None => {
                    for own in some {
                        keep(own, self.rank(bits, &[*own], words).and_then(|[index]| index));
                    }
                }
            }
        }
    }

    /// `None` unless the starts have the same digits. A position outside the space has no index.
    #[inline(always)]
    pub fn rank<const N: usize, W: Word>(
        &self,
        bits: impl Bits,
        takers: &[Taker; N],
        words: &[W],
    ) -> Option<[Option<u64>; N]> {
        let first = self.branches[takers[0].start]?;
        let (mut index, mut free, mut pieces) = ([0; N], [0; N], [0; N]);
        let (mut rows, mut images) = ([&words[..self.width]; N], [&self.members[0]; N]);
        for (lane, taker) in takers.iter().enumerate() {
            let branch = self.branches[taker.start].filter(|own| own.digits == first.digits)?;
            (index[lane], free[lane]) = (branch.offset, branch.free);
            rows[lane] = &words[taker.item * self.width..][..self.width];
            images[lane] = &self.members[taker.member];
        }
        let digits = &self.digits[first.digits as usize];
        let word = |lane: usize, number: usize| {
            rows[lane][usize::from(images[lane].sources[number % 64])].widen()
        };
        // The arithmetic can wrap only for a position that is refused.
        for pool in &digits.pools {
            for lane in 0..N {
                let (mut rest, open) = (word(lane, pool.word) as u64, pool.cells & free[lane]);
                let mut cells = images[lane].cells[rest.trailing_zeros() as usize];
                let number: u64 = if pool.pieces == 1 {
                    (open & cells.wrapping_sub(1)).count_ones().into()
                } else {
                    for _ in 1..pool.pieces {
                        rest &= rest.wrapping_sub(1);
                        cells |= images[lane].cells[rest.trailing_zeros() as usize];
                    }
                    self.subsets.rank_mask(bits.extract(cells, open), pool.pieces)
                };
                index[lane] = index[lane].wrapping_add(number.wrapping_mul(pool.scale));
                free[lane] ^= cells & open;
            }
        }
        for board in 0..self.boards {
            for (pieces, row) in pieces.iter_mut().zip(rows) {
                *pieces += row[board].widen().count_ones();
            }
        }
        let mut indices = [None; N];
        for lane in 0..N {
            // Every piece has found a free cell, and the words have no other bit.
            let mut fits =
                (free[lane].count_ones() == digits.vacancies) & (pieces[lane] == digits.pieces);
            for number in &digits.numbers {
                let value = word(lane, number.word).wrapping_sub(number.least.into());
                fits &= value < number.values.into();
                index[lane] = index[lane].wrapping_add((value as u64).wrapping_mul(number.scale));
            }
            indices[lane] = fits.then_some(index[lane]);
        }
        Some(indices)
    }
}

impl Digits {
    /// Also gives the cells that the pools may have.
    fn new(
        source: Source,
        scripts: &Scripts,
        key: &WordKey,
        start: &BranchStart,
    ) -> Option<(Self, u64)> {
        let Source { tables, encoding, words, .. } = source;
        let (mut read, taken) = (key.words_read(start)?, start.taken as u64);
        let mut free = !taken;
        let mut digits = Self { pieces: taken.count_ones(), ..Self::default() };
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
                    digits.numbers.push(FreeNumber { word, least, values, scale });
                    read |= 1 << word;
                }
                _ if node.labels > 1 => return None,
                step if label == 0 => free &= !(scripts.asked_by(step) as u64),
                ScriptStep::Pool { value, sites } => {
                    let word = source.pool_word(value, sites)?.0;
                    if read >> word & 1 != 0 {
                        return None;
                    }
                    digits.pools.push(FixedPool {
                        word,
                        pieces: label,
                        cells: sites as u64,
                        scale,
                    });
                    (digits.pieces, read) = (digits.pieces + label, read | 1 << word);
                    scale *= tables.ways(node, 0);
                }
                _ => return None,
            }
            at = child;
        }
        let placed = digits.pieces - taken.count_ones();
        digits.vacancies = free.count_ones().checked_sub(placed)?;
        (words.first_number()..words.len())
            .all(|word| read >> word & 1 == 1)
            .then_some((digits, free))
    }
}
