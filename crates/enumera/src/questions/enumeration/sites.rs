//! The choices that make up a position, narrowed by the linear rules before any is made.

use rustc_hash::FxHashMap;

use super::Allowance;
use crate::model::definition::Definition;
use crate::model::term::{Comparison, Term};
use crate::questions::linear::{Addend, Conjunct, Linear};

/// A wider var is chosen digit by digit, and a pile count that may be larger is not enumerated.
const DIGIT_BITS: u32 = 10;

/// One choice: a cell, a pile count, or a var or one digit of it.
#[derive(Clone)]
pub struct Site {
    pub column: usize,
    /// What each value adds to the least number of the column.
    pub values: Vec<i64>,
}

/// A linear rule, by the sites that it reads.
pub struct Bound<'a> {
    /// In rising order, each with its addends.
    pub sites: Vec<(usize, Vec<&'a Addend<'a>>)>,
    pub low: i128,
    pub high: i128,
}

pub fn contribution(addends: &[&Addend], value: i64) -> i128 {
    addends.iter().map(|addend| addend.value(value)).sum()
}

impl Site {
    /// The least and the most that its values add.
    pub fn ends(&self, addends: &[&Addend]) -> (i128, i128) {
        let each = || self.values.iter().map(|&value| contribution(addends, value));
        (each().min().unwrap_or(0), each().max().unwrap_or(0))
    }
}

/// The sites of some columns, and the bounds that keep digits within their var's range. Piles go
/// piece by piece, so that few supplies are open at a time. `None` if a pile count is too wide.
pub fn sites_of(
    definition: &Definition,
    conjuncts: &[Conjunct],
    mut columns: Vec<usize>,
) -> Option<(Vec<Site>, Vec<Linear<'static>>)> {
    let (schema, cells) = (&definition.schema, definition.schema.cells.len());
    let slot = |column: usize| schema.slots.get(column.checked_sub(cells)?);
    columns.sort_by_key(|&column| slot(column).map_or((column, 0), |slot| (cells, slot.piece)));
    let listed =
        FxHashMap::from_iter(conjuncts.iter().filter_map(|it| listed_values(definition, it)));
    let (mut sites, mut ranges) = (Vec::new(), Vec::new());
    for column in columns {
        let mut add = |values: Vec<i64>| sites.push(Site { column, values });
        if column < cells {
            let pieces = (0..definition.supplies.len())
                .filter(|&piece| definition.supplies[piece].on[column]);
            add([0].into_iter().chain(pieces.map(|piece| piece as i64 + 1)).collect());
        } else if slot(column).is_some() {
            let most = Some(definition.slot_limits[column - cells])
                .filter(|&most| most < 1 << DIGIT_BITS)?;
            add((0..=most).collect());
        } else {
            let var = column - schema.var_column(0);
            let (range, min) = (schema.var_range(var), *schema.var_range(var).start());
            if let Some(values) = listed.get(&var) {
                add(values
                    .iter()
                    .filter(|value| range.contains(value))
                    .map(|value| value - min)
                    .collect());
                continue;
            }
            let span = range.end() - min;
            for shift in (0..span.max(1).ilog2() + 1).step_by(DIGIT_BITS as usize).rev() {
                add((0..=(span >> shift).min((1 << DIGIT_BITS) - 1))
                    .map(|digit| digit << shift)
                    .collect());
            }
            let addends = vec![Addend { column, weight: 1, pieces: None }];
            ranges.extend((span >= 1 << DIGIT_BITS).then(|| Linear {
                addends,
                low: 0,
                high: span.into(),
            }));
        }
    }
    Some((sites, ranges))
}

/// A var and its values, where the conjunct is `var in [...]`, as it is for faces with gaps.
fn listed_values(definition: &Definition, conjunct: &Conjunct) -> Option<(usize, Vec<i64>)> {
    let terms = &definition.terms;
    let (Term::Any(cases), true) = (&terms[conjunct.term], conjunct.holds) else { return None };
    let mut pairs = Vec::new();
    for &case in cases {
        let Term::Compare(Comparison::Equal, left, right) = terms[case] else { return None };
        let (&Term::Var(var), &Term::Constant(value)) = (&terms[left], &terms[right]) else {
            return None;
        };
        pairs.push((var, value));
    }
    let var = pairs[0].0;
    pairs.iter().all(|pair| pair.0 == var).then(|| (var, pairs.iter().map(|pair| pair.1).collect()))
}

pub fn bounds_of<'a>(
    sites: &[Site],
    linears: impl Iterator<Item = &'a Linear<'a>>,
) -> Vec<Bound<'a>> {
    let mut of_column = FxHashMap::<usize, Vec<usize>>::default();
    for (number, site) in sites.iter().enumerate() {
        of_column.entry(site.column).or_default().push(number);
    }
    let bound = |linear: &'a Linear<'a>| {
        let mut by_site = std::collections::BTreeMap::<usize, Vec<&Addend>>::new();
        for addend in &linear.addends {
            for &site in &of_column[&addend.column] {
                by_site.entry(site).or_default().push(addend);
            }
        }
        Bound { sites: by_site.into_iter().collect(), low: linear.low, high: linear.high }
    };
    linears.map(bound).collect()
}

/// Drops the values with which some bound cannot be met, until none is left to drop. So the cards
/// that a question puts in one hand are gone from all the others.
pub fn narrow(sites: &mut [Site], bounds: &[Bound], allowance: &mut Allowance) -> Option<()> {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for bound in bounds {
            allowance
                .spend(bound.sites.iter().map(|own| 20 * sites[own.0].values.len() as u64).sum())?;
            let ends = Vec::from_iter(
                bound.sites.iter().map(|(site, addends)| sites[*site].ends(addends)),
            );
            let least: i128 = ends.iter().map(|own| own.0).sum();
            let most: i128 = ends.iter().map(|own| own.1).sum();
            for ((site, addends), own) in bound.sites.iter().zip(ends) {
                let allowed = bound.low - (most - own.1)..=bound.high - (least - own.0);
                let values = &mut sites[*site].values;
                let before = values.len();
                values.retain(|&value| allowed.contains(&contribution(addends, value)));
                if values.is_empty() {
                    return Some(());
                }
                has_changed |= values.len() < before;
            }
        }
    }
    Some(())
}
