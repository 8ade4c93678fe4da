//! What is known of the signals on one way through the steps. It prunes the ways that cannot be
//! taken, and makes most changes to a position constant.

use super::gates::{Gate, Gates, Signal};

/// How many gates a question may look at. Knowing less costs speed, never a result.
const MOST_VISITS: u32 = 48;

#[derive(Clone, Default)]
pub(super) struct Knowledge {
    /// Signals that are on, in rising order.
    on: Vec<Signal>,
    /// The columns that they hang on. A gate that hangs on none of those is not worth a look.
    support: u128,
}

/// What holds on every position that the circuit is given.
#[derive(Default)]
pub(super) struct Premises {
    /// By gate.
    values: Vec<Option<bool>>,
    /// How many gates have had their value worked out from their inputs.
    propagated: usize,
    /// By gate: for a piece on a cell, the inputs of all the pieces on that cell.
    pub rivals: Vec<std::rc::Rc<[Signal]>>,
}

impl Premises {
    pub fn add(&mut self, facts: &Knowledge) {
        for fact in &facts.on {
            self.values.resize(self.values.len().max(fact.gate() + 1), None);
            self.values[fact.gate()] = Some(!fact.is_inverted());
        }
        self.propagated = 0;
    }

    /// Those that are on.
    pub fn signals(&self) -> impl Iterator<Item = Signal> {
        self.values
            .iter()
            .enumerate()
            .filter_map(|(gate, value)| Some(Signal::of_gate(gate).is((*value)?)))
    }

    fn value(&self, signal: Signal) -> Option<bool> {
        Some((*self.values.get(signal.gate())?)? != signal.is_inverted())
    }

    /// Works out the gates that are new.
    pub fn catch_up(&mut self, gates: &Gates) {
        self.values.resize(gates.len(), None);
        for gate in std::mem::replace(&mut self.propagated, gates.len())..gates.len() {
            self.values[gate] = self.values[gate].or(match gates.gate(gate) {
                Gate::Off => Some(false),
                Gate::Input { .. } => None,
                Gate::And(a, b) => match (self.value(a), self.value(b)) {
                    (Some(false), _) | (_, Some(false)) => Some(false),
                    (first, second) => first.and(second),
                },
            });
        }
    }
}

impl Knowledge {
    pub fn value(&self, signal: Signal, gates: &Gates, premises: &Premises) -> Option<bool> {
        self.search(signal, gates, premises, &mut { MOST_VISITS })
    }

    pub fn signals(&self) -> &[Signal] {
        &self.on
    }

    fn stated(&self, signal: Signal) -> Option<bool> {
        let at = self.on.binary_search_by_key(&signal.gate(), |fact| fact.gate()).ok()?;
        Some(self.on[at] == signal)
    }

    fn search(
        &self,
        signal: Signal,
        gates: &Gates,
        premises: &Premises,
        visits: &mut u32,
    ) -> Option<bool> {
        let premise = premises.value(signal);
        if premise.is_some() || gates.support(signal) & self.support == 0 {
            return premise;
        }
        if let Some(value) = self.stated(signal) {
            return Some(value);
        }
        *visits = visits.checked_sub(1)?;
        let value = match gates.gate(signal.gate()) {
            Gate::Off => false,
            Gate::Input { .. } => return None,
            Gate::And(a, b) => match self.search(a, gates, premises, visits) {
                Some(false) => false,
                first => self
                    .search(b, gates, premises, visits)
                    .filter(|&second| !second || first.is_some())?,
            },
        };
        Some(value != signal.is_inverted())
    }

    /// Takes `signal` to be on. False if that plainly cannot be.
    pub fn learn(&mut self, signal: Signal, gates: &Gates, premises: &Premises) -> bool {
        let (mut pending, support) = (vec![signal], gates.support(signal));
        self.support |= support;
        while let Some(signal) = pending.pop() {
            if premises.value(signal) == Some(false) {
                return false;
            }
            match self.on.binary_search_by_key(&signal.gate(), |fact| fact.gate()) {
                Ok(at) if self.on[at] == signal => continue,
                Ok(_) => return false,
                Err(at) => self.on.insert(at, signal),
            }
            match gates.gate(signal.gate()) {
                Gate::And(a, b) if !signal.is_inverted() => pending.extend([a, b]),
                Gate::Input { .. } if !signal.is_inverted() => {
                    let rivals = premises
                        .rivals
                        .get(signal.gate())
                        .into_iter()
                        .flat_map(|rivals| rivals.iter());
                    pending.extend(rivals.filter(|&&rival| rival != signal).map(|&rival| !rival));
                }
                _ => {}
            }
        }
        self.on.iter().all(|&fact| match gates.gate(fact.gate()) {
            Gate::And(a, b) if fact.is_inverted() && gates.support(fact) & support != 0 => {
                [a, b].iter().any(|&part| self.value(part, gates, premises) != Some(true))
            }
            _ => true,
        })
    }

    /// Whether no position has both.
    pub fn excludes(&self, other: &Knowledge, gates: &Gates, premises: &Premises) -> bool {
        let refutes = |a: &Knowledge, b: &Knowledge| {
            b.on.iter().any(|&fact| a.value(fact, gates, premises) == Some(false))
        };
        refutes(self, other) || refutes(other, self)
    }

    /// Keeps what the other knows too.
    pub fn intersect(&mut self, other: &Knowledge) {
        self.on.retain(|&fact| other.stated(fact) == Some(true));
    }
}
