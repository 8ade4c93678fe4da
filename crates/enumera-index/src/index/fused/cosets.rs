//! Finds a position's representative with one lookup for each span of whole orbits.
//!
//! The members that make the spans so far least are a coset of the group. There are few cosets, so
//! a table gives, for a coset and a span's key, the representative's keys and the coset after.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::digits::{Digit, regrouped, sparse_first};
use super::{MOST_BYTES, runs};
use crate::index::source::Source;
use crate::index::stabiliser::{MOST_SITES, StabiliserTable};
use crate::plan::CanonicalOrder;

/// Members tried on keys, in all.
const MOST_WORK: usize = 1 << 23;
/// An entry has the keys of a span's runs in these low bits, and the next coset above them.
const KEY_BITS: u32 = 18;

#[derive(Debug)]
pub(super) struct Cosets {
    /// Spans on which the group acts alike share a table.
    tables: Vec<CosetTable>,
    pub table_of_span: Vec<usize>,
    /// Where each run finds its key.
    pub parts: Vec<KeyPart>,
    /// Each coset's first member, and the size of a class whose search ends there.
    classes: Vec<(u32, u32)>,
}

#[derive(Debug, Default)]
pub(super) struct CosetTable {
    keys: usize,
    /// For each coset and key. The runs' keys are numbered by `sparse_first`.
    moves: Vec<u32>,
    /// For each coset that can come here, those that can come after.
    successors: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct KeyPart {
    pub span: usize,
    shift: u32,
    mask: u32,
}

struct CosetWriter<'a> {
    source: Source<'a>,
    canonical: &'a CanonicalOrder,
    stabilisers: StabiliserTable,
    /// As the walk has them, and as the reader does.
    run_digits: &'a [Digit],
    span_digits: Vec<Digit>,
    cosets: IndexSet<Vec<u16>, FxBuildHasher>,
}

impl Cosets {
    /// Coset 0 is the whole group. Also gives the digits of the spans' keys.
    pub fn new(
        source: Source,
        canonical: &CanonicalOrder,
        runs: &[runs::Run],
        run_digits: &[Digit],
    ) -> Option<(Self, Vec<Digit>)> {
        let ends_orbit = |end: usize| canonical.orbit_ends[end - 1] == end;
        let spans: Vec<_> = runs.split_inclusive(|run| ends_orbit(run.steps.end)).collect();
        let steps = |span: &[runs::Run]| span[0].steps.start..span[span.len() - 1].steps.end;
        let span_digits = regrouped(run_digits, &Vec::from_iter(spans.iter().map(|s| steps(s))))?;
        let order = u16::try_from(canonical.action.order()).ok()?;
        let mut writer = CosetWriter {
            source,
            canonical,
            stabilisers: StabiliserTable::new(canonical, source.encoding)?,
            run_digits,
            span_digits,
            cosets: IndexSet::from_iter([Vec::from_iter(0..order)]),
        };
        let mut tables = IndexMap::<Vec<u32>, CosetTable>::new();
        let (mut table_of_span, mut parts) = (Vec::new(), Vec::new());
        let (mut reached, mut work_left, mut room_left) = (vec![0], MOST_WORK, MOST_BYTES / 2);
        for (span, &runs) in spans.iter().enumerate() {
            let (mut shift, mut fields) = (0, Vec::new());
            for run in runs {
                let numbers = sparse_first(&run_digits[run.steps.clone()]);
                let bits = numbers.len().next_power_of_two().ilog2();
                parts.push(KeyPart { span, shift, mask: (1 << bits) - 1 });
                fields.push((run.steps.clone(), numbers, shift));
                shift = Some(shift + bits).filter(|&bits| bits <= KEY_BITS)?;
            }
            let entry = tables.entry(writer.signature(steps(runs))?);
            table_of_span.push(entry.index());
            let table = entry.or_default();
            table.keys = run_digits[steps(runs)].iter().map(|d| d.radix as usize).product();
            let more = writer.cosets.len() - table.successors.len();
            room_left = room_left.checked_sub(more * table.keys * size_of::<u32>())?;
            table.successors.resize(writer.cosets.len(), Vec::new());
            table.moves.resize(writer.cosets.len() * table.keys, 0);
            for &coset in &reached {
                if table.successors[coset].is_empty() {
                    work_left = work_left.checked_sub(table.keys * writer.cosets[coset].len())?;
                    let row = &mut table.moves[coset * table.keys..][..table.keys];
                    table.successors[coset] = writer.fill(coset, steps(runs), &fields, row)?;
                }
            }
            let after = reached.iter().flat_map(|&coset| &table.successors[coset]);
            reached = Vec::from_iter(IndexSet::<usize>::from_iter(after.copied()));
        }
        let class = |coset: &Vec<u16>| (coset[0].into(), u32::from(order) / coset.len() as u32);
        let classes = writer.cosets.iter().map(class).collect();
        let tables = tables.into_values().collect();
        Some((Self { tables, table_of_span, parts, classes }, writer.span_digits))
    }

