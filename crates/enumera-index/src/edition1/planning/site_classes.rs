//! Sorts the undecided cells and cards into classes that no live rule tells apart.

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::deductions::Deductions;
use crate::problem::{Int, SiteKind, SiteProblem};

pub(super) struct SiteClasses {
    pub classes: Vec<Class>,
    /// Sorted by piece.
    pub regions: Vec<Region>,
}

pub(super) struct Class {
    /// Also has decided sites that would have belonged here. They are never free, but they let
    /// branches that decided different sites share the rest of their route.
    pub sites: FixedBitSet,
    pub undecided: Vec<usize>,
    pub must_fill: bool,
    /// Its least key in each scan.
    pub scan_keys: [usize; 2],
}

/// A piece on the board, or a pile among the cards.
pub(super) type PoolPiece = (SiteKind, u32);

/// The classes on which one piece counts alike.
pub(super) struct Region {
    pub piece: PoolPiece,
    pub classes: Vec<usize>,
    /// What one piece here adds to each live tally.
    pub weights: Vec<(usize, Int)>,
}

/// For each piece, the region that a site is in.
type Signature = (SiteKind, bool, Vec<usize>);

impl SiteClasses {
    pub fn new(problem: &SiteProblem, deductions: &Deductions, decided: &FixedBitSet) -> Self {
        let spots = problem.spots(SiteKind::Card).end;
        let mut matters = vec![false; deductions.tallies.len()];
        let mut is_open = IndexSet::<PoolPiece, FxBuildHasher>::default();
        for site in (0..spots).filter(|&site| !decided[site]) {
            deductions.readers[site].iter().for_each(|&live| matters[live] = true);
            is_open.extend(deductions.values[site].iter().map(|&v| (problem.sites[site].kind, v)));
        }

        let mut regions = IndexSet::<(PoolPiece, Vec<(usize, Int)>), FxBuildHasher>::default();
        let mut signatures = IndexMap::<_, Signature, FxBuildHasher>::default();
        let mut members = IndexMap::<Signature, Vec<usize>, FxBuildHasher>::default();
        for site in 0..spots {
            let kind = problem.sites[site].kind;
            let values =
                if decided[site] { &problem.sites[site].values } else { &deductions.values[site] };
            let reads: Vec<_> = (deductions.readers[site].iter().filter(|&&live| matters[live]))
                .filter_map(|&live| {
                    Some((live, problem.tallies.weights(deductions.tallies[live].id, site)?))
                })
                .collect();
            // Weights are shared, so their address stands for them.
            let likeness: Vec<_> =
                reads.iter().map(|(live, weights)| (*live, weights.as_ptr())).collect();
            let signature = signatures.entry((kind, values, likeness)).or_insert_with(|| {
                let pieces = values.iter().filter(|&&v| v != 0 && is_open.contains(&(kind, v)));
                let own_regions = pieces.map(|&value| {
                    let weights =
                        reads.iter().map(|(live, weights)| (*live, weights[value as usize]));
                    regions.insert_full(((kind, value), weights.filter(|w| w.1 != 0).collect())).0
                });
                (kind, values[0] != 0, own_regions.collect())
            });
            members.entry(signature.clone()).or_default().push(site);
        }

        let mut regions: Vec<_> = (regions.into_iter())
            .map(|(piece, weights)| Region { piece, classes: Vec::new(), weights })
            .collect();
        let mut classes = Vec::new();
        for ((_, must_fill, own_regions), sites) in members {
            let undecided: Vec<_> = sites.iter().copied().filter(|&site| !decided[site]).collect();
            if undecided.is_empty() || own_regions.is_empty() {
                continue;
            }
            own_regions.iter().for_each(|&region| regions[region].classes.push(classes.len()));
            let first_key =
                |scan: usize| sites.iter().map(|&s| problem.sites[s].scan_keys[scan]).min();
            let scan_keys = [0, 1].map(|scan| first_key(scan).unwrap_or(0));
            let mut mask = FixedBitSet::with_capacity(spots);
            mask.extend(sites);
            classes.push(Class { sites: mask, undecided, must_fill, scan_keys });
        }
        regions.retain(|region| !region.classes.is_empty());
        regions.sort_by_key(|region| (region.piece, region.classes[0]));
        Self { classes, regions }
    }

    pub fn by_piece(&self) -> impl Iterator<Item = &[Region]> {
        self.regions.chunk_by(|a, b| a.piece == b.piece)
    }

    pub fn size(&self, regions: &[Region]) -> usize {
        let classes = regions.iter().flat_map(|region| &region.classes);
        classes.map(|&class| self.classes[class].sites.count_ones(..)).sum()
    }

    /// Whether the rules tell most of a piece's places apart.
    pub fn hangs_on(&self, regions: &[Region]) -> bool {
        regions.len() > 2 && 2 * regions.len() > self.size(regions)
    }
}
