//! An [`Assembly`] remembers the parts that are owed: for each, in turn, its site's number among
//! the undecided ones, and its value.

use rustc_hash::FxHashMap;

use super::change::{FrontierGain, NewValue, SiteChange};
use crate::problem::Assembly;

pub(super) struct AssemblyTransition {
    first_part: u32,
    /// The sites that are decided, by their numbers before the change.
    decided: Vec<(u16, NewValue)>,
    /// The placements that can start now, by each decided site and value in them.
    placements: FxHashMap<(u16, u32), Box<[[u16; 2]]>>,
    /// For each number before the change, the number after it.
    renumbered: Vec<Option<u16>>,
    owed: Vec<[u16; 2]>,
}

impl AssemblyTransition {
    pub fn new(assembly: &Assembly, change: SiteChange) -> Self {
        let (mut numbers, mut decided, mut renumbered) = (Vec::new(), Vec::new(), Vec::new());
        for site in 0..assembly.sites {
            let number = change.was_open(site).then_some(renumbered.len() as u16);
            numbers.push(number);
            if let Some(number) = number {
                decided.extend(change.decides(site).map(|value| (number, value)));
                renumbered.push(change.open(site).map(|_| number - decided.len() as u16));
            }
        }
        let mut placements = FxHashMap::default();
        for placement in &assembly.placements {
            for &(start, own) in placement.iter().filter(|part| change.decides(part.0).is_some()) {
                let parts = placement.iter().map(|&(site, value)| {
                    let may_come =
                        change.open(site).is_none_or(|it| it.binary_search(&value).is_ok());
                    numbers[site].filter(|_| may_come).map(|number| [number, value as u16])
                });
                if let (Some(start), Some(parts)) = (numbers[start], parts.collect()) {
                    placements.insert((start, own), parts);
                }
            }
        }
        let first_part = assembly.first_part;
        Self { first_part, decided, placements, renumbered, owed: Vec::new() }
    }

    pub fn take(&mut self, before: &[u16], label: u32, after: &mut Vec<u16>) -> FrontierGain {
        let Self { decided, placements, renumbered, owed, .. } = self;
        let find = |owed: &[[u16; 2]], site: u16| owed.binary_search_by_key(&site, |part| part[0]);
        owed.clear();
        owed.extend_from_slice(before.as_chunks().0);
        for &(site, value) in &*decided {
            let value = value.unwrap_or(label);
            if value < self.first_part || find(owed, site).is_ok() {
                continue;
            }
            let Some(parts) = placements.get(&(site, value)) else { return FrontierGain::FAILED };
            for &part in parts {
                let Err(at) = find(owed, part[0]) else { return FrontierGain::FAILED };
                owed.insert(at, part);
            }
        }
        let defaults = |&(site, value): &(u16, NewValue)| {
            find(owed, site).is_ok_and(|at| u32::from(owed[at][1]) != value.unwrap_or(label))
        };
        if decided.iter().any(defaults) {
            return FrontierGain::FAILED;
        }
        let left =
            owed.iter().filter_map(|&[site, value]| Some([renumbered[site as usize]?, value]));
        after.extend(left.flatten());
        if renumbered.len() == decided.len() { FrontierGain::HOLDS } else { FrontierGain::OPEN }
    }
}
