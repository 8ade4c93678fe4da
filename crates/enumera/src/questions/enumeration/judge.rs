//! Judges batches of positions on a circuit, and adds up their answers.

use std::ops::Range;

use enumera_play::moves::circuit::{PositionGates, SlicedProgram};
use enumera_play::moves::expansion::{BATCH, Lanes, Registers, lanes_of};

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::spare::SpareVar;
use crate::BigUint;
use crate::base::cpu::Cpu;
use crate::model::definition::Definition;
use crate::questions::Summary;
use crate::questions::linear::Conjunct;
use crate::questions::{MISSING, Rows};

/// The bits of all the answers or, for sums, the number of one output.
type Key = SmallVec<[u64; 2]>;
pub type Totals = FxHashMap<Key, BigUint>;

/// A query's least value, and its outputs: whether it is present, and then its bits.
struct Answer {
    least: i128,
    outputs: Range<usize>,
}

impl Answer {
    /// The place of each bit, and its output.
    fn bits(&self) -> impl Iterator<Item = (usize, usize)> {
        self.outputs.clone().skip(1).enumerate()
    }

    fn value_in(&self, key: &Key) -> i128 {
        let bit = |output: usize| i128::from(key[output / 64] >> (output % 64) & 1);
        if bit(self.outputs.start) == 0 {
            return MISSING;
        }
        self.least + self.bits().map(|(place, output)| bit(output) << place).sum::<i128>()
    }
}

pub struct Judge {
    pub program: SlicedProgram,

    answers: Vec<Answer>,
    /// There is a whole set of answers for each value of a spare var, which counts so many times.
    times: Vec<u64>,
    summary: Summary,
}

/// Up to [`BATCH`] positions, and what has been found of them since their weights last changed.
pub struct Batch<'a> {
    judge: &'a Judge,
    pub inputs: Vec<Lanes>,
    registers: Registers,
    present: Lanes,
    /// The different weights, and for each lane the number of its own.
    weights: Vec<BigUint>,
    weight_of: [u8; BATCH],
    /// Multiplies them all.
    factor: BigUint,
    /// For each key, how many positions of each weight have it.
    counts: FxHashMap<Key, SmallVec<[u64; 1]>>,
    totals: Totals,
    cpu: Cpu,
}

impl Judge {
    /// Accepts the positions that meet the conjuncts, where some columns have a `fixed` number.
    /// `None` if the circuit would be too large.
    pub fn new(
        definition: &Definition,
        conjuncts: &[Conjunct],
        fixed: &[(usize, i64)],
        spare: Option<&SpareVar>,
        summary: Summary,
    ) -> Option<Self> {
        let interpreter = PositionGates::interpreter(definition);
        let mut gates = PositionGates::new(&interpreter);
        for &(column, number) in fixed {
            gates.fix(column, number);
        }
        let met = Vec::from_iter(conjuncts.iter().map(|it| gates.holds(it.term).is(it.holds)));
        let (mut outputs, mut answers) = (vec![gates.gates().all(met)], Vec::new());
        let values = spare.map_or(&[(0, 1)][..], |spare| &spare.values);
        for &(value, _) in values {
            if let Some(spare) = spare {
                gates.fix(spare.column, value);
                gates.forget(&spare.readers);
            }
            for query in &definition.queries {
                let (number, is_present) = gates.value(query.term);
                let first = outputs.len();
                outputs.push(is_present);
                outputs.extend(number.bits.iter().map(|&bit| gates.gates().and(bit, is_present)));
                answers.push(Answer { least: number.offset, outputs: first..outputs.len() });
            }
        }
        let times = values.iter().map(|value| value.1).collect();
        Some(Self { program: gates.into_program(&outputs)?, answers, times, summary })
    }

    /// About how many nanoseconds a batch takes.
    pub fn cost(&self) -> u64 {
        (300 + self.program.gates() + self.program.inputs() + 20 * self.answers.len()) as u64
    }

