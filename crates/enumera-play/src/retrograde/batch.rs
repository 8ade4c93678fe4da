//! One thread's work on a batch of positions, in each pass of a search.

use super::chosen::ChosenLinks;
use super::predecessors::{MoveLog, Predecessors};
use super::table::{TableEntry, ValueTable};
use super::{Context, Pass, Progress, Retrograde};
use crate::moves::expansion::{BATCH, Expansion, Link, Repeats};
use crate::numbering::ABSENT;
use crate::numbering::rank_cache::Lookups;
use crate::score::Verdict;
use crate::{Error, ErrorKind, Result};

#[derive(Default)]
pub(super) struct Worker {
    pub progress: Progress,
    pub shown: u64,
    pub messages: Vec<u64>,
    pub log: MoveLog,
    /// How many positions were found on the way forward to be drawn, and to be won or lost.
    pub drawn: u64,
    pub decided: u64,
    numbers: Vec<u64>,
    words: Vec<u64>,
    expansion: Expansion,
    /// The number at the other end of each link.
    targets: Vec<u64>,
    lookups: Lookups,
    chosen: ChosenLinks,
    listed: ChosenLinks,
    repeats: Repeats,
    /// Numbers, less the start of the range, for the next ply and for none.
    queue: Vec<u64>,
    finished: Vec<(u64, Verdict)>,
}

#[derive(Clone, Copy, Default)]
struct MoveCounts {
    moves: u32,
    classes: u32,
    /// Of those classes, as far as the mover foresees.
    lost_at_once: u32,
    wins_at_once: bool,
}

impl Worker {
    pub fn run(&mut self, search: &Retrograde, context: Context, numbers: &[u64]) -> Result<()> {
        numbers.clone_into(&mut self.numbers);
        if let (Some(predecessors), Some(table)) = (&search.predecessors, &search.table) {
            self.go_back_by_list(search, table, predecessors, numbers);
            self.numbers.retain(|&number| number >= search.listed_below);
            if self.numbers.is_empty() {
                return Ok(());
            }
        }
        context.numbering.positions(&self.numbers, &mut self.words)?;
        match (search.pass, &search.table) {
            (Pass::Backward, Some(table)) => self.go_back(search, table, context),
            (Pass::Revisit, Some(table)) => self.revisit(search, table, context),
            _ => self.expand(search, context),
        }
    }

    /// Logs the moves of some open positions, for a search that has not logged them on its way.
    pub fn log_moves(&mut self, context: Context, numbers: &[u64]) -> Result<()> {
        context.numbering.positions(numbers, &mut self.words)?;
        self.find_moves(context)?;
        let links = self.expansion.links.iter().zip(&self.targets).filter(|it| *it.1 != ABSENT);
        let mut moves =
            Vec::from_iter(links.map(|(link, &target)| (link.source, target, link.again)));
        moves.sort_unstable();
        moves.dedup();
        for (source, target, again) in moves {
            self.log.add(numbers[usize::from(source)], target, again);
        }
        Ok(())
    }

    fn find_moves(&mut self, context: Context) -> Result<()> {
        context.mover.forward(&self.words, context.is_keyed(), &mut self.expansion)?;
        context.find(&self.expansion.words, &mut self.targets, &mut self.lookups)
    }

    fn expand(&mut self, search: &Retrograde, context: Context) -> Result<()> {
        let (start, width) = (search.range.start, context.width);
        self.progress.expanded += self.numbers.len() as u64;
        if search.pass == Pass::Survey {
            context.compiled.keep_in_play(&mut self.words, &mut self.numbers)?;
            self.numbers.iter().for_each(|number| _ = search.seen.mark(number - start));
        }
        self.shown += context.compiled.count_shown(&self.words, width);
        if search.last_ply == Some(search.ply) {
            return Ok(());
        }
        if let Some(table) = &search.table {
            self.numbers.iter().for_each(|number| table.prefetch(number - start));
        }
        self.find_moves(context)?;
        if search.foresees {
            context.mover.foresee(&mut self.expansion);
        }
        let has_moves = self.choose_moves(context.is_keyed());
        if let Some(table) = &search.table {
            self.count_moves(search, table, has_moves, width)?;
        }
        if search.pass == Pass::Discover {
            self.discover(search);
        }
        Ok(())
    }

