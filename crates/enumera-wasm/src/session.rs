//! What one worker keeps between requests, so that a step through an index or a game compiles nothing.

use std::cell::RefCell;

use enumera::{Game, Limits, Model, Progress, Solution, Space};
use serde_json::json;

use crate::host;
use crate::protocol::{self, Choice, Failure, Match};

/// A quarter of what WebAssembly can address, which leaves room for tables to grow and to move.
const MEMORY: u64 = 1 << 30;

impl Choice {
    pub fn open(&self) -> Result<Space, Failure> {
        let limits =
            Limits::default().max_memory(MEMORY).on_progress(report).on_warning(note_warning);
        let mut model = Model::from_text(&self.text).limits(limits);
        for (name, value) in &self.set {
            let value = value.trim().parse().map_err(|_| {
                Failure::mistake(format!("the param `{name}` must be a whole number of 64 bits"))
            })?;
            model = model.set(name, value);
        }
        model = self.conditions.iter().fold(model, |model, condition| model.require(condition));
        model = self.without.iter().fold(model, |model, rule| model.without(rule));
        model = self.up_to.iter().fold(model, |model, names| model.up_to(names));
        Ok(model.space()?)
    }
}

thread_local!(static WARNINGS: RefCell<Vec<String>> = RefCell::default());

pub fn note_warning(warning: &str) -> bool {
    WARNINGS.with_borrow_mut(|warnings| warnings.push(warning.into()));
    true
}

/// The warnings about the request at hand.
pub fn take_warnings() -> Vec<String> {
    WARNINGS.take()
}

fn report(&Progress { done, total, memory, ply, is_backward, .. }: &Progress) -> bool {
    host::send(&json!({"progress": protocol::Progress { done, total, memory, ply, is_backward }}));
    true
}

/// The value that was made for the latest key.
pub struct Latest<K, V>(Option<(K, V)>);

impl<K, V> Default for Latest<K, V> {
    fn default() -> Self {
        Latest(None)
    }
}

impl<K: Clone + PartialEq, V> Latest<K, V> {
    pub fn get(
        &mut self,
        key: &K,
        make: impl FnOnce(&K) -> Result<V, Failure>,
    ) -> Result<&V, Failure> {
        // The old value goes first, since both may be large.
        let kept = self.0.take().filter(|(known, _)| known == key);
        let entry = kept.map_or_else(|| make(key).map(|value| (key.clone(), value)), Ok)?;
        Ok(&self.0.insert(entry).1)
    }
}

#[derive(Default)]
pub struct Session {
    space: Latest<Choice, Space>,
    pub game: Latest<Match, Game>,
    pub solution: Latest<Match, Solution>,
}

impl Session {
    pub fn space(&mut self, choice: &Choice) -> Result<&Space, Failure> {
        self.space.get(choice, Choice::open)
    }
}
