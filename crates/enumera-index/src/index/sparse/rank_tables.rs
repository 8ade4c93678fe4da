//! Writes the tables of a rank by `stretches`.
//!
//! The nodes that follow one another by empty steps are a *chain*. For each chain and step there is a
//! *jump* to the edges of the node that is reached there, so a piece finds its edge in two lookups.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::codes::CodeReader;
use super::prefix::BranchStart;
use super::scripts::{NodeNumber, ScriptNumber, ScriptStep, Scripts};
use super::stretches::{EXIT, EdgeEffect, NO_STOP, StretchEdge, StretchTables};
use super::{MOST_BYTES, SpotSet};
use crate::Result;
use crate::index::pages::on_large_pages;
use crate::index::source::{Source, TOO_LARGE, Unsupported, require};
use crate::index::subsets::Subsets;
use crate::plan::Question;

/// More than any label, even of a step that has got too many pieces.
const LABELS: usize = 512;
const UNSET: u32 = u32::MAX;

struct StretchWriter<'a, M> {
    scripts: &'a Scripts<'a>,
    reader: &'a CodeReader,
    codes_of_sites: Vec<Vec<(usize, u8)>>,
    /// For each node, where its zero edges are among the jumps, and whether they reach the end.
    chains: Vec<u32>,
    ends: Vec<bool>,
    edges: Vec<StretchEdge>,
    last_base: usize,
    effects: IndexSet<EdgeEffect<M>, FxBuildHasher>,
    stretches: FxHashMap<ScriptNumber, u32>,
    stops: Vec<u16>,
}

/// A script is cut into stretches from its end, so that a step has one place in every stretch that
/// has it.
fn place(length: usize) -> usize {
    EXIT - 1 - (length - 1) % EXIT
}

pub(super) fn write_stretches<M: SpotSet>(
    source: Source,
    scripts: &Scripts,
    reader: &CodeReader,
    starts: &[BranchStart],
) -> Result<StretchTables<M>, Unsupported> {
    let mut writer = StretchWriter::<M>::new(scripts, reader);
    let mut jumps = writer.lay_chains()?;
    let mut bases = Vec::with_capacity(scripts.len());
    for node in 0..scripts.len() {
        bases.push(writer.add_node(node));
        require(writer.bytes() + size_of_val(&jumps[..]) <= MOST_BYTES, TOO_LARGE)?;
    }
    let mut exits = FxHashMap::default();
    for jump in &mut jumps {
        *jump = match *jump as usize {
            dead if dead == UNSET as usize => 0,
            node if node < scripts.len() => bases[node],
            exit => *exits.entry(exit).or_insert_with(|| writer.add_exit(exit - scripts.len())),
        };
    }
    let starts = starts.iter().map(|start| {
        let effect = writer.arriving(start.node, true);
        (writer.edge(start.offset, start.node, 0, effect), M::narrow(start.taken))
    });
    let starts = std::iter::once(Default::default()).chain(starts).collect();
    require(writer.bytes() <= MOST_BYTES && writer.effects.len() < 1 << 24, TOO_LARGE)?;
    let StretchWriter { mut edges, effects, stops, codes_of_sites, .. } = writer;
    edges.resize(edges.len() + LABELS, StretchEdge::default());
    let bit = |meaning: &Option<(u8, u8)>| meaning.map_or(0, |own| scripts.bit(own.0.into()));
    let most = effects.iter().map(|effect| effect.pieces.into()).max().unwrap_or(0);
    Ok(StretchTables {
        images: images(source, reader, &codes_of_sites),
        spots: reader.meanings.iter().map(|meaning| M::narrow(bit(meaning))).collect(),
        starts,
        stops,
        jumps: on_large_pages(jumps),
        edges: on_large_pages(edges),
        effects: effects.into_iter().collect(),
        subsets: Subsets::new([(M::BITS as usize, most)].into_iter()),
    })
}

