//! Expands a packed level, a batch at a time: some threads put edges together, and then each takes
//! some shards of the next level and enters their edges. No result depends on how many there are.

use super::emit::{EDGE_HEADER, LABEL_BITS, Outbox, RowForm};
use super::outcomes::{Learner, Outcomes};
use super::shard::Shard;
use super::{Packed, Span};
use crate::Result;
use crate::base::budget::Budget;
use crate::base::crew;
use crate::diagram::choices::Choices;
use crate::diagram::collector::Collector;
use crate::diagram::pace::Packing;
use crate::diagram::transition::Transitions;

const SHARDS: usize = 32;
const SPANS: usize = 16;
/// The edges of a batch stay in the cache, and outweigh the start of a thread.
const EDGES_A_BATCH: usize = 1 << 18;
/// Under a small limit, each edge of a batch has this much of it.
const LIMIT_FOR_AN_EDGE: u64 = 1 << 10;
const EDGES_PER_CHECK: usize = 1 << 10;
const ENTRIES_PER_CHECK: usize = 32;
/// How many edges ahead a shard's table is fetched. Its rows are fetched half as far ahead.
const AHEAD: usize = 16;

/// Memory that one expansion leaves to the next, which spares asking the system for it again.
pub(in crate::diagram) struct Spares<M> {
    shards: Vec<Shard<M>>,
    outboxes: Vec<Outbox>,
}

impl<M> Default for Spares<M> {
    fn default() -> Self {
        Self { shards: Vec::new(), outboxes: Vec::new() }
    }
}

impl<M> Spares<M> {
    pub fn bytes(&self) -> usize {
        self.shards.iter().map(Shard::bytes).chain(self.outboxes.iter().map(Outbox::bytes)).sum()
    }

    pub fn keep(&mut self, level: Packed<M>) {
        self.shards = level.shards;
    }
}

pub(in crate::diagram) struct Expansion<'a, 'b, C: Collector> {
    pub rules: &'a mut Transitions<'b>,
    pub choices: &'a Choices<'a>,
    pub collector: &'a mut C,
    pub spares: &'a mut Spares<C::Mark>,
    pub packing: Packing,
    pub budget: &'a Budget,
    /// What the builder holds besides.
    pub other_bytes: usize,
}

/// What entering a batch has done to one shard.
#[derive(Clone, Default)]
struct Entered {
    /// The row of each edge in turn, if the collector wants them in order.
    rows: Vec<u32>,
    old_rows: usize,
    heap_growth: isize,
}

