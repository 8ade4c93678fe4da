//! A level: the distinct states that have reached one stage, numbered as they came.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// A state is a few words: its bundle, the plan's header, then its residuals in rising order.
pub(super) struct Level<M> {
    words: Vec<u32>,
    ends: Vec<usize>,
    /// Half of each state's hash, and its number.
    table: HashTable<(u32, u32)>,
    pub marks: Vec<M>,
}

impl<M> Default for Level<M> {
    fn default() -> Self {
        Self { words: Vec::new(), ends: Vec::new(), table: HashTable::new(), marks: Vec::new() }
    }
}

impl<M> Level<M> {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.words.capacity() * 4
            + self.ends.capacity() * 8
            + self.table.capacity() * 11
            + self.marks.capacity() * size_of::<M>()
    }

    pub fn state(&self, number: usize) -> &[u32] {
        state(&self.words, &self.ends, number)
    }

    /// Adds a state that `insert` will not find.
    pub fn push(&mut self, state: &[u32], mark: M) {
        self.words.extend_from_slice(state);
        self.ends.push(self.words.len());
        self.marks.push(mark);
    }

    /// The number of a state, which gets a new mark if it is new.
    #[inline]
    pub fn insert(&mut self, new: &[u32], mark: impl FnOnce() -> M) -> usize {
        let hash = FxBuildHasher.hash_one(new) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |old: &(u32, u32)| {
            old.0 == hash && state(&self.words, &self.ends, old.1 as usize) == new
        };
        match self.table.entry(spread(hash), is_same, |old| spread(old.0)) {
            Entry::Occupied(old) => old.get().1 as usize,
            Entry::Vacant(vacant) => {
                vacant.insert((hash, self.ends.len() as u32));
                self.words.extend_from_slice(new);
                self.ends.push(self.words.len());
                self.marks.push(mark());
                self.ends.len() - 1
            }
        }
    }
}

#[inline]
fn state<'a>(words: &'a [u32], ends: &[usize], number: usize) -> &'a [u32] {
    &words[number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]]
}
