//! The rules as clauses, whose literals are the signals of a circuit.
//!
//! A solver learns little from an adder. So a rule that only bounds how many of some things hold
//! gets clauses of its own, or a unary counter, from which each consequence follows by itself.

use enumera_play::moves::circuit::{Gate, Gates, PositionGates, Signal, Sliced};
use rustc_hash::FxHashSet;

use crate::base::budget::Budget;
use crate::model::definition::{Definition, RuleOrigin};
use crate::model::term::PieceSet;
use crate::questions::linear::{Linear, conjuncts};
use crate::{Error, ErrorKind, Result};

/// Up to so many literals, "at most one" is a clause for each pair.
const MOST_PAIRED: usize = 32;
/// A counter has about twice so many gates at most. A larger sum gets an adder.
const LARGEST_COUNTER: usize = 40_000;

pub struct Formula {
    pub gates: Gates,
    /// For each cell, each piece or part that may be there, and whether it is.
    pub cells: Vec<Vec<(usize, Signal)>>,
    /// For each other column.
    pub numbers: Vec<Sliced>,
    /// For each cell, whether it is vacant, and then whether each declared piece covers it.
    pub clues: Vec<Vec<Signal>>,
    pub demands: Demands,
    /// By rule. The supplies are often implied by other rules, and their counters would then be
    /// most of the work. So a search takes them in only once it has found a position that breaks them.
    pub deferred: Vec<Demands>,
}

#[derive(Clone, Default)]
pub struct Demands {
    pub clauses: Vec<Vec<Signal>>,
    pub at_most_one: Vec<Vec<Signal>>,
}

impl Formula {
    pub fn new(definition: &Definition, budget: &Budget) -> Result<Self> {
        let (schema, cells) = (&definition.schema, definition.schema.cells.len());
        let interpreter = PositionGates::interpreter(definition);
        let mut circuit = PositionGates::new(&interpreter);
        let (mut demands, mut deferred) =
            (Demands::default(), vec![Demands::default(); definition.rules.len()]);
        let occupants = Vec::from_iter((0..cells).map(|cell| circuit.occupants(cell).to_vec()));
        let numbers =
            Vec::from_iter((cells..schema.width()).map(|column| circuit.number(column).clone()));
        for own in &occupants {
            let signals = Vec::from_iter(own.iter().map(|occupant| occupant.1));
            demands.clauses.extend(is_full(definition).then(|| signals.clone()));
            demands.at_most_one(circuit.gates(), signals);
        }
        for number in &numbers {
            let unbounded =
                Sliced { offset: 0, bits: number.bits.clone(), most: (1 << number.bits.len()) - 1 };
            let is_beyond = circuit.gates().at_least(&unbounded, number.most + 1);
            demands.require(circuit.gates(), !is_beyond);
        }
        for conjunct in conjuncts(definition) {
            let counted = conjunct
                .as_linear(definition)
                .and_then(|linear| Cardinality::of(&linear, &mut circuit));
            let is_short = counted.as_ref().is_some_and(Cardinality::needs_no_counter);
            let is_supply = definition.rules[conjunct.rule].origin == RuleOrigin::Amount;
            let into =
                if is_supply && !is_short { &mut deferred[conjunct.rule] } else { &mut demands };
            if !counted.is_some_and(|counted| into.bound(circuit.gates(), counted)) {
                let holds = circuit.holds(conjunct.term).is(conjunct.holds);
                into.require(circuit.gates(), holds);
            }
            budget.check(64 * circuit.gates().len())?;
        }
        let values = [schema.pieces.len()].into_iter().chain(0..schema.declared_pieces());
        let sets = Vec::from_iter(values.map(|piece| {
            let mut set = PieceSet::with_capacity(schema.pieces.len() + 1);
            set.insert(piece);
            schema.with_parts(set)
        }));
        let mut clues = Vec::new();
        for cell in 0..cells {
            clues.push(sets.iter().map(|set| circuit.is_on(set, cell)).collect());
            budget.check(64 * circuit.gates().len())?;
        }
        let gates = circuit.into_gates().ok_or_else(|| {
            let message = "the rules are too large to search: they pass the limit of a million gates, or numbers of 62 bits";
            Error::new(ErrorKind::Limit, message)
        })?;
        Ok(Self { gates, cells: occupants, numbers, clues, demands, deferred })
    }

    /// The signals that are on for this row, and together for no other.
    pub fn signals_of(&self, row: &[i64]) -> Vec<Signal> {
        let on_cell = |(cell, &number): (usize, &i64)| {
            let occupant = self.cells[cell].iter().find(|occupant| occupant.0 as i64 + 1 == number);
            if number == 0 { self.clues[cell][0] } else { occupant.map_or(Signal::OFF, |it| it.1) }
        };
        let mut signals = Vec::from_iter(row[..self.cells.len()].iter().enumerate().map(on_cell));
        for (number, &value) in self.numbers.iter().zip(&row[self.cells.len()..]) {
            let offset = i128::from(value) - number.offset;
            signals.extend(
                number.bits.iter().enumerate().map(|(place, bit)| bit.is(offset >> place & 1 == 1)),
            );
        }
        signals
    }
}