impl<C: Collector> Expansion<'_, '_, C> {
    /// Adds the successors of `from` to the next level, and says how much work their edges were.
    pub fn run(
        &mut self,
        from: &mut Packed<C::Mark>,
        to: &mut Option<Box<Packed<C::Mark>>>,
    ) -> Result<usize> {
        let crew =
            |work: usize| if work < self.packing.for_threads { 1 } else { self.budget.threads() };
        let (rows, readers) = (from.len(), crew(from.len() / 8));
        let census = from.census::<C>(readers);
        let threads = crew(census.work);
        let held = self.other_bytes + from.bytes() + self.spares.bytes() + self.collector.bytes();
        let mut entries = 0;
        let check = &mut |bytes: usize| {
            entries += 1;
            if entries % ENTRIES_PER_CHECK == 0 { self.budget.check(held + bytes) } else { Ok(()) }
        };
        let mut learner = Learner { rules: self.rules, choices: self.choices, check };
        let mut outcomes = Outcomes::new(from, &census, readers, &mut learner)?;
        let to = to.get_or_insert_with(|| {
            let is_large = census.work >= self.packing.for_threads;
            Box::new(self.next_level(from, &outcomes, if is_large { SHARDS } else { 1 }, readers))
        });
        outcomes.spell(&from.alphabet, &mut to.alphabet, self.rules.has_strides());
        for (head, &room) in outcomes.heads.iter().zip(&outcomes.rooms) {
            let last = outcomes.labels(head.open).checked_ilog2();
            last.inspect(|&nth| self.collector.prepare(room, self.choices.labels[nth as usize]));
        }

        let most_edges = EDGES_A_BATCH.min((self.budget.limit() / LIMIT_FOR_AN_EDGE) as usize);
        let work_an_edge = census.work.div_ceil(rows.max(1)).max(1);
        let (mut edges_a_row, mut edges) = (self.choices.labels.len().min(8), 0);
        let mut rest: Span = (0, 0..from.shards[0].marks.len());
        let mut entered = vec![Entered::default(); to.shards.len()];
        loop {
            let spans = if threads == 1 { SPANS / 4 } else { SPANS.max(2 * threads) };
            let length = (most_edges / (SPANS * edges_a_row * work_an_edge)).max(1);
            let spans = Vec::from_iter((0..spans).map_while(|_| from.cut(&mut rest, length)));
            if spans.is_empty() {
                break;
            }
            let mut outboxes = std::mem::take(&mut self.spares.outboxes);
            outboxes.resize_with(outboxes.len().max(spans.len()), Outbox::default);
            let batch = &mut outboxes[..spans.len()];
            batch.iter_mut().zip(spans).for_each(|(outbox, span)| outbox.span = span);
            emit(batch, from, &outcomes, to, threads, !C::IS_SUM);
            let stride = EDGE_HEADER + to.width();
            let shards = to.shards.iter_mut().zip(&mut entered).enumerate();
            let (collector, labels) = (&*self.collector, &self.choices.labels[..]);
            let source = Source { from, outcomes: &outcomes, collector, labels, batch, stride };
            crew::for_each(shards, threads, |(nth, (shard, done))| source.enter(nth, shard, done));
            self.collector.account(entered.iter().map(|it| it.heap_growth).sum());
            if !C::IS_SUM {
                self.replay(batch, from, &outcomes, to, &entered);
            }

            let words = batch.iter().flat_map(|it| &it.bundles).map(|it| it.words.len());
            let new_edges = words.sum::<usize>() / stride;
            edges_a_row = new_edges / batch.iter().map(|it| it.span.1.len()).sum::<usize>() + 1;
            edges += new_edges;
            self.spares.outboxes = outboxes;
            let levels = from.bytes() + to.bytes() + self.spares.bytes() + outcomes.bytes();
            let bytes = self.other_bytes + levels + self.rules.bytes() + self.collector.bytes();
            let checks = new_edges * work_an_edge / EDGES_PER_CHECK;
            (0..=checks).try_for_each(|_| self.budget.check(bytes))?;
        }
        self.collector.account(-(census.heap_bytes as isize));
        if census.heap_bytes > 0 {
            crew::for_each(from.shards.iter_mut(), threads, |shard| shard.marks.clear());
        }
        Ok((edges + rows) * work_an_edge)
    }

    fn next_level(
        &mut self,
        from: &mut Packed<C::Mark>,
        outcomes: &Outcomes,
        count: usize,
        threads: usize,
    ) -> Packed<C::Mark> {
        let (mut shards, expected) = (std::mem::take(&mut self.spares.shards), from.len() / count);
        shards.resize_with(count, Shard::default);
        let mut donors = from.shards.iter_mut();
        let pairs = shards.iter_mut().map(|shard| (shard, donors.next()));
        crew::for_each(pairs, threads, |(shard, donor)| {
            shard.clear(expected);
            shard.take_table(donor, expected);
        });
        let alphabet = outcomes.alphabet(&from.alphabet, self.packing.most_flags);
        Packed { alphabet, slots: from.longest, longest: 0, shards }
    }

    /// Hands the collector a batch's nodes and edges in order.
    fn replay(
        &mut self,
        batch: &[Outbox],
        from: &mut Packed<C::Mark>,
        outcomes: &Outcomes,
        to: &mut Packed<C::Mark>,
        entered: &[Entered],
    ) {
        for (shard, entered) in to.shards.iter_mut().zip(entered) {
            shard.marks[entered.old_rows..].fill_with(|| self.collector.mark());
        }
        let (stride, width) = (EDGE_HEADER + to.width(), from.width());
        let mut done = [0; SHARDS];
        for Outbox { span: (shard, range), bundles, order, .. } in batch {
            let (source, mut read) = (&mut from.shards[*shard], [0; SHARDS]);
            let mut order = order.iter().map(|&shard| usize::from(shard)).peekable();
            for (nth, number) in range.clone().enumerate() {
                let room = outcomes.rooms[source.rows[number * width] as usize];
                self.collector.node(std::mem::take(&mut source.marks[number]), room);
                while let Some(&shard) = order.peek() {
                    let origin = bundles[shard].words[read[shard] + 1];
                    if (origin >> LABEL_BITS) as usize != nth {
                        break;
                    }
                    let label = self.choices.labels[origin as usize % (1 << LABEL_BITS)];
                    let row = entered[shard].rows[done[shard]] as usize;
                    self.collector.edge(label, 0, &mut to.shards[shard].marks[row]);
                    (read[shard], done[shard]) = (read[shard] + stride, done[shard] + 1);
                    order.next();
                }
            }
        }
    }
}

