//! Which of several starts are counted when their values are tallied.

use rustc_hash::FxHashMap;

use super::best::Proof;
use super::game::Game;
use crate::model::definition::RuleOrigin;
use crate::{Error, ErrorKind, Position, Result, Setting};

impl Game {
    /// The places of the positions that meet the caller's conditions, and under a symmetry of only
    /// the first in each class. It is an error if two of a class are proven to differ.
    pub fn counted_among(&self, positions: &[Position], proofs: &[Proof]) -> Result<Vec<usize>> {
        let format = (self.space().group().order() > 1).then(|| self.key_format()).transpose()?;
        let (mut counted, mut firsts) = (Vec::new(), FxHashMap::default());
        for (at, (position, proof)) in positions.iter().zip(proofs).enumerate() {
            let class = format
                .as_ref()
                .map(|it| it.of_class(&self.interpreter().layout.words(position.row())));
            let first = class.map_or(at, |class| *firsts.entry(class).or_insert(at));
            if differ(&proofs[first], proof) {
                let message = format!(
                    "the symmetry does not keep the game: {} and {position} have other values",
                    positions[first]
                );
                return Err(Error::new(ErrorKind::Symmetry, message).about(Setting::UpTo));
            }
            if first == at && self.meets_conditions(position) {
                counted.push(at);
            }
        }
        Ok(counted)
    }

    pub(super) fn meets_conditions(&self, position: &Position) -> bool {
        let interpreter = self.interpreter();
        let mut added =
            interpreter.definition.rules.iter().filter(|it| it.origin == RuleOrigin::Added);
        added.all(|rule| interpreter.evaluator.trial(position.row()).holds(rule.term))
    }
}

fn differ(a: &Proof, b: &Proof) -> bool {
    fn known_to_differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
        a.zip(b).is_some_and(|(a, b)| a != b)
    }
    known_to_differ(a.value, b.value)
        || known_to_differ(a.distance, b.distance)
        || known_to_differ(a.expected, b.expected)
}
