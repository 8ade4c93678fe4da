//! Lists one opening of each class under the symmetries of the rules, by orderly generation: a
//! start that is not the least of its renamings is never extended.

use super::automorphisms::Permutation;
use crate::counting::survey::RuleSurvey;
use crate::problem::{Int, Values};
use crate::{Budget, Result};

const MOST_TRIES: usize = 1 << 23;
const TRIES_PER_CHECK: usize = 1 << 12;

/// What the cells hold, and how many ways are in the class.
pub(super) type Opening = (Vec<u32>, u64);

/// What the other sites let the opening's cells add to a tally that has a plain limit.
struct Allowed {
    /// For each cell in turn, its weights, and the range that the sum must be in once it is filled.
    cells: Vec<(Vec<Int>, Int, Int)>,
}

pub(super) struct OpeningSearch<'a> {
    domains: Vec<&'a Values>,
    limits: Vec<Allowed>,
    renamings: &'a [Permutation],
    /// For each value, the renamings that make it least.
    lowering: Vec<Vec<&'a Permutation>>,
    /// The symmetries that keep the set of cells, as permutations of their depths.
    moves: Vec<Permutation>,
    budget: &'a Budget,
    tries: usize,
    checked: usize,
    most: usize,
    found: Vec<Opening>,
}

impl<'a> OpeningSearch<'a> {
    /// `None` if there are more than `most`, or they take too long to find. Those that plainly
    /// break a rule are left out.
    pub fn list(
        survey: &'a RuleSurvey,
        cells: &[usize],
        [renamings, moves]: [&'a [Permutation]; 2],
        most: usize,
        budget: &'a Budget,
    ) -> Result<Option<Vec<Opening>>> {
        let sites = &survey.problem.sites;
        let lowering = (0..survey.homes.len()).map(|value| {
            let least = renamings.iter().map(|it| it[value]).min();
            renamings.iter().filter(|it| Some(it[value]) == least).collect()
        });
        let limits = survey.limits().map(|(tally, mut low, mut high)| {
            let ends = |site: usize, weights: &[Int]| {
                let own = sites[site].values.iter().map(|&value| weights[value as usize]);
                (own.clone().min().unwrap_or(0), own.max().unwrap_or(0))
            };
            for (site, weights) in survey.problem.tallies.parts(tally) {
                let (least, greatest) = ends(site, weights);
                (low, high) = (low - greatest, high - least);
            }
            let cells = cells.iter().map(|&cell| {
                let blank = || vec![0; survey.homes.len()];
                let weights =
                    survey.problem.tallies.weights(tally, cell).map_or_else(blank, Vec::from);
                let (least, greatest) = ends(cell, &weights);
                (low, high) = (low + greatest, high + least);
                (weights, low, high)
            });
            Allowed { cells: cells.collect() }
        });
        let is_read =
            |limit: &Allowed| limit.cells.iter().any(|cell| cell.0.iter().any(|&it| it != 0));
        let mut search = Self {
            domains: cells.iter().map(|&cell| &sites[cell].values).collect(),
            limits: limits.filter(is_read).collect(),
            renamings,
            lowering: lowering.collect(),
            moves: moves_within(moves, cells),
            budget,
            tries: 0,
            checked: 0,
            most,
            found: Vec::new(),
        };
        let (fixing, sums) = (Vec::from_iter(search.renamings), vec![0; search.limits.len()]);
        Ok(search.extend(&mut Vec::new(), &sums, &fixing)?.then_some(search.found))
    }

    /// Goes on from a start that is the least of its renamings, of which `fixing` leave it alone.
    /// False if it gives up.
    fn extend(
        &mut self,
        start: &mut Vec<u32>,
        sums: &[Int],
        fixing: &[&'a Permutation],
    ) -> Result<bool> {
        let Some(&values) = self.domains.get(start.len()) else {
            let ways = (self.renamings.len() / fixing.len()) as u64;
            self.found.extend(self.class_size(start).map(|size| (start.clone(), ways * size)));
            self.tries += self.moves.len() / 8;
            return Ok(self.found.len() <= self.most);
        };
        self.tries += values.len();
        if self.tries >= self.checked + TRIES_PER_CHECK {
            self.checked = self.tries;
            self.budget
                .check(self.found.len() * (size_of::<Opening>() + 4 * self.domains.len()))?;
        }
        let (depth, mut next) = (start.len(), Vec::with_capacity(sums.len()));
        for value in values.iter().map(|&value| value as usize) {
            next.clear();
            next.extend(self.limits.iter().zip(sums).map_while(|(limit, sum)| {
                let (weights, low, high) = &limit.cells[depth];
                Some(sum + weights[value]).filter(|sum| (low..=high).contains(&sum))
            }));
            if next.len() == sums.len() && fixing.iter().all(|it| it[value] >= value) {
                let still = Vec::from_iter(fixing.iter().copied().filter(|it| it[value] == value));
                start.push(value as u32);
                if !self.extend(start, &next, &still)? {
                    return Ok(false);
                }
                start.pop();
            }
        }
        Ok(self.tries < MOST_TRIES)
    }

    /// How many least renamings the moves lead to from `opening`, if it is the least of those.
    fn class_size(&self, opening: &[u32]) -> Option<u64> {
        let (mut same, mut fixing) = (0, Vec::new());
        'moves: for shuffle in &self.moves {
            fixing.clone_from(&self.lowering[opening[shuffle[0]] as usize]);
            for (&from, &own) in shuffle.iter().zip(opening) {
                let value = opening[from] as usize;
                let least = fixing.iter().map(|it| it[value]).min()?;
                match least.cmp(&(own as usize)) {
                    std::cmp::Ordering::Less => return None,
                    std::cmp::Ordering::Equal => fixing.retain(|it| it[value] == least),
                    std::cmp::Ordering::Greater => continue 'moves,
                }
            }
            same += 1;
        }
        Some((self.moves.len() / same) as u64)
    }
}

/// What those `moves` that keep a set of cells do to it, as permutations of the cells' depths.
pub(super) fn moves_within(moves: &[Permutation], cells: &[usize]) -> Vec<Permutation> {
    let depth = |cell: usize| cells.iter().position(|&own| own == cell);
    let within = moves.iter().filter_map(|it| cells.iter().map(|&cell| depth(it[cell])).collect());
    let mut within: Vec<Permutation> = within.collect();
    within.sort_unstable();
    within.dedup();
    within
}