/// Whether the supplies alone leave no cell vacant. A solver would take very long to see that.
fn is_full(definition: &Definition) -> bool {
    let (schema, cells) = (&definition.schema, definition.schema.cells.len());
    let (mut seen, mut covered) = (FxHashSet::default(), 0i128);
    for amount in definition.amounts.iter().filter(|amount| amount.pile.is_none()) {
        let is_apart = |piece: &usize| {
            !seen.contains(piece) && schema.slots.iter().all(|slot| slot.piece != *piece)
        };
        if amount.pieces.iter().all(is_apart) {
            let size = |&piece: &usize| {
                schema.first_parts(piece).next().map_or(1, |part| schema.orientation(part).len())
            };
            covered +=
                i128::from(amount.min) * amount.pieces.iter().map(size).min().unwrap_or(0) as i128;
            seen.extend(amount.pieces.iter().copied());
        }
    }
    covered >= cells as i128
}

/// From `low` to `high` of the literals are on.
struct Cardinality {
    literals: Vec<Signal>,
    low: i128,
    high: i128,
}

impl Cardinality {
    /// `None` unless each addend is one bit, with a weight of 1 or -1.
    fn of(linear: &Linear, circuit: &mut PositionGates) -> Option<Self> {
        let (mut literals, mut constant) = (Vec::new(), 0);
        for addend in &linear.addends {
            let signal = match addend.pieces {
                _ if addend.weight.abs() != 1 => return None,
                Some(pieces) => circuit.is_on(pieces, addend.column),
                None => match circuit.number(addend.column).bits[..] {
                    [] => Signal::OFF,
                    [bit] => bit,
                    _ => return None,
                },
            };
            // Less a bit is its opposite, less 1.
            let literal = signal.is(addend.weight > 0);
            constant += i128::from(literal == Signal::ON) - i128::from(addend.weight < 0);
            literals.extend((literal.gate() != Signal::OFF.gate()).then_some(literal));
        }
        let all = literals.len() as i128;
        let (low, high) = ((linear.low - constant).max(0), (linear.high - constant).min(all));
        // Whichever of those that are on and those that are off are fewer are counted.
        let size = |low, high| if high == all { low } else { high + 1 };
        if size(all - high, all - low) < size(low, high) || low == all {
            return Some(Self {
                literals: literals.into_iter().map(|it| !it).collect(),
                low: all - high,
                high: all - low,
            });
        }
        Some(Self { literals, low, high })
    }

    fn needs_no_counter(&self) -> bool {
        self.low > self.high
            || self.low <= 1 && (self.high <= 1 || self.high == self.literals.len() as i128)
    }
}

impl Demands {
    /// Splits the signal into clauses as far as its gates plainly allow.
    fn require(&mut self, gates: &Gates, signal: Signal) {
        for conjunct in operands(gates, signal) {
            self.clauses.push(operands(gates, !conjunct).into_iter().map(|it| !it).collect());
        }
    }

    fn at_most_one(&mut self, gates: &mut Gates, literals: Vec<Signal>) {
        if literals.len() <= MOST_PAIRED {
            return self.at_most_one.push(literals);
        }
        let mut has_one = Signal::OFF;
        for literal in literals {
            self.clauses.push(vec![!has_one, !literal]);
            has_one = gates.or(has_one, literal);
        }
    }

    /// False if that needs too large a counter.
    fn bound(&mut self, gates: &mut Gates, counted: Cardinality) -> bool {
        let needs_no_counter = counted.needs_no_counter();
        let Cardinality { literals, low, high } = counted;
        let has_top = high < literals.len() as i128;
        if low > high {
            self.clauses.push(Vec::new());
        } else if needs_no_counter {
            self.clauses.extend((low == 1).then(|| literals.clone()));
            match high {
                0 => self.clauses.extend(literals.into_iter().map(|literal| vec![!literal])),
                1 => self.at_most_one(gates, literals),
                _ => {}
            }
        } else {
            let size = if has_top { high + 1 } else { low } as usize;
            if size * literals.len() > LARGEST_COUNTER {
                return false;
            }
            // Whether at least so many of the literals so far are on.
            let mut reached = vec![Signal::OFF; size + 1];
            reached[0] = Signal::ON;
            for literal in literals {
                for count in (1..=size).rev() {
                    let one_more = gates.and(reached[count - 1], literal);
                    reached[count] = gates.or(reached[count], one_more);
                }
            }
            self.clauses.push(vec![reached[low as usize]]);
            self.clauses.extend(has_top.then(|| vec![!reached[size]]));
        }
        true
    }
}

/// Signals that are all on just where this one is, none of which is a plain AND.
fn operands(gates: &Gates, signal: Signal) -> Vec<Signal> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![signal], FxHashSet::default());
    while let Some(signal) = pending.pop() {
        match gates.gate(signal.gate()) {
            _ if signal == Signal::ON || !seen.insert(signal) => {}
            Gate::And(a, b) if !signal.is_inverted() => pending.extend([a, b]),
            _ => found.push(signal),
        }
    }
    found
}
