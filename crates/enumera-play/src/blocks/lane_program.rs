//! Circuits that read both parts of a position, run on the lanes of one block.
//!
//! The outer part is the same in all the lanes, and so may be the counts of some pieces. Those are
//! put in first. That settles most of the gates, and only the rest are run.

use std::ops::Range;

use super::lanes::{Lanes, has_any, listed};
use super::residue::{MOST_WORDS, Register, Residue, Wire};
use crate::base::cpu::Cpu;
use crate::moves::circuit::{BoardCount, Gate, Gates, Signal};

/// The words that are run together in a small block.
const FEW_WORDS: usize = 8;
const NO_REGISTER: u32 = u32::MAX;

/// The lanes' patterns, sliced.
pub struct SlicedLanes {
    /// For each frame and each inner bit, the words of its lanes.
    frames: Vec<Vec<u64>>,
    /// For each bit of a position, its place among the inner bits if it is one.
    places: Vec<Option<u32>>,
    /// The counts that are the same in all the lanes of a block, with their inner share in each frame.
    counts: Vec<(BoardCount, Vec<u32>)>,
}

/// Its nodes are the inner inputs, the outer inputs, the bits of counts and the gates, in that order.
pub struct LaneProgram {
    /// Their places among the inner bits.
    inner: Vec<u32>,
    /// Their numbers among all the bits.
    outer: Vec<u32>,
    counted: Vec<CountedBit>,
    gates: Vec<[Wire; 2]>,
    outputs: Vec<Wire>,
    cpu: Cpu,
}

#[derive(Clone, Copy)]
struct CountedBit {
    count: usize,
    place: u32,
    is_inverted: bool,
}

fn shared_bits(words: &[u64], other: &[u64]) -> u32 {
    words.iter().zip(other).map(|(word, other)| (word & other).count_ones()).sum()
}

impl SlicedLanes {
    pub fn new(lanes: &Lanes, inner: &[u64], counts: &[BoardCount]) -> Self {
        let (mut places, bits) = (vec![None; 64 * inner.len()], listed(inner).count());
        listed(inner).zip(0..).for_each(|(bit, place)| places[bit] = Some(place));
        let numbers = 0..lanes.frames.len() as u32;
        let frames = numbers.clone().map(|frame| {
            let words = lanes.range(frame).len();
            let mut sliced = vec![0; bits * words];
            for (lane, pattern) in lanes.patterns_of(frame).chunks(inner.len()).enumerate() {
                for place in listed(pattern).filter_map(|bit| places[bit]) {
                    sliced[place as usize * words + lane / 64] |= 1 << (lane % 64);
                }
            }
            sliced
        });
        let counts = counts.iter().filter_map(|count| {
            let shares = numbers.clone().map(|frame| {
                let mut patterns = lanes.used_patterns_of(frame).chunks(inner.len());
                let first = shared_bits(patterns.next()?, &count.counted);
                patterns.all(|it| shared_bits(it, &count.counted) == first).then_some(first)
            });
            Some((count.clone(), shares.collect::<Option<_>>()?))
        });
        Self { frames: frames.collect(), counts: counts.collect(), places }
    }

    pub fn bytes(&self) -> usize {
        self.frames.iter().map(|sliced| size_of_val(&sliced[..])).sum()
    }
}

#[inline(always)]
fn follow(wires: &[Wire], wire: Wire) -> Wire {
    wires[wire as usize / 2] ^ (wire & 1)
}

#[inline(always)]
fn read<const WORDS: usize>(registers: &[Register], wire: Wire) -> [u64; WORDS] {
    let (words, flip) = (&registers[wire as usize / 2].0, u64::from(wire & 1).wrapping_neg());
    std::array::from_fn(|word| words[word] ^ flip)
}

