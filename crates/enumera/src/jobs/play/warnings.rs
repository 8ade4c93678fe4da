//! Moves that can never be made, and what stops them.

use super::game::Game;
use super::referee::Objection;
use crate::Result;
use crate::model::game::MoveStep;

impl Game {
    /// The entries of `[moves]` that plainly can never be made, each written out for people.
    /// [`Reach`](crate::Reach) and [`Solution`](crate::Solution) warn of those that only a search shows.
    pub fn warnings(&self) -> Result<Vec<String>> {
        let game = self.referee().game();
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
        Ok(self.dead_entries()?.into_iter().map(warn).collect())
    }

    fn dead_entries(&self) -> Result<Vec<(usize, Option<Objection>)>> {
        Ok(self.machinery()?.circuit.iter().flat_map(|circuit| circuit.dead_entries()).collect())
    }

    /// After a whole search, the entries that were not `made` though their steps can be carried out
    /// on one of `positions`. One whose steps never fit may just be meant for other parameters.
    pub(super) fn warnings_after(
        &self,
        made: &[bool],
        positions: impl FnOnce() -> Result<Vec<u64>>,
    ) -> Result<Vec<String>> {
        let (referee, dead) = (self.referee(), self.dead_entries()?);
        let entries = referee.definition.game.as_ref().map_or(0, |game| game.entries.len());
        let is_unmade = |entry: &usize| {
            made.get(*entry) != Some(&true) && dead.iter().all(|dead| dead.0 != *entry)
        };
        let (mut unmade, mut warnings) =
            (Vec::from_iter((0..entries).filter(is_unmade)), Vec::new());
        let positions = if unmade.is_empty() { Vec::new() } else { positions()? };
        for row in positions.chunks(self.width()).map(|words| referee.layout.row(words)) {
            for entry in std::mem::take(&mut unmade) {
                let attempts = referee.attempts(&row, referee.turn(&row)?, entry)?;
                match attempts.first().and_then(|next| referee.objection(next)) {
                    Some(objection)
                        if referee.moves(&row)?.0.is_none() || made.iter().all(|made| !made) =>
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
        format!("the position after it breaks {}", self.referee().describe(objection))
    }

    fn never_made(&self, entry: usize, how: &str, cause: &str) -> String {
        let entry = &self.referee().game().entries[entry];
        format!("the move `{}` {how}: {cause}\n --> {}", entry.name, entry.location)
    }
}
