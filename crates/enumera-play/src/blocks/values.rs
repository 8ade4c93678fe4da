//! Works back from the finished games. A block looks again at its targets whenever one has news.
//!
//! With distances, all the blocks of a ply see the same values. Without, each sees the latest, and
//! the deepest go first. Far fewer sweeps are then needed, and where play only goes one way, one.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::endings::Totals;
use super::graph::{Between, Edge, Graph};
use super::lanes::{count, has_any, subtract};
use super::recent::RecentLosses;
use super::states::{LOST, OPEN, TO_LOST, TO_WON, select};
use super::transfer::Sources;
use crate::Result;
use crate::base::budget::Budget;
use crate::base::cpu::prefetch;
use crate::zeroed::Zeroed;

pub struct Valuation {
    pub graph: Graph,
    pub totals: Totals,
    has_distances: bool,
    /// For each class, where the classes with an edge to it start in `predecessors`.
    starts: Vec<usize>,
    predecessors: Vec<u32>,
    news: Vec<News>,
    recent: RecentLosses,
    /// Counts the times that decisions were entered.
    clock: u32,
    /// The words of a plane of distances.
    words: u64,
    /// The classes for the next sweep.
    due: Vec<u32>,
    /// The latest layer among those.
    deepest_due: Option<u32>,
    decided: u64,
}

/// The times at which a class last got wins and losses, and last looked at its targets.
#[derive(Clone, Copy)]
struct News {
    won: u32,
    lost: u32,
    /// The time of the losses before those.
    lost_before: u32,
    looked: u32,
    is_due: bool,
}

struct Decision {
    class: u32,
    wins: Vec<u64>,
    losses: Vec<u64>,
}