impl LaneProgram {
    pub fn new(circuit: &Gates, signals: &[Signal], sliced: &SlicedLanes, cpu: Cpu) -> Self {
        let (mut is_needed, mut as_counted) =
            (vec![false; circuit.len()], vec![None; circuit.len()]);
        signals.iter().for_each(|signal| is_needed[signal.gate()] = true);
        for (count, (own, _)) in sliced.counts.iter().enumerate() {
            for (place, bit) in (0..).zip(&own.bits) {
                as_counted[bit.gate()] =
                    Some(CountedBit { count, place, is_inverted: bit.is_inverted() });
            }
        }
        let (mut inner, mut outer, mut counted, mut gates) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for gate in (1..circuit.len()).rev() {
            match (circuit.gate(gate), as_counted[gate]) {
                _ if !is_needed[gate] => {}
                (Gate::And(..), Some(bit)) => counted.push((gate, bit)),
                (Gate::And(a, b), None) => {
                    (is_needed[a.gate()], is_needed[b.gate()]) = (true, true);
                    gates.push((gate, [a, b]));
                }
                (Gate::Input { word, bit }, _) => {
                    let bit = 64 * word as u32 + bit;
                    match sliced.places[bit as usize] {
                        Some(place) => inner.push((gate, place)),
                        None => outer.push((gate, bit)),
                    }
                }
                (Gate::Off, _) => {}
            }
        }
        gates.reverse();
        let mut nodes = vec![0; circuit.len()];
        let inputs = inner.iter().chain(&outer).map(|it| it.0).chain(counted.iter().map(|it| it.0));
        inputs
            .chain(gates.iter().map(|it| it.0))
            .zip(1..)
            .for_each(|(gate, node)| nodes[gate] = node);
        let wire = |signal: Signal| 2 * nodes[signal.gate()] + Wire::from(signal.is_inverted());
        Self {
            inner: inner.into_iter().map(|input| input.1).collect(),
            outer: outer.into_iter().map(|input| input.1).collect(),
            counted: counted.into_iter().map(|input| input.1).collect(),
            gates: gates.into_iter().map(|gate| gate.1.map(wire)).collect(),
            outputs: signals.iter().copied().map(wire).collect(),
            cpu,
        }
    }

    /// About how many nanoseconds it takes on so many words.
    pub fn cost(&self, words: usize) -> u64 {
        let each = 20 + self.gates.len() / 3 + self.inner.len() + 4 * self.outputs.len();
        (words.div_ceil(FEW_WORDS) * each + 3 * (self.gates.len() + self.outer.len())) as u64
    }

    /// Gives how many gates are left.
    fn settle(
        &self,
        sliced: &SlicedLanes,
        (outer, frame): (&[u64], u32),
        residue: &mut Residue,
    ) -> usize {
        let (Residue { wires, unsettled, .. }, first_gate) = (residue, 1 + self.inner.len());
        wires.clear();
        wires.extend((0..first_gate as Wire).map(|node| 2 * node));
        wires.extend(
            self.outer.iter().map(|bit| (outer[*bit as usize / 64] >> (bit % 64)) as Wire & 1),
        );
        wires.extend(self.counted.iter().map(|&CountedBit { count, place, is_inverted }| {
            let (count, shares) = &sliced.counts[count];
            let value = shared_bits(outer, &count.counted) + shares[frame as usize];
            (value >> place & 1) ^ Wire::from(is_inverted)
        }));
        let inputs = wires.len();
        wires.resize(inputs + self.gates.len(), 0);
        unsettled.resize(unsettled.len().max(self.gates.len()), [0; 2]);
        // Which gates are settled cannot be predicted, so each is written and most are overwritten.
        let mut count = 0;
        for (node, gate) in (inputs..).zip(&self.gates) {
            let [a, b] = gate.map(|wire| follow(wires, wire));
            let (low, high, own) = (a.min(b), a.max(b), 2 * (first_gate + count) as Wire);
            unsettled[count] = [a, b];
            wires[node] = std::hint::select_unpredictable(low > 1, own, low.wrapping_mul(high));
            count += usize::from(low > 1);
        }
        count
    }

