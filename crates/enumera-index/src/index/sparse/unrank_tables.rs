//! Writes the tables of a [`SparseUnranker`]: a list of hops for each node at which a search can start,
//! and a guide to each list. Where the fastest tables would be too large, it tries smaller ones.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::first_hops::FirstHops;
use super::hop::{Hop, HopAction};
use super::scripts::{NodeNumber, ScriptStep, Scripts};
use super::unranker::SparseUnranker;
use super::{MOST_BYTES, SpotSet};
use crate::Result;
use crate::index::guide::GuideEntry;
use crate::index::pages::on_large_pages;
use crate::index::source::{Source, TOO_LARGE, Unsupported, require};
use crate::index::subsets::{Masks, Subsets};

/// How long a shared tail of a list may be to be copied, and how many buckets a likely hop gets,
/// from the fastest tables to the smallest.
const TRADES: [(usize, u64); 3] = [(usize::MAX, 2), (16, 1), (0, 0)];
/// A hop is likely if it has this share of its entry's indices.
const LIKELY: u64 = 256;

struct HopWriter<'a, M> {
    source: Source<'a>,
    scripts: &'a Scripts<'a>,
    counts: Vec<u64>,
    actions: IndexSet<HopAction<M>, FxBuildHasher>,
    /// Until the guide is written, an exit is a node's number.
    hops: Vec<Hop>,
    lists: Vec<Range<u32>>,
    is_entry: Vec<bool>,
}

impl<M: SpotSet> SparseUnranker<M> {
    pub fn new(source: Source) -> Result<Self, Unsupported> {
        let scripts = &Scripts::new::<M>(source.tables)?;
        let mut writer = HopWriter::<M>::new(source, scripts);
        let (guide, entries) = TRADES
            .into_iter()
            .find_map(|(copied, buckets)| {
                writer.lists(copied).ok().and_then(|()| writer.guide(buckets))
            })
            .ok_or(TOO_LARGE)?;
        let (root, actions) = (scripts.root(), Vec::from_iter(writer.actions.iter().copied()));
        let start = (root, writer.counts[root], M::narrow(writer.asked_from(root)));
        let first_hops = FirstHops::new(start, |node| writer.hops_of(node), &actions, &entries);
        writer.hops.iter_mut().for_each(|hop| hop.exit = entries[hop.exit.0 as usize]);
        let most = writer.actions.iter().map(|action| action.pieces.into()).max().unwrap_or(0);
        let (narrow, wide) = if M::BITS == 64 { (most, 0) } else { (0, most) };
        Ok(Self {
            width: source.words.len(),
            first_hops,
            guide: on_large_pages(guide),
            hops: on_large_pages(writer.hops),
            actions,
            masks: Masks::new(narrow),
            subsets: Subsets::new([(128, wide)].into_iter()),
            cpu: source.tables.cpu,
        })
    }
}

impl<'a, M: SpotSet> HopWriter<'a, M> {
    fn new(source: Source<'a>, scripts: &'a Scripts) -> Self {
        let mut counts = Vec::<u64>::new();
        for number in 0..scripts.len() {
            let node = scripts.node(number);
            counts.push(node.edges().next_back().map_or(1, |edge| {
                node.body[edge] + source.tables.ways(node, edge) * counts[scripts.child(node, edge)]
            }));
        }
        let (actions, hops, lists, is_entry) = Default::default();
        Self { source, scripts, counts, actions, hops, lists, is_entry }
    }

    /// A site is asked for before any pool, so it may be taken as soon as that is certain.
    fn asked_from(&self, node: NodeNumber) -> u128 {
        if self.scripts.is_settled[node] { self.scripts.script(node).asked } else { 0 }
    }

