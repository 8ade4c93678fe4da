//! Judges conditions on many positions.

use std::sync::Arc;

use super::gates::Signal;
use super::program::{Observer, Program, Wire, both, read};
use super::tracer::{Tracer, Way};
use crate::Tuning;
use crate::jobs::play::expansion::{BATCH, Lanes, lanes_of};
use crate::jobs::play::referee::Referee;
use crate::model::term::TermId;

/// A condition, and the player to move for whom it is demanded, unless that is everyone.
pub(in crate::jobs::play) type Proviso = (TermId, Option<usize>);

pub(in crate::jobs::play) struct Sieve {
    referee: Arc<Referee>,
    clauses: Vec<Proviso>,
    /// `None` where the evaluator must judge.
    program: Option<Program>,
    may_use_avx2: bool,
}

impl Observer for Lanes {
    #[inline(always)]
    fn stop(&mut self, _: usize, wires: &[Wire], registers: &[Lanes], present: &Lanes) {
        *self = both(read(registers, wires[0]), *present);
    }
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
        let program =
            is_usable.then(|| Program::new(&tracer.gates, &referee.layout, &[vec![passes]]));
        Self {
            referee: referee.clone(),
            clauses,
            program,
            may_use_avx2: tuning != Tuning::Portable,
        }
    }

    pub fn passes_all(&self) -> bool {
        self.clauses.is_empty()
    }

    /// Which of at most [`BATCH`] positions pass.
    pub fn judge(&self, positions: &[u64], registers: &mut Vec<Lanes>) -> Lanes {
        let mut passed = Lanes::default();
        if let Some(program) = &self.program {
            program.run(positions, registers, self.may_use_avx2, &mut passed);
            return passed;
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

    /// Keeps the positions that pass or whose label is exempt, each with its label.
    pub fn retain<T: Copy>(
        &self,
        positions: &mut Vec<u64>,
        labels: &mut Vec<T>,
        registers: &mut Vec<Lanes>,
        is_exempt: impl Fn(&T) -> bool,
    ) {
        if self.passes_all() || labels.iter().all(&is_exempt) {
            return;
        }
        let (width, mut kept) = (self.referee.layout.width(), 0);
        for first in (0..labels.len()).step_by(BATCH) {
            let mut passed = self.judge(
                &positions[first * width..labels.len().min(first + BATCH) * width],
                registers,
            );
            for (lane, label) in labels[first..].iter().take(BATCH).enumerate() {
                passed[lane / 64] |= u64::from(is_exempt(label)) << (lane % 64);
            }
            for item in lanes_of(passed).map(|lane| first + lane) {
                positions.copy_within(item * width..(item + 1) * width, kept * width);
                labels[kept] = labels[item];
                kept += 1;
            }
        }
        positions.truncate(kept * width);
        labels.truncate(kept);
    }
}