/// What each member makes of each code. One that no position has stays as it is, and is refused.
fn images(source: Source, reader: &CodeReader, codes_of_sites: &[Vec<(usize, u8)>]) -> Vec<u16> {
    let Some(action) = source.canonical.map(|own| &own.action) else {
        return (0..reader.meanings.len() as u16).collect();
    };
    let image = |member: u32, (site, value): (u8, u8)| {
        let value = action.renamed(member, site.into(), value.into());
        let codes = &codes_of_sites[action.target(member, site.into())];
        codes.iter().find(|own| u32::from(own.1) == value).map(|own| own.0)
    };
    let rows = (0..action.order() as u32).flat_map(|member| {
        let meanings = reader.meanings.iter().enumerate();
        meanings
            .map(move |(code, own)| own.and_then(|own| image(member, own)).unwrap_or(code) as u16)
    });
    rows.collect()
}

impl<'a, M: SpotSet> StretchWriter<'a, M> {
    fn new(scripts: &'a Scripts, reader: &'a CodeReader) -> Self {
        let mut codes_of_sites = vec![Vec::new(); scripts.tables.sites];
        for (code, meaning) in reader.meanings.iter().enumerate() {
            if let Some((site, value)) = *meaning {
                codes_of_sites[site as usize].push((code, value));
            }
        }
        let ends = |node| scripts.node(node).edges().next().is_none();
        let mut ends: Vec<_> = (0..scripts.len()).map(ends).collect();
        for node in 0..scripts.len() {
            ends[node] |= scripts.after_nothing(node).is_some_and(|child| ends[child]);
        }
        Self {
            scripts,
            reader,
            codes_of_sites,
            chains: vec![UNSET; scripts.len()],
            ends,
            edges: Vec::new(),
            last_base: 0,
            effects: IndexSet::from_iter([EdgeEffect::default()]),
            stretches: FxHashMap::default(),
            // No stretch starts at 0, which is for edges that stay.
            stops: vec![0],
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.edges[..])
            + size_of_val(&self.stops[..])
            + self.effects.len() * size_of::<EdgeEffect<M>>()
    }

    /// Lists the nodes that zero edges pass, to the end of the stretch. A node that lies on a parent's
    /// chain shares it. The first node of the next stretch is written with the number of nodes added.
    fn lay_chains(&mut self) -> Result<Vec<u32>, Unsupported> {
        let scripts = self.scripts;
        let mut jumps = vec![UNSET; EXIT + 1];
        for top in (0..scripts.len()).rev() {
            let length = scripts.script(top).length;
            if length == 0 {
                self.chains[top] = 0;
            }
            if self.chains[top] != UNSET {
                continue;
            }
            let (chain, mut at) = ((jumps.len() - place(length)) as u32, Some(top));
            for _ in place(length)..EXIT {
                jumps.push(at.map_or(UNSET, |node| node as u32));
                if let Some(node) = at {
                    self.chains[node] = self.chains[node].min(chain);
                }
                at = at.and_then(|node| scripts.after_nothing(node));
            }
            let next_stretch = at.filter(|_| length > EXIT);
            jumps.push(next_stretch.map_or(UNSET, |node| (node + scripts.len()) as u32));
            require(size_of_val(&jumps[..]) <= MOST_BYTES, TOO_LARGE)?;
        }
        Ok(jumps)
    }

    /// Writes the edges other than for 0, and gives the place that their labels count from.
    fn add_node(&mut self, number: NodeNumber) -> u32 {
        let scripts = self.scripts;
        let (node, script) = (scripts.node(number), scripts.script(number));
        let mut base = None;
        for edge in node.edges().filter(|&edge| node.label(edge) > 0) {
            let (label, child) = (node.label(edge), scripts.child(node, edge));
            let is_last = script.length > 1 && place(script.length) == EXIT - 1;
            let leaves = is_last || scripts.script_number(child) != script.rest;
            let mut effect = self.arriving(child, leaves);
            if leaves && !is_last {
                effect.opens = self.asked_in_stretch(script.rest);
            }
            match script.step {
                ScriptStep::Ask(question) => {
                    effect.pieces = u8::from(scripts.taken_by(question, label) != 0);
                }
                ScriptStep::Pool { sites, .. } => {
                    effect.pool = M::narrow(sites);
                    (effect.pieces, effect.ways) = (label as u8, scripts.tables.ways(node, edge));
                }
                ScriptStep::End => {}
            }
            let base = *base.get_or_insert_with(|| self.new_base(label as usize));
            let edge = self.edge(node.body[edge], child, label, effect);
            self.put(base + label as usize, edge);
        }
        base.unwrap_or(0) as u32
    }

