//! Solves a Markov chain by taking its states out one at a time, the least connected first.
//!
//! The chance to leave a state is found by adding up its ways out, never as 1 less the chance to
//! stay (Grassmann, Taksar and Heyman). No chance is ever subtracted, so a chain that mixes slowly
//! loses no more digits than any other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::numbers::Real;
use super::work::{Halt, Work};

/// The equation `value = reward + sum(chance * value of target)` of one state.
pub struct Equation<T> {
    /// In any order, and a target may repeat.
    pub links: Vec<(u32, T)>,
    /// 1 less the chances of the links.
    pub leak: T,
    pub reward: T,
}

pub struct Solved<T> {
    pub values: Vec<T>,
    /// Whether some states are never left. They have the value 0.
    pub is_endless: bool,
}

impl<T: Real> Equation<T> {
    fn sort(&mut self) {
        self.links.sort_by_key(|link| link.0);
        self.links.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 = kept.1.plus(&next.1);
            }
            is_same
        });
    }

    fn remove(&mut self, target: u32) -> Option<T> {
        let at = self.links.binary_search_by_key(&target, |link| link.0).ok()?;
        Some(self.links.remove(at).1)
    }

    /// Solves for the state's own value. False if the state is never left.
    fn isolate(&mut self, state: u32) -> bool {
        if self.remove(state).is_none() {
            return true;
        }
        let out = self.links.iter().fold(self.leak.clone(), |sum, link| sum.plus(&link.1));
        if out.is_nought() {
            *self = Equation { links: Vec::new(), leak: T::whole(1), reward: T::whole(0) };
            return false;
        }
        self.links.iter_mut().for_each(|link| link.1 = link.1.over(&out));
        (self.leak, self.reward) = (self.leak.over(&out), self.reward.over(&out));
        true
    }

    /// Adds `share` times another equation, and tells of each target that is new.
    fn absorb(&mut self, share: &T, other: &Self, mut on_new: impl FnMut(u32)) {
        let mut old = std::mem::take(&mut self.links).into_iter().peekable();
        self.links.reserve(old.len() + other.links.len());
        for (target, chance) in &other.links {
            self.links.extend(std::iter::from_fn(|| old.next_if(|link| link.0 < *target)));
            let mut chance = share.times(chance);
            match old.next_if(|link| link.0 == *target) {
                Some((_, before)) => chance = chance.plus(&before),
                None => on_new(*target),
            }
            self.links.push((*target, chance));
        }
        self.links.extend(old);
        self.leak = self.leak.plus(&share.times(&other.leak));
        self.reward = self.reward.plus(&share.times(&other.reward));
    }

    fn bytes(&self) -> usize {
        let words = self.links.iter().map(|link| 2 + link.1.words()).sum::<usize>();
        8 * (words + self.leak.words() + self.reward.words() + 12)
    }

    fn work(&self) -> u64 {
        self.links.iter().map(|link| link.1.work()).sum::<u64>()
            + self.leak.work()
            + self.reward.work()
    }
}

pub fn solve<T: Real>(mut equations: Vec<Equation<T>>, work: &mut Work) -> Result<Solved<T>, Halt> {
    let (states, held_before) = (equations.len(), work.bytes);
    // For each state those that link to it, of which some may be gone, and how many are not.
    let (mut sources, mut degrees) = (vec![Vec::new(); states], vec![0; states]);
    for (state, equation) in (0u32..).zip(&mut equations) {
        equation.sort();
        for &(target, _) in &equation.links {
            sources[target as usize].push(state);
            degrees[target as usize] += 1;
        }
        work.bytes += equation.bytes();
        work.spend(equation.links.len() as u64 + 1)?;
    }
    let fill = |state: u32, equations: &[Equation<T>], degrees: &[u64]| {
        degrees[state as usize] * equations[state as usize].links.len() as u64
    };
    let entry = |state: u32| Reverse((fill(state, &equations, &degrees), state));
    let mut queue = BinaryHeap::from_iter((0..states as u32).map(entry));
    let (mut is_gone, mut gone, mut is_endless) = (vec![false; states], Vec::new(), false);
    while let Some(Reverse((reckoned, state))) = queue.pop() {
        let now = fill(state, &equations, &degrees);
        if is_gone[state as usize] {
            continue;
        } else if now > reckoned {
            queue.push(Reverse((now, state)));
            continue;
        }
        is_gone[state as usize] = true;
        let blank = Equation { links: Vec::new(), leak: T::whole(0), reward: T::whole(0) };
        let mut own = std::mem::replace(&mut equations[state as usize], blank);
        is_endless |= !own.isolate(state);
        for source in std::mem::take(&mut sources[state as usize]) {
            let equation = &mut equations[source as usize];
            let bytes_before = equation.bytes();
            let Some(share) = equation.remove(state) else { continue };
            equation.absorb(&share, &own, |target| {
                sources[target as usize].push(source);
                degrees[target as usize] += 1;
            });
            work.bytes = work.bytes + equation.bytes() - bytes_before;
            work.spend(equation.work())?;
        }
        for &(target, _) in &own.links {
            degrees[target as usize] -= 1;
            queue.push(Reverse((fill(target, &equations, &degrees), target)));
        }
        gone.push((state, own));
    }
    let mut values = vec![T::whole(0); states];
    for (state, Equation { links, reward, .. }) in gone.into_iter().rev() {
        let add = |sum: T, link: &(u32, T)| sum.plus(&link.1.times(&values[link.0 as usize]));
        let value = links.iter().fold(reward, add);
        work.bytes += 8 * value.words();
        work.spend((links.len() as u64 + 1) * value.work())?;
        values[state as usize] = value;
    }
    work.bytes = held_before;
    Ok(Solved { values, is_endless })
}
