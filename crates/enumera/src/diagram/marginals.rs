//! What each place holds, summed over all positions, in one pass down and one pass up.
//!
//! At a site step that is the paths above an edge times those below it. A pool step only says how
//! many of its free sites it takes. But those are alike from there on, so the way up also carries a
//! *prospect* for each pool: the paths below on which one given free site gets a wanted value. A site
//! collects its prospect at the last stage where it is still free on every path.

use std::ops::Range;

use num_bigint::BigUint;

use super::collector::Collector;
use super::count::Count;
use super::graph::Graph;
use super::prospects::{Gain, Outlook, decided};
use super::ways::{EdgeWays, Factor};
use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::plan::{Plan, Planner, Stage, StageId};
use crate::problem::SiteProblem;

/// The number of positions, and for each of `places` the sum of its gains over them.
pub(crate) fn marginals(
    problem: &SiteProblem,
    planner: &mut dyn Planner,
    (places, gain): (usize, Gain),
    definition: &Definition,
    budget: &Budget,
) -> Result<(BigUint, Vec<BigUint>)> {
    let graph = Graph::new(problem, planner, definition, budget)?;
    if graph.nodes.is_empty() {
        return Ok((BigUint::ZERO, vec![BigUint::ZERO; places]));
    }
    let nodes = graph.numbers as usize;
    let bytes = graph.bytes() + planner.bytes() + nodes * (2 * size_of::<Count>() + 8);
    budget.check(bytes)?;
    let mut homes = vec![(0, 0); nodes];
    for turn in 0..graph.stages.len() {
        for (nth, node) in graph.nodes[graph.stage(turn).1].iter().enumerate() {
            homes[node.number as usize] = (graph.stages[turn].0 as u32, nth as u32);
        }
    }
    let plan = planner.plan();
    let mut sweep = Sweep {
        graph: &graph,
        plan,
        gain,
        budget,
        bytes,
        ways: EdgeWays::new(problem),
        homes,
        arrivals: vec![(0, 0); plan.stages.len()],
        outlooks: vec![None; plan.stages.len()],
        above: vec![Count::ZERO; nodes],
        below: vec![Count::ZERO; nodes],
        prospects: vec![Vec::new(); plan.stages.len()],
        sums: vec![Count::ZERO; places],
    };
    sweep.above[0] = Count::ONE;
    sweep.outlooks[graph.stages[0].0] = Some(Outlook::at_first(problem));
    (0..graph.stages.len()).try_for_each(|turn| sweep.down(turn))?;
    (0..graph.stages.len()).rev().try_for_each(|turn| sweep.up(turn))?;
    Ok((sweep.below.swap_remove(0).into(), sweep.sums.into_iter().map(BigUint::from).collect()))
}

struct Sweep<'a> {
    graph: &'a Graph,
    plan: &'a Plan<'a>,
    gain: Gain<'a>,
    budget: &'a Budget,
    bytes: usize,
    ways: EdgeWays,
    /// For each node, its stage and its turn there.
    homes: Vec<(u32, u32)>,
    /// For each stage, its turn and how many passages lead into it.
    arrivals: Vec<(usize, usize)>,
    outlooks: Vec<Option<Outlook>>,
    /// For each node, the paths to it and those from it.
    above: Vec<Count>,
    below: Vec<Count>,
    /// For each stage, node by node, the worth of each prospect of its outlook.
    prospects: Vec<Vec<Count>>,
    sums: Vec<Count>,
}

/// Edges of one stage that all lead to one other, and decide the same site if any.
struct Passage {
    nodes: Range<usize>,
    edges: Range<usize>,
    to: StageId,
    /// That of the first edge.
    label: u32,
}

