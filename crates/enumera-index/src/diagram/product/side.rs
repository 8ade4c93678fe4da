//! One side of a product: some automata run together, with a number for each joint state that occurs.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::table::{NO_STATE, StepTable};
use crate::Result;

const STATES_PER_CHECK: usize = 1 << 10;

/// The joint states of one level, from number 1.
pub(super) struct Tuples {
    keys: Vec<u128>,
    /// Where each automaton's state, less one, is in a key.
    fields: Vec<KeyField>,
}

#[derive(Clone, Copy, Default)]
struct KeyField {
    shift: u32,
    bits: u32,
}

impl KeyField {
    #[inline(always)]
    fn read(self, key: u128) -> usize {
        1 + (key.unbounded_shr(self.shift) as u64 & ((1 << self.bits) - 1)) as usize
    }

    #[inline(always)]
    fn write(self, state: u32) -> Option<u128> {
        Some(u128::from(state.checked_sub(1)?).unbounded_shl(self.shift))
    }
}

impl Tuples {
    /// Each automaton in its first state.
    pub fn start(automata: usize) -> Self {
        Self { keys: vec![0], fields: vec![KeyField::default(); automata] }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn bytes(&self) -> usize {
        16 * self.keys.capacity()
    }

    /// The state of one automaton in a joint one.
    #[inline]
    pub fn part(&self, state: usize, automaton: usize) -> usize {
        self.fields[automaton].read(self.keys[state - 1])
    }

    /// Moves on the states that are `live`, under the labels that are `open`. The table has only
    /// those labels. `None` if a joint state would not fit a key.
    pub fn step(
        &mut self,
        tables: &[&StepTable],
        (live, open): (&[bool], &[usize]),
        check: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Option<StepTable>> {
        let mut shift = 0;
        let fields = Vec::from_iter(tables.iter().map(|table| {
            let bits = table.targets.saturating_sub(1).next_power_of_two().ilog2();
            shift += bits;
            KeyField { shift: shift - bits, bits }
        }));
        if shift > u128::BITS {
            return Ok(None);
        }
        // Most automata do not read a step, and are moved once for all its labels.
        let (mut idle, mut active) = (Vec::new(), Vec::new());
        for (table, (&old, &new)) in tables.iter().zip(self.fields.iter().zip(&fields)) {
            let Some(first) = open.first().map(|&nth| table.under(nth)) else { break };
            if open.iter().any(|&nth| table.under(nth) != first) {
                active.push((*table, old, new));
            } else if old.bits + new.bits > 0 || first.get(1).is_none_or(|&it| it == NO_STATE) {
                idle.push((first, old, new));
            }
        }
        check(self.len().saturating_mul(4 * open.len()))?;
        let mut table = StepTable::new(self.len(), open.len());
        let (mut keys, mut known) = (Vec::new(), HashTable::with_capacity(self.len()));
        let (hash, mut sources) = (|key: u128| FxBuildHasher.hash_one(key), vec![0; active.len()]);
        for (source, &key) in (1..).zip(&self.keys).filter(|state| live[state.0]) {
            let Some(common) = (idle.iter())
                .try_fold(0, |all, (next, old, new)| Some(all | new.write(next[old.read(key)])?))
            else {
                continue;
            };
            sources.iter_mut().zip(&active).for_each(|(own, it)| *own = it.1.read(key));
            for (at, &nth) in open.iter().enumerate() {
                let next = active.iter().zip(&sources).try_fold(common, |all, (it, &own)| {
                    Some(all | it.2.write(it.0.next[nth * it.0.sources + own])?)
                });
                let Some(next) = next else { continue };
                let key_of = |&number: &u32| keys[number as usize];
                let entry = known.entry(hash(next), |it| key_of(it) == next, |it| hash(key_of(it)));
                let number = *entry.or_insert(keys.len() as u32).get() as usize;
                keys.extend((number == keys.len()).then_some(next));
                table.set(at, source, number + 1);
            }
            if source % STATES_PER_CHECK == 0 {
                // States are numbered in 32 bits: near the end of those, no limit is large enough.
                let is_full = keys.len() > u32::MAX as usize / 4;
                let bytes = table.bytes() + 16 * keys.capacity() + 6 * known.capacity();
                check(if is_full { usize::MAX / 2 } else { bytes })?;
            }
        }
        *self = Self { keys, fields };
        Ok(Some(table))
    }
}
