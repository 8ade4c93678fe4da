//! A game's moves in the form that works on batches.

use std::sync::Arc;

use super::circuit::{BatchFilter, Circuit, in_play};
use super::expansion::{BATCH, Mover};
use super::interpreter::MoveInterpreter;
use super::symmetry::{SymmetryCheck, is_proved};
use crate::Result;
use crate::base::cpu::Cpu;
use crate::model::definition::RuleOrigin;
use crate::model::group::Group;
use crate::numbering::keys::KeyFormat;

/// Which fast paths may be used. Only tests turn any off.
#[derive(Clone, Copy)]
pub struct Switches {
    /// Without it, every move and condition goes through the direct evaluator.
    pub compiles: bool,
    pub cpu: Cpu,
}

pub struct CompiledGame {
    pub interpreter: Arc<MoveInterpreter>,
    /// `None` where the interpreter serves instead.
    pub circuit: Option<Arc<Circuit>>,
    pub mover: Arc<dyn Mover>,
    /// The caller's conditions.
    pub shown: BatchFilter,
    in_play: Arc<BatchFilter>,
    check: Option<Arc<SymmetryCheck>>,
}

impl CompiledGame {
    /// `key_format` is called only if the steps do not prove that the group keeps the moves.
    pub fn new(
        interpreter: &Arc<MoveInterpreter>,
        group: &Group,
        switches: Switches,
        key_format: impl FnOnce() -> Result<Arc<KeyFormat>>,
    ) -> Result<Self> {
        let has_moves = interpreter.definition.game.is_some();
        let circuit = (has_moves && switches.compiles)
            .then(|| Circuit::new(interpreter, switches))
            .flatten()
            .map(Arc::new);
        let mut mover: Arc<dyn Mover> =
            circuit.clone().map_or(interpreter.clone(), |circuit| circuit);
        let rules = interpreter.definition.rules.iter();
        let added = rules.filter(|rule| has_moves && rule.origin == RuleOrigin::Added);
        let shown =
            BatchFilter::new(interpreter, added.map(|rule| (rule.term, None)).collect(), switches);
        let clauses = if has_moves { in_play(interpreter) } else { Vec::new() };
        let in_play = Arc::new(BatchFilter::new(interpreter, clauses, switches));
        let mut check = None;
        if has_moves && !is_proved(interpreter, &group.generators) {
            let checked = Arc::new(SymmetryCheck {
                interpreter: interpreter.clone(),
                mover,
                in_play: in_play.clone(),
                format: key_format()?,
                group: group.clone(),
            });
            (mover, check) = (checked.clone(), Some(checked));
        }
        Ok(Self { interpreter: interpreter.clone(), circuit, mover, shown, in_play, check })
    }

    /// Where the steps do not show that the group keeps the moves.
    pub fn symmetry_check(&self) -> Option<&SymmetryCheck> {
        self.check.as_deref()
    }

    /// How many words a position has.
    pub fn width(&self) -> usize {
        self.interpreter.layout.width()
    }

    /// Keeps those of a batch that meet `where`, each with its number.
    pub fn keep_in_play(&self, words: &mut Vec<u64>, numbers: &mut Vec<u64>) -> Result<()> {
        self.check.iter().try_for_each(|check| check.check_where(words))?;
        self.in_play.retain(words, numbers);
        Ok(())
    }

    /// How many of the positions meet the caller's conditions.
    pub fn count_shown(&self, words: &[u64], width: usize) -> u64 {
        if self.shown.passes_all() {
            return (words.len() / width) as u64;
        }
        let mut registers = Default::default();
        let passed =
            words.chunks(BATCH * width).flat_map(|batch| self.shown.judge(batch, &mut registers));
        passed.map(|lanes| u64::from(lanes.count_ones())).sum()
    }
}
