//! One SAT solver, with the gates of a formula that it has needed so far.

use std::cell::{Cell, RefCell};

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use enumera_play::moves::circuit::{Gate, Signal};

use super::formula::{Demands, Formula};
use crate::base::budget::Budget;
use crate::model::evaluate::Evaluator;
use crate::{Error, Result};

/// The solver asks whether to stop before each decision, and the budget is asked once in so many.
const DECISIONS_AT_ONCE: u32 = 64;
/// About what the solver keeps for a variable, and for a literal of a clause.
const VARIABLE_BYTES: usize = 128;
const LITERAL_BYTES: usize = 16;

pub struct Search<'a> {
    formula: &'a Formula,
    evaluator: &'a Evaluator,
    solver: Solver<Watch<'a>>,
    /// By gate, once the solver has it.
    literals: Vec<Option<Lit>>,
    /// By rule.
    has_taken_in: Vec<bool>,
    clause: Vec<Lit>,
}

pub enum Outcome {
    Found(Vec<i64>),
    Impossible,
    /// The conflicts that were allowed have passed.
    Undecided,
}

struct Watch<'a> {
    budget: &'a Budget,
    bytes: usize,
    decisions: Cell<u32>,
    conflicts_left: u64,
    error: RefCell<Option<Error>>,
}

impl Callbacks for Watch<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.bytes += LITERAL_BYTES * clause.len();
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.bytes = self.bytes.saturating_sub(LITERAL_BYTES * clause.len());
    }

    fn stop(&self) -> bool {
        self.decisions.set(self.decisions.get().wrapping_add(1));
        if self.decisions.get().is_multiple_of(DECISIONS_AT_ONCE)
            && let Err(error) = self.budget.check(self.bytes)
        {
            self.error.replace(Some(error));
        }
        self.conflicts_left == 0 || self.error.borrow().is_some()
    }
}

impl<'a> Search<'a> {
    /// Among the positions for which the `known` signals are on. With a `seed`, the solver first
    /// turns to its variables in a random order.
    pub fn new(
        formula: &'a Formula,
        evaluator: &'a Evaluator,
        known: &[Signal],
        seed: Option<u32>,
        budget: &'a Budget,
    ) -> Result<Self> {
        let mut options = SolverOpts::default();
        if let Some(seed) = seed {
            (options.rnd_init_act, options.random_seed) = (true, f64::from(seed / 4 + 1));
        }
        let (decisions, error) = Default::default();
        let solver = Solver::new(
            options,
            Watch { budget, bytes: 0, decisions, conflicts_left: u64::MAX, error },
        );
        let (literals, has_taken_in) =
            (vec![None; formula.gates.len()], vec![false; formula.deferred.len()]);
        let mut search =
            Self { formula, evaluator, solver, literals, has_taken_in, clause: Vec::new() };
        let on_cells = formula.cells.iter().flatten().map(|occupant| occupant.1);
        for input in
            on_cells.chain(formula.numbers.iter().flat_map(|number| number.bits.iter().copied()))
        {
            search.literal(input);
        }
        for &signal in known {
            search.require_any(&[signal]);
        }
        search.take_in(&formula.demands)?;
        Ok(search)
    }

    /// The solver's literal for a signal. The gates behind it become clauses as in Tseitin's encoding.
    pub fn literal(&mut self, signal: Signal) -> Lit {
        let known = |literals: &[Option<Lit>], signal: Signal| {
            literals[signal.gate()].map(|it| it ^ signal.is_inverted())
        };
        let mut pending = Vec::new();
        loop {
            if let Some(literal) = known(&self.literals, signal) {
                return literal;
            }
            let number = pending.pop().unwrap_or(signal.gate());
            let gate = self.formula.gates.gate(number);
            let operands = match gate {
                Gate::And(a, b) => {
                    match [a, b].map(|it| known(&self.literals, it).ok_or(it.gate())) {
                        [Ok(a), Ok(b)] => Some([a, b]),
                        [Err(first), _] | [_, Err(first)] => {
                            pending.extend([number, first]);
                            continue;
                        }
                    }
                }
                _ => None,
            };
            let own = self.new_literal();
            self.literals[number] = Some(own);
            if let Some([a, b]) = operands {
                self.add(&[!own, a]);
                self.add(&[!own, b]);
                self.add(&[own, !a, !b]);
            } else if gate == Gate::Off {
                self.add(&[!own]);
            }
        }
    }