/// Fills the outboxes, and makes the next level's rows long enough for what is in them.
fn emit<M: Send + Sync>(
    batch: &mut [Outbox],
    from: &Packed<M>,
    outcomes: &Outcomes,
    to: &mut Packed<M>,
    threads: usize,
    in_order: bool,
) {
    loop {
        let (flag_words, shards) = (to.alphabet.flag_words, to.shards.len());
        let form = RowForm { flag_words, slots: to.slots, shards };
        crew::for_each(batch.iter_mut(), threads, |it| it.fill(from, outcomes, form, in_order));
        to.longest = batch.iter().map(|outbox| outbox.longest).fold(to.longest, usize::max);
        if to.longest <= to.slots {
            return;
        }
        to.widen(to.longest);
    }
}

impl<M> Packed<M> {
    /// Takes at most `length` rows off `rest`, which goes on into the later shards.
    fn cut(&self, rest: &mut Span, length: usize) -> Option<Span> {
        while rest.1.is_empty() {
            *rest = (rest.0 + 1, 0..self.shards.get(rest.0 + 1)?.marks.len());
        }
        let start = rest.1.start;
        rest.1.start = rest.1.end.min(start + length);
        Some((rest.0, start..rest.1.start))
    }
}

/// The edges of a batch, and where they come from.
struct Source<'a, C: Collector> {
    from: &'a Packed<C::Mark>,
    outcomes: &'a Outcomes,
    collector: &'a C,
    labels: &'a [u32],
    batch: &'a [Outbox],
    stride: usize,
}

impl<C: Collector> Source<'_, C> {
    fn enter(&self, nth: usize, shard: &mut Shard<C::Mark>, entered: &mut Entered) {
        let (stride, width) = (self.stride, self.stride - EDGE_HEADER);
        let is_pool = self.outcomes.rooms[0].is_some();
        let (mut rows, mut heap_growth) = (std::mem::take(&mut entered.rows), 0);
        rows.clear();
        let old_rows = shard.marks.len();
        for Outbox { span, bundles, .. } in self.batch {
            let (bundle, source) = (&bundles[nth], &self.from.shards[span.0]);
            shard.reserve(bundle.words.len() / stride, width);
            let hashes = bundle.words.iter().step_by(stride);
            hashes.take(AHEAD).for_each(|&hash| shard.prefetch_place(hash));
            for (at, edge) in bundle.words.chunks_exact(stride).enumerate() {
                bundle.words.get((at + AHEAD) * stride).inspect(|&&it| shard.prefetch_place(it));
                if let Some(&[hash, origin, ..]) = bundle.words.get((at + AHEAD / 2) * stride..) {
                    shard.prefetch_row(hash, width);
                    source.prefetch_mark(span.1.start + (origin >> LABEL_BITS) as usize);
                }
                let row = shard.insert(edge[0], &edge[EDGE_HEADER..]);
                if !C::IS_SUM {
                    rows.push(row as u32);
                    continue;
                }
                let number = span.1.start + (edge[1] >> LABEL_BITS) as usize;
                let head = || source.rows[number * self.from.width()] as usize;
                let room = if is_pool { self.outcomes.rooms[head()] } else { None };
                let label = self.labels[edge[1] as usize % (1 << LABEL_BITS)];
                let shift = bundle.shifts.get(at).copied().unwrap_or(0);
                let (paths, sum) = (&source.marks[number], &mut shard.marks[row]);
                heap_growth += self.collector.add(paths, (room, label, shift), sum);
            }
        }
        *entered = Entered { rows, old_rows, heap_growth };
    }
}
