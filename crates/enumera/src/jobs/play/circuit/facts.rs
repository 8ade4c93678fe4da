//! What is known of the signals on one way through the steps. It prunes the ways that cannot be
//! taken, and makes most changes to a position constant.

use super::gates::{Gate, Gates, Signal};

/// How many gates a question may look at. Knowing less costs speed, never a result.
const MOST_VISITS: u32 = 48;

/// Signals that are on, in rising order.
#[derive(Clone, Default)]
pub(super) struct Facts(Vec<Signal>);

/// What holds on every position that the circuit is given.
#[derive(Default)]
pub(super) struct Premises {
    /// By gate.
    values: Vec<Option<bool>>,
    /// By gate: for a piece on a cell, the inputs of all the pieces on that cell.
    pub rivals: Vec<std::rc::Rc<[Signal]>>,
}

impl Premises {
    pub fn add(&mut self, facts: &Facts) {
        for fact in &facts.0 {
            self.values.resize(self.values.len().max(fact.gate() + 1), None);
            self.values[fact.gate()] = Some(!fact.is_inverted());
        }
    }
}

impl Facts {
    pub fn value(&self, signal: Signal, gates: &Gates, premises: &Premises) -> Option<bool> {
        self.search(signal, gates, premises, &mut { MOST_VISITS })
    }

    fn stated(&self, signal: Signal) -> Option<bool> {
        let at = self.0.binary_search_by_key(&signal.gate(), |fact| fact.gate()).ok()?;
        Some(self.0[at] == signal)
    }

    fn search(
        &self,
        signal: Signal,
        gates: &Gates,
        premises: &Premises,
        visits: &mut u32,
    ) -> Option<bool> {
        let premise = premises.values.get(signal.gate()).copied().flatten();
        if let Some(value) =
            premise.map(|value| value != signal.is_inverted()).or_else(|| self.stated(signal))
        {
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
        let mut pending = vec![signal];
        while let Some(signal) = pending.pop() {
            if premises.values.get(signal.gate()) == Some(&Some(signal.is_inverted())) {
                return false;
            }
            match self.0.binary_search_by_key(&signal.gate(), |fact| fact.gate()) {
                Ok(at) if self.0[at] == signal => continue,
                Ok(_) => return false,
                Err(at) => self.0.insert(at, signal),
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
        self.0.iter().all(|&fact| match gates.gate(fact.gate()) {
            Gate::And(a, b) if fact.is_inverted() => {
                [a, b].iter().any(|&part| self.value(part, gates, premises) != Some(true))
            }
            _ => true,
        })
    }

    /// Whether no position has both.
    pub fn excludes(&self, other: &Facts, gates: &Gates, premises: &Premises) -> bool {
        let refutes = |a: &Facts, b: &Facts| {
            b.0.iter().any(|&fact| a.value(fact, gates, premises) == Some(false))
        };
        refutes(self, other) || refutes(other, self)
    }

    /// Keeps what the other knows too.
    pub fn intersect(&mut self, other: &Facts) {
        self.0.retain(|&fact| other.stated(fact) == Some(true));
    }
}
