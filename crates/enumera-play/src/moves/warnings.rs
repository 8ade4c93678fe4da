//! Moves that can never be made, and what stops them.

use super::CompiledGame;
use crate::Result;
use crate::model::game::MoveStep;
use crate::moves::interpreter::Objection;

impl CompiledGame {
    /// The entries of `[moves]` that plainly can never be made, each written out for people.
    pub fn warnings(&self) -> Vec<String> {
        let game = self.interpreter.game();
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
        self.dead_entries().into_iter().map(warn).collect()
    }

    fn dead_entries(&self) -> Vec<(usize, Option<Objection>)> {
        match (&self.circuit, &self.interpreter.definition.game) {
            (Some(circuit), _) => circuit.dead_entries().collect(),
            (None, Some(game)) => {
                let fails = |step| matches!(game.steps[step], MoveStep::Fail(_));
                let is_dead = |&entry: &usize| game.sides.iter().all(|it| fails(it.moves[entry]));
                (0..game.entries.len()).filter(is_dead).map(|entry| (entry, None)).collect()
            }
            (None, None) => Vec::new(),
        }
    }

    /// After a whole search, the entries that were not `made` though their steps can be carried out
    /// on one of `positions`. One whose steps never fit may just be meant for other parameters.
    pub fn warnings_after(
        &self,
        made: &[bool],
        positions: impl FnOnce() -> Result<Vec<u64>>,
    ) -> Result<Vec<String>> {
        let (interpreter, dead) = (&self.interpreter, self.dead_entries());
        let entries = interpreter.definition.game.as_ref().map_or(0, |game| game.entries.len());
        let is_unmade = |entry: &usize| {
            made.get(*entry) != Some(&true) && dead.iter().all(|dead| dead.0 != *entry)
        };
        let (mut unmade, mut warnings) =
            (Vec::from_iter((0..entries).filter(is_unmade)), Vec::new());
        let positions = if unmade.is_empty() { Vec::new() } else { positions()? };
        for row in positions.chunks(self.width()).map(|words| interpreter.layout.row(words)) {
            for entry in std::mem::take(&mut unmade) {
                let attempts = interpreter.attempts(&row, interpreter.turn(&row)?, entry)?;
                match attempts.first().and_then(|next| interpreter.objection(next)) {
                    Some(objection)
                        if interpreter.moves(&row)?.0.is_none()
                            || made.iter().all(|made| !made) =>
                    {
                        warnings.push(self.never_made(
                            entry,
                            "is never made",
                            &self.always_breaks(objection),
                        ));
                    }
                    _ => unmade.push(entry),
                }
            }
        }
        Ok(warnings)
    }

    fn always_breaks(&self, objection: Objection) -> String {
        format!("the position after it breaks {}", self.interpreter.describe(objection))
    }

    fn never_made(&self, entry: usize, how: &str, cause: &str) -> String {
        let entry = &self.interpreter.game().entries[entry];
        let warning = format!("the move `{}` {how}: {cause}\n --> {}", entry.name, entry.location);
        crate::base::names::printable_lines(&warning)
    }
}