    /// One that no clause has yet.
    pub fn new_literal(&mut self) -> Lit {
        self.solver.cb_mut().bytes += VARIABLE_BYTES;
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn add(&mut self, clause: &[Lit]) {
        self.solver.cb_mut().bytes += LITERAL_BYTES * clause.len();
        self.clause.clear();
        self.clause.extend(clause);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    pub fn require_any(&mut self, signals: &[Signal]) {
        let clause = smallvec::SmallVec::<[Lit; 16]>::from_iter(
            signals.iter().map(|&signal| self.literal(signal)),
        );
        self.add(&clause);
    }

    /// Rules out this position, or only where `condition` is on.
    pub fn exclude(&mut self, row: &[i64], condition: Option<Lit>) -> Result<()> {
        let differences =
            self.formula.signals_of(row).into_iter().map(|signal| self.literal(!signal));
        let clause = Vec::from_iter(differences.chain(condition.map(|it| !it)));
        self.add(&clause);
        self.check()
    }

    fn check(&self) -> Result<()> {
        self.solver.cb().budget.check(self.solver.cb().bytes)
    }

    fn take_in(&mut self, demands: &Demands) -> Result<()> {
        // Clues settle most members of most groups, and those need no pairs.
        let groups = demands
            .at_most_one
            .iter()
            .map(|group| Vec::from_iter(group.iter().map(|&it| self.literal(it))));
        let mut groups = Vec::from_iter(groups);
        for group in &mut groups {
            if let Some(one) =
                group.iter().position(|&it| self.solver.value_lvl_0(it) == lbool::TRUE)
            {
                group.swap_remove(one);
                group.drain(..).for_each(|other| self.add(&[!other]));
            }
        }
        for mut group in groups {
            group.retain(|&it| self.solver.value_lvl_0(it) != lbool::FALSE);
            for (nth, &first) in group.iter().enumerate() {
                group[..nth].iter().for_each(|&second| self.add(&[!first, !second]));
            }
        }
        for clauses in demands.clauses.chunks(1024) {
            clauses.iter().for_each(|clause| self.require_any(clause));
            self.check()?;
        }
        self.check()
    }

    /// A position of the space for which the assumptions hold, if there is one.
    pub fn find(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<i64>>> {
        match self.find_within(assumptions, u64::MAX)? {
            Outcome::Found(row) => Ok(Some(row)),
            Outcome::Impossible => Ok(None),
            Outcome::Undecided => Err(Error::internal("the solver has stopped for no reason")),
        }
    }

    /// The direct evaluator has the last word on what is found.
    pub fn find_within(&mut self, assumptions: &[Lit], conflicts: u64) -> Result<Outcome> {
        self.solver.cb_mut().conflicts_left = conflicts;
        loop {
            let verdict = self.solver.solve_limited(assumptions);
            self.solver.cb_mut().error.take().map_or_else(|| self.check(), Err)?;
            if verdict != lbool::TRUE {
                return Ok(if verdict == lbool::FALSE {
                    Outcome::Impossible
                } else {
                    Outcome::Undecided
                });
            }
            let row = self.row();
            let broken = self.evaluator.broken_rules(&row);
            if broken.is_empty() {
                return Ok(Outcome::Found(row));
            }
            if broken.iter().all(|&rule| self.has_taken_in[rule]) {
                return Err(Error::internal(
                    "the evaluator refuses a position that the clauses allow",
                ));
            }
            for rule in broken {
                if !std::mem::replace(&mut self.has_taken_in[rule], true) {
                    self.take_in(&self.formula.deferred[rule])?;
                }
            }
        }
    }

    /// After [`Outcome::Impossible`], whether that was partly for this assumption.
    pub fn is_to_blame(&self, assumption: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumption.var())
    }

    fn row(&self) -> Vec<i64> {
        let is_on = |input: Signal| {
            self.literals[input.gate()].is_some_and(|it| self.solver.value_lit(it) == lbool::TRUE)
        };
        let on_cell = |own: &Vec<(usize, Signal)>| {
            own.iter().find(|it| is_on(it.1)).map_or(0, |it| it.0 as i64 + 1)
        };
        let numbers = self.formula.numbers.iter().map(|number| {
            let bits =
                number.bits.iter().enumerate().map(|(place, &bit)| i128::from(is_on(bit)) << place);
            (number.offset + bits.sum::<i128>()) as i64
        });
        self.formula.cells.iter().map(on_cell).chain(numbers).collect()
    }
}