    pub fn bytes(&self) -> usize {
        self.tables.iter().map(|table| size_of_val(&table.moves[..])).sum()
    }

    #[inline(always)]
    pub fn table(&self, number: usize) -> &CosetTable {
        &self.tables[number]
    }

    /// The member and the size of the class, from the last span's entry.
    #[inline(always)]
    pub fn class(&self, entry: u32) -> (u32, u32) {
        self.classes[(entry >> KEY_BITS) as usize]
    }
}

impl CosetWriter<'_> {
    /// All that a span's table depends on.
    fn signature(&self, steps: Range<usize>) -> Option<Vec<u32>> {
        let Self { source, canonical, run_digits, .. } = self;
        let mut signature = Vec::new();
        for (question, digit) in
            canonical.questions[steps.clone()].iter().zip(&run_digits[steps.clone()])
        {
            signature.extend([digit.radix, digit.stride.into()]);
            let Some(site) = question.site() else { continue };
            for member in 0..canonical.action.order() as u32 {
                let target = canonical.depth(canonical.action.target(member, site));
                signature.push((target - steps.start) as u32);
                for value in (0..digit.radix).map(|digit| source.value_of(site, digit)) {
                    signature.push(
                        source.digit_of(site, canonical.action.renamed(member, site, value))?,
                    );
                }
            }
        }
        Some(signature)
    }

    /// Writes a coset's entry for each key, and gives the cosets that they lead to. `fields` has
    /// each run's steps, the numbers of its keys, and their shift.
    fn fill(
        &mut self,
        coset: usize,
        steps: Range<usize>,
        fields: &[(Range<usize>, Vec<u16>, u32)],
        row: &mut [u32],
    ) -> Option<Vec<usize>> {
        let sites = self.canonical.sites_in(steps.clone());
        let sites: Vec<_> = sites.zip(&self.span_digits[steps.clone()]).collect();
        let orbits: Vec<_> = self.canonical.orbits_in(steps.clone()).collect();
        let (members, mut values) = (self.cosets[coset].clone(), [0; MOST_SITES]);
        let (mut best, mut successors) = (members.clone(), Vec::new());
        let mut odometer = vec![0; sites.len()];
        for entry in row {
            best.copy_from_slice(&members);
            let (mut left, mut step, mut run, mut key) = (best.len(), steps.start, 0, 0);
            for orbit in &orbits {
                let site = sites[orbit.start - steps.start].0;
                left = self.stabilisers.narrow(
                    &mut best[..left],
                    orbit.clone(),
                    &values,
                    |least, _| {
                        let digit = self.source.digit_of(site, least.into()).unwrap_or(0);
                        key += digit as usize * usize::from(self.run_digits[step].stride);
                        step += 1;
                        let (steps, numbers, shift) = &fields[run];
                        if step == steps.end {
                            *entry |= u32::from(numbers[key]) << shift;
                            (run, key) = (run + 1, 0);
                        }
                        true
                    },
                );
            }
            let known = self.cosets.get_index_of(&best[..left]);
            let next = known.unwrap_or_else(|| self.cosets.insert_full(best[..left].into()).0);
            *entry |= u32::try_from((next as u64) << KEY_BITS).ok()?;
            successors.push(next);
            for (&(site, digit), own) in sites.iter().zip(&mut odometer) {
                *own = (*own + 1) % digit.radix;
                values[site] = self.source.value_of(site, *own) as u8;
                if *own != 0 {
                    break;
                }
            }
        }
        successors.sort_unstable();
        successors.dedup();
        Some(successors)
    }
}

impl CosetTable {
    /// The entry for `key`, after the entry of the span before.
    #[inline(always)]
    pub fn next(&self, before: u32, key: u16) -> u32 {
        self.moves[(before >> KEY_BITS) as usize * self.keys + key as usize]
    }
}

impl KeyPart {
    #[inline(always)]
    pub fn key(self, entry: u32) -> u16 {
        (entry >> self.shift & self.mask) as u16
    }
}