    /// Chooses the legal moves of the games that go on. Says which of the others have a legal move.
    fn choose_moves(&mut self, is_keyed: bool) -> [bool; BATCH] {
        let Expansion { links, endings, .. } = &self.expansion;
        let (mut has_moves, targets, made) =
            ([false; BATCH], &self.targets, &mut self.progress.made);
        self.chosen.choose(links.len(), |at| {
            let (source, entry) = (usize::from(links[at].source), links[at].entry as usize);
            if endings[source].with_moves.is_some() {
                has_moves[source] |= targets[at] != ABSENT || is_keyed;
                return false;
            }
            if made.get(entry) != Some(&true) && targets[at] != ABSENT {
                made.resize(made.len().max(entry + 1), false);
                made[entry] = true;
            }
            targets[at] != ABSENT
        });
        has_moves
    }

    /// Gives each position of the batch its first entry.
    fn count_moves(
        &mut self,
        search: &Retrograde,
        table: &ValueTable,
        has_moves: [bool; BATCH],
        width: usize,
    ) -> Result<()> {
        let Expansion { words, links, endings, outcomes, .. } = &self.expansion;
        let (targets, repeats) = (&self.targets[..], &mut self.repeats);
        let mut counts = [MoveCounts::default(); BATCH];
        repeats.start(endings.len(), links.len());
        // The links that stay are those that going back will follow.
        self.listed.choose_from(&self.chosen, |at| {
            let (Link { source, again, .. }, target) = (links[at], targets[at]);
            let (source, mut is_new_class, mut is_new_move) = (usize::from(source), true, true);
            for other in repeats.suspects(source, target) {
                if targets[other] == target && links[other].again == again {
                    is_new_class = false;
                    is_new_move &= words[other * width..][..width] != words[at * width..][..width];
                }
            }
            repeats.note(at, source, target);
            let own = &mut counts[source];
            own.moves += u32::from(is_new_move);
            own.classes += u32::from(is_new_class);
            if search.foresees {
                let [is_won, is_lost] =
                    [Verdict::Win, Verdict::Loss].map(|own| outcomes[at] == Some(own));
                own.wins_at_once |= (is_won & again) | (is_lost & !again);
                own.lost_at_once +=
                    u32::from(is_new_class & ((is_lost & again) | (is_won & !again)));
                return is_new_class & outcomes[at].is_none();
            }
            is_new_class
        });
        for (source, (number, ending)) in self.numbers.iter().zip(endings).enumerate() {
            let own = counts[source];
            if own.classes > TableEntry::MOST_NARROW {
                return Err(Error::new(
                    ErrorKind::Limit,
                    "a position has more moves than the solver's limit of 16,383",
                ));
            }
            let verdict = ending.verdict(has_moves[source] || own.moves > 0);
            let entry = match verdict {
                Some(verdict) => TableEntry::decided(verdict, 0),
                None if own.wins_at_once => TableEntry::decided(Verdict::Win, 1),
                None if own.lost_at_once == own.classes => TableEntry::decided(Verdict::Loss, 1),
                None => TableEntry::open(own.classes - own.lost_at_once),
            };
            table.set(number - search.range.start, entry);
            self.drawn += u64::from(entry == TableEntry::DRAWN);
            self.decided += u64::from(entry.open_moves() == 0 && entry != TableEntry::DRAWN);
            self.progress.unfinished += u64::from(verdict.is_none());
            self.progress.moves += u64::from(own.moves);
        }
        if search.most_listed > 0 {
            let is_open = |at: usize| !counts[usize::from(links[at].source)].wins_at_once;
            self.listed.narrow(|_| {}, |at| is_open(at) & (targets[at] < search.listed_below));
            for at in self.listed.iter() {
                let Link { source, again, .. } = links[at];
                self.log.add(self.numbers[usize::from(source)], targets[at], again);
            }
        }
        Ok(())
    }

