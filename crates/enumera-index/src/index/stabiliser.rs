//! Narrows some members of a group to those whose image is least, one orbit of sites at a time, on
//! tables of bytes. [`CanonicalOrder::keep_lowest_images`] is the slow twin.

use std::ops::Range;

use crate::plan::{CanonicalOrder, keep_least};
use crate::problem::Encoding;

/// Sites and their values are bytes here.
pub(super) const MOST_SITES: usize = 256;
const MOST_ARRIVALS: usize = 1 << 19;

#[derive(Debug)]
pub(super) struct StabiliserTable {
    order: usize,
    /// For each depth and member.
    arrivals: Vec<SiteArrival>,
    /// What each value becomes, for each renaming that occurs.
    renamings: Vec<[u8; 256]>,
}

/// What one member brings to one depth.
#[derive(Clone, Copy, Debug, Default)]
struct SiteArrival {
    /// The site whose value the member brings to this depth's, and how it renames that.
    site: u8,
    renaming: u16,
    /// The depth of that site, and the depth to which the member takes this one, within the orbit.
    source: u8,
    target: u8,
}

impl StabiliserTable {
    pub fn new(canonical: &CanonicalOrder, encoding: &Encoding) -> Option<Self> {
        let (action, depths) = (&canonical.action, canonical.questions.len());
        let order = action.order();
        let fits = encoding.sites.len() <= MOST_SITES
            && encoding.sites.iter().all(|site| site.size <= 256)
            && order * depths <= MOST_ARRIVALS;
        if !fits {
            return None;
        }
        let mut renamings = indexmap::IndexSet::<Vec<u8>>::new();
        let mut arrivals = Vec::with_capacity(order * depths);
        for (depth, question) in canonical.questions.iter().enumerate() {
            let Some(own) = question.site() else {
                arrivals.resize(arrivals.len() + order, SiteArrival::default());
                continue;
            };
            let first = canonical.orbit_ends.partition_point(|&end| end <= depth);
            if canonical.orbit_ends[depth] - first > 64 {
                return None;
            }
            for member in 0..order as u32 {
                let site = action.source(member, own);
                let values = 0..encoding.sites[site].size as u32;
                let images = values.map(|value| action.renamed(member, site, value) as u8);
                arrivals.push(SiteArrival {
                    site: site as u8,
                    renaming: renamings.insert_full(images.collect()).0.try_into().ok()?,
                    source: (canonical.depth(site) - first) as u8,
                    target: (canonical.depth(action.target(member, own)) - first) as u8,
                });
            }
        }
        let padded = |images: &Vec<u8>| std::array::from_fn(|at| *images.get(at).unwrap_or(&0));
        Some(Self { order, arrivals, renamings: renamings.iter().map(padded).collect() })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.arrivals[..]) + size_of_val(&self.renamings[..])
    }

    /// Moves to the front those of `members` that make an orbit least, and says how many they are.
    /// `go_on` gets the least values in the order that the plan asks for them, and how many members
    /// are left.
    #[inline(always)]
    pub fn narrow(
        &self,
        members: &mut [u16],
        orbit: Range<usize>,
        values: &[u8; MOST_SITES],
        mut go_on: impl FnMut(u8, usize) -> bool,
    ) -> usize {
        let row = |depth: u32| &self.arrivals[(orbit.start + depth as usize) * self.order..];
        let (mut pending, mut left) = (u64::MAX >> (64 - orbit.len()), members.len());
        while pending != 0 {
            let origin = row(row(pending.trailing_zeros())[members[0] as usize].source.into());
            let targets = members[..left].iter().map(|&member| origin[member as usize].target);
            let mut block = targets.fold(0u64, |block, target| block | 1 << target);
            pending &= !block;
            while block != 0 {
                let arrivals = row(block.trailing_zeros());
                let (least, kept) = keep_least(
                    &mut members[..left],
                    u8::MAX,
                    #[inline(always)]
                    |member| {
                        let SiteArrival { site, renaming, .. } = arrivals[member as usize];
                        self.renamings[renaming as usize][values[site as usize] as usize]
                    },
                );
                (left, block) = (kept, block & (block - 1));
                if !go_on(least, left) {
                    return left;
                }
            }
        }
        left
    }
}
