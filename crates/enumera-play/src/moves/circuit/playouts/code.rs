//! Gates as straight-line code over planes, in segments that can be run apart or skipped.

use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

use crate::base::cpu::item;
use crate::model::words::ones;
use crate::moves::circuit::gates::{Gate, Gates, Signal};

const WORDS: usize = 8;

/// One bit of every game of a batch. Two vectors to a gate halve the work of reading the code.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
#[repr(align(64))]
pub struct Plane(pub [u64; WORDS]);

impl Plane {
    pub const LANES: usize = 64 * WORDS;
    pub const OFF: Plane = Plane([0; WORDS]);
    pub const ON: Plane = Plane([u64::MAX; WORDS]);

    pub fn of_lanes(lanes: impl Iterator<Item = usize>) -> Plane {
        let mut plane = Plane::OFF;
        lanes.for_each(|lane| plane.0[lane / 64] |= 1 << (lane % 64));
        plane
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) != 0
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    pub fn lanes(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| ones(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

macro_rules! for_each_word {
    ($trait:ident, $method:ident) => {
        impl $trait for Plane {
            type Output = Plane;

            #[inline(always)]
            fn $method(mut self, other: Plane) -> Plane {
                for word in 0..WORDS {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    };
}
for_each_word!(BitAnd, bitand);
for_each_word!(BitOr, bitor);
for_each_word!(BitXor, bitxor);

impl Not for Plane {
    type Output = Plane;

    #[inline(always)]
    fn not(self) -> Plane {
        self ^ Plane::ON
    }
}

/// A register, with all ones if it is read inverted.
#[derive(Clone, Copy)]
struct Wire {
    register: u32,
    flip: i32,
}

impl Wire {
    #[inline(always)]
    fn read(self, registers: &[Plane]) -> Plane {
        // SAFETY: `Code::run` and `Code::output` check that there is every register that is wired.
        // A check here is a good part of the work of a gate.
        let plane = unsafe { item(registers, self.register as usize) };
        let half = u64::from(self.flip as u32);
        *plane ^ Plane([half << 32 | half; WORDS])
    }
}

struct Segment {
    gates: Range<usize>,
    condition: Wire,
    outputs: Vec<Wire>,
}

pub struct Code {
    pub registers: usize,
    /// The two inputs and the register of each gate.
    gates: Vec<([Wire; 2], u32)>,
    segments: Vec<Segment>,
}

impl Code {
    pub fn len(&self) -> usize {
        self.gates.len()
    }

    /// Where this is off, so are the segment's outputs, and it need not be run.
    #[inline(always)]
    pub fn condition(&self, segment: usize, registers: &[Plane]) -> Plane {
        self.segments[segment].condition.read(&registers[..self.registers])
    }

    /// The segments before it that have no condition must have been run, and none after it.
    #[inline(always)]
    pub fn run(&self, segment: usize, registers: &mut [Plane]) {
        let registers = &mut registers[..self.registers];
        for &([a, b], out) in &self.gates[self.segments[segment].gates.clone()] {
            registers[out as usize] = a.read(registers) & b.read(registers);
        }
    }

    /// Of the segment that has just been run.
    #[inline(always)]
    pub fn output(&self, segment: usize, number: usize, registers: &[Plane]) -> Plane {
        self.segments[segment].outputs[number].read(&registers[..self.registers])
    }
}

/// A gate or an input in the code. A gate of a segment that may be skipped can be several.
type Value = u32;
const NO_VALUE: Value = Value::MAX;

pub struct Assembler<'a> {
    gates: &'a Gates,
    /// The values below this are the constant and the inputs, each in the register of its number.
    fixed: Value,
    /// By gate.
    values: Vec<Value>,
    /// The inputs of each further value.
    order: Vec<[(Value, bool); 2]>,
    /// Each with where it ends in the order, and its condition before its outputs.
    segments: Vec<(usize, Vec<(Value, bool)>)>,
}

impl<'a> Assembler<'a> {
    pub fn new(gates: &'a Gates, inputs: &[Signal]) -> Self {
        let mut values = vec![NO_VALUE; gates.len()];
        (0..)
            .zip([Signal::OFF].iter().chain(inputs))
            .for_each(|(value, it)| values[it.gate()] = value);
        Self {
            gates,
            fixed: inputs.len() as Value + 1,
            values,
            order: Vec::new(),
            segments: Vec::new(),
        }
    }

    /// The gates that these signals need and the code lacks so far, each after its inputs.
    pub fn missing(&self, signals: &[Signal]) -> Vec<usize> {
        let mut is_met = rustc_hash::FxHashSet::default();
        let (mut pending, mut missing) =
            (Vec::from_iter(signals.iter().rev().map(|it| (it.gate(), false))), Vec::new());
        while let Some((gate, is_ready)) = pending.pop() {
            match self.gates.gate(gate) {
                _ if is_ready => missing.push(gate),
                Gate::And(a, b) if self.values[gate] == NO_VALUE && is_met.insert(gate) => {
                    pending.extend([(gate, true), (b.gate(), false), (a.gate(), false)]);
                }
                _ => {}
            }
        }
        missing
    }

    fn read(&self, signal: Signal) -> (Value, bool) {
        (self.values[signal.gate()], signal.is_inverted())
    }

    /// The condition must be an output of an earlier segment, or constant.
    pub fn add_segment(&mut self, condition: Signal, outputs: &[Signal]) -> usize {
        let missing = self.missing(outputs);
        for &gate in &missing {
            if let Gate::And(a, b) = self.gates.gate(gate) {
                self.values[gate] = self.fixed + self.order.len() as Value;
                self.order.push([self.read(a), self.read(b)]);
            }
        }
        let read = [condition].iter().chain(outputs).map(|&signal| self.read(signal)).collect();
        self.segments.push((self.order.len(), read));
        if condition != Signal::ON {
            missing.into_iter().for_each(|gate| self.values[gate] = NO_VALUE);
        }
        self.segments.len() - 1
    }

    /// Gives each value a register, which is free again after its last use.
    pub fn finish(self) -> Code {
        let fixed = self.fixed;
        let mut uses = vec![0u32; fixed as usize + self.order.len()];
        let outputs = self.segments.iter().flat_map(|segment| &segment.1);
        self.order.iter().flatten().chain(outputs).for_each(|read| uses[read.0 as usize] += 1);
        let (mut homes, mut free) = (Vec::from_iter(0..fixed), Vec::new());
        let mut consume =
            |(value, is_inverted): (Value, bool), homes: &[u32], free: &mut Vec<u32>| {
                uses[value as usize] -= 1;
                free.extend(
                    (uses[value as usize] == 0 && value >= fixed).then_some(homes[value as usize]),
                );
                Wire { register: homes[value as usize], flip: -i32::from(is_inverted) }
            };
        let mut code = Code { registers: fixed as usize, gates: Vec::new(), segments: Vec::new() };
        for (end, read) in self.segments {
            let (first, condition) = (code.gates.len(), consume(read[0], &homes, &mut free));
            for inputs in &self.order[first..end] {
                let wires = inputs.map(|input| consume(input, &homes, &mut free));
                let home = free.pop().unwrap_or(code.registers as u32);
                code.registers = code.registers.max(home as usize + 1);
                code.gates.push((wires, home));
                homes.push(home);
            }
            let outputs =
                read[1..].iter().map(|&output| consume(output, &homes, &mut free)).collect();
            code.segments.push(Segment { gates: first..end, condition, outputs });
        }
        code
    }
}
