//! A peer for `best`: a search that knows no game, over moves that are written by hand.
//!
//! It has a table, looks for a known child first, and orders the rest by their history.

use std::time::Instant;

/// A position, seen by the player to move.
pub trait Game: Copy {
    /// The result for the player to move, if the game is over.
    fn result(&self) -> Option<i32>;
    /// Each move's name, its position, and whether the same player moves again.
    fn moves(&self, visit: impl FnMut(usize, Self, bool));
    /// The same for positions that a symmetry joins.
    fn key(&self) -> u128;
}

#[derive(Clone, Copy)]
struct Entry {
    key: u128,
    low: i8,
    high: i8,
    work: u8,
}

struct Search<G> {
    table: Vec<[Entry; 2]>,
    history: Vec<[(u32, u32); 2]>,
    stack: Vec<(u32, usize, G, bool)>,
    nodes: u64,
}

impl<G: Game> Search<G> {
    fn bucket(&self, key: u128) -> usize {
        let mixed = (key as u64 ^ ((key >> 64) as u64).wrapping_mul(0xff51afd7ed558ccd))
            .wrapping_mul(0x9e3779b97f4a7c15);
        ((mixed ^ (mixed >> 29)).wrapping_mul(0x9e3779b97f4a7c15) >> 40) as usize
    }

    fn bounds(&self, game: &G) -> (i32, i32) {
        if let Some(value) = game.result() {
            return (value, value);
        }
        let key = game.key();
        let found = self.table[self.bucket(key)].iter().find(|entry| entry.key == key);
        found.map_or((-99, 99), |entry| (entry.low.into(), entry.high.into()))
    }

    /// Whether the player to move gets at least `goal`.
    fn reaches(&mut self, game: &G, goal: i32, side: usize) -> bool {
        let (low, high) = self.bounds(game);
        if low >= goal || high < goal {
            return low >= goal;
        }
        let (first, before) = (self.stack.len(), self.nodes);
        self.nodes += 1;
        game.moves(|name, child, again| {
            let (cuts, tries) = self.history[name][side];
            self.stack.push((
                (((u64::from(cuts) + 1) << 16) / (u64::from(tries) + 2)) as u32,
                name,
                child,
                again,
            ));
        });
        let last = self.stack.len();
        let mut won = (first..last).any(|i| {
            let (_, _, child, again) = self.stack[i];
            let (low, high) = self.bounds(&child);
            if again { low >= goal } else { -high >= goal }
        });
        self.stack[first..].sort_by_key(|entry| !entry.0);
        for i in first..last {
            if won {
                break;
            }
            let (_, name, child, again) = self.stack[i];
            won = if again {
                self.reaches(&child, goal, side)
            } else {
                !self.reaches(&child, 1 - goal, 1 - side)
            };
            if won {
                self.history[name][side].0 += 1;
                (first..=i).for_each(|tried| self.history[self.stack[tried].1][side].1 += 1);
            }
        }
        self.stack.truncate(first);
        let (key, work) = (game.key(), (self.nodes - before).ilog2() as u8);
        let at = self.bucket(key);
        let bucket = &mut self.table[at];
        let slot = if bucket[0].key == key || (bucket[1].key != key && work >= bucket[0].work) {
            0
        } else {
            1
        };
        let (low, high) = if won { (goal, high) } else { (low, goal - 1) };
        bucket[slot] = Entry { key, low: low as i8, high: high as i8, work };
        won
    }
}

/// The value of the start, which lies within `most` of 0, and the nanoseconds that the search took.
/// Those leave out the clearing of its table.
pub fn solve<G: Game>(start: G, most: i32) -> (i32, f64) {
    let vacant = Entry { key: u128::MAX, low: 0, high: 0, work: 0 };
    let mut search = Search {
        table: vec![[vacant; 2]; 1 << 24],
        history: vec![[(0, 0); 2]; 4096],
        stack: Vec::new(),
        nodes: 0,
    };
    let (began, mut value) = (Instant::now(), 0);
    while value < most && search.reaches(&start, value + 1, 0) {
        value += 1
    }
    while value <= 0 && value > -most && !search.reaches(&start, value, 0) {
        value -= 1
    }
    (value, began.elapsed().as_nanos() as f64)
}
