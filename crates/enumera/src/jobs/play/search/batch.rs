//! One thread's work on a batch of positions, in each pass of a search.

use super::table::{Standing, Standings};
use super::{Arena, Census, Pass, Search};
use crate::jobs::play::expansion::{BATCH, Expansion, Link, Repeats};
use crate::jobs::play::numbering::{ABSENT, Numberer};
use crate::jobs::play::score::Verdict;
use crate::{Error, ErrorKind, Result};

/// How many links before its turn a target's memory is asked for.
const AHEAD: usize = 24;

#[derive(Default)]
pub(super) struct Worker {
    pub census: Census,
    pub shown: u64,
    pub news: Vec<u64>,
    numbers: Vec<u64>,
    words: Vec<u64>,
    expansion: Expansion,
    /// The number at the other end of each link.
    targets: Vec<u64>,
    repeats: Repeats,
}

/// An index lacks just what breaks a rule. Keys also lack what only a finished game would move to,
/// so there the mover judges the rules.
fn is_keyed(arena: Arena) -> bool {
    matches!(arena.numbering, Numberer::Keys(..))
}

impl Worker {
    pub fn run(&mut self, search: &Search, arena: Arena, numbers: &[u64]) -> Result<()> {
        numbers.clone_into(&mut self.numbers);
        arena.numbering.positions(numbers, &mut self.words)?;
        match (search.pass, &search.standings) {
            (Pass::Backward, Some(standings)) => self.go_back(search, standings, arena),
            (Pass::Revisit, Some(standings)) => self.revisit(search, standings, arena),
            _ => self.expand(search, arena),
        }
    }

    fn find_moves(&mut self, arena: Arena) -> Result<()> {
        arena.mover.forward(&self.words, is_keyed(arena), &mut self.expansion)?;
        arena.numbering.find(&self.expansion.words, arena.width, &mut self.targets)
    }

    fn expand(&mut self, search: &Search, arena: Arena) -> Result<()> {
        let (start, width) = (search.range.start, arena.width);
        self.census.expanded += self.numbers.len() as u64;
        if search.pass == Pass::Survey {
            arena.machinery.keep_in_play(&mut self.words, &mut self.numbers)?;
            self.numbers.iter().for_each(|number| _ = search.seen.mark(number - start));
        }
        self.shown += arena.machinery.count_shown(&self.words, width);
        if search.last_ply == Some(search.ply) {
            return Ok(());
        }
        self.find_moves(arena)?;
        let Expansion { words, links, endings, .. } = &self.expansion;
        let (targets, repeats) = (&self.targets[..], &mut self.repeats);
        let (mut moves, mut classes) = ([0u32; BATCH], [0u32; BATCH]);
        repeats.start(endings.len(), links.len());
        for (at, (link, &target)) in links.iter().zip(targets).enumerate() {
            targets
                .get(at + AHEAD)
                .inspect(|later| search.seen.prefetch(later.wrapping_sub(start)));
            let source = usize::from(link.source);
            if endings[source].with_moves.is_some() {
                moves[source] |= u32::from(target != ABSENT || is_keyed(arena));
                continue;
            } else if target == ABSENT {
                continue;
            }
            let entry = link.entry as usize;
            if self.census.made.len() <= entry {
                self.census.made.resize(entry + 1, false);
            }
            self.census.made[entry] = true;
            if search.standings.is_some() {
                let (mut is_new_class, mut is_new_move) = (true, true);
                for other in repeats
                    .suspects(source, target)
                    .filter(|&other| targets[other] == target && links[other].again == link.again)
                {
                    is_new_class = false;
                    is_new_move &= words[other * width..][..width] != words[at * width..][..width];
                }
                repeats.note(at, source, target);
                classes[source] += u32::from(is_new_class);
                moves[source] += u32::from(is_new_move);
            }
            match search.pass {
                Pass::Discover if search.range.contains(&target) => {
                    self.census.queued += u64::from(search.discover(target - start))
                }
                Pass::Discover => self.news.push(2 * target),
                _ => {}
            }
        }
        let Some(standings) = &search.standings else { return Ok(()) };
        for (source, (number, ending)) in self.numbers.iter().zip(endings).enumerate() {
            let verdict = ending.verdict(moves[source] > 0);
            if classes[source] > Standing::MOST_NARROW {
                return Err(Error::new(
                    ErrorKind::Limit,
                    "a position has more moves than the solver's limit of 16,383",
                ));
            }
            standings.set(
                number - start,
                verdict.map_or(Standing::open(classes[source]), |verdict| {
                    Standing::decided(verdict, 0)
                }),
            );
            self.census.unfinished += u64::from(verdict.is_none());
            self.census.moves += if verdict.is_none() { moves[source].into() } else { 0 };
        }
        Ok(())
    }

    fn go_back(&mut self, search: &Search, standings: &Standings, arena: Arena) -> Result<()> {
        let (start, mut is_won) = (search.range.start, [false; BATCH]);
        for (is_won, number) in is_won.iter_mut().zip(&self.numbers) {
            *is_won = standings
                .get(number - start)
                .score()
                .is_some_and(|score| score.value == Verdict::Win);
        }
        arena.mover.backward(&self.words, &mut self.expansion);
        arena.numbering.find(&self.expansion.words, arena.width, &mut self.targets)?;
        let (links, targets, repeats) =
            (&self.expansion.links[..], &self.targets[..], &mut self.repeats);
        repeats.start(self.numbers.len(), links.len());
        for (at, (&Link { source, again, .. }, &target)) in links.iter().zip(targets).enumerate() {
            targets.get(at + AHEAD).inspect(|later| standings.prefetch(later.wrapping_sub(start)));
            let is_own = search.range.contains(&target);
            if target == ABSENT || (is_own && standings.get(target - start).open_moves() == 0) {
                continue;
            }
            let (source, wins) = (usize::from(source), is_won[usize::from(source)] == again);
            if !wins {
                if repeats
                    .suspects(source, target)
                    .any(|other| targets[other] == target && links[other].again == again)
                {
                    continue;
                }
                repeats.note(at, source, target);
            }
            if is_own {
                self.census.queued += u64::from(search.settle(standings, target - start, wins));
            } else {
                self.news.push(2 * target + u64::from(wins));
            }
        }
        Ok(())
    }

    /// Decides the positions whose distance is one more than the ply. The range is all the numbers.
    fn revisit(&mut self, search: &Search, standings: &Standings, arena: Arena) -> Result<()> {
        self.find_moves(arena)?;
        let mut best = [Verdict::Loss; BATCH];
        for (link, &target) in
            self.expansion.links.iter().zip(&self.targets).filter(|(_, target)| **target != ABSENT)
        {
            let earlier = standings
                .get(target)
                .score()
                .filter(|score| score.distance.is_some_and(|distance| distance <= search.ply));
            let own = &mut best[usize::from(link.source)];
            *own = earlier.map_or(Verdict::Draw, |score| score.value.before(link.again)).max(*own);
        }
        for (&number, verdict) in self.numbers.iter().zip(best) {
            if verdict == Verdict::Draw {
                search.next.add(number);
            } else {
                standings.set(number, Standing::decided(verdict, search.ply + 1));
                self.census.queued += 1;
            }
        }
        Ok(())
    }
}
