//! Finds a position's representative run by run, with one lookup for each.
//!
//! The members that make the runs so far least are a coset of the group. There are few cosets, so
//! a table gives, for a coset and a run's key, the representative's key and the coset after.

use indexmap::{IndexMap, IndexSet};

use super::keys::{Digit, sparse_first};
use super::{Unfused, runs};
use crate::index::Operation;
use crate::plan::TieBreak;

/// Members tried on keys, in all.
const MOST_WORK: usize = 1 << 21;

#[derive(Debug)]
pub(super) struct Cosets {
    /// Runs on which the group acts alike share a table.
    tables: Vec<Table>,
    table_of_run: Vec<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Table {
    keys: usize,
    /// The least key, as `sparse_first` numbers it, and the next coset, for each coset and key.
    moves: Vec<[u16; 2]>,
}

impl Cosets {
    /// Coset 0 is the whole group.
    pub fn new(
        source: Unfused,
        tie_break: &TieBreak,
        runs: &[runs::Run],
        digits: &[Digit],
    ) -> Option<Self> {
        let action = &tie_break.action;
        let members = 0..action.order() as u32;
        let mut cosets = IndexSet::from([Vec::from_iter(members.clone())]);
        let mut tables = IndexMap::<Vec<u32>, Table>::new();
        let mut table_of_run = Vec::new();
        let mut values = vec![0; source.tables.sites];
        let mut work_left = MOST_WORK;
        for run in runs {
            let site = |digit: &Digit| match source.tables.actions[digit.action as usize] {
                Operation::Ask(question) => Some((question.site()?, *digit)),
                _ => None,
            };
            let sites: Vec<_> =
                digits[run.steps.clone()].iter().map(site).collect::<Option<_>>()?;
            let keys: usize = sites.iter().map(|(_, digit)| digit.radix as usize).product();
            // What each value of each site adds to the key of its image under each member.
            let mut weights: Vec<_> = sites.iter().map(|(_, digit)| digit.radix).collect();
            let labels: u32 = weights.iter().sum();
            work_left = work_left.checked_sub(action.order() * labels as usize)?;
            let weight = |member, site, value| {
                let (_, target) =
                    sites[tie_break.turn(action.target(member, site)) - run.steps.start];
                action.renamed(member, site, value) * u32::from(target.stride)
            };
            for (member, &(site, digit)) in
                members.clone().flat_map(|m| sites.iter().map(move |s| (m, s)))
            {
                weights.push(
                    tie_break.turn(action.target(member, site)) as u32 - run.steps.start as u32,
                );
                weights.extend((0..digit.radix).map(|value| weight(member, site, value)));
            }
            let entry = tables.entry(weights);
            table_of_run.push(entry.index());
            let table = entry.or_insert(Table { keys, moves: Vec::new() });
            let numbers = sparse_first(&digits[run.steps.clone()]);
            for coset in table.moves.len() / keys..cosets.len() {
                work_left = work_left.checked_sub(keys * cosets[coset].len())?;
                for key in 0..keys as u32 {
                    for (site, digit) in &sites {
                        values[*site] = digit.label(key);
                    }
                    let mut best = cosets[coset].clone();
                    let tied = tie_break.keep_lowest_images(&mut best, run.steps.clone(), &values);
                    best.truncate(tied);
                    let least = sites.iter().map(|&(site, _)| weight(best[0], site, values[site]));
                    let least = numbers[least.sum::<u32>() as usize];
                    table.moves.push([least, cosets.insert_full(best).0.try_into().ok()?]);
                }
            }
        }
        Some(Self { tables: tables.into_values().collect(), table_of_run })
    }

    pub fn bytes(&self) -> usize {
        self.tables.iter().map(|table| size_of_val(&table.moves[..])).sum()
    }

    #[inline(always)]
    pub fn table(&self, run: usize) -> &Table {
        &self.tables[self.table_of_run[run]]
    }
}

impl Table {
    /// Moves `coset` on, and gives the least image of `key`.
    #[inline(always)]
    pub fn lowest_key(&self, coset: &mut u16, key: u16) -> u16 {
        let least;
        [least, *coset] = self.moves[*coset as usize * self.keys + key as usize];
        least
    }
}