    pub fn rows(&self, totals: Totals) -> Rows {
        if self.summary == Summary::Sums {
            return self.sums(&totals);
        }
        let (mut rows, queries) =
            (FxHashMap::<_, BigUint>::default(), self.answers.len() / self.times.len());
        for (key, total) in totals {
            for (set, &times) in self.times.iter().enumerate() {
                let answers = self.answers[set * queries..][..queries].iter();
                *rows.entry(answers.map(|answer| answer.value_in(&key)).collect()).or_default() +=
                    &total * times;
            }
        }
        rows.into_iter().collect()
    }

    fn sums(&self, totals: &Totals) -> Rows {
        let total = |output: usize| totals.get(&[output as u64][..]).cloned().unwrap_or_default();
        let mut sums = vec![total(0)];
        for answer in &self.answers {
            let bits = answer.bits().map(|(place, output)| total(output) << place);
            sums.push(total(0) * answer.least.unsigned_abs() + bits.sum::<BigUint>());
        }
        sums.into_iter().map(|sum| (Vec::new(), sum)).collect()
    }
}

impl<'a> Batch<'a> {
    pub fn new(judge: &'a Judge) -> Self {
        let (registers, present, weights, factor, counts, totals) = Default::default();
        let inputs = vec![Lanes::default(); judge.program.inputs()];
        Self {
            judge,
            inputs,
            registers,
            present,
            weights,
            weight_of: [0; BATCH],
            factor,
            counts,
            totals,
            cpu: Cpu::detect(),
        }
    }

    /// Makes it a batch of no positions.
    pub fn clear(&mut self) {
        self.settle();
        self.inputs.fill(Lanes::default());
        self.present = Lanes::default();
        self.weights.clear();
    }

    /// Says that a lane has a position, whose bits the caller sets in the inputs.
    pub fn add(&mut self, lane: usize, weight: &BigUint) {
        let known = self.weights.iter().rposition(|known| known == weight);
        self.weight_of[lane] = known.unwrap_or(self.weights.len()) as u8;
        self.weights.extend(known.is_none().then(|| weight.clone()));
        self.present[lane / 64] |= 1 << (lane % 64);
    }

    /// Counts each position that the circuit accepts, with its weight times `factor`.
    pub fn judge(&mut self, factor: &BigUint) {
        if *factor != self.factor {
            self.settle();
            self.factor.clone_from(factor);
        }
        let outputs =
            self.judge.program.run(&self.inputs, self.present, &mut self.registers, self.cpu);
        let mut count = |key: &Key, lanes: Lanes| {
            let counts =
                self.counts.entry(key.clone()).or_insert_with(|| smallvec![0; self.weights.len()]);
            match &mut counts[..] {
                [only] => {
                    *only += lanes.iter().map(|word| u64::from(word.count_ones())).sum::<u64>()
                }
                several => {
                    lanes_of(lanes).for_each(|lane| several[usize::from(self.weight_of[lane])] += 1)
                }
            }
        };
        if self.judge.summary == Summary::Sums {
            for (output, &lanes) in outputs.iter().enumerate() {
                count(&smallvec![output as u64], lanes);
            }
            return;
        }
        // The first position that is left gives a key, and all that agree with it go together.
        let mut left = outputs.first().copied().unwrap_or_default();
        while let Some(word) = left.iter().position(|&word| word != 0) {
            let (bit, mut alike) = (left[word].trailing_zeros(), left);
            let mut key: Key = smallvec![0; outputs.len().div_ceil(64)];
            for (output, lanes) in outputs.iter().enumerate() {
                let own = lanes[word] >> bit & 1;
                key[output / 64] |= own << (output % 64);
                alike = std::array::from_fn(|at| alike[at] & (lanes[at] ^ own.wrapping_sub(1)));
            }
            count(&key, alike);
            left = std::array::from_fn(|at| left[at] & !alike[at]);
        }
    }

    fn settle(&mut self) {
        for (key, counts) in self.counts.drain() {
            let sum: BigUint =
                self.weights.iter().zip(counts).map(|(weight, count)| weight * count).sum();
            *self.totals.entry(key).or_default() += sum * &self.factor;
        }
    }

    /// At most how many different answers it has met.
    pub fn rows(&self) -> usize {
        self.counts.len() + self.totals.len()
    }

    pub fn into_totals(mut self) -> Totals {
        self.settle();
        self.totals
    }
}
