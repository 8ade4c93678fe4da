//! Moves that can never be made, and what stops them.

use super::CompiledGame;
use super::circuit::Circuit;
use crate::Result;
use crate::model::game::MoveStep;
use crate::model::term::StepId;
use crate::moves::interpreter::{MoveInterpreter, Objection};

/// With more steps, and more ways through them, the circuit takes a noticeable time to build.
const MANY_STEPS: usize = 300;
const MANY_WAYS: u64 = 2000;

impl MoveInterpreter {
    pub fn has_many_steps(&self) -> bool {
        let Some(game) = &self.definition.game else { return false };
        let mut ways = Vec::<u64>::new();
        for step in game.steps.iter() {
            let of = |part: &StepId| ways[part.index()];
            ways.push(match step {
                MoveStep::Sequence(parts) => parts.iter().map(of).fold(1, u64::saturating_mul),
                MoveStep::Either(parts) => parts.iter().map(of).fold(0, u64::saturating_add),
                MoveStep::If { then, otherwise, .. } => of(then).max(of(otherwise)),
                _ => 1,
            });
        }
        let entries = game.sides.iter().flat_map(|side| &side.moves);
        ways.len() > MANY_STEPS
            && entries.map(|it| ways[it.index()]).fold(0, u64::saturating_add) > MANY_WAYS
    }

    /// The entries of `[moves]` that plainly can never be made, each written out for people. A
    /// circuit shows more of them.
    pub fn warnings(&self, circuit: Option<&Circuit>) -> Vec<String> {
        let game = self.game();
        let warn = |(entry, objection): (usize, Option<Objection>)| {
            let failure = game.sides.iter().find_map(|side| match &game.steps[side.moves[entry]] {
                MoveStep::Fail(reason) => Some(reason.clone()),
                _ => None,
            });
            let otherwise =
                || "its steps contradict one another, or need what no position in play has".into();
            let cause = objection
                .map(|objection| self.always_breaks(objection))
                .or(failure)
                .unwrap_or_else(otherwise);
            self.never_made(entry, "can never be made", &cause)
        };
        self.dead_entries(circuit).into_iter().map(warn).collect()
    }

    fn dead_entries(&self, circuit: Option<&Circuit>) -> Vec<(usize, Option<Objection>)> {
        match (circuit, &self.definition.game) {
            (Some(circuit), _) => circuit.dead_entries().collect(),
            (None, Some(game)) => {
                let fails = |step| matches!(game.steps[step], MoveStep::Fail(_));
                let is_dead = |&entry: &usize| game.sides.iter().all(|it| fails(it.moves[entry]));
                (0..game.entries.len()).filter(is_dead).map(|entry| (entry, None)).collect()
            }
            (None, None) => Vec::new(),
        }
    }

    fn always_breaks(&self, objection: Objection) -> String {
        format!("the position after it breaks {}", self.describe(objection))
    }

    fn never_made(&self, entry: usize, how: &str, cause: &str) -> String {
        let entry = &self.game().entries[entry];
        let warning = format!("the move `{}` {how}: {cause}\n --> {}", entry.name, entry.location);
        crate::base::names::printable_lines(&warning)
    }
}

impl CompiledGame {
    /// After a whole search, the entries that were not `made` though their steps can be carried out
    /// on one of `positions`. One whose steps never fit may just be meant for other parameters.
    pub fn warnings_after(
        &self,
        made: &[bool],
        positions: impl FnOnce() -> Result<Vec<u64>>,
    ) -> Result<Vec<String>> {
        let (interpreter, dead) =
            (&self.interpreter, self.interpreter.dead_entries(self.circuit.as_deref()));
        let entries = interpreter.definition.game.as_ref().map_or(0, |game| game.entries.len());
        let is_unmade = |entry: &usize| {
            made.get(*entry) != Some(&true) && dead.iter().all(|dead| dead.0 != *entry)
        };
        let (mut unmade, mut warnings) =
            (Vec::from_iter((0..entries).filter(is_unmade)), Vec::new());
        // A large game has had no circuit at its first warnings.
        if interpreter.has_many_steps() {
            let early = interpreter.warnings(None);
            warnings = interpreter.warnings(self.circuit.as_deref());
            warnings.retain(|warning| !early.contains(warning));
        }
        let positions = if unmade.is_empty() { Vec::new() } else { positions()? };
        for row in positions.chunks(self.width()).map(|words| interpreter.layout.row(words)) {
            for entry in std::mem::take(&mut unmade) {
                let attempts = interpreter.attempts(&row, interpreter.turn(&row)?, entry)?;
                match attempts.first().and_then(|next| interpreter.objection(next)) {
                    Some(objection)
                        if interpreter.moves(&row)?.0.is_none()
                            || made.iter().all(|made| !made) =>
                    {
                        warnings.push(interpreter.never_made(
                            entry,
                            "is never made",
                            &interpreter.always_breaks(objection),
                        ));
                    }
                    _ => unmade.push(entry),
                }
            }
        }
        Ok(warnings)
    }
}
