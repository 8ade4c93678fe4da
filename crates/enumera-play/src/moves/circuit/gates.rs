//! An and-inverter graph over the bits of a position, with equal gates shared.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

const MOST_GATES: usize = 1 << 20;

/// A gate's number, doubled, plus 1 if its output is inverted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signal(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gate {
    Off,
    Input { word: usize, bit: u32 },
    And(Signal, Signal),
}

pub struct Gates {
    gates: IndexSet<Gate, FxBuildHasher>,
    /// For each gate, a bit for each column that it hangs on. Columns may share a bit.
    supports: Vec<u128>,
    /// Something has been too large or too hard, so the circuit is void.
    pub is_void: bool,
}

impl Signal {
    pub const OFF: Signal = Signal(0);
    pub const ON: Signal = Signal(1);

    pub fn of_gate(number: usize) -> Signal {
        Signal(2 * number as u32)
    }

    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_inverted(self) -> bool {
        self.0 % 2 == 1
    }

    /// The signal that is on where this one is `value`.
    pub fn is(self, value: bool) -> Signal {
        Signal(self.0 ^ u32::from(!value))
    }
}

impl From<bool> for Signal {
    fn from(value: bool) -> Signal {
        Signal(value.into())
    }
}

impl std::ops::Not for Signal {
    type Output = Signal;

    fn not(self) -> Signal {
        self.is(false)
    }
}

impl Gates {
    pub fn new() -> Self {
        Self { gates: [Gate::Off].into_iter().collect(), supports: vec![0], is_void: false }
    }

    pub fn len(&self) -> usize {
        self.gates.len()
    }

    pub fn gate(&self, number: usize) -> Gate {
        self.gates[number]
    }

    pub fn support(&self, signal: Signal) -> u128 {
        self.supports[signal.gate()]
    }

    /// `column` is that of the position's row which the bit belongs to.
    pub fn input(&mut self, column: usize, word: usize, bit: u32) -> Signal {
        self.add(Gate::Input { word, bit }, 1 << (column % 128))
    }

    fn add(&mut self, gate: Gate, support: u128) -> Signal {
        self.is_void |= self.gates.len() > MOST_GATES;
        if self.is_void {
            return Signal::OFF;
        }
        let (number, is_new) = self.gates.insert_full(gate);
        self.supports.extend(is_new.then_some(support));
        Signal::of_gate(number)
    }

    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        match (a.min(b), a.max(b)) {
            (Signal::OFF, _) => Signal::OFF,
            (Signal::ON, other) => other,
            _ if a == b => a,
            _ if a == !b => Signal::OFF,
            (low, high) => self.add(Gate::And(low, high), self.support(low) | self.support(high)),
        }
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        !self.and(!a, !b)
    }

    pub fn choose(&mut self, condition: Signal, then: Signal, otherwise: Signal) -> Signal {
        if then == otherwise {
            return then;
        }
        let (first, second) = (self.and(condition, then), self.and(!condition, otherwise));
        self.or(first, second)
    }

    /// The sum and the carry of two bits.
    pub fn add_bits(&mut self, a: Signal, b: Signal) -> (Signal, Signal) {
        let (both, either) = (self.and(a, b), self.or(a, b));
        (self.and(either, !both), both)
    }

    /// From left to right, so that lists with one beginning share it.
    pub fn all(&mut self, signals: impl IntoIterator<Item = Signal>) -> Signal {
        signals.into_iter().fold(Signal::ON, |all, signal| self.and(all, signal))
    }

    pub fn any(&mut self, signals: impl IntoIterator<Item = Signal>) -> Signal {
        !self.all(signals.into_iter().map(|signal| !signal))
    }
}
