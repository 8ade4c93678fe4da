//! Runs a circuit on a whole batch at once. The batch is transposed, so that a register holds one
//! bit of every position, and one vector instruction is a gate for them all.

use super::gates::{Gate, Gates, Signal};
use crate::jobs::play::expansion::{BATCH, Lanes};
use crate::jobs::play::words::WordLayout;

/// A register's number, doubled, plus 1 to read it inverted.
pub(super) type Wire = u32;

pub(super) struct Program {
    width: usize,
    /// For each word that has bits: its number, and its square of 64 registers and its place there.
    packing: Vec<(usize, usize, u32)>,
    squares: usize,
    registers: usize,
    /// The two inputs and the register of each gate.
    gates: Vec<[u32; 3]>,
    /// After how many gates each group of outputs is ready, and where its wires end.
    stops: Vec<(usize, usize)>,
    wires: Vec<Wire>,
}

/// What looks at the outputs.
pub(super) trait Observer {
    /// `present` has a bit for each position of the batch.
    fn stop(&mut self, group: usize, wires: &[Wire], registers: &[Lanes], present: &Lanes);
}

#[inline(always)]
pub(super) fn read(registers: &[Lanes], wire: Wire) -> Lanes {
    let flip = u64::from(wire % 2).wrapping_neg();
    registers[wire as usize / 2].map(|word| word ^ flip)
}

#[inline(always)]
pub(super) fn both(a: Lanes, b: Lanes) -> Lanes {
    std::array::from_fn(|word| a[word] & b[word])
}

impl Program {
    pub fn new(circuit: &Gates, layout: &WordLayout, outputs: &[Vec<Signal>]) -> Self {
        let (mut packing, mut places, mut used) = (Vec::new(), vec![0; layout.width()], 0u32);
        for (word, &bits) in layout.bits.iter().enumerate().filter(|word| *word.1 > 0) {
            used = if used % 64 + bits > 64 { used.next_multiple_of(64) } else { used };
            packing.push((word, used as usize / 64, used % 64));
            places[word] = used;
            used += bits;
        }
        let (order, mut uses) = schedule(circuit, outputs);
        let off = used.next_multiple_of(64);
        let mut homes = Vec::from_iter((0..circuit.len()).map(|gate| match circuit.gate(gate) {
            Gate::Input { word, bit } => places[word] + bit,
            _ => off,
        }));
        let (mut gates, mut stops, mut wires) = (Vec::new(), Vec::new(), Vec::new());
        let (mut registers, mut free) = (off + 1, Vec::new());
        let mut consume = |signal: Signal, homes: &[u32], free: &mut Vec<u32>| {
            let home = homes[signal.gate()];
            uses[signal.gate()] -= 1;
            free.extend((uses[signal.gate()] == 0 && home > off).then_some(home));
            2 * home + u32::from(signal.is_inverted())
        };
        for (needed, signals) in order.iter().zip(outputs) {
            for &(gate, a, b) in needed {
                let [a, b] = [a, b].map(|input| consume(input, &homes, &mut free));
                homes[gate] = free.pop().unwrap_or(registers);
                registers = registers.max(homes[gate] + 1);
                gates.push([a, b, homes[gate]]);
            }
            wires.extend(signals.iter().map(|&signal| consume(signal, &homes, &mut free)));
            stops.push((gates.len(), wires.len()));
        }
        Self {
            width: layout.width(),
            packing,
            squares: off as usize / 64,
            registers: registers as usize,
            gates,
            stops,
            wires,
        }
    }

    /// Takes at most [`BATCH`] positions. Without `may_use_avx2` it is its own portable twin.
    pub fn run(
        &self,
        positions: &[u64],
        registers: &mut Vec<Lanes>,
        may_use_avx2: bool,
        watcher: &mut impl Observer,
    ) {
        registers.resize(registers.len().max(self.registers), [0; BATCH / 64]);
        #[cfg(target_arch = "x86_64")]
        if may_use_avx2 && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") {
            // SAFETY: the processor has these instructions. They make a gate one operation, not two.
            return unsafe { self.run_with_avx2(positions, registers, watcher) };
        }
        let _ = may_use_avx2;
        self.run_inline(positions, registers, watcher);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1")]
    fn run_with_avx2(
        &self,
        positions: &[u64],
        registers: &mut [Lanes],
        watcher: &mut impl Observer,
    ) {
        self.run_inline(positions, registers, watcher);
    }

    #[inline(always)]
    fn run_inline(&self, positions: &[u64], registers: &mut [Lanes], watcher: &mut impl Observer) {
        registers[..=64 * self.squares].fill([0; BATCH / 64]);
        let squares = registers[..64 * self.squares].as_chunks_mut::<64>().0;
        for &(word, square, shift) in &self.packing {
            let square = &mut squares[square];
            for (lane, position) in positions.chunks_exact(self.width).take(BATCH).enumerate() {
                square[lane % 64][lane / 64] |= position[word] << shift;
            }
        }
        for square in squares {
            transpose(square);
        }
        let count = positions.len() / self.width;
        let present = std::array::from_fn(|word| {
            u64::MAX.unbounded_shr((64 * word + 64).saturating_sub(count) as u32)
        });

        let mut start = (0, 0);
        for (group, &end) in self.stops.iter().enumerate() {
            for &[a, b, out] in &self.gates[start.0..end.0] {
                registers[out as usize] = both(read(registers, a), read(registers, b));
            }
            watcher.stop(group, &self.wires[start.1..end.1], registers, &present);
            start = end;
        }
    }
}

type Scheduled = Vec<(usize, Signal, Signal)>;

/// For each group of outputs the gates that it is the first to need, and how often each is read.
fn schedule(circuit: &Gates, outputs: &[Vec<Signal>]) -> (Vec<Scheduled>, Vec<u32>) {
    let mut uses = vec![0; circuit.len()];
    let order = outputs.iter().map(|signals| {
        let mut needed = Vec::new();
        let mut pending = Vec::from_iter(signals.iter().map(|signal| (signal.gate(), false)));
        while let Some((gate, has_inputs)) = pending.pop() {
            uses[gate] += u32::from(!has_inputs);
            match circuit.gate(gate) {
                Gate::And(a, b) if has_inputs => needed.push((gate, a, b)),
                Gate::And(a, b) if uses[gate] == 1 => {
                    pending.extend([(gate, true), (a.gate(), false), (b.gate(), false)])
                }
                _ => {}
            }
        }
        needed
    });
    (order.collect(), uses)
}

/// Swaps ever smaller blocks across the diagonal of 64 by 64 bits, in each word of the lanes.
#[inline(always)]
fn transpose(square: &mut [Lanes; 64]) {
    #[inline(always)]
    fn swap_blocks<const SIZE: usize>(square: &mut [Lanes; 64]) {
        let mask = u64::MAX / ((1 << SIZE) + 1);
        for block in square.chunks_exact_mut(2 * SIZE) {
            let (upper, lower) = block.split_at_mut(SIZE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let (a, b) = (*upper, *lower);
                let differ: Lanes = std::array::from_fn(|word| (a[word] >> SIZE ^ b[word]) & mask);
                *upper = std::array::from_fn(|word| a[word] ^ differ[word] << SIZE);
                *lower = std::array::from_fn(|word| b[word] ^ differ[word]);
            }
        }
    }
    swap_blocks::<32>(square);
    swap_blocks::<16>(square);
    swap_blocks::<8>(square);
    swap_blocks::<4>(square);
    swap_blocks::<2>(square);
    swap_blocks::<1>(square);
}
