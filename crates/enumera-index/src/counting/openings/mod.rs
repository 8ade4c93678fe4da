//! Symmetry breaking, by the symmetries of the rules, whether or not the model names them.
//!
//! An *opening* is a way to fill some first cells. Openings that a symmetry maps to one another
//! have equally many completions. So those cells become one site, with a value for each class of
//! openings that counts as often as the class is large. `automorphisms` finds the group, and
//! `search` lists one opening of each class.

mod automorphisms;
mod reading;
mod search;

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::survey::RuleSurvey;
use crate::problem::{Formula, FormulaNode, Int, Site, SiteKind, SiteProblem};
use crate::{Budget, Result};
use automorphisms::{Permutation, automorphisms};
use reading::{Points, RuleReading};
use search::{Opening, OpeningSearch, moves_within};

/// The most weights that the new site may have, and the share of the memory limit for each.
const MOST_WEIGHTS: u64 = 1 << 23;
const LIMIT_FOR_A_WEIGHT: u64 = 256;
const MOST_ORBITS_TRIED: usize = 2;
/// The opening where no orbit of cells will do.
const FIRST_CELLS: usize = 4;
const LONGEST_START: usize = 32;

pub(super) struct SymmetryBreaker<'a> {
    survey: &'a RuleSurvey<'a>,
    renamings: Vec<Permutation>,
    moves: Vec<Permutation>,
    budget: &'a Budget,
}

/// A problem whose last site is the opening, and an order for the cells that are left.
pub(super) type Opened = (SiteProblem, Vec<usize>);

impl<'a> SymmetryBreaker<'a> {
    /// `None` if the problem does not suit.
    pub fn new(survey: &'a RuleSurvey<'a>, budget: &'a Budget) -> Result<Option<Self>> {
        let (problem, mut cells) = (survey.problem, survey.problem.spots(SiteKind::Cell));
        let is_plain = |cell: usize| {
            problem.sites[cell].size == survey.homes.len() && !problem.ways.contains_key(&cell)
        };
        if !cells.all(is_plain) {
            return Ok(None);
        }
        let group = |points| automorphisms(&RuleReading::new(survey, points), budget);
        let (renamings, moves) = (group(Points::CellValues)?, group(Points::Cells)?);
        Ok(Some(Self { survey, renamings, moves, budget }))
    }

    pub fn order(&self) -> usize {
        self.renamings.len() * self.moves.len()
    }

    /// Opens with cells that the whole group keeps together, so that all of it serves.
    pub fn by_orbit(&self) -> Result<Option<Opened>> {
        let (survey, cells) = (self.survey, self.moves[0].len());
        let mut lines = Vec::from_iter(survey.conditions.iter().map(|&it| survey.linked_by(it)));
        lines.retain(|line| !line.is_clear());
        lines.sort_unstable();
        lines.dedup();
        let first_cells = closing_order(cells, &lines, &[]).into_iter().take(FIRST_CELLS).collect();
        for opened in best_orbits(&self.moves, &lines).into_iter().chain([first_cells]) {
            if let Some(problem) = self.open(&opened)? {
                return Ok(Some((problem, closing_order(cells, &lines, &opened))));
            }
        }
        Ok(None)
    }

    /// Opens with that start of a scan which most symmetries keep, such as its first rank.
    pub fn by_start(&self, scan: &[usize]) -> Result<Option<Opened>> {
        let lengths = (1..=scan.len().min(LONGEST_START)).rev();
        let best = lengths.map(|length| (moves_within(&self.moves, &scan[..length]).len(), length));
        let Some((2.., length)) = best.max_by_key(|start| start.0) else { return Ok(None) };
        Ok(self.open(&scan[..length])?.map(|problem| (problem, scan[length..].to_vec())))
    }

    fn open(&self, opened: &[usize]) -> Result<Option<SiteProblem>> {
        let weights = MOST_WEIGHTS.min(self.budget.limit() / LIMIT_FOR_A_WEIGHT) as usize;
        let most = weights / (self.survey.wide.len() + self.survey.narrow.len() + 1);
        let groups = [&self.renamings[..], &self.moves[..]];
        let openings = OpeningSearch::list(self.survey, opened, groups, most, self.budget)?;
        Ok(openings
            .filter(|all| !all.is_empty())
            .map(|all| with_opening(self.survey.problem, opened, &all)))
    }
}

/// The orbits of several cells, with those first that settle the most lines.
fn best_orbits(moves: &[Permutation], lines: &[FixedBitSet]) -> Vec<Vec<usize>> {
    let orbit = |cell: usize| moves.iter().map(|it| it[cell]).collect::<FixedBitSet>();
    let orbits = (0..moves[0].len()).filter(|&cell| moves.iter().all(|it| it[cell] >= cell));
    let mut orbits = Vec::from_iter(orbits.map(orbit).filter(|it| it.count_ones(..) > 1));
    orbits
        .sort_by_cached_key(|orbit| Reverse(lines.iter().filter(|it| it.is_subset(orbit)).count()));
    orbits.iter().take(MOST_ORBITS_TRIED).map(|orbit| orbit.ones().collect()).collect()
}

/// The cells but for those `decided`, each time one whose lines are nearest their end.
fn closing_order(cells: usize, lines: &[FixedBitSet], decided: &[usize]) -> Vec<usize> {
    let mut open: FixedBitSet = (0..cells).filter(|cell| !decided.contains(cell)).collect();
    let next = || {
        let mut scores = vec![0; cells];
        for line in lines {
            let left = line.intersection_count(&open);
            let score =
                if left < line.count_ones(..) { 1024 / left.max(1).pow(2) as i64 } else { -1 };
            line.ones().for_each(|cell| scores[cell] += score);
        }
        open.ones().min_by_key(|&cell| Reverse(scores[cell])).inspect(|&cell| open.remove(cell))
    };
    std::iter::from_fn(next).collect()
}

/// Value `n` of a new last site is opening number `n`, from 1. No rule reads the opened cells.
fn with_opening(old: &SiteProblem, opened: &[usize], openings: &[Opening]) -> SiteProblem {
    let (mut problem, site, size) = (old.clone(), old.sites.len(), openings.len() + 1);
    let values = (1..size as u32).collect();
    problem.sites.push(Site { kind: SiteKind::Var, values, size, scan_keys: [site; 2] });
    let ways = openings.iter().map(|opening| opening.1);
    problem.ways.insert(site, [0].into_iter().chain(ways).map(Into::into).collect());
    let mut new = vec![Formula(0); old.formulas.len()];
    for formula in old.formulas.within_reach(&old.roots()) {
        let mut node = old.formulas[formula].with_parts(&new);
        if let FormulaNode::Tally(tally) = &mut node {
            let mut sums: Vec<Int> = vec![0; size];
            for (depth, &cell) in opened.iter().enumerate() {
                let Some(weights) = old.tallies.weights(*tally, cell) else { continue };
                sums[1..]
                    .iter_mut()
                    .zip(openings)
                    .for_each(|(sum, it)| *sum += weights[it.0[depth] as usize]);
            }
            let mut parts = old.tallies.parts_on(*tally, |site| !opened.contains(&site));
            parts.extend(problem.tallies.share(&sums).map(|weights| (site, weights)));
            *tally = problem.tallies.add(parts);
        }
        new[formula.index()] = problem.formulas.add(node);
    }
    problem.rules.iter_mut().for_each(|rule| rule.formula = new[rule.formula.index()]);
    problem
}