    /// Queues the targets that are new. One that was foreseen to end the game needs no more work.
    fn discover(&mut self, search: &Retrograde) {
        let (start, targets, messages) =
            (search.range.start, &self.targets[..], &mut self.messages);
        self.chosen.narrow(
            |later| search.seen.prefetch(targets[later].wrapping_sub(start)),
            |at| {
                if search.range.contains(&targets[at]) {
                    return !search.seen.has(targets[at] - start);
                }
                messages.push(2 * targets[at]);
                false
            },
        );
        self.queue.clear();
        for at in self.chosen.iter().filter(|&at| search.seen.mark(targets[at] - start)) {
            self.queue.push(targets[at] - start);
            if search.foresees
                && let Some(verdict) = self.expansion.outcomes[at]
            {
                self.finished.extend(self.queue.pop().map(|own| (own, verdict)));
            }
        }
        search.next.add_all(&self.queue);
        self.progress.queued += self.queue.len() as u64;
        self.progress.expanded += self.finished.len() as u64;
        if let Some(table) = &search.table {
            self.finished.iter().for_each(|&(own, _)| table.prefetch(own));
            for (own, verdict) in self.finished.drain(..) {
                table.set(own, TableEntry::decided(verdict, 0));
            }
        }
    }

    fn go_back(&mut self, search: &Retrograde, table: &ValueTable, context: Context) -> Result<()> {
        let (start, mut is_won) = (search.range.start, [false; BATCH]);
        self.numbers.iter().for_each(|number| table.prefetch(number - start));
        context.mover.backward(&self.words, &mut self.expansion);
        for (is_won, number) in is_won.iter_mut().zip(&self.numbers) {
            *is_won = table.get(number - start) == TableEntry::decided(Verdict::Win, search.ply);
        }
        context.find(&self.expansion.words, &mut self.targets, &mut self.lookups)?;
        let (links, targets, repeats) =
            (&self.expansion.links[..], &self.targets[..], &mut self.repeats);
        self.chosen.choose(links.len(), |at| targets[at] != ABSENT);
        self.chosen.narrow(
            |later| table.prefetch(targets[later].wrapping_sub(start)),
            |at| {
                !search.range.contains(&targets[at])
                    || table.get(targets[at] - start).open_moves() > 0
            },
        );
        repeats.start(self.numbers.len(), links.len());
        self.queue.clear();
        for at in self.chosen.iter() {
            let (Link { source, again, .. }, target) = (links[at], targets[at]);
            let source = usize::from(source);
            if repeats
                .suspects(source, target)
                .any(|other| targets[other] == target && links[other].again == again)
            {
                continue;
            }
            repeats.note(at, source, target);
            let wins = is_won[source] == again;
            if !search.range.contains(&target) {
                self.messages.push(2 * target + u64::from(wins));
            } else if search.settle(table, target - start, wins) {
                self.queue.push(target - start);
            }
        }
        search.next.add_all(&self.queue);
        self.progress.queued += self.queue.len() as u64;
        Ok(())
    }

    /// The range is all the numbers.
    fn go_back_by_list(
        &mut self,
        search: &Retrograde,
        table: &ValueTable,
        predecessors: &Predecessors,
        numbers: &[u64],
    ) {
        // Each is a source, doubled, plus 1 if its move wins.
        self.targets.clear();
        for &number in numbers {
            table.prefetch(number);
            predecessors.prefetch(number);
        }
        for &number in numbers {
            let is_won = table.get(number) == TableEntry::decided(Verdict::Win, search.ply);
            predecessors.for_each(number, |source, again| {
                self.targets.push(2 * source + u64::from(is_won == again))
            });
        }
        let sources = &self.targets[..];
        self.chosen.choose(sources.len(), |_| true);
        self.chosen.narrow(
            |later| table.prefetch(sources[later] / 2),
            |at| table.get(sources[at] / 2).open_moves() > 0,
        );
        let open = self.chosen.iter().map(|at| sources[at]);
        self.queue.clear();
        self.queue
            .extend(open.filter(|it| search.settle(table, it / 2, it % 2 == 1)).map(|it| it / 2));
        search.next.add_all(&self.queue);
        self.progress.queued += self.queue.len() as u64;
    }

    /// Decides the positions whose distance is one more than the ply. The range is all the numbers.
    fn revisit(&mut self, search: &Retrograde, table: &ValueTable, context: Context) -> Result<()> {
        self.find_moves(context)?;
        let mut best = [Verdict::Loss; BATCH];
        for (link, &target) in
            self.expansion.links.iter().zip(&self.targets).filter(|(_, target)| **target != ABSENT)
        {
            let earlier = table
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
                table.set(number, TableEntry::decided(verdict, search.ply + 1));
                self.progress.queued += 1;
            }
        }
        Ok(())
    }
}
