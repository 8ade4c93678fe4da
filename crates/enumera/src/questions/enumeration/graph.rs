//! A layered graph whose paths are the positions that keep to the linear rules.
//!
//! Each layer chooses one site, and a node is the partial sums of the rules that are still open.
//! Every path can be completed, and the paths from a node are counted in both directions. So any
//! range of them can be walked, from the middle outwards.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use num_traits::One;
use rustc_hash::FxBuildHasher;

use super::Allowance;
use super::dealing::{Dealing, is_one, ways};
use super::sites::{Bound, Site, contribution};
use crate::BigUint;

/// Walks are recursive, with a frame for each site.
const MOST_SITES: usize = 1500;
/// The partial sum of a rule that holds however the path goes on.
const SETTLED: i128 = i128::MIN;

pub struct Graph {
    /// Those with a choice left, one for each layer.
    pub sites: Vec<Site>,
    /// Each other site's column, and its one value.
    pub fixed: Vec<(usize, i64)>,
    pub fixed_weight: BigUint,
    /// By direction, level and node. A layer lies between two levels.
    nodes: [Vec<Vec<Node>>; 2],
    factors: IndexMap<(i64, i64), BigUint, FxBuildHasher>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Default)]
struct Node {
    edges: Vec<Edge>,
    /// To the end of the graph. It saturates.
    paths: u64,
    /// Whether its one path leaves every site blank, and weighs 1. A few pieces on a large board
    /// would otherwise cost a step for each cell.
    is_blank: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    /// The number of a value of the site.
    choice: u32,
    /// The number of its factor of the weight, unless that is 1.
    factor: Option<u32>,
}

/// Is told of the choices along some paths, which are numbered from 0 in the order of the walk. It
/// may not hear of those that leave a site blank.
pub trait Visitor {
    /// These paths all make this choice.
    fn enter(&mut self, site: usize, choice: usize, paths: Range<u64>);
    fn leave(&mut self, site: usize, choice: usize);
    fn arrive(&mut self, path: u64, weight: &BigUint);
}

/// What a layer does to one bound.
struct Update {
    slot: usize,
    /// By choice.
    gains: Vec<i128>,
    /// The sums after it from which the bound can still be met, and those from which it must be.
    possible: (i128, i128),
    certain: (i128, i128),
    is_last: bool,
}

impl Node {
    const END: Self = Self { edges: Vec::new(), paths: 1, is_blank: true };

    fn settle(&mut self, site: &Site, next: &[Node]) {
        self.edges.retain(|edge| next[edge.to as usize].paths > 0);
        let paths = self.edges.iter().map(|edge| next[edge.to as usize].paths);
        self.paths = paths.fold(0, u64::saturating_add);
        self.is_blank = matches!(self.edges[..], [Edge { to, choice, factor: None }]
            if site.values[choice as usize] == 0 && next[to as usize].is_blank);
    }
}

impl Graph {
    /// With `dealing`, the first bounds are its totals. `None` if the allowance runs out.
    pub fn new(
        sites: Vec<Site>,
        bounds: &[Bound],
        dealing: Option<(&Dealing, usize)>,
        allowance: &mut Allowance,
    ) -> Option<Self> {
        // Sites with no choice come first, where there is one node and no layer is needed.
        let mut order = Vec::from_iter(0..sites.len());
        order.sort_by_key(|&site| sites[site].values.len().min(2));
        let totals = dealing.map_or(0, |dealing| dealing.1);
        let (updates, slots, width) = updates(&sites, &order, bounds, totals);
        let (fixed, factors) = Default::default();
        let mut graph = Graph {
            sites: Vec::new(),
            fixed,
            fixed_weight: BigUint::one(),
            nodes: Default::default(),
            factors,
        };
        let mut states = IndexSet::<Box<[i128]>, FxBuildHasher>::default();
        if bounds
            .iter()
            .all(|bound| !bound.sites.is_empty() || (bound.low..=bound.high).contains(&0))
        {
            states.insert(vec![0; width].into());
        }
        let mut sites = Vec::from_iter(sites.into_iter().map(Some));
        for number in order {
            let site = sites[number].take()?;
            allowance.spend((states.len() * site.values.len() * (100 + 8 * width)) as u64)?;
            let (mut level, mut next) = (vec![Node::default(); states.len()], IndexSet::default());
            for (state, node) in states.iter().zip(&mut level) {
                for (choice, &value) in site.values.iter().enumerate() {
                    let Some(after) = advance(state, &updates[number], choice) else { continue };
                    let placed = |lot: usize| state[slots[lot]] as i64;
                    let factor = dealing
                        .map(|it| it.0.factor(site.column, value, placed))
                        .filter(|&it| !is_one(it));
                    let factor = match factor {
                        Some(factor) => Some(graph.number_of(factor, allowance)?),
                        None => None,
                    };
                    node.edges.push(Edge {
                        to: next.insert_full(after).0 as u32,
                        choice: choice as u32,
                        factor,
                    });
                }
            }
            states = next;
            if let [value] = site.values[..] {
                graph.fixed.push((site.column, value));
                let factor = level.first().and_then(|node| node.edges.first()?.factor);
                graph.fixed_weight *=
                    factor.map_or(BigUint::one(), |it| graph.factors[it as usize].clone());
            } else {
                graph.sites.push(site);
                graph.nodes[0].push(level);
            }
        }
        graph.nodes[0].push(vec![Node::END; states.len()]);
        graph.count_paths();
        (graph.sites.len() <= MOST_SITES).then_some(graph)
    }