    /// A node with one edge, labelled 1, from the end of a stretch into the next.
    fn add_exit(&mut self, node: NodeNumber) -> u32 {
        let (effect, base) = (self.arriving(node, true), self.new_base(1));
        let edge = self.edge(0, node, 1, effect);
        self.put(base + 1, edge);
        base as u32
    }

    /// An edge holds its label, and since no two nodes share a base, that tells whose it is.
    fn new_base(&mut self, first_label: usize) -> usize {
        self.last_base = self.edges.len().saturating_sub(first_label).max(self.last_base + 1);
        self.last_base
    }

    fn put(&mut self, at: usize, edge: StretchEdge) {
        self.edges.resize(at, StretchEdge::default());
        self.edges.push(edge);
    }

    fn edge(
        &mut self,
        offset: u64,
        child: NodeNumber,
        label: u32,
        effect: EdgeEffect<M>,
    ) -> StretchEdge {
        let effect = self.effects.insert_full(effect).0 as u32;
        StretchEdge { offset, chain: self.chains[child], effect_and_label: effect << 8 | label }
    }

    /// The effect of an edge to `node` that places nothing.
    fn arriving(&mut self, node: NodeNumber, starts_stretch: bool) -> EdgeEffect<M> {
        let effect = EdgeEffect { ways: 1, ends: self.ends[node], ..EdgeEffect::default() };
        if !starts_stretch {
            return effect;
        }
        let script = self.scripts.script_number(node);
        let has_exit = self.scripts.all[script].length > EXIT;
        EdgeEffect {
            stretch: self.stretch(script),
            closes: self.asked_in_stretch(script),
            has_exit,
            ..effect
        }
    }

    /// The scripts that start with each step of a stretch.
    fn steps(&self, first: ScriptNumber) -> impl Iterator<Item = ScriptNumber> + use<'a, M> {
        let scripts = &self.scripts.all;
        let length = scripts[first].length;
        let steps = if length == 0 { 0 } else { EXIT - place(length) };
        std::iter::successors(Some(first), |&script| Some(scripts[script].rest)).take(steps)
    }

    fn asked_in_stretch(&self, first: ScriptNumber) -> M {
        let scripts = &self.scripts.all;
        let after = self.steps(first).last().map_or(0, |last| scripts[last].rest);
        M::narrow(scripts[first].asked & !scripts[after].asked)
    }

    /// Writes, for each code, the first step of a stretch that takes it, and its label there.
    fn stretch(&mut self, first: ScriptNumber) -> u32 {
        if let Some(&stretch) = self.stretches.get(&first) {
            return stretch;
        }
        let stretch = self.stops.len();
        self.stops.resize(stretch + self.reader.meanings.len(), NO_STOP);
        for script in self.steps(first).map(|script| self.scripts.all[script]) {
            let sites = match script.step {
                ScriptStep::Ask(Question::Value(site)) => site..site + 1,
                _ => 0..self.scripts.tables.spots,
            };
            for (site, &(code, value)) in
                sites.flat_map(|site| self.codes_of_sites[site].iter().map(move |own| (site, own)))
            {
                let label = match script.step {
                    ScriptStep::Ask(Question::Value(_)) => value,
                    ScriptStep::Ask(Question::Place { value: own, first, end })
                        if own == u32::from(value) && (first..end).contains(&site) =>
                    {
                        (site - first + 1) as u8
                    }
                    ScriptStep::Pool { value: own, sites } if own == u32::from(value) => {
                        (sites >> site & 1) as u8
                    }
                    _ => 0,
                };
                let stop = &mut self.stops[stretch + code];
                if label > 0 && *stop == NO_STOP {
                    // A piece on a spot also counts 1.
                    let extra = label - u8::from(site < self.scripts.tables.spots);
                    *stop = u16::from_be_bytes([place(script.length) as u8, extra]);
                }
            }
        }
        self.stretches.insert(first, stretch as u32);
        stretch as u32
    }
}