    /// Goes from the last gate to the first, so a register is free once its gate is passed.
    fn allot_registers(&self, count: usize, residue: &mut Residue) {
        let Residue { wires, unsettled, homes, free, gates, registers } = residue;
        let (first_gate, mut used) = (1 + self.inner.len(), 1);
        homes.clear();
        homes.resize(first_gate + count, NO_REGISTER);
        homes[0] = 0;
        free.clear();
        gates.clear();
        let mut house = |wire: Wire, homes: &mut [u32], free: &mut Vec<u32>| {
            let home = &mut homes[wire as usize / 2];
            if *home == NO_REGISTER {
                *home = free.pop().unwrap_or(used);
                used = used.max(*home + 1);
            }
            2 * *home + (wire & 1)
        };
        self.outputs.iter().for_each(|&wire| _ = house(follow(wires, wire), homes, free));
        for (at, inputs) in unsettled[..count].iter().enumerate().rev() {
            let home = homes[first_gate + at];
            if home != NO_REGISTER {
                free.push(home);
                gates.push((home, inputs.map(|wire| house(wire, homes, free))));
            }
        }
        registers.resize(registers.len().max(used as usize), Register([0; MOST_WORDS]));
    }

    /// Each output on the `wanted` lanes of a block, end to end.
    pub fn run(
        &self,
        sliced: &SlicedLanes,
        block: (&[u64], u32),
        wanted: &[u64],
        residue: &mut Residue,
    ) -> Vec<u64> {
        let mut outputs = vec![0; self.outputs.len() * wanted.len()];
        if !has_any(wanted) {
            return outputs;
        }
        let count = self.settle(sliced, block, residue);
        self.allot_registers(count, residue);
        let inputs = &sliced.frames[block.1 as usize];
        self.cpu.with_widest_vectors(
            #[inline(always)]
            || {
                for start in (0..wanted.len()).step_by(MOST_WORDS) {
                    let words = start..wanted.len().min(start + MOST_WORDS);
                    match words.len() {
                        _ if !has_any(&wanted[words.clone()]) => {}
                        ..=FEW_WORDS => {
                            self.run_on::<FEW_WORDS>(words, inputs, wanted, residue, &mut outputs)
                        }
                        _ => {
                            self.run_on::<MOST_WORDS>(words, inputs, wanted, residue, &mut outputs)
                        }
                    }
                }
            },
        );
        outputs
    }

    #[inline(always)]
    fn run_on<const WORDS: usize>(
        &self,
        words: Range<usize>,
        inputs: &[u64],
        wanted: &[u64],
        Residue { wires, homes, gates, registers, .. }: &mut Residue,
        outputs: &mut [u64],
    ) {
        let registers = &mut registers[..];
        for (&home, &place) in homes[1..].iter().zip(&self.inner).filter(|it| *it.0 != NO_REGISTER)
        {
            let own = &inputs[place as usize * wanted.len()..][words.clone()];
            registers[home as usize].0[..own.len()].copy_from_slice(own);
        }
        for &(home, [a, b]) in gates.iter().rev() {
            let (a, b) = (read::<WORDS>(registers, a), read::<WORDS>(registers, b));
            let both: [u64; WORDS] = std::array::from_fn(|word| a[word] & b[word]);
            registers[home as usize].0[..WORDS].copy_from_slice(&both);
        }
        for (output, &wire) in outputs.chunks_mut(wanted.len()).zip(&self.outputs) {
            let wire = follow(wires, wire);
            let lanes = read::<WORDS>(registers, 2 * homes[wire as usize / 2] + (wire & 1));
            let each = output[words.clone()].iter_mut().zip(&wanted[words.clone()]).zip(&lanes);
            each.for_each(|((word, wanted), lanes)| *word = lanes & wanted);
        }
    }
}