    fn number_of(&mut self, factor: (i64, i64), allowance: &mut Allowance) -> Option<u32> {
        if let Some(known) = self.factors.get_index_of(&factor) {
            return Some(known as u32);
        }
        allowance.spend(300 * factor.1 as u64)?;
        Some(self.factors.insert_full(factor, ways(factor)).0 as u32)
    }

    /// Drops the edges that lead nowhere, and turns the rest round.
    fn count_paths(&mut self) {
        let [forward, backward] = &mut self.nodes;
        for level in (1..forward.len()).rev() {
            let (before, after) = forward.split_at_mut(level);
            before[level - 1]
                .iter_mut()
                .for_each(|it| it.settle(&self.sites[level - 1], &after[0]));
        }
        backward.push(vec![Node::END; forward[0].len()]);
        for level in 1..forward.len() {
            let mut nodes = vec![Node::default(); forward[level].len()];
            for (from, node) in forward[level - 1].iter().enumerate() {
                for edge in &node.edges {
                    nodes[edge.to as usize].edges.push(Edge { to: from as u32, ..*edge });
                }
            }
            nodes.iter_mut().for_each(|it| it.settle(&self.sites[level - 1], &backward[level - 1]));
            backward.push(nodes);
        }
    }

    /// How many paths there are in all. It saturates.
    pub fn paths(&self) -> u64 {
        self.nodes[0][0].first().map_or(0, |root| root.paths)
    }

    /// For each node of a level, its paths forward and backward.
    pub fn paths_at(&self, level: usize) -> impl Iterator<Item = [u64; 2]> {
        self.nodes[0][level].iter().zip(&self.nodes[1][level]).map(|(a, b)| [a.paths, b.paths])
    }

    /// Walks the `wanted` paths from a node, which is a level and a number within it.
    pub fn walk(
        &self,
        direction: Direction,
        node: (usize, usize),
        wanted: &Range<u64>,
        visitor: &mut impl Visitor,
    ) {
        let weight =
            if direction == Direction::Forward { &self.fixed_weight } else { &BigUint::one() };
        self.walk_on(direction, node, (0, wanted), weight, visitor);
    }

    fn walk_on(
        &self,
        direction: Direction,
        (level, node): (usize, usize),
        (mut first, wanted): (u64, &Range<u64>),
        weight: &BigUint,
        visitor: &mut impl Visitor,
    ) {
        let nodes = &self.nodes[direction as usize];
        if nodes[level][node].is_blank {
            return visitor.arrive(first, weight);
        }
        let (site, next) = match direction {
            Direction::Forward => (level, level + 1),
            Direction::Backward => (level - 1, level - 1),
        };
        for edge in &nodes[level][node].edges {
            let end = first + nodes[next][edge.to as usize].paths;
            let paths = first.max(wanted.start)..end.min(wanted.end);
            if !paths.is_empty() {
                visitor.enter(site, edge.choice as usize, paths);
                let product = edge.factor.map(|factor| weight * &self.factors[factor as usize]);
                let weight = product.as_ref().unwrap_or(weight);
                self.walk_on(direction, (next, edge.to as usize), (first, wanted), weight, visitor);
                visitor.leave(site, edge.choice as usize);
            }
            first = end;
        }
    }
}

/// For each site, its updates. Also each bound's slot in a state, and how many slots there are:
/// a bound has one only from its first site to its last. The first `totals` are never settled.
fn updates(
    sites: &[Site],
    order: &[usize],
    bounds: &[Bound],
    totals: usize,
) -> (Vec<Vec<Update>>, Vec<usize>, usize) {
    let mut readers = vec![Vec::new(); sites.len()];
    let mut rests = Vec::new();
    for (number, bound) in bounds.iter().enumerate() {
        let mut rest = (0, 0, bound.sites.len());
        for (site, addends) in &bound.sites {
            let (least, most) = sites[*site].ends(addends);
            rest = (rest.0 + least, rest.1 + most, rest.2);
            readers[*site].push((number, addends));
        }
        rests.push(rest);
    }
    let mut updates = Vec::from_iter(sites.iter().map(|_| Vec::new()));
    let (mut slots, mut free, mut width) = (vec![0; bounds.len()], Vec::new(), 0);
    for &site in order {
        for &(number, addends) in &readers[site] {
            let (Bound { low, high, sites: own }, (least, most, left)) =
                (&bounds[number], &mut rests[number]);
            if *left == own.len() {
                slots[number] = free.pop().unwrap_or(width);
                width = width.max(slots[number] + 1);
            }
            let ends = sites[site].ends(addends);
            (*least, *most, *left) = (*least - ends.0, *most - ends.1, *left - 1);
            updates[site].push(Update {
                slot: slots[number],
                gains: sites[site]
                    .values
                    .iter()
                    .map(|&value| contribution(addends, value))
                    .collect(),
                possible: (low - *most, high - *least),
                certain: if number < totals { (1, 0) } else { (low - *least, high - *most) },
                is_last: *left == 0,
            });
        }
        free.extend(updates[site].iter().filter(|it| it.is_last).map(|it| it.slot));
    }
    (updates, slots, width)
}

fn advance(state: &[i128], updates: &[Update], choice: usize) -> Option<Box<[i128]>> {
    let mut after = Box::<[i128]>::from(state);
    for Update { slot, gains, possible, certain, is_last } in updates {
        let sum = &mut after[*slot];
        if *sum != SETTLED {
            *sum += gains[choice];
            if !(possible.0..=possible.1).contains(sum) {
                return None;
            }
            if (certain.0..=certain.1).contains(sum) {
                *sum = SETTLED;
            }
        }
        if *is_last {
            *sum = 0;
        }
    }
    Some(after)
}