    /// A node's list is that of its zero edge and then its other edges, so a chain shares one.
    /// Only settled nodes are hopped over.
    fn lists(&mut self, most_copied: usize) -> Result<(), Unsupported> {
        let scripts = self.scripts;
        self.hops.clear();
        (self.lists, self.is_entry) = (vec![0..0; scripts.len()], vec![false; scripts.len()]);
        self.is_entry[scripts.root()] = true;
        let mut chain = Vec::new();
        for top in (0..scripts.len()).rev() {
            if !self.is_entry[top] || !self.lists[top].is_empty() || scripts.node(top).is_blank {
                continue;
            }
            chain.push(top);
            while self.scripts.is_settled[top]
                && let Some(next) = scripts.after_nothing(chain[chain.len() - 1])
                && !scripts.node(next).is_blank
                && self.lists[next].len() <= most_copied
            {
                chain.push(next);
            }
            let first = self.hops.len() as u32;
            while let Some(number) = chain.pop() {
                let (node, is_lowest) = (scripts.node(number), self.hops.len() as u32 == first);
                for edge in node.edges().filter(|&edge| is_lowest || node.label(edge) > 0) {
                    self.add_hop(number, edge)?;
                }
                if self.lists[number].is_empty() {
                    self.lists[number] = first..self.hops.len() as u32;
                }
            }
            require(size_of_val(&self.hops[..]) <= MOST_BYTES * 3 / 4, TOO_LARGE)?;
        }
        Ok(())
    }

    fn add_hop(&mut self, number: NodeNumber, edge: usize) -> Result<(), Unsupported> {
        let (scripts, Source { tables, encoding, words, .. }) = (self.scripts, self.source);
        let node = scripts.node(number);
        let label = node.label(edge);
        let child = scripts.child(node, edge);
        let ways = tables.ways(node, edge);
        let mut action = HopAction { ways, reciprocal: u64::MAX / ways, ..HopAction::default() };
        let mut takes = if self.scripts.is_settled[number] { 0 } else { self.asked_from(child) };
        match scripts.script(number).step {
            ScriptStep::Ask(question) => {
                takes |= scripts.taken_by(question, label);
                let assignment = question.assignment(label);
                if let Some((word, bits)) =
                    assignment.and_then(|(site, v)| words.spelling(encoding, site, v))
                {
                    (action.word, action.bits) = (word as u8, M::narrow(bits));
                }
            }
            ScriptStep::Pool { value, sites } if label > 0 => {
                let (word, first_site) = self.source.pool_word(value, sites).ok_or(TOO_LARGE)?;
                (action.pool, action.pieces) = (M::narrow(sites), label as u8);
                (action.word, action.first_site) = (word as u8, first_site as u8);
            }
            ScriptStep::Pool { .. } | ScriptStep::End => {}
        }
        let action =
            self.actions.insert_full(HopAction { takes: M::narrow(takes), ..action }).0 as u32;
        self.hops.push(Hop { offset: node.body[edge], exit: GuideEntry(child as u32), action });
        self.is_entry[child] = true;
        Ok(())
    }

    fn hops_of(&self, node: NodeNumber) -> &[Hop] {
        &self.hops[self.lists[node].start as usize..self.lists[node].end as usize]
    }

    /// The guide, and each node's entry. `None` if it is too large.
    fn guide(&self, buckets_per_hop: u64) -> Option<(Vec<u32>, Vec<GuideEntry>)> {
        let (mut guide, mut entries) = (vec![0], vec![GuideEntry::default(); self.scripts.len()]);
        for (node, list) in self.lists.iter().enumerate() {
            if !self.is_entry[node] || list.is_empty() {
                continue;
            }
            let hops = self.hops_of(node);
            let count = self.counts[node];
            let is_likely = |two: &&[Hop]| two[1].offset - two[0].offset >= count / LIKELY;
            let likely = hops.windows(2).filter(is_likely).count() as u64;
            let buckets = (buckets_per_hop * likely).max(2);
            let shift = GuideEntry::shift_for(count, buckets);
            let shift = shift.saturating_sub(u32::from(buckets_per_hop > 1 && likely > 0));
            entries[node] = GuideEntry::new(guide.len(), shift);
            let mut hop = 0;
            for bucket in 0..=(count - 1) >> shift {
                hop += hops[hop + 1..]
                    .iter()
                    .take_while(|next| next.offset >> shift <= bucket)
                    .count();
                guide.push(list.start + hop as u32);
            }
            if size_of_val(&guide[..]) + size_of_val(&self.hops[..]) > MOST_BYTES {
                return None;
            }
        }
        Some((guide, entries))
    }
}
