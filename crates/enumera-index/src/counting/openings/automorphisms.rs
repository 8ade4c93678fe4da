//! Finds the permutations of the pieces, or of the cells, that leave the rules as they are.
//!
//! The points are given names one at a time, and a hash of the rules in which the others are nameless
//! prunes the search. What it finds is then checked exactly, so a hash never decides a count.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::reading::{Points, RuleReading};
use crate::{Budget, Result};

const LARGEST_GROUP: usize = 6000;
/// The most weights and formulas to read in one search.
const MOST_WORK: usize = 1 << 25;
const NAMELESS: usize = usize::MAX;

/// Where each point goes.
pub(super) type Permutation = Vec<usize>;

/// A backtracking search that names one point after another.
struct AutomorphismSearch<'a> {
    reading: &'a RuleReading<'a>,
    budget: &'a Budget,
    work: usize,
    /// For each point, the hash where only it has a name, and where it and those before have theirs.
    alone: Vec<Option<u64>>,
    wanted: Vec<u64>,
}

/// A group with the identity first. It is only a part of the whole, if that is too hard to list.
pub(super) fn automorphisms(reading: &RuleReading, budget: &Budget) -> Result<Vec<Permutation>> {
    let identity = Vec::from_iter(0..reading.size());
    let (mut group, mut generators) = (vec![identity.clone()], Vec::new());
    if reading.length.saturating_mul(4 * identity.len()) > MOST_WORK {
        return Ok(group);
    }
    let mut search = AutomorphismSearch::new(reading, budget)?;
    let mut spellings = IndexSet::default();
    let plain = reading.spelling(&identity, &mut spellings);
    // The group so far leaves the points before `first` alone, and one more member for each place
    // that `first` can go to generates all that do.
    for first in (0..identity.len()).rev() {
        for point in first + 1..identity.len() {
            if search.alone[point] == search.alone[first]
                && group.iter().all(|member| member[point] != first)
                && let Some(found) = search.complete(first, point)?
                && reading.spelling(&found, &mut spellings) == plain
            {
                generators.push(found);
                let Some(larger) = generated(&identity, &generators) else { return Ok(group) };
                group = larger;
            }
        }
    }
    Ok(group)
}

impl<'a> AutomorphismSearch<'a> {
    fn new(reading: &'a RuleReading<'a>, budget: &'a Budget) -> Result<Self> {
        let mut search = Self { reading, budget, work: 0, alone: Vec::new(), wanted: Vec::new() };
        let mut lone = vec![NAMELESS; reading.size()];
        let mut names = vec![NAMELESS; reading.size()];
        for point in 0..names.len() {
            (lone[point], names[point]) = (0, point);
            let (alone, wanted) = (search.shape(&lone)?, search.shape(&names)?);
            // Vacancy is no piece.
            search.alone.push((point > 0 || reading.points == Points::Cells).then_some(alone));
            search.wanted.push(wanted);
            lone[point] = NAMELESS;
        }
        Ok(search)
    }

    fn shape(&mut self, names: &[usize]) -> Result<u64> {
        self.work += self.reading.length;
        self.budget.check(0).map(|()| self.reading.shape(names))
    }

    /// Names under which the rules hash as they do now, where `point` is called `first` and the
    /// points before `first` keep their names.
    fn complete(&mut self, first: usize, point: usize) -> Result<Option<Permutation>> {
        let size = self.alone.len();
        let mut names =
            Vec::from_iter((0..size).map(|own| if own < first { own } else { NAMELESS }));
        // The points that have the names from `first` on, and those still to be tried for the next.
        let (mut named, mut untried) = (Vec::new(), point..point + 1);
        while first + named.len() < size && self.work < MOST_WORK {
            let name = first + named.len();
            let suits =
                |&own: &usize| names[own] == NAMELESS && self.alone[own] == self.alone[name];
            if let Some(next) = untried.find(suits) {
                names[next] = name;
                named.push(next);
                if self.shape(&names)? == self.wanted[name] {
                    untried = first..size;
                    continue;
                }
            }
            let Some(last) = named.pop().filter(|_| !named.is_empty()) else { return Ok(None) };
            (names[last], untried) = (NAMELESS, last + 1..size);
        }
        Ok((first + named.len() == size).then_some(names))
    }
}

/// `None` if it is too large.
fn generated(identity: &Permutation, generators: &[Permutation]) -> Option<Vec<Permutation>> {
    let (mut group, mut done) = (IndexSet::<_, FxBuildHasher>::default(), 0);
    group.insert(identity.clone());
    while done < group.len() {
        for generator in generators {
            group.insert(group[done].iter().map(|&point| generator[point]).collect());
        }
        done += 1;
        if group.len() > LARGEST_GROUP {
            return None;
        }
    }
    Some(group.into_iter().collect())
}
