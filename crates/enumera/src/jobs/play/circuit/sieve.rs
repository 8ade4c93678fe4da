//! Judges conditions on many positions.

use std::sync::Arc;

use super::gates::Signal;
use super::packing::QuadPacking;
use super::program::Program;
use super::schedule::OutputGroup;
use super::tracer::{Tracer, Way};
use crate::Tuning;
use crate::jobs::play::expansion::{BATCH, Lanes, Quad, Registers, WayEnds, lanes_of};
use crate::jobs::play::referee::Referee;
use crate::jobs::play::vectors::vectorised;
use crate::jobs::play::words::ones;
use crate::model::term::TermId;

/// A condition, and the player to move for whom it is demanded, unless that is everyone.
pub(in crate::jobs::play) type Proviso = (TermId, Option<usize>);

pub(in crate::jobs::play) struct Sieve {
    referee: Arc<Referee>,
    clauses: Vec<Proviso>,
    /// `None` where the evaluator must judge.
    program: Option<Program>,
    packing: QuadPacking,
    may_use_avx2: bool,
}

impl Sieve {
    pub fn new(referee: &Arc<Referee>, clauses: Vec<Proviso>, tuning: Tuning) -> Self {
        let (mut tracer, way) = (Tracer::new(referee), Way::new(Signal::ON));
        let mut passes = Signal::ON;
        for &(condition, player) in &clauses {
            let (applies, holds) = (
                player.map_or(Signal::ON, |player| tracer.is_to_move(&way, player)),
                tracer.holds(&way, condition),
            );
            let met = tracer.gates.or(!applies, holds);
            passes = tracer.gates.and(passes, met);
        }
        let is_usable = !tracer.gates.is_void && tuning != Tuning::Unfused;
        let (packing, outputs) = (QuadPacking::new(&referee.layout), OutputGroup::of(&[passes]));
        let program = is_usable.then(|| Program::new(&tracer.gates, &packing, &[outputs]));
        Self {
            referee: referee.clone(),
            clauses,
            program,
            packing,
            may_use_avx2: tuning != Tuning::Portable,
        }
    }

    pub fn passes_all(&self) -> bool {
        self.clauses.is_empty()
    }

    /// Which of at most [`BATCH`] positions pass.
    pub fn judge(&self, positions: &[u64], registers: &mut Registers) -> Lanes {
        let (mut packed, mut passed) = (Vec::new(), Lanes::default());
        if self.program.is_some() {
            self.packing.pack(positions, &mut packed);
            return self.judge_packed(&packed, registers);
        }
        let Referee { layout, evaluator, .. } = &*self.referee;
        for (lane, words) in positions.chunks(layout.width()).enumerate() {
            let row = layout.row(words);
            let mut trial = evaluator.trial(&row);
            let turn = trial.value(self.referee.game().turn);
            let passes = self.clauses.iter().all(|&(condition, player)| {
                player.is_some_and(|player| turn != Some(player as i64)) || trial.holds(condition)
            });
            passed[lane / 64] |= u64::from(passes) << (lane % 64);
        }
        passed
    }

    fn judge_packed(&self, packed: &[Quad], registers: &mut Registers) -> Lanes {
        let Some(program) = &self.program else {
            let mut words = Vec::new();
            self.packing.unpack(packed, &mut words, 0);
            return self.judge(&words, registers);
        };
        program.outputs::<1>(packed, registers, self.may_use_avx2)[0]
    }

    /// Keeps the positions that pass, each with its number.
    pub fn retain(&self, positions: &mut Vec<u64>, numbers: &mut Vec<u64>) {
        if self.passes_all() {
            return;
        }
        let (width, mut kept, mut registers) = (self.packing.width, 0, Registers::default());
        for first in (0..numbers.len()).step_by(BATCH) {
            let batch = &positions[first * width..numbers.len().min(first + BATCH) * width];
            for item in lanes_of(self.judge(batch, &mut registers)).map(|lane| first + lane) {
                positions.copy_within(item * width..(item + 1) * width, kept * width);
                numbers[kept] = numbers[item];
                kept += 1;
            }
        }
        positions.truncate(kept * width);
        numbers.truncate(kept);
    }

    pub(super) fn retain_ends(&self, ends: &mut WayEnds, registers: &mut Registers) {
        if !self.passes_all() {
            let judge = |packed: &[Quad]| self.judge_packed(packed, registers);
            retain_ends(ends, self.packing.quads, self.may_use_avx2, judge);
        }
    }
}

/// Keeps the ends that `judge` passes. It gets them a batch at a time.
pub(super) fn retain_ends(
    WayEnds { packed, labels, .. }: &mut WayEnds,
    quads: usize,
    may_use_avx2: bool,
    mut judge: impl FnMut(&[Quad]) -> Lanes,
) {
    let mut kept = 0;
    for first in (0..labels.len()).step_by(BATCH) {
        let passed = judge(&packed[first * quads..labels.len().min(first + BATCH) * quads]);
        let (packed, labels) = (&mut packed[..], &mut labels[..]);
        kept = vectorised(
            may_use_avx2,
            #[inline(always)]
            move || {
                for (first, word) in (first..).step_by(64).zip(passed) {
                    for item in ones(word).map(|bit| first + bit) {
                        (packed[kept * quads], labels[kept]) = (packed[item * quads], labels[item]);
                        for quad in 1..quads {
                            packed[kept * quads + quad] = packed[item * quads + quad];
                        }
                        kept += 1;
                    }
                }
                kept
            },
        );
    }
    packed.truncate(kept * quads);
    labels.truncate(kept);
}
