//! Lowers `groups`, `enclosed` and `joins` to a frontier rule on the graph of neighbours.

use std::sync::Arc;

use super::Lowering;
use crate::model::term::{GroupMeasure, GroupTerm};
use crate::problem::{Connectivity, FALSE, Formula, FrontierRule, GraphNode, NodeMark};

impl Lowering<'_> {
    pub(super) fn groups(&mut self, term: &GroupTerm) -> Formula {
        let mut connectivity = self.connectivity(term, false);
        // The two ends are alike, and a symmetry may swap them.
        if connectivity.joins {
            let swapped = self.connectivity(term, true);
            if swapped
                .nodes
                .iter()
                .map(|it| &it.marks)
                .lt(connectivity.nodes.iter().map(|it| &it.marks))
            {
                connectivity = swapped;
            }
        }
        if connectivity.nodes.is_empty() {
            FALSE
        } else {
            self.problem.frontier(FrontierRule::Connectivity(connectivity))
        }
    }

    /// Its nodes are the cells that can matter, in order.
    fn connectivity(&self, term: &GroupTerm, swaps_ends: bool) -> Connectivity {
        let (cells, empty) = (self.encoding.cells, self.input.schema.pieces.len());
        let forth = self.back.as_ref().map(|back| back.inverse());
        let mark = |cell: usize, piece: usize| match (&term.measure, term.members[piece]) {
            (GroupMeasure::Enclosed(others), false) if others[piece] => NodeMark::First,
            (_, false) => NodeMark::Out,
            (GroupMeasure::Joins(ends), _) => {
                match [swaps_ends, !swaps_ends].map(|end| ends[usize::from(end)][cell]) {
                    [false, false] => NodeMark::Plain,
                    [true, false] => NodeMark::First,
                    [false, true] => NodeMark::Second,
                    [true, true] => NodeMark::Both,
                }
            }
            _ => NodeMark::Plain,
        };
        let (mut nodes, mut numbers) = (Vec::<GraphNode>::new(), vec![None; cells]);
        let mut images = Vec::new();
        for (site, own) in self.encoding.sites[..cells].iter().enumerate() {
            let image = forth.as_ref().map_or(site, |forth| forth.cells[site]);
            let mut marks = vec![NodeMark::Out; own.size];
            for &value in own.values.iter() {
                let renamed = |piece| forth.as_ref().map_or(piece, |forth| forth.pieces[piece]);
                let piece = (value as usize).checked_sub(1).map_or(empty, renamed);
                marks[value as usize] = mark(image, piece);
            }
            if marks.iter().any(|&mark| mark != NodeMark::Out) {
                numbers[image] = Some(nodes.len());
                images.push(image);
                nodes.push(GraphNode { site, marks: Arc::from(marks), links: Vec::new() });
            }
        }
        for (node, image) in nodes.iter_mut().zip(images) {
            node.links = term.neighbours[image].iter().filter_map(|&cell| numbers[cell]).collect();
            node.links.sort_unstable();
        }
        Connectivity { joins: matches!(term.measure, GroupMeasure::Joins(_)), nodes }
    }
}