impl Valuation {
    /// The graph's positions are all found.
    pub fn new(
        mut graph: Graph,
        has_distances: bool,
        budget: &Budget,
        between: Between,
    ) -> Result<Self> {
        let totals = graph.count_moves(budget, between)?;
        graph.value_endings(budget, between)?;
        (graph.ply, graph.is_going_back) = (0, true);
        let (mut words, mut starts) = (0, vec![0; graph.classes.len() + 1]);
        for class in graph.classes.iter_mut().filter(|class| class.layer.is_some()) {
            class.first_word = words;
            words += u64::from(class.words);
        }
        let targets =
            |class: u32| graph.class(class).edges().iter().map(|edge| edge.class as usize);
        let due =
            Vec::from_iter((0..graph.classes.len() as u32).filter(|&it| targets(it).len() > 0));
        due.iter().flat_map(|&class| targets(class)).for_each(|target| starts[target] += 1);
        (1..starts.len()).for_each(|class| starts[class] += starts[class - 1]);
        let mut predecessors = vec![0; starts[starts.len() - 1]];
        let mut news = vec![
            News { won: 1, lost: 1, lost_before: 1, looked: 0, is_due: false };
            graph.classes.len()
        ];
        for &class in &due {
            news[class as usize].is_due = true;
            for target in targets(class) {
                starts[target] -= 1;
                predecessors[starts[target]] = class;
            }
        }
        Ok(Self {
            recent: RecentLosses::new(&graph),
            graph,
            totals,
            has_distances,
            starts,
            predecessors,
            news,
            clock: 1,
            words,
            due,
            deepest_due: None,
            decided: 0,
        })
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.starts[..])
            + size_of_val(&self.predecessors[..])
            + size_of_val(&self.news[..])
            + self.recent.bytes()
    }

    pub fn run(&mut self, budget: &Budget, between: Between) -> Result<()> {
        while !self.due.is_empty() {
            let (mut classes, mut done) = (std::mem::take(&mut self.due), 0);
            self.deepest_due = None;
            classes.sort_unstable_by_key(|&class| (Reverse(self.graph.class(class).layer), class));
            budget.set_ply(self.graph.ply, true);
            let (mut decisions, mut held) = (Vec::new(), self.bytes());
            for round in self.graph.rounds(&classes, !self.has_distances) {
                self.graph.load(round, true, held, budget)?;
                let look = |sources: &mut Sources, &class: &u32| self.look(class, sources);
                let own: Vec<_> =
                    round.par_iter().map_init(Sources::default, look).flatten().collect();
                for &class in round {
                    let news = &mut self.news[class as usize];
                    (news.looked, news.is_due) = (self.clock, false);
                }
                if self.has_distances {
                    held += own
                        .iter()
                        .map(|it| 16 * it.wins.len() + size_of::<Decision>())
                        .sum::<usize>();
                    decisions.extend(own);
                } else {
                    self.enter(&own);
                }
                done += round.len();
                if self.graph.goes_by_layers() {
                    let next = classes.get(done).and_then(|&it| self.graph.class(it).layer);
                    self.graph.settled_from =
                        Some(next.max(self.deepest_due).map_or(0, |it| it + 1));
                }
                budget.set_steps(
                    self.decided as usize,
                    self.totals.unfinished.max(self.decided) as usize,
                );
                between(&self.graph, budget.check(self.graph.bytes() + held))?;
            }
            if !decisions.is_empty() {
                self.make_room_for(self.graph.ply + 1, budget)?;
                self.enter(&decisions);
            }
            self.graph.ply += 1;
        }
        Ok(())
    }

    /// Takes it that the classes of this layer and the later ones have seen all that their targets have.
    pub(super) fn settle_from(&mut self, layer: u32) {
        self.graph.settled_from = self.graph.goes_by_layers().then_some(layer);
        self.due.retain(|&class| {
            let is_due = self.graph.class(class).layer < Some(layer);
            if !is_due {
                let news = &mut self.news[class as usize];
                (news.looked, news.is_due) = (self.clock, false);
            }
            is_due
        });
    }

    /// Adds the planes that a distance needs.
    pub(super) fn make_room_for(&mut self, distance: u32, budget: &Budget) -> Result<()> {
        while distance.unbounded_shr(self.graph.distances.len() as u32) > 0 {
            self.graph.other_bytes += 8 * self.words as usize;
            if !budget.has_room(self.graph.bytes() + self.bytes()) {
                budget.check(self.graph.bytes() + self.bytes())?;
            }
            self.graph.distances.push(Zeroed::new(self.words)?);
        }
        Ok(())
    }

    /// What the news of its targets decides in a class.
    fn look(&self, class: u32, sources: &mut Sources) -> Option<Decision> {
        let (graph, own) = (&self.graph, self.graph.class(class));
        // A move is good if the player who is then to move has lost, unless that is the same player.
        let has_news = |edge: &Edge, is_good: bool| {
            let news = self.news[edge.class as usize];
            (if is_good == edge.again { news.won } else { news.lost })
                > self.news[class as usize].looked
        };
        let mut open = graph.lanes_in(graph.first_slot(class), OPEN);
        subtract(&mut open, own.exceptions.as_deref().unwrap_or_default());
        if !has_any(&open) {
            return None;
        }
        let wins =
            self.wins(class, own.edges().iter().filter(|it| has_news(it, true)), &open, sources);
        let (mut losses, mut holding) = (open, vec![0; wins.len()]);
        subtract(&mut losses, &wins);
        let has_bad_news = own.edges().iter().any(|edge| has_news(edge, false));
        if !has_bad_news {
            losses.clear();
        }
        // Most lanes hold by one of the first edges, so the later ones have few to look at.
        let not_bad = |edge: &Edge| graph.target(edge)[usize::from(edge.again)];
        let mut later = own.edges().iter().skip(1);
        for edges in own.edges().chunk_by(|a, b| a.mask == b.mask).filter(|_| has_bad_news) {
            let mut is_any_left = sources.choose(&losses, own.mask(&edges[0]));
            for edge in edges {
                let next = later.next();
                if is_any_left {
                    next.inspect(|next| sources.prefetch(not_bad(next)));
                    edge.transfer.pull::<false, 1>(
                        sources,
                        [not_bad(edge)],
                        |[it]| it,
                        &mut holding,
                    );
                    is_any_left = sources.remove(&holding);
                }
            }
            subtract(&mut losses, &holding);
        }
        (has_any(&wins) || has_any(&losses)).then_some(Decision { class, wins, losses })
    }

    /// Those of the `open` lanes of a class from which one of these edges leads to a good position.
    fn wins<'a>(
        &self,
        class: u32,
        edges: impl Iterator<Item = &'a Edge>,
        open: &[u64],
        sources: &mut Sources,
    ) -> Vec<u64> {
        let (graph, looked) = (&self.graph, self.news[class as usize].looked);
        let (mut wins, mut chosen, mut edges) = (vec![0; open.len()], None, edges.peekable());
        while let Some(edge) = edges.next() {
            if chosen.replace(edge.mask) != Some(edge.mask) {
                sources.choose(open, graph.class(class).mask(edge));
            }
            let recent = |edge: &Edge| {
                let is_all = !edge.again && self.news[edge.class as usize].lost_before <= looked;
                is_all.then(|| self.recent.words(edge)).filter(|it| sources.are_more_than(it.0))
            };
            if let Some(next) = edges.peek() {
                let planes = graph.target(next);
                match recent(next) {
                    Some((_, words)) => {
                        words.for_each(|it| planes.iter().for_each(|plane| prefetch(&plane[it])))
                    }
                    None => planes.iter().for_each(|plane| sources.prefetch(plane)),
                }
            }
            let mut planes = graph.target(edge);
            if edge.again {
                planes.reverse();
            }
            let good = |words| select(words, LOST);
            match recent(edge) {
                Some((_, words)) => {
                    let pick = |word: usize| {
                        good([planes[0][word].load(Relaxed), planes[1][word].load(Relaxed)])
                    };
                    edge.transfer.pull_from(words, sources, pick, &mut wins);
                }
                None => _ = edge.transfer.pull::<false, 2>(sources, planes, good, &mut wins),
            }
        }
        wins
    }

    fn enter(&mut self, decisions: &[Decision]) {
        let (graph, distance) = (&self.graph, self.graph.ply + 1);
        let enter = |Decision { class, wins, losses }: &Decision| {
            for (lanes, change) in [(wins, TO_WON), (losses, TO_LOST)] {
                graph.set(*class, lanes, change);
                for (_, plane) in
                    graph.distances.iter().enumerate().filter(|it| distance >> it.0 & 1 == 1)
                {
                    let words = &plane.items()[graph.class(*class).first_word as usize..];
                    for (word, &own) in words.iter().zip(lanes).filter(|it| *it.1 != 0) {
                        word.store(word.load(Relaxed) | own, Relaxed);
                    }
                }
            }
            let counts = [count(wins), count(losses)];
            if counts[1] > 0 {
                self.recent.note(graph, *class, losses, counts[1]);
            }
            counts
        };
        let counts: Vec<_> = decisions.par_iter().map(enter).collect();
        self.clock += 1;
        for (decision, [wins, losses]) in decisions.iter().zip(counts) {
            let (class, clock) = (decision.class as usize, self.clock);
            let news = &mut self.news[class];
            if wins > 0 {
                news.won = clock;
            }
            if losses > 0 {
                (news.lost_before, news.lost) = (news.lost, clock);
            }
            self.decided += wins + losses;
            self.graph.classes[class].decided_at = clock;
            for &source in &self.predecessors[self.starts[class]..self.starts[class + 1]] {
                if !std::mem::replace(&mut self.news[source as usize].is_due, true) {
                    self.due.push(source);
                    self.deepest_due = self.deepest_due.max(self.graph.class(source).layer);
                }
            }
        }
    }
}