impl Sweep<'_> {
    fn passages(&self, turn: usize) -> Vec<Passage> {
        let (id, nodes, edges) = self.graph.stage(turn);
        let passage = |edges: Range<usize>| {
            let (label, child) = self.graph.edges[edges.start];
            Passage {
                nodes: nodes.clone(),
                edges,
                to: self.homes[child as usize].0 as usize,
                label,
            }
        };
        match self.plan.stage(id) {
            Stage::Fork(_) => edges.map(|edge| passage(edge..edge + 1)).collect(),
            _ => Vec::from_iter((!edges.is_empty()).then(|| passage(edges))),
        }
    }

    fn check(&self, nodes_done: usize) -> Result<()> {
        if !nodes_done.is_multiple_of(256) {
            return Ok(());
        }
        self.budget.check(self.bytes + self.ways.bytes())
    }

    fn down(&mut self, turn: usize) -> Result<()> {
        let (graph, stage) = (self.graph, self.plan.stage(self.graph.stages[turn].0));
        let (id, decision) = (graph.stages[turn].0, stage.decision(self.plan.problem));
        self.budget.set_steps(turn, 2 * graph.stages.len());
        let Some(mut outlook) = self.outlooks[id].take() else { return Ok(()) };
        outlook.choose_prospects(self.plan.problem, stage, self.gain);
        let factor = self.ways.factor(&decision);
        self.arrivals[id].0 = turn;
        for passage in self.passages(turn) {
            self.arrivals[passage.to].1 += 1;
            outlook.pass_on(&decision, passage.label, &mut self.outlooks[passage.to]);
            for (done, (node, edges)) in graph.walk(passage.nodes, passage.edges).enumerate() {
                let above = std::mem::take(&mut self.above[node.number as usize]);
                for &(label, child) in edges {
                    let ways = self.ways.get(factor.at(node.free), label);
                    self.above[child as usize].add_product(&above, ways);
                }
                self.above[node.number as usize] = above;
                self.check(done)?;
            }
        }
        let nodes = graph.nodes[graph.stage(turn).1].iter();
        self.bytes += nodes.map(|it| self.above[it.number as usize].heap_bytes()).sum::<usize>();
        self.outlooks[id] = Some(outlook);
        Ok(())
    }

    fn up(&mut self, turn: usize) -> Result<()> {
        let (id, nodes, _) = self.graph.stage(turn);
        self.budget.set_steps(2 * self.graph.stages.len() - turn, 2 * self.graph.stages.len());
        for node in self.graph.nodes[nodes.clone()].iter().filter(|node| node.answers.is_some()) {
            self.below[node.number as usize] = Count::ONE;
        }
        let Some(outlook) = self.outlooks[id].take() else { return Ok(()) };
        let length = nodes.len() * outlook.prospects.len();
        self.bytes += length * size_of::<Count>();
        self.check(0)?;
        let mut worths = vec![Count::ZERO; length];
        for passage in self.passages(turn) {
            let to = passage.to;
            self.climb(id, &outlook, passage, &mut worths)?;
            self.leave(to);
        }
        for node in &self.graph.nodes[nodes] {
            self.bytes += self.below[node.number as usize].heap_bytes();
            self.bytes -= std::mem::take(&mut self.above[node.number as usize]).heap_bytes();
        }
        self.bytes += worths.iter().map(Count::heap_bytes).sum::<usize>();
        (self.prospects[id], self.outlooks[id]) = (worths, Some(outlook));
        Ok(())
    }

    /// Forgets a stage's numbers once the last passage into it has been climbed.
    fn leave(&mut self, id: StageId) {
        let (turn, passages) = &mut self.arrivals[id];
        *passages -= 1;
        if *passages == 0 {
            for node in &self.graph.nodes[self.graph.stage(*turn).1] {
                self.bytes -= std::mem::take(&mut self.below[node.number as usize]).heap_bytes();
            }
            let worths = std::mem::take(&mut self.prospects[id]);
            self.bytes -=
                worths.iter().map(|it| size_of::<Count>() + it.heap_bytes()).sum::<usize>();
        }
    }

    /// Adds a passage's edges to the paths below its nodes, and to the `worths` of their prospects.
    fn climb(
        &mut self,
        id: StageId,
        outlook: &Outlook,
        passage: Passage,
        worths: &mut [Count],
    ) -> Result<()> {
        let decision = self.plan.stage(id).decision(self.plan.problem);
        let Some(next) = &self.outlooks[passage.to] else { return Ok(()) };
        let (prospects, later) = (&outlook.prospects, &self.prospects[passage.to]);
        let heirs: Vec<_> = prospects.iter().map(|prospect| next.heir_of(prospect)).collect();
        // Each claim is some sites, and the prospect that they collect: here, or at the next stage.
        let own_claims = outlook.claims_here();
        let next_claims = outlook.claims_at(next, &decision, passage.label);
        let mut collected = vec![Count::ZERO; own_claims.len() + next_claims.len()];
        let factor = self.ways.factor(&decision);

        let walk = self.graph.walk(passage.nodes, passage.edges);
        for (nth, (node, edges)) in walk.enumerate() {
            let (factor, number) = (factor.at(node.free), node.number as usize);
            let (above, mut below) = (&self.above[number], std::mem::take(&mut self.below[number]));
            let worths = &mut worths[nth * prospects.len()..][..prospects.len()];
            // With one given site set aside.
            let others = Factor::Placements(node.free.unwrap_or(0).saturating_sub(1).into());
            // A place, and what it gains below this node. Mostly all its edges have the same.
            let mut gained = (0, Count::ZERO);
            for &(label, child) in edges {
                let paths = &self.below[child as usize];
                if paths.is_zero() {
                    continue;
                }
                let later = &later[self.homes[child as usize].1 as usize * next.prospects.len()..];
                let ways = self.ways.get(factor, label);
                below.add_product(paths, ways);
                let gain =
                    decided(&decision, label).and_then(|(site, value)| (self.gain)(site, value));
                if let Some((place, pieces)) = gain {
                    if place != gained.0 {
                        self.sums[gained.0].add_product(above, &std::mem::take(&mut gained.1));
                    }
                    gained.0 = place;
                    gained
                        .1
                        .add_product(paths, &Count::product(ways, &Count::Small(pieces.into())));
                }
                for (sum, claim) in collected.iter_mut().zip(&next_claims) {
                    sum.add_product(&Count::product(above, ways), &later[claim.0]);
                }
                for ((worth, prospect), heir) in worths.iter_mut().zip(prospects).zip(&heirs) {
                    if let Some(heir) = *heir {
                        let factor = if prospect.is_own { others } else { factor };
                        worth.add_product(&later[heir], self.ways.get(factor, label));
                    }
                    if prospect.is_met && label > 0 {
                        worth.add_product(paths, self.ways.get(others, label - 1));
                    }
                }
            }
            self.sums
                .get_mut(gained.0)
                .into_iter()
                .for_each(|sum| sum.add_product(above, &gained.1));
            for (sum, claim) in collected[next_claims.len()..].iter_mut().zip(&own_claims) {
                sum.add_product(above, &worths[claim.0]);
            }
            self.below[number] = below;
            self.check(nth)?;
        }

        let at_next =
            next_claims.iter().map(|(prospect, sites)| (&next.prospects[*prospect], sites));
        let here = own_claims.iter().map(|(prospect, sites)| (&prospects[*prospect], sites));
        for ((prospect, sites), sum) in at_next.chain(here).zip(&collected) {
            for (place, _) in sites.ones().filter_map(|site| (self.gain)(site, prospect.value)) {
                self.sums[place].add_product(sum, &Count::ONE);
            }
        }
        Ok(())
    }
}
