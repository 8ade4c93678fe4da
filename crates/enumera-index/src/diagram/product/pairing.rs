//! Takes the two sides of a product down the route together, with the paths to each pair of states.

use std::collections::BTreeMap;

use super::automaton::Automaton;
use super::legs::{Headers, Leg};
use super::matrix::Matrix;
use super::side::Tuples;
use super::sweep::{Arrivals, ProductSweep};
use super::table::{ProductStep, StepTable};
use crate::diagram::count::Count;
use crate::diagram::pace::Pace;
use crate::diagram::ways::EdgeWays;
use crate::plan::{Decision, Plan};
use crate::problem::{Int, SiteProblem};
use crate::{Budget, Result};

/// This many edges of a matrix cost as much as one of a packed level.
const EDGES_FOR_ONE: u64 = 8;
/// What an edge of a side costs.
const SIDE_EDGE: u64 = 4;
/// A matrix with more entries than this is thin if it has fewer than so many for each row and column.
const LARGE: usize = 1 << 18;
const SHORT_ROW: usize = 3;
/// What a row of a table takes besides its answers, here and once it is handed on.
const TOTAL_BYTES: usize = 160;
const TOTALS_PER_CHECK: usize = 1 << 10;

pub(super) struct Pairing {
    /// The automata of the rows, which the header follows, and those of the columns.
    members: [Vec<usize>; 2],
    sides: [Tuples; 2],
    headers: Headers,
    arrivals: Arrivals,
    ways: EdgeWays,
    /// The entries of each level so far.
    pub sizes: Vec<usize>,
    pub steps: Option<Vec<ProductStep>>,
}

impl Pairing {
    pub fn new(
        problem: &SiteProblem,
        is_column: &[bool],
        header: &[u32],
        keeps_steps: bool,
    ) -> Self {
        let members = [false, true]
            .map(|side| Vec::from_iter((0..is_column.len()).filter(|&it| is_column[it] == side)));
        Self {
            sides: [Tuples::start(members[0].len() + 1), Tuples::start(members[1].len())],
            members,
            headers: Headers::only(header),
            arrivals: Arrivals { paths: Matrix::unit(), columns: vec![true; 2], edges: 0 },
            ways: EdgeWays::new(problem),
            sizes: Vec::new(),
            steps: keeps_steps.then(Vec::new),
        }
    }

    pub fn bytes(&self) -> usize {
        let steps = self.steps.iter().flatten().map(ProductStep::bytes);
        steps.chain(self.sides.iter().map(Tuples::bytes)).sum::<usize>()
            + self.headers.bytes()
            + self.arrivals.paths.bytes()
            + self.ways.bytes()
    }

    /// Whether it is large and at its largest, and has hardly more entries than rows and columns.
    pub fn is_thin(&self) -> bool {
        let (entries, sides) = (self.arrivals.paths.entries, self.sides.iter().map(Tuples::len));
        entries > LARGE
            && self.sizes.iter().all(|&size| size <= entries)
            && entries < SHORT_ROW * sides.sum::<usize>()
    }

    /// Gives its work, or `None` if a side has grown past what a key can hold.
    pub fn step(
        &mut self,
        automata: &[Automaton],
        (plan, leg): (&Plan, &Leg),
        pace: Pace,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        let choices = leg.choices(plan);
        let paths = &self.arrivals.paths;
        let [rows, columns] = &mut self.sides;
        let is_live = Vec::from_iter((0..paths.rows).map(|row| !paths.row(row).columns.is_empty()));
        let header = |row: usize| rows.part(row, self.members[0].len());
        let used = (0..paths.rows).filter(|&row| is_live[row]).map(|row| header(row) as u32);
        let (moved, rooms) = self.headers.step(used, &choices, &leg.open, budget)?;
        let mut free = Vec::new();
        if let Decision::Pool(_) = leg.decision {
            free.push(0);
            free.extend((1..paths.rows).map(|row| rooms[header(row)].unwrap_or(0)));
        }
        let [mut of_rows, of_columns]: [Vec<&StepTable>; 2] =
            (self.members.each_ref()).map(|members| {
                members.iter().map(|&it| &automata[it].tables[self.sizes.len()]).collect()
            });
        of_rows.push(&moved);
        let check = &|bytes| budget.check(bytes);
        let Some(rows) = rows.step(&of_rows, (&is_live, &leg.open), check)? else {
            return Ok(None);
        };
        let _rows = budget.hold(rows.bytes());
        let live = (&self.arrivals.columns[..], &leg.open[..]);
        let Some(columns) = columns.step(&of_columns, live, check)? else { return Ok(None) };
        let _columns = budget.hold(columns.bytes());

        let labels = leg.open.iter().map(|&nth| choices.labels[nth]).collect();
        let step = ProductStep { decision: leg.decision.clone(), labels, rows, columns, free };
        self.arrivals =
            ProductSweep::new(&step, &mut self.ways, pace.for_threads, budget).down(paths, true)?;
        let edges =
            [&step.rows, &step.columns, &moved].map(StepTable::edges).into_iter().sum::<usize>();
        self.sizes.push(self.arrivals.paths.entries);
        if let Some(steps) = &mut self.steps {
            steps.push(step);
        }
        Ok(Some(SIDE_EDGE * edges as u64 + self.arrivals.edges / EDGES_FOR_ONE))
    }

    /// After the last step.
    pub fn totals(
        &self,
        automata: &[Automaton],
        budget: &Budget,
    ) -> Result<BTreeMap<Vec<Int>, Count>> {
        let answers = |side: usize, state: usize| {
            let members = self.members[side].iter().enumerate();
            members.flat_map(move |(nth, &it)| {
                &automata[it].answers[self.sides[side].part(state, nth) - 1]
            })
        };
        let mut totals = BTreeMap::<_, Count>::new();
        for row in 0..self.arrivals.paths.rows {
            let paths = self.arrivals.paths.row(row);
            for (entry, &column) in paths.columns.iter().enumerate() {
                let mut all = Vec::from_iter(answers(0, row).chain(answers(1, column as usize)));
                all.sort_unstable();
                let (rows, queries) = (totals.len(), all.len());
                let total = totals.entry(all.into_iter().map(|answer| answer.1).collect());
                total.or_default().add(&Count::read(paths.limbs_at(entry)));
                if totals.len() > rows && totals.len() % TOTALS_PER_CHECK == 0 {
                    let bytes = totals.len() * (TOTAL_BYTES + queries * size_of::<Int>());
                    budget.check(bytes).map_err(|error| {
                        error.continued_if_out_of_memory(
                            " by the table's rows; count by something coarser",
                        )
                    })?;
                }
            }
        }
        Ok(totals)
    }
}
