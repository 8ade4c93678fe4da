//! Cuts the steps into runs, and makes each step a digit of its run's key.

use std::ops::Range;

use super::{TOO_MANY_PATHS, runs};
use crate::Result;
use crate::index::nodes::{Operation, TableNode};
use crate::index::source::{Source, Unsupported, require};

pub(super) const MOST_RUNS: usize = 16;
const MOST_KEYS: usize = 1 << 14;
const PATHS_PER_RUN: usize = 1 << 13;
/// With long orbits most paths are of symmetric positions, which are rare and so take no room in a cache.
const PATHS_PER_RUN_WITH_ORBITS: usize = 1 << 15;

pub(super) const BRANCHES_DIFFER: Unsupported = "the branches take different steps";

/// A step, as a digit of a key.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Digit {
    pub action: u32,
    pub radix: u32,
    pub run: u8,
    pub stride: u16,
}

/// The runs of the diagram, and its steps in order.
pub(super) fn digits(source: Source) -> Result<(Vec<runs::Run>, Vec<Digit>), Unsupported> {
    let Source { tables, encoding, canonical, .. } = source;
    let (mut node, mut steps) = (tables.node(source.root), Vec::<TableNode>::new());
    while !matches!(node.action, Operation::End) {
        steps.push(node);
        node = tables.node(node.child(0));
    }
    if let Some(canonical) = canonical {
        require(canonical.is_site_by_site, "the plan of classes is not site by site")?;
        steps.sort_by_key(|node| node.site().map(|site| canonical.depth(site)));
    }
    let has_pools = source.has_pools();
    let digit = |node: &TableNode| {
        let radix = match node.action {
            Operation::Pool { most, .. } => most + 1,
            _ if node.site()? < encoding.cells => source.words.boards.len() as u32 + 1,
            _ => encoding.sites[node.site()?].size as u32,
        };
        // Powers of two let a key be cut from the labels of a small board.
        let radix = if has_pools { radix.next_power_of_two() } else { radix };
        Some(Digit { action: node.action_number, radix, ..Digit::default() })
    };
    let mut digits: Vec<_> =
        steps.iter().map(digit).collect::<Option<_>>().ok_or(BRANCHES_DIFFER)?;
    let has_long_orbit =
        canonical.is_some_and(|own| own.orbits().iter().any(|sites| sites.len() > 2));
    let paths = if has_long_orbit { PATHS_PER_RUN_WITH_ORBITS } else { PATHS_PER_RUN };
    let runs = runs::cut(source, paths, |steps| {
        let mut radices = digits.get(steps.clone())?.iter().map(|digit| digit.radix as usize);
        radices.try_fold(1, |keys, radix| Some(keys * radix).filter(|&keys| keys <= MOST_KEYS))?;
        // A run is whole orbits, or a part of one.
        let Some(ends) = canonical.map(|canonical| &canonical.orbit_ends) else {
            return Some(true);
        };
        let is_whole = |step: usize| step == 0 || ends[step - 1] == step;
        if steps.end <= ends[steps.start] {
            return Some(true);
        }
        is_whole(steps.start).then(|| is_whole(steps.end))
    });
    let runs = runs.ok_or(TOO_MANY_PATHS)?;
    require(runs.last().map(|run| run.steps.end) == Some(digits.len()), BRANCHES_DIFFER)?;
    require(canonical.is_some() || runs.len() <= MOST_RUNS, TOO_MANY_PATHS)?;
    for (number, run) in runs.iter().enumerate() {
        let mut order: Vec<_> = run.steps.clone().collect();
        if has_pools {
            order.sort_by_key(|&step| label_order(&steps[..=step], &digits));
        }
        let mut stride = 1;
        for step in order {
            (digits[step].run, digits[step].stride) = (number as u8, stride as u16);
            stride *= digits[step].radix;
        }
    }
    Ok((runs, digits))
}

/// The digits with one key for each range of steps in `spans`, unless those are too many or long.
pub(super) fn regrouped(digits: &[Digit], spans: &[Range<usize>]) -> Option<Vec<Digit>> {
    let mut digits = digits.to_vec();
    for (number, span) in spans.iter().enumerate() {
        let mut stride = 1;
        for digit in &mut digits[span.clone()] {
            (digit.run, digit.stride) = (number as u8, stride as u16);
            stride = Some(stride * digit.radix as usize).filter(|&keys| keys <= MOST_KEYS)?;
        }
    }
    (spans.len() <= MOST_RUNS).then_some(digits)
}

/// Renumbers a run's keys with those that have few pieces first. On a sparse board these are the
/// common ones, which then share cache lines.
pub(super) fn sparse_first(digits: &[Digit]) -> Vec<u16> {
    let mut keys: Vec<u32> = (0..digits.iter().map(|digit| digit.radix).product()).collect();
    keys.sort_by_cached_key(|&key| digits.iter().filter(|digit| digit.label(key) != 0).count());
    let mut numbers = vec![0; keys.len()];
    keys.into_iter().zip(0..).for_each(|(key, number)| numbers[key as usize] = number);
    numbers
}

impl Digit {
    pub fn label(self, key: u32) -> u32 {
        key / u32::from(self.stride) % self.radix
    }
}

/// Where the last of `steps` is when labels are packed as a small board packs them: eight of pool
/// steps, eight of other steps, and so on. A site with one value has no label there.
fn label_order(steps: &[TableNode], digits: &[Digit]) -> (usize, bool, usize) {
    let is_site = |node: &TableNode| node.site().is_some();
    let own = steps.last().is_some_and(is_site);
    let earlier = steps[..steps.len() - 1].iter().zip(digits);
    let number =
        earlier.filter(|(node, digit)| is_site(node) == own && (!own || digit.radix > 1)).count();
    (number / 8, own, number)
}
