//! Answers the *prefix*, a plan's first questions, in one lookup, which also chooses the member of
//! the group.
//!
//! The turn and the kings nearly always leave one member. Otherwise the remaining orbits decide.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::codes::CodeReader;
use super::prefix::{
    BranchStart, TOO_MANY_MEMBERS, first_forks, first_orbits, follow, keys, least_answers, radix,
    weight,
};
use super::scripts::Scripts;
use crate::Result;
use crate::base::scratch::scratch;
use crate::index::source::{Source, Unsupported, require};
use crate::index::stabiliser::{MOST_SITES, StabiliserTable};
use crate::plan::Question;

/// An entry has a coset in these low bits, and a start above them.
const COSET_BITS: u32 = 13;
/// In the counters that `weight` puts above a key.
const TWO_OF_A_PIECE: u64 = 0xfefe_fefe << 32;
/// The weight of a code that stands for nothing. No key has a multiple of it, and none overflows.
const MEANINGLESS: u64 = 1 << 24;

#[derive(Debug)]
pub(super) struct PrefixTable {
    /// The digits of a key, the lowest first.
    pub questions: Vec<Question>,
    /// What each code adds to the key.
    weights: Vec<u64>,
    /// Start 0 is dead, and start 1 is the root.
    entries: Vec<u32>,
    /// For keys that count a piece twice.
    otherwise: u32,
    /// Each member alone, and then the other cosets.
    cosets: Vec<Vec<u16>>,
    pub order: usize,
    stabilisers: Option<StabiliserTable>,
    /// The depths of each orbit after the prefix, and its spots if it has any.
    orbits: Vec<(Range<usize>, u128)>,
}

impl PrefixTable {
    /// Also gives the starts from 1 on.
    pub fn new(
        source: Source,
        scripts: &Scripts,
        codes: &CodeReader,
    ) -> Result<(Self, Vec<BranchStart>), Unsupported> {
        let Source { canonical, encoding, .. } = source;
        let order = canonical.map_or(1, |own| own.action.order());
        require(order < 1 << COSET_BITS, TOO_MANY_MEMBERS)?;
        let questions = match canonical {
            Some(canonical) => first_orbits(source, canonical)?,
            None => first_forks(source, scripts),
        };
        let mut cosets: IndexSet<_, FxBuildHasher> = (0..order as u32).map(|m| vec![m]).collect();
        let root = BranchStart { node: scripts.root(), offset: 0, taken: 0, asked: 0 };
        let mut starts = IndexSet::<_, FxBuildHasher>::from_iter([root]);
        let (mut entries, mut answers) = (Vec::new(), vec![0; questions.len()]);
        for key in 0..keys(source, &questions) {
            let mut rest = key;
            for (answer, &question) in answers.iter_mut().zip(&questions) {
                (rest, *answer) =
                    (rest / radix(source, question), (rest % radix(source, question)) as u32);
            }
            let mut members = Vec::from_iter(0..order as u32);
            let start = match canonical {
                Some(canonical) => least_answers(source, canonical, &answers, &mut members),
                None => Some(answers.clone()),
            };
            let start = start.and_then(|answers| follow(scripts, root, &questions, &answers));
            entries.push(start.map_or(0, |start| {
                ((starts.insert_full(start).0 + 1) << COSET_BITS | cosets.insert_full(members).0)
                    as u32
            }));
        }
        require(cosets.len() <= 1 << COSET_BITS, TOO_MANY_MEMBERS)?;
        let orbits = canonical.into_iter().flat_map(|own| {
            own.orbits_in(questions.len()..own.questions.len()).map(|depths| {
                let sites = own.sites_in(depths.clone());
                (depths, sites.fold(0, |spots, site| spots | scripts.bit(site)))
            })
        });
        let stabilisers =
            canonical.map(|own| StabiliserTable::new(own, encoding).ok_or(TOO_MANY_MEMBERS));
        let weight = |meaning: &Option<_>| {
            meaning.map_or(MEANINGLESS, |own| weight(source, &questions, own))
        };
        let prefix = Self {
            weights: codes.meanings.iter().map(weight).collect(),
            entries,
            // The pieces of a canonical order's prefix are single everywhere, but those of a fork
            // only on its branch.
            otherwise: u32::from(canonical.is_none()) << COSET_BITS,
            cosets: cosets.iter().map(|own| own.iter().map(|&m| m as u16).collect()).collect(),
            order,
            stabilisers: stabilisers.transpose()?,
            orbits: orbits.collect(),
            questions,
        };
        Ok((prefix, starts.into_iter().collect()))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.weights[..])
            + size_of_val(&self.entries[..])
            + self.stabilisers.as_ref().map_or(0, StabiliserTable::bytes)
    }

    /// The entry for a position. It is arbitrary if two pieces share a spot.
    #[inline(always)]
    pub fn entry(&self, codes: &[u16]) -> u32 {
        let mut key = 0;
        for &code in codes {
            key += self.weights[code as usize];
        }
        if key & TWO_OF_A_PIECE != 0 && u64::from(key as u32) < MEANINGLESS {
            return self.otherwise;
        }
        self.entries.get(key as u32 as usize).copied().unwrap_or(0)
    }

    /// The start and the member for a key, unless several members are left or it is no key.
    #[inline(always)]
    pub fn sole_member(&self, key: usize) -> Option<(usize, usize)> {
        let entry = *self.entries.get(key)? as usize;
        let (start, coset) = (entry >> COSET_BITS, entry % (1 << COSET_BITS));
        (coset < self.order).then_some((start, coset))
    }

    /// The start, the first member that gives the representative, and the size of the class.
    #[inline(always)]
    pub fn open(&self, entry: u32, reader: &CodeReader, codes: &[u16]) -> (usize, (u32, u32)) {
        let (start, coset) = ((entry >> COSET_BITS) as usize, entry % (1 << COSET_BITS));
        match &self.stabilisers {
            Some(stabilisers) if coset as usize >= self.order => {
                (start, self.least_image(stabilisers, &self.cosets[coset as usize], reader, codes))
            }
            _ => (start, (coset, self.order as u32)),
        }
    }

    #[inline(never)]
    fn least_image(
        &self,
        stabilisers: &StabiliserTable,
        coset: &[u16],
        reader: &CodeReader,
        codes: &[u16],
    ) -> (u32, u32) {
        let (mut values, mut occupied) = ([0; MOST_SITES], 0);
        for (site, value) in codes.iter().filter_map(|&code| reader.meanings[code as usize]) {
            values[site as usize] = value;
            occupied |= 1u128.unbounded_shl(site.into());
        }
        scratch!(members: [u16; coset.len()]);
        members.copy_from_slice(coset);
        let mut left = members.len();
        for (depths, _) in self.orbits.iter().filter(|own| own.1 == 0 || own.1 & occupied != 0) {
            left = stabilisers
                .narrow(&mut members[..left], depths.clone(), &values, |_, left| left > 1);
            if left == 1 {
                break;
            }
        }
        (members[0].into(), self.order as u32 / left as u32)
    }
}
