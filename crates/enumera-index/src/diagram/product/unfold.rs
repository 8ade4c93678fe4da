//! Writes a product out as a graph, with a node for each entry of each level, which a heat map needs.

use super::matrix::Matrix;
use super::sweep::ProductSweep;
use super::table::ProductStep;
use crate::diagram::collector::Collector;
use crate::diagram::graph::Graph;
use crate::diagram::ways::EdgeWays;
use crate::plan::{Decision, END, StageId};
use crate::{Budget, Result};

const ROWS_PER_CHECK: usize = 64;

/// `steps` come with their stages, and must have a path to the end.
pub(super) fn graph(
    steps: impl Iterator<Item = (StageId, ProductStep)>,
    mut ways: EdgeWays,
    for_threads: usize,
    budget: &Budget,
) -> Result<Graph> {
    let mut graph = Graph::default();
    let (mut level, mut marks) = (Matrix::unit(), vec![graph.root()]);
    for (stage, step) in steps {
        let held = budget.hold(graph.bytes() + level.bytes());
        let next =
            ProductSweep::new(&step, &mut ways, for_threads, budget).down(&level, false)?.paths;
        drop(held);
        let mut next_marks = Vec::from_iter((0..next.entries).map(|_| graph.mark()));
        let lengths = (0..next.rows).map(|row| next.row(row).columns.len());
        let starts =
            Vec::from_iter(lengths.scan(0, |end, own| Some(std::mem::replace(end, *end + own))));
        graph.stage(stage, step.decision.clone());
        let mut waiting = marks.into_iter();
        for row in 0..level.rows {
            for (&column, mark) in level.row(row).columns.iter().zip(&mut waiting) {
                graph.node(mark, step.free.get(row).copied());
                for (nth, &label) in step.labels.iter().enumerate() {
                    let (row, column) = (
                        step.rows.under(nth)[row] as usize,
                        step.columns.under(nth)[column as usize],
                    );
                    if let Ok(entry) = next.row(row).columns.binary_search(&column) {
                        graph.edge(label, 0, &mut next_marks[starts[row] + entry]);
                    }
                }
            }
            if row % ROWS_PER_CHECK == 0 {
                budget.check(graph.bytes() + level.bytes() + 2 * next.bytes())?;
            }
        }
        (level, marks) = (next, next_marks);
    }
    graph.stage(END, Decision::End);
    for mark in marks {
        graph.node(mark, None);
        graph.accept(Vec::new());
    }
    Ok(graph.closed(budget))
}
